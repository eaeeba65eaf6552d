//! Data sets of positions, from the engine's own games or from files.

use std::path::PathBuf;

use numpy::{PyArray1, PyArray3};
use pyo3::prelude::*;
use reversi::{
    Encoding, Engine, Extractor, Level, Limits, Move, Position, Reader, Record, Sample, Selection,
    Stop,
};

use crate::boards::{Cells, action_of, encode, to_array};
use crate::memory::{check_room, memory_error};
use crate::search::{Purpose, Runner, score_of};
use crate::value_error;
use crate::watch::Watch;

/// The warnings of a file that are passed on, since it may have the same fault in every game.
const MAX_WARNINGS: usize = 10;
/// The rows to make room for in each game, which has up to 60 moves and seldom more than a pass or two.
const ROWS_PER_GAME: usize = 62;

/// The columns of `reversi_engine.Positions`. Scores and outcomes are for the side to move.
#[derive(Default)]
struct Columns {
    boards: Vec<Cells>,
    actions: Vec<i64>,
    scores: Vec<f32>,
    outcomes: Vec<f32>,
    game: Vec<i64>,
    random: Vec<bool>,
}

type Column<'py, T> = Bound<'py, PyArray1<T>>;
type Arrays<'py> = (
    Bound<'py, PyArray3<i8>>,
    Column<'py, i64>,
    Column<'py, f32>,
    Column<'py, f32>,
    Column<'py, i64>,
    Column<'py, bool>,
);

impl Columns {
    fn reserve(&mut self, rows: usize) -> PyResult<()> {
        let reserved = [
            self.boards.try_reserve_exact(rows),
            self.actions.try_reserve_exact(rows),
            self.scores.try_reserve_exact(rows),
            self.outcomes.try_reserve_exact(rows),
            self.game.try_reserve_exact(rows),
            self.random.try_reserve_exact(rows),
        ];
        reserved
            .into_iter()
            .try_for_each(|it| it.map_err(memory_error))?;
        // The extractor's set of the boards that it has seen grows with the rows, and cannot fail gently.
        check_room(self.boards.capacity() * size_of::<Cells>())
    }

    fn push(&mut self, sample: Sample, score: f32, is_random: bool) -> PyResult<()> {
        if self.boards.len() == self.boards.capacity() {
            self.reserve(self.boards.len().max(ROWS_PER_GAME))?;
        }
        let outcome = sample.margin.map(|it| it * sample.position.turn().sign());
        self.boards.push(encode(sample.position));
        self.actions
            .push(sample.played.map_or(-1, |mv| action_of(mv) as i64));
        self.scores.push(score);
        self.outcomes.push(outcome.map_or(f32::NAN, |it| it as f32));
        self.game.push(sample.game as i64);
        self.random.push(is_random);
        Ok(())
    }

    fn into_arrays(self, py: Python) -> PyResult<Arrays> {
        Ok((
            to_array(py, self.boards)?,
            PyArray1::from_vec(py, self.actions),
            PyArray1::from_vec(py, self.scores),
            PyArray1::from_vec(py, self.outcomes),
            PyArray1::from_vec(py, self.game),
            PyArray1::from_vec(py, self.random),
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
    let columns = Watch::run(py, progress, games as u64, |watch| {
        let (mut columns, mut extractor) = (
            Columns::default(),
            Extractor::new(0..=64).keeping_passes(true),
        );
        columns.reserve(games * ROWS_PER_GAME)?;
        // A large odd factor keeps the games of neighbouring seeds apart.
        let first_seed = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let jobs = (0..games).map(|index| (Position::START, first_seed.wrapping_add(index as u64)));
        let play = |engine: &mut Engine, seed| {
            let labels = label_game(engine, seed, random_moves, &watch.stop).unwrap_or_default();
            (Record::new("", "", engine.game().clone()), labels)
        };
        let add = |(record, labels): (Record, Vec<_>)| {
            for (sample, (score, is_random)) in extractor.samples(&record).zip(labels) {
                columns.push(sample, score, is_random)?;
            }
            watch.count()
        };
        let runner = Runner(Purpose::Playing(Level::Trained(level)), threads);
        runner.with(|batch| batch.search(jobs, &watch.stop, play, add))?;
        Ok(columns)
    })?;
    columns.into_arrays(py)
}

/// Plays the engine's game out. Returns each position's score and whether its move was random, or
/// `None` if it is stopped.
fn label_game(
    engine: &mut Engine,
    seed: u64,
    random_moves: usize,
    stop: &Stop,
) -> Option<Vec<(f32, bool)>> {
    let mut random = Level::Random.player(engine.settings());
    random.new_game(seed).ok()?;
    let (limits, mut labels) = (Limits::until(stop), Vec::with_capacity(ROWS_PER_GAME));
    while !engine.game().position().is_over() {
        let best = engine.hint(1, &limits, &mut |_| {}).ok()?.pop();
        let best = best.filter(|_| !stop.is_stopped())?;
        let is_random = labels.len() < random_moves && best.mv != Move::Pass;
        let mv = match is_random {
            true => random.choose(engine.game(), &limits).ok()?.mv,
            false => best.mv,
        };
        engine.game_mut().play(mv).ok()?;
        labels.push((score_of(&best), is_random));
    }
    Some(labels)
}

/// The keyword arguments of `reversi_engine.read_positions`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct ReadOptions {
    player: Option<String>,
    color: Option<String>,
    years: Option<(u32, u32)>,
    reaches: Option<String>,
    empties: (u32, u32),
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

/// The first few warnings, and the number of all of them.
#[derive(Default)]
struct Warnings(Vec<String>, usize);

impl Warnings {
    fn add(&mut self, warning: &impl ToString) {
        self.1 += 1;
        self.0
            .extend((self.1 <= MAX_WARNINGS).then(|| warning.to_string()));
    }

    fn into_messages(mut self) -> Vec<String> {
        if let hidden @ 1.. = self.1 - self.0.len() {
            self.0.push(format!("there were {hidden} more warnings"));
        }
        self.0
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
    let extractor = Extractor::new(options.empties.0..=options.empties.1);
    let mut extractor = extractor.unique(options.unique).keeping_passes(true);
    let (mut columns, mut warnings) = (Columns::default(), Warnings::default());
    Watch::run(py, None, 0, |watch| {
        for path in &paths {
            extractor.next_file();
            let mut reader = Reader::open_as(path, encoding).map_err(value_error)?;
            while !watch.stop.is_stopped() {
                let next = reader.next();
                reader.warnings().iter().for_each(|it| warnings.add(it));
                match next {
                    None => break,
                    Some(Ok(record)) if selection.keeps(&record) => {
                        for sample in extractor.samples(&record) {
                            let score = sample.score.map_or(f32::NAN, |it| it as f32);
                            columns.push(sample, score, false)?;
                        }
                    }
                    Some(Ok(_)) => {}
                    Some(Err(error)) if options.skip_errors => warnings.add(&error),
                    Some(Err(error)) => return Err(value_error(error)),
                }
            }
        }
        Ok(())
    })?;
    Ok((columns.into_arrays(py)?, warnings.into_messages()))
}
