//! The files of `--engine-log`.

use std::fs;
use std::path::PathBuf;

use crate::protocol::Transcript;
use crate::tournament::error::Cause;

/// Where the lines to and from external engines are logged.
#[derive(Clone, Debug)]
pub(crate) struct EngineLog {
    pub folder: PathBuf,
    /// Called if a log cannot be written.
    pub warn: fn(&str),
}

impl EngineLog {
    /// Opens the log of one player's games on one worker.
    pub(super) fn open(
        &self,
        player: usize,
        name: &str,
        worker: usize,
    ) -> Result<Transcript, Cause> {
        let plain = |c: char| if c.is_alphanumeric() { c } else { '_' };
        let name: String = name.chars().take(40).map(plain).collect();
        let path = (self.folder).join(format!("{}-{name}-board{}.log", player + 1, worker + 1));
        let log =
            fs::create_dir_all(&self.folder).and_then(|()| Transcript::open(&path, self.warn));
        log.map_err(|cause| Cause::Log(path, cause))
    }
}
