//! Edax's `book.dat`. A position there has *links*, the moves to other positions of the book, and
//! one *leaf*, the best of the other moves.

use std::io::{self, BufRead, ErrorKind, Write};

use crate::board::kernel::{Kernel, Scalar};
use crate::board::{Color, Discs, Move, Position, Squares};
use crate::book::entry::{Entry, LEAF, NO_MOVE, PASS, UNKNOWN_LEVEL};
use crate::book::error::BookProblem;
use crate::book::table::Table;
use crate::eval::DISC;

pub(crate) const MAGIC: [u8; 8] = *b"XADEKOOB";
const VERSION: u8 = 4;
const HEADER_BYTES: usize = 42;
/// A position's bytes before its links.
const FIXED_BYTES: usize = 40;
/// Stands for no score.
const UNSCORED: i8 = -127;
/// What Edax takes a search's score to be wrong by, in the midgame and near the end.
const ERRORS: [u8; 2] = [2, 1];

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
            format!("more follows the {count} positions that the header tells of"),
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

/// What Edax's format had no place for.
#[derive(Default)]
pub(crate) struct LeftOut {
    pub unscored_positions: usize,
    pub moves: usize,
}

/// Edax works out each position's bounds and counts of lines again when it changes the book.
pub(crate) fn write(table: &Table, out: &mut impl Write) -> io::Result<LeftOut> {
    let scored = || table.scored_positions(0);
    let count = scored().count();
    let level = highest_level(table.entries());
    let empties = scored()
        .map(|entries| entries[0].discs().empties())
        .min()
        .unwrap_or(60);
    // The date is 2000-01-01, so that the same book is always the same file.
    out.write_all(
        &[
            &MAGIC[..],
            &[VERSION, 4],
            &2000_u16.to_le_bytes(),
            &[1, 1, 0, 0, 0, 0],
        ]
        .concat(),
    )?;
    let options = [
        level.into(),
        empties,
        ERRORS[0].into(),
        ERRORS[1].into(),
        0,
        count as u32,
    ];
    out.write_all(bytemuck::bytes_of(&options))?;
    let mut left_out = LeftOut {
        unscored_positions: table.positions().count() - count,
        moves: 0,
    };
    for entries in scored() {
        left_out.moves += write_position(table, entries, out)?;
    }
    Ok(left_out)
}

/// Gives the number of moves that it left out.
fn write_position(table: &Table, entries: &[Entry], out: &mut impl Write) -> io::Result<usize> {
    let discs = entries[0].discs();
    let is_link = |entry: &Entry| {
        entry.level < LEAF && entry.child().and_then(|child| table.best(child)).is_some()
    };
    let mut moves: Vec<_> = entries
        .iter()
        .copied()
        .filter(|entry| entry.code != NO_MOVE && entry.score().is_some())
        .collect();
    moves.sort_by_key(|entry| std::cmp::Reverse(entry.score()));
    let (mut links, others): (Vec<_>, Vec<_>) = moves.iter().partition(|entry| is_link(entry));
    let legal = Squares(Scalar.moves(discs));
    if moves.iter().all(|entry| entry.level < LEAF) {
        links = links
            .iter()
            .flat_map(|link| with_mirror_images(link, legal.clone()))
            .collect();
    }
    // Edax wants a leaf unless every move is a link, so the worst link may have to serve as one.
    let leaf = others
        .first()
        .copied()
        .or_else(|| (links.len() < legal.len()).then(|| links.pop())?);
    let whole = |entry: &Entry| (entry.score().unwrap_or(0) as f32 / DISC as f32).round() as i8;
    let own_score = entries.last().filter(|entry| entry.code == NO_MOVE);
    let value = own_score.or(moves.first()).map_or(0, whole);
    let error = i16::from(ERRORS[0]);
    let level = highest_level(entries);

    out.write_all(bytemuck::bytes_of(&[discs.own, discs.opp, 0, 0]))?;
    out.write_all(bytemuck::bytes_of(
        &[0, -error, error].map(|off| off + i16::from(value)),
    ))?;
    out.write_all(&[links.len() as u8, level])?;
    for link in links.iter().chain(&leaf) {
        out.write_all(&[whole(link) as u8, link.code])?;
    }
    if leaf.is_none() {
        out.write_all(&[
            if moves.is_empty() { value } else { UNSCORED } as u8,
            NO_MOVE,
        ])?;
    }
    Ok(others.len().saturating_sub(1)
        + entries
            .iter()
            .filter(|entry| entry.score().is_none())
            .count())
}

/// 0 if none is known.
fn highest_level(entries: &[Entry]) -> u8 {
    let levels = entries.iter().filter_map(Entry::search_level);
    levels
        .filter(|&level| level != UNKNOWN_LEVEL)
        .max()
        .unwrap_or(0)
}

/// An entry that stands for mirror images of its move, as one for each.
fn with_mirror_images(entry: &Entry, legal: Squares) -> Vec<Entry> {
    let stands_for = |&square: &_| Entry::of(entry.discs(), Move::Place(square)).code == entry.code;
    let images = legal
        .filter(stands_for)
        .map(|square| Entry::new(entry.discs(), square.index() as u8));
    let images = images.map(|image| image.scored(entry.score().unwrap_or(0), entry.level));
    images
        .chain((entry.code == PASS).then_some(*entry))
        .collect()
}
