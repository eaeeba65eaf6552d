//! One iteration over the root's moves.

use std::ops::Range;

use crate::board::kernel::{Kernel, Scalar};
use crate::eval::Evaluation;
use crate::search::ordering::move_list::Candidate;
use crate::search::parallel::split_point::Task;
use crate::search::parallel::thread_pool::lock;
use crate::search::plan::Iteration;
use crate::search::searcher::{Node, Searcher};
use crate::search::window::{Best, INFINITY, NodeType, Window};

impl<K: Kernel, E: Evaluation> Searcher<'_, K, E> {
    /// Searches the moves that are expected to lead one at a time, then their siblings in parallel
    /// against a shared bound.
    pub fn search_root(&mut self) {
        let root = self.context.root;
        let node = self.context.kernel.enter(
            #[inline(always)]
            || Node::<E>::new(root.discs),
        );
        if !self.pool.has_helpers() {
            self.root_moves(&node, 0..root.lines);
            return self.root_moves(&node, root.lines..root.order.len());
        }
        let candidate = |square| Candidate::new(square, Scalar.flips(root.discs, square), 0);
        let moves: Vec<_> = root.order.iter().map(|it| candidate(it.square)).collect();
        let deeper = self.speculate_on_depth(&node, &moves);
        let siblings = self.speculate_on_root(&node, &moves);
        self.root_moves(&node, 0..root.lines);
        self.call_off(siblings);
        if root.lines < moves.len() && !self.aborted {
            let so_far = (Best::NONE, root.lines as u32);
            self.search_together(&node, Task::Root, &moves[root.lines..], Window::ALL, so_far);
        }
        self.call_off(deeper);
    }

    fn root_moves(&mut self, node: &Node<E>, indexes: Range<usize>) {
        for index in indexes {
            if self.aborted {
                return;
            }
            self.root_move(node, index);
        }
        self.report_nodes();
    }

    /// Tests the root move at `index` against the value that it had to reach in the last iteration.
    pub fn root_guess(&mut self, node: &Node<E>, index: usize) {
        let root = self.context.root;
        let square = root.order[index].square;
        let child = node.after(square, Scalar.flips(node.discs, square));
        let guess = root.order[index.min(root.lines - 1)].value;
        let bound = match root.iteration {
            Iteration::Within([lower, upper]) => guess.clamp(lower, upper),
            _ => guess,
        };
        self.root_test(&child, bound);
    }

    /// Searches the root move at `index`, and adds it to the ranking.
    pub fn root_move(&mut self, node: &Node<E>, index: usize) {
        let root = self.context.root;
        let (iteration, root_moves) = (root.iteration, &root.root_moves);
        let mut entry = root.order[index];
        if let Some(score) = entry.forced.score() {
            entry.value = match iteration {
                Iteration::Within([lower, upper]) => score.clamp(lower, upper),
                Iteration::Exact => score,
                _ => E::final_value(score),
            };
            return lock(root_moves).admit(entry);
        }
        let child = node.after(entry.square, Scalar.flips(node.discs, entry.square));
        let bound = lock(root_moves).bound(&entry);
        let mut floor = -INFINITY;
        if bound > -INFINITY {
            entry.value = self.root_test(&child, bound);
            if self.aborted {
                return;
            }
            if entry.value <= bound {
                return lock(root_moves).rest.push(entry);
            }
            floor = entry.value;
            lock(root_moves).challenger = Some(entry);
        }
        entry.value = match iteration {
            Iteration::FullWidth(depth) | Iteration::Selective(depth) => {
                self.aspiration_search(&child, entry.value, depth)
            }
            Iteration::Exact => self.mtdf(&child, entry.value, floor.max(-64), 64),
            Iteration::Within([lower, upper]) => self.mtdf(
                &child,
                entry.value.clamp(lower, upper),
                floor.max(lower),
                upper,
            ),
        };
        if !self.aborted {
            lock(root_moves).admit(entry);
        }
    }

    /// The value of the move that led to `child` in a midgame iteration, or a bound on it.
    fn root_midgame(&mut self, child: &Node<E>, kind: NodeType, window: Window) -> i32 {
        self.context.kernel.enter(
            #[inline(always)]
            || match self.context.root.iteration {
                Iteration::FullWidth(depth) => -self.full_width(child, -window, depth - 1),
                Iteration::Selective(depth) => -self.selective(child, kind, -window, depth - 1),
                Iteration::Exact | Iteration::Within(_) => unreachable!("not a midgame iteration"),
            },
        )
    }

    /// A bound on the value of the move that led to `child`: lower if above `bound`, otherwise upper.
    fn root_test(&mut self, child: &Node<E>, bound: i32) -> i32 {
        match self.context.root.iteration {
            Iteration::Exact if bound >= 64 => 64,
            Iteration::Exact => -self.endgame(child, -bound - 1),
            Iteration::Within([_, upper]) if bound >= upper => upper,
            Iteration::Within([lower, upper]) => {
                (-self.endgame(child, -bound - 1)).clamp(lower, upper)
            }
            _ => self.root_midgame(child, NodeType::Cut, Window::above(bound)),
        }
    }

    /// The value of the move that led to `child`, from a window round `guess` that widens as needed.
    fn aspiration_search(&mut self, child: &Node<E>, guess: i32, depth: u32) -> i32 {
        let mut width = match self.context.root.iteration {
            Iteration::Selective(_) => self.context.tuning.aspiration(),
            _ => E::UNIT,
        };
        let mut window = if depth < 5 {
            Window::ALL
        } else {
            Window::new(guess - width, guess + width)
        };
        loop {
            let value = self.root_midgame(child, NodeType::Pv, window);
            width *= 2;
            if self.aborted || (window.alpha < value && value < window.beta) {
                return value;
            } else if value <= window.alpha {
                window.alpha = (value - width).max(-INFINITY);
            } else {
                window.beta = (value + width).min(INFINITY);
            }
        }
    }

    /// The score of the move that led to `child`, clamped to `lower..=upper`, by null windows that
    /// step from `guess` towards it (Plaat's MTD(f)).
    fn mtdf(&mut self, child: &Node<E>, mut guess: i32, mut lower: i32, mut upper: i32) -> i32 {
        while lower < upper && !self.aborted {
            let bound = guess.clamp(lower + 2, upper) - 1;
            guess = -self.endgame(child, -bound - 1);
            if guess > bound {
                lower = guess.min(upper);
            } else {
                upper = guess.max(lower);
            }
        }
        lower
    }
}
