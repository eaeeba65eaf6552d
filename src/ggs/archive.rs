//! The file of `--out`, which gets a line of JSON for each game that will not go on.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::Error;
use crate::notation::Record;
use crate::notation::formats::json::jsonl;
use crate::tournament::store::files::length;
use crate::tournament::store::lines::LineReader;
use crate::util::output::{self, Cause, IfExists, Output, OutputError};

pub(crate) struct Archive(Output);

impl Archive {
    /// Checks that the file can be written, and that it starts with a game if it is not empty.
    pub fn claim(path: &Path, inputs: &[PathBuf]) -> Result<Self, OutputError> {
        let output = Output::claim(path, inputs, IfExists::Append)?;
        let first_record = || LineReader::open(path.into())?.next_record();
        if length(path) > 0 && !matches!(first_record(), Ok(Some(Ok(_)))) {
            return Err(OutputError {
                path: path.into(),
                cause: Cause::HoldsOtherData,
            });
        }
        Ok(Self(output))
    }

    /// Adds a match's games in one write, so that several clients can share the file.
    pub(super) fn add(&self, records: &[Record]) -> Result<(), Error> {
        let path = self.0.path();
        let lines: String = records.iter().map(|it| jsonl::write(it) + "\n").collect();
        let start = if lacks_last_newline(path) { "\n" } else { "" };
        output::append(path, format!("{start}{lines}").as_bytes()).map_err(|cause| {
            let (path, cause) = (path.into(), cause.into());
            Error::Unsaved(OutputError { path, cause }, lines)
        })
    }
}

fn lacks_last_newline(path: &Path) -> bool {
    let mut last = [b'\n'];
    let read = |mut file: File| file.seek(SeekFrom::End(-1)).and(file.read_exact(&mut last));
    length(path) > 0 && File::open(path).and_then(read).is_ok() && last != [b'\n']
}
