use super::review::Review;

/// How well one player played, in one game or in many.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Accuracy {
    /// Discs placed.
    pub moves: u64,
    /// Moves that no other outscored.
    pub best_moves: u64,
    /// Moves that were scored in discs. The figures below cover only these.
    pub measured_moves: u64,
    /// What they gave away in all.
    pub discs_lost: f64,
    /// Moves that are [marked](Review::mark) `?`.
    pub mistakes: u64,
    /// Moves that are marked `??`.
    pub blunders: u64,
}

impl Accuracy {
    pub(crate) fn of(review: &Review) -> Self {
        Self {
            moves: 1,
            best_moves: review.is_best().into(),
            measured_moves: review.loss().is_some().into(),
            discs_lost: review.loss().unwrap_or(0.0).into(),
            mistakes: (review.mark() == "?").into(),
            blunders: (review.mark() == "??").into(),
        }
    }

    /// The figures of both together.
    #[must_use]
    pub fn plus(self, other: Self) -> Self {
        Self {
            moves: self.moves + other.moves,
            best_moves: self.best_moves + other.best_moves,
            measured_moves: self.measured_moves + other.measured_moves,
            discs_lost: self.discs_lost + other.discs_lost,
            mistakes: self.mistakes + other.mistakes,
            blunders: self.blunders + other.blunders,
        }
    }

    /// The discs lost by a move, on average.
    pub fn mean_loss(&self) -> Option<f64> {
        (self.measured_moves > 0).then(|| self.discs_lost / self.measured_moves as f64)
    }
}
