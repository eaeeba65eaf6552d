//! The root's moves, and how they rank.

use std::cmp::Reverse;

use crate::board::Square;
use crate::eval::DISC;
use crate::search::window::INFINITY;

/// A root move and its value: in the evaluation's units after a midgame iteration, and otherwise in discs.
#[derive(Clone, Copy)]
pub(crate) struct RootMove {
    pub square: Square,
    pub value: i32,
    pub forced: ForcedResult,
}

impl RootMove {
    /// Converts a midgame value to the nearest possible final score.
    pub fn round_to_score(&mut self) {
        self.value = (self.value + DISC).div_euclid(2 * DISC) * 2;
    }
}

/// Whether a move forces or allows a wipe-out, which is found before the search proper. Of two
/// moves with the same value, the one with the greater result is played.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ForcedResult {
    /// It allows a wipe-out with this many more discs played.
    Loses(u32),
    Open,
    /// It forces one. A line that needs no pass is the plainer one to show.
    Wins {
        is_direct: bool,
        plies: Reverse<u32>,
    },
}

impl ForcedResult {
    /// The final score, if that is known.
    pub fn score(self) -> Option<i32> {
        match self {
            Self::Loses(_) => Some(-64),
            Self::Open => None,
            Self::Wins { .. } => Some(64),
        }
    }
}

/// The root moves that the current iteration has searched, in order of value.
pub(crate) struct RootMoves {
    /// The best moves, best first, with their true values.
    pub leaders: Vec<RootMove>,
    /// The others, with upper bounds.
    pub rest: Vec<RootMove>,
    /// A move that has just passed the last leader, with a lower bound, while its value is sought.
    pub challenger: Option<RootMove>,
    lines: usize,
    break_ties: bool,
}

impl RootMoves {
    pub fn new(lines: usize, break_ties: bool) -> Self {
        Self {
            leaders: Vec::new(),
            rest: Vec::new(),
            challenger: None,
            lines,
            break_ties,
        }
    }

    /// The number of moves that have been searched.
    pub fn len(&self) -> usize {
        self.leaders.len() + self.rest.len()
    }

    /// A sort key for moves with the same value. The move with the smaller key ranks higher.
    fn precedence(break_ties: bool, root_move: &RootMove) -> impl Ord + use<> {
        (
            Reverse(root_move.forced),
            break_ties.then_some(root_move.square),
        )
    }

    /// The value that a move must exceed to become one of the leaders.
    pub fn bound(&self, root_move: &RootMove) -> i32 {
        let precedence = |root_move| Self::precedence(self.break_ties, root_move);
        let last = self.leaders.get(self.lines - 1);
        last.map_or(-INFINITY, |last| {
            last.value - i32::from(precedence(root_move) < precedence(last))
        })
    }

    pub fn admit(&mut self, root_move: RootMove) {
        // A selective search can put a challenger below its own lower bound.
        self.challenger
            .take_if(|challenger| challenger.square == root_move.square);
        self.leaders.push(root_move);
        let break_ties = self.break_ties;
        self.leaders.sort_by_key(|root_move| {
            (
                Reverse(root_move.value),
                Self::precedence(break_ties, root_move),
            )
        });
        if self.leaders.len() > self.lines {
            self.rest.extend(self.leaders.pop());
        }
    }

    /// The order for the next iteration: the leaders, then the rest by their bounds and their old order.
    pub fn into_order(mut self, before: &[RootMove]) -> Vec<RootMove> {
        let old_place =
            |root_move: &RootMove| before.iter().position(|old| old.square == root_move.square);
        self.rest
            .sort_by_key(|root_move| (Reverse(root_move.value), old_place(root_move)));
        self.leaders.append(&mut self.rest);
        self.leaders
    }

    /// In an iteration that was cut short, the move that has done best so far.
    pub fn best_so_far(&self) -> Option<RootMove> {
        let candidates = self.leaders.first().into_iter().chain(&self.challenger);
        candidates.max_by_key(|root_move| root_move.value).copied()
    }
}
