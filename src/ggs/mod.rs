//! A client for the Generic Game Server (GGS), which plays its games with a match's player.
//!
//! One thread holds the [`connection`], and each game's player thinks on a thread of its own, in a
//! [`seat`]. Both only send an [`Input`] to the [`Session`], which makes every decision.

mod archive;
mod connection;
mod lobby;
mod message;
mod seat;
mod session;
mod snapshot;
mod table;
mod terms;

use std::sync::mpsc;
use std::time::Duration;
use std::{env, io, thread};

pub(crate) use self::archive::Archive;
use self::connection::Connection;
use self::message::{Malformed, Message};
use self::seat::{Answer, Seats};
use self::session::Session;
pub(crate) use self::terms::{Address, ClockSetting, GameType, Login, Password};
use crate::search::Stop;
use crate::tournament::Entrant;
use crate::tournament::external::StartError;
use crate::util::lock::Lock;
use crate::util::output::OutputError;
use crate::util::random::digest;

/// How often the session looks at its timers and at the stop signal.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// With this many inputs waiting, no more is read from the server.
const MAX_WAITING_INPUTS: usize = 64;

/// Where to play, and against whom.
pub(crate) struct Options {
    pub server: Address,
    pub login: Login,
    /// Whose requests to accept. The name `anyone` stands for all.
    pub accept: Vec<Login>,
    pub challenge: Option<Challenge>,
    pub tournament: Option<u32>,
    pub rated: bool,
    /// The number of finished matches after which to leave.
    pub matches: Option<u64>,
    pub archive: Option<Archive>,
    pub seed: u64,
    /// Gets a line for each request, game and result. A line may hold other people's text.
    pub say: fn(&str),
    /// Gets a line for each thing that goes wrong without ending the session.
    pub warn: fn(&str),
}

/// The match to ask for.
pub(crate) struct Challenge {
    pub opponent: Login,
    pub game_type: GameType,
    pub clock: ClockSetting,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("cannot log in to {0}: {1}")]
    Unreachable(Address, io::Error),
    #[error("the server refused the login {0}: {1}")]
    LoginRefused(Login, String),
    #[error("another `reversi ggs` is logged in as {0}, and a second login would disconnect it")]
    AlreadyRunning(Login),
    #[error("{0} is not registered on this server, and so cannot play rated games")]
    NotRegistered(Login),
    #[error("cannot join tournament {0}: {1}")]
    CannotJoin(u32, String),
    #[error("{0} has not accepted any of the last {1} requests")]
    Declined(Login, u32),
    #[error("{0} cannot start from a random position, which the type {1} needs; try --type 8")]
    NeedsUsualStart(String, GameType),
    #[error("{0} has failed in {1} matches in a row; try it with `reversi check`")]
    KeepsFailing(String, u32),
    #[error("{0}. These games were not saved:\n{1}")]
    Unsaved(OutputError, String),
    #[error(transparent)]
    Start(#[from] StartError),
    #[error("cannot start a thread: {0}")]
    Thread(io::Error),
}

enum Input {
    LoggedIn(Connection),
    /// A message, and an excerpt of its text for showing.
    Message(Result<Message, Malformed>, String),
    /// The connection has failed, and will be tried again after this time.
    Lost(io::Error, Duration),
    Failed(Error),
    Answer(Answer),
}

/// Plays until the matches are done or `stop` fires.
pub(crate) fn play(
    options: &Options,
    password: Password,
    entrant: &Entrant,
    stop: &Stop,
) -> Result<(), Error> {
    let _lock = claim_login(options)?;
    thread::scope(|scope| {
        let (sender, inputs) = mpsc::sync_channel(MAX_WAITING_INPUTS);
        let seats = Seats::start(scope, entrant, sender.clone(), stop)?;
        let mut session = Session::new(options, seats)?;
        connection::maintain(options, password, sender).map_err(Error::Thread)?;
        while !stop.is_stopped() && !session.is_over() {
            session.act_on_timers();
            if let Ok(input) = inputs.recv_timeout(POLL_INTERVAL) {
                session.handle(input);
            }
        }
        session.leave()
    })
}

/// The server closes a login's older connection, so two clients would disconnect each other without
/// end. This keeps out a second one on this machine, if the temporary folder can be written to.
fn claim_login(options: &Options) -> Result<Option<Lock>, Error> {
    let account = digest(format!("{} {}", options.server, options.login).bytes());
    match Lock::alone(&env::temp_dir().join(format!("reversi-ggs-{account:016x}.lock"))) {
        Ok(None) => Err(Error::AlreadyRunning(options.login.clone())),
        lock => Ok(lock.ok().flatten()),
    }
}

/// A delay that doubles with each try, up to a minute.
#[derive(Default)]
struct Backoff {
    tries: u32,
}

impl Backoff {
    fn next_delay(&mut self) -> Duration {
        let seconds = 2_u64.saturating_pow(self.tries).min(60);
        self.tries = self.tries.saturating_add(1);
        Duration::from_secs(seconds)
    }
}
