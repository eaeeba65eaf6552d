//! How much a search may spend, and how to end it early.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use crate::board::Color;

/// Bounds on one search. It ends at the first that it meets; with none, the level decides.
///
/// ```
/// use std::time::Duration;
///
/// let mut limits = reversi::Limits::default();
/// limits.depth = Some(9);
/// limits.movetime = Some(Duration::from_millis(50));
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Limits {
    /// Plies to search, in place of the level's own depth (`hard`, `1` to `60` and `max`). Near
    /// the end a level still solves: `hard` from 14 empty squares, and the others as that level does.
    pub depth: Option<u32>,
    /// Positions to visit.
    pub nodes: Option<u64>,
    /// Time for this move.
    pub movetime: Option<Duration>,
    /// The game's clocks, from which the player budgets its own time.
    pub clocks: Option<Clocks>,
    /// Deepen past the level's depth, until the position is solved or the search is stopped.
    pub infinite: bool,
    /// Ends the search from another thread.
    pub stop: Stop,
    /// Solve, but only this surely, in percent.
    pub(crate) confidence: Option<u8>,
    /// For a solve: scores up to the first need not be told apart, nor those from the second.
    pub(crate) window: Option<[i32; 2]>,
    /// Counts the nodes as the search goes.
    pub(crate) counter: Option<Arc<AtomicU64>>,
}

impl Limits {
    /// Whether everything is left to the level.
    pub(crate) fn is_open(&self) -> bool {
        !self.is_rationed() && !self.infinite && self.depth.is_none()
    }

    /// Whether time or nodes can end the search before its depth does.
    pub(crate) fn is_rationed(&self) -> bool {
        self.nodes.is_some() || self.movetime.is_some() || self.clocks.is_some()
    }
}

/// One side's time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clock {
    /// What is left.
    pub remaining: Duration,
    /// What is added after each move.
    pub increment: Duration,
    /// The moves that `remaining` must last for, if not the rest of the game.
    pub moves_to_go: Option<u32>,
}

impl Clock {
    /// A Fischer clock.
    pub const fn new(remaining: Duration, increment: Duration) -> Self {
        Self {
            remaining,
            increment,
            moves_to_go: None,
        }
    }
}

/// Both sides' time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clocks {
    /// Black's clock.
    pub black: Clock,
    /// White's clock.
    pub white: Clock,
}

impl Clocks {
    /// One side's clock.
    pub const fn of(&self, color: Color) -> Clock {
        match color {
            Color::Black => self.black,
            Color::White => self.white,
        }
    }

    /// One side's clock, to change.
    pub const fn of_mut(&mut self, color: Color) -> &mut Clock {
        match color {
            Color::Black => &mut self.black,
            Color::White => &mut self.white,
        }
    }
}

/// A signal that tells a search to answer now with its best move so far. Clones share the signal,
/// and once given it stays given.
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// Gives the signal.
    pub fn stop(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether the signal has been given.
    pub fn is_stopped(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// The flag itself, which a signal handler can set.
    pub(crate) fn flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.0)
    }
}
