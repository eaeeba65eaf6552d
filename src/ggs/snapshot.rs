//! The body of a `join` or an `update`: numbered moves, the players with their clocks, and a board.
//! A `join` of a game in progress has the players and the board twice, first as they were at the start.

use std::time::Duration;

use super::message::Malformed;
use crate::board::{Move, Position};
use crate::notation::clock::{TimeControl, parse_time};
use crate::notation::formats::ggf;
use crate::notation::{Decimal, Note, parse_position};
use crate::search::Clock;

pub(super) struct Snapshot {
    /// Black and White at the start, or as they are now if the message does not say.
    pub at_start: [Side; 2],
    pub sides: [Side; 2],
    pub start: Position,
    /// Each move with its number in the game, which counts passes.
    pub moves: Vec<(usize, Move, Note)>,
    pub position: Position,
}

#[derive(Clone)]
pub(super) struct Side {
    pub name: String,
    pub rating: Option<Decimal>,
    clock: String,
}

impl Snapshot {
    pub fn parse<'a>(lines: impl Iterator<Item = &'a str>) -> Result<Self, Malformed> {
        let (mut black, mut white) = (Vec::new(), Vec::new());
        let (mut moves, mut rows, mut positions) = (Vec::new(), String::new(), Vec::new());
        for line in lines {
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                [name, .., rating, "*)", clock] => black.push(Side::new(name, rating, clock)?),
                [name, .., rating, "O)", clock] => white.push(Side::new(name, rating, clock)?),
                [turn, "to", "move"] => {
                    let position = parse_position(&format!("{} {turn}", std::mem::take(&mut rows)));
                    positions.push(position.map_err(|_| Malformed("its board is not 8x8"))?);
                }
                // A game without moves shows a pass.
                ["0:", _] | [_, "move(s)"] | ["A", ..] | [] => {}
                [number, text] if number.ends_with(':') => {
                    let number = number.trim_end_matches(':').parse().ok();
                    let parsed = number.zip(ggf::parse_move(text).ok());
                    let (number, (mv, note)) = parsed.ok_or(Malformed("a move is unreadable"))?;
                    moves.push((number, mv, note));
                }
                [row, ref cells @ .., same] if row == same => rows.extend(cells.iter().copied()),
                _ => return Err(Malformed("a line is no move, clock or row of the board")),
            }
        }
        let both = |index: usize| Some([black.get(index)?.clone(), white.get(index)?.clone()]);
        let snapshot = || {
            Some(Self {
                start: *positions.first()?,
                position: *positions.last()?,
                at_start: both(0)?,
                sides: both(positions.len() - 1)?,
                moves,
            })
        };
        snapshot().ok_or(Malformed("it lacks a board or a player"))
    }
}

impl Side {
    fn new(name: &str, rating: &str, clock: &str) -> Result<Self, Malformed> {
        let initial = clock.trim_start_matches('-').split('/').next();
        (initial.and_then(parse_time)).ok_or(Malformed("a clock is unreadable"))?;
        Ok(Self {
            name: name.into(),
            rating: Decimal::parse(rating.trim_start_matches('(')),
            clock: clock.into(),
        })
    }

    pub fn time_control(&self) -> Option<TimeControl> {
        TimeControl::from_parts(self.clock.split('/')).filter(|_| !self.clock.starts_with('-'))
    }

    /// The time that it can count on. A running clock is `04:59,1:0/00:02,1:1/02:00,1:0`, and its
    /// increment is added in full after every move only if that part has no `N` and ends in `:1`.
    pub fn clock(&self) -> Clock {
        let time = self.time_control().unwrap_or_default();
        let rule = self
            .clock
            .split('/')
            .nth(1)
            .and_then(|it| it.split_once(','));
        match rule.is_none_or(|(_, rule)| rule.ends_with(":1") && !rule.starts_with('N')) {
            true => Clock::new(time.main, time.increment),
            false => Clock::new(time.main, Duration::ZERO),
        }
    }
}
