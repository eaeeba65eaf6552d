//! Locks a match's folder, and reads and writes its settings.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::files::{
    FileError, error, lock, read_small_file, refuse_foreign_file, replace_with_json,
};
use super::manifest::Manifest;
use super::opening_log;
use super::results::Results;
use crate::tournament::config::entrant::Entrant;
use crate::tournament::config::openings::BALANCED;
use crate::util::lock::Lock;
use crate::util::system::command_line;

pub(crate) const SETTINGS: &str = "match.json";
pub(crate) const GAMES: &str = "games.jsonl";

/// A folder that this runner alone may write to.
pub(crate) struct Folder {
    path: PathBuf,
    /// The system releases the lock however the process ends.
    _lock: Lock,
    stored: Option<Manifest>,
}

#[cfg_attr(not(feature = "cli"), expect(dead_code))]
impl Folder {
    pub fn lock(path: &Path) -> Result<Self, FileError> {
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

    /// Before version 4, a level gave way to a bot of the same name and became `easy-2`, say. A match
    /// that began so keeps its names.
    pub fn keep_names(&self, entrants: &mut [Entrant]) {
        let stored = self
            .stored
            .iter()
            .flat_map(|it| (0..it.players.len()).map(|player| it.name(player)));
        for (entrant, name) in entrants.iter_mut().zip(stored) {
            if entrant.level().is_some() && name == entrant.description() + "-2" {
                entrant.name.get_or_insert_with(|| name.to_owned());
            }
        }
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    /// Checks that any match that is already here is this one, or a shorter form of it.
    pub(super) fn check_settings(&self, results: &mut Results) -> Result<(), FileError> {
        let Some(stored) = &self.stored else {
            return match results.manifest.openings == BALANCED {
                true => refuse_foreign_file(&self.path, opening_log::FILE, SETTINGS),
                false => Ok(()),
            };
        };
        results.continue_from(stored);
        let wanted = &results.manifest;
        let differences = match wanted.games > stored.games {
            true => stored.with_length_of(wanted).differences(wanted, true),
            false => stored.differences(wanted, true),
        };
        if differences.is_empty() {
            return Ok(());
        }
        let cause = format!(
            "it holds a match with other settings: {}. \
             To resume it, use the settings and the players that it began with, and as many games or more, or choose another folder",
            differences.join("; ")
        );
        Err(error(&self.path, cause))
    }

    /// Checks that the games in `results` were played by the programs that `run` has now.
    pub(super) fn check_programs(
        &self,
        results: &Results,
        run: &Manifest,
    ) -> Result<(), FileError> {
        let (mut files, mut flags) = (Vec::new(), Vec::new());
        for player in (0..run.players.len()).filter(|&it| results.has_games_of(it)) {
            let changed = results.manifest.changed_files(player, run, player);
            if !changed.is_empty() {
                flags.push(format!("--redo {}", command_line::quote(run.name(player))));
            }
            for file in changed {
                if !files.contains(&file) {
                    files.push(file);
                }
            }
        }
        if files.is_empty() {
            return Ok(());
        }
        let (verb, owner) = if files.len() == 1 {
            ("has", "its")
        } else {
            ("have", "their")
        };
        let (files, flags) = (files.join(", "), flags.join(" "));
        let cause = format!(
            "{files} {verb} changed since the games here were played. Choose a new --out, or add \
             `{flags}` to set {owner} games aside and play them again"
        );
        Err(error(&self.path, cause))
    }

    /// Writes `match.json`, unless it is up to date.
    pub(super) fn save_settings(&self, new: &Manifest) -> Result<(), FileError> {
        match &self.stored {
            Some(old)
                if (&old.builds, &old.digests, old.games)
                    == (&new.builds, &new.digests, new.games) =>
            {
                Ok(())
            }
            _ => replace_with_json(&self.file(SETTINGS), new),
        }
    }
}

pub(crate) fn read_manifest(folder: &Path) -> Result<Manifest, FileError> {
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
