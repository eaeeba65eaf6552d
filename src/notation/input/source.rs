//! A text file in bounded pieces, whatever its line ends.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Cursor, Read};

use crate::notation::{Problem, Record, Warnings};

/// The longest line of plain text. The other formats' lines are read in pieces of this size.
pub(crate) const MAX_LINE: usize = 64 << 10;
/// The longest game in any other format. It leaves room for the most variations, with comments.
pub(crate) const MAX_GAME: usize = 8 << 20;

pub(crate) type Input = Box<dyn Read + Send>;

/// A record or what is wrong with it, `None` at the end, or what is wrong with the whole file.
pub(crate) type Outcome = Result<Option<Result<Record, Problem>>, Problem>;

/// A line with its number.
pub(crate) type Line = (u64, String);

/// A file as UTF-8. It is a trait so that a program that reads only strings is linked without the
/// encodings' tables.
pub(crate) trait Text: Read + Send {
    /// The name of an encoding other than Unicode, once, when it has just been detected.
    fn take_detected_encoding(&mut self) -> Option<&'static str> {
        None
    }

    /// The bytes that have arrived and have not been read yet.
    fn buffered(&self) -> &[u8] {
        &[]
    }
}

impl Text for Cursor<String> {}

/// The current line of a file in UTF-8, or a piece of it if it is longer than [`MAX_LINE`].
pub(crate) struct Source {
    input: BufReader<Box<dyn Text>>,
    piece: Vec<u8>,
    used: usize,
    /// Whether all of the piece has been dealt with.
    spent: bool,
    /// Whether the line goes on after the piece.
    cut: bool,
    /// Whether the line began before the piece.
    continued: bool,
    /// Whether the rest of an overlong line must be skipped. That is put off, so that the error is
    /// reported at once.
    skipping: bool,
    after_carriage_return: bool,
    line: u64,
    lines_loaded: u64,
    /// Pieces to be read again, each with its line and whether it is cut.
    returned: VecDeque<(u64, Vec<u8>, bool)>,
    /// Whether a program may be waiting for the answer to a record before it sends more.
    pub is_interactive: bool,
    /// Whether the record is whole, so that [`look_ahead`](Self::look_ahead) must not wait for more.
    pub is_record_whole: bool,
    pub warnings: Warnings,
}

pub(crate) fn game_too_long() -> Problem {
    Problem::Limit(format!("the game is longer than {} MiB", MAX_GAME >> 20))
}

/// Joined files keep their byte-order marks, and DOS's end-of-file marks.
pub(crate) fn is_padding(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{1a}')
}

impl Source {
    pub fn of_text(text: &str) -> Self {
        Self::new(Box::new(Cursor::new(
            text.trim_start_matches('\u{feff}').to_owned(),
        )))
    }

    pub fn new(input: Box<dyn Text>) -> Self {
        Self {
            input: BufReader::with_capacity(MAX_LINE, input),
            piece: Vec::new(),
            used: 0,
            spent: true,
            cut: false,
            continued: false,
            skipping: false,
            after_carriage_return: false,
            line: 0,
            lines_loaded: 0,
            returned: VecDeque::new(),
            is_interactive: false,
            is_record_whole: false,
            warnings: Warnings::default(),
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

    /// Whether the current piece is the first of its line.
    pub fn starts_line(&self) -> bool {
        !self.continued
    }

    /// Extends the current piece to the end of its line, if that is no longer than a game may be.
    pub fn join_pieces(&mut self) -> Result<(), Problem> {
        if self.peek()?.is_some() && self.cut {
            let (mut line, continued) = (self.piece.split_off(self.used), self.continued);
            while self.cut && line.len() <= MAX_GAME && self.load()? {
                line.extend(&self.piece);
            }
            if line.len() > MAX_GAME {
                (self.spent, self.skipping) = (true, self.cut);
                return Err(game_too_long());
            }
            (self.piece, self.used, self.continued) = (line, 0, continued);
        }
        Ok(())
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
        self.warnings.line = self.line;
        Ok(Some(&self.piece[self.used..]))
    }

    /// What is left of the current line, trimmed. One that is too long is an error, and is skipped.
    pub fn peek_line(&mut self) -> Result<Option<String>, Problem> {
        if self.peek()?.is_none() {
            return Ok(None);
        }
        if self.is_too_long() {
            (self.spent, self.skipping) = (true, self.cut);
            let limit = MAX_LINE >> 10;
            return Err(Problem::Limit(format!(
                "the line is longer than {limit} KiB"
            )));
        }
        self.peek_long_line()
    }

    fn is_too_long(&self) -> bool {
        self.cut || self.piece.len() - self.used > MAX_LINE
    }

    /// Like [`peek_line`](Self::peek_line), for a format whose lines may be as long as its games.
    pub fn peek_long_line(&mut self) -> Result<Option<String>, Problem> {
        self.join_pieces()?;
        let Some(piece) = self.peek()? else {
            return Ok(None);
        };
        let text = String::from_utf8_lossy(piece);
        Ok(Some(text.trim_matches(is_padding).to_owned()))
    }

    /// Whether a program has sent nothing beyond this point, and may be waiting for an answer.
    pub fn would_wait(&self) -> bool {
        let buffers = [self.input.buffer(), self.input.get_ref().buffered()];
        let has_read_all = self.spent && self.returned.is_empty();
        self.is_interactive && has_read_all && buffers.iter().all(|it| it.trim_ascii().is_empty())
    }

    /// The next line, to see whether it belongs to the record before it. `None` at a blank line,
    /// which ends every record, and also if the line is too long.
    pub fn look_ahead(&mut self) -> Result<Option<Line>, Problem> {
        let has_ended = self.is_record_whole && self.would_wait();
        if has_ended || self.peek()?.is_none() || self.is_too_long() {
            return Ok(None);
        }
        let text = self.peek_line()?.filter(|text| !text.is_empty());
        Ok(text.map(|text| (self.line, text)))
    }

    /// What is left of the current piece, with its spaces and tabs.
    pub fn peek_untrimmed(&mut self) -> io::Result<String> {
        let text = String::from_utf8_lossy(self.peek()?.unwrap_or_default());
        Ok(text.trim_matches(['\u{feff}', '\u{1a}']).to_owned())
    }

    /// Puts back lines that have been consumed, so that they are read again before the current one.
    pub fn put_back(&mut self, lines: Vec<Line>) {
        if lines.is_empty() {
            return;
        }
        if !std::mem::replace(&mut self.spent, true) {
            self.returned
                .push_front((self.line, self.piece[self.used..].to_vec(), self.cut));
        }
        for (line, text) in lines.into_iter().rev() {
            self.returned.push_front((line, text.into_bytes(), false));
        }
    }

    /// Consumes the first bytes of what [`peek`](Self::peek) showed.
    pub fn advance(&mut self, bytes: usize) {
        self.used += bytes;
        // The text between two games must not be taken for the start of an overlong line.
        let parts_games = |byte: &u8| byte.is_ascii_whitespace() || byte.is_ascii_digit();
        self.spent = self.cut && self.piece[self.used..].iter().all(parts_games);
    }

    /// Consumes all that [`peek`](Self::peek) showed.
    pub fn finish_piece(&mut self) {
        self.spent = true;
    }

    fn load(&mut self) -> io::Result<bool> {
        if let Some(returned) = self.returned.pop_front() {
            (self.line, self.piece, self.cut) = returned;
            (self.used, self.spent, self.continued) = (0, false, false);
            return Ok(true);
        }
        self.continued = self.cut;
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
                self.lines_loaded += u64::from(!self.continued);
                (self.line, self.spent) = (self.lines_loaded, false);
                self.report_decoding();
                return Ok(true);
            }
        }
    }

    fn report_decoding(&mut self) {
        self.warnings.line = self.line;
        if let Some(name) = self.input.get_mut().take_detected_encoding() {
            self.warnings.add(format!(
                "the file is read as {name}; if that is wrong, name its encoding with --encoding"
            ));
        }
        let replacement = "\u{fffd}".as_bytes();
        if !self.piece.is_ascii()
            && self
                .piece
                .windows(replacement.len())
                .any(|it| it == replacement)
        {
            self.warnings.add("some bytes in this line cannot be decoded; name the file's encoding with --encoding");
        }
    }
}
