//! What the console needs of the system around it. The command line passes this in, since a protocol
//! opens no file and writes only its replies.

use std::path::Path;
use std::time::Duration;

use crate::book::Book;
use crate::notation::{Reader, Record};

/// Each error is a message that names the file.
#[derive(Clone, Copy)]
pub(crate) struct Host {
    /// Takes the text that Edax would write to standard error.
    pub stderr: fn(&str),
    pub read_text: fn(&Path) -> Result<String, String>,
    pub open_records: fn(&Path) -> Result<Reader, String>,
    pub open_book: fn(&Path) -> Result<Book, String>,
    /// The processor time that the program has used so far.
    pub cpu_time: fn() -> Duration,
}

impl Default for Host {
    fn default() -> Self {
        fn no_files<T>(path: &Path) -> Result<T, String> {
            Err(format!("{}: this session opens no files", path.display()))
        }
        Self {
            stderr: |text| log::warn!("{}", text.trim()),
            read_text: no_files,
            open_records: no_files,
            open_book: no_files,
            cpu_time: Duration::default,
        }
    }
}

impl Host {
    pub fn warn(&self, message: &str) {
        (self.stderr)(&format!("\nWARNING: {message}\n"));
    }

    pub fn first_game(&self, path: &Path) -> Result<Record, String> {
        let first = (self.open_records)(path)?.next();
        let first = first.ok_or_else(|| format!("{}: no game", path.display()))?;
        first.map_err(|error| error.to_string())
    }
}
