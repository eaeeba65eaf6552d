//! Reads the games in a match's folder, and saves new ones as they are played.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use super::files::{FileError, cannot_save, error, replace};
use super::folder::{Folder, GAMES, SETTINGS};
use super::lines::{LineReader, LineWriter};
use super::opening_log::{self, OpeningLog};
use super::results::Results;
use crate::notation::{Format, Record};
use crate::tournament::config::openings::BALANCED;
use crate::tournament::stats::summary::games_text;
use crate::util::output;

const FORFEITS: &str = "forfeits";
/// Holds a numbered match folder for each `--redo`.
const SET_ASIDE: &str = "set-aside";

/// Appends games to a match's folder, and holds the folder's lock meanwhile.
pub(crate) struct Journal {
    folder: Folder,
    games: LineWriter,
    /// Only a match with balanced openings has this log.
    pub openings: Option<Arc<Mutex<OpeningLog>>>,
    /// The indexes of the games that are to be set aside.
    redone: Vec<u64>,
}

impl Journal {
    /// Adds the games that the folder already holds to `results`, except those of the players
    /// named in `redo`. It changes nothing in the folder.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn resume(
        folder: Folder,
        results: &mut Results,
        redo: &[String],
    ) -> Result<Self, FileError> {
        let (run, mut redone) = (results.manifest.clone(), Vec::new());
        folder.check_settings(results)?;
        let mut lines = LineReader::open(folder.file(GAMES))?;
        while let Some(record) = lines.next_record()? {
            let added = record.and_then(|record| {
                match redo.contains(&record.black) || redo.contains(&record.white) {
                    true => results
                        .scheduled_game(&record)
                        .map(|it| redone.push(it.index)),
                    false => results.add(&record).map(drop),
                }
            });
            added.map_err(|cause| lines.error(format!("{cause}; delete the line to replay it")))?;
        }
        folder.check_programs(results, &run)?;
        let has_log = results.manifest.openings == BALANCED;
        let openings = has_log.then(|| read_opening_log(&folder, results));
        Ok(Self {
            openings: openings.transpose()?.map(|log| Arc::new(Mutex::new(log))),
            games: lines.into_writer(),
            folder,
            redone,
        })
    }

    /// Records the settings, and opens the files for writing. If it sets games aside, it returns a
    /// note that says where.
    pub fn begin(&mut self, results: &Results) -> Result<Option<String>, FileError> {
        self.openings
            .iter()
            .try_for_each(|log| log.lock().begin())?;
        // The old games go first, so that the new digests never stand beside them.
        let set_aside = (!self.redone.is_empty())
            .then(|| self.set_aside(results))
            .transpose()?;
        self.folder.save_settings(&results.manifest)?;
        self.games.open()?;
        let games = games_text(self.redone.len() as u64);
        Ok(set_aside.map(|path| format!("set {games} aside in {}", path.display())))
    }

    /// Moves the games that are not in `results` to a match folder of their own.
    fn set_aside(&mut self, results: &Results) -> Result<PathBuf, FileError> {
        let mut paths =
            (1..).map(|number: u64| self.folder.file(SET_ASIDE).join(number.to_string()));
        let aside = paths
            .find(|path| !path.exists())
            .expect("the numbers do not end");
        let forfeits = aside.join(FORFEITS);
        fs::create_dir_all(&forfeits)
            .and_then(|()| fs::copy(self.folder.file(SETTINGS), aside.join(SETTINGS)))
            .map_err(|cause| error(&aside, format!("cannot write: {cause}")))?;
        self.copy_games(&aside.join(GAMES), |index| !results.has_game(index))?;
        self.keep_only(results)?;
        for name in self.redone.iter().map(|index| format!("{index}.log")) {
            // Only a forfeit has a log.
            let _ = fs::rename(self.folder.file(FORFEITS).join(&name), forfeits.join(name));
        }
        Ok(aside)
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
        self.copy_games(&path, |index| results.has_game(index))?;
        self.games = LineWriter::after(path);
        Ok(())
    }

    /// Replaces a file with the lines of the folder's games whose indexes are `wanted`.
    fn copy_games(&self, target: &Path, wanted: impl Fn(u64) -> bool) -> Result<(), FileError> {
        let mut lines = LineReader::open(self.folder.file(GAMES))?;
        // Windows may refuse to replace a file that is open, so the closure takes it and closes it.
        replace(target, move |file| {
            while let Some(record) = lines.next_record().map_err(io::Error::other)? {
                if record.map_err(io::Error::other)?.index.is_some_and(&wanted) {
                    file.write_all(lines.line.trim_ascii_end())?;
                    file.write_all(b"\n")?;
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
