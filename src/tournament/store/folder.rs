//! Opens a match's folder, and reads the games that it already holds.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::files::{FolderError, error, lock, read_small_file, refuse_foreign_file};
use super::journal::{GAMES, Journal, SETTINGS};
use super::lines::LineReader;
use super::manifest::Manifest;
use super::opening_log::{self, OpeningLog};
use super::results::Results;
use crate::tournament::config::openings::BALANCED;
use crate::util::lock::Lock;

/// A folder that this runner alone may write to.
pub(crate) struct Folder {
    path: PathBuf,
    /// The system frees it however the process ends.
    _lock: Lock,
    stored: Option<Manifest>,
}

#[cfg_attr(not(feature = "cli"), expect(dead_code))]
impl Folder {
    pub fn lock(path: &Path) -> Result<Self, FolderError> {
        let lock = lock(path)?;
        let settings = path.join(SETTINGS).exists();
        if !settings {
            refuse_foreign_file(path, GAMES, SETTINGS)?;
        }
        Ok(Self {
            path: path.to_owned(),
            _lock: lock,
            stored: settings.then(|| read_manifest(path)).transpose()?,
        })
    }

    /// The seed of the match that is already here.
    pub fn seed(&self) -> Option<u64> {
        self.stored.as_ref().map(|manifest| manifest.seed)
    }

    /// Enters the games that are already here, if they are of this very match or of a shorter form of it.
    pub fn resume(self, results: &mut Results) -> Result<Journal, FolderError> {
        if let Some(stored) = &self.stored {
            results.continue_from(stored);
            let grown = (results.manifest.games > stored.games)
                .then(|| stored.with_length_of(&results.manifest));
            let differences = grown
                .as_ref()
                .unwrap_or(stored)
                .differences(&results.manifest, true)
                .join("; ");
            if !differences.is_empty() {
                let cause = format!(
                    "it holds a match with other settings: {differences}. \
                     Repeat that command to resume it, with as many games or more, or choose another folder"
                );
                return Err(error(&self.path, cause));
            }
        }
        let mut lines = LineReader::open(self.path.join(GAMES))?;
        while let Some(record) = lines.next_record()? {
            let entered = record.and_then(|record| results.add(&record));
            entered
                .map_err(|cause| lines.error(format!("{cause}; delete the line to replay it")))?;
        }
        let keeps_openings = results.manifest.openings == BALANCED;
        if keeps_openings && self.stored.is_none() {
            refuse_foreign_file(&self.path, opening_log::FILE, SETTINGS)?;
        }
        Ok(Journal {
            openings: keeps_openings
                .then(|| self.read_opening_log(results))
                .transpose()?,
            path: self.path,
            _lock: self._lock,
            stored: self.stored,
            file: None,
            length: lines.intact_length,
            unterminated: lines.unterminated,
            unsynced: false,
        })
    }

    /// The openings of the rounds that have games left to play.
    fn read_opening_log(&self, results: &Results) -> Result<OpeningLog, FolderError> {
        let log = OpeningLog::read(&self.path, |round| results.needs_round(round));
        let mut log =
            log.map_err(|(line, cause)| error(&self.path.join(opening_log::FILE), cause).at(line))?;
        let mut lines = LineReader::open(self.path.join(GAMES))?;
        while let Some(Ok(record)) = lines.next_record()? {
            let scheduled = record.index.and_then(|index| results.schedule.game(index));
            if let Some(round) = scheduled.map(|scheduled| scheduled.round())
                && !log.has(round)
                && results.needs_round(round)
            {
                log.recover(round, record.game);
            }
        }
        Ok(log)
    }
}

pub(crate) fn read_manifest(folder: &Path) -> Result<Manifest, FolderError> {
    let path = folder.join(SETTINGS);
    let text = read_small_file(&path).map_err(|cause| match cause.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => error(
            folder,
            format!("not a match's folder: it has no {SETTINGS}"),
        ),
        _ => error(&path, cause),
    })?;
    Manifest::parse(&text).map_err(|cause| error(&path, cause))
}
