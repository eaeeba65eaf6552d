//! What the native protocol knows of a game besides the engine's own moves: the discs that have been
//! taken back, those that filled an empty centre, and a resignation.

use crate::board::{Bitboard, Color, Game, Move, NothingToUndo, Position, Square};
use crate::engine::Engine;
use crate::protocol::common::{Code, Refusal};

#[derive(Clone, Default)]
pub(super) struct History {
    /// After `setboard empty`: the first four discs, as far as they have come. The engine's game
    /// starts from the board that they make.
    placed: Option<Vec<Square>>,
    /// The moves that `redo` would play, in order, passes included.
    undone: Vec<Move>,
    /// The side that has resigned. `undo` and `redo` count that as one step after the last disc.
    resigned: Option<Color>,
    undone_resignation: Option<Color>,
}

impl History {
    pub fn from_empty(engine: &mut Engine, moves: &[Move]) -> Result<Self, Refusal> {
        let mut history = Self {
            placed: Some(Vec::new()),
            ..Self::default()
        };
        let mut game = Game::from_position(Position::EMPTY);
        history.play(&mut game, moves)?;
        engine.set_game(game);
        Ok(history)
    }

    pub fn is_placing(&self) -> bool {
        self.placed.as_ref().is_some_and(|placed| placed.len() < 4)
    }

    /// Every move so far, with the side that made it.
    fn moves(&self, game: &Game) -> Vec<(Color, Move)> {
        let sides = [Color::Black, Color::White].into_iter().cycle();
        let placed = sides.zip(self.placed.iter().flatten().map(|&square| square.into()));
        placed
            .chain(game.plies().iter().map(|ply| (ply.before.turn(), ply.mv)))
            .collect()
    }

    pub fn squares(&self, game: &Game) -> Vec<Square> {
        self.moves(game)
            .iter()
            .filter_map(|(_, mv)| mv.square())
            .collect()
    }

    /// Plays all of the moves or none.
    pub fn play(&mut self, game: &mut Game, moves: &[Move]) -> Result<(), Refusal> {
        let (mut placed, mut next) = (self.placed.clone(), game.clone());
        let mut rest = moves;
        while let (Some(placed), [mv, later @ ..]) =
            (placed.as_mut().filter(|it| it.len() < 4), rest)
        {
            let square = mv.square().ok_or_else(|| {
                Refusal::new(Code::Illegal, "nobody passes before the centre is full")
            })?;
            let position = next.position().place_in_centre(square);
            next = Game::from_position(
                position
                    .map_err(|cause| Refusal::new(Code::Illegal, format!("{square}: {cause}")))?,
            );
            placed.push(square);
            rest = later;
        }
        next.play_all(rest.iter().copied()).map_err(|mut error| {
            error.number += moves.len() - rest.len();
            error
        })?;
        (*game, self.placed) = (next, placed);
        self.forget_undone();
        Ok(())
    }

    fn forget_undone(&mut self) {
        self.undone.clear();
        self.undone_resignation = None;
    }

    pub fn resigned(&self) -> Option<Color> {
        self.resigned
    }

    pub fn resign(&mut self, side: Color) {
        self.resigned = Some(side);
        self.forget_undone();
    }

    /// Counts the steps since this side's last disc or its resignation, that one included.
    pub fn steps_since(&self, game: &Game, side: Color) -> Result<usize, NothingToUndo> {
        let discs = self
            .moves(game)
            .into_iter()
            .filter(|&(_, mv)| mv != Move::Pass);
        let steps = discs.map(|(mover, _)| mover).chain(self.resigned);
        Ok(steps.rev().position(|it| it == side).ok_or(NothingToUndo)? + 1)
    }

    /// Takes back some steps, and returns how many of them were discs.
    pub fn undo(&mut self, game: &mut Game, steps: usize) -> Result<usize, Refusal> {
        let resigned = self.resigned.filter(|_| steps > 0);
        let discs = steps - usize::from(resigned.is_some());
        let undone_resignation = resigned.or(self.undone_resignation);
        self.undo_discs(game, discs)?;
        self.resigned.take_if(|_| steps > 0);
        self.undone_resignation = undone_resignation;
        Ok(discs)
    }

    fn undo_discs(&mut self, game: &mut Game, discs: usize) -> Result<(), Refusal> {
        let Some(later) = discs.checked_sub(1) else {
            return Ok(());
        };
        let moves: Vec<_> = self.moves(game).into_iter().map(|(_, mv)| mv).collect();
        let first = (0..moves.len())
            .rev()
            .filter(|&at| moves[at] != Move::Pass)
            .nth(later);
        let (kept, taken) = moves.split_at(first.ok_or(NothingToUndo)?);
        let undone = [taken, &self.undone].concat();
        let start = self.placed.as_mut().map_or(game.start(), |placed| {
            placed.clear();
            Position::EMPTY
        });
        *game = Game::from_position(start);
        self.play(game, kept)?;
        self.undone = undone;
        Ok(())
    }

    /// Takes again steps that were taken back, each disc with the passes that went with it. Returns
    /// how many of them were discs.
    pub fn redo(&mut self, game: &mut Game, steps: usize) -> Result<usize, Refusal> {
        let starts = (0..self.undone.len()).filter(|&at| self.undone[at] != Move::Pass);
        let (mut undone, mut resignation) = (self.undone.clone(), self.undone_resignation);
        let resigned = resignation.take_if(|_| steps > starts.clone().count());
        let discs = steps - usize::from(resigned.is_some());
        let end = starts.chain([self.undone.len()]).nth(discs);
        let end =
            end.ok_or_else(|| Refusal::new(Code::Empty, "there are too few moves to redo"))?;
        self.play(game, &undone.drain(..end).collect::<Vec<_>>())?;
        (self.undone, self.undone_resignation) = (undone, resignation);
        self.resigned = self.resigned.or(resigned);
        Ok(discs)
    }
}

/// The discs that the last disc turned.
pub(super) fn last_flips(game: &Game) -> Bitboard {
    let mut plies = game.plies().iter().rev();
    plies
        .find_map(|ply| Some(ply.before.flips(ply.mv.square()?)))
        .unwrap_or_default()
}
