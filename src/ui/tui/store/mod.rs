//! The data folder: a file for each game in progress, and one for the records.
//!
//! Several games may run at once. Each holds a lock on its own save for as long as it runs, and
//! takes the records' lock only to read, change and write them.

mod file;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub(super) use self::file::StoreError;
use self::file::at;
use super::live_game::{LiveGame, Start};
use super::record::PlayerRecord;
use crate::engine::Level;
use crate::util::lock::Lock;

/// How many games of one mode can be open and saved at once.
const SLOTS: usize = 32;

/// The file whose lock guards `NAME.json`. That file itself is replaced at each write, and
/// a lock on it would be lost with it.
fn lock_file(folder: &Path, name: &str) -> Result<PathBuf, StoreError> {
    let locks = folder.join("locks");
    fs::create_dir_all(&locks).map_err(at(folder))?;
    Ok(locks.join(name))
}

#[derive(Serialize, Deserialize)]
struct SavedGame {
    start: String,
    moves: Vec<String>,
    assisted: bool,
}

impl SavedGame {
    fn replay(self, start: Start) -> Result<LiveGame, String> {
        if self.start != start.to_string() {
            return Err("it begins from another position".into());
        }
        let mut live_game = LiveGame::new(start);
        for (number, text) in (1..).zip(&self.moves) {
            let square = text.parse().map_err(|e| format!("move {number}: {e}"))?;
            live_game
                .play(square)
                .map_err(|e| format!("move {number}: {e}"))?;
        }
        if live_game.margin().is_some() {
            return Err("its game is over".into());
        }
        live_game.assisted = self.assisted;
        Ok(live_game)
    }
}

/// The place where one running game is saved.
pub(super) struct SaveSlot {
    path: PathBuf,
    _lock: Lock,
}

impl SaveSlot {
    /// Takes the first save of this name that no running game holds, or else a free place.
    pub fn claim(
        folder: &Path,
        name: &str,
        start: Start,
        warnings: &mut Vec<String>,
    ) -> Result<(Self, Option<LiveGame>), StoreError> {
        let mut free = None;
        for number in 1..=SLOTS {
            let name = match number {
                1 => name.to_owned(),
                _ => format!("{name}-{number}"),
            };
            let path = folder.join(format!("{name}.json"));
            if free.is_some() && !path.exists() {
                continue;
            }
            let Some(lock) = Lock::alone(&lock_file(folder, &name)?).map_err(at(&path))? else {
                continue;
            };
            let slot = Self { path, _lock: lock };
            match file::read(&slot.path, |saved: SavedGame| saved.replay(start), warnings) {
                Ok(Some(live_game)) => return Ok((slot, Some(live_game))),
                Ok(None) => free = free.or(Some(slot)),
                Err(unreadable) => warnings.push(format!("{unreadable}.")),
            }
        }
        free.map(|slot| (slot, None)).ok_or(StoreError::NoFreeSlot)
    }

    pub fn save(&self, live_game: &LiveGame) -> Result<(), StoreError> {
        let squares = live_game.turns().iter().map(|turn| turn.square.to_string());
        let saved = SavedGame {
            start: live_game.start().to_string(),
            moves: squares.collect(),
            assisted: live_game.assisted,
        };
        file::write(&self.path, saved)
    }

    pub fn clear(&self) -> Result<(), StoreError> {
        file::remove(&self.path)
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Records {
    levels: BTreeMap<String, PlayerRecord>,
}

/// Reads a level's record, counts a game with this score in it if there is one, and gives the
/// record as it was found.
pub(super) fn update_record(
    folder: &Path,
    level: Level,
    score: Option<i32>,
    warnings: &mut Vec<String>,
) -> Result<PlayerRecord, StoreError> {
    let path = folder.join("records.json");
    let _turn = Lock::wait(&lock_file(folder, "records")?).map_err(at(&path))?;
    let mut records: Records = file::read(&path, Ok, warnings)?.unwrap_or_default();
    let record = records.levels.entry(level.to_string()).or_default();
    let found = *record;
    if let Some(score) = score {
        record.add(score);
        file::write(&path, records)?;
    }
    Ok(found)
}
