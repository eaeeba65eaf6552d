//! How much a search may spend, and how to end it early.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use super::Selectivity;
use crate::board::{Bitboard, Color};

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
    /// The moves that a ranking may hold. The default is all of them.
    pub moves: Option<Bitboard>,
    /// What a solve must prove.
    pub(crate) proof: Option<Proof>,
    /// Search to the end of the game with this selectivity.
    pub(crate) selectivity: Option<Selectivity>,
    /// For a solve, the lower and upper bounds outside which the exact score is not needed.
    pub(crate) window: Option<[i32; 2]>,
    /// Counts the nodes as the search goes.
    pub(crate) counter: Option<Arc<AtomicU64>>,
}

impl Limits {
    /// No limit but this signal.
    pub fn until(stop: &Stop) -> Self {
        Self {
            stop: stop.clone(),
            ..Self::default()
        }
    }

    /// Whether no limit is set, so that the level decides how far to search.
    pub(crate) fn is_unset(&self) -> bool {
        !self.limits_effort() && !self.infinite && self.depth.is_none()
    }

    /// Whether a limit on time or nodes can end the search before it reaches its depth.
    pub(crate) fn limits_effort(&self) -> bool {
        self.nodes.is_some() || self.is_timed()
    }

    pub(crate) fn is_timed(&self) -> bool {
        self.movetime.is_some() || self.clocks.is_some()
    }
}

/// What a solve sets out to prove.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Proof {
    /// The final margin.
    #[default]
    Margin,
    /// Only who wins, which is faster. A win scores +2 and a loss -2, neither of them exact.
    Winner,
}

/// One side's time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clock {
    /// The time left on the clock.
    pub remaining: Duration,
    /// The time added after each move.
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
#[derive(Clone, Default)]
pub struct Stop {
    given: Arc<AtomicBool>,
    condition: Option<Arc<dyn Fn() -> bool + Send + Sync + RefUnwindSafe>>,
}

impl Stop {
    /// A signal that is also given as soon as `condition` returns true. A search calls it thousands
    /// of times a second. Use this where there is no other thread to call [`stop`](Self::stop).
    pub fn when(condition: impl Fn() -> bool + Send + Sync + RefUnwindSafe + 'static) -> Self {
        Self {
            given: Arc::default(),
            condition: Some(Arc::new(condition)),
        }
    }

    /// Gives the signal.
    pub fn stop(&self) {
        self.given.store(true, Ordering::Relaxed);
    }

    /// Whether the signal has been given.
    pub fn is_stopped(&self) -> bool {
        if self.condition.as_ref().is_some_and(|holds| holds()) {
            self.stop();
        }
        self.given.load(Ordering::Relaxed)
    }

    /// Returns a signal that stops when this one does, and that can be stopped without stopping
    /// this one.
    pub(crate) fn child(&self) -> Self {
        let parent = self.clone();
        Self::when(move || parent.is_stopped())
    }

    /// The flag itself, which a signal handler can set.
    #[cfg(feature = "cli")]
    pub(crate) fn flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.given)
    }
}

impl fmt::Debug for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Stop").field(&self.given).finish()
    }
}
