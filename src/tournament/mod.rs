//! Matches: the schedule, the referee, the result folder and the statistics.
//!
//! A [`Plan`] says who plays which game from which opening. The runner gives each game to the
//! referee, and enters the result in the [`Results`] and the [`Folder`]. A [`Summary`] is a function
//! of the ledger alone, so a match, its resumption and the report of its shards all agree.

mod builder;
mod check;
pub(crate) mod config;
mod error;
pub(crate) mod external;
mod report;
pub(crate) mod run;
mod stats;
pub(crate) mod store;
pub(crate) mod tune;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub use self::builder::Match;
pub(crate) use self::check::{EngineChecker, Finding, Verdict};
pub(crate) use self::config::entrant::{Entrant, MOVETIMES, OptionError};
pub(crate) use self::config::openings::OpeningChoice;
pub(crate) use self::config::plan::{MatchOptions, Plan};
pub(crate) use self::config::players_file::read_players_file;
pub(crate) use self::config::schedule::Schedule;
pub(crate) use self::config::time_control::{Seconds, TimeControl};
pub use self::error::MatchError;
pub(crate) use self::report::{GameList, html_report};
pub(crate) use self::run::runner::{Observer, run};
pub(crate) use self::run::worker::{EngineLog, RunOptions, describe_forfeit};
pub(crate) use self::run::worker_pool::MAX_WORKERS;
pub use self::stats::Decision;
pub use self::stats::summary::{Pairing, Summary};
pub(crate) use self::stats::{Sprt, SprtModel};
pub(crate) use self::store::folder::{Folder, GAMES};
pub(crate) use self::store::manifest::OPEN_ENDED_GAMES;
pub(crate) use self::store::merge::{Origin, merge};
pub(crate) use self::store::pool::pool;

use crate::board::{Color, Game};
use crate::util::random::digest;

fn game_digest(game: &Game) -> u64 {
    let start = game.start();
    let discs = [Color::Black, Color::White].map(|color| start.squares(color).bits().to_le_bytes());
    let moves = game.squares().map(|square| square.index() as u8);
    let start = discs.into_iter().flatten().chain([start.turn() as u8]);
    digest(start.chain(moves))
}

/// A file of settings, in UTF-8 or, after a byte-order mark, UTF-16.
fn read_small_file(path: &Path) -> io::Result<String> {
    const LIMIT: u64 = 1 << 20;
    let mut bytes = Vec::new();
    File::open(path)?.take(LIMIT + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > LIMIT {
        return Err(io::Error::other("it is larger than 1 MiB"));
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.replace("\r\n", "\n").replace('\r', "\n")),
        _ => Err(io::Error::other("it is not in UTF-8; save it as that")),
    }
}
