//! The balanced openings that a folder keeps, so that a round's later games begin as its first did,
//! whatever weights the program has by then.
//!
//! `openings.txt` has a line for each round that has been begun: its number, a space and its moves.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::PathBuf;

use super::files::FileError;
use super::lines::{LineReader, LineWriter};
use crate::board::Game;
use crate::notation::parse_moves;
use crate::tournament::config::balanced::PLIES;
use crate::tournament::config::openings::CompactGame;

pub(crate) const FILE: &str = "openings.txt";

/// Keeps in memory only the rounds that still have games to play.
#[derive(Default)]
pub(crate) struct OpeningLog {
    lines: HashMap<u64, CompactGame>,
    /// The lines of openings that were recovered from games, and are not in the file yet.
    recovered: String,
    writer: LineWriter,
}

impl OpeningLog {
    /// Reads the openings of the rounds that are `wanted`.
    pub fn read(path: PathBuf, wanted: impl Fn(u64) -> bool) -> Result<Self, FileError> {
        let mut log = Self::default();
        let mut reader = LineReader::open(path)?;
        while let Some(entry) = reader.next_terminated(parse)? {
            let cause = "not a round's number and its moves; delete the line to have it made again";
            let (round, game) = entry.ok_or_else(|| reader.error(cause))?;
            if wanted(round) {
                log.lines.insert(round, CompactGame::of(&game));
            }
        }
        log.writer = reader.into_writer();
        Ok(log)
    }

    /// Takes a round's opening from one of its games if the log lacks it, as in a version 1 folder.
    pub fn recover(&mut self, round: u64, mut game: Game) {
        if let Entry::Vacant(entry) = self.lines.entry(round) {
            game.truncate(PLIES);
            entry.insert(CompactGame::of(&game));
            self.recovered += &line(round, &game);
        }
    }

    /// Opens the file for more lines.
    pub fn begin(&mut self) -> Result<(), FileError> {
        self.writer.open()?;
        self.writer.append(&std::mem::take(&mut self.recovered))
    }

    /// Returns the round's logged opening. If there is none, it logs and returns `generated`.
    pub fn get_or_insert(&mut self, round: u64, generated: Game) -> Result<Game, FileError> {
        if let Some(line) = self.lines.get(&round) {
            return Ok(line.game());
        }
        self.writer.append(&line(round, &generated))?;
        self.lines.insert(round, CompactGame::of(&generated));
        Ok(generated)
    }

    /// Frees the memory of a round that has no game left to begin.
    pub fn release(&mut self, round: u64) {
        self.lines.remove(&round);
    }
}

fn parse(line: &str) -> Option<(u64, Game)> {
    let (round, moves) = line.split_once(char::is_whitespace)?;
    let mut game = Game::new();
    game.play_all(parse_moves(moves).ok()?).ok()?;
    Some((round.parse().ok()?, game))
}

fn line(round: u64, game: &Game) -> String {
    format!("{round} {}\n", game.transcript())
}
