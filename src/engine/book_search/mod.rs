//! The jobs on opening books that need a search: scoring and growing a book, and listing balanced openings.

#[cfg(feature = "cli")]
mod frontier;
#[cfg(feature = "cli")]
pub(crate) mod openings;
mod searcher;

pub(crate) use self::searcher::BookSearcher;
