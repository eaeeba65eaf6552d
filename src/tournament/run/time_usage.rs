//! Whether an engine makes fair use of its time. If not, a result says little about its strength.

use std::ops::AddAssign;
use std::time::Duration;

use crate::tournament::config::entrant::Entrant;
use crate::tournament::external::clients::{PlayerLimits, TimeAdvice};

/// The share of its time below which an engine is warned of. Healthy ones use several times this.
const MIN_SHARE: f64 = 0.15;
/// This many players get a warning of their own.
const MAX_OWN_WARNINGS: usize = 2;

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

/// Adds up each player's use of time, and warns of each player once.
pub(super) struct TimeWarnings {
    /// `None` for a player that has been warned of.
    totals: Vec<Option<TimeUsage>>,
    /// The warnings so far, after the names of their players.
    given: Vec<(String, String)>,
}

impl TimeWarnings {
    pub fn new(players: usize) -> Self {
        Self {
            totals: vec![Some(TimeUsage::default()); players],
            given: Vec::new(),
        }
    }

    /// Counts a player's game, and returns a warning that should be shown now.
    pub fn add(
        &mut self,
        player: usize,
        entrant: &Entrant,
        usage: TimeUsage,
        advice: TimeAdvice,
    ) -> Option<String> {
        let total = self.totals[player].as_mut()?;
        *total += usage;
        let warning = total.warning(&entrant.limits, advice)?;
        self.totals[player] = None;
        let text = format!("{} {warning}", entrant.name());
        self.given.push((entrant.name(), warning));
        (self.given.len() <= MAX_OWN_WARNINGS).then_some(text)
    }

    /// One warning for all the players whose own were held back.
    pub fn held_back(&self) -> Option<String> {
        let ((first, warning), others) = self.given.get(MAX_OWN_WARNINGS..)?.split_first()?;
        let names: Vec<_> = others.iter().map(|(name, _)| name.as_str()).collect();
        Some(match names.join(", ") {
            names if names.is_empty() => format!("{first} {warning}"),
            names => format!("{first} {warning}. These use their time badly too: {names}"),
        })
    }
}
