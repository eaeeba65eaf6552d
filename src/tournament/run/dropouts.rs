//! The players that cannot start or never answer. Waiting for one in each of its games would hold
//! up everyone else, so it drops out, and forfeits them unplayed.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use crate::engine::Fault;
use crate::tournament::external::StartError;

/// A player that has lost this many games on time without making a move is not going to answer.
const MAX_SILENT_GAMES: u32 = 3;

/// What all of the workers know about each player.
pub(crate) struct Dropouts {
    players: Vec<Status>,
    /// Whether the games go on without a player. If not, its failure ends the run.
    pub are_tolerated: bool,
}

#[derive(Default)]
struct Status {
    failure: OnceLock<StartError>,
    is_reported: AtomicBool,
    has_moved: AtomicBool,
    silent_games: AtomicU32,
}

impl Dropouts {
    pub fn new(players: usize, are_tolerated: bool) -> Self {
        Self {
            players: (0..players).map(|_| Status::default()).collect(),
            are_tolerated,
        }
    }

    /// Takes a player out, or returns the failure if the games cannot go on without it.
    pub fn add(&self, player: usize, failure: StartError) -> Result<(), StartError> {
        if !self.are_tolerated {
            return Err(failure);
        }
        self.players[player].failure.get_or_init(|| failure);
        Ok(())
    }

    /// Why a player has dropped out, if it has.
    pub fn failure(&self, player: usize) -> Option<&StartError> {
        self.players[player].failure.get()
    }

    pub fn note_move(&self, player: usize) {
        self.players[player].has_moved.store(true, Relaxed);
    }

    /// Counts a forfeit, and says whether it shows that the player never answers.
    pub fn note_forfeit(&self, player: usize, fault: &Fault) -> bool {
        let status = &self.players[player];
        matches!(fault, Fault::Timeout(_))
            && !status.has_moved.load(Relaxed)
            && status.silent_games.fetch_add(1, Relaxed) + 1 >= MAX_SILENT_GAMES
    }

    /// The failures that this has not returned before.
    pub fn unreported(&self) -> impl Iterator<Item = &StartError> {
        self.players.iter().filter_map(|status| {
            let failure = status.failure.get()?;
            (!status.is_reported.swap(true, Relaxed)).then_some(failure)
        })
    }
}
