//! One thread's view of a search. Its methods are spread over the files of this module.

use super::Confidence;
use super::control::Control;
use super::near_end::Finisher;
use super::split::Split;
use super::table::{NearTable, Table};
use crate::board::kernel::Kernel;
use crate::board::{Discs, Square};
use crate::eval::Evaluation;

/// Nodes between looks at the limits: some tens of microseconds.
const POLL_INTERVAL: u64 = 2048;

/// What all the threads of one pass over the tree share.
#[derive(Clone, Copy)]
pub(super) struct Context<'a, K, E> {
    pub kernel: K,
    pub eval: E,
    pub table: Table<'a>,
    /// One for each thread.
    pub near_tables: &'a [NearTable],
    pub control: &'a Control,
    pub midgame_confidence: Confidence,
    pub endgame_confidence: Confidence,
}

pub(super) struct Searcher<'a, K, E> {
    pub context: Context<'a, K, E>,
    pub finisher: Finisher<'a, K>,
    /// The split whose moves this searcher is working on.
    pub split: Option<&'a Split<'a>>,
    pub nodes: u64,
    /// How many of `nodes` the control knows of.
    counted: u64,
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
    pub fn new(context: Context<'a, K, E>, split: Option<&'a Split<'a>>) -> Self {
        let thread = rayon::current_thread_index().unwrap_or(0);
        Self {
            context,
            finisher: Finisher::new(
                context.kernel,
                &context.near_tables[thread % context.near_tables.len()],
            ),
            split,
            nodes: 0,
            counted: 0,
            aborted: false,
        }
    }

    #[inline(always)]
    pub fn threads(&self) -> usize {
        self.context.near_tables.len()
    }

    /// Whether to give up, which it checks now and then.
    #[inline(always)]
    pub fn interrupted(&mut self) -> bool {
        if self.nodes - self.counted >= POLL_INTERVAL {
            self.poll();
        }
        self.aborted
    }

    #[cold]
    pub fn poll(&mut self) {
        self.report_nodes();
        self.aborted |= self.context.control.must_end() || self.split.is_some_and(Split::is_moot);
    }

    pub fn report_nodes(&mut self) {
        self.context.control.count(self.nodes - self.counted);
        self.counted = self.nodes;
    }

    /// Adds a finished helper's nodes, which it has reported itself.
    pub fn credit(&mut self, nodes: u64) {
        self.nodes += nodes;
        self.counted += nodes;
    }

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

    /// See [`Finisher::solve`].
    #[inline(always)]
    pub fn near_end(&mut self, discs: Discs, alpha: i32) -> i32 {
        let score = self.finisher.solve(discs, alpha);
        self.nodes += std::mem::take(&mut self.finisher.nodes);
        score
    }
}
