//! An entrant at a board.

use super::{Entrant, Source};
use crate::engine::player::Player;
use crate::protocol::Transcript;
use crate::search::Stop;
use crate::tournament::external::clients::TimeAdvice;
use crate::tournament::external::{ExternalEngine, Launch};

/// A player at one board. It is kept from game to game, until it fails.
pub(crate) enum Seat {
    Inside(Box<dyn Player>),
    ExternalEngine(Box<ExternalEngine>),
}

impl Seat {
    pub fn player(&mut self) -> &mut dyn Player {
        match self {
            Self::Inside(player) => player.as_mut(),
            Self::ExternalEngine(engine) => engine.as_mut(),
        }
    }

    /// Only an outside engine's use of time is in doubt.
    pub fn time_advice(&self) -> Option<TimeAdvice> {
        match self {
            Self::Inside(_) => None,
            Self::ExternalEngine(engine) => Some(engine.time_advice()),
        }
    }
}

impl Entrant {
    pub(crate) fn seat(&self, stop: &Stop, log: Option<Transcript>) -> Seat {
        match &self.source {
            Source::Level(level, settings) => Seat::Inside(level.player(settings)),
            Source::Own(make) => Seat::Inside(make()),
            Source::Engine(launch) => {
                let (timeouts, pace) = (self.timeouts, self.pace);
                let launch = Launch {
                    timeouts,
                    pace,
                    log,
                    ..Launch::clone(launch)
                };
                Seat::ExternalEngine(Box::new(ExternalEngine::new(launch, stop.clone())))
            }
        }
    }
}
