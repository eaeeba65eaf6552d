//! Makes and changes opening books: from games, by search, and from other books.

mod file;
mod games;
mod grow;
mod ledger;
mod merge;
mod openings;

pub(crate) use file::BookFile;
pub(crate) use games::Counter;
pub(crate) use grow::{Grower, Searched};
pub(crate) use merge::{Overlap, merge};
pub(crate) use openings::Wanted;

/// The plies of a game that go into a book, unless the user says otherwise.
pub(crate) const USUAL_PLIES: u32 = 30;
/// The level that scores a book's moves, unless the user says otherwise.
pub(crate) const USUAL_LEVEL: u8 = 18;
