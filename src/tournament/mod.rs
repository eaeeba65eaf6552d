//! Matches: the schedule, the referee, the result folder and the statistics.
//!
//! A [`Plan`] says who plays which game from which opening. The runner gives each game to the
//! referee, and enters the result in the [`Ledger`] and the [`Folder`]. A [`Summary`] is a function
//! of the ledger alone, so a match, its resumption and the report of its shards all agree.

mod affinity;
mod balanced;
mod board;
mod build;
mod builder;
mod check;
mod claim;
mod clock;
mod effort;
mod entrant;
mod error;
mod folder;
mod hall;
mod kept;
mod ledger;
mod lines;
mod manifest;
mod merge;
mod openings;
mod plan;
mod pool;
mod referee;
mod report;
mod roster;
mod runner;
mod schedule;
mod stats;
mod summary;
mod text;
mod time_use;
pub(crate) mod tune;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub(crate) use board::{Conduct, EngineLog, describe_forfeit};
pub use builder::Match;
pub(crate) use check::{Examiner, Finding, Verdict};
pub(crate) use clock::{Seconds, TimeControl};
pub(crate) use entrant::{Entrant, MOVETIMES, OptionError};
pub use error::MatchError;
pub(crate) use folder::{Folder, GAMES};
pub(crate) use hall::MOST_BOARDS;
pub(crate) use manifest::OPEN_ENDED_GAMES;
pub(crate) use merge::{Origin, merge};
pub(crate) use openings::OpeningChoice;
pub(crate) use plan::{Plan, Terms};
pub(crate) use pool::pool;
pub(crate) use report::{Collection, html_report};
pub(crate) use roster::read_roster;
pub(crate) use runner::{Observer, run};
pub(crate) use schedule::Schedule;
pub use stats::Decision;
pub(crate) use stats::{Sprt, SprtModel};
pub use summary::{Pairing, Summary};

use crate::board::Color;
use crate::game::Game;
use crate::random::digest;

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
