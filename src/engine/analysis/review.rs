//! The verdict on one move: its score, the best move's score, and the loss between them.

use crate::board::{Color, Move, Outcome, Score};

/// Losses from this many discs stand clear of the noise in a midgame search.
const MISTAKE: f32 = 4.0;

/// Losses from this many discs decide most games between equals.
const BLUNDER: f32 = 10.0;

/// A move that loses no more is about as good as the best. It is the least by which proven scores
/// differ.
const TOLERANCE: f32 = 2.0;

/// The best move in a position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Best {
    /// The side to move.
    pub color: Color,
    /// The move.
    pub mv: Move,
    /// For the side that would play it.
    pub score: Score,
    /// The expected play, from the move on.
    pub line: Vec<Move>,
    /// Every legal move, best first, if that was asked for.
    pub scores: Vec<(Move, Score)>,
}

/// A move beside the best one, both scored for the mover by one search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review {
    /// The move that was played.
    pub mv: Move,
    /// Its worth to the side that played it.
    pub score: Score,
    /// The move itself, if nothing scores higher.
    pub best: Best,
    /// Whether the opening book has the move. One that it scores within a disc of its best counts as best.
    pub in_book: bool,
    /// Whether the move is part of an opening that the players were given. It then has no mark, and
    /// is left out of their [`Accuracy`](super::Accuracy).
    pub is_imposed: bool,
    /// The empty squares before the move.
    pub(crate) empties: usize,
}

impl Review {
    /// A review of which only the moves and their scores were kept. That is enough to sum it up.
    pub(crate) fn from_scores((mv, score): (Move, Score), best: (Move, Score)) -> Self {
        let best = Best {
            color: Color::Black,
            mv: best.0,
            score: best.1,
            line: Vec::new(),
            scores: Vec::new(),
        };
        Self {
            mv,
            score,
            best,
            in_book: false,
            is_imposed: false,
            empties: 0,
        }
    }

    /// Whether no move scores higher.
    pub fn is_best(&self) -> bool {
        self.mv == self.best.mv
    }

    /// The discs that the move gave away, unless it was scored in points.
    pub fn loss(&self) -> Option<f32> {
        Some(round_to_hundredths(
            self.best.score.discs()? - self.score.discs()?,
        ))
    }

    /// Whether both scores are proven.
    pub fn is_exact(&self) -> bool {
        self.score.is_exact() && self.best.score.is_exact()
    }

    /// Whether it is proven that the player turned a win into a draw or a loss, or a draw into a loss.
    pub fn changes_result(&self) -> bool {
        matches!((self.score, self.best.score), (Score::Exact(own), Score::Exact(best))
            if Outcome::of(own) < Outcome::of(best) && !self.is_imposed)
    }

    /// Whether the move is about as good as the best one.
    pub(crate) fn is_good(&self) -> bool {
        !self.changes_result() && self.loss().is_none_or(|loss| loss <= TOLERANCE)
    }

    /// `?` for a mistake and `??` for a blunder. A move that changes the result is at least a mistake.
    pub fn mark(&self) -> &'static str {
        match self.loss() {
            _ if self.is_imposed => "",
            Some(BLUNDER..) => "??",
            Some(MISTAKE..) => "?",
            _ if self.changes_result() => "?",
            _ => "",
        }
    }
}

/// Rounds to two decimals, so that losses, marks and sums agree with the figures beside them.
/// Adding zero turns -0 into 0.
pub(super) fn round_to_hundredths(discs: f32) -> f32 {
    (discs * 100.0).round_ties_even() / 100.0 + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn review(score: Score, best: Score) -> Review {
        Review::from_scores(
            ("a1".parse().unwrap(), score),
            ("b1".parse().unwrap(), best),
        )
    }

    #[test]
    fn marks_begin_at_4_and_10_discs() {
        let mark = |loss: f32| review(Score::Discs(1.1 - loss), Score::Discs(1.1)).mark();
        assert_eq!([3.99, 4.0, 9.99, 10.0].map(mark), ["", "?", "?", "??"]);
    }

    #[test]
    fn a_small_loss_is_marked_only_if_it_is_proven_to_change_the_result() {
        let proven = |(own, best)| review(Score::Exact(own), Score::Exact(best));
        let reviews = [(0, 2), (-2, 0), (2, 4), (-4, -2), (-6, 4)].map(proven);
        assert_eq!(
            reviews.each_ref().map(Review::mark),
            ["?", "?", "", "", "??"]
        );
        assert_eq!(
            reviews.each_ref().map(Review::is_good),
            [false, false, true, true, false]
        );
        assert_eq!(review(Score::Discs(-1.0), Score::Discs(1.0)).mark(), "");
    }

    #[test]
    fn points_are_never_taken_for_discs() {
        assert_eq!(review(Score::Points(1), Score::Points(90)).loss(), None);
        assert_eq!(review(Score::Points(1), Score::Exact(64)).loss(), None);
        assert_eq!(review(Score::Discs(1.5), Score::Exact(4)).loss(), Some(2.5));
    }
}
