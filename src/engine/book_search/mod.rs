//! The jobs on opening books that need a search: scoring and growing a book, and listing balanced openings.

mod frontier;
pub(crate) mod openings;
mod searcher;

pub(crate) use self::searcher::{BookSearcher, Searched};
