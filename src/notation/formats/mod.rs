//! A reader and a writer for each file format.

pub(crate) mod ggf;
pub(crate) mod json;
pub(crate) mod pgn;
pub(crate) mod plain;
pub(crate) mod sgf;
pub(crate) mod table;
pub(crate) mod text_file;
pub(crate) mod tree;
pub(crate) mod wthor;
