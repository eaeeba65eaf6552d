//! The opening book: scored moves for positions near the start, which `train --book` searched.
//!
//! It is text. After a header, each line has the moves that lead to a position (`-` for the
//! start), then that position's best moves with their scores in sixteenths of a disc.

use std::collections::HashMap;
use std::fmt::Write;
use std::sync::LazyLock;

use crate::board::{Discs, Move, Position, Score, Square};
use crate::eval::DISC;
use crate::game::Game;
use crate::random::Random;
use crate::search::Choice;

pub(crate) const HEADER: &str = "reversi book 1";

const BUILT_IN: &str = include_str!("book.txt");

/// A move is played if it is within this of the best: one disc.
const VARIETY: i32 = DISC;

/// Each position once, whichever way round it is reached.
#[derive(Default)]
pub(crate) struct Book {
    /// By canonical board: the canonical boards after its best moves, with those moves' scores.
    moves: HashMap<Discs, Vec<(Discs, i32)>>,
}

/// A line of a book that cannot be read.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {0} is not part of a version 1 book")]
pub(crate) struct BookError(usize);

impl Book {
    pub(super) fn built_in() -> &'static Self {
        static BOOK: LazyLock<Book> = LazyLock::new(|| Book::parse(BUILT_IN).unwrap_or_default());
        &BOOK
    }

    pub fn built_in_checksum() -> u32 {
        crc32fast::hash(BUILT_IN.as_bytes())
    }

    pub fn parse(text: &str) -> Result<Self, BookError> {
        let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines());
        let mut lines =
            lines.filter(|(_, line)| !matches!(line.trim().chars().next(), None | Some('#')));
        if !lines
            .next()
            .is_some_and(|(_, line)| line.trim().eq_ignore_ascii_case(HEADER))
        {
            return Err(BookError(1));
        }
        let mut book = Self::default();
        for (number, line) in lines {
            book.add_line(line).ok_or(BookError(number))?;
        }
        Ok(book)
    }

    /// Adds what [`Book::line`] wrote.
    pub fn add_line(&mut self, line: &str) -> Option<()> {
        let mut words = line.split_whitespace();
        let mut position = Position::START;
        for name in words.next()?.trim_start_matches('-').as_bytes().chunks(2) {
            position = position
                .play(str::from_utf8(name).ok()?.parse().ok()?)
                .ok()?;
        }
        let scored = |word: &str| {
            let (mv, score) = word.split_once(':')?;
            let child = position.play(mv.parse::<Square>().ok()?.into()).ok()?;
            Some((child.discs().canonical(), score.parse::<i16>().ok()?.into()))
        };
        let moves = words.map(scored).collect::<Option<_>>()?;
        self.moves.insert(position.discs().canonical(), moves);
        Some(())
    }

    /// The line for a game without passes and its scored moves.
    pub fn line(game: &Game, choices: &[Choice]) -> String {
        let mut line = game.transcript();
        if line.is_empty() {
            line.push('-');
        }
        for choice in choices {
            let score = choice.score.map_or(0.0, Score::value) * DISC as f32;
            let _ = write!(line, " {}:{}", choice.mv, score as i32);
        }
        line
    }

    pub fn len(&self) -> usize {
        self.moves.len()
    }

    /// A position's moves that the book has scored, each by the book's best play after it.
    pub fn scores(&self, position: Position) -> Option<Vec<(Square, i32)>> {
        let known = self.moves.get(&position.discs().canonical())?;
        let score = |square: Square| {
            let child = position.play(square.into()).ok()?.discs().canonical();
            let &(_, searched) = known.iter().find(|(board, _)| *board == child)?;
            Some((square, self.backed_up(child, searched)))
        };
        Some(position.legal_moves().iter().filter_map(score).collect())
    }

    /// The score of the move to `child`: by minimax where the book goes on, and else as searched.
    fn backed_up(&self, child: Discs, searched: i32) -> i32 {
        let replies = self.moves.get(&child).into_iter().flatten();
        let best = replies
            .map(|&(next, score)| self.backed_up(next, score))
            .max();
        best.map_or(searched, |best| -best)
    }

    pub(super) fn choose(&self, position: Position, random: &mut Random) -> Option<Choice> {
        let mut moves = self.scores(position)?;
        let best = moves.iter().map(|&(_, score)| score).max()?;
        moves.retain(|&(_, score)| score >= best - VARIETY);
        let (square, score) = moves[random.below(moves.len())];
        let mut choice =
            Choice::new(Move::Place(square)).with_score(Score::Discs(score as f32 / DISC as f32));
        choice.from_book = true;
        Some(choice)
    }
}
