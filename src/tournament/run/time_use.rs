//! Whether an engine makes fair use of its time. If not, a result says little about its strength.

use std::ops::AddAssign;
use std::time::Duration;

use crate::tournament::external::clients::{Pace, TimeAdvice};

/// With a book and an endgame that it solves at once, an engine still uses several times this.
const SMALL_SHARE: f64 = 0.15;

/// One player's time in some games.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TimeUse {
    pub games: u64,
    /// The games in which it took too long over a move.
    pub oversteps: u64,
    pub used: Duration,
    pub offered: Duration,
}

impl AddAssign for TimeUse {
    fn add_assign(&mut self, other: Self) {
        self.games += other.games;
        self.oversteps += other.oversteps;
        self.used = self.used.saturating_add(other.used);
        self.offered = self.offered.saturating_add(other.offered);
    }
}

impl TimeUse {
    /// Of the time that was offered, if that says anything.
    pub fn share(&self) -> Option<f64> {
        (!self.offered.is_zero()).then(|| self.used.div_duration_f64(self.offered))
    }

    /// What is wrong and its likely cause, to follow the engine's name.
    pub fn complaint(&self, pace: &Pace, advice: TimeAdvice) -> Option<String> {
        let Self {
            games, oversteps, ..
        } = self;
        let has_other_limit = pace.depth.is_some() || pace.nodes.is_some();
        match self.share() {
            _ if !pace.is_timed() => None,
            _ if 10 * oversteps >= *games && *oversteps > 0 => Some(format!(
                "ignores its clock or misjudges it, and lost {oversteps} of {games} on time: {}",
                advice.too_slow
            )),
            _ if advice.is_untold => Some(format!("ignores its clock: {}", advice.too_slow)),
            Some(share) if share < SMALL_SHARE && !has_other_limit => Some(format!(
                "uses only {:.0}% of its time: {}",
                100.0 * share,
                advice.too_fast
            )),
            _ => None,
        }
    }
}
