use super::Review;

/// How well one player played, in one game or in many.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Summary {
    pub moves: u64,
    /// Moves that no other outscored.
    pub best_moves: u64,
    /// Moves that were scored in discs. The figures below cover only these.
    pub measured_moves: u64,
    pub discs_lost: f64,
    pub mistakes: u64,
    pub blunders: u64,
}

impl Summary {
    pub(super) fn of(review: &Review) -> Self {
        Self {
            moves: 1,
            best_moves: review.is_best().into(),
            measured_moves: review.loss().is_some().into(),
            discs_lost: review.loss().unwrap_or(0.0).into(),
            mistakes: (review.mark() == "?").into(),
            blunders: (review.mark() == "??").into(),
        }
    }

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

    pub fn mean_loss(&self) -> Option<f64> {
        (self.measured_moves > 0).then(|| self.discs_lost / self.measured_moves as f64)
    }
}
