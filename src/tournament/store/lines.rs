//! Files that grow one line at a time. A killed process may have left the last line incomplete.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::path::PathBuf;

use serde::de::IgnoredAny;

use super::files::{FileError, cannot_save, error, length};
use crate::notation::Record;
use crate::notation::formats::json::jsonl;
use crate::util::output;

const MAX_LINE_BYTES: u64 = 1 << 20;

/// Reads up to the length that the file had when it was opened, since a runner may be appending.
pub(crate) struct LineReader {
    path: PathBuf,
    reader: Box<dyn BufRead>,
    pub line: Vec<u8>,
    number: u64,
    /// The bytes read, less a torn last line.
    intact_length: u64,
    unterminated: bool,
}

impl LineReader {
    /// A missing file has no lines.
    pub fn open(path: PathBuf) -> Result<Self, FileError> {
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
    pub fn next_record(&mut self) -> Result<Option<Result<Record, String>>, FileError> {
        self.next_with(|text| jsonl::parse(text).map_err(|it| it.to_string()))
    }

    /// Parses the next line of JSON. A last line that does not hold a whole value is incomplete.
    pub fn next_with<T>(&mut self, parse: impl Fn(&str) -> T) -> Result<Option<T>, FileError> {
        self.next_complete(parse, |text, _| is_torn(text))
    }

    /// Parses the next line of plain text. A last line without its newline is incomplete.
    pub fn next_terminated<T>(&mut self, parse: fn(&str) -> T) -> Result<Option<T>, FileError> {
        self.next_complete(parse, |text, bytes| {
            text.is_empty() || !bytes.ends_with(b"\n")
        })
    }

    fn next_complete<T>(
        &mut self,
        parse: impl Fn(&str) -> T,
        is_incomplete: fn(&str, &[u8]) -> bool,
    ) -> Result<Option<T>, FileError> {
        loop {
            let at_end = self.read_line().map_err(|cause| self.error(cause))?;
            let text = String::from_utf8_lossy(&self.line);
            let text = text.trim_start_matches('\u{feff}').trim();
            if at_end && is_incomplete(text, &self.line) {
                return Ok(None);
            }
            self.intact_length += self.line.len() as u64;
            self.unterminated = !self.line.ends_with(b"\n");
            if !text.is_empty() {
                return Ok(Some(parse(text)));
            }
        }
    }

    /// Reads a line, and returns whether it is the last.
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

    /// A writer that goes on after the lines that have been read.
    pub fn into_writer(self) -> LineWriter {
        LineWriter {
            path: self.path,
            length: self.intact_length,
            unterminated: self.unterminated,
            ..LineWriter::default()
        }
    }

    pub fn error(&self, cause: impl Display) -> FileError {
        error(&self.path, cause).at(Some(self.number))
    }
}

/// Whether the line does not begin with a whole JSON value, and so was cut off as it was written.
fn is_torn(line: &str) -> bool {
    let mut values = serde_json::Deserializer::from_str(line).into_iter::<IgnoredAny>();
    !matches!(values.next(), Some(Ok(_)))
}

/// Appends whole lines. If a write fails, the earlier lines stay intact.
#[derive(Default)]
pub(crate) struct LineWriter {
    path: PathBuf,
    /// `None` until [`open`](Self::open), so that a run that cannot start changes nothing.
    file: Option<File>,
    /// The length of the complete lines in the file.
    length: u64,
    /// Whether the last line lacks only its newline.
    unterminated: bool,
    unsynced: bool,
}

impl LineWriter {
    /// A writer that goes on after a file of whole lines.
    pub fn after(path: PathBuf) -> Self {
        Self {
            length: length(&path),
            path,
            ..Self::default()
        }
    }

    /// Opens the file, and cuts off an incomplete last line.
    pub fn open(&mut self) -> Result<(), FileError> {
        let failed = |cause| error(&self.path, cause);
        let file = File::options().create(true).append(true).open(&self.path);
        self.file = Some(file.map_err(failed)?);
        if length(&self.path) > self.length {
            output::truncate(&self.path, self.length).map_err(failed)?;
        }
        self.append(if self.unterminated { "\n" } else { "" })
    }

    /// Writes the text at once, so that it is safe even if the process is killed afterwards.
    pub fn append(&mut self, text: &str) -> Result<(), FileError> {
        let Some(file) = &mut self.file else {
            return Ok(());
        };
        if let Err(cause) = file.write_all(text.as_bytes()) {
            let _ = output::truncate(&self.path, self.length);
            return Err(cannot_save(&self.path, &cause));
        }
        self.length += text.len() as u64;
        self.unsynced = true;
        Ok(())
    }

    /// Returns a job that syncs any new lines to the disk. That may be slow, so the caller runs it
    /// after releasing the lock that the games need.
    pub fn sync_job(&mut self) -> impl FnOnce() -> Result<(), FileError> + use<> {
        let unsynced = std::mem::take(&mut self.unsynced);
        let file = self.file.as_ref().filter(|_| unsynced).map(File::try_clone);
        let path = self.path.clone();
        move || match file.map_or(Ok(()), |file| file?.sync_data()) {
            // A file system that cannot sync reports invalid input, which is no reason to stop.
            Err(cause) if cause.kind() != ErrorKind::InvalidInput => {
                Err(cannot_save(&path, &cause))
            }
            _ => Ok(()),
        }
    }
}
