//! Writes a book in Edax's format.

use std::cmp::Reverse;
use std::io::{self, Write};

use super::{MAGIC, VERSION};
use crate::board::kernel::{Kernel, Scalar};
use crate::board::{Move, Squares};
use crate::book::entry::{Entry, LEAF, NO_MOVE, PASS, UNKNOWN_LEVEL};
use crate::book::table::Table;
use crate::eval::DISC;

/// Stands for no score.
const UNSCORED: i8 = -127;

/// What Edax takes a search's score to be wrong by, in the midgame and near the end.
const ERRORS: [u8; 2] = [2, 1];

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
    let level = highest_level(table.entries()).into();
    let empties = scored().map(|entries| entries[0].discs().empties());
    let min_empties = empties.min().unwrap_or(60);
    let [midgame_error, endgame_error] = ERRORS.map(u32::from);

    out.write_all(&MAGIC)?;
    out.write_all(&[VERSION, 4])?;
    // The date is 2000-01-01, so that the same book is always the same file.
    out.write_all(&2000_u16.to_le_bytes())?;
    out.write_all(&[1, 1, 0, 0, 0, 0])?;
    let options = [level, min_empties, midgame_error, endgame_error, 0];
    out.write_all(bytemuck::bytes_of(&options))?;
    out.write_all(bytemuck::bytes_of(&(count as u32)))?;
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
    let entries = &entries[..entries.partition_point(Entry::takes_score)];
    let discs = entries[0].discs();
    let is_link = |entry: &Entry| {
        entry.level < LEAF && entry.child().and_then(|child| table.best(child)).is_some()
    };
    let mut moves = entries.to_vec();
    moves.retain(|entry| entry.score().is_some());
    let unscored = entries.len() - moves.len();
    moves.retain(|entry| entry.code != NO_MOVE);
    moves.sort_by_key(|entry| Reverse(entry.score()));
    let (mut links, others): (Vec<_>, Vec<_>) = moves.iter().partition(|entry| is_link(entry));
    let legal = Squares(Scalar.moves(discs));
    if moves.iter().all(|entry| entry.level < LEAF) {
        let images = |link| with_mirror_images(link, legal.clone());
        links = links.iter().flat_map(images).collect();
    }
    // Edax wants a leaf unless every move is a link, so the worst link may have to serve as one.
    let leaf = match others.first() {
        None if links.len() < legal.len() => links.pop(),
        best_other => best_other.copied(),
    };
    let in_discs = |entry: &Entry| (entry.score().unwrap_or(0) as f32 / DISC as f32).round() as i8;
    let own_score = entries.last().filter(|entry| entry.code == NO_MOVE);
    let value = own_score.or(moves.first()).map_or(0, in_discs);
    let error = i16::from(ERRORS[0]);
    let value_and_bounds = [0, -error, error].map(|offset| i16::from(value) + offset);

    out.write_all(bytemuck::bytes_of(&[discs.own, discs.opp, 0, 0]))?;
    out.write_all(bytemuck::bytes_of(&value_and_bounds))?;
    out.write_all(&[links.len() as u8, highest_level(entries)])?;
    for link in links.iter().chain(&leaf) {
        out.write_all(&[in_discs(link) as u8, link.code])?;
    }
    if leaf.is_none() {
        let score = if moves.is_empty() { value } else { UNSCORED };
        out.write_all(&[score as u8, NO_MOVE])?;
    }
    Ok(others.len().saturating_sub(1) + unscored)
}

/// The highest known level among the entries, or 0.
fn highest_level(entries: &[Entry]) -> u8 {
    let levels = entries.iter().filter_map(Entry::search_level);
    let known = levels.filter(|&level| level != UNKNOWN_LEVEL);
    known.max().unwrap_or(0)
}

/// Expands an entry into one for each mirror image of its move.
fn with_mirror_images(entry: &Entry, legal: Squares) -> Vec<Entry> {
    if entry.code == PASS {
        return vec![*entry];
    }
    let (discs, score) = (entry.discs(), entry.score().unwrap_or(0));
    let squares = legal.filter(|&square| Entry::of(discs, Move::Place(square)).code == entry.code);
    let images = squares.map(|square| Entry::new(discs, square.index() as u8));
    images.map(|it| it.scored(score, entry.level)).collect()
}
