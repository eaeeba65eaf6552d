//! The parts that several formats share: moves, boards, results and named fields.

pub(crate) mod date;
pub(crate) mod escape;
pub(crate) mod fen;
pub(crate) mod fields;
pub(crate) mod moves;
pub(crate) mod position;
mod replay;
pub(crate) mod result;
pub(crate) mod spelling;
