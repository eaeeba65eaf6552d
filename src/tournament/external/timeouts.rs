//! How long to wait for a player.

use std::time::Duration;

use crate::board::Color;
use crate::search::Limits;

/// How long a healthy engine gets to exit by itself, and to save what it has learned.
pub(super) const QUIT_TIMEOUT: Duration = Duration::from_secs(1);

/// How long the referee waits before it calls a forfeit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timeouts {
    /// How far a player may overstep: its clock over a whole game, and its time for each move.
    pub margin: Duration,
    /// For a move with no time control.
    pub timeout: Duration,
    /// For an external engine to start, to obey a set-up command, or to begin a game.
    pub startup: Duration,
}

impl Default for Timeouts {
    fn default() -> Self {
        Self {
            // Enough for a busy machine to get round to the engine and then to us.
            margin: Duration::from_millis(100),
            timeout: Duration::from_secs(60),
            startup: Duration::from_secs(10),
        }
    }
}

impl Timeouts {
    /// The longest that a move under these limits may take.
    pub fn allowance(&self, limits: &Limits, turn: Color) -> Duration {
        let clock = limits.clocks.map(|clocks| clocks.of(turn).remaining);
        let time = clock.into_iter().chain(limits.movetime).min();
        time.map_or(self.timeout, |time| time.saturating_add(self.margin))
    }
}
