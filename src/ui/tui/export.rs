//! Finished games as GGF, which holds the players' names and any starting position on one line.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::mode::Mode;
use crate::board::Game;
use crate::notation::{Format, Record};
use crate::util::output;

pub(super) fn append(path: &Path, game: &Game, mode: &Mode) -> io::Result<()> {
    let record = Record::new(mode.black.to_string(), mode.white.to_string(), game.clone());
    // A file whose last line has no end would swallow the game.
    let is_unterminated = path.is_file() && fs::read(path)?.last().is_some_and(|&it| it != b'\n');
    let gap = if is_unterminated { "\n" } else { "" };
    output::append(
        path,
        format!("{gap}{}", record.to_text(Format::Ggf)).as_bytes(),
    )
}

/// Writes to the first of `reversi-1.ggf`, `reversi-2.ggf` ... that is not in the current folder
/// yet, and gives its name.
pub(super) fn create(game: &Game, mode: &Mode) -> io::Result<String> {
    let mut number = 1;
    loop {
        let name = format!("reversi-{number}.ggf");
        match File::create_new(&name) {
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => number += 1,
            created => {
                return created
                    .and_then(|_| append(Path::new(&name), game, mode))
                    .map(|()| name);
            }
        }
    }
}
