//! One thread's view of a search. Its methods are spread over the files of this module.

use std::sync::Arc;

use super::Tuning;
use super::endgame::near_end::EndgameSolver;
use super::midgame::margins::Margins;
use super::ordering::history::History;
use super::parallel::split_point::SplitPoint;
use super::parallel::thread_pool::ThreadPool;
use super::root::state::Root;
use super::table::{EvalCache, Key, NearTable, Table};
use super::time::control::SearchControl;
use crate::board::kernel::Kernel;
use crate::board::{Discs, Square};
use crate::eval::{Estimate, Evaluation, ProbCutModel};

/// The number of nodes between checks of the limits, which is some tens of microseconds. Simulated
/// cores take turns at each check, so they need more.
const POLL_INTERVAL: u64 = if cfg!(feature = "simulate") {
    128
} else {
    2048
};

/// The state that all threads share during one iteration.
#[derive(Clone, Copy)]
pub(super) struct Context<'a, K, E> {
    pub kernel: K,
    pub eval: E,
    pub table: Table<'a>,
    pub control: &'a SearchControl,
    pub root: &'a Root<'a>,
    pub tuning: &'a Tuning,
    pub salt: u64,
}

/// What one thread keeps from search to search.
pub(super) struct Local {
    near_table: NearTable,
    evaluations: EvalCache,
    history: History,
    margins: Margins,
}

impl Local {
    pub fn new(model: ProbCutModel, tuning: &Tuning) -> Self {
        Self {
            near_table: NearTable::new(),
            evaluations: EvalCache::new(),
            history: History::new(),
            margins: Margins::new(model, tuning),
        }
    }

    pub fn clear(&mut self) {
        self.near_table.clear();
        self.history.clear();
    }
}

pub(super) struct Searcher<'a, K, E> {
    pub context: Context<'a, K, E>,
    pub solver: EndgameSolver<'a, K>,
    pub evaluations: &'a mut EvalCache,
    pub history: &'a mut History,
    pub margins: &'a mut Margins,
    pub pool: &'a ThreadPool,
    pub thread: usize,
    /// The split point whose move this thread is working on.
    pub split: Option<Arc<SplitPoint>>,
    pub nodes: u64,
    /// How many of `nodes` have been added to the shared count.
    counted: u64,
    /// How many of the pool's cut-offs this thread has checked its own work against.
    cutoffs: u64,
    /// Once set, results mean nothing: they are neither stored nor used.
    pub aborted: bool,
}

/// A board with its evaluation's state.
#[derive(Clone, Copy)]
pub(super) struct Node<E: Evaluation> {
    pub discs: Discs,
    pub state: E::State,
}

impl<E: Evaluation> Node<E> {
    #[inline(always)]
    pub fn new(discs: Discs) -> Self {
        let state = E::state(discs);
        Self { discs, state }
    }

    #[inline(always)]
    pub fn after(&self, square: Square, flips: u64) -> Self {
        Self {
            discs: self.discs.after(square, flips),
            state: E::state_after(&self.state, square, flips),
        }
    }

    #[inline(always)]
    pub fn passed(&self) -> Self {
        Self {
            discs: self.discs.passed(),
            state: E::state_passed(&self.state),
        }
    }
}

impl<'a, K: Kernel, E: Evaluation> Searcher<'a, K, E> {
    pub fn new(
        context: Context<'a, K, E>,
        pool: &'a ThreadPool,
        thread: usize,
        local: &'a mut Local,
    ) -> Self {
        local.history.salt = context.salt;
        Self {
            context,
            solver: EndgameSolver::new(context.kernel, &mut local.near_table),
            evaluations: &mut local.evaluations,
            history: &mut local.history,
            margins: &mut local.margins,
            pool,
            thread,
            split: None,
            nodes: 0,
            counted: 0,
            cutoffs: 0,
            aborted: false,
        }
    }

    /// Whether to abandon the current search. The limits are checked only now and then.
    #[inline(always)]
    pub fn interrupted(&mut self) -> bool {
        if self.nodes - self.counted >= POLL_INTERVAL || self.pool.cutoffs() != self.cutoffs {
            self.poll();
        }
        self.aborted
    }

    #[cold]
    pub fn poll(&mut self) {
        self.cutoffs = self.pool.cutoffs();
        if self.nodes - self.counted >= POLL_INTERVAL {
            self.report_nodes();
            self.context.control.check();
        }
        self.aborted |= self.context.control.has_ended()
            || self
                .split
                .as_deref()
                .is_some_and(SplitPoint::cutoff_occurred);
    }

    pub fn report_nodes(&mut self) {
        let nodes = self.nodes - std::mem::replace(&mut self.counted, self.nodes);
        #[cfg(feature = "simulate")]
        let nodes = self.pool.simulation.spend(nodes);
        self.context.control.count(nodes);
    }

    /// Lets simulated cores catch up with this one, before it does something that they can see.
    pub fn synchronize(&mut self) {
        if cfg!(feature = "simulate") {
            self.report_nodes();
            self.context.control.check();
        }
    }

    /// Visits a leaf.
    pub fn evaluate(&mut self, node: &Node<E>) -> i32 {
        self.context.kernel.enter(
            #[inline(always)]
            move || self.evaluate_inline(node),
        )
    }

    #[inline(always)]
    pub fn evaluate_inline(&mut self, node: &Node<E>) -> i32 {
        self.nodes += 1;
        self.context
            .eval
            .evaluate(self.context.kernel, node.discs, &node.state)
    }

    /// The static value of a node that is being visited anyway.
    #[inline(always)]
    pub fn static_value(&mut self, node: &Node<E>) -> Estimate {
        let key = Key::trained(node.discs);
        match self.evaluations.probe(key) {
            Some(value) => value,
            None => self.evaluate_afresh(node, key),
        }
    }

    /// Visits the leaf after a move, and gives its static value for the side that is then to move.
    #[inline(always)]
    pub fn static_value_after(&mut self, node: &Node<E>, square: Square, flips: u64) -> Estimate {
        self.nodes += 1;
        let key = Key::trained(node.discs.after(square, flips));
        match self.evaluations.probe(key) {
            Some(value) => value,
            None => self.evaluate_afresh(&node.after(square, flips), key),
        }
    }

    #[inline(always)]
    fn evaluate_afresh(&mut self, node: &Node<E>, key: Key) -> Estimate {
        let Context { kernel, eval, .. } = self.context;
        let value = eval.assess(kernel, node.discs, &node.state);
        self.evaluations.store(key, value);
        value
    }

    /// See [`EndgameSolver::solve`].
    #[inline(always)]
    pub fn near_end(&mut self, discs: Discs, alpha: i32) -> i32 {
        let score = self.solver.solve(discs, alpha);
        self.nodes += std::mem::take(&mut self.solver.nodes);
        score
    }
}
