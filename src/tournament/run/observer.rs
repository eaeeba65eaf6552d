//! The two ways to follow a run: game by game, and move by move.

use crate::board::Game;
use crate::notation::Record;
use crate::tournament::external::StartError;
use crate::tournament::store::results::Results;

/// Receives the progress of a match, a tuning or a rating.
pub(crate) trait Observer: Send {
    /// Called before the first game, with the number of games already done and the total.
    fn begin(&mut self, _done: u64, _total: u64) {}

    /// `last_lines` are those of an external engine that has forfeited.
    fn game(&mut self, _record: &Record, _last_lines: &[String]) {}

    /// A player cannot start or never answers, and will forfeit the games that it has left.
    fn dropout(&mut self, _failure: &StartError) {}

    /// Such a player has forfeited a game.
    fn walkover(&mut self, record: &Record) {
        self.game(record, &[]);
    }

    /// Called many times a second. `state` describes the score so far in a few words.
    fn tick(&mut self, _state: &dyn Fn() -> String) {}

    /// Something that the user should know, and that says nothing against the results.
    fn note(&mut self, _note: String) {}

    fn warn(&mut self, _warning: String) {}
}

/// The workers call it between moves, while no clock runs. It must not block.
pub(crate) trait Spectator: Send + Sync {
    /// A worker has begun a game, or a move has been played in it. `players` are Black's and
    /// White's places in the list of players.
    fn position(&self, worker: usize, players: [usize; 2], game: &Game);

    /// A worker's game is no longer in play.
    fn clear(&self, worker: usize);

    /// A game has been entered in the results.
    fn game(&self, record: &Record);

    /// Called many times a second, with the number of games done and the total.
    fn results(&self, results: &Results, progress: [u64; 2]);
}
