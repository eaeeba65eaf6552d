//! The balanced openings that a folder keeps, so that each one's later games begin as its first did,
//! whatever weights the program has by then.
//!
//! `openings.txt` has a line for each opening that has been used: its number, a space and its moves.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::PathBuf;

use super::files::FileError;
use super::lines::{LineReader, LineWriter};
use crate::board::Game;
use crate::engine::balanced::PLIES;
use crate::notation::parse_moves;
use crate::tournament::config::openings::CompactGame;

pub(crate) const FILE: &str = "openings.txt";

/// Keeps in memory only the openings that still have games to play.
#[derive(Default)]
pub(crate) struct OpeningLog {
    lines: HashMap<u64, CompactGame>,
    /// The lines of openings that were recovered from games, and are not in the file yet.
    recovered: String,
    writer: LineWriter,
}

impl OpeningLog {
    /// Reads the openings whose numbers are `wanted`.
    pub fn read(path: PathBuf, wanted: impl Fn(u64) -> bool) -> Result<Self, FileError> {
        let mut log = Self::default();
        let mut reader = LineReader::open(path)?;
        while let Some(entry) = reader.next_terminated(parse)? {
            let cause =
                "not an opening's number and its moves; delete the line to have it made again";
            let (number, game) = entry.ok_or_else(|| reader.error(cause))?;
            if wanted(number) {
                log.lines.insert(number, CompactGame::of(&game));
            }
        }
        log.writer = reader.into_writer();
        Ok(log)
    }

    /// Takes an opening from one of its games if the log lacks it, as in a version 1 folder.
    pub fn recover(&mut self, number: u64, mut game: Game) {
        if let Entry::Vacant(entry) = self.lines.entry(number) {
            game.truncate(PLIES);
            entry.insert(CompactGame::of(&game));
            self.recovered += &line(number, &game);
        }
    }

    /// Opens the file for more lines.
    pub fn begin(&mut self) -> Result<(), FileError> {
        self.writer.open()?;
        self.writer.append(&std::mem::take(&mut self.recovered))
    }

    /// Returns the logged opening of this number. If there is none, it logs and returns `generated`.
    pub fn get_or_insert(&mut self, number: u64, generated: Game) -> Result<Game, FileError> {
        if let Some(line) = self.lines.get(&number) {
            return Ok(line.game());
        }
        self.writer.append(&line(number, &generated))?;
        self.lines.insert(number, CompactGame::of(&generated));
        Ok(generated)
    }

    /// Frees the memory of an opening that has no game left to begin.
    pub fn release(&mut self, number: u64) {
        self.lines.remove(&number);
    }
}

fn parse(line: &str) -> Option<(u64, Game)> {
    let (number, moves) = line.split_once(char::is_whitespace)?;
    let mut game = Game::new();
    game.play_all(parse_moves(moves).ok()?).ok()?;
    Some((number.parse().ok()?, game))
}

fn line(number: u64, game: &Game) -> String {
    format!("{number} {}\n", game.transcript())
}
