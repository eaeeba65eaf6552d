//! Iterative deepening. Each iteration searches the root moves in the order that the previous one
//! found.

use std::cmp::Reverse;
use std::sync::PoisonError;

use super::moves::{ForcedResult, RootMove, RootMoves};
use super::state::Root;
use crate::board::kernel::{Kernel, Scalar};
use crate::board::{Discs, Score, Squares};
use crate::eval::{Classic, DISC, Evaluation, Weights};
use crate::search::endgame::wipeout::WipeoutSearch;
use crate::search::parallel::resources::Resources;
use crate::search::parallel::thread_pool::{ThreadPool, lock};
use crate::search::plan::{Iteration, Plan, Variations};
use crate::search::searcher::{Context, Searcher};
use crate::search::time::control::SearchControl;
use crate::search::time::instability::Instability;
use crate::search::{Choice, Goal, Tuning};

/// A midgame iteration that follows fewer nodes than this, or a solve with fewer empty squares, is
/// over before the other threads have woken.
const MIN_PARALLEL_NODES: u64 = 2000;
const MIN_PARALLEL_EMPTIES: u32 = 14;
const LONG_ITERATION_NODES: u64 = 100_000;
/// With fewer empty squares, the solver soon proves a win by 64 itself.
const MAX_SCORE_PROOF_EMPTIES: u32 = 17;

pub(in crate::search) struct Deepening<'a, K> {
    pub kernel: K,
    pub resources: &'a mut Resources,
    pub weights: &'a Weights,
    pub tuning: &'a Tuning,
    pub control: &'a SearchControl,
    /// The side to move must have a move.
    pub discs: Discs,
    pub plan: Plan,
}

/// Calls a method that is generic over evaluations with the plan's.
macro_rules! with_evaluation {
    ($deepening:ident.$method:ident($($argument:expr),*)) => {
        match $deepening.plan.goal {
            Goal::Classic(_) => $deepening.$method(Classic, $($argument),*),
            _ => $deepening.$method($deepening.weights.patterns(), $($argument),*),
        }
    };
}

impl<K: Kernel> Deepening<'_, K> {
    /// Runs the plan, and shows each finished iteration to `progress`.
    pub fn run(
        mut self,
        gradual: bool,
        progress: &mut (dyn FnMut(&[Choice]) + Send),
    ) -> Vec<Choice> {
        let mut order = self.first_order();
        let iterations = (self.plan.goal).iterations(self.discs.empties(), gradual, self.tuning);
        let last = iterations[iterations.len() - 1];
        // Once the result is known, only the last iteration is left to do.
        let mut is_decided =
            self.plan.lines == 1 && matches!(order[0].forced, ForcedResult::Wins { .. });
        order.truncate(if is_decided { 1 } else { usize::MAX });
        let (mut instability, mut spent_on_proofs) = (Instability::default(), 0);
        let mut result: Option<(Iteration, Vec<RootMove>)> = None;
        for (index, &iteration) in iterations.iter().enumerate() {
            if is_decided && iteration != last {
                continue;
            }
            if result.is_some() && !self.control.may_deepen(instability.percent(self.tuning)) {
                break;
            }
            if iteration.is_endgame() {
                order.iter_mut().for_each(RootMove::round_to_score);
            }
            self.make_room(iteration, is_decided);
            let next = iterations.get(index + 1).copied();
            let root_moves = with_evaluation!(self.iteration(iteration, next, &order));
            if root_moves.len() < order.len() {
                return self.cut_short(result, iteration, &root_moves);
            }
            let in_full = match self.plan.variations {
                Variations::LongIterations => self.control.nodes() >= LONG_ITERATION_NODES,
                other => other == Variations::EveryIteration,
            };
            let choices = with_evaluation!(self.describe(iteration, &root_moves.leaders, in_full));
            progress(&choices);
            instability.observe(&choices[0]);
            result = Some((iteration, root_moves.leaders.clone()));
            order = root_moves.into_order(&order);
            if last.is_endgame() && iteration != last && self.plan.lines == 1 {
                let before = self.control.nodes();
                is_decided = self.prove_max_score(iteration, &mut order, before - spent_on_proofs);
                spent_on_proofs += self.control.nodes() - before;
            }
        }
        result.map_or_else(Vec::new, |(iteration, lines)| {
            self.conclude(iteration, &lines)
        })
    }

    fn conclude(&self, iteration: Iteration, lines: &[RootMove]) -> Vec<Choice> {
        let in_full = self.plan.variations != Variations::Never;
        with_evaluation!(self.describe(iteration, lines, in_full))
    }

    /// Returns the result of the last complete iteration. If another move has already beaten its
    /// best move in the iteration that was cut short, that move is played instead.
    fn cut_short(
        &self,
        result: Option<(Iteration, Vec<RootMove>)>,
        iteration: Iteration,
        root_moves: &RootMoves,
    ) -> Vec<Choice> {
        let mut choices =
            result.map_or_else(Vec::new, |(whole, lines)| self.conclude(whole, &lines));
        if let (Some(root_move), [choice]) = (root_moves.best_so_far(), &mut choices[..])
            && choice.mv != root_move.square.into()
        {
            let late = self.conclude(iteration, &[root_move]).remove(0);
            (choice.mv, choice.pv, choice.nodes) = (late.mv, late.pv, late.nodes);
            choice.score = late
                .score
                .map(|score| score.discs().map_or(score, Score::Discs));
        }
        choices
    }

    /// Orders the moves by square, except that moves which force a wipe-out come first and moves
    /// which allow one come last.
    fn first_order(&self) -> Vec<RootMove> {
        let mut wipeouts = WipeoutSearch::new(self.kernel);
        let root_move = |square| RootMove {
            square,
            value: 0,
            forced: wipeouts
                .forced_result(self.discs.play(Scalar, square), self.plan.wipe_out_plies),
        };
        let moves = Squares(Scalar.moves(self.discs) & self.plan.squares);
        let mut order: Vec<_> = moves.map(root_move).collect();
        order.sort_by_key(|root_move| Reverse(root_move.forced));
        self.control.count(wipeouts.nodes);
        order
    }

    /// Takes more memory into use, as far as the iteration needs it and the clock allows.
    fn make_room(&mut self, iteration: Iteration, is_decided: bool) {
        let (nodes, affordable) = (self.control.nodes(), self.control.affordable_bytes());
        // A simulation counts the time, in which every thread has searched that many nodes.
        #[cfg(feature = "simulate")]
        let nodes = nodes * self.resources.locals.len() as u64;
        if !is_decided {
            let wanted = iteration.table_bytes(self.discs.empties(), nodes);
            (self.resources.table).grow(wanted.min(affordable), || self.control.check());
        }
    }

    /// Runs `job` as one thread of a pool.
    fn as_thread<E: Evaluation, R>(
        &self,
        eval: E,
        root: &Root,
        (pool, thread): (&ThreadPool, usize),
        job: impl FnOnce(&mut Searcher<'_, K, E>) -> R,
    ) -> R {
        let context = Context {
            salt: self.plan.salt,
            kernel: self.kernel,
            eval,
            table: self.resources.table.table(),
            control: self.control,
            root,
            tuning: self.tuning,
        };
        let mut local = lock(&self.resources.locals[thread]);
        let mut searcher = Searcher::new(context, pool, thread, &mut local);
        let result = job(&mut searcher);
        searcher.report_nodes();
        result
    }

    /// Does `job` between iterations, with no helpers.
    fn alone<E: Evaluation, R>(
        &self,
        eval: E,
        iteration: Iteration,
        job: impl FnOnce(&mut Searcher<'_, K, E>) -> R,
    ) -> R {
        let root = Root::new(self.discs, self.plan, iteration, &[]);
        self.as_thread(eval, &root, (&ThreadPool::default(), 0), job)
    }

    /// Runs one iteration. The result lacks some moves if it was cut short, which never happens to
    /// a search of one ply.
    fn iteration<E: Evaluation>(
        &self,
        eval: E,
        iteration: Iteration,
        next_iteration: Option<Iteration>,
        order: &[RootMove],
    ) -> RootMoves {
        let root = Root {
            next_iteration,
            ..Root::new(self.discs, self.plan, iteration, order)
        };
        let is_long = match iteration {
            Iteration::FullWidth(1) | Iteration::Selective(1) => false,
            Iteration::FullWidth(_) | Iteration::Selective(_) => {
                self.control.nodes() >= MIN_PARALLEL_NODES
            }
            Iteration::Exact | Iteration::Within(_) => self.discs.empties() >= MIN_PARALLEL_EMPTIES,
        };
        ThreadPool::run(
            self.resources.pool.as_ref().filter(|_| is_long),
            |pool| self.as_thread(eval, &root, (pool, 0), |it| it.search_root()),
            |pool, thread| self.as_thread(eval, &root, (pool, thread), |it| it.help(None)),
        );
        (root.root_moves.into_inner()).unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether a win by 64, for either side, can be proven at a cost in proportion to the `nodes` of
    /// the iterations so far. The move that wins then comes first in `order`.
    fn prove_max_score(&self, iteration: Iteration, order: &mut [RootMove], nodes: u64) -> bool {
        let lead = order[0].value / DISC;
        if lead.abs() < self.tuning.max_score_lead()
            || self.discs.empties() < MAX_SCORE_PROOF_EMPTIES
        {
            return false;
        }
        let nodes = (nodes * self.tuning.max_score_nodes() as u64).max(4000);
        let best = self.alone(self.weights.patterns(), iteration, |searcher| {
            if lead > 0 {
                return searcher.find_max_score_proof(self.discs, nodes);
            }
            let mut children = order
                .iter()
                .map(|root_move| self.discs.play(Scalar, root_move.square));
            (children.all(|child| searcher.find_max_score_proof(child, nodes).is_some()))
                .then_some(order[0].square)
        });
        let Some(place) = order
            .iter()
            .position(|root_move| Some(root_move.square) == best)
        else {
            return false;
        };
        order[..=place].rotate_right(1);
        order[0].value = lead.signum() * 64 * DISC;
        true
    }

    /// Describes these moves, with their principal variations if `in_full` is set.
    fn describe<E: Evaluation>(
        &self,
        eval: E,
        iteration: Iteration,
        lines: &[RootMove],
        in_full: bool,
    ) -> Vec<Choice> {
        let describe = |searcher: &mut Searcher<'_, K, E>| {
            lines
                .iter()
                .map(|root_move| searcher.describe(root_move, in_full))
                .collect()
        };
        let mut choices: Vec<Choice> = self.alone(eval, iteration, describe);
        for choice in &mut choices {
            choice.nodes = self.control.nodes();
        }
        choices
    }
}
