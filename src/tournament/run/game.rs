//! A game before it is played, and after.

use super::referee::Forfeit;
use super::time_usage::TimeUsage;
use crate::board::Game;
use crate::notation::Record;
use crate::tournament::config::entrant::PlayerInstance;
use crate::tournament::error::Cause;
use crate::tournament::external::clients::TimeAdvice;

/// A game to be played. Each pair is for Black and White.
pub(crate) struct GameSpec<'a> {
    pub index: u64,
    /// Places in the list of players.
    pub players: [usize; 2],
    pub seeds: [u64; 2],
    /// Makes the opening. That can take a search, so the worker does it outside the scheduler's lock.
    pub opening: Box<dyn Fn() -> Result<Game, Cause> + Send + 'a>,
    pub set_up: Option<Box<SetUp<'a>>>,
}

/// Gives a player, known by its place in the list, its options for one game.
type SetUp<'a> = dyn Fn(usize, &mut PlayerInstance) -> Result<(), Cause> + Send + 'a;

/// Each pair is for Black and White.
#[derive(Default)]
pub(crate) struct PlayedGame {
    pub index: u64,
    pub players: [usize; 2],
    pub record: Record,
    pub forfeit: Option<Forfeit>,
    /// Whether it was forfeited by a player that had dropped out before it began.
    pub is_walkover: bool,
    /// The last lines of an external engine that has forfeited.
    pub last_lines: Vec<String>,
    pub conduct: [Conduct; 2],
}

/// How a player behaved in a game, apart from its moves.
#[derive(Default)]
pub(crate) struct Conduct {
    pub has_answered: bool,
    /// Its use of time, if it is an external engine.
    pub time: Option<(TimeUsage, TimeAdvice)>,
    /// A flaw that did not cost it the game, in words that follow its name.
    pub flaw: Option<String>,
}
