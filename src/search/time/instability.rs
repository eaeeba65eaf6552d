//! Measures how much the best move and the score change between iterations. An unstable search gets
//! more time.

use crate::board::{Move, Score};
use crate::search::{Choice, Tuning};

/// The share of a change that still counts one iteration later.
const DECAY: f32 = 0.6;
/// A drop counts as at most this many discs.
const MAX_DROP: f32 = 4.0;

#[derive(Default)]
pub(crate) struct Instability {
    last: Option<(Move, f32)>,
    /// The recent changes of the best move.
    changes: f32,
    /// The discs that the score has lately lost.
    drop: f32,
}

impl Instability {
    pub fn observe(&mut self, best: &Choice) {
        // A level that scores in points keeps to its usual time.
        let Some(score) = best.score.and_then(Score::discs) else {
            return;
        };
        if let Some((mv, before)) = self.last.replace((best.mv, score)) {
            self.changes = self.changes * DECAY + f32::from(mv != best.mv);
            self.drop = self.drop * DECAY + before - score;
        }
    }

    /// The share of its usual time that the move deserves.
    pub fn percent(&self, tuning: &Tuning) -> u32 {
        let extra = self.changes * tuning.clock_change() as f32
            + self.drop.clamp(0.0, MAX_DROP) * tuning.clock_drop() as f32;
        100 + extra as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn percent(iterations: &[(&str, f32)]) -> u32 {
        let mut instability = Instability::default();
        for &(mv, score) in iterations {
            instability.observe(&Choice::new(mv.parse().unwrap()).with_score(Score::Discs(score)));
        }
        instability.percent(&Tuning::DEFAULT)
    }

    #[test]
    fn a_new_best_move_or_a_falling_score_earns_time_that_then_fades() {
        assert_eq!(percent(&[("a1", 0.0), ("a1", 2.0)]), 100);
        assert!(percent(&[("a1", 0.0), ("a1", -2.0)]) > 100);
        let changed = percent(&[("a1", 0.0), ("b1", 0.0)]);
        assert!((101..changed).contains(&percent(&[("a1", 0.0), ("b1", 0.0), ("b1", 0.0)])));
    }
}
