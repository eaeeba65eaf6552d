//! An engine in another process, as a [`Player`].

#[cfg(unix)]
mod family;
#[cfg_attr(not(unix), path = "unsupported.rs")]
mod process;

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

#[cfg(unix)]
pub(crate) use family::Orphans;
#[cfg(not(unix))]
pub(crate) use process::Orphans;
use process::Process;

use super::clock::Patience;
use super::spec::EngineCommand;
use crate::game::Game;
use crate::player::{Fault, Player};
use crate::protocol::client::{Client, Link, excerpt};
use crate::protocol::{Dialect, gtp, native, nboard};
use crate::search::{Choice, Limits, Stop};

/// How long a sound engine gets to leave by itself, and to save what it has learned.
const QUIT_TIME: Duration = Duration::from_secs(1);

/// How to start an engine.
#[derive(Clone, Debug)]
pub(crate) struct Launch {
    pub command: EngineCommand,
    /// Its working folder, from which a relative path to the program is taken too.
    pub folder: Option<PathBuf>,
    /// Commands in its own dialect, sent after the greeting.
    pub setup: Vec<String>,
    pub patience: Patience,
}

impl Launch {
    pub fn new(command: EngineCommand) -> Self {
        Self {
            command,
            folder: None,
            setup: Vec::new(),
            patience: Patience::default(),
        }
    }

    fn spawn(&self, stop: &Stop) -> Result<Process, String> {
        let program = PathBuf::from(&self.command.program);
        let mut command = Command::new(&program);
        if let Some(folder) = &self.folder {
            let found = folder.canonicalize();
            let found = found.map_err(|error| format!("folder {}: {error}", folder.display()))?;
            if program.components().count() > 1 {
                command = Command::new(found.join(&program));
            }
            command.current_dir(found);
        }
        command.args(&self.command.arguments);
        Process::spawn(command, stop).map_err(|error| format!("{}: {error}", program.display()))
    }
}

/// An engine that cannot be started.
#[derive(Debug, thiserror::Error)]
#[error("cannot start {name}: {cause}{}", quoted(last_lines))]
pub(crate) struct StartError {
    pub name: String,
    pub cause: String,
    pub last_lines: Vec<String>,
}

impl StartError {
    pub fn named(self, name: &str) -> Self {
        let name = name.to_owned();
        Self { name, ..self }
    }
}

/// The end of a transcript, to follow a message.
pub(crate) fn quoted(last_lines: &[String]) -> String {
    let shown = &last_lines[last_lines.len().saturating_sub(6)..];
    shown.iter().map(|line| format!("\n    {line}")).collect()
}

/// The process starts when it is first needed. After a fault it is killed, and the next call
/// starts another.
pub(crate) struct Outside {
    launch: Launch,
    /// Ends any wait for the engine.
    stop: Stop,
    session: Option<Session>,
    /// The fault of a start that was tried ahead of the first game, which that game inherits.
    pending: Option<Fault>,
    last_lines: Vec<String>,
    /// Why the system would not run the program, the last time that it was asked to.
    refusal: Option<String>,
}

struct Session {
    process: Process,
    client: Box<dyn Client>,
    /// What the engine calls itself.
    identity: Option<String>,
}

impl Outside {
    pub fn new(launch: Launch, stop: Stop) -> Self {
        Self {
            launch,
            stop,
            session: None,
            pending: None,
            last_lines: Vec::new(),
            refusal: None,
        }
    }

    /// Starts the engine now. One that stays alive but hangs or floods has started, and will
    /// forfeit its first game for it.
    pub fn start(&mut self) -> Result<(), StartError> {
        match self.converse(None, |_, _| Ok(())) {
            Err(Fault::Crash(cause)) if !cause.starts_with(FLOODED) => Err(StartError {
                name: self.name(),
                cause,
                last_lines: self.last_lines(),
            }),
            outcome => {
                self.pending = outcome.err();
                Ok(())
            }
        }
    }

    /// Fails if the last fault was the system's, which would not run the program: it has been
    /// removed, say, or there are too many processes. The engine is not to blame for that.
    pub fn check_runnable(&self) -> Result<(), StartError> {
        self.refusal.clone().map_or(Ok(()), |cause| {
            Err(StartError {
                name: self.name(),
                cause,
                last_lines: Vec::new(),
            })
        })
    }

    pub fn identity(&self) -> Option<&str> {
        self.session.as_ref()?.identity.as_deref()
    }

    /// Whether games may start from any position, as far as is known.
    pub fn takes_positions(&self) -> bool {
        (self.session.as_ref()).is_none_or(|session| session.client.takes_positions())
    }

    /// Black's margin in a finished game by the engine's own count, if it can give one.
    pub fn final_margin(&mut self, game: &Game) -> Result<Option<i32>, Fault> {
        self.converse(None, |client, link| client.final_margin(link, game))
    }

    /// Kills the engine, and gives the last lines to and from it.
    pub fn last_lines(&mut self) -> Vec<String> {
        self.kill();
        std::mem::take(&mut self.last_lines)
    }

    /// Ends the engine, and says whether it left by itself when asked.
    pub fn quit(&mut self) -> bool {
        (self.session.take()).is_some_and(|mut session| session.process.quit(QUIT_TIME))
    }

    fn kill(&mut self) {
        if let Some(mut session) = self.session.take() {
            self.last_lines = session.process.last_lines();
        }
    }

    /// Runs some exchanges within a time, or else within the time for getting ready.
    fn converse<T>(
        &mut self,
        time: Option<(Duration, &Stop)>,
        exchanges: impl FnOnce(&mut dyn Client, &mut dyn Link) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let own_stop = self.stop.clone();
        let (time, stop) = time.unwrap_or((self.launch.patience.ready, &own_stop));
        let outcome = self.session().and_then(|session| {
            session.process.allow(time, stop);
            exchanges(session.client.as_mut(), &mut session.process)
        });
        if matches!(&outcome, Err(fault) if *fault != Fault::Resign) {
            self.kill();
        }
        outcome
    }

    fn session(&mut self) -> Result<&mut Session, Fault> {
        if let Some(fault) = self.pending.take() {
            return Err(fault);
        }
        if let Some(session) = self.session.take() {
            return Ok(self.session.insert(session));
        }
        let client: Box<dyn Client> = match self.launch.command.dialect {
            Dialect::Gtp => Box::<gtp::client::GtpClient>::default(),
            Dialect::Nboard => Box::<nboard::client::NboardClient>::default(),
            Dialect::Native => Box::<native::client::NativeClient>::default(),
        };
        let spawned = self.launch.spawn(&self.stop);
        self.refusal = spawned.as_ref().err().cloned();
        let session = self.session.insert(Session {
            process: spawned.map_err(Fault::Crash)?,
            client,
            identity: None,
        });
        let (process, client) = (&mut session.process, &mut session.client);
        process.allow(self.launch.patience.ready, &self.stop);
        session.identity = client.greet(process)?.map(|name| excerpt(&name));
        for line in &self.launch.setup {
            process.allow(self.launch.patience.ready, &self.stop);
            client.insist(process, line)?;
        }
        Ok(session)
    }
}

/// How the cause of a fault begins when the engine wrote too much.
const FLOODED: &str = "flooded its output";

impl Player for Outside {
    fn name(&self) -> String {
        self.launch.command.to_string()
    }

    fn new_game(&mut self, seed: u64) -> Result<(), Fault> {
        self.converse(None, |client, link| client.new_game(link, seed))
    }

    fn choose(&mut self, game: &Game, limits: &Limits) -> Result<Choice, Fault> {
        let position = game.position();
        let time = self.launch.patience.allowance(limits, position.turn());
        self.converse(Some((time, &limits.stop)), |client, link| {
            let choice = client.choose(link, game, limits)?;
            super::referee::check_move(position, choice.mv)?;
            Ok(choice)
        })
    }
}

impl Drop for Outside {
    fn drop(&mut self) {
        self.quit();
    }
}
