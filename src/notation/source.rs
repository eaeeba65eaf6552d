//! A text file in bounded pieces, whatever its encoding and line ends.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::Problem;

/// The longest line. GGF and SGF, to which lines mean nothing, are read in pieces of this size.
const MAX_LINE: usize = 64 << 10;
/// The longest game in a format that spreads one over lines.
pub(super) const MAX_GAME: usize = 1 << 20;

pub(super) type Input = Box<dyn Read + Send>;

/// The current line of a file, or a piece of it if it is longer than [`MAX_LINE`].
pub(super) struct Source {
    input: BufReader<Input>,
    piece: Vec<u8>,
    used: usize,
    /// Whether all of the piece has been dealt with.
    spent: bool,
    /// Whether the line goes on after the piece.
    cut: bool,
    /// Whether the rest of the line is to be dropped, which waits so that its error does not.
    skipping: bool,
    after_carriage_return: bool,
    line: u64,
}

/// Text in UTF-8, or failing that in the Latin-1 of older programs.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(bytes) {
        Ok(text) => text.into(),
        Err(_) => WINDOWS_1252.decode_without_bom_handling(bytes).0,
    }
}

pub(super) fn game_too_long() -> Problem {
    Problem::Limit(format!("the game is longer than {} MiB", MAX_GAME >> 20))
}

impl Source {
    /// `head` is the input's first bytes, which give away UTF-16 that has no byte-order mark.
    pub fn new(head: &[u8], input: Input) -> Self {
        let unmarked = match head {
            [1..0x80, 0, ..] => Some(UTF_16LE),
            [0, 1..0x80, ..] => Some(UTF_16BE),
            _ => None,
        };
        let decoded = DecodeReaderBytesBuilder::new()
            .encoding(unmarked)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(input);
        Self {
            input: BufReader::with_capacity(MAX_LINE, Box::new(decoded)),
            piece: Vec::new(),
            used: 0,
            spent: true,
            cut: false,
            skipping: false,
            after_carriage_return: false,
            line: 0,
        }
    }

    /// The number of the current line, from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// Whether the current line goes on after what [`peek`](Self::peek) shows.
    pub fn is_cut(&self) -> bool {
        self.cut
    }

    /// What is left of the current piece, without a line end; `None` at the end of the file.
    pub fn peek(&mut self) -> io::Result<Option<&[u8]>> {
        while self.spent {
            if !self.load()? {
                return Ok(None);
            }
            if self.skipping {
                (self.spent, self.skipping) = (true, self.cut);
            }
        }
        Ok(Some(&self.piece[self.used..]))
    }

    /// What is left of the current line, trimmed. One that is too long is an error, and is skipped.
    pub fn peek_line(&mut self) -> Result<Option<String>, Problem> {
        if self.peek()?.is_none() {
            return Ok(None);
        }
        if self.cut {
            (self.spent, self.skipping) = (true, true);
            let limit = MAX_LINE >> 10;
            return Err(Problem::Limit(format!(
                "the line is longer than {limit} KiB"
            )));
        }
        let text = decode(&self.piece[self.used..]);
        // Joined files keep their byte-order marks, and DOS's end-of-file marks.
        let is_padding = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}');
        Ok(Some(text.trim_matches(is_padding).to_owned()))
    }

    /// Uses the first bytes of what [`peek`](Self::peek) showed.
    pub fn advance(&mut self, bytes: usize) {
        self.used += bytes;
        // What parts two games must not be taken for the start of an overlong line.
        let parts_games = |byte: &u8| byte.is_ascii_whitespace() || byte.is_ascii_digit();
        self.spent = self.cut && self.piece[self.used..].iter().all(parts_games);
    }

    /// Uses all that [`peek`](Self::peek) showed.
    pub fn finish_piece(&mut self) {
        self.spent = true;
    }

    fn load(&mut self) -> io::Result<bool> {
        let continued = self.cut;
        self.piece.clear();
        (self.used, self.cut) = (0, false);
        loop {
            let buffer = self.input.fill_buf()?;
            if std::mem::take(&mut self.after_carriage_return) && buffer.first() == Some(&b'\n') {
                self.input.consume(1);
                continue;
            }
            if buffer.is_empty() && self.piece.is_empty() {
                return Ok(false);
            }
            let room = MAX_LINE - self.piece.len();
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let taken = end.unwrap_or(buffer.len()).min(room);
            self.piece.extend_from_slice(&buffer[..taken]);
            let (at_end, next) = (buffer.is_empty(), buffer.get(taken).copied());
            let ended = end == Some(taken);
            self.input.consume(taken + usize::from(ended));
            if at_end || next.is_some() {
                self.after_carriage_return = next == Some(b'\r');
                self.cut = !ended && !at_end;
                self.line += u64::from(!continued);
                self.spent = false;
                return Ok(true);
            }
        }
    }
}
