//! Reads and writes games and positions. There is a module for each format, and one [`Reader`] for
//! them all.
//!
//! Nothing that looks like a move, a name or a result is passed over in silence: it is read, or it
//! gets a warning or an error.

pub(crate) mod clock;
mod error;
mod extractor;
mod format;
pub(crate) mod formats;
pub(crate) mod index;
pub(crate) mod input;
mod note;
mod reader;
pub(crate) mod record;
pub(crate) mod selection;
pub(crate) mod syntax;
mod variations;

pub use self::error::{Place, ReadError};
pub(crate) use self::error::{Problem, Warnings, printable, quoted};
pub use self::extractor::{Extractor, Sample};
pub use self::format::Format;
pub use self::input::encoding::Encoding;
pub(crate) use self::note::{Decimal, Note};
pub use self::reader::Reader;
pub(crate) use self::reader::parse_game;
pub use self::record::{Record, Termination};
pub use self::selection::Selection;
pub(crate) use self::syntax::fen::parse_fen;
pub(crate) use self::syntax::moves::parse_moves;
pub(crate) use self::syntax::position::parse_position;
pub(crate) use self::syntax::spelling::{is_line_end_or_control, to_ascii};
