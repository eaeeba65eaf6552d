//! Our own format, version 1, which `train --book` writes.
//!
//! After a header, each line has the moves that lead to a position (`-` for the start), then that
//! position's best moves with their scores in sixteenths of a disc.

#[cfg(feature = "cli")]
pub(crate) mod writer;

use crate::board::{Game, Move};
use crate::book::entry::Entry;
use crate::book::error::BookProblem;
use crate::book::table::Table;

pub(crate) const HEADER: &str = "reversi book 1";
/// A comment that starts with this names the level and the weights behind the scores that follow.
pub(crate) const PROVENANCE_PREFIX: &str = "# level ";

pub(crate) fn read(text: &str) -> Result<Table, BookProblem> {
    read_at_level(text, 0)
}

/// The scores are taken to be of `level` until a comment names another.
pub(crate) fn read_at_level(text: &str, mut level: u8) -> Result<Table, BookProblem> {
    let lines = text
        .trim_start_matches('\u{feff}')
        .split_inclusive('\n')
        .flat_map(|line| line.trim_end().split('\r'));
    let (mut entries, mut has_begun) = (Vec::new(), false);
    for (number, line) in (1..).zip(lines.map(str::trim)) {
        if let Some(provenance) = line.strip_prefix(PROVENANCE_PREFIX) {
            level = provenance
                .split(',')
                .next()
                .and_then(|it| it.parse().ok())
                .map_or(0, |it: u8| it.min(60));
        } else if line.is_empty() || line.starts_with('#') {
            continue;
        } else if has_begun {
            entries.extend(read_line(line, level).ok_or(BookProblem::AtLine(
                number,
                "this is not part of a version 1 book",
            ))?);
        } else if line.eq_ignore_ascii_case(HEADER) {
            has_begun = true;
        } else {
            break;
        }
    }
    if !has_begun {
        return Err(BookProblem::at(
            0,
            "this is not an opening book in our format or in Edax's",
        ));
    }
    let mut table = Table::new(entries);
    table.back_up();
    Ok(table)
}

fn read_line(line: &str, level: u8) -> Option<Vec<Entry>> {
    let (mut words, mut game) = (line.split_whitespace(), Game::new());
    for name in words.next()?.trim_start_matches('-').as_bytes().chunks(2) {
        game.play(str::from_utf8(name).ok()?.parse().ok()?).ok()?;
    }
    let mut position = game.position();
    let mut entries = Vec::new();
    if let Ok(passed) = position.play(Move::Pass) {
        entries.push(Entry::of(position.discs(), Move::Pass));
        position = passed;
    }
    for word in words {
        let (mv, score) = word.split_once(':')?;
        let mv = mv.parse().ok().filter(|&mv| position.play(mv).is_ok())?;
        entries
            .push(Entry::of(position.discs(), mv).scored(score.parse::<i16>().ok()?.into(), level));
    }
    Some(entries)
}
