//! Lets something follow a match move by move.

use crate::board::Game;
use crate::notation::Record;
use crate::tournament::store::results::Results;

/// The workers call it between moves, while no clock runs. It must not block.
pub(crate) trait Spectator: Send + Sync {
    /// A worker has begun the game with this index, or a move has been played in it. `players` are
    /// Black's and White's places in the list of players.
    fn position(&self, worker: usize, index: u64, players: [usize; 2], game: &Game);

    /// A game has ended.
    fn game(&self, record: &Record);

    /// Called many times a second, with the number of games done and the total.
    fn results(&self, results: &Results, progress: [u64; 2]);
}
