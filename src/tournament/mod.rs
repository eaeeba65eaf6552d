//! Matches: the schedule, the referee, the result folder and the statistics.
//!
//! A [`Plan`] says who plays which game from which opening. The scheduler gives each game to a
//! referee, and the result is entered in the [`Results`] and the [`Folder`]. A [`Summary`] is a function
//! of the results alone, so a match, its resumption and the report of its shards all agree.

mod builder;
#[cfg(feature = "cli")]
mod check;
pub(crate) mod config;
mod error;
pub(crate) mod external;
mod lockstep;
mod rating;
mod report;
pub(crate) mod run;
mod stats;
pub(crate) mod store;
#[cfg(feature = "cli")]
pub(crate) mod tune;

pub use self::builder::Match;
pub(crate) use self::config::openings::OpeningChoice;
pub use self::error::MatchError;
pub use self::lockstep::{Contender, Lockstep};
pub use self::rating::{Rater, Rating, RatingGame};
pub use self::stats::Decision;
pub(crate) use self::stats::Sprt;
pub use self::stats::pairing::Pairing;
pub use self::stats::summary::Summary;
#[cfg(feature = "cli")]
pub(crate) use self::{
    check::{EngineChecker, Finding, Verdict},
    config::bots::find_bots,
    config::entrant::{
        Entrant,
        options::{MOVETIMES, OptionError},
    },
    config::plan::{MatchOptions, Plan},
    config::players_file::read_players_file,
    config::schedule::Schedule,
    config::time_control::{Seconds, TimeControl},
    rating::games::rate,
    report::{
        game_list::GameList,
        live::{LiveMatch, Viewer},
        page::html_report,
    },
    run::engine_log::EngineLog,
    run::forfeits::describe_forfeit,
    run::match_games::play_match,
    run::observer::Observer,
    run::options::RunOptions,
    run::scheduler::MAX_WORKERS,
    stats::SprtModel,
    store::manifest::OPEN_ENDED_GAMES,
    store::merge::{Origin, merge},
    store::pool::pool,
    store::{folder::Folder, folder::GAMES, journal::Journal},
};
use crate::board::{Color, Game};
use crate::util::random::digest;

fn game_digest(game: &Game) -> u64 {
    let start = game.start();
    let discs = [Color::Black, Color::White].map(|color| start.squares(color).bits().to_le_bytes());
    let moves = game.squares().map(|square| square.index() as u8);
    let start = discs.into_iter().flatten().chain([start.turn() as u8]);
    digest(start.chain(moves))
}
