//! A match's folder: its settings, its games and the last lines of engines that forfeited.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::lines::LineReader;
use super::manifest::Manifest;
use super::opening_log;
use super::opening_log::OpeningLog;
use super::results::Results;
use crate::board::Game;
use crate::notation::{Format, Record};
use crate::tournament::config::openings::BALANCED;
use crate::tournament::read_small_file;
use crate::util::lock::Lock;
use crate::util::output;

pub(crate) const SETTINGS: &str = "match.json";
pub(crate) const GAMES: &str = "games.jsonl";
const FORFEITS: &str = "forfeits";
const LOCK: &str = ".lock";

#[derive(Debug, thiserror::Error)]
#[error("{}{}: {cause}", path.display(), line.map_or(String::new(), |line| format!(", line {line}")))]
pub(crate) struct FolderError {
    path: PathBuf,
    line: Option<u64>,
    cause: String,
}

impl FolderError {
    pub(crate) fn at(self, line: Option<u64>) -> Self {
        Self { line, ..self }
    }
}

pub(crate) fn error(path: &Path, cause: impl Display) -> FolderError {
    FolderError {
        path: path.to_owned(),
        line: None,
        cause: cause.to_string(),
    }
}

/// Makes a folder, and keeps other runners out of it.
pub(crate) fn lock(path: &Path) -> Result<Lock, FolderError> {
    let lock = fs::create_dir_all(path).and_then(|()| Lock::alone(&path.join(LOCK)));
    let lock = lock.map_err(|cause| error(path, cause))?;
    lock.ok_or_else(|| error(path, "another runner is using this folder"))
}

/// A new run must not take over a file that happens to have the name of one of its own.
pub(crate) fn refuse_foreign_file(
    folder: &Path,
    name: &str,
    settings: &str,
) -> Result<(), FolderError> {
    match length(&folder.join(name)) {
        0 => Ok(()),
        _ => Err(error(
            folder,
            format!("it has a {name} but no {settings}; choose another folder"),
        )),
    }
}

/// A folder that this runner alone may write to.
pub(crate) struct Folder {
    path: PathBuf,
    /// The system frees it however the process ends.
    _lock: Lock,
    stored: Option<Manifest>,
}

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
            folder: self,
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

/// Appends games to a folder.
pub(crate) struct Journal {
    folder: Folder,
    file: Option<File>,
    openings: Option<OpeningLog>,
    /// Of the whole lines in the file.
    length: u64,
    /// Whether the last game lacks only its newline.
    unterminated: bool,
    unsynced: bool,
}

impl Journal {
    fn games(&self) -> PathBuf {
        self.folder.path.join(GAMES)
    }

    /// Records the settings, and cuts off a line that was torn.
    pub(crate) fn begin(&mut self, manifest: &Manifest) -> Result<(), FolderError> {
        if (self.folder.stored.as_ref()).is_none_or(|stored| {
            (&stored.builds, stored.games) != (&manifest.builds, manifest.games)
        }) {
            replace(&self.folder.path.join(SETTINGS), |file| {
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
        let folder = self.folder.path.join(FORFEITS);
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

    /// Ends the writing, and removes the games that the ledger has dropped.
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

pub(crate) fn cannot_save(path: &Path, cause: &io::Error) -> FolderError {
    let advice = "The games before it are safe, and the same command resumes";
    error(path, format!("cannot write: {cause}. {advice}"))
}

/// Writes a file so that it is either whole or as it was.
pub(crate) fn replace(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> Result<(), FolderError> {
    output::replace(path, fill).map_err(|cause| error(path, format!("cannot write: {cause}")))
}

pub(crate) fn length(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |metadata| metadata.len())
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
