//! A game as files hold it.

use std::fmt;
use std::str::FromStr;

use super::{Place, Problem, ggf, jsonl, pgn, sgf, text};
use crate::board::{Color, Move, ParseError};
use crate::game::{Game, MoveListError};

/// The margin of a game that was forfeited or resigned with no score given: every square.
pub(super) const FORFEIT_MARGIN: i32 = 64;

/// A game with its players and its result. A position is a record without moves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The game's number in its match, from 0.
    pub index: Option<u64>,
    /// Black's name; empty if it is not known.
    pub black: String,
    /// White's name; empty if it is not known.
    pub white: String,
    /// The starting position and the moves.
    pub game: Game,
    /// Black's margin: by the rules if the game ended normally, and otherwise as it was recorded.
    pub margin: Option<i32>,
    /// How the game ended.
    pub termination: Termination,
    /// What the side that forfeited did, in words.
    pub cause: Option<String>,
    /// The tournament or the server.
    pub event: Option<String>,
    /// The date or the year, as the file spells it.
    pub date: Option<String>,
    /// The exact scores that an OBF line gives for moves, for the side to move, best first.
    pub scores: Vec<(Move, i32)>,
    /// Where the record was read.
    pub place: Place,
}

/// How a game ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Termination {
    /// Neither side could move.
    Normal,
    /// The loser ran out of time.
    Timeout,
    /// The loser's program died, or broke its protocol.
    Crash,
    /// The loser made an illegal move.
    Illegal,
    /// The loser gave up.
    Resign,
    /// The record stops before the end, and does not say why.
    #[default]
    Unfinished,
}

/// A way to write records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A JSON object on a line, as in a match's `games.jsonl`.
    Jsonl,
    /// The moves alone on a line, or the position and its scores.
    Text,
    /// The format of the Generic Game Server and NBoard.
    Ggf,
    /// The format of Quarry.
    Sgf,
    /// Othello PGN, as Edax has it.
    Pgn,
}

impl Record {
    /// The record of a game, which has ended normally or is unfinished.
    pub fn new(black: impl Into<String>, white: impl Into<String>, game: Game) -> Self {
        let record = Self {
            black: black.into(),
            white: white.into(),
            game,
            ..Self::default()
        };
        record.with_result(Termination::Normal, None)
    }

    /// The same game, lost by one side for a reason other than the discs, with a margin of 64.
    #[must_use]
    pub fn forfeited(mut self, loser: Color, termination: Termination) -> Self {
        self.margin = Some(-loser.sign() * FORFEIT_MARGIN);
        self.termination = termination;
        self
    }

    /// The side that won; `None` for a draw or an unknown result.
    pub fn winner(&self) -> Option<Color> {
        match self.margin?.signum() {
            1 => Some(Color::Black),
            -1 => Some(Color::White),
            _ => None,
        }
    }

    /// The record in a format, with a newline at its end.
    pub fn to_text(&self, format: Format) -> String {
        let mut written = match format {
            Format::Jsonl => jsonl::write(self),
            Format::Text => text::write(self),
            Format::Ggf => ggf::write(self),
            Format::Sgf => sgf::write(self),
            Format::Pgn => pgn::write(self),
        };
        written.push('\n');
        written
    }

    /// Sets the result from what a file states. The rules overrule it, unless it is a forfeit.
    pub(super) fn with_result(mut self, termination: Termination, margin: Option<i32>) -> Self {
        (self.termination, self.margin) = match self.game.margin() {
            _ if termination.is_forfeit() => (termination, margin),
            Some(played_out) => (Termination::Normal, Some(played_out)),
            None => (Termination::Unfinished, margin),
        };
        self
    }
}

impl Termination {
    const NAMES: [(&str, Self); 6] = [
        ("normal", Self::Normal),
        ("timeout", Self::Timeout),
        ("crash", Self::Crash),
        ("illegal", Self::Illegal),
        ("resign", Self::Resign),
        ("unfinished", Self::Unfinished),
    ];

    /// Whether something other than the discs decided the game.
    pub fn is_forfeit(self) -> bool {
        !matches!(self, Self::Normal | Self::Unfinished)
    }

    pub(crate) fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }
}

impl fmt::Display for Termination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Termination {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut names = Self::NAMES.iter();
        let named = names.find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
        let expected = "a termination (normal, timeout, crash, illegal, resign or unfinished)";
        named
            .map(|&(_, termination)| termination)
            .ok_or_else(|| ParseError::new(text, expected))
    }
}

/// Plays the `number`th move of a file's game, which the file may attribute to a side.
pub(super) fn replay(
    game: &mut Game,
    number: usize,
    side: Option<Color>,
    mv: Move,
) -> Result<(), Problem> {
    // Many programs close a game with a pass for each side.
    if mv == Move::Pass && game.position().is_over() {
        return Ok(());
    }
    game.play(mv)
        .map_err(|cause| MoveListError { number, mv, cause })?;
    let mover = !game.position().turn();
    match side {
        Some(side) if side != mover => Err(Problem::Syntax(format!(
            "move {number} ({mv}): it is given to {side}, but {mover} is to move"
        ))),
        _ => Ok(()),
    }
}

/// Plays a file's list of moves.
pub(super) fn replay_all(game: &mut Game, moves: Vec<Move>) -> Result<(), Problem> {
    let mut numbered = (1..).zip(moves);
    numbered.try_for_each(|(number, mv)| replay(game, number, None, mv))
}

/// A margin as files write it, such as `+4.000`, to the nearest disc.
pub(super) fn parse_margin(text: &str) -> Option<i32> {
    let margin: f32 = text.trim().parse().ok()?;
    (margin.abs() <= 64.0).then(|| margin.round() as i32)
}
