//! One game in play: its moves, its share of the clock, and its record at the end.

use std::time::{Duration, Instant};

use super::message::{GameId, Malformed};
use super::seat::{Question, Seat};
use super::snapshot::Snapshot;
use crate::board::{Color, Game, Move};
use crate::engine::Fault;
use crate::notation::formats::ggf;
use crate::notation::record::FORFEIT_MARGIN;
use crate::notation::{Note, Record, Termination};
use crate::search::{Choice, Clock, Clocks, Stop};
use crate::tournament::run::referee;

/// Time that the player is never offered, for one stall of the network or of this machine.
const RESERVE: Duration = Duration::from_secs(2);
/// The least delay to expect on each move, which is about a round trip between continents.
const MIN_LAG: Duration = Duration::from_millis(200);
/// What the player is offered when only the reserve is left.
const MIN_OFFER: Duration = Duration::from_millis(100);

pub(super) struct Table {
    id: GameId,
    pub record: Record,
    color: Color,
    clocks: [Clock; 2],
    pub seat: Seat,
    /// The seed, until the player has been told of the game.
    new_game: Option<u64>,
    turn: Turn,
    /// A running mean of the time that the server charges for a move beyond our thinking.
    lag: Duration,
    /// Our score, once the server has given it.
    pub score: Option<i32>,
    pub has_fatal_timeout: bool,
    pub fault: Option<Fault>,
}

enum Turn {
    Waiting,
    Thinking(Stop, Instant),
    /// We have answered, and the server has not echoed that yet.
    Answered(Note),
}

impl Table {
    pub fn new(id: GameId, record: Record, color: Color, seat: Seat, seed: u64) -> Self {
        Self {
            id,
            record,
            color,
            clocks: Default::default(),
            seat,
            new_game: Some(seed),
            turn: Turn::Waiting,
            lag: MIN_LAG,
            score: None,
            has_fatal_timeout: false,
            fault: None,
        }
    }

    /// Takes the server's account of the whole game.
    pub fn rejoin(&mut self, record: Record, snapshot: &Snapshot) {
        if record.game != self.record.game {
            self.end_turn();
            self.record = record;
        }
        self.clocks = snapshot.sides.each_ref().map(|side| side.clock());
    }

    /// Adds the latest move. If that does not lead to the board that came with it, nothing changes.
    pub fn update(&mut self, snapshot: &Snapshot) -> Result<(), Malformed> {
        let mut record = self.record.clone();
        replay(&mut record, snapshot)?;
        if record.game == self.record.game {
            return Err(Malformed("it holds no move"));
        }
        if let Turn::Answered(own) = self.end_turn()
            && let Some(echo) = record.notes.as_mut().and_then(|notes| notes.last_mut())
        {
            if let Some((charged, thought)) = echo.time.zip(own.time) {
                self.lag = (self.lag * 3 + charged.saturating_sub(thought)) / 4;
            }
            // The echo has no depth, and leaves out a score of zero.
            (echo.score, echo.depth, echo.nodes) = (own.score, own.depth, own.nodes);
        }
        self.rejoin(record, snapshot);
        Ok(())
    }

    fn end_turn(&mut self) -> Turn {
        if let Turn::Thinking(stop, _) = &self.turn {
            stop.stop();
        }
        std::mem::replace(&mut self.turn, Turn::Waiting)
    }

    /// Sets the player thinking if it is our turn. Returns the command for a pass that is forced.
    pub fn take_turn(&mut self) -> Option<String> {
        let position = self.record.game.position();
        let is_over = position.is_over() || self.score.is_some() || self.has_fatal_timeout;
        if is_over || position.turn() != self.color || !matches!(self.turn, Turn::Waiting) {
            return None;
        }
        if position.must_pass() {
            return self.answer(Ok(Choice::new(Move::Pass)));
        }
        let [black, white] = self.clocks;
        let mut clocks = Clocks { black, white };
        let own = clocks.of_mut(self.color);
        let moves_left = position.empty_squares().len() as u32 / 2 + 1;
        let reserve = RESERVE + self.lag.max(MIN_LAG) * moves_left;
        own.remaining = own.remaining.saturating_sub(reserve).max(MIN_OFFER);
        let stop = Stop::default();
        self.turn = Turn::Thinking(stop.clone(), Instant::now());
        let _ = self.seat.send(Some(Question {
            id: self.id,
            game: self.record.game.clone(),
            clocks,
            new_game: self.new_game.take(),
            stop,
        }));
        None
    }

    /// Returns the command that plays the player's choice, or `None` if it has failed to make one.
    pub fn answer(&mut self, choice: Result<Choice, Fault>) -> Option<String> {
        let thought = match self.end_turn() {
            Turn::Thinking(_, since) => since.elapsed(),
            _ => Duration::ZERO,
        };
        self.turn = Turn::Answered(Note::EMPTY);
        let choice = choice.map_err(|fault| self.fault = Some(fault)).ok()?;
        let mut note = referee::note(&choice, thought);
        // The server refuses the whole move if its score is out of range.
        note.score = note.score.filter(|score| score.value().abs() < 999.0);
        let score = note.score.map(|score| format!("{:.2}", score.value()));
        self.turn = Turn::Answered(note);
        Some(format!(
            "play {} {}/{}/{:.2}",
            self.id,
            ggf::spell(choice.mv),
            score.unwrap_or_default(),
            thought.as_secs_f64()
        ))
    }

    /// The record, with the server's result even where the board says otherwise.
    pub fn finished_record(&self) -> Record {
        let mut record = self.record.clone();
        let on_board = record.game.margin();
        let stated = self.score.map(|score| score * self.color.sign());
        record.margin = stated.or(on_board);
        let is_total = record.margin.map(i32::abs) == Some(FORFEIT_MARGIN);
        record.termination = match &self.fault {
            _ if self.has_fatal_timeout => Termination::Timeout,
            _ if on_board.is_some() && on_board == record.margin => Termination::Normal,
            Some(fault) => fault.termination(),
            None if is_total => Termination::Resign,
            // The winner on the board had overstepped its initial time.
            None if on_board.is_some() => Termination::Timeout,
            None => Termination::Unfinished,
        };
        let fault = self.fault.as_ref().filter(|&it| *it != Fault::Resign);
        record.cause = fault.map(Fault::to_string);
        record.date = Some(jiff::Timestamp::now().strftime("%Y.%m.%d").to_string());
        record
    }
}

impl Drop for Table {
    fn drop(&mut self) {
        self.end_turn();
    }
}

/// The game that a `join` shows.
pub(super) fn read_record(snapshot: &Snapshot) -> Result<Record, Malformed> {
    let [black, white] = &snapshot.sides;
    let mut record = Record::new(
        &black.name,
        &white.name,
        Game::from_position(snapshot.start),
    );
    record.event = Some("GGS".into());
    for (tag, side) in [("BlackElo", black), ("WhiteElo", white)] {
        let rating = side.rating.map(|it| (tag.into(), it.value().to_string()));
        record.tags.extend(rating);
    }
    record.clocks = snapshot.at_start.each_ref().map(|side| side.time_control());
    if snapshot.moves.is_empty() {
        // The mover's clock is running, so its setting is known only if it looks like the other's.
        let turn = snapshot.start.turn();
        let [own, other] = [turn, !turn].map(|color| snapshot.sides[color as usize].clock());
        let is_alike = own.remaining.abs_diff(other.remaining) <= Duration::from_secs(1);
        record.clocks[turn as usize] = record.clocks[!turn as usize].filter(|_| is_alike);
    }
    replay(&mut record, snapshot).map(|()| record)
}

fn replay(record: &mut Record, snapshot: &Snapshot) -> Result<(), Malformed> {
    for (number, mv, note) in &snapshot.moves {
        let played = record.game.play(*mv);
        if played.is_err() || record.game.plies().len() != *number {
            return Err(Malformed("a move is illegal or out of order"));
        }
        let notes = record.notes.get_or_insert_default();
        notes.resize(number - 1, Note::EMPTY);
        notes.push(note.clone());
    }
    let is_same = record.game.position() == snapshot.position;
    (is_same.then_some(())).ok_or(Malformed("its moves do not lead to its board"))
}
