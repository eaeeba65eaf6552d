//! The jobs on opening books that need a search: scoring and growing a book, and listing balanced openings.

mod grow;
mod openings;

pub(crate) use self::grow::{BookSearcher, Searched};
pub(crate) use self::openings::OpeningRequest;
