//! Text and files to games and back: a file for each format, and one [`Reader`] for them all.

mod error;
pub(crate) mod ggf;
pub(crate) mod jsonl;
mod moves;
mod pgn;
mod position;
mod reader;
mod record;
mod sgf;
mod source;
mod text;
mod tree;
mod wthor;

pub(crate) use error::Problem;
pub use error::{Place, ReadError};
pub(crate) use moves::{parse_moves, to_ascii};
pub(crate) use position::{parse_game, parse_position};
pub use reader::Reader;
pub use record::{Format, Record, Termination};
