//! The log of both directions of a session.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::process;
use std::sync::Arc;

use jiff::Timestamp;

/// A file to which each line is added with its time, this process's id and its direction.
#[derive(Clone, Debug)]
pub(crate) struct Transcript(Arc<File>);

impl Transcript {
    /// Appends, since a GUI may start the engine many times, or twice at once, with the same flags.
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::options().create(true).append(true).open(path)?;
        Ok(Self(Arc::new(file)))
    }

    pub(super) fn received(&self, line: &str) {
        self.add('<', line);
    }

    pub(super) fn sent(&self, line: &str) {
        self.add('>', line);
    }

    pub fn add(&self, direction: char, line: &str) {
        let mut entry = format!("{:.3} {} {direction} ", Timestamp::now(), process::id());
        for c in line.chars() {
            match c.is_control() {
                true => entry.extend(c.escape_default()),
                false => entry.push(c),
            }
        }
        entry.push('\n');
        // A full disk must not cost the game that is being logged.
        if let Err(error) = (&*self.0).write_all(entry.as_bytes()) {
            log::warn!("cannot write to the log: {error}");
        }
    }
}
