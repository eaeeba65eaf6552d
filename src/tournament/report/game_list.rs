//! The games of a page, as its script takes them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::board::{Color, Move, Position};
use crate::notation::{Decimal, Record};
use crate::tournament::store::merge::Origin;

/// The earliest games, up to a limit.
pub(crate) struct GameList {
    /// By match, in a pool, and by index.
    games: BTreeMap<(Option<usize>, u64), Entry>,
    files: Vec<PathBuf>,
    limit: usize,
}

#[derive(Serialize)]
pub(super) struct Entry {
    #[serde(skip_serializing_if = "Option::is_none")]
    part: Option<usize>,
    pub index: u64,
    /// A place in the list of files.
    file: usize,
    black: String,
    white: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<String>,
    moves: String,
    margin: Option<i32>,
    /// Black's and White's, at the end.
    discs: [u32; 2],
    termination: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<String>,
    /// For each disc after the opening.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<MoveNote>,
}

/// The mover as 0 or 1, the milliseconds, the score, the depth and the nodes.
type MoveNote = (u8, Option<f32>, Option<f32>, Option<u32>, Option<u64>);

impl GameList {
    pub fn new(limit: usize) -> Self {
        Self {
            games: BTreeMap::new(),
            files: Vec::new(),
            limit,
        }
    }

    pub(super) fn count(&self) -> u64 {
        self.games.len() as u64
    }

    /// What the page's script takes. `players` are in the order of the crosstable.
    pub(super) fn page_data<'a>(&'a self, players: Vec<&'a str>) -> impl Serialize {
        #[derive(Serialize)]
        struct PageData<'a> {
            players: Vec<&'a str>,
            files: Vec<String>,
            games: Vec<&'a Entry>,
        }
        PageData {
            players,
            files: self.files.iter().map(|file| shell_word(file)).collect(),
            games: self.games.values().collect(),
        }
    }

    pub fn add(&mut self, record: Record, Origin { file, part }: Origin) {
        if self.files.last().is_none_or(|last| last != file) {
            self.files.push(file.to_owned());
        }
        let entry = Entry::new(&record, part, self.files.len() - 1);
        self.games.insert((part, entry.index), entry);
        if self.games.len() > self.limit {
            self.games.pop_last();
        }
    }
}

impl Entry {
    pub fn new(record: &Record, part: Option<usize>, file: usize) -> Self {
        let (index, start) = (record.index.unwrap_or_default(), record.game.start());
        Self {
            part,
            index,
            file,
            notes: move_notes(record),
            black: record.black.clone(),
            white: record.white.clone(),
            start: (start != Position::START).then(|| start.to_string()),
            moves: record.game.transcript(),
            margin: record.margin,
            discs: [Color::Black, Color::White]
                .map(|color| record.game.position().count(color) as u32),
            termination: record.termination.name(),
            cause: record.cause.clone(),
        }
    }
}

fn move_notes(record: &Record) -> Vec<MoveNote> {
    let discs = record
        .game
        .plies()
        .iter()
        .enumerate()
        .filter(|(_, ply)| ply.mv != Move::Pass);
    let move_notes = discs.map(|(number, ply)| {
        let note = record.note(number);
        let millis = note.time.map(|time| time.as_micros() as f32 / 1e3);
        let score = note.score.map(Decimal::value).map(|score| score as f32);
        (
            ply.before.turn() as u8,
            millis,
            score,
            note.depth,
            note.nodes,
        )
    });
    move_notes
        .skip_while(|(_, millis, ..)| millis.is_none())
        .collect()
}

/// A file as a word of a shell's command.
pub(super) fn shell_word(file: &Path) -> String {
    let path = file.to_string_lossy();
    let prefix = if path.starts_with('-') { "./" } else { "" };
    crate::util::system::command_line::quote(&format!("{prefix}{path}"))
}
