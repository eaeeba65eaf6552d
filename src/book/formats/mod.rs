//! The file formats of books: our own text and binary ones, and Edax's.

pub(crate) mod blocks;
pub(crate) mod edax;
pub(crate) mod text;
