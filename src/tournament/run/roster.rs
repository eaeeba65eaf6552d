//! Keeps the running copies of the players between games, and lends them to the workers.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;

use super::options::RunOptions;
use crate::protocol::Transcript;
use crate::search::Stop;
use crate::tournament::config::entrant::{Entrant, PlayerInstance};
use crate::tournament::error::Cause;
use crate::tournament::external::StartError;

/// How long an engine has the machine to itself while it starts. After that the next one starts
/// too, so that the waits for engines that never answer overlap.
const HEAD_START: Duration = Duration::from_secs(2);

pub(crate) struct Roster<'a> {
    entrants: &'a [Entrant],
    options: &'a RunOptions,
    stop: &'a Stop,
    /// The most external engines that may be alive at once.
    max_engines: usize,
    pool: Mutex<Pool>,
}

/// Each list has an item for each player.
struct Pool {
    /// The copies that are not in a game, with the latest to come back last.
    idle: Vec<Vec<RunningPlayer>>,
    /// The number of external engines, idle or not.
    engines: Vec<usize>,
}

/// A copy of a player, which plays one game at a time.
pub(crate) struct RunningPlayer {
    pub instance: PlayerInstance,
    pub(super) log: Option<Transcript>,
    /// Whether it has been in a game.
    pub(super) is_used: bool,
    player: usize,
    /// The worker that made it.
    worker: usize,
}

impl<'a> Roster<'a> {
    pub(super) fn new(
        entrants: &'a [Entrant],
        options: &'a RunOptions,
        stop: &'a Stop,
        max_engines: usize,
    ) -> Self {
        let pool = Pool {
            idle: entrants.iter().map(|_| Vec::new()).collect(),
            engines: vec![0; entrants.len()],
        };
        Self {
            entrants,
            options,
            stop,
            max_engines,
            pool: Mutex::new(pool),
        }
    }

    /// Starts each external engine for the first worker, and returns the players that failed.
    pub(super) fn start_engines(
        &self,
        must_answer: bool,
        needs_positions: bool,
    ) -> Result<Vec<(usize, StartError)>, Cause> {
        let start = |player: usize| {
            let (mut running, name) = (self.take(player, 0)?, self.entrants[player].name());
            if let PlayerInstance::External(engine) = &mut running.instance {
                if let Err(failure) = engine.start(must_answer) {
                    let failure = failure.named(&name);
                    if engine.lacks_resources() {
                        return Err(failure.into());
                    }
                    self.discard(running);
                    return Ok(Some((player, failure)));
                }
                if needs_positions && !engine.supports_positions() {
                    return Err(Cause::NoPositions(name));
                }
            }
            self.give_back(running);
            Ok(None)
        };
        thread::scope(|scope| {
            let mut threads = Vec::new();
            for player in (0..self.entrants.len()).filter(|&it| self.entrants[it].is_external()) {
                let (starting, has_started) = mpsc::channel::<()>();
                let thread = thread::Builder::new().spawn_scoped(scope, move || {
                    let _starting = starting;
                    start(player)
                });
                threads.push(thread.map_err(Cause::Thread)?);
                has_started.recv_timeout(HEAD_START).ok();
            }
            let outcomes = threads
                .into_iter()
                .map(|it| it.join().expect("starting does not panic"));
            outcomes.filter_map(Result::transpose).collect()
        })
    }

    /// Lends an idle copy of a player, or makes one. If there is no room for another engine, an
    /// idle one is ended first.
    pub fn take(&self, player: usize, worker: usize) -> Result<RunningPlayer, Cause> {
        let (entrant, mut pool) = (&self.entrants[player], self.pool.lock());
        // A copy inherits its worker's cores, and writes to its worker's log.
        let can_move = !self.options.affinity && self.options.engine_log.is_none();
        let idle = &mut pool.idle[player];
        let own = idle.iter().position(|it| it.worker == worker);
        if let Some(place) = own.or(idle.len().checked_sub(1).filter(|_| can_move)) {
            return Ok(idle.remove(place));
        }
        let is_full =
            entrant.is_external() && pool.engines.iter().sum::<usize>() >= self.max_engines;
        let evicted = is_full.then(|| pool.remove_idle_engine());
        pool.engines[player] += usize::from(entrant.is_external());
        drop(pool);
        drop(evicted);

        let logs = self
            .options
            .engine_log
            .as_ref()
            .filter(|_| entrant.is_external());
        let log = logs
            .map(|it| it.open(player, &entrant.name(), worker))
            .transpose()?;
        Ok(RunningPlayer {
            instance: entrant.instantiate(self.stop, log.clone()),
            log,
            is_used: false,
            player,
            worker,
        })
    }

    pub fn give_back(&self, running: RunningPlayer) {
        self.pool.lock().idle[running.player].push(running);
    }

    /// Ends a copy, so that its player's next game gets another.
    pub(super) fn discard(&self, running: RunningPlayer) {
        let player = running.player;
        drop(running);
        self.pool.lock().engines[player] -= usize::from(self.entrants[player].is_external());
    }

    /// Ends the idle engines. Each may take a second to quit, so all of the workers call this.
    pub(super) fn end_engines(&self) {
        std::iter::from_fn(|| self.pool.lock().remove_idle_engine()).for_each(drop);
    }
}

impl Pool {
    /// Takes from the player that has the most engines, so that each keeps one if there is room.
    /// The players take turns, so the copy that came back last will be needed last.
    fn remove_idle_engine(&mut self) -> Option<RunningPlayer> {
        let players =
            (0..self.idle.len()).filter(|&it| self.engines[it] > 0 && !self.idle[it].is_empty());
        let player = players.max_by_key(|&player| self.engines[player])?;
        self.engines[player] -= 1;
        self.idle[player].pop()
    }
}
