//! What a search is to find out, and the passes that lead up to it.

pub(crate) mod selectivity;

use super::{Selectivity, Tuning};

/// How far to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    /// To this depth with the classic evaluation, leaving nothing out.
    Classic(u32),
    /// To this depth with the trained evaluation, leaving nothing out.
    Minimax(u32),
    /// To this depth with the trained evaluation, and less deep in lines that look bad.
    Selective(u32),
    /// To the end of the game.
    Solve(Selectivity),
    /// To the end of the game, for the score clamped between these two even ones.
    Within([i32; 2]),
}

/// When to follow each move's line as far as can be known, for someone who will read it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Variations {
    Never,
    AtEnd,
    /// And after the passes that are long enough for it to cost next to nothing.
    LongPasses,
    EveryPass,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    pub goal: Goal,
    /// How many of the best moves need a score of their own.
    pub lines: usize,
    /// The squares that the first move may be on, of which one must be legal.
    pub squares: u64,
    pub variations: Variations,
    /// Before anything else, it looks this many plies ahead for forced wipe-outs.
    pub wipe_out_plies: u32,
}

impl Plan {
    /// Finds the best move.
    pub const fn best(goal: Goal) -> Self {
        Self {
            goal,
            lines: 1,
            squares: u64::MAX,
            variations: Variations::Never,
            wipe_out_plies: 0,
        }
    }
}

/// One pass over the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pass {
    FullWidth(u32),
    Selective(u32),
    Exact,
    Within([i32; 2]),
}

impl Pass {
    /// Whether its values are whole discs, and not in the evaluation's units.
    pub fn is_endgame(self) -> bool {
        matches!(self, Self::Exact | Self::Within(_))
    }

    /// The table that it can use, in bytes, after passes of so many `nodes`. A smaller one stays in
    /// the cache, and is sooner made.
    pub fn table_bytes(self, empties: u32, nodes: u64) -> u64 {
        match self {
            Self::FullWidth(depth) => 1 << (9 + depth * 3 / 2).min(60),
            Self::Selective(_) => nodes.saturating_mul(16),
            Self::Exact | Self::Within(_) => {
                (1 << (empties + 2).min(60)).min(nodes.saturating_mul(256))
            }
        }
    }
}

impl Goal {
    pub const EXACT: Self = Self::Solve(Selectivity::NONE);
    /// Only who wins.
    pub const OUTCOME: Self = Self::Within([-2, 2]);

    /// How far into the game it looks, in plies past the last square, so that searches from different
    /// positions can be compared. A full-width search has none: it uses only entries of its own depth.
    pub(super) fn horizon(self, empties: u32) -> Option<i32> {
        let depth = match self {
            Self::Classic(_) | Self::Minimax(_) => return None,
            Self::Selective(depth) => Some(depth),
            Self::Solve(selectivity) => selectivity.depth(empties),
            Self::Within(_) => None,
        };
        Some(depth.map_or(i32::MAX, |depth| depth as i32 - empties as i32))
    }

    /// The passes, each of which orders the moves for the next. A search that may be cut short
    /// (`gradual`) takes smaller steps, to have more to show when it is.
    pub(super) fn passes(self, empties: u32, gradual: bool, tuning: &Tuning) -> Vec<Pass> {
        // Before a solve, the selective passes go to where they cost about a tenth as much.
        let lag = if gradual {
            tuning.lead_in_gradual()
        } else {
            tuning.lead_in()
        };
        let lead_in = (2 * empties).saturating_sub(lag as u32);
        let (midgame, depth, last): (fn(u32) -> Pass, _, _) = match self {
            Self::Classic(depth) | Self::Minimax(depth) => (Pass::FullWidth, depth, None),
            Self::Selective(depth) => (Pass::Selective, depth, None),
            Self::Solve(selectivity) => match selectivity.depth(empties) {
                Some(depth) => (Pass::Selective, depth, None),
                None => (Pass::Selective, lead_in, Some(Pass::Exact)),
            },
            Self::Within(window) => (Pass::Selective, lead_in, Some(Pass::Within(window))),
        };
        // Past the end of the game, a ply adds less.
        let past_end =
            |d: u32| midgame(d) == Pass::Selective(d) && d > tuning.depth_to_end(empties);
        let step = |d: u32| match (gradual, past_end(d)) {
            (true, false) => 1,
            (true, true) => tuning.step_past_end() as u32,
            (false, false) => 2,
            (false, true) => tuning.step_past_end() as u32 * 2,
        };
        let depths = std::iter::successors(Some(depth.max(1)), |&d| {
            (d > 1).then(|| d.saturating_sub(step(d)).max(1))
        });
        let mut passes: Vec<_> = depths.map(midgame).collect();
        passes.reverse();
        passes.extend(last);
        passes
    }

    /// Whether equal moves are told apart by their squares, so that the choice does not depend on
    /// the table or the threads. It costs a little, so long solves do without.
    pub(super) fn breaks_ties(self, empties: u32) -> bool {
        match self {
            Self::Classic(_) | Self::Minimax(_) => true,
            Self::Selective(_) => false,
            Self::Solve(_) | Self::Within(_) => empties <= 20,
        }
    }
}
