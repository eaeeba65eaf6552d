//! Plays the games that a [`Rater`] asks for, with a match's workers and referee.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use super::scale::SCALE;
use super::{Rater, Rating, RatingGame};
use crate::board::Color;
use crate::engine::Settings;
use crate::search::Stop;
use crate::tournament::MatchError;
use crate::tournament::config::entrant::{Entrant, assign_names};
use crate::tournament::error::Cause;
use crate::tournament::external::PlayerSpec;
use crate::tournament::run::runner::Observer;
use crate::tournament::run::worker::{GameSpec, RunOptions, Worker};
use crate::tournament::run::worker_pool::{WorkerPool, lock};
use crate::util::random::derive_seed;

/// How often a worker that waits for the next batch looks at the stop signal.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

struct SharedState<'a> {
    rater: Rater,
    observer: &'a mut dyn Observer,
    /// The games of this batch that no worker has taken, the next one last.
    waiting: Vec<RatingGame>,
    in_progress: usize,
    next_index: u64,
}

/// Rates a player, or gives its rating so far if `stop` fires.
pub(crate) fn rate(
    player: Entrant,
    rater: Rater,
    options: &RunOptions,
    observer: &mut dyn Observer,
    stop: &Stop,
) -> Result<Rating, MatchError> {
    let settings = Settings::default().single_threaded();
    let opponents = SCALE
        .ladder
        .iter()
        .map(|rung| PlayerSpec::Level(rung.level));
    let opponents = opponents.map(|spec| Entrant::new(spec, &settings));
    let mut entrants: Vec<_> = [player].into_iter().chain(opponents).collect();
    assign_names(&mut entrants).map_err(Cause::SameName)?;
    let pool = WorkerPool::new(&entrants, options, stop, super::BATCH_GAMES);
    let workers = pool.start_workers(false)?;
    let shared = Mutex::new(SharedState {
        rater,
        observer,
        waiting: Vec::new(),
        in_progress: 0,
        next_index: 0,
    });
    let game_ended = Condvar::new();
    let tick = || {
        let SharedState {
            rater, observer, ..
        } = &mut *lock(&shared);
        observer.tick(&|| match rater.games() {
            0 => "playing the first games".into(),
            _ => rater.rating().to_string(),
        });
        Ok(())
    };
    pool.run(
        workers,
        |worker| work(&shared, &game_ended, worker, stop),
        tick,
    )?;
    Ok(lock(&shared).rater.rating())
}

fn work(
    shared: &Mutex<SharedState>,
    game_ended: &Condvar,
    worker: &mut Worker,
    stop: &Stop,
) -> Result<(), Cause> {
    let mut state = lock(shared);
    while !stop.is_stopped() {
        if let Some(game) = state.waiting.pop() {
            let spec = spec(&game, state.next_index);
            state.next_index += 1;
            state.in_progress += 1;
            drop(state);
            let played = worker.play(spec)?;
            state = lock(shared);
            state.in_progress -= 1;
            if let Some(played) = played {
                state
                    .rater
                    .record(&game, played.record.margin.unwrap_or_default());
                state.observer.game(&played.record, &played.last_lines);
            }
            game_ended.notify_all();
        } else if state.in_progress > 0 {
            // Waiting for the whole batch makes the rating the same at any concurrency.
            let waited = game_ended.wait_timeout(state, POLL_INTERVAL);
            state = waited.unwrap_or_else(PoisonError::into_inner).0;
        } else if let Some(batch) = state.rater.next_games() {
            state.waiting.extend(batch.into_iter().rev());
        } else {
            break;
        }
    }
    Ok(())
}

fn spec(game: &RatingGame, index: u64) -> GameSpec {
    let (mut players, mut seeds) = ([0, 1 + game.rung], [derive_seed(game.seed, 0), game.seed]);
    if game.color == Color::White {
        players.reverse();
        seeds.reverse();
    }
    GameSpec {
        index,
        opening: game.opening.clone(),
        players,
        seeds,
    }
}
