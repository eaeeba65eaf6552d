use std::num::NonZero;
use std::thread;

use super::Level;
use super::searching::SearchPool;
use crate::board::Cpu;
use crate::book::Book;
use crate::eval::Weights;
use crate::search::{Search, Tuning};
use crate::util::random::fresh_seed;

/// What a [`Level`](super::Level) may use.
///
/// ```
/// let mut settings = reversi::Settings::default();
/// settings.threads = 1;
/// settings.seed = 7;
/// assert!(settings.validate().is_ok());
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// Threads for one search. The default is one for each core, up to 16.
    pub threads: usize,
    /// The most that the transposition table may take, in MiB. The default is 64.
    pub hash: usize,
    /// The seed of all random choices. The default is a new random one.
    pub seed: u64,
    /// The kernel. The default is the fastest.
    pub cpu: Cpu,
    /// Whether the levels play from an opening book. The default is yes.
    pub book: bool,
    /// A book for every level. By default only the trained levels have one, the built-in one.
    pub own_book: Option<Book>,
    /// The discs that a move from the book may give away, for variety. The default is 1.
    pub book_variety: f32,
    /// Whether the trained levels think on the opponent's time. The default is no.
    pub ponder: bool,
    /// The trained levels' evaluation.
    pub weights: Weights,
    pub(crate) tuning: Tuning,
    pub(crate) search_pool: Option<SearchPool>,
}

/// A setting out of its range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SettingsError {
    /// Too few or too many threads.
    #[error("threads must be from 1 to {}", Settings::MAX_THREADS)]
    Threads,
    /// Too small or too large a table.
    #[error("hash must be from 1 to {} MiB", Settings::MAX_HASH)]
    Hash,
}

impl Settings {
    /// The most threads that can be asked for.
    pub const MAX_THREADS: usize = 256;
    pub(crate) const MAX_HASH: usize = 65_536;
    /// Past this, more threads add little to one search.
    const MAX_DEFAULT_THREADS: usize = 16;

    /// The defaults, with these weights. A program that makes all of its settings this way does not
    /// carry the built-in ones, which are most of its size.
    pub fn with_weights(weights: Weights) -> Self {
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        Self {
            threads: cores.min(Self::MAX_DEFAULT_THREADS),
            hash: 64,
            seed: fresh_seed(),
            cpu: Cpu::default(),
            book: true,
            own_book: None,
            book_variety: 1.0,
            ponder: false,
            weights,
            tuning: Tuning::DEFAULT,
            search_pool: None,
        }
    }

    /// Checks the ranges. A level that is given settings out of range uses the nearest in range.
    pub fn validate(&self) -> Result<(), SettingsError> {
        if !(1..=Self::MAX_THREADS).contains(&self.threads) {
            return Err(SettingsError::Threads);
        }
        if !(1..=Self::MAX_HASH).contains(&self.hash) {
            return Err(SettingsError::Hash);
        }
        Ok(())
    }

    /// The same settings with one thread for each search.
    #[must_use]
    pub fn single_threaded(&self) -> Self {
        Self {
            threads: 1,
            ..self.clone()
        }
    }

    /// The book to study, whether or not it is played from.
    pub(crate) fn shown_book(&self) -> Book {
        self.own_book.clone().unwrap_or_default()
    }

    /// The book that a level plays from. Level 60 promises perfect play, which the built-in one cannot give.
    pub(crate) fn book_for(&self, level: Level) -> Option<Book> {
        let has_one = self.own_book.is_some() || matches!(level, Level::Trained(..60) | Level::Max);
        (self.book && has_one).then(|| self.shown_book())
    }

    pub(crate) fn search(&self) -> Search {
        let threads = self.threads.clamp(1, Self::MAX_THREADS);
        let hash = self.hash.clamp(1, Self::MAX_HASH);
        Search::new(self.cpu, threads, hash, self.weights.clone()).tuned(self.tuning.clone())
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::with_weights(Weights::default())
    }
}
