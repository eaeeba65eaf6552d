//! The log of both directions of a session.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process;
use std::sync::{Arc, Once};

use jiff::Timestamp;

/// A file to which each line is added with its time, this process's id and its direction.
#[derive(Clone, Debug)]
pub(crate) struct Transcript(Arc<Log>);

#[derive(Debug)]
struct Log {
    path: PathBuf,
    file: File,
    warn: fn(&str),
    warned: Once,
}

impl Transcript {
    /// Appends, since a GUI may start the engine many times, or twice at once, with the same flags.
    /// If a line cannot be written, `warn` is told, once.
    #[cfg_attr(not(feature = "matches"), expect(dead_code))]
    pub fn open(path: &Path, warn: fn(&str)) -> io::Result<Self> {
        let file = File::options().create(true).append(true).open(path)?;
        let (path, warned) = (path.to_owned(), Once::new());
        Ok(Self(Arc::new(Log {
            path,
            file,
            warn,
            warned,
        })))
    }

    /// Whether a file starts as one of these logs does.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn is_log(path: &Path) -> bool {
        let mut start = [0; "2000-01-01T00:00:00.000Z".len()];
        File::open(path)
            .and_then(|mut file| file.read_exact(&mut start))
            .is_ok()
            && String::from_utf8_lossy(&start).parse::<Timestamp>().is_ok()
    }

    pub(crate) fn received(&self, line: &str) {
        self.add('<', line);
    }

    pub(crate) fn sent(&self, line: &str) {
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
        let log = &*self.0;
        if let Err(error) = (&log.file).write_all(entry.as_bytes()) {
            let path = log.path.display();
            let warning = format!("warning: {path}: cannot write: {error}. The log is incomplete");
            log.warned.call_once(|| (log.warn)(&warning));
        }
    }
}
