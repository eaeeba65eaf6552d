//! Finds the objects in JSON, whether one is on each line, or they are indented or in an array.

use std::io::{self, Read};

use serde_json::{Deserializer, Map, Value};

use super::jsonl::not_a_game;
use crate::notation::Problem;
use crate::notation::input::source::{MAX_GAME, Source, game_too_long};

/// Where the reader is between objects.
#[derive(Default)]
pub(crate) struct Objects {
    pub in_array: bool,
}

/// Whether an object starts here, and not a comment in braces.
pub(crate) fn opens_object(piece: &[u8]) -> bool {
    let piece = piece.strip_prefix("\u{feff}".as_bytes()).unwrap_or(piece);
    let inside = piece.trim_ascii().strip_prefix(b"{");
    inside.is_some_and(|inside| matches!(inside.trim_ascii_start(), [] | [b'"' | b'\'' | b'}', ..]))
}

impl Objects {
    /// The length of the array's punctuation at the start of a piece.
    pub fn punctuation(&mut self, piece: &[u8]) -> Option<usize> {
        let text = piece.strip_prefix("\u{feff}".as_bytes()).unwrap_or(piece);
        let (&first, rest) = text.trim_ascii_start().split_first()?;
        let is_between = rest.trim_ascii().is_empty() || opens_object(rest);
        match first {
            b'[' if is_between || rest.trim_ascii() == b"]" => self.in_array = true,
            b']' if self.in_array => self.in_array = false,
            b',' if self.in_array || opens_object(rest) => {}
            _ => return None,
        }
        Some(piece.len() - rest.len())
    }
}

/// Reads the object that starts in the current piece.
pub(crate) fn read_object(source: &mut Source) -> Result<Map<String, Value>, Problem> {
    let piece = source.peek()?.unwrap_or_default();
    let start = piece.iter().position(|&byte| byte == b'{').unwrap_or(0);
    // Most objects are on one line, and are parsed faster in place.
    let mut objects = Deserializer::from_slice(&piece[start..]).into_iter();
    if let Some(Ok(object)) = objects.next() {
        let length = start + objects.byte_offset();
        source.advance(length);
        return Ok(object);
    }
    let first_line = source.line();
    let mut rest = Rest {
        source,
        used: start,
        length: 0,
    };
    match Deserializer::from_reader(&mut rest).into_iter().next() {
        Some(Ok(object)) => {
            rest.source.advance(rest.used);
            Ok(object)
        }
        failed => {
            // A later line may be the next record, after one that was cut short.
            if rest.source.line() == first_line {
                rest.source.finish_piece();
            }
            Err(match failed {
                _ if rest.length > MAX_GAME => game_too_long(),
                Some(Err(error)) if !error.is_eof() => not_a_game(error),
                _ => not_a_game("the object is cut short"),
            })
        }
    }
}

/// Whether a line cannot belong to the object before it. An inner object would be indented.
pub(crate) fn is_outside(line: &[u8]) -> bool {
    line.first()
        .is_some_and(|first| !b" \t\"}],".contains(first))
}

/// The source from some place in its current piece, up to a line that starts another object.
struct Rest<'a> {
    source: &'a mut Source,
    used: usize,
    length: usize,
}

impl Read for Rest<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.source.peek()?.is_some() && self.length <= MAX_GAME {
            let starts_line = self.source.starts_line();
            let piece = self.source.peek()?.unwrap_or_default();
            if self.used == 0
                && self.length > 0
                && starts_line
                && piece.starts_with(b"{\"")
                && piece.ends_with(b"}")
            {
                break;
            }
            let length = (&piece[self.used..]).read(buffer)?;
            (self.used, self.length) = (self.used + length, self.length + length.max(1));
            if length > 0 {
                return Ok(length);
            }
            self.source.finish_piece();
            self.used = 0;
            if !self.source.is_cut() {
                return b"\n".as_slice().read(buffer);
            }
        }
        Ok(0)
    }
}
