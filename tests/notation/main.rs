//! Game files, through `convert` and the library's reader.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/mutate.rs"]
mod mutate;

mod faults;
mod properties;
mod reading;
mod wthor;

use std::io::Cursor;

use reversi::{Reader, Record};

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
