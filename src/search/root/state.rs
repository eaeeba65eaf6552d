//! What the threads of one iteration know about the root.

use std::sync::Mutex;

use super::moves::{RootMove, RootMoves};
use crate::board::Discs;
use crate::search::plan::{Goal, Pass, Plan};

pub(crate) struct Root<'a> {
    pub discs: Discs,
    pub goal: Goal,
    pub pass: Pass,
    /// The moves, in the order of the last pass.
    pub order: &'a [RootMove],
    /// How many of them are expected to lead.
    pub lines: usize,
    pub standings: Mutex<RootMoves>,
}

impl<'a> Root<'a> {
    pub fn new(discs: Discs, plan: Plan, pass: Pass, order: &'a [RootMove]) -> Self {
        let lines = plan.lines.min(order.len()).max(1);
        let break_ties = plan.goal.breaks_ties(discs.empties());
        Self {
            discs,
            goal: plan.goal,
            pass,
            order,
            lines,
            standings: Mutex::new(RootMoves::new(lines, break_ties)),
        }
    }
}
