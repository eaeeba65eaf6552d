//! One game. The comments on the class and its methods are their docstrings.

use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyString};
use reversi::{Color, Move, Position, Reader};

use crate::arguments::as_position;
use crate::boards::{action_of, encode, move_of, recolored};
use crate::{picture, value_error};

/// Reads moves, a position, or a record in any text format.
pub fn parse_game(text: &str) -> Result<reversi::Game, String> {
    let input = std::io::Cursor::new(text.to_owned());
    let mut reader = Reader::new("the text", input).map_err(|error| error.to_string())?;
    let first = reader
        .next()
        .transpose()
        .map_err(|error| error.to_string())?;
    if let Some(warning) = reader.warnings().first() {
        return Err(warning.to_string());
    }
    match (first, reader.next()) {
        (Some(record), None) => Ok(record.game),
        (None, _) if text.trim().is_empty() => Ok(reversi::Game::new()),
        _ => Err("the text must hold one game or position".into()),
    }
}

/// One game. `text` may hold its moves so far, as in "f5d6", a position, or a whole record.
///
/// It may also be a board of shape (8, 8). `turn` is then the colour of the side to move, "black" by default.
#[pyclass(module = "reversi_engine", eq)]
#[derive(PartialEq)]
pub struct Game(pub reversi::Game);

impl Game {
    fn legal(&self) -> impl Iterator<Item = Move> {
        let position = self.0.position();
        let squares = position.legal_moves();
        let pass = (squares.is_empty() && position.must_pass()).then_some(Move::Pass);
        squares.iter().map(Move::from).chain(pass)
    }
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (text = None, turn = None), text_signature = "(text='', turn=None)")]
    fn new(text: Option<&Bound<PyAny>>, turn: Option<&str>) -> PyResult<Self> {
        let game = match text {
            Some(board) if !board.is_instance_of::<PyString>() => {
                let position = recolored(as_position(board)?, turn.unwrap_or("black"))?;
                reversi::Game::from_position(position)
            }
            _ if turn.is_some() => return Err(value_error("turn is only for a board array")),
            Some(text) => parse_game(text.extract()?).map_err(value_error)?,
            None => reversi::Game::new(),
        };
        Ok(Self(game))
    }

    /// Plays a square such as "f5", "pass", or an action number. A forced pass before a square may be left out.
    fn play(&mut self, r#move: &Bound<PyAny>) -> PyResult<()> {
        let mv = if let Ok(text) = r#move.cast::<PyString>() {
            text.to_str()?.parse().map_err(value_error)?
        } else if let (Ok(action), false) = (r#move.extract(), r#move.is_instance_of::<PyBool>()) {
            move_of(action).map_err(value_error)?
        } else {
            let message = format!("a move is text or an action number, not {}", r#move.repr()?);
            return Err(PyTypeError::new_err(message));
        };
        self.0.play(mv).map_err(value_error)
    }

    /// Takes back the last disc, and any passes after it.
    fn undo(&mut self) -> PyResult<()> {
        self.0.undo(1).map_err(value_error)
    }

    /// The legal moves: only "pass" when that is forced, and none when the game is over.
    fn legal_moves(&self) -> Vec<String> {
        self.legal().map(|mv| mv.to_string()).collect()
    }

    /// The same as action numbers.
    fn legal_actions(&self) -> Vec<usize> {
        self.legal().map(action_of).collect()
    }

    /// A copy that can be played on without changing this game.
    fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    /// The moves so far, with their passes.
    #[getter]
    fn moves(&self) -> Vec<String> {
        self.0
            .plies()
            .iter()
            .map(|ply| ply.mv.to_string())
            .collect()
    }

    /// The same as action numbers.
    #[getter]
    fn actions(&self) -> Vec<usize> {
        self.0.plies().iter().map(|ply| action_of(ply.mv)).collect()
    }

    /// "black" or "white".
    #[getter]
    fn turn(&self) -> String {
        self.0.position().turn().to_string()
    }

    /// Whether neither side can move.
    #[getter]
    fn is_over(&self) -> bool {
        self.0.position().is_over()
    }

    /// Black's final lead in discs, or None until the game is over.
    #[getter]
    fn margin(&self) -> Option<i32> {
        self.0.margin()
    }

    /// The numbers of Black's and of White's discs.
    #[getter]
    fn discs(&self) -> (usize, usize) {
        [Color::Black, Color::White]
            .map(|side| self.0.position().count(side))
            .into()
    }

    /// The board as an int8 array of shape (8, 8), with 1 for the side to move.
    #[getter]
    fn board<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<i8>>> {
        PyArray1::from_slice(py, &encode(self.0.position())).reshape([8, 8])
    }

    /// The board and the side to move as text, as the `reversi` command reads them.
    #[getter]
    fn position(&self) -> String {
        self.0.position().to_string()
    }

    /// Lets `pickle` and `copy` rebuild the game, even from a board that no file could hold.
    fn __getstate__(&self) -> (String, Vec<String>) {
        (self.0.start().to_string(), self.moves())
    }

    fn __setstate__(&mut self, state: (String, Vec<String>)) -> PyResult<()> {
        let mut game = reversi::Game::from_position(state.0.parse().map_err(value_error)?);
        for mv in state.1 {
            game.play(mv.parse().map_err(value_error)?)
                .map_err(value_error)?;
        }
        self.0 = game;
        Ok(())
    }

    fn __repr__(&self) -> String {
        let moves = self.moves().join(" ");
        let text = match (self.0.start(), moves.is_empty()) {
            (Position::START, _) => moves,
            (start, true) => start.to_string(),
            (start, false) => format!("{start} moves {moves}"),
        };
        format!("Game({text:?})")
    }

    fn __str__(&self) -> String {
        self.0.position().diagram()
    }

    fn _repr_svg_(&self) -> String {
        picture::svg(self.0.position())
    }
}
