//! Games in JSON: our own `games.jsonl`, and Othello Quest's.

pub(crate) mod jsonl;
pub(crate) mod notes;
pub(crate) mod quest;
pub(crate) mod stream;
