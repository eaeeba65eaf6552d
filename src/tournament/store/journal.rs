//! Reads the games in a match's folder, and saves new ones as they are played.

use std::fs;
use std::io::{self, Write};

use super::files::{FileError, cannot_save, replace};
use super::folder::{Folder, GAMES};
use super::lines::{LineReader, LineWriter};
use super::manifest::Manifest;
use super::opening_log::{self, OpeningLog};
use super::results::Results;
use crate::notation::{Format, Record};
use crate::tournament::config::openings::BALANCED;
use crate::util::output;

const FORFEITS: &str = "forfeits";

/// Appends games to a match's folder, and holds the folder's lock meanwhile.
pub(crate) struct Journal {
    folder: Folder,
    games: LineWriter,
    /// Only a match with balanced openings has this log.
    pub openings: Option<OpeningLog>,
}

impl Journal {
    /// Adds the games that the folder already holds to `results`.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn resume(folder: Folder, results: &mut Results) -> Result<Self, FileError> {
        folder.check_settings(results)?;
        let mut lines = LineReader::open(folder.file(GAMES))?;
        while let Some(record) = lines.next_record()? {
            let added = record.and_then(|record| results.add(&record));
            added.map_err(|cause| lines.error(format!("{cause}; delete the line to replay it")))?;
        }
        let has_log = results.manifest.openings == BALANCED;
        let openings = has_log.then(|| read_opening_log(&folder, results));
        Ok(Self {
            openings: openings.transpose()?,
            games: lines.into_writer(),
            folder,
        })
    }

    /// Records the settings, and opens the files for writing.
    pub fn begin(&mut self, manifest: &Manifest) -> Result<(), FileError> {
        self.folder.save_settings(manifest)?;
        self.openings.iter_mut().try_for_each(OpeningLog::begin)?;
        self.games.open()
    }

    pub fn append(&mut self, record: &Record) -> Result<(), FileError> {
        self.games.append(&record.to_text(Format::Jsonl))
    }

    pub fn save_forfeit(&self, index: u64, text: &str) -> Result<(), FileError> {
        let folder = self.folder.file(FORFEITS);
        let path = folder.join(format!("{index}.log"));
        let saved = fs::create_dir_all(folder)
            .and_then(|()| output::replace(&path, |file| file.write_all(text.as_bytes())));
        saved.map_err(|cause| cannot_save(&path, &cause))
    }

    pub fn sync_job(&mut self) -> impl FnOnce() -> Result<(), FileError> + use<> {
        self.games.sync_job()
    }

    /// Closes the file of games, and removes those that are no longer in `results`.
    pub fn keep_only(&mut self, results: &Results) -> Result<(), FileError> {
        self.games = LineWriter::default();
        let path = self.folder.file(GAMES);
        let mut lines = LineReader::open(path.clone())?;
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

/// Reads the openings that have games left to play.
fn read_opening_log(folder: &Folder, results: &Results) -> Result<OpeningLog, FileError> {
    let path = folder.file(opening_log::FILE);
    let mut log = OpeningLog::read(path, |number| results.needs_opening(number))?;
    let mut lines = LineReader::open(folder.file(GAMES))?;
    while let Some(Ok(record)) = lines.next_record()? {
        if let Some(scheduled) = record.index.and_then(|index| results.schedule.game(index))
            && let number = results.manifest.opening_number(&scheduled)
            && results.needs_opening(number)
        {
            log.recover(number, record.game);
        }
    }
    Ok(log)
}
