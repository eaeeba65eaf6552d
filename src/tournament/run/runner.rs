//! Plays the games that a match still lacks, and enters them in its books.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::time_use::TimeUse;
use super::worker::{GameSpec, Played, Worker, describe_forfeit};
use super::worker_pool::{WorkerPool, lock};
use crate::board::Game;
use crate::notation::Record;
use crate::search::Stop;
use crate::tournament::config::plan::Plan;
use crate::tournament::config::schedule::ScheduledGame;
use crate::tournament::error::{Cause, MatchError};
use crate::tournament::store::build::Build;
use crate::tournament::store::folder::Journal;
use crate::tournament::store::results::Results;

/// The most play that a power cut can lose.
pub(crate) const SYNC_EVERY: Duration = Duration::from_secs(5);

/// Told of a match or a tuning as it goes.
pub(crate) trait Observer: Send {
    /// Before the first game: how many are done already, of how many.
    fn begin(&mut self, _done: u64, _total: u64) {}

    /// `last_lines` are those of an outside engine that has forfeited.
    fn game(&mut self, _record: &Record, _last_lines: &[String]) {}

    /// Many times a second. `state` tells in a few words how things stand.
    fn tick(&mut self, _state: &dyn Fn() -> String) {}

    fn warn(&mut self, _warning: String) {}
}

/// What the boards share.
struct SharedState<'a> {
    plan: &'a Plan,
    ledger: &'a mut Results,
    journal: Option<&'a mut Journal>,
    observer: &'a mut dyn Observer,
    next_index: u64,
    /// By player, until it has been warned of.
    time_use: Vec<Option<TimeUse>>,
}

/// Plays the games that the ledger lacks, until they are done or `stop` is given.
pub(crate) fn run(
    plan: &Plan,
    ledger: &mut Results,
    mut journal: Option<&mut Journal>,
    observer: &mut dyn Observer,
    stop: &Stop,
) -> Result<(), MatchError> {
    let (mut done, mut left) = (0, 0);
    for fixture in ledger.schedule.fixtures().filter(|it| plan.includes(it)) {
        done += u64::from(ledger.holds(fixture.index));
        left += u64::from(ledger.wants(&fixture));
    }
    let hall = WorkerPool::new(&plan.entrants, &plan.terms.conduct, stop, left);
    let warnings = plan.openings.warnings.iter().cloned().chain(hall.warning());
    warnings.for_each(|warning| observer.warn(warning));
    let boards = hall.open(plan.openings.need_positions(ledger.schedule.rounds()))?;
    if left > 0 {
        ledger.manifest.add_builds(&[Build::this()]);
    }
    if let Some(journal) = &mut journal {
        journal.begin(&ledger.manifest).map_err(Cause::from)?;
    }
    observer.begin(done, done + left);
    let books = Mutex::new(SharedState {
        plan,
        ledger,
        journal,
        observer,
        next_index: 0,
        time_use: vec![Some(TimeUse::default()); plan.entrants.len()],
    });
    let mut synced = Instant::now();
    let tick = || {
        lock(&books).tick(stop);
        if synced.elapsed() > SYNC_EVERY {
            sync(&books)?;
            synced = Instant::now();
        }
        Ok(())
    };
    let played = hall.run(boards, |board| work(plan, &books, board, stop), tick);
    played.and(sync(&books))?;
    Ok(lock(&books).close()?)
}

fn sync(books: &Mutex<SharedState>) -> Result<(), Cause> {
    let job = lock(books).journal.as_mut().and_then(|it| it.sync_job());
    Ok(job.map_or(Ok(()), |job| job())?)
}

fn work(
    plan: &Plan,
    books: &Mutex<SharedState>,
    board: &mut Worker,
    stop: &Stop,
) -> Result<(), Cause> {
    loop {
        let Some(fixture) = lock(books).next_fixture(stop) else {
            return Ok(());
        };
        let fresh = plan.openings.game(fixture.round());
        let bout = GameSpec {
            index: fixture.index,
            opening: lock(books).opening(fixture.round(), fresh)?,
            players: fixture.players,
            seeds: plan.seeds(fixture.index),
        };
        if let Some(played) = board.play(bout)? {
            lock(books).enter(&fixture, played)?;
        }
    }
}

impl SharedState<'_> {
    fn tick(&mut self, stop: &Stop) {
        if self.ledger.is_decided() {
            stop.stop();
        }
        self.observer.tick(&|| self.ledger.running_score());
    }

    fn next_fixture(&mut self, stop: &Stop) -> Option<ScheduledGame> {
        while !stop.is_stopped() && !self.ledger.is_decided() {
            let fixture = self.ledger.schedule.fixture(self.next_index)?;
            self.next_index += 1;
            if self.plan.includes(&fixture) && self.ledger.wants(&fixture) {
                return Some(fixture);
            }
        }
        None
    }

    fn opening(&mut self, round: u64, fresh: Game) -> Result<Game, Cause> {
        match &mut self.journal {
            Some(journal) => Ok(journal.opening(round, fresh)?),
            None => Ok(fresh),
        }
    }

    fn enter(&mut self, fixture: &ScheduledGame, played: Played) -> Result<(), Cause> {
        let Played {
            mut record,
            last_lines,
            time,
        } = played;
        if let Some(journal) = &mut self.journal {
            if let Some(headline) = describe_forfeit(&record) {
                let text = format!("{headline}\n{}\n", last_lines.join("\n"));
                journal.save_forfeit(fixture.index, &text)?;
            }
            record.match_id = Some(self.ledger.id.clone());
            journal.append(&record)?;
        }
        let entered = self.ledger.add(&record);
        debug_assert_eq!(
            entered,
            Ok(true),
            "the game came from the ledger's schedule"
        );
        if let Some(journal) = &mut self.journal
            && !self.ledger.wants_round(fixture.round())
        {
            journal.end_round(fixture.round());
        }
        self.observer.game(&record, &last_lines);
        for (player, time) in fixture.players.into_iter().zip(time) {
            let entrant = &self.plan.entrants[player];
            if let (Some(total), Some((time_use, advice))) = (&mut self.time_use[player], time) {
                *total += time_use;
                if let Some(complaint) = total.complaint(&entrant.pace, advice) {
                    self.observer
                        .warn(format!("{} {complaint}", entrant.name()));
                    self.time_use[player] = None;
                }
            }
        }
        Ok(())
    }

    /// A decided test drops the games past its last pair, so that the result is the same at any
    /// concurrency.
    fn close(&mut self) -> Result<(), Cause> {
        if self.ledger.drop_surplus()
            && let Some(journal) = &mut self.journal
        {
            journal.keep_only(self.ledger)?;
        }
        Ok(())
    }
}
