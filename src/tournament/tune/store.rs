//! A tuning's folder: its settings, and a line for each pair of games.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::tournament::external::program::{Digests, changed_files};
use crate::tournament::store::files::{self, FileError, error, read_small_file, replace};
use crate::tournament::store::lines::{LineReader, LineWriter};
use crate::tournament::store::manifest::{NamedSettings, describe_differences};
use crate::util::lock::Lock;

const VERSION: u64 = 2;
const SETTINGS: &str = "tune.json";
const PAIRS: &str = "pairs.jsonl";
pub(crate) const PAGE: &str = "tune.html";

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

/// What `tune.json` holds.
#[derive(Serialize, Deserialize)]
pub(super) struct TuneManifest {
    #[serde(default)]
    version: u64,
    /// The digests of the player's files. A version 1 folder has none.
    digests: Option<Digests>,
    #[serde(flatten)]
    settings: NamedSettings,
}

impl TuneManifest {
    pub fn new(settings: NamedSettings, digests: Digests) -> Self {
        Self {
            version: VERSION,
            digests: Some(digests),
            settings,
        }
    }
}

/// A folder that this runner alone may write to.
pub(crate) struct TuneFolder {
    path: PathBuf,
    _lock: Lock,
    stored: Option<TuneManifest>,
    pairs: LineWriter,
}

impl TuneFolder {
    pub fn lock(path: &Path) -> Result<Self, FileError> {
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
            pairs: LineWriter::default(),
        })
    }

    /// The seed of the tuning that is already here.
    pub fn seed(&self) -> Option<u64> {
        self.stored.as_ref()?.settings.get("seed")?.as_u64()
    }

    /// Gives `enter` the pairs that are already here, if they were played with these settings and
    /// by the same program.
    pub(super) fn resume(
        &mut self,
        run: &TuneManifest,
        mut enter: impl FnMut(PairResult) -> Result<(), String>,
    ) -> Result<(), FileError> {
        let stored = self.stored.as_ref().unwrap_or(run);
        let differences = describe_differences(&stored.settings, &run.settings);
        if !differences.is_empty() {
            let advice = "Repeat that command to resume it, or choose another folder";
            let differences = differences.join("; ");
            let cause = format!("it holds a tuning with other settings: {differences}. {advice}");
            return Err(error(&self.path, cause));
        }
        let mut lines = LineReader::open(self.path.join(PAIRS))?;
        let parse = |text: &str| {
            serde_json::from_str(text).map_err(|_| "not the result of a pair".to_owned())
        };
        let digests = stored.digests.as_ref().zip(run.digests.as_ref());
        let changed = digests.map_or(Vec::new(), |(old, new)| changed_files(old, new));
        while let Some(pair) = lines.next_with(parse)? {
            if let Some(file) = changed.first() {
                let cause = format!(
                    "{file} has changed since the games here were played. Choose a new --out, or put the old file back"
                );
                return Err(error(&self.path, cause));
            }
            (pair.and_then(&mut enter))
                .map_err(|cause| lines.error(format!("{cause}; delete the line to replay it")))?;
        }
        self.pairs = lines.into_writer();
        Ok(())
    }

    /// Records the settings, and opens the file of pairs.
    pub(super) fn begin(&mut self, run: &TuneManifest) -> Result<(), FileError> {
        if self
            .stored
            .as_ref()
            .is_none_or(|it| it.digests != run.digests)
        {
            files::replace_with_json(&self.path.join(SETTINGS), run)?;
        }
        self.pairs.open()
    }

    pub(super) fn append(&mut self, pair: &PairResult) -> Result<(), FileError> {
        let line = serde_json::to_string(pair).map_err(|cause| error(&self.path, cause))?;
        self.pairs.append(&(line + "\n"))
    }

    /// Returns a job that syncs the pairs and writes the page, to run outside the games' lock.
    pub(super) fn save_job(
        &mut self,
        page: String,
    ) -> impl FnOnce() -> Result<(), FileError> + use<> {
        let (sync, path) = (self.pairs.sync_job(), self.path.join(PAGE));
        move || sync().and_then(|()| replace(&path, |out| out.write_all(page.as_bytes())))
    }
}

fn read_settings(path: &Path) -> Result<TuneManifest, String> {
    let text = read_small_file(path).map_err(|cause| cause.to_string())?;
    let manifest: TuneManifest = serde_json::from_str(&text)
        .map_err(|cause| format!("not the settings of a tuning: {cause}"))?;
    match manifest.version {
        1..=VERSION => Ok(manifest),
        version => Err(format!(
            "its version is {version}, and this program reads versions 1 to {VERSION}"
        )),
    }
}
