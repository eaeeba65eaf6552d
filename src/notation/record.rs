//! A game as files hold it.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use super::clock::TimeControl;
use super::{Note, Place, Problem, Warnings};
use crate::board::{Color, Game, Move, MoveListError, ParseError};

/// The margin of a game that was forfeited or resigned with no score given: every square.
pub(crate) const FORFEIT_MARGIN: i32 = 64;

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
    /// The winner of a game whose margin is not known.
    pub(crate) named_winner: Option<Color>,
    /// Black's and White's clocks at the start.
    pub(crate) clocks: [Option<TimeControl>; 2],
    /// Further facts, such as `Site` and `Round`, under the names of PGN's tags.
    pub(crate) tags: BTreeMap<String, String>,
    /// A comment on the game as a whole, or one that introduces a variation.
    pub(crate) comment: Option<String>,
    /// The note for each ply, up to the last ply that has one.
    pub(crate) notes: Option<Vec<Note>>,
    /// The number of [imposed moves](Self::imposed_moves), where the notes do not tell it.
    pub(crate) imposed: Option<usize>,
    /// Other lines of play, each with only its moves from the start, its notes and its comment.
    pub(crate) variations: Vec<Record>,
    /// If this is a position from a game, the move that was played in it.
    pub played: Option<Move>,
    /// The `game` field of a line of JSON or CSV.
    pub(crate) game_field: Option<serde_json::Value>,
    /// Tells the games of one match from those of any other.
    pub(crate) match_id: Option<String>,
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
    /// The referee solved the game, and the margin is that of perfect play.
    Adjudicated,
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

    /// Marks the game as lost by one side, with a margin of 64, for a reason other than the discs.
    #[must_use]
    pub fn forfeited(mut self, loser: Color, termination: Termination) -> Self {
        self.margin = Some(-loser.sign() * FORFEIT_MARGIN);
        self.termination = termination;
        self
    }

    /// Black's margin as a label for the game's positions. A forfeit gives none, since its margin says
    /// nothing of them. WTHOR records a forfeit as an unfinished game that was won by 64.
    pub fn label(&self) -> Option<i32> {
        let is_forfeit = match self.termination {
            Termination::Unfinished => {
                self.margin.map(i32::abs) == Some(FORFEIT_MARGIN) && !self.game.plies().is_empty()
            }
            other => other.is_forfeit(),
        };
        self.game.margin().or(self.margin.filter(|_| !is_forfeit))
    }

    /// For a position, the `game` field of its line, as JSON. It names the game that the position is from.
    pub fn source_game(&self) -> Option<String> {
        self.game_field().map(ToString::to_string)
    }

    pub(crate) fn game_field(&self) -> Option<&serde_json::Value> {
        self.game_field
            .as_ref()
            .filter(|_| self.game.plies().is_empty())
    }

    /// The side that won; `None` for a draw or an unknown result.
    pub fn winner(&self) -> Option<Color> {
        match self.margin {
            Some(1..) => Some(Color::Black),
            Some(0) => None,
            Some(_) => Some(Color::White),
            None => self.named_winner,
        }
    }

    pub(crate) fn name(&self, side: Color) -> &str {
        [&self.black, &self.white][side as usize]
    }

    /// The number of moves at the start that the players were given, such as a match's opening.
    pub(crate) fn imposed_moves(&self) -> usize {
        self.imposed.unwrap_or_else(|| self.moves_before_clock())
    }

    /// Takes a file's number of imposed moves, once the record has its moves and notes.
    pub(super) fn impose(&mut self, moves: Option<usize>, warnings: &mut Warnings) {
        match moves.filter(|&moves| moves != self.moves_before_clock()) {
            Some(moves) if moves > self.game.squares().count() => warnings.add(format!(
                "the opening of {moves} moves is longer than the game, and is left out"
            )),
            moves => self.imposed = moves.or(self.imposed),
        }
    }

    /// The number of moves without notes, if they come first and all the later ones are timed.
    fn moves_before_clock(&self) -> usize {
        let plies = self.game.plies().iter().enumerate();
        let placed = plies.filter(|(_, ply)| ply.mv != Move::Pass);
        let notes = placed.map(|(number, _)| self.note(number));
        let first = notes.clone().position(|note| *note != Note::EMPTY);
        let is_timed = |&first: &usize| notes.skip(first).all(|note| note.time.is_some());
        first.filter(is_timed).unwrap_or(0)
    }

    /// Black's and White's clocks as they stand after the last move.
    pub(crate) fn clocks_at_end(&self) -> [Option<TimeControl>; 2] {
        let mut clocks = self.clocks;
        for (number, ply) in self.game.plies().iter().enumerate() {
            if let Some(clock) = &mut clocks[ply.before.turn() as usize] {
                clock.spend(self.note(number).time);
            }
        }
        clocks
    }

    /// The note on a ply, which is empty if it has none.
    pub(crate) fn note(&self, ply: usize) -> &Note {
        self.notes
            .as_ref()
            .and_then(|notes| notes.get(ply))
            .unwrap_or(const { &Note::EMPTY })
    }

    /// Adds to the note on the latest ply or, before the first, to the comment on the game.
    pub(super) fn annotate(&mut self, note: Note) {
        match self.game.plies().len().checked_sub(1) {
            Some(ply) => self.annotate_ply(ply, note),
            None => self.add_comment(&note.to_string()),
        }
    }

    pub(super) fn annotate_ply(&mut self, ply: usize, note: Note) {
        if note != Note::EMPTY {
            let notes = self.notes.get_or_insert_default();
            notes.resize(notes.len().max(ply + 1), Note::EMPTY);
            notes[ply].add(note);
        }
    }

    /// Adds to the comment on the game.
    pub(super) fn add_comment(&mut self, text: &str) {
        super::note::append(&mut self.comment, text);
    }

    /// Sets the result from what a file states. The rules overrule it, unless someone ended the game.
    pub(super) fn with_result(mut self, termination: Termination, margin: Option<i32>) -> Self {
        (self.termination, self.margin) = match self.game.margin() {
            _ if termination.is_declared() => (termination, margin),
            Some(played_out) => (Termination::Normal, Some(played_out)),
            None => (Termination::Unfinished, margin),
        };
        self
    }
}

impl Termination {
    const NAMES: [(&str, Self); 7] = [
        ("normal", Self::Normal),
        ("timeout", Self::Timeout),
        ("crash", Self::Crash),
        ("illegal", Self::Illegal),
        ("resign", Self::Resign),
        ("unfinished", Self::Unfinished),
        ("adjudicated", Self::Adjudicated),
    ];

    /// Whether something other than the discs decided the game.
    pub fn is_forfeit(self) -> bool {
        self.is_declared() && self != Self::Adjudicated
    }

    /// Whether a player or the referee ended the game, so that its moves do not tell the result.
    pub(crate) fn is_declared(self) -> bool {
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
        let expected =
            "a termination (normal, timeout, crash, illegal, resign, unfinished or adjudicated)";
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
