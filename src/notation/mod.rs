//! Text and files to games and back: a file for each format, and one [`Reader`] for them all.
//!
//! Nothing that looks like a move, a name or a result is passed over in silence: it is read, or it
//! gets a warning or an error.

pub(crate) mod clock;
mod encoding;
mod error;
mod facts;
mod fen;
mod format;
pub(crate) mod ggf;
mod json;
mod json_notes;
pub(crate) mod jsonl;
mod labels;
mod lines;
mod list;
mod moves;
mod note;
mod pgn;
mod position;
pub(crate) mod positions;
mod quest;
mod reader;
mod record;
mod result;
mod selection;
mod sgf;
mod source;
mod spelling;
mod table;
mod text;
mod text_file;
mod trailer;
mod tree;
mod wthor;

pub use encoding::Encoding;
pub use error::{Place, ReadError};
pub(crate) use error::{Problem, Warnings, printable};
pub(crate) use fen::{parse_fen, write_fen};
pub use format::Format;
pub(crate) use moves::parse_moves;
pub(crate) use note::{Decimal, Note};
pub(crate) use position::parse_position;
pub use reader::Reader;
pub(crate) use reader::{files_read_for, parse_game};
pub use record::{Record, Termination};
pub(crate) use selection::{Selection, Verdict};
pub(crate) use spelling::to_ascii;
