//! Finished games as GGF, which holds the players' names and any starting position on one line.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use super::mode::Mode;
use crate::game::Game;
use crate::notation::{Format, Record};

fn write(mut file: File, game: &Game, mode: &Mode) -> io::Result<()> {
    let record = Record::new(mode.black.to_string(), mode.white.to_string(), game.clone());
    file.write_all(record.to_text(Format::Ggf).as_bytes())
}

pub(super) fn open(path: &Path) -> io::Result<File> {
    File::options().append(true).create(true).open(path)
}

pub(super) fn append(path: &Path, game: &Game, mode: &Mode) -> io::Result<()> {
    write(open(path)?, game, mode)
}

/// Writes to the first of `reversi-1.ggf`, `reversi-2.ggf` ... that is not in the current folder
/// yet, and gives its name.
pub(super) fn create(game: &Game, mode: &Mode) -> io::Result<String> {
    let mut number = 1;
    loop {
        let name = format!("reversi-{number}.ggf");
        match File::create_new(&name) {
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => number += 1,
            file => return write(file?, game, mode).map(|()| name),
        }
    }
}
