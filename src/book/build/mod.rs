//! Makes and changes opening books: from games and from other books.

mod counted_games;
mod file;
mod games;
#[cfg(feature = "cli")]
pub(crate) mod merge;

pub(crate) use self::file::BookFile;
pub(crate) use self::games::GameCounter;

/// The plies of a game that go into a book, unless the user says otherwise.
pub(crate) const DEFAULT_PLIES: u32 = 30;
/// The level that scores a book's moves, unless the user says otherwise.
pub(crate) const DEFAULT_LEVEL: u8 = 18;
