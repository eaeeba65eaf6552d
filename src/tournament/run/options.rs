use std::sync::Arc;
use std::time::Duration;

use super::engine_log::EngineLog;
use super::observer::Spectator;

/// How games are run, whoever plays them.
#[derive(Clone, Default)]
pub(crate) struct RunOptions {
    /// The default fills the cores.
    pub concurrency: Option<usize>,
    /// The referee solves a game at this many empty squares.
    pub adjudicate: Option<u32>,
    pub notes: bool,
    /// Whether each game gets new processes.
    pub restart: bool,
    pub affinity: bool,
    pub engine_log: Option<EngineLog>,
    pub spectator: Option<Arc<dyn Spectator>>,
    /// The least time for which the spectator is shown each position.
    pub pace: Duration,
}
