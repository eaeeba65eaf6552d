//! Ratings and matches, whose games the library plays in lockstep.

use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use reversi::{Batch, Contender, Game, Level, Lockstep, Move, Rater};

use crate::arguments::as_level;
use crate::boards::{action_of, encode, move_of, play, row_error, to_array};
use crate::value_error;
use crate::watch::Watch;

#[derive(FromPyObject)]
pub enum Player {
    /// A name, a function from the boards and their histories to the actions, and whether it wants
    /// the histories.
    Agent(String, Py<PyAny>, bool),
    Level(#[pyo3(from_py_with = as_level)] Level),
}

impl Player {
    fn contender<'a>(&'a self, watch: &'a Watch) -> Contender<'a> {
        match self {
            Self::Level(level) => Contender::Level(*level),
            Self::Agent(name, agent, wants_history) => {
                let choose = move |games: &[&Game]| {
                    let moves = Python::attach(|py| ask(agent.bind(py), games, *wants_history));
                    moves.map_err(|error| watch.fail(error)).unwrap_or_default()
                };
                Contender::Agent(name.clone(), Box::new(choose))
            }
        }
    }
}

fn ask(agent: &Bound<PyAny>, games: &[&Game], wants_history: bool) -> PyResult<Vec<Move>> {
    let boards = games.iter().map(|game| encode(game.position())).collect();
    let history = |game: &&Game| game.plies().iter().map(|ply| action_of(ply.mv)).collect();
    let histories = wants_history.then(|| games.iter().map(history).collect::<Vec<Vec<_>>>());
    let actions = agent.call1((to_array(agent.py(), boards)?, histories))?;
    let actions: PyReadonlyArray1<i64> = actions.extract()?;
    let checked = |(row, (game, &action)): (usize, (&&Game, &i64))| {
        let position = game.position();
        (play(position, action).and_then(|_| move_of(action))).map_err(|cause| {
            let diagram = position.diagram();
            row_error(row, &format!("{cause}, on the board {position}\n{diagram}"))
        })
    };
    (games
        .iter()
        .zip(actions.as_slice()?)
        .enumerate()
        .map(checked))
    .collect()
}

/// The keyword arguments that `rate` and `match` share. No games means as many as a rating needs.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Options {
    games: Option<u64>,
    seed: u64,
    batch: usize,
    threads: Option<usize>,
}

impl Options {
    fn lockstep(&self, watch: &Watch) -> Lockstep {
        let threads = self.threads.unwrap_or_else(Batch::default_threads);
        Lockstep::new(self.batch, threads, watch.stop.clone())
    }
}

/// The fields of `reversi_engine.Rating`.
type RatingFields = (
    Option<i32>,
    Option<i32>,
    Option<i32>,
    u64,
    Option<String>,
    u32,
    String,
);

#[pyfunction]
pub fn rate(
    py: Python,
    player: Player,
    options: Options,
    progress: Option<Py<PyAny>>,
) -> PyResult<RatingFields> {
    let it = Watch::run(py, progress, options.games.unwrap_or(0), |watch| {
        let rater = Rater::new(options.seed, options.games);
        let lockstep = options.lockstep(watch);
        let rating = lockstep.rate(player.contender(watch), rater, |done| watch.set_done(done));
        rating.map_err(value_error)
    })?;
    let text = it.to_string();
    Ok((
        it.elo, it.low, it.high, it.games, it.nearest, it.scale, text,
    ))
}

/// The wins, draws and losses; the Elo difference, its interval, the likelihood of superiority and
/// the mean margin; and the summary in words.
type MatchFields = ([u64; 3], [Option<f64>; 5], String);

#[pyfunction]
pub fn duel(
    py: Python,
    players: [Player; 2],
    options: Options,
    progress: Option<Py<PyAny>>,
) -> PyResult<MatchFields> {
    let games = options.games.unwrap_or(0);
    let summary = Watch::run(py, progress, games, |watch| {
        let lockstep = options.lockstep(watch);
        let contenders = players.each_ref().map(|it| it.contender(watch));
        let summary = lockstep.duel(contenders, games, options.seed, |done| watch.set_done(done));
        summary.map_err(value_error)
    })?;
    let it = &summary.pairings[0];
    let [low, high] = it.elo_interval.unwrap_or_default();
    let figures = [it.elo, low, high, it.los, it.mean_margin];
    Ok(([it.wins, it.draws, it.losses], figures, summary.to_string()))
}
