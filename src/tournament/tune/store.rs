//! A tuning's folder: its settings, and a line for each pair of games.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::tournament::store::files::{
    self, FolderError, cannot_save, error, read_small_file, replace,
};
use crate::tournament::store::lines::LineReader;
use crate::util::lock::Lock;
use crate::util::output;

const VERSION: u64 = 1;
const SETTINGS: &str = "tune.json";
const PAIRS: &str = "pairs.jsonl";
pub(crate) const PAGE: &str = "tune.html";

/// All that decides a tuning's games, by name.
pub(super) type Settings = BTreeMap<String, Value>;

#[derive(Serialize, Deserialize)]
pub(super) struct PairResult {
    pub pair: u64,
    /// The first copy's wins less its losses.
    pub lead: i8,
    /// How many of its two games ended in a forfeit. Pairs that an earlier release played do not say.
    pub forfeits: Option<u8>,
    /// Each copy's values, in the order of the settings. They are kept for people to read.
    #[serde(default)]
    pub values: [Vec<serde_json::Number>; 2],
}

/// A folder that this runner alone may write to.
pub(crate) struct TuneFolder {
    path: PathBuf,
    _lock: Lock,
    stored: Option<Settings>,
    file: Option<File>,
    /// Of the whole lines in the file.
    length: u64,
    unterminated: bool,
}

impl TuneFolder {
    pub fn lock(path: &Path) -> Result<Self, FolderError> {
        let (lock, settings) = (files::lock(path)?, path.join(SETTINGS));
        if !settings.exists() {
            files::refuse_foreign_file(path, PAIRS, SETTINGS)?;
            files::refuse_foreign_file(path, PAGE, SETTINGS)?;
        }
        let stored = settings.exists().then(|| read_settings(&settings));
        Ok(Self {
            path: path.to_owned(),
            _lock: lock,
            stored: stored
                .transpose()
                .map_err(|cause| error(&settings, cause))?,
            file: None,
            length: 0,
            unterminated: false,
        })
    }

    /// The seed of the tuning that is already here.
    pub fn seed(&self) -> Option<u64> {
        self.stored.as_ref()?.get("seed")?.as_u64()
    }

    /// Gives `enter` the pairs that are already here, if they were played with these settings.
    pub(super) fn resume(
        &mut self,
        settings: &Settings,
        mut enter: impl FnMut(PairResult) -> Result<(), String>,
    ) -> Result<(), FolderError> {
        if let Some(stored) = &self.stored {
            let keys: BTreeSet<_> = stored.keys().chain(settings.keys()).collect();
            let differences = keys.into_iter().filter_map(|key| {
                let [old, new] = [stored, settings].map(|it| it.get(key).unwrap_or(&Value::Null));
                (old != new).then(|| format!("{key} is {old}, not {new}"))
            });
            if let Some(differences) = differences.reduce(|list, next| format!("{list}; {next}")) {
                let advice = "Repeat that command to resume it, or choose another folder";
                return Err(error(
                    &self.path,
                    format!("it holds a tuning with other settings: {differences}. {advice}"),
                ));
            }
        }
        let mut lines = LineReader::open(self.path.join(PAIRS))?;
        let parse = |text: &str| {
            serde_json::from_str(text).map_err(|_| "not the result of a pair".to_owned())
        };
        while let Some(pair) = lines.next_with(parse)? {
            (pair.and_then(&mut enter))
                .map_err(|cause| lines.error(format!("{cause}; delete the line to replay it")))?;
        }
        (self.length, self.unterminated) = (lines.intact_length, lines.unterminated);
        Ok(())
    }

    /// Records the settings, and cuts off a line that was torn.
    pub(super) fn begin(&mut self, settings: &Settings) -> Result<(), FolderError> {
        if self.stored.is_none() {
            let mut versioned = settings.clone();
            versioned.insert("version".into(), VERSION.into());
            replace(&self.path.join(SETTINGS), |file| {
                serde_json::to_writer_pretty(&mut *file, &versioned)?;
                writeln!(file)
            })?;
        }
        let path = self.path.join(PAIRS);
        let file = File::options().create(true).append(true).open(&path);
        let file = file.and_then(|file| output::truncate(&path, self.length).map(|()| file));
        self.file = Some(file.map_err(|cause| error(&path, cause))?);
        self.write(if self.unterminated { "\n" } else { "" })
    }

    pub(super) fn append(&mut self, pair: &PairResult) -> Result<(), FolderError> {
        let line = serde_json::to_string(pair).map_err(|cause| error(&self.path, cause))?;
        self.write(&(line + "\n"))
    }

    fn write(&mut self, text: &str) -> Result<(), FolderError> {
        let Some(file) = &mut self.file else {
            return Ok(());
        };
        if let Err(cause) = file.write_all(text.as_bytes()) {
            let _ = output::truncate(&self.path.join(PAIRS), self.length);
            return Err(cannot_save(&self.path.join(PAIRS), &cause));
        }
        self.length += text.len() as u64;
        Ok(())
    }

    /// A job that makes the pairs so far safe from a power cut, and writes the page. It may be slow,
    /// and so is not done here, where games would wait for it.
    pub(super) fn save_job(
        &self,
        page: Vec<u8>,
    ) -> impl FnOnce() -> Result<(), FolderError> + use<> {
        let (file, path) = (
            self.file.as_ref().map(File::try_clone),
            self.path.join(PAGE),
        );
        move || {
            // Some file systems cannot sync, which is no reason to stop.
            let _ = file.map(|file| file?.sync_data());
            replace(&path, |out| out.write_all(&page))
        }
    }
}

fn read_settings(path: &Path) -> Result<Settings, String> {
    let text = read_small_file(path).map_err(|cause| cause.to_string())?;
    let settings = serde_json::from_str(&text);
    let mut settings: Settings =
        settings.map_err(|cause| format!("not the settings of a tuning: {cause}"))?;
    match settings.remove("version").unwrap_or_default() {
        version if version == VERSION => Ok(settings),
        version => Err(format!(
            "its version is {version}, and this program reads version {VERSION}"
        )),
    }
}
