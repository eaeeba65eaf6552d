//! Game files, through `convert` and the library's reader.
#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
pub mod common;
#[path = "../common/mutate.rs"]
mod mutate;
#[path = "../common/trees.rs"]
mod trees;

mod annotations;
mod books;
mod encodings;
mod faults;
mod noise;
mod other_programs;
mod pasted;
mod pipes;
mod positions;
mod properties;
mod reading;
mod selection;
mod tables;
mod variations;
mod wthor;

use std::io::Cursor;

use reversi::{Reader, Record};
use serde_json::Value;

use crate::common::{json_lines, run};

const TEXT: &str = include_str!("samples/games.txt");
const GGF: &str = include_str!("samples/games.ggf");
const SGF: &str = include_str!("samples/games.sgf");
const PGN: &str = include_str!("samples/games.pgn");
const OBF: &str = include_str!("samples/positions.obf");
const GOGUI: &str = include_str!("samples/gogui.sgf");
const JSONL_V1: &str = include_str!("samples/games-v1.jsonl");
const SAMPLES: [&str; 7] = [TEXT, GGF, SGF, OBF, GOGUI, JSONL_V1, PGN];

/// Each record of a file called `f`, or the message of its error.
fn read(bytes: impl Into<Vec<u8>>) -> Vec<Result<Record, String>> {
    match Reader::new("f", Cursor::new(bytes.into())) {
        Ok(reader) => reader.map(|read| read.map_err(|e| e.to_string())).collect(),
        Err(error) => vec![Err(error.to_string())],
    }
}

/// The records of a file that has no faults, without their places.
#[track_caller]
fn records(bytes: impl Into<Vec<u8>>) -> Vec<Record> {
    let mut records: Vec<_> = read(bytes).into_iter().collect::<Result<_, _>>().unwrap();
    records
        .iter_mut()
        .for_each(|record| record.place = Default::default());
    records
}

/// The games that `convert` finds, with exit code 0, and its warnings.
#[track_caller]
fn converted(input: impl AsRef<[u8]>) -> (Vec<Value>, String) {
    let outcome = run(&["convert", "-"], input);
    let warnings = outcome.stderr.clone();
    (json_lines(&outcome.success()), warnings)
}

/// The one game that `convert` finds without a word.
#[track_caller]
fn only_game(input: impl AsRef<[u8]>) -> Value {
    let (mut games, warnings) = converted(&input);
    let shown = String::from_utf8_lossy(input.as_ref());
    assert_eq!((games.len(), &*warnings), (1, ""), "{shown}: {games:?}");
    games.remove(0)
}

/// Some fields of an object, with spaces between them.
fn fields(game: &Value, names: &str) -> String {
    let shown = |name| {
        game[name]
            .as_str()
            .map_or(game[name].to_string(), str::to_owned)
    };
    names.split(' ').map(shown).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn rewritten(input: &str, format: &str) -> String {
    let outcome = run(&["convert", "-", "--to", format], input);
    assert_eq!(outcome.stderr, "", "{input}");
    outcome.success()
}
