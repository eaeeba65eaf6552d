//! Whether an engine makes fair use of its time. If not, a result says little about its strength.

use std::ops::AddAssign;
use std::time::Duration;

use crate::tournament::external::clients::{PlayerLimits, TimeAdvice};

/// The share of its time below which an engine is warned of. Healthy ones use several times this.
const MIN_SHARE: f64 = 0.15;

/// One player's time in some games.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TimeUsage {
    pub games: u64,
    /// The games in which it took too long over a move.
    pub time_losses: u64,
    pub used: Duration,
    pub offered: Duration,
}

impl AddAssign for TimeUsage {
    fn add_assign(&mut self, other: Self) {
        self.games += other.games;
        self.time_losses += other.time_losses;
        self.used = self.used.saturating_add(other.used);
        self.offered = self.offered.saturating_add(other.offered);
    }
}

impl TimeUsage {
    /// The share of the offered time that was used, unless none was offered.
    pub fn share(&self) -> Option<f64> {
        (!self.offered.is_zero()).then(|| self.used.div_duration_f64(self.offered))
    }

    /// Describes any problem and its likely cause, in words that follow the engine's name.
    pub fn warning(&self, limits: &PlayerLimits, advice: TimeAdvice) -> Option<String> {
        let (games, time_losses) = (self.games, self.time_losses);
        let has_other_limit = limits.depth.is_some() || limits.nodes.is_some();
        match self.share() {
            _ if !limits.is_timed() => None,
            _ if 10 * time_losses >= games && time_losses > 0 => Some(format!(
                "ignores its clock or misjudges it, and lost {time_losses} of {games} on time: {}",
                advice.too_slow
            )),
            _ if advice.refuses_time_commands => {
                Some(format!("ignores its clock: {}", advice.too_slow))
            }
            Some(share) if share < MIN_SHARE && !has_other_limit => Some(format!(
                "uses only {:.0}% of its time: {}",
                100.0 * share,
                advice.too_fast?
            )),
            _ => None,
        }
    }
}
