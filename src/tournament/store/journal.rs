//! Saves a match in its folder as it is played.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;

use super::files::{FolderError, cannot_save, error, length, replace};
use super::lines::LineReader;
use super::manifest::Manifest;
use super::opening_log::OpeningLog;
use super::results::Results;
use crate::board::Game;
use crate::notation::{Format, Record};
use crate::util::lock::Lock;
use crate::util::output;

pub(crate) const SETTINGS: &str = "match.json";
pub(crate) const GAMES: &str = "games.jsonl";
const FORFEITS: &str = "forfeits";

/// Appends games to a match's folder, and holds the folder's lock meanwhile.
pub(crate) struct Journal {
    pub(super) path: PathBuf,
    pub(super) _lock: Lock,
    /// The settings that the folder already records.
    pub(super) stored: Option<Manifest>,
    pub(super) file: Option<File>,
    pub(super) openings: Option<OpeningLog>,
    /// The length of the complete lines in the file.
    pub(super) length: u64,
    /// Whether the last game lacks only its newline.
    pub(super) unterminated: bool,
    pub(super) unsynced: bool,
}

impl Journal {
    fn games(&self) -> PathBuf {
        self.path.join(GAMES)
    }

    /// Records the settings, and cuts off a line that was torn.
    pub(crate) fn begin(&mut self, manifest: &Manifest) -> Result<(), FolderError> {
        if (self.stored.as_ref()).is_none_or(|stored| {
            (&stored.builds, stored.games) != (&manifest.builds, manifest.games)
        }) {
            replace(&self.path.join(SETTINGS), |file| {
                serde_json::to_writer_pretty(&mut *file, manifest)?;
                writeln!(file)
            })?;
        }
        if let Some(log) = &mut self.openings {
            log.begin()
                .map_err(|cause| cannot_save(&log.path, &cause))?;
        }
        let path = self.games();
        let file = File::options().create(true).append(true).open(&path);
        let file = file.map_err(|cause| error(&path, cause))?;
        if length(&path) > self.length {
            output::truncate(&path, self.length).map_err(|cause| error(&path, cause))?;
        }
        self.file = Some(file);
        self.write(if self.unterminated { "\n" } else { "" })
    }

    /// A round's opening, which is `generated` unless the folder keeps another.
    pub(crate) fn opening(&mut self, round: u64, generated: Game) -> Result<Game, FolderError> {
        let Some(log) = &mut self.openings else {
            return Ok(generated);
        };
        log.get_or_insert(round, generated)
            .map_err(|cause| cannot_save(&log.path, &cause))
    }

    /// The round has no game left to play.
    pub(crate) fn end_round(&mut self, round: u64) {
        self.openings.iter_mut().for_each(|log| log.release(round));
    }

    /// One write for each game, so that the game is safe from then on even if we are killed.
    pub(crate) fn append(&mut self, record: &Record) -> Result<(), FolderError> {
        self.write(&record.to_text(Format::Jsonl))
    }

    fn write(&mut self, text: &str) -> Result<(), FolderError> {
        let Some(file) = &mut self.file else {
            return Ok(());
        };
        if let Err(cause) = file.write_all(text.as_bytes()) {
            let _ = output::truncate(&self.games(), self.length);
            return Err(cannot_save(&self.games(), &cause));
        }
        self.length += text.len() as u64;
        self.unsynced = true;
        Ok(())
    }

    pub(crate) fn save_forfeit(&self, index: u64, text: &str) -> Result<(), FolderError> {
        let folder = self.path.join(FORFEITS);
        let path = folder.join(format!("{index}.log"));
        let saved = fs::create_dir_all(folder)
            .and_then(|()| output::replace(&path, |file| file.write_all(text.as_bytes())));
        saved.map_err(|cause| cannot_save(&path, &cause))
    }

    /// A job that makes the games so far safe from a power cut too, if there are new ones. It may
    /// be slow, and so is not done here, where games would wait for it.
    pub(crate) fn sync_job(&mut self) -> Option<impl FnOnce() -> Result<(), FolderError> + use<>> {
        let file = self.file.as_ref().filter(|_| self.unsynced)?.try_clone();
        let path = self.games();
        self.unsynced = false;
        Some(move || match file.and_then(|file| file.sync_data()) {
            Err(cause) if cause.kind() != ErrorKind::InvalidInput => {
                Err(cannot_save(&path, &cause))
            }
            _ => Ok(()),
        })
    }

    /// Ends the writing, and removes the games that are no longer in `results`.
    pub(crate) fn keep_only(&mut self, results: &Results) -> Result<(), FolderError> {
        self.file = None;
        let (path, mut lines) = (self.games(), LineReader::open(self.games())?);
        // Windows may refuse to replace a file that is open, so the closure takes it and closes it.
        replace(&path, move |file| {
            while let Some(record) = lines.next_record().map_err(io::Error::other)? {
                let index = record.map_err(io::Error::other)?.index;
                if index.is_some_and(|index| results.has_game(index)) {
                    file.write_all(&lines.line)?;
                }
            }
            Ok(())
        })
    }
}
