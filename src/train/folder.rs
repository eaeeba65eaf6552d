//! A training run's folder. Each file appears whole or not at all, so a run can end at any moment.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::selfplay::Step;
use super::{Recipe, TrainError};
use crate::atomic;

const VERSION: u32 = 1;
const RECIPE_FILE: &str = "training.json";

#[derive(serde::Serialize, serde::Deserialize)]
struct Stored {
    version: u32,
    #[serde(flatten)]
    recipe: Recipe,
}

pub(crate) struct Folder {
    path: PathBuf,
    /// Held so that a second run is refused.
    _lock: File,
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self, TrainError> {
        fs::create_dir_all(path).map_err(at(path))?;
        let lock_path = path.join(".lock");
        let lock = File::options()
            .append(true)
            .create(true)
            .open(&lock_path)
            .map_err(at(&lock_path))?;
        match lock.try_lock() {
            Ok(()) => Ok(Self {
                path: path.into(),
                _lock: lock,
            }),
            Err(TryLockError::WouldBlock) => Err(invalid(path, "another run is using this folder")),
            Err(TryLockError::Error(error)) => Err(at(&lock_path)(error)),
        }
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    /// The recipe that the folder was begun with, if it has been begun.
    pub fn recipe(&self) -> Result<Option<Recipe>, TrainError> {
        let path = self.file(RECIPE_FILE);
        let Some(text) = self.read_text(RECIPE_FILE)? else {
            return Ok(None);
        };
        let value: serde_json::Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| invalid(&path, error))?;
        if value["version"] != VERSION {
            return Err(invalid(
                &path,
                format!(
                    "its version is {}; this release reads {VERSION}",
                    value["version"]
                ),
            ));
        }
        let stored: Stored =
            serde_json::from_value(value).map_err(|error| invalid(&path, error))?;
        let Recipe { games, rounds, .. } = stored.recipe;
        if !(1..=Recipe::MAX_GAMES).contains(&games) || !(1..=Recipe::MAX_ROUNDS).contains(&rounds)
        {
            return Err(invalid(&path, "its games or rounds are out of range"));
        }
        Ok(Some(stored.recipe))
    }

    /// Records the recipe, or checks that it is the recorded one.
    pub(super) fn begin(&self, recipe: Recipe) -> Result<(), TrainError> {
        let path = self.file(RECIPE_FILE);
        match self.recipe()? {
            Some(begun) if begun == recipe => Ok(()),
            Some(begun) => Err(invalid(
                &path,
                format!("this run was begun with {begun}, not {recipe}"),
            )),
            None => {
                let mut names = fs::read_dir(&self.path)
                    .map_err(at(&self.path))?
                    .flatten()
                    .map(|entry| entry.path());
                if let Some(stray) =
                    names.find(|name| name.extension().is_some_and(|it| it == "bin"))
                {
                    return Err(invalid(
                        &stray,
                        "this is from no run of this folder; train in a folder without .bin files",
                    ));
                }
                let stored = Stored {
                    version: VERSION,
                    recipe,
                };
                let text = serde_json::to_string(&stored).map_err(|error| invalid(&path, error))?;
                self.write(RECIPE_FILE, format!("{text}\n").as_bytes())
            }
        }
    }

    pub(super) fn read_text(&self, name: &str) -> Result<Option<String>, TrainError> {
        let path = self.file(name);
        match fs::read_to_string(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            read => read.map(Some).map_err(at(&path)),
        }
    }

    pub(super) fn write(&self, name: &str, bytes: &[u8]) -> Result<(), TrainError> {
        let (path, unfinished) = (self.file(name), self.file(&format!("{name}.part")));
        atomic::replace(&path, &unfinished, |file| file.write_all(bytes)).map_err(at(&path))
    }

    /// A batch of games is its steps, then their checksum.
    pub(super) fn write_games(&self, name: &str, steps: &[Step]) -> Result<(), TrainError> {
        let bytes = bytemuck::cast_slice(steps);
        self.write(
            name,
            &[bytes, &crc32fast::hash(bytes).to_le_bytes()].concat(),
        )
    }

    pub(super) fn read_games(&self, name: &str, steps: &mut Vec<Step>) -> Result<(), TrainError> {
        let path = self.file(name);
        let bytes = fs::read(&path).map_err(at(&path))?;
        let read = bytes
            .split_last_chunk()
            .filter(|(body, checksum)| crc32fast::hash(body).to_le_bytes() == **checksum)
            .and_then(|(body, _)| bytemuck::try_cast_slice(body).ok());
        let cause = "these games are damaged; delete the file to have them played again";
        steps.extend_from_slice(read.ok_or_else(|| invalid(&path, cause))?);
        Ok(())
    }
}

fn at(path: &Path) -> impl Fn(io::Error) -> TrainError {
    move |error| invalid(path, error)
}

pub(super) fn invalid(path: &Path, cause: impl ToString) -> TrainError {
    TrainError {
        path: path.into(),
        cause: cause.to_string(),
    }
}
