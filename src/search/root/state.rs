//! What the threads of one iteration know about the root.

use std::sync::Mutex;

use super::moves::{RootMove, RootMoves};
use crate::board::Discs;
use crate::search::plan::{Goal, Iteration, Plan};

pub(crate) struct Root<'a> {
    pub discs: Discs,
    pub goal: Goal,
    pub iteration: Iteration,
    pub next_iteration: Option<Iteration>,
    /// The moves, in the order of the last iteration.
    pub order: &'a [RootMove],
    /// How many of the best moves need an exact value (multi-PV).
    pub lines: usize,
    pub root_moves: Mutex<RootMoves>,
}

impl<'a> Root<'a> {
    pub fn new(discs: Discs, plan: Plan, iteration: Iteration, order: &'a [RootMove]) -> Self {
        let lines = plan.lines.min(order.len()).max(1);
        let break_ties = plan.goal.breaks_ties(discs.empties());
        Self {
            discs,
            goal: plan.goal,
            iteration,
            next_iteration: None,
            order,
            lines,
            root_moves: Mutex::new(RootMoves::new(lines, break_ties)),
        }
    }
}
