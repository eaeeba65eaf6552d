//! One pass over the root's moves.

use crate::board::kernel::{Kernel, Scalar};
use crate::eval::Evaluation;
use crate::search::ordering::move_list::Candidate;
use crate::search::parallel::split_point::Task;
use crate::search::parallel::thread_pool::lock;
use crate::search::plan::Pass;
use crate::search::searcher::{Node, Searcher};
use crate::search::window::{Best, INFINITY, NodeType, Window};

impl<K: Kernel, E: Evaluation> Searcher<'_, K, E> {
    /// Searches the moves that are expected to lead one at a time, then their siblings in parallel
    /// against a shared bound.
    pub fn root_pass(&mut self) {
        let root = self.context.root;
        let node = self.context.kernel.enter(
            #[inline(always)]
            || Node::<E>::new(root.discs),
        );
        for index in 0..root.order.len() {
            if self.aborted {
                break;
            }
            if index == root.lines {
                self.report_nodes();
            }
            if index >= root.lines && self.team.has_helpers() {
                let rest = root.order[index..].iter();
                let rest: Vec<_> = rest.map(|line| Candidate::new(line.square, 0, 0)).collect();
                let so_far = (Best::NONE, index as u32);
                self.search_together(&node, Task::Root, &rest, Window::ALL, so_far);
                break;
            }
            self.root_move(&node, index);
        }
    }

    /// Enters the move at `index` in the standings.
    pub fn root_move(&mut self, node: &Node<E>, index: usize) {
        let root = self.context.root;
        let (pass, standings) = (root.pass, &root.standings);
        let mut line = root.order[index];
        if let Some(score) = line.fate.score() {
            line.value = match pass {
                Pass::Within([lower, upper]) => score.clamp(lower, upper),
                Pass::Exact => score,
                _ => E::final_value(score),
            };
            return lock(standings).admit(line);
        }
        let child = node.after(line.square, Scalar.flips(node.discs, line.square));
        let bar = lock(standings).bar(&line);
        let mut floor = -INFINITY;
        if bar > -INFINITY {
            line.value = self.root_test(&child, bar);
            if self.aborted {
                return;
            }
            if line.value <= bar {
                return lock(standings).rest.push(line);
            }
            floor = line.value;
            lock(standings).challenger = Some(line);
        }
        line.value = match pass {
            Pass::FullWidth(depth) | Pass::Selective(depth) => {
                self.aspire(&child, line.value, depth)
            }
            Pass::Exact => self.mtdf(&child, line.value, floor.max(-64), 64),
            Pass::Within([lower, upper]) => self.mtdf(
                &child,
                line.value.clamp(lower, upper),
                floor.max(lower),
                upper,
            ),
        };
        if !self.aborted {
            lock(standings).admit(line);
        }
    }

    /// The value of the move that led to `child` in a midgame pass, or a bound on it.
    fn root_midgame(&mut self, child: &Node<E>, kind: NodeType, window: Window) -> i32 {
        self.context.kernel.enter(
            #[inline(always)]
            || match self.context.root.pass {
                Pass::FullWidth(depth) => -self.full_width(child, -window, depth - 1),
                Pass::Selective(depth) => -self.selective(child, kind, -window, depth - 1),
                Pass::Exact | Pass::Within(_) => unreachable!("not a midgame pass"),
            },
        )
    }

    /// A bound on the value of the move that led to `child`: lower if above `bar`, otherwise upper.
    fn root_test(&mut self, child: &Node<E>, bar: i32) -> i32 {
        match self.context.root.pass {
            Pass::Exact if bar >= 64 => 64,
            Pass::Exact => -self.endgame(child, -bar - 1),
            Pass::Within([_, upper]) if bar >= upper => upper,
            Pass::Within([lower, upper]) => (-self.endgame(child, -bar - 1)).clamp(lower, upper),
            _ => self.root_midgame(child, NodeType::Cut, Window::above(bar)),
        }
    }

    /// The value of the move that led to `child`, from a window round `guess` that widens as needed.
    fn aspire(&mut self, child: &Node<E>, guess: i32, depth: u32) -> i32 {
        let mut width = match self.context.root.pass {
            Pass::Selective(_) => self.context.tuning.aspiration(),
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
            let bar = guess.clamp(lower + 2, upper) - 1;
            guess = -self.endgame(child, -bar - 1);
            if guess > bar {
                lower = guess.min(upper);
            } else {
                upper = guess.max(lower);
            }
        }
        lower
    }
}
