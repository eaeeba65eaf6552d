//! The one kind of record that a book is made of.

use crate::board::kernel::Scalar;
use crate::board::{Discs, Move, Square};

/// A move in a position, as a file holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Entry {
    /// The mover's discs and the other's, in canonical form.
    own: u64,
    opp: u64,
    /// A square's index, [`PASS`] or [`NO_MOVE`]; or a move's code plus [`NO_RESULT`].
    pub code: u8,
    /// The level of the search that scored the move, plus [`LEAF`] if it is one.
    pub level: u8,
    /// The score for the mover, in sixteenths of a disc.
    score: i16,
    pub games: u32,
    pub wins: u32,
    pub draws: u32,
}

pub(crate) const PASS: u8 = 64;
/// The entry holds the position's own score, as at the end of a game.
pub(crate) const NO_MOVE: u8 = 65;
/// Marks the move that an Edax book gave as a position's best one outside the book.
pub(crate) const LEAF: u8 = 128;
/// What a stored level of 0 stands for: the file did not say. It ranks above every other, so that
/// such a score is never replaced.
pub(crate) const UNKNOWN_LEVEL: u8 = u8::MAX;
/// Marks an entry that only counts how many of a move's games have no result.
const NO_RESULT: u8 = 128;
const UNKNOWN: i16 = i16::MIN;

impl Entry {
    /// The board must be canonical.
    pub fn new(discs: Discs, code: u8) -> Self {
        Self {
            own: discs.own,
            opp: discs.opp,
            code,
            level: 0,
            score: UNKNOWN,
            games: 0,
            wins: 0,
            draws: 0,
        }
    }

    /// Makes the entry for a legal move on any board. Of moves that are mirror images, the first
    /// stands for all.
    pub fn of(discs: Discs, mv: Move) -> Self {
        let canonical = discs.canonical();
        let ways = (0..8).filter(|&way| discs.transformed(way) == canonical);
        let squares = ways.filter_map(|way| Some(mv.square()?.image(way).index() as u8));
        Self::new(canonical, squares.min().unwrap_or(PASS))
    }

    pub fn discs(&self) -> Discs {
        Discs {
            own: self.own,
            opp: self.opp,
        }
    }

    pub fn key(&self) -> (Discs, u8) {
        (self.discs(), self.code)
    }

    /// The entry that marks this one's games as having no result.
    #[must_use]
    pub fn without_result(self) -> Self {
        let code = self.code | NO_RESULT;
        Self { code, ..self }
    }

    /// How many of its games have no result, by the entries of its position.
    pub fn games_without_result(&self, entries: &[Self]) -> u32 {
        let count = entries.iter().find(|it| it.code == self.code | NO_RESULT);
        count.map_or(0, |it| it.games.min(self.games))
    }

    /// Whether it is a move or a position's own score, and so may have a score.
    pub fn takes_score(&self) -> bool {
        self.code < NO_RESULT
    }

    pub fn score(&self) -> Option<i32> {
        (self.score != UNKNOWN).then_some(self.score.into())
    }

    /// The level of the search behind its score, if it has a score.
    pub fn search_level(&self) -> Option<u8> {
        self.score().map(|_| match self.level & !LEAF {
            0 => UNKNOWN_LEVEL,
            level => level,
        })
    }

    #[must_use]
    pub fn scored(self, score: i32, level: u8) -> Self {
        Self {
            score: score.clamp(-i32::from(i16::MAX), i16::MAX.into()) as i16,
            level,
            ..self
        }
    }

    pub fn mv(&self) -> Option<Move> {
        match self.code {
            0..PASS => Some(Square::wrapping(self.code.into()).into()),
            PASS => Some(Move::Pass),
            _ => None,
        }
    }

    /// The canonical board after its move.
    pub fn child(&self) -> Option<Discs> {
        let discs = self.discs();
        Some(
            self.mv()?
                .square()
                .map_or(discs.passed(), |square| discs.play(Scalar, square))
                .canonical(),
        )
    }
}

/// A position's entries among sorted ones.
pub(crate) fn entries_at(entries: &[Entry], discs: Discs) -> &[Entry] {
    let rest = &entries[entries.partition_point(|entry| entry.discs() < discs)..];
    &rest[..rest
        .iter()
        .take_while(|entry| entry.discs() == discs)
        .count()]
}
