//! A training run's folder. Each file appears whole or not at all, so a run can end at any moment.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::games::Step;
use super::recipe::Recipe;
use crate::eval::v2::ARCHITECTURE;
use crate::util::lock::Lock;
use crate::util::output;
use crate::util::shard::Shard;

const VERSION: u64 = 2;
const RECIPE_FILE: &str = "training.json";

#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub(crate) struct TrainError {
    path: PathBuf,
    cause: String,
}

#[derive(serde::Serialize)]
struct Stored {
    version: u64,
    architecture: &'static str,
    #[serde(flatten)]
    recipe: Recipe,
}

pub(crate) struct Folder {
    path: PathBuf,
    /// The stored format's version and the recipe, if a run had been begun when the folder was opened.
    begun: Option<(u64, Recipe)>,
    /// Held so that a second run is refused, unless both are shards and differ.
    _locks: Vec<Lock>,
}

impl Folder {
    pub fn open(path: &Path, shard: Option<Shard>) -> Result<Self, TrainError> {
        fs::create_dir_all(path).map_err(at(path))?;
        let locks = match shard {
            None => vec![Lock::alone(&path.join(".lock"))],
            Some(shard) => vec![
                Lock::shared(&path.join(".lock")),
                Lock::alone(&path.join(format!(".lock-{shard}").replace('/', "-of-"))),
            ],
        };
        let locks: Option<_> = locks
            .into_iter()
            .collect::<Result<_, _>>()
            .map_err(at(path))?;
        let mut folder = Self {
            path: path.into(),
            begun: None,
            _locks: locks.ok_or_else(|| invalid(path, "another run is using this folder"))?,
        };
        folder.begun = folder.read_recipe()?;
        Ok(folder)
    }

    /// The recipe that the folder was begun with, if it has been begun.
    pub fn recipe(&self) -> Option<Recipe> {
        self.begun.map(|(_, recipe)| recipe)
    }

    /// Whether the trainer of version 1 weights began the folder. Its games and weights are of no use
    /// to this one.
    pub fn is_version_1(&self) -> bool {
        matches!(self.begun, Some((1, _)))
    }

    /// The name of a file that the run needs for a while and then deletes. A version 1 folder
    /// already has files with the normal names, and keeps them.
    pub(super) fn work_file(&self, name: &str) -> String {
        let prefix = if self.is_version_1() { "v2-" } else { "" };
        format!("{prefix}{name}")
    }

    /// `None` if another shard is fitting.
    pub(super) fn lock_fit(&self) -> Result<Option<Lock>, TrainError> {
        Lock::alone(&self.file(".lock-fit")).map_err(at(&self.path))
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.file(name).exists()
    }

    fn read_recipe(&self) -> Result<Option<(u64, Recipe)>, TrainError> {
        let path = self.file(RECIPE_FILE);
        let Some(text) = self.read_text(RECIPE_FILE)? else {
            return Ok(None);
        };
        let mut value: serde_json::Value =
            serde_json::from_str(text.trim_start_matches('\u{feff}'))
                .map_err(|error| invalid(&path, error))?;
        let Some(version @ 1..=VERSION) = value["version"].as_u64() else {
            let cause = format!(
                "its version is {}; this release reads up to {VERSION}",
                value["version"]
            );
            return Err(invalid(&path, cause));
        };
        if version == 1 {
            value["depth"] = Recipe::DEFAULT_EFFORT.depth.into();
            value["exact_empties"] = Recipe::DEFAULT_EFFORT.exact_empties.into();
        } else if value["architecture"] != ARCHITECTURE {
            let cause = format!(
                "its architecture is {}; this release has {ARCHITECTURE:?}",
                value["architecture"]
            );
            return Err(invalid(&path, cause));
        }
        let recipe = <Recipe as serde::Deserialize>::deserialize(&value)
            .map_err(|error| invalid(&path, error))?;
        if !recipe.is_in_range() {
            return Err(invalid(&path, "its settings are out of range"));
        }
        Ok(Some((version, recipe)))
    }

    /// Records the recipe, or checks that it is the recorded one.
    pub(super) fn begin(&self, recipe: Recipe) -> Result<(), TrainError> {
        let path = self.file(RECIPE_FILE);
        let _turn = Lock::wait(&self.file(".lock-begin")).map_err(at(&self.path))?;
        // Another shard may have begun the run since the folder was opened.
        match self.read_recipe()?.map(|(_, recipe)| recipe) {
            Some(begun) if begun == recipe => return Ok(()),
            Some(begun) => {
                return Err(invalid(
                    &path,
                    format!("this run was begun with {begun}, not {recipe}"),
                ));
            }
            None => {}
        }
        let mut names = fs::read_dir(&self.path)
            .map_err(at(&self.path))?
            .flatten()
            .map(|entry| entry.path());
        if let Some(unknown) = names.find(|name| name.extension().is_some_and(|it| it == "bin")) {
            let cause = "this file is not from a training run in this folder; use a folder with no .bin files";
            return Err(invalid(&unknown, cause));
        }
        let stored = Stored {
            version: VERSION,
            architecture: ARCHITECTURE,
            recipe,
        };
        let text = serde_json::to_string(&stored).map_err(|error| invalid(&path, error))?;
        self.write(RECIPE_FILE, format!("{text}\n").as_bytes())
    }

    pub(super) fn read_text(&self, name: &str) -> Result<Option<String>, TrainError> {
        let path = self.file(name);
        match fs::read_to_string(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            read => read.map(Some).map_err(at(&path)),
        }
    }

    pub(super) fn write(&self, name: &str, bytes: &[u8]) -> Result<(), TrainError> {
        let path = self.file(name);
        let written = output::replace(&path, |file| file.write_all(bytes));
        written.map_err(|cause| {
            invalid(
                &path,
                format!("cannot write: {cause}. The same command resumes"),
            )
        })
    }

    pub(super) fn remove(&self, name: &str) -> Result<(), TrainError> {
        let path = self.file(name);
        match fs::remove_file(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed.map_err(at(&path)),
        }
    }

    /// Writes some bytes, and then their checksum.
    pub(super) fn write_checked(&self, name: &str, bytes: &[u8]) -> Result<(), TrainError> {
        self.write(
            name,
            &[bytes, &crc32fast::hash(bytes).to_le_bytes()].concat(),
        )
    }

    /// Reads a file that [`write_checked`](Self::write_checked) wrote. If the checksum is wrong or
    /// `parse` fails, the error gives `advice`.
    pub(super) fn read_checked<T>(
        &self,
        name: &str,
        advice: &str,
        parse: impl FnOnce(&[u8]) -> Option<T>,
    ) -> Result<T, TrainError> {
        let path = self.file(name);
        let bytes = fs::read(&path).map_err(at(&path))?;
        (bytes.split_last_chunk())
            .filter(|(body, checksum)| crc32fast::hash(body).to_le_bytes() == **checksum)
            .and_then(|(body, _)| parse(body))
            .ok_or_else(|| invalid(&path, advice))
    }

    pub(super) fn read_games(&self, name: &str) -> Result<Vec<Step>, TrainError> {
        let advice = "these games are damaged; delete the file to have them played again";
        self.read_checked(name, advice, |bytes| {
            Some(bytemuck::try_cast_slice(bytes).ok()?.to_vec())
        })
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
