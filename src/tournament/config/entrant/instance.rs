//! A running copy of an entrant.

use super::{Entrant, Source};
use crate::engine::Player;
use crate::protocol::Transcript;
use crate::search::Stop;
use crate::tournament::external::{ExternalEngine, LaunchOptions};

/// It is kept from game to game, until it fails.
pub(crate) enum PlayerInstance {
    InProcess(Box<dyn Player>),
    External(Box<ExternalEngine>),
}

impl PlayerInstance {
    pub fn player(&mut self) -> &mut dyn Player {
        match self {
            Self::InProcess(player) => player.as_mut(),
            Self::External(engine) => engine.as_mut(),
        }
    }
}

impl Entrant {
    pub(crate) fn instantiate(&self, stop: &Stop, log: Option<Transcript>) -> PlayerInstance {
        match &self.source {
            Source::Level(level, settings) => PlayerInstance::InProcess(level.player(settings)),
            Source::Custom(make) => PlayerInstance::InProcess(make()),
            Source::Engine(launch) => {
                let mut launch = LaunchOptions::clone(launch);
                (launch.timeouts, launch.limits, launch.log) = (self.timeouts, self.limits, log);
                PlayerInstance::External(Box::new(ExternalEngine::new(launch, stop.clone())))
            }
        }
    }
}
