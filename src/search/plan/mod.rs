//! What a search is to find out, and the iterations that lead up to it.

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

/// When to extract the principal variations in full.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Variations {
    Never,
    AtEnd,
    /// At the end, and after each iteration that is so long that the cost is negligible.
    LongIterations,
    EveryIteration,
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
    /// The salt of the history table's hash. It changes the order of some moves, so a selective
    /// search with another salt may settle a close choice differently.
    pub salt: u64,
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
            salt: 0,
        }
    }
}

/// One iteration of iterative deepening.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Iteration {
    FullWidth(u32),
    Selective(u32),
    Exact,
    Within([i32; 2]),
}

impl Iteration {
    /// Whether its values are whole discs, and not in the evaluation's units.
    pub fn is_endgame(self) -> bool {
        matches!(self, Self::Exact | Self::Within(_))
    }

    /// The size of table that it can make use of, in bytes, after iterations that took `nodes`
    /// nodes. A smaller table stays in the cache, and is quicker to set up.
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

    /// The iterations, each of which orders the moves for the next. A search that may be cut short
    /// (`gradual`) takes smaller steps, to have more to show when it is.
    pub(super) fn iterations(self, empties: u32, gradual: bool, tuning: &Tuning) -> Vec<Iteration> {
        // Before a solve, the selective iterations go to where they cost about a tenth as much.
        let lag = if gradual {
            tuning.lead_in_gradual()
        } else {
            tuning.lead_in()
        };
        let lead_in = (2 * empties).saturating_sub(lag as u32);
        let (midgame, depth, last): (fn(u32) -> Iteration, _, _) = match self {
            Self::Classic(depth) | Self::Minimax(depth) => (Iteration::FullWidth, depth, None),
            Self::Selective(depth) => (Iteration::Selective, depth, None),
            Self::Solve(selectivity) => match selectivity.depth(empties) {
                Some(depth) => (Iteration::Selective, depth, None),
                None => (Iteration::Selective, lead_in, Some(Iteration::Exact)),
            },
            Self::Within(window) => (
                Iteration::Selective,
                lead_in,
                Some(Iteration::Within(window)),
            ),
        };
        // Past the end of the game, a ply adds less.
        let past_end =
            |d: u32| midgame(d) == Iteration::Selective(d) && d > tuning.depth_to_end(empties);
        let step = |d: u32| match (gradual, past_end(d)) {
            (true, false) => 1,
            (true, true) => tuning.step_past_end() as u32,
            (false, false) => 2,
            (false, true) => tuning.step_past_end() as u32 * 2,
        };
        let depths = std::iter::successors(Some(depth.max(1)), |&d| {
            (d > 1).then(|| d.saturating_sub(step(d)).max(1))
        });
        let mut iterations: Vec<_> = depths.map(midgame).collect();
        iterations.reverse();
        iterations.extend(last);
        iterations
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
