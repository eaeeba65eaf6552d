//! Finds the objects in JSON, whether one is on each line, or they are indented or in an array.

use super::Problem;
use super::source::{MAX_GAME, Source, game_too_long};

/// Where the reader is between objects.
#[derive(Default)]
pub(super) struct Objects {
    pub in_array: bool,
}

/// Whether an object starts here, and not a comment in braces.
pub(super) fn opens_object(piece: &[u8]) -> bool {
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

/// The text of the object that starts in the current piece.
pub(super) fn read_object(source: &mut Source) -> Result<String, Problem> {
    let (mut text, mut nesting, mut starts_line) = (Vec::new(), Nesting::default(), false);
    while let Some(piece) = source.peek()? {
        if starts_line && !continues(piece) {
            break;
        }
        let end = piece.iter().position(|&byte| nesting.closes(byte));
        text.extend(&piece[..end.map_or(piece.len(), |at| at + 1)]);
        if let Some(at) = end {
            source.advance(at + 1);
            let text = String::from_utf8_lossy(&text);
            return Ok(text.trim_start_matches(|c| c != '{').to_owned());
        }
        source.finish_piece();
        starts_line = !source.is_cut();
        if text.len() > MAX_GAME {
            return Err(game_too_long());
        }
        if starts_line && nesting.in_string {
            break;
        }
        text.extend(starts_line.then_some(b'\n'));
    }
    Err(Problem::syntax(
        "not a game in JSON: the object is cut short",
    ))
}

/// Whether a line can be part of the object before it. An inner object would be indented.
fn continues(line: &[u8]) -> bool {
    let text = line.trim_ascii();
    let words = [&b"true"[..], b"false", b"null"];
    let is_json = |first: &u8| b"\"{}[],:-".contains(first) || first.is_ascii_digit();
    !line.starts_with(b"{")
        && (text.first().is_none_or(is_json) || words.iter().any(|it| text.starts_with(it)))
}

#[derive(Default)]
struct Nesting {
    depth: usize,
    in_string: bool,
    escaped: bool,
}

impl Nesting {
    /// Takes a byte, and says whether it ends the object.
    fn closes(&mut self, byte: u8) -> bool {
        match byte {
            _ if std::mem::take(&mut self.escaped) => {}
            b'\\' => self.escaped = self.in_string,
            b'"' => self.in_string = !self.in_string,
            _ if self.in_string => {}
            b'{' => self.depth += 1,
            b'}' => {
                self.depth = self.depth.saturating_sub(1);
                return self.depth == 0;
            }
            _ => {}
        }
        false
    }
}
