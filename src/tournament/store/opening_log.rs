//! The balanced openings that a folder keeps, so that a round's later games begin as its first did,
//! whatever weights the program has by then.
//!
//! `openings.txt` has a line for each round that has been begun: its number, a space and its moves.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use crate::board::Game;
use crate::notation::parse_moves;
use crate::tournament::config::balanced::PLIES;
use crate::tournament::config::openings::CompactGame;
use crate::util::output;

pub(crate) const FILE: &str = "openings.txt";
const MAX_LINE_BYTES: u64 = 1024;

/// Holds only the rounds that still have games to play.
pub(crate) struct OpeningLog {
    pub path: PathBuf,
    lines: HashMap<u64, CompactGame>,
    /// Rounds whose openings were recovered from games, and are not in the file yet.
    recovered: Vec<u64>,
    /// Of the file's whole lines.
    length: u64,
    file: Option<File>,
}

impl OpeningLog {
    /// Reads those that are `wanted`. An error comes with its line.
    pub fn read(
        folder: &Path,
        wanted: impl Fn(u64) -> bool,
    ) -> Result<Self, (Option<u64>, io::Error)> {
        let mut log = Self {
            path: folder.join(FILE),
            lines: HashMap::new(),
            recovered: Vec::new(),
            length: 0,
            file: None,
        };
        let mut reader = match File::open(&log.path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(log),
            opened => BufReader::new(opened.map_err(|cause| (None, cause))?),
        };
        for number in 1.. {
            let mut line = String::new();
            let length = reader.by_ref().take(MAX_LINE_BYTES).read_line(&mut line);
            let length = length.map_err(|cause| (Some(number), cause))? as u64;
            // A last line without its end was torn, before any game began from it.
            if !line.ends_with('\n') && length < MAX_LINE_BYTES {
                break;
            }
            log.length += length;
            let line = line.trim_start_matches('\u{feff}').trim();
            if line.is_empty() {
                continue;
            }
            let cause = "not a round's number and its moves; delete the line to have it made again";
            let (round, game) = parse(line).ok_or((Some(number), io::Error::other(cause)))?;
            if wanted(round) {
                log.lines.insert(round, CompactGame::of(&game));
            }
        }
        Ok(log)
    }

    pub fn has(&self, round: u64) -> bool {
        self.lines.contains_key(&round)
    }

    /// For a round that has a game but no line, as in a version 1 folder.
    pub fn recover(&mut self, round: u64, mut game: Game) {
        game.truncate(PLIES);
        self.lines.insert(round, CompactGame::of(&game));
        self.recovered.push(round);
    }

    /// Opens the file for more lines.
    pub fn begin(&mut self) -> io::Result<()> {
        let mut file = File::options().create(true).append(true).open(&self.path)?;
        output::truncate(&self.path, self.length)?;
        for round in self.recovered.drain(..) {
            write(&mut file, round, &self.lines[&round].game())?;
        }
        self.file = Some(file);
        Ok(())
    }

    /// The round's opening: the one that is kept, or else `generated`, which is kept from now on.
    pub fn get_or_insert(&mut self, round: u64, generated: Game) -> io::Result<Game> {
        if let Some(line) = self.lines.get(&round) {
            return Ok(line.game());
        }
        if let Some(file) = &mut self.file {
            write(file, round, &generated)?;
        }
        self.lines.insert(round, CompactGame::of(&generated));
        Ok(generated)
    }

    /// The round has no game left to begin.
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

fn write(file: &mut File, round: u64, game: &Game) -> io::Result<()> {
    file.write_all(format!("{round} {}\n", game.transcript()).as_bytes())
}
