//! What a search is to find out, and the passes that lead up to it.

use super::Confidence;

/// How far to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    /// To this depth with the classic evaluation, leaving nothing out.
    Classic(u32),
    /// To this depth with the trained evaluation.
    Trained(u32, Confidence),
    /// To the end of the game.
    Solve(Confidence),
    /// To the end of the game, but only to learn who wins: the score is a bound, or 0 for a draw.
    Outcome,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    pub goal: Goal,
    /// How many of the best moves need a score of their own.
    pub lines: usize,
    /// Whether to follow each line as far as can be known, for someone who will read it.
    pub full_lines: bool,
}

impl Plan {
    /// Finds the best move.
    pub const fn best(goal: Goal) -> Self {
        Self {
            goal,
            lines: 1,
            full_lines: false,
        }
    }
}

/// One pass over the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pass {
    Midgame(u32),
    Endgame(Confidence),
    Outcome,
}

/// The selective passes before a solve: steps below certainty, and the empty squares from which each
/// saves more than it costs.
const LADDER: [(u32, u32); 3] = [(5, 18), (3, 23), (2, 26)];

impl Goal {
    pub const EXACT: Self = Self::Solve(Confidence::CERTAIN);

    /// The passes, each of which orders the moves for the next. A search that may be cut short
    /// (`gradual`) takes smaller steps, to have more to show when it is.
    pub(super) fn passes(self, empties: u32, gradual: bool) -> Vec<Pass> {
        let (depth, last) = match self {
            Self::Classic(depth) | Self::Trained(depth, _) => (depth, None),
            Self::Solve(confidence) => (lead_in_depth(empties, gradual), Some(confidence)),
            Self::Outcome => (lead_in_depth(empties, gradual), Some(Confidence::CERTAIN)),
        };
        let step = if gradual { 1 } else { 2 };
        let depths = (1..=depth.max(1)).filter(|d| *d == 1 || (depth - d).is_multiple_of(step));
        let mut passes: Vec<_> = depths.map(Pass::Midgame).collect();
        if let Some(last) = last {
            let ladder = LADDER
                .iter()
                .filter(|&&(_, from)| empties >= if gradual { from.min(20) } else { from });
            let selective = ladder.filter_map(|&(steps, _)| Confidence::below_certain(steps));
            passes.extend(
                selective
                    .filter(|&confidence| confidence < last)
                    .map(Pass::Endgame),
            );
            passes.push(if self == Self::Outcome {
                Pass::Outcome
            } else {
                Pass::Endgame(last)
            });
        }
        passes
    }

    /// The most table that the search can use, in mebibytes. A smaller one stays in the cache, and
    /// is sooner made.
    pub(super) fn table_mebibytes(self, empties: u32) -> usize {
        let doublings = match self {
            Self::Classic(depth) | Self::Trained(depth, Confidence::CERTAIN) => {
                depth.saturating_sub(8) * 3 / 2
            }
            Self::Trained(depth, _) => depth.saturating_sub(11) * 2 / 3,
            Self::Solve(_) | Self::Outcome => empties.saturating_sub(18),
        };
        1 << doublings.min(24)
    }

    /// Whether equal moves are told apart by their squares, so that the choice does not depend on
    /// the table or the threads. It costs a little, so long solves do without.
    pub(super) fn breaks_ties(self, empties: u32) -> bool {
        match self {
            Self::Classic(_) => true,
            Self::Trained(_, confidence) => confidence == Confidence::CERTAIN,
            Self::Solve(_) | Self::Outcome => empties <= 20,
        }
    }
}

/// How deep the midgame passes go before a solve: to where they cost about as much as its first pass.
fn lead_in_depth(empties: u32, gradual: bool) -> u32 {
    let gap = if gradual { 10 } else { 14 };
    empties.saturating_sub(gap).max(1)
}
