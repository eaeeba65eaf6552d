//! `reversi play` through the real binary: by pipes, and in a pseudo-terminal.
#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
pub mod common;
#[cfg(unix)]
mod engines;
mod lines;
mod manuals;
mod saves;
#[cfg(unix)]
mod screen;
#[cfg(unix)]
mod window;

use std::path::Path;

use reversi::{Color, Engine, Game, Level, Limits, Settings};
use serde_json::Value;

/// The moves of a list such as `f5d6`.
fn squares(moves: &str) -> impl Iterator<Item = &str> {
    (0..moves.len()).step_by(2).map(|at| &moves[at..at + 2])
}

#[cfg(unix)]
fn game(moves: &str) -> Game {
    let mut game = Game::new();
    let moves = squares(moves).map(|square| square.parse().unwrap());
    game.play_all(moves).unwrap();
    game
}

/// The one game that `minmax` plays against itself, which Black wins 42-22.
fn table_game() -> Game {
    let mut engine = Engine::new(Level::Minmax, Settings::default());
    while engine.go(&Limits::default()).is_ok() {}
    engine.game().clone()
}

/// One side's moves in [`table_game`], a line each.
fn table_moves(color: Color) -> String {
    let game = table_game();
    let own = game.plies().iter().filter(|ply| ply.before.turn() == color);
    let squares = own.filter_map(|ply| ply.mv.square());
    squares.map(|square| format!("{square}\n")).collect()
}

/// Best margin, streak, wins and losses against a level, as the data folder has them.
fn record(folder: &Path, level: &str) -> Option<[u64; 4]> {
    let text = std::fs::read_to_string(folder.join("records.json")).ok()?;
    let records: Value = serde_json::from_str(&text).unwrap();
    let record = records["levels"].get(level)?;
    Some(["best", "streak", "wins", "losses"].map(|field| record[field].as_u64().unwrap()))
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}
