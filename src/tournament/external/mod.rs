//! An engine in another process, as a [`Player`].

pub(crate) mod clients;
pub(crate) mod launch;
mod process;
pub(crate) mod program;
pub(crate) mod python;
mod spec;
mod timeouts;
mod traffic;

use std::time::Duration;

use self::clients::{Client, Link, PlayerLimits, Reply, TimeAdvice, excerpt};
use self::launch::SpawnError;
pub(crate) use self::launch::{LaunchOptions, StartError};
use self::process::Process;
#[cfg(feature = "cli")]
pub(crate) use self::spec::interpreter_for;
pub(crate) use self::spec::{PlayerSpec, Protocol};
use self::timeouts::QUIT_TIMEOUT;
pub(crate) use self::timeouts::Timeouts;
use crate::board::Game;
use crate::engine::player::check_move;
use crate::engine::{Fault, Player, Settings};
use crate::search::{Choice, Limits, Stop};

/// The process starts when it is first needed. After a fault it is killed, and the next call
/// starts another.
pub(crate) struct ExternalEngine {
    launch: LaunchOptions,
    /// Ends any wait for the engine.
    stop: Stop,
    session: Option<Session>,
    /// A fault from between games, which forfeits the next game.
    pending_fault: Option<Fault>,
    last_lines: Vec<String>,
    /// Why the system would not run the program, the last time that it was asked to.
    spawn_error: Option<SpawnError>,
    /// A flaw that has not been reported yet.
    flaw: Option<String>,
    /// Whether its last process was killed for writing too much.
    has_flooded: bool,
    /// The advice from its last process, kept for after that process has been killed.
    time_advice: TimeAdvice,
}

struct Session {
    process: Process,
    client: Box<dyn Client>,
    /// What the engine calls itself.
    identity: Option<String>,
}

impl ExternalEngine {
    pub fn new(launch: LaunchOptions, stop: Stop) -> Self {
        Self {
            time_advice: launch.client().time_advice(),
            launch,
            stop,
            session: None,
            pending_fault: None,
            last_lines: Vec::new(),
            spawn_error: None,
            flaw: None,
            has_flooded: false,
        }
    }

    /// Starts the engine now. Unless `must_answer`, one that stays alive but hangs or floods has
    /// started, and will forfeit its first game for it. A bot must always answer.
    pub fn start(&mut self, must_answer: bool) -> Result<(), StartError> {
        let must_answer = must_answer || self.protocol() == Protocol::Bot;
        let outcome = self.exchange(None, |_, _| Ok(()));
        let has_died = matches!(outcome, Err(Fault::Crash(_))) && !self.has_flooded;
        match outcome {
            Err(cause) if has_died || (must_answer && !self.stop.is_stopped()) => Err(StartError {
                name: self.name(),
                cause,
                last_lines: self.last_lines(),
            }),
            outcome => {
                self.pending_fault = outcome.err();
                Ok(())
            }
        }
    }

    /// Fails if the last fault was that the program could not be run: it has been changed or
    /// removed, say, or there are too many processes. That is no reason for it to lose a game.
    pub fn check_runnable(&self) -> Result<(), StartError> {
        self.spawn_error.as_ref().map_or(Ok(()), |error| {
            Err(StartError {
                name: self.name(),
                cause: Fault::Crash(error.cause.clone()),
                last_lines: Vec::new(),
            })
        })
    }

    /// Whether it could not be run because the system lacked processes, files or memory.
    pub fn lacks_resources(&self) -> bool {
        self.spawn_error.as_ref().is_some_and(|it| it.is_shortage)
    }

    /// Something wrong that it has done without forfeiting, in words that follow its name.
    pub fn take_flaw(&mut self) -> Option<String> {
        self.flaw.take()
    }

    /// Whether games may start from any position, as far as is known.
    pub fn supports_positions(&self) -> bool {
        (self.session.as_ref()).is_none_or(|session| session.client.supports_positions())
    }

    /// Why it may use its time badly, and what to do about it.
    pub fn time_advice(&self) -> TimeAdvice {
        let session = self.session.as_ref();
        session.map_or(self.time_advice, |session| session.client.time_advice())
    }

    /// Kills the engine, and gives the last lines to and from it.
    pub fn last_lines(&mut self) -> Vec<String> {
        self.kill();
        std::mem::take(&mut self.last_lines)
    }

    /// Ends the engine, and says whether it left by itself when asked.
    pub fn quit(&mut self) -> bool {
        (self.session.take())
            .is_some_and(|mut it| it.process.quit(it.client.quit_command(), QUIT_TIMEOUT))
    }

    fn kill(&mut self) {
        if let Some(mut session) = self.session.take() {
            self.time_advice = session.client.time_advice();
            self.has_flooded = session.process.has_flooded();
            self.last_lines = session.process.last_lines();
        }
    }

    /// Runs some commands within the given time, or else within the start-up timeout.
    fn exchange<T>(
        &mut self,
        time: Option<(Duration, &Stop)>,
        exchanges: impl FnOnce(&mut dyn Client, &mut dyn Link) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let own_stop = self.stop.clone();
        let (time, stop) = time.unwrap_or((self.launch.timeouts.startup, &own_stop));
        let outcome = self.session().and_then(|session| {
            session.process.reset_limits(time, stop);
            exchanges(session.client.as_mut(), &mut session.process)
        });
        if let Some(flaw) = self.session.as_mut().and_then(|it| it.client.take_flaw()) {
            self.flaw.get_or_insert(flaw);
        }
        if matches!(&outcome, Err(fault) if *fault != Fault::Resign) {
            self.kill();
        }
        outcome
    }

    fn session(&mut self) -> Result<&mut Session, Fault> {
        if let Some(fault) = self.pending_fault.take() {
            return Err(fault);
        }
        if let Some(session) = self.session.take() {
            return Ok(self.session.insert(session));
        }
        let client = self.launch.client();
        let spawned = self.launch.spawn(&self.stop);
        self.spawn_error = spawned.as_ref().err().cloned();
        let session = self.session.insert(Session {
            process: spawned.map_err(|error| Fault::Crash(error.cause))?,
            client,
            identity: None,
        });
        let (process, client) = (&mut session.process, &mut session.client);
        process.reset_limits(self.launch.timeouts.startup, &self.stop);
        session.identity = client.handshake(process)?.map(|name| excerpt(&name));
        for line in &self.launch.setup {
            process.reset_limits(self.launch.timeouts.startup, &self.stop);
            client.require(process, line)?;
        }
        Ok(session)
    }
}

/// What `reversi check` and `reversi tune` need beyond playing games.
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
impl ExternalEngine {
    pub fn identity(&self) -> Option<&str> {
        self.session.as_ref()?.identity.as_deref()
    }

    /// Sets the limits of its next games.
    pub fn set_limits(&mut self, limits: PlayerLimits) {
        self.launch.limits = limits;
    }

    pub fn protocol(&self) -> Protocol {
        self.launch.command.protocol
    }

    /// Makes the next game fail with a fault that happened between games.
    pub fn fail_next(&mut self, fault: Fault) {
        self.pending_fault = Some(fault);
    }

    /// Sends a command in its own dialect.
    pub fn command(&mut self, line: &str) -> Result<Reply, Fault> {
        self.exchange(None, |client, link| client.command(link, line))
    }

    /// Black's margin in a finished game by the engine's own count, if it can give one.
    pub fn final_margin(&mut self, game: &Game) -> Result<Option<i32>, Fault> {
        self.exchange(None, |client, link| client.final_margin(link, game))
    }
}

impl PlayerSpec {
    /// The player, ready for a game. The settings apply to a level.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn player(&self, settings: &Settings) -> Result<Box<dyn Player>, StartError> {
        match self {
            Self::Level(level) => Ok(level.player(settings)),
            Self::Engine(command) => {
                let mut engine =
                    ExternalEngine::new(LaunchOptions::new(command.clone()), Stop::default());
                engine.start(false)?;
                Ok(Box::new(engine))
            }
        }
    }
}

impl Player for ExternalEngine {
    fn name(&self) -> String {
        self.launch.command.to_string()
    }

    fn new_game(&mut self, seed: u64) -> Result<(), Fault> {
        let limits = self.launch.limits;
        self.exchange(None, |client, link| client.new_game(link, seed, &limits))
    }

    fn choose(&mut self, game: &Game, limits: &Limits) -> Result<Choice, Fault> {
        let position = game.position();
        let time = self.launch.timeouts.allowance(limits, position.turn());
        self.exchange(Some((time, &limits.stop)), |client, link| {
            client.discard_old_output(link);
            let choice = client.choose(link, game, limits)?;
            check_move(position, choice.mv)?;
            Ok(choice)
        })
    }
}

impl Drop for ExternalEngine {
    fn drop(&mut self) {
        self.quit();
    }
}
