//! `minmax`, `negamax` and `alphabeta`: three plies over a table of squares, move for move as in
//! the Ruby gem `reversi` 2.0.4.

use super::{Fault, Level, Player, Progress, best_first};
use crate::board::kernel::{Kernel, Scalar};
use crate::board::{Bitboard, Discs, Game, Score, Squares};
use crate::eval::squares::table_value;
use crate::search::{Choice, Limits};

/// The three differ only in what they make of a side that has no move.
pub(super) struct TablePlayer {
    level: Level,
    /// The worth of a move to which the opponent has no reply.
    no_reply: i32,
    /// The worth of a reply after which the searcher has no move. `alphabeta` ignores such a reply
    /// and scores +10000 if all are ignored, which is the same as scoring each +10000.
    no_follow_up: i32,
}

impl TablePlayer {
    pub fn new(level: Level) -> Self {
        let (no_reply, no_follow_up) = match level {
            Level::Minmax => (-100, -100),
            Level::Negamax => (-100, 100),
            _ => (-10_000, 10_000),
        };
        Self {
            level,
            no_reply,
            no_follow_up,
        }
    }

    /// The worth of the board after the searcher's first move.
    fn value(&self, board: Discs, nodes: &mut u64) -> i32 {
        let follow_up = |board: Discs| {
            *nodes += 1 + u64::from(Scalar.moves(board).count_ones());
            let leaves = children(board).map(|leaf| table_value(Bitboard::from_bits(leaf.opp)));
            leaves.max().unwrap_or(self.no_follow_up)
        };
        let replies = children(board).map(follow_up);
        replies.min().unwrap_or(self.no_reply)
    }
}

fn children(board: Discs) -> impl Iterator<Item = Discs> {
    Squares(Scalar.moves(board)).map(move |square| board.play(Scalar, square))
}

impl Player for TablePlayer {
    fn name(&self) -> String {
        self.level.to_string()
    }

    fn choose(&mut self, game: &Game, limits: &Limits) -> Result<Choice, Fault> {
        let best = self.rank(game, 1, limits, &mut |_| {}).pop();
        best.ok_or(Fault::Resign)
    }

    fn rank(&mut self, game: &Game, count: usize, _: &Limits, _: Progress) -> Vec<Choice> {
        let position = game.position();
        let mut nodes = position.legal_moves().len() as u64;
        let mut choices = Vec::new();
        // Ties go to the first move from h8 backwards.
        for square in position.legal_moves().iter().rev() {
            let value = self.value(position.discs().play(Scalar, square), &mut nodes);
            choices.push(Choice::from(square).with_score(Score::Points(value)));
        }
        for choice in &mut choices {
            (choice.depth, choice.nodes) = (3, nodes);
        }
        best_first(choices, count)
    }
}
