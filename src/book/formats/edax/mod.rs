//! Edax's `book.dat`. A position there has *links*, the moves to other positions of the book, and
//! one *leaf*, the best of the other moves.

#[cfg(feature = "cli")]
pub(crate) mod writer;

use std::io::{BufRead, ErrorKind};

use crate::board::{Color, Discs, Position};
use crate::book::entry::{Entry, LEAF, NO_MOVE, PASS};
use crate::book::error::BookProblem;
use crate::book::table::Table;
use crate::eval::DISC;

pub(crate) const MAGIC: [u8; 8] = *b"XADEKOOB";
const VERSION: u8 = 4;
const HEADER_BYTES: usize = 42;
/// A position's bytes before its links.
const FIXED_BYTES: usize = 40;

pub(crate) fn read(mut input: impl BufRead) -> Result<Table, BookProblem> {
    let mut offset = 0;
    let mut take = |bytes: &mut [u8], what: &dyn Fn() -> String| match input.read_exact(bytes) {
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => Err(BookProblem::at(
            offset,
            format!("the book is cut short in {}", what()),
        )),
        read => {
            offset += bytes.len() as u64;
            Ok(read.map(|()| offset - bytes.len() as u64)?)
        }
    };
    let mut header = [0; HEADER_BYTES];
    take(&mut header, &|| "its header".into())?;
    if header[8] != VERSION {
        return Err(BookProblem::at(
            8,
            format!(
                "the book is from Edax {}, and not Edax {VERSION}",
                header[8]
            ),
        ));
    }
    let count: u32 = bytemuck::pod_read_unaligned(&header[HEADER_BYTES - 4..]);
    let (mut entries, mut fixed, mut moves) = (Vec::new(), [0; FIXED_BYTES], [0; 512]);
    for number in 1..=count {
        let what = || format!("position {number} of {count}");
        let start = take(&mut fixed, &what)?;
        let moves = &mut moves[..2 * usize::from(fixed[38]) + 2];
        take(moves, &what)?;
        read_position(&fixed, moves.as_chunks().0, &mut entries)
            .map_err(|cause| BookProblem::at(start, format!("{} {cause}", what())))?;
    }
    match take(&mut [0], &String::new) {
        Ok(end) => Err(BookProblem::at(
            end,
            format!("more follows the {count} positions that the header announces"),
        )),
        Err(_) => Ok(Table::new(entries)),
    }
}

fn read_position(
    fixed: &[u8; FIXED_BYTES],
    moves: &[[u8; 2]],
    entries: &mut Vec<Entry>,
) -> Result<(), &'static str> {
    let [own, opp]: [u64; 2] = bytemuck::pod_read_unaligned(&fixed[..16]);
    let discs = Discs { own, opp };
    let level = match fixed[39] {
        level @ 0..=60 => level,
        // Egaroucid up to 7.8.0 writes this.
        u8::MAX => 0,
        _ => return Err("is damaged"),
    };
    let value = i32::from(i16::from_le_bytes([fixed[32], fixed[33]]));
    if own & opp != 0 || value.abs() > 127 {
        return Err("is damaged");
    }
    let position = Position::of(discs, Color::Black);
    let (canonical, symmetry) = position.canonical();
    let mut best = None;
    for (at, &[score, code]) in moves.iter().enumerate() {
        let (score, is_leaf) = (i32::from(score as i8), at + 1 == moves.len());
        let code = match Entry::new(discs, code).mv() {
            None if code == NO_MOVE && is_leaf => continue,
            Some(mv) if position.play(mv).is_ok() => mv
                .square()
                .map_or(PASS, |it| it.transformed(symmetry).index() as u8),
            _ => return Err("has an illegal move"),
        };
        let entry = Entry::new(canonical.discs(), code);
        entries.push(match score.abs() {
            0..=64 => entry.scored(score * DISC, level + if is_leaf { LEAF } else { 0 }),
            127 => entry,
            _ => return Err("has a score past 64"),
        });
        best = best.max(Some(score));
    }
    if best != Some(value) && value.abs() <= 64 {
        entries.push(Entry::new(canonical.discs(), NO_MOVE).scored(value * DISC, level));
    }
    Ok(())
}
