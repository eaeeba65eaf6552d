//! Reads a file to which a runner adds one line of JSON at a time, and which a kill may have torn.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::PathBuf;

use serde::de::IgnoredAny;

use super::files::{FolderError, error, length};
use crate::notation::Record;
use crate::notation::formats::json::jsonl;

const MAX_LINE_BYTES: u64 = 1 << 20;

/// Goes as far as the file went when it was opened; a runner may still be adding to it.
pub(crate) struct LineReader {
    path: PathBuf,
    reader: Box<dyn BufRead>,
    pub line: Vec<u8>,
    number: u64,
    /// The bytes read, less a torn last line.
    pub intact_length: u64,
    pub unterminated: bool,
}

impl LineReader {
    /// A missing file has no lines.
    pub fn open(path: PathBuf) -> Result<Self, FolderError> {
        let reader: Box<dyn BufRead> = match File::open(&path) {
            Ok(file) => Box::new(BufReader::new(file.take(length(&path)))),
            Err(cause) if cause.kind() == ErrorKind::NotFound => Box::new(io::empty()),
            Err(cause) => return Err(error(&path, cause)),
        };
        Ok(Self {
            path,
            reader,
            line: Vec::new(),
            number: 0,
            intact_length: 0,
            unterminated: false,
        })
    }

    /// The next game, or why its line holds none.
    pub fn next_record(&mut self) -> Result<Option<Result<Record, String>>, FolderError> {
        self.next_with(|text| jsonl::parse(text).map_err(|it| it.to_string()))
    }

    /// What `parse` makes of the next line that is neither blank nor torn.
    pub fn next_with<T>(&mut self, parse: impl Fn(&str) -> T) -> Result<Option<T>, FolderError> {
        loop {
            let at_end = self.read_line().map_err(|cause| self.error(cause))?;
            let text = String::from_utf8_lossy(&self.line);
            let text = text.trim_start_matches('\u{feff}').trim();
            if at_end && is_torn(text) {
                return Ok(None);
            }
            self.intact_length += self.line.len() as u64;
            self.unterminated = !self.line.ends_with(b"\n");
            if !text.is_empty() {
                return Ok(Some(parse(text)));
            }
        }
    }

    /// Says whether the line is the last.
    fn read_line(&mut self) -> io::Result<bool> {
        self.line.clear();
        self.number += 1;
        let mut limited = self.reader.by_ref().take(MAX_LINE_BYTES);
        if limited.read_until(b'\n', &mut self.line)? as u64 == MAX_LINE_BYTES {
            return Err(io::Error::other("the line is longer than 1 MiB"));
        }
        if self.number == 1 && matches!(self.line[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
            return Err(io::Error::other("the file is in UTF-16; save it as UTF-8"));
        }
        Ok(self.reader.fill_buf()?.is_empty())
    }

    pub fn error(&self, cause: impl Display) -> FolderError {
        error(&self.path, cause).at(Some(self.number))
    }
}

/// A line that begins with a whole value was written out, and must not be cut off as torn.
fn is_torn(line: &str) -> bool {
    let mut values = serde_json::Deserializer::from_str(line).into_iter::<IgnoredAny>();
    !matches!(values.next(), Some(Ok(_)))
}
