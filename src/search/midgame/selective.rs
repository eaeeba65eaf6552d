//! The midgame search of the trained levels: a principal variation search with ProbCut, futility
//! pruning and late-move reductions. A pass does not count as a ply.

use crate::board::kernel::Kernel;
use crate::board::{Discs, Square, Squares};
use crate::eval::{DISC, Estimate, Evaluation};
use crate::search::ordering::move_list::{Candidate, MoveList};
use crate::search::parallel::split_point::Task;
use crate::search::searcher::{Node, Searcher};
use crate::search::table::{Entry, Key};
use crate::search::tuning::{WHOLE, by_stage};
use crate::search::window::{Best, INFINITY, NodeType, Window};

/// The value of taking every disc.
pub(crate) const WIPE_OUT: i32 = 64 * DISC;

/// The parameters of one node's search, and its static value.
#[derive(Clone, Copy)]
struct NodeQuery {
    kind: NodeType,
    window: Window,
    depth: u32,
    estimate: i32,
}

impl<K: Kernel, E: Evaluation> Searcher<'_, K, E> {
    /// The value of a node, or a bound on it if that is outside the window. Only a PV node may have
    /// a window that is not null.
    #[inline(always)]
    pub fn selective(&mut self, node: &Node<E>, kind: NodeType, window: Window, depth: u32) -> i32 {
        // No plan is selective with an evaluation in points, so none is compiled for one.
        if const { E::UNIT != DISC } {
            unreachable!("only the trained evaluation is searched selectively");
        }
        if node.discs.empties() as i32 <= self.context.tuning.solved_empties() {
            return self.solve_window(node.discs, window);
        }
        match depth {
            0 => {
                self.nodes += 1;
                self.estimate(node).value
            }
            1 => self.frontier(node, kind, window),
            _ => self.branch(node, kind, window, depth),
        }
    }

    /// Does the work of [`selective`](Self::selective) so near the end that solving is cheaper than
    /// searching.
    pub fn solve_window(&mut self, discs: Discs, window: Window) -> i32 {
        let middle = (window.alpha.max(-WIPE_OUT)).midpoint(window.beta.min(WIPE_OUT));
        let value = self.solver.solve_window(discs, window, middle);
        self.nodes += std::mem::take(&mut self.solver.nodes);
        value
    }

    /// The static value plus a tempo bonus for having the move. A search favours the side that
    /// moves last, which picks the luckiest of the evaluation's errors. The bonus evens that out,
    /// so that odd and even depths can be compared.
    #[inline(always)]
    pub fn estimate(&mut self, node: &Node<E>) -> Estimate {
        let value = self.static_value(node);
        self.with_tempo(value)
    }

    /// The mover's estimate after a move.
    #[inline(always)]
    pub fn estimate_after(&mut self, node: &Node<E>, square: Square, flips: u64) -> Estimate {
        let value = self.static_value_after(node, square, flips);
        -self.with_tempo(value)
    }

    #[inline(always)]
    fn with_tempo(&self, mut estimate: Estimate) -> Estimate {
        if estimate.value.abs() != WIPE_OUT {
            estimate.value = (estimate.value + self.context.tuning.tempo()).min(WIPE_OUT - 1);
        }
        estimate
    }

    /// Returns [`estimate_after`](Self::estimate_after), and records it in the history table.
    #[inline(always)]
    fn estimate_and_learn(
        &mut self,
        node: &Node<E>,
        before: i32,
        candidate: Candidate,
    ) -> Estimate {
        let Candidate { square, flips, .. } = candidate;
        let after = self.estimate_after(node, square, flips);
        let rate = self.context.tuning.history_rate();
        (self.history).learn(node.discs, square, flips, after.value - before, rate);
        after
    }

    /// A node with one ply to go.
    fn frontier(&mut self, node: &Node<E>, kind: NodeType, window: Window) -> i32 {
        let kernel = self.context.kernel;
        kernel.enter(
            #[inline(always)]
            move || {
                self.nodes += 1;
                let moves = kernel.moves(node.discs);
                if moves == 0 {
                    return self.selective_pass(node, kind, window, 1);
                }
                if self.sees_wipe_out(node.discs, 1) {
                    return WIPE_OUT;
                }
                let estimate = self.estimate(node);
                if kind != NodeType::Pv
                    && let Some(value) = self.static_cut(node, estimate, window, 1)
                {
                    return value;
                }
                let mut list = MoveList::new();
                self.score_by_history(node, moves, &mut list);
                let mut best = -INFINITY;
                while best < window.beta
                    && let Some(candidate) = list.take_best()
                {
                    let leaf = self.estimate_and_learn(node, estimate.value, candidate);
                    best = best.max(self.smoothed(leaf.value, estimate.value));
                }
                best
            },
        )
    }

    /// Moves a leaf's static value part of the way to its parent's. The two have partly independent
    /// errors, so their weighted mean is more accurate than the leaf's alone. A wipe-out is exact.
    #[inline(always)]
    fn smoothed(&self, leaf: i32, parent: i32) -> i32 {
        if leaf == WIPE_OUT {
            return leaf;
        }
        leaf + (parent - leaf) * self.context.tuning.parent_share() / 100
    }

    /// Lists the moves in the order that the history expects.
    #[inline(always)]
    fn score_by_history(&mut self, node: &Node<E>, moves: u64, list: &mut MoveList) {
        for square in Squares(moves) {
            let flips = self.context.kernel.flips(node.discs, square);
            (self.evaluations).prefetch(Key::trained(node.discs.after(square, flips)));
            list.push(
                square,
                flips,
                self.history.expected_gain(node.discs, square, flips),
            );
        }
    }

    #[cold]
    fn selective_pass(
        &mut self,
        node: &Node<E>,
        kind: NodeType,
        window: Window,
        depth: u32,
    ) -> i32 {
        let kernel = self.context.kernel;
        let kind = if kind == NodeType::Pv {
            kind
        } else {
            kind.scouted_child()
        };
        kernel.enter(
            #[inline(always)]
            move || match kernel.moves(node.discs.passed()) {
                0 => E::final_value(node.discs.final_score()),
                _ => -self.selective(&node.passed(), kind, -window, depth),
            },
        )
    }

    fn branch(&mut self, node: &Node<E>, kind: NodeType, window: Window, depth: u32) -> i32 {
        let (kernel, table) = (self.context.kernel, self.context.table);
        kernel.enter(
            #[inline(always)]
            move || {
                let key = Key::trained(node.discs);
                table.prefetch(key);
                self.nodes += 1;
                if self.interrupted() {
                    return 0;
                }
                let moves = kernel.moves(node.discs);
                if moves == 0 {
                    return self.selective_pass(node, kind, window, depth);
                }
                if self.sees_wipe_out(node.discs, depth) {
                    return WIPE_OUT;
                }
                // Evaluating first gives the prefetch of the table entry time to finish.
                let estimate = self.estimate(node);
                let mut entry = table.probe(key);
                if kind != NodeType::Pv {
                    if let Some(value) = entry.and_then(|it| {
                        self.table_cut(node, it, estimate.uncertainty, window, depth)
                    }) {
                        return value;
                    }
                    if let Some(value) = self.stability_bound(node.discs, window.alpha) {
                        return value;
                    }
                    let before = self.nodes;
                    if let Some(value) = self.midgame_probcut(node, estimate, entry, window, depth)
                    {
                        return value;
                    }
                    if self.nodes != before {
                        entry = table.probe(key);
                    }
                }
                let before = self.nodes;
                let hint = entry.and_then(|entry: Entry| entry.best_among(moves));
                let query = NodeQuery {
                    kind,
                    window,
                    depth,
                    estimate: estimate.value,
                };
                let best = self.selective_moves(node, moves, hint, query);
                if !self.aborted {
                    table.store(key, depth, window, best, self.nodes - before);
                }
                best.value
            },
        )
    }

    /// An upper bound no greater than `alpha`, if the opponent's stable discs give one.
    #[inline(always)]
    fn stability_bound(&self, discs: Discs, alpha: i32) -> Option<i32> {
        if alpha < self.context.tuning.stability_beta() * DISC
            || alpha < (64 - 2 * discs.opp.count_ones() as i32) * DISC
        {
            return None;
        }
        Some(self.solver.ceiling(discs) * DISC).filter(|&bound| bound <= alpha)
    }

    #[inline(always)]
    fn selective_moves(
        &mut self,
        node: &Node<E>,
        mut moves: u64,
        mut hint: Option<Square>,
        query: NodeQuery,
    ) -> Best {
        let NodeQuery {
            kind,
            window,
            depth,
            estimate,
        } = query;
        let (kernel, tuning) = (self.context.kernel, self.context.tuning);
        let (mut best, mut searched) = (Best::NONE, 0);
        if kind != NodeType::Pv
            && depth as i32 >= tuning.etc_depth()
            && let Some(best) = self.selective_transposition_cut(node.discs, moves, window, depth)
        {
            return best;
        }
        // The table's move is often enough, and then the others need not even be generated.
        let task = Task::Selective(depth, kind);
        let shared_hint = hint.take_if(|_| self.shares_at_once(task));
        if let Some(square) = hint {
            let candidate = Candidate::new(square, kernel.flips(node.discs, square), 0);
            best.offer(
                square,
                self.selective_move(node, kind, candidate, 0, window, depth),
            );
            if best.value >= window.beta || self.aborted {
                return best;
            }
            (moves, searched) = (moves ^ square.bit(), 1);
        }
        let (mut untried, mut list) = (MoveList::new(), MoveList::new());
        self.score_by_history(node, moves, &mut untried);
        let mut ceiling = -INFINITY;
        let empties = node.discs.empties() - 1;
        let futility =
            (kind != NodeType::Pv && empties as i32 > tuning.solved_empties()).then(|| {
                self.margins
                    .at(tuning, empties, [0, depth - 1], -window.alpha)
            });
        let eager = kind != NodeType::Pv && depth as i32 <= tuning.eager_depth();
        while let Some(mut candidate) = if eager {
            untried.take_best()
        } else {
            untried.take_any()
        } {
            let child = node.discs.after(candidate.square, candidate.flips);
            if depth > 2 {
                self.context.table.prefetch(Key::trained(child));
            }
            let Estimate { value, uncertainty } =
                self.estimate_and_learn(node, estimate, candidate);
            (candidate.value, candidate.uncertainty) = (value as i16, uncertainty);
            // Futility pruning: the child's static cut is made here, without visiting it.
            if let Some(spread) = futility
                && let margin = self.margins.margin(spread, uncertainty).high.max(0)
                && value + margin <= window.alpha
                && Some(candidate.square) != shared_hint
                && !self.is_nearly_wiped_out(child.own)
            {
                ceiling = ceiling.max(value + margin * tuning.cut_return() / 100);
                continue;
            }
            // Near the leaves, a move that looks good enough is tried before the others are evaluated.
            if eager && value >= window.beta + tuning.eager_margin() {
                let value = self.selective_move(node, kind, candidate, 0, window, depth);
                best.offer(candidate.square, value);
                if value >= window.beta || self.aborted {
                    return best;
                }
                searched += 1;
                continue;
            }
            list.add(candidate);
        }
        self.order_selective(node, &mut list);
        list.promote(shared_hint);
        best = self.search_moves(node, task, &mut list, window, (best, searched));
        best.value = best.value.max(ceiling);
        best
    }

    /// Enhanced transposition cut-off: a move that the table already knows to be good enough.
    #[inline(always)]
    fn selective_transposition_cut(
        &mut self,
        discs: Discs,
        moves: u64,
        window: Window,
        depth: u32,
    ) -> Option<Best> {
        let (kernel, table) = (self.context.kernel, self.context.table);
        let mut list = MoveList::new();
        list.fill(kernel, discs, moves);
        let key = |it: &Candidate| Key::trained(discs.after(it.square, it.flips));
        for candidate in list.candidates() {
            table.prefetch(key(candidate));
        }
        for candidate in list.candidates() {
            if let Some(entry) = table.probe(key(candidate))
                && entry.depth() + 1 >= depth
                && -entry.upper() >= window.beta
            {
                let (value, square) = (-entry.upper(), Some(candidate.square));
                return Some(Best { value, square });
            }
        }
        None
    }

    /// Searches one move, and returns its value for the mover. `searched` counts the moves before
    /// it.
    #[inline(always)]
    pub fn selective_move(
        &mut self,
        node: &Node<E>,
        kind: NodeType,
        candidate: Candidate,
        searched: u32,
        window: Window,
        depth: u32,
    ) -> i32 {
        let child = node.after(candidate.square, candidate.flips);
        if kind != NodeType::Pv || searched > 0 {
            let scout = -Window::above(window.alpha);
            let reduction = self.reduction(
                kind,
                candidate,
                searched,
                window.alpha,
                depth,
                node.discs.empties(),
            );
            if reduction > 0 {
                let value = -self.selective(&child, NodeType::Cut, scout, depth - 1 - reduction);
                if value <= window.alpha {
                    return value;
                }
            }
            let expected = if searched > 0 {
                NodeType::Cut
            } else {
                kind.scouted_child()
            };
            let value = -self.selective(&child, expected, scout, depth - 1);
            if value <= window.alpha || value >= window.beta {
                return value;
            }
        }
        -self.selective(&child, NodeType::Pv, -window, depth - 1)
    }

    /// Late-move reduction: the plies by which a move's first search is cut short. They grow with
    /// the depth, the moves before it, and how far and how surely its static value falls short.
    #[inline(always)]
    fn reduction(
        &self,
        kind: NodeType,
        candidate: Candidate,
        searched: u32,
        alpha: i32,
        depth: u32,
        empties: u32,
    ) -> u32 {
        let tuning = self.context.tuning;
        if searched == 0 || (depth as i32) < tuning.lmr_depth() {
            return 0;
        }
        let base = tuning.lmr_base()
            + ((tuning.lmr_log() * self.margins.log_product(depth, searched + 1)) >> 8);
        let shortfall = alpha - i32::from(candidate.value);
        let deficit = (self.margins.trusted(shortfall, candidate.uncertainty))
            .clamp(-8 * DISC, tuning.lmr_max_deficit() * DISC);
        let by_kind = match kind {
            NodeType::Pv => tuning.lmr_pv(),
            NodeType::Cut => tuning.lmr_cut(),
            NodeType::All => 0,
        };
        let hundredths = base
            + by_kind
            + deficit * tuning.lmr_deficit() * by_stage(tuning.lmr_stage(), empties)
                / (WHOLE * DISC);
        (hundredths.max(0) as u32 / 100).min(depth - 2)
    }
}
