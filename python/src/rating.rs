//! Plays a batch of rating games side by side, so that an agent is asked for many moves at once.

use numpy::{PyArray3, PyReadonlyArray1};
use pyo3::prelude::*;
use reversi::{Game, Move, Player, Rater, RatingGame, Square, Stop};

use crate::batch::Batch;
use crate::boards::{action_of, encode, play, to_array};
use crate::search::{single_threaded, until};
use crate::value_error;

struct Table {
    planned: RatingGame,
    game: Game,
    opponent: Box<dyn Player>,
}

impl Table {
    fn new(planned: RatingGame) -> PyResult<Self> {
        let mut opponent = planned.opponent.player(&single_threaded());
        opponent.new_game(planned.seed).map_err(value_error)?;
        Ok(Self {
            game: planned.opening.clone(),
            planned,
            opponent,
        })
    }

    /// Plays the opponent's moves and any forced passes, until the agent has a move or the game ends.
    fn advance(&mut self, stop: &Stop) {
        loop {
            let position = self.game.position();
            let mv = match position.legal_moves().is_empty() {
                true => Move::Pass,
                false if position.turn() == self.planned.color => return,
                false => {
                    self.opponent
                        .choose(&self.game, &until(stop))
                        .expect("a level never fails")
                        .mv
                }
            };
            if self.game.play(mv).is_err() {
                return;
            }
        }
    }
}

/// `reversi_engine.rate` calls `next_boards` and `play` in turn, with the agent in between.
#[pyclass(unsendable)]
pub struct RatingRun {
    rater: Rater,
    /// The games of this batch that are not over.
    tables: Vec<Table>,
    threads: Option<usize>,
}

#[pymethods]
impl RatingRun {
    #[new]
    fn new(seed: u64, games: Option<u64>, threads: Option<usize>) -> Self {
        Self {
            rater: Rater::new(seed, games),
            tables: Vec::new(),
            threads,
        }
    }

    /// The boards on which the agent is to move, or `None` once the rating is done.
    fn next_boards<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyArray3<i8>>>> {
        loop {
            let batch = Batch::new(py, self.threads);
            batch.run(
                self.tables.iter_mut(),
                || (),
                |_, table, stop| table.advance(stop),
            )?;
            for table in self
                .tables
                .extract_if(.., |it| it.game.position().is_over())
            {
                self.rater
                    .record(&table.planned, table.game.position().margin());
            }
            if !self.tables.is_empty() {
                let boards = self.tables.iter().map(|it| encode(it.game.position()));
                return to_array(py, boards.collect()).map(Some);
            }
            let Some(games) = py.detach(|| self.rater.next_games()) else {
                return Ok(None);
            };
            self.tables = games.into_iter().map(Table::new).collect::<PyResult<_>>()?;
        }
    }

    /// The actions that have led to each of those boards.
    fn histories(&self) -> Vec<Vec<usize>> {
        let history = |table: &Table| {
            table
                .game
                .plies()
                .iter()
                .map(|it| action_of(it.mv))
                .collect()
        };
        self.tables.iter().map(history).collect()
    }

    fn play(&mut self, actions: PyReadonlyArray1<i64>) -> PyResult<()> {
        for (row, (table, &action)) in self.tables.iter_mut().zip(actions.as_slice()?).enumerate() {
            let position = table.game.position();
            play(position, action).map_err(|cause| {
                value_error(format!(
                    "row {row}: {cause}, on the board {position}\n{}",
                    position.diagram()
                ))
            })?;
            let mv = Square::from_index(action as usize).map_or(Move::Pass, Move::from);
            table.game.play(mv).map_err(value_error)?;
        }
        Ok(())
    }

    /// The fields of `reversi_engine.Rating`, and the rating in words.
    fn rating(
        &self,
    ) -> (
        i32,
        Option<i32>,
        Option<i32>,
        u64,
        Option<String>,
        u32,
        String,
    ) {
        let it = self.rater.rating();
        (
            it.elo,
            it.low,
            it.high,
            it.games,
            it.nearest.clone(),
            it.scale,
            it.to_string(),
        )
    }
}
