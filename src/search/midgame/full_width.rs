//! Principal variation search to a fixed depth, leaving nothing out. A pass is not a ply.
//!
//! It uses only table entries of exactly its own depth, so its result is the true minimax value
//! whatever the table holds. That is why the named levels play the same moves on any number of
//! threads.

use crate::board::Bitboard;
use crate::board::kernel::Kernel;
use crate::board::lines::{BESIDE_CORNERS, first, prefer};
use crate::eval::Evaluation;
use crate::search::ordering::move_list::{Candidate, MoveList};
use crate::search::parallel::split_point::Task;
use crate::search::searcher::{Node, Searcher};
use crate::search::table::{Entry, Key};
use crate::search::window::{Best, INFINITY, Window};

impl<K: Kernel, E: Evaluation> Searcher<'_, K, E> {
    /// The value of a node, or a bound on it if that is outside the window.
    #[inline(always)]
    pub fn full_width(&mut self, node: &Node<E>, window: Window, depth: u32) -> i32 {
        match depth {
            0 => self.evaluate(node),
            1 => self.last_ply(node, window.beta),
            _ => self.interior(node, window, depth),
        }
    }

    fn last_ply(&mut self, node: &Node<E>, beta: i32) -> i32 {
        let kernel = self.context.kernel;
        kernel.enter(
            #[inline(always)]
            move || {
                self.nodes += 1;
                let moves = kernel.moves(node.discs);
                if moves == 0 {
                    return self.without_move(node, Window::new(-INFINITY, beta), 1);
                }
                let corners = Bitboard::CORNERS.bits();
                let mut best = -INFINITY;
                let mut left = moves;
                while left != 0 && best < beta {
                    let square = first(prefer(prefer(left, corners), !BESIDE_CORNERS));
                    let child = node.after(square, kernel.flips(node.discs, square));
                    best = best.max(-self.evaluate_inline(&child));
                    left ^= square.bit();
                }
                best
            },
        )
    }

    #[cold]
    fn without_move(&mut self, node: &Node<E>, window: Window, depth: u32) -> i32 {
        let kernel = self.context.kernel;
        kernel.enter(
            #[inline(always)]
            move || match kernel.moves(node.discs.passed()) {
                0 => E::final_value(node.discs.final_score()),
                _ => -self.full_width(&node.passed(), -window, depth),
            },
        )
    }

    fn interior(&mut self, node: &Node<E>, window: Window, depth: u32) -> i32 {
        let (kernel, table) = (self.context.kernel, self.context.table);
        kernel.enter(
            #[inline(always)]
            move || {
                let key = Key::new(node.discs, E::SALT);
                table.prefetch(key);
                self.nodes += 1;
                if self.interrupted() {
                    return 0;
                }
                let moves = kernel.moves(node.discs);
                if moves == 0 {
                    return self.without_move(node, window, depth);
                }
                let entry = table.probe(key);
                if let Some(entry) = entry
                    && entry.depth() == depth
                    && let Some(value) = entry.cutoff(window)
                {
                    return value;
                }
                let before = self.nodes;
                let best = self.full_width_moves(node, moves, entry, window, depth);
                if !self.aborted {
                    table.store(key, depth, window, best, self.nodes - before);
                }
                best.value
            },
        )
    }

    #[inline(always)]
    fn full_width_moves(
        &mut self,
        node: &Node<E>,
        mut moves: u64,
        entry: Option<Entry>,
        window: Window,
        depth: u32,
    ) -> Best {
        let kernel = self.context.kernel;
        let mut best = Best::NONE;
        // The table's move is often enough, and then the others need not even be generated.
        if let Some(square) = entry.and_then(|entry| entry.best_among(moves)) {
            let child = node.after(square, kernel.flips(node.discs, square));
            best.offer(square, -self.full_width(&child, -window, depth - 1));
            if best.value >= window.beta {
                return best;
            }
            moves ^= square.bit();
        }
        let mut list = MoveList::new();
        list.fill(kernel, node.discs, moves);
        if depth > 2 {
            for candidate in list.candidates() {
                let child = node.discs.after(candidate.square, candidate.flips);
                self.context.table.prefetch(Key::new(child, E::SALT));
            }
        }
        self.order_full_width(node, &mut list, depth, window.alpha);
        let searched = u32::from(best.square.is_some());
        let task = Task::FullWidth(depth);
        self.search_moves(node, task, &mut list, window, (best, searched))
    }

    /// Searches one move, and returns its value for the mover. `searched` counts the moves before
    /// it.
    #[inline(always)]
    pub fn full_width_move(
        &mut self,
        node: &Node<E>,
        Candidate { square, flips, .. }: Candidate,
        searched: u32,
        window: Window,
        depth: u32,
    ) -> i32 {
        let child = node.after(square, flips);
        // A later move is expected to be worse, which a null window proves fastest.
        if searched > 0 && !window.is_null() && depth > 2 {
            let value = -self.full_width(&child, -Window::above(window.alpha), depth - 1);
            if value <= window.alpha || value >= window.beta {
                return value;
            }
        }
        -self.full_width(&child, -window, depth - 1)
    }
}
