//! A limit on time that belongs to an engine, for clients that do not send one with each search.

use std::time::Duration;

use crate::search::{Clock, Clocks, Limits};

#[derive(Clone, Copy)]
pub(crate) enum TimeLimit {
    PerMove(Duration),
    /// Each side's time for all of its moves in a game.
    PerGame(Duration),
}

#[derive(Default)]
pub(super) struct Timekeeper {
    pub limit: Option<TimeLimit>,
    /// The time for which the engine has thought in this game, for Black and for White.
    pub spent: [Duration; 2],
}

impl Timekeeper {
    /// Adds the engine's limit to those of a search, unless they bound its effort already.
    pub fn applied_to(&self, limits: &Limits) -> Limits {
        let mut limits = limits.clone();
        match self.limit {
            _ if limits.limits_effort() || limits.infinite => {}
            Some(TimeLimit::PerMove(time)) => limits.movetime = Some(time),
            Some(TimeLimit::PerGame(time)) => {
                let clock = |spent| Clock::new(time.saturating_sub(spent), Duration::ZERO);
                let [black, white] = self.spent.map(clock);
                limits.clocks = Some(Clocks { black, white });
            }
            None => {}
        }
        limits
    }
}
