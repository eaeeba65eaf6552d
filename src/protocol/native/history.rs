//! What the native protocol knows of a game besides the engine's own moves: the discs that have been
//! taken back, and those that filled an empty centre.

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
}

impl History {
    pub fn from_empty(engine: &mut Engine, moves: &[Move]) -> Result<Self, Refusal> {
        let mut history = Self {
            placed: Some(Vec::new()),
            undone: Vec::new(),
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

    pub fn forget_undone(&mut self) {
        self.undone.clear();
    }

    /// Counts the discs played since this side's last one, that one included.
    pub fn discs_since(&self, game: &Game, side: Color) -> Result<usize, NothingToUndo> {
        let mut discs = self
            .moves(game)
            .into_iter()
            .rev()
            .filter(|&(_, mv)| mv != Move::Pass);
        Ok(discs
            .position(|(mover, _)| mover == side)
            .ok_or(NothingToUndo)?
            + 1)
    }

    pub fn undo(&mut self, game: &mut Game, discs: usize) -> Result<(), Refusal> {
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

    /// Plays discs that were taken back, each with the passes that went with it.
    pub fn redo(&mut self, game: &mut Game, discs: usize) -> Result<(), Refusal> {
        let starts = (0..self.undone.len()).filter(|&at| self.undone[at] != Move::Pass);
        let end = starts.chain([self.undone.len()]).nth(discs);
        let end =
            end.ok_or_else(|| Refusal::new(Code::Empty, "there are too few moves to redo"))?;
        let mut undone = self.undone.clone();
        self.play(game, &undone.drain(..end).collect::<Vec<_>>())?;
        self.undone = undone;
        Ok(())
    }
}

/// The discs that the last disc turned.
pub(super) fn last_flips(game: &Game) -> Bitboard {
    let mut plies = game.plies().iter().rev();
    plies
        .find_map(|ply| Some(ply.before.flips(ply.mv.square()?)))
        .unwrap_or_default()
}
