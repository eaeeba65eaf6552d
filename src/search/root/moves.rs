//! The root's moves, and how they rank.

use std::cmp::Reverse;

use crate::board::Square;
use crate::eval::DISC;
use crate::search::window::INFINITY;

/// A root move and its value: in the evaluation's units after a midgame pass, and otherwise in discs.
#[derive(Clone, Copy)]
pub(crate) struct RootMove {
    pub square: Square,
    pub value: i32,
    pub fate: ForcedResult,
}

impl RootMove {
    /// From a midgame value to the nearest final score.
    pub fn round_to_score(&mut self) {
        self.value = (self.value + DISC).div_euclid(2 * DISC) * 2;
    }
}

/// What is known of a move before the search. Of two with one value, the greater is played.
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

/// What one pass has found so far.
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

    /// The moves that have been entered.
    pub fn len(&self) -> usize {
        self.leaders.len() + self.rest.len()
    }

    /// Of two moves with one value, the lesser leads.
    fn precedence(break_ties: bool, line: &RootMove) -> impl Ord + use<> {
        (Reverse(line.fate), break_ties.then_some(line.square))
    }

    /// What a move must be worth more than to become a leader.
    pub fn bar(&self, line: &RootMove) -> i32 {
        let precedence = |line| Self::precedence(self.break_ties, line);
        let last = self.leaders.get(self.lines - 1);
        last.map_or(-INFINITY, |last| {
            last.value - i32::from(precedence(line) < precedence(last))
        })
    }

    pub fn admit(&mut self, line: RootMove) {
        // A selective search can put a challenger below its own lower bound.
        self.challenger
            .take_if(|challenger| challenger.square == line.square);
        self.leaders.push(line);
        let break_ties = self.break_ties;
        self.leaders
            .sort_by_key(|line| (Reverse(line.value), Self::precedence(break_ties, line)));
        if self.leaders.len() > self.lines {
            self.rest.extend(self.leaders.pop());
        }
    }

    /// The order for the next pass: the leaders, then the rest by their bounds and their old order.
    pub fn into_order(mut self, before: &[RootMove]) -> Vec<RootMove> {
        let old_place = |line: &RootMove| before.iter().position(|old| old.square == line.square);
        self.rest
            .sort_by_key(|line| (Reverse(line.value), old_place(line)));
        self.leaders.append(&mut self.rest);
        self.leaders
    }

    /// In a pass that was cut short, the move that has done best so far.
    pub fn front_runner(&self) -> Option<RootMove> {
        let candidates = self.leaders.first().into_iter().chain(&self.challenger);
        candidates.max_by_key(|line| line.value).copied()
    }
}
