//! Data sets of positions, from the engine's own games or from files.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use numpy::{PyArray1, PyArray3};
use pyo3::prelude::*;
use reversi::{
    Encoding, Engine, Game, Level, Move, Position, ReadError, Reader, Record, Selection, Stop,
};

use crate::batch::Batch;
use crate::boards::{Cells, action_of, encode, to_array};
use crate::search::{score_of, single_threaded, until};
use crate::value_error;

/// The warnings of a file that are passed on, since it may have the same fault in every game.
const MAX_WARNINGS: usize = 10;

/// The columns of `reversi_engine.Positions`. Scores and outcomes are for the side to move.
#[derive(Default)]
struct Columns {
    boards: Vec<Cells>,
    actions: Vec<i64>,
    scores: Vec<f32>,
    outcomes: Vec<f32>,
    game: Vec<i64>,
}

type Column<'py, T> = Bound<'py, PyArray1<T>>;
type Arrays<'py> = (
    Bound<'py, PyArray3<i8>>,
    Column<'py, i64>,
    Column<'py, f32>,
    Column<'py, f32>,
    Column<'py, i64>,
);

impl Columns {
    /// `margin` is Black's at the end of the game.
    fn push(
        &mut self,
        position: Position,
        mv: Option<Move>,
        score: f32,
        margin: Option<i32>,
        game: usize,
    ) {
        self.boards.push(encode(position));
        self.actions.push(mv.map_or(-1, |mv| action_of(mv) as i64));
        self.scores.push(score);
        self.outcomes
            .push(margin.map_or(f32::NAN, |it| (it * position.turn().sign()) as f32));
        self.game.push(game as i64);
    }

    fn into_arrays(self, py: Python) -> PyResult<Arrays> {
        Ok((
            to_array(py, self.boards)?,
            PyArray1::from_vec(py, self.actions),
            PyArray1::from_vec(py, self.scores),
            PyArray1::from_vec(py, self.outcomes),
            PyArray1::from_vec(py, self.game),
        ))
    }
}

#[pyfunction]
pub fn self_play(
    py: Python,
    games: usize,
    level: u8,
    seed: u64,
    random_moves: usize,
    threads: Option<usize>,
    progress: Option<Py<PyAny>>,
) -> PyResult<Arrays> {
    // Each game's moves, with the score of the position before each.
    let mut played = vec![Vec::new(); games];
    Batch {
        py,
        threads,
        progress,
    }
    .run(
        played.iter_mut().enumerate(),
        || Engine::new(Level::Trained(level), single_threaded()),
        |engine, (index, moves), stop| {
            // A large odd factor keeps the games of neighbouring seeds apart.
            let seed = seed
                .wrapping_mul(0x9e37_79b9_7f4a_7c15)
                .wrapping_add(index as u64);
            *moves = play_game(engine, seed, random_moves, stop).unwrap_or_default();
        },
    )?;
    let columns = py.detach(|| {
        let mut columns = Columns::default();
        columns
            .boards
            .reserve_exact(played.iter().map(Vec::len).sum());
        for (index, moves) in played.into_iter().enumerate() {
            let mut game = Game::new();
            game.play_all(moves.iter().map(|&(mv, _)| mv))
                .expect("they have been played before");
            for (ply, (_, score)) in game.plies().iter().zip(moves) {
                columns.push(ply.before, Some(ply.mv), score, game.margin(), index);
            }
        }
        columns
    });
    columns.into_arrays(py)
}

/// Returns `None` only if it is stopped.
fn play_game(
    engine: &mut Engine,
    seed: u64,
    random_moves: usize,
    stop: &Stop,
) -> Option<Vec<(Move, f32)>> {
    let mut random = Level::Random.player(engine.settings());
    random.new_game(seed).ok()?;
    engine.set_game(Game::new());
    let (limits, mut moves) = (until(stop), Vec::with_capacity(64));
    while !engine.game().position().is_over() {
        let best = engine
            .hint(1, &limits, &mut |_| {})
            .ok()?
            .pop()
            .filter(|_| !stop.is_stopped())?;
        let mv = match moves.len() < random_moves && best.mv != Move::Pass {
            true => random.choose(engine.game(), &limits).ok()?.mv,
            false => best.mv,
        };
        engine.game_mut().play(mv).ok()?;
        moves.push((mv, score_of(&best)));
    }
    Some(moves)
}

/// The keyword arguments of `reversi_engine.read_positions`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct ReadOptions {
    player: Option<String>,
    color: Option<String>,
    years: Option<(u32, u32)>,
    reaches: Option<String>,
    empties: (usize, usize),
    unique: bool,
    encoding: Option<String>,
    skip_errors: bool,
}

impl ReadOptions {
    fn selection(&self) -> PyResult<Selection> {
        let mut selection = Selection::default();
        if let Some(name) = &self.player {
            let color = self.color.as_deref().map(str::parse).transpose();
            selection = selection.player(name, color.map_err(value_error)?);
        }
        if let Some((first, last)) = self.years {
            selection = selection.years(first..=last);
        }
        if let Some(text) = &self.reaches {
            let game = crate::game::parse_game(text)
                .map_err(|cause| value_error(format!("reaches: {cause}")))?;
            selection = selection.reaches(game.position());
        }
        Ok(selection)
    }
}

/// Collects the positions of records, and numbers their games in the order in which they appear.
struct Collector<'a> {
    options: &'a ReadOptions,
    columns: Columns,
    warnings: Vec<String>,
    games: usize,
    /// The numbers of the games that the positions of the current file name.
    named_games: HashMap<String, usize>,
    /// The boards so far, in canonical form, if repeats are to be dropped.
    seen: HashSet<Position>,
}

impl Collector<'_> {
    fn read(
        &mut self,
        mut reader: Reader,
        selection: &Selection,
        stop: &Stop,
    ) -> Result<(), ReadError> {
        self.named_games.clear();
        while !stop.is_stopped() {
            let next = reader.next();
            self.warnings
                .extend(reader.warnings().iter().map(ToString::to_string));
            match next {
                None => break,
                Some(Ok(record)) if selection.keeps(&record) => self.add(&record),
                Some(Ok(_)) => {}
                Some(Err(error)) if self.options.skip_errors => {
                    self.warnings.push(error.to_string())
                }
                Some(Err(error)) => return Err(error),
            }
        }
        Ok(())
    }

    fn add(&mut self, record: &Record) {
        let game = match record.source_game() {
            Some(name) => *self.named_games.entry(name).or_insert(self.games),
            None => self.games,
        };
        self.games += usize::from(game == self.games);
        let plies = record.game.plies();
        let best = record.scores.iter().map(|&(_, score)| score).max();
        let score = best
            .filter(|_| plies.is_empty())
            .map_or(f32::NAN, |it| it as f32);
        let alone = plies
            .is_empty()
            .then(|| (record.game.start(), record.played));
        let (min, max) = self.options.empties;
        for (position, mv) in plies
            .iter()
            .map(|ply| (ply.before, Some(ply.mv)))
            .chain(alone)
        {
            if (min..=max).contains(&position.empty_squares().len()) && self.is_new(position) {
                self.columns.push(position, mv, score, record.label(), game);
            }
        }
    }

    fn is_new(&mut self, position: Position) -> bool {
        let colorless = || crate::boards::decode(&encode(position)).unwrap_or(position);
        !self.options.unique || self.seen.insert(colorless().canonical().0)
    }
}

/// Returns the positions and the warnings.
#[pyfunction]
pub fn read_positions(
    py: Python,
    paths: Vec<PathBuf>,
    options: ReadOptions,
) -> PyResult<(Arrays, Vec<String>)> {
    let selection = options.selection()?;
    let encoding = options.encoding.as_deref().map(str::parse::<Encoding>);
    let encoding = encoding.transpose().map_err(value_error)?;
    let mut collector = Collector {
        options: &options,
        columns: Columns::default(),
        warnings: Vec::new(),
        games: 0,
        named_games: HashMap::new(),
        seen: HashSet::new(),
    };
    let read = Batch::new(py, Some(1)).run_one(|stop| {
        (paths.iter())
            .try_for_each(|path| collector.read(Reader::open_as(path, encoding)?, &selection, stop))
    });
    read?.map_err(value_error)?;
    let Collector {
        columns,
        mut warnings,
        ..
    } = collector;
    if let hidden @ 1.. = warnings.len().saturating_sub(MAX_WARNINGS) {
        warnings.truncate(MAX_WARNINGS);
        warnings.push(format!("there were {hidden} more warnings"));
    }
    Ok((columns.into_arrays(py)?, warnings))
}
