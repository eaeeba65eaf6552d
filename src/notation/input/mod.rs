//! Turns the bytes of a file into lines of text.

pub(crate) mod encoding;
pub(crate) mod source;
