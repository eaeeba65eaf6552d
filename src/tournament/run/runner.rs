//! Plays the games that a match still lacks, and records their results.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::time_usage::TimeUsage;
use super::worker::{GameSpec, PlayedGame, Worker, describe_forfeit};
use super::worker_pool::{WorkerPool, lock};
use crate::notation::Record;
use crate::search::Stop;
use crate::tournament::config::plan::Plan;
use crate::tournament::config::schedule::ScheduledGame;
use crate::tournament::error::{Cause, MatchError};
use crate::tournament::external::StartError;
use crate::tournament::store::build::Build;
use crate::tournament::store::journal::Journal;
use crate::tournament::store::opening_log::OpeningLog;
use crate::tournament::store::results::Results;

/// How often the games are synced to the disk, and so the most that a power cut can lose.
pub(crate) const SYNC_INTERVAL: Duration = Duration::from_secs(5);
/// This many players get their own warning about their use of time.
const MAX_TIME_WARNINGS: usize = 2;

/// Receives the progress of a match or a tuning run.
pub(crate) trait Observer: Send {
    /// Called before the first game, with the number of games already done and the total.
    fn begin(&mut self, _done: u64, _total: u64) {}

    /// `last_lines` are those of an external engine that has forfeited.
    fn game(&mut self, _record: &Record, _last_lines: &[String]) {}

    /// A player cannot start or never answers, and will forfeit the games that it has left.
    fn dropout(&mut self, _failure: &StartError) {}

    /// Such a player has forfeited a game.
    fn walkover(&mut self, record: &Record) {
        self.game(record, &[]);
    }

    /// Called many times a second. `state` describes the score so far in a few words.
    fn tick(&mut self, _state: &dyn Fn() -> String) {}

    fn warn(&mut self, _warning: String) {}
}

/// The state that the workers share.
struct SharedState<'a> {
    plan: &'a Plan,
    results: &'a mut Results,
    journal: Option<&'a mut Journal>,
    observer: &'a mut dyn Observer,
    next_index: u64,
    /// The games that are done, and all of the games.
    progress: [u64; 2],
    /// The warnings about the use of time, after the names of their players.
    time_warnings: Vec<(String, String)>,
    /// Each player's use of time, or `None` once it has been warned of.
    time_usage: Vec<Option<TimeUsage>>,
}

/// Plays the games that `results` lacks, until they are done or `stop` fires.
pub(crate) fn run(
    plan: &Plan,
    results: &mut Results,
    mut journal: Option<&mut Journal>,
    observer: &mut dyn Observer,
    stop: &Stop,
) -> Result<(), MatchError> {
    let (mut done, mut left) = (0, 0);
    for scheduled in results.schedule.games().filter(|it| plan.includes(it)) {
        done += u64::from(results.has_game(scheduled.index));
        left += u64::from(results.needs(&scheduled));
    }
    let mut pool = WorkerPool::new(&plan.entrants, &plan.options.run_options, stop, left);
    if plan.entrants.len() > 2 {
        pool.tolerate_dropouts();
    }
    let warnings = plan.openings.warnings.iter().cloned().chain(pool.warning());
    warnings.for_each(|warning| observer.warn(warning));
    let openings =
        results.schedule.rounds() + results.manifest.opening_offset(results.pairings.len() - 1);
    let workers = pool.start_workers(plan.openings.needs_positions(openings))?;
    if left > 0 {
        results.manifest.add_builds(&[Build::this()]);
    }
    if let Some(journal) = &mut journal {
        journal.begin(&results.manifest).map_err(Cause::from)?;
    }
    observer.begin(done, done + left);
    let shared = Mutex::new(SharedState {
        plan,
        results,
        journal,
        observer,
        next_index: 0,
        progress: [done, done + left],
        time_warnings: Vec::new(),
        time_usage: vec![Some(TimeUsage::default()); plan.entrants.len()],
    });
    let mut synced = Instant::now();
    let tick = || {
        lock(&shared).tick(&pool, stop);
        if synced.elapsed() > SYNC_INTERVAL {
            sync(&shared)?;
            synced = Instant::now();
        }
        Ok(())
    };
    let played = pool.run(workers, |worker| work(plan, &shared, worker, stop), tick);
    lock(&shared).tick(&pool, stop);
    lock(&shared).fold_time_warnings();
    played.and(sync(&shared))?;
    Ok(lock(&shared).close()?)
}

fn sync(shared: &Mutex<SharedState>) -> Result<(), Cause> {
    let job = lock(shared).journal.as_mut().map(|it| it.sync_job());
    Ok(job.map_or(Ok(()), |job| job())?)
}

fn work(
    plan: &Plan,
    shared: &Mutex<SharedState>,
    worker: &mut Worker,
    stop: &Stop,
) -> Result<(), Cause> {
    loop {
        let Some(scheduled) = lock(shared).next_game(stop) else {
            return Ok(());
        };
        let number = lock(shared).results.manifest.opening_number(&scheduled);
        let mut opening = plan.openings.game(number);
        if let Some(log) = lock(shared).opening_log() {
            opening = log.get_or_insert(number, opening)?;
        }
        let spec = GameSpec {
            index: scheduled.index,
            opening,
            players: scheduled.players,
            seeds: plan.seeds(scheduled.index),
        };
        if let Some(played) = worker.play(spec)? {
            lock(shared).record_game(&scheduled, played)?;
        }
    }
}

impl SharedState<'_> {
    fn tick(&mut self, pool: &WorkerPool, stop: &Stop) {
        pool.new_dropouts()
            .for_each(|failure| self.observer.dropout(failure));
        if let Some(spectator) = &self.plan.options.run_options.spectator {
            spectator.results(self.results, self.progress);
        }
        if self.results.is_decided() {
            stop.stop();
        }
        self.observer.tick(&|| self.results.running_score());
    }

    fn next_game(&mut self, stop: &Stop) -> Option<ScheduledGame> {
        while !stop.is_stopped() && !self.results.is_decided() {
            let scheduled = self.results.schedule.game(self.next_index)?;
            self.next_index += 1;
            if self.plan.includes(&scheduled) && self.results.needs(&scheduled) {
                return Some(scheduled);
            }
        }
        None
    }

    fn opening_log(&mut self) -> Option<&mut OpeningLog> {
        self.journal.as_mut()?.openings.as_mut()
    }

    fn record_game(&mut self, scheduled: &ScheduledGame, played: PlayedGame) -> Result<(), Cause> {
        let (mut record, last_lines) = (played.record, played.last_lines);
        if let Some(journal) = &mut self.journal {
            if let Some(headline) = describe_forfeit(&record) {
                let text = format!("{headline}\n{}\n", last_lines.join("\n"));
                journal.save_forfeit(scheduled.index, &text)?;
            }
            record.match_id = Some(self.results.id.clone());
            journal.append(&record)?;
        }
        let entered = self.results.add(&record);
        debug_assert_eq!(entered, Ok(true), "the game came from the schedule");
        let opening = self.results.manifest.opening_number(scheduled);
        if !self.results.needs_opening(opening)
            && let Some(log) = self.opening_log()
        {
            log.release(opening);
        }
        self.progress[0] += 1;
        if let Some(spectator) = &self.plan.options.run_options.spectator {
            spectator.game(&record);
        }
        match played.is_walkover {
            true => self.observer.walkover(&record),
            false => self.observer.game(&record, &last_lines),
        }
        for (player, time) in scheduled.players.into_iter().zip(played.time) {
            let entrant = &self.plan.entrants[player];
            if let (Some(total), Some((time_usage, advice))) = (&mut self.time_usage[player], time)
            {
                *total += time_usage;
                if let Some(warning) = total.warning(&entrant.limits, advice) {
                    if self.time_warnings.len() < MAX_TIME_WARNINGS {
                        self.observer.warn(format!("{} {warning}", entrant.name()));
                    }
                    self.time_warnings.push((entrant.name(), warning));
                    self.time_usage[player] = None;
                }
            }
        }
        Ok(())
    }

    /// Gives one warning for all the players whose own were held back.
    fn fold_time_warnings(&mut self) {
        let held_back = self
            .time_warnings
            .get(MAX_TIME_WARNINGS..)
            .unwrap_or_default();
        if let [(first, warning), others @ ..] = held_back {
            let names: Vec<_> = others.iter().map(|(name, _)| name.as_str()).collect();
            self.observer.warn(match names.join(", ") {
                names if names.is_empty() => format!("{first} {warning}"),
                names => format!("{first} {warning}. These use their time badly too: {names}"),
            });
        }
    }

    /// A decided test drops the games past its last pair, so that the result is the same at any
    /// concurrency.
    fn close(&mut self) -> Result<(), Cause> {
        if self.results.drop_games_after_decision()
            && let Some(journal) = &mut self.journal
        {
            journal.keep_only(self.results)?;
        }
        Ok(())
    }
}
