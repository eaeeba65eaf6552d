//! Plays a match's games on several boards at once.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::build::Build;
use super::entrant::Seat;
use super::error::{Cause, MatchError};
use super::folder::Journal;
use super::ledger::Ledger;
use super::plan::Plan;
use super::referee::{self, Forfeit, Side, Watch};
use super::schedule::Fixture;
use crate::board::Color;
use crate::game::Game;
use crate::notation::{Record, Termination};
use crate::player::Fault;
use crate::search::Stop;

/// How often deadlines and the stop signal are looked at.
const TICK: Duration = Duration::from_millis(10);
/// The most play that a power cut can lose.
const SYNC_EVERY: Duration = Duration::from_secs(5);

/// Told of the match as it goes.
pub(crate) trait Observer: Send {
    /// Before the first game: how many are done already, of how many.
    fn begin(&mut self, _done: u64, _total: u64) {}

    /// `last_lines` are those of an outside engine that has forfeited.
    fn game(&mut self, _record: &Record, _last_lines: &[String], _ledger: &Ledger) {}
}

impl Observer for () {}

/// What the boards share.
struct Books<'a> {
    ledger: &'a mut Ledger,
    journal: Option<&'a mut Journal>,
    observer: &'a mut dyn Observer,
    next_index: u64,
    failure: Option<Cause>,
}

struct Runner<'a> {
    plan: &'a Plan,
    books: Mutex<Books<'a>>,
    /// Once it is given, no game begins and none that ends counts.
    stop: &'a Stop,
}

/// One seat for each entrant, filled when it is first needed.
type Seats = Vec<Option<Seat>>;

/// Plays the games that the ledger lacks, until they are done or `stop` is given.
pub(crate) fn run(
    plan: &Plan,
    ledger: &mut Ledger,
    mut journal: Option<&mut Journal>,
    observer: &mut dyn Observer,
    stop: &Stop,
) -> Result<(), MatchError> {
    let (mut done, mut left) = (0, 0);
    for fixture in ledger.schedule.fixtures().filter(|it| plan.includes(it)) {
        done += u64::from(ledger.holds(fixture.index));
        left += u64::from(ledger.wants(&fixture));
    }
    let seats = match left {
        0 => Vec::new(),
        _ => start_engines(plan, ledger, stop)?,
    };
    if left > 0 {
        ledger.manifest.add_builds(&[Build::this()]);
    }
    if let Some(journal) = &mut journal {
        journal.begin(&ledger.manifest).map_err(Cause::from)?;
    }
    observer.begin(done, done + left);
    let books = Mutex::new(Books {
        ledger,
        journal,
        observer,
        next_index: 0,
        failure: None,
    });
    let runner = Runner { plan, books, stop };
    runner.play_all(seats, plan.boards().min(left as usize));
    Ok(runner.finish()?)
}

/// Starts each outside engine once, so that one that cannot start fails the match at once.
fn start_engines(plan: &Plan, ledger: &Ledger, stop: &Stop) -> Result<Seats, Cause> {
    let need_positions = plan.openings.need_positions(ledger.schedule.rounds());
    let seats = plan.entrants.iter().map(|entrant| {
        let mut seat = entrant.seat(stop);
        if let Seat::Outside(engine) = &mut seat {
            let name = entrant.name();
            engine.start().map_err(|error| error.named(&name))?;
            if need_positions && !engine.takes_positions() {
                return Err(Cause::NoPositions(name));
            }
        }
        Ok(Some(seat))
    });
    seats.collect()
}

/// Gets rid of a player that has failed, and gives its last lines.
fn dismiss(seat: Option<Seat>) -> Result<Vec<String>, Cause> {
    let Some(Seat::Outside(mut engine)) = seat else {
        return Ok(Vec::new());
    };
    engine.check_runnable()?;
    Ok(engine.last_lines())
}

impl<'a> Runner<'a> {
    fn books(&self) -> MutexGuard<'_, Books<'a>> {
        self.books.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn fail(&self, cause: Cause) {
        self.stop.stop();
        self.books().failure.get_or_insert(cause);
    }

    fn play_all(&self, mut first_seats: Seats, boards: usize) {
        let watches: Vec<_> = (0..boards).map(|_| Watch::default()).collect();
        let (alive, boards_alive) = mpsc::channel();
        thread::scope(|scope| {
            for watch in &watches {
                let (mut seats, alive) = (std::mem::take(&mut first_seats), alive.clone());
                seats.resize_with(self.plan.entrants.len(), || None);
                let board = thread::Builder::new().spawn_scoped(scope, move || {
                    self.work(&mut seats, watch);
                    drop((seats, alive));
                });
                if let Err(cause) = board {
                    self.fail(Cause::Thread(cause));
                }
            }
            drop(alive);
            self.supervise(&watches, &boards_alive);
        });
    }

    /// Returns when every board has hung up.
    fn supervise(&self, watches: &[Watch], boards_alive: &Receiver<()>) {
        let mut synced = Instant::now();
        while boards_alive.recv_timeout(TICK) != Err(RecvTimeoutError::Disconnected) {
            let halt = self.stop.is_stopped() || self.books().ledger.is_decided();
            if halt {
                self.stop.stop();
            }
            watches.iter().for_each(|watch| watch.enforce(halt));
            if synced.elapsed() > SYNC_EVERY {
                self.sync();
                synced = Instant::now();
            }
        }
    }

    fn sync(&self) {
        let job = self.books().journal.as_mut().and_then(|it| it.sync_job());
        if let Some(Err(cause)) = job.map(|job| job()) {
            self.fail(cause.into());
        }
    }

    fn work(&self, seats: &mut Seats, watch: &Watch) {
        while let Some(fixture) = self.next_fixture() {
            let opening = match self.opening(fixture.round()) {
                Ok(opening) => opening,
                Err(cause) => return self.fail(cause),
            };
            let (mut record, ending) = self.play(&fixture, opening, seats, watch);
            // A stopped search plays another move than it would have, or none.
            if self.stop.is_stopped() {
                return;
            }
            let mut last_lines = Ok(Vec::new());
            if let Err(Forfeit { loser, fault }) = ending {
                record = record.forfeited(loser, termination(&fault));
                if fault != Fault::Resign {
                    record.cause = Some(fault.to_string());
                    last_lines = dismiss(seats[fixture.players[loser as usize]].take());
                }
            }
            let entered = last_lines.and_then(|it| self.books().enter(&fixture, &record, &it));
            entered.unwrap_or_else(|cause| self.fail(cause));
        }
    }

    fn next_fixture(&self) -> Option<Fixture> {
        let mut books = self.books();
        while !self.stop.is_stopped() && !books.ledger.is_decided() {
            let fixture = books.ledger.schedule.fixture(books.next_index)?;
            books.next_index += 1;
            if self.plan.includes(&fixture) && books.ledger.wants(&fixture) {
                return Some(fixture);
            }
        }
        None
    }

    fn opening(&self, round: u64) -> Result<Game, Cause> {
        let fresh = self.plan.openings.game(round);
        match &mut self.books().journal {
            Some(journal) => Ok(journal.opening(round, fresh)?),
            None => Ok(fresh),
        }
    }

    fn play(
        &self,
        fixture: &Fixture,
        mut game: Game,
        seats: &mut Seats,
        watch: &Watch,
    ) -> (Record, Result<(), Forfeit>) {
        let entrants = fixture.players.map(|player| &self.plan.entrants[player]);
        let mut playing = fixture.players.map(|player| {
            let seat = seats[player].take();
            seat.unwrap_or_else(|| self.plan.entrants[player].seat(self.stop))
        });
        let [black, white] = &mut playing;
        let sides = [(black, Color::Black), (white, Color::White)].map(|(seat, color)| {
            let (entrant, seed) = (entrants[color as usize], self.plan.seed(fixture, color));
            Side::new(seat.player(), entrant.pace, entrant.patience, seed)
        });
        let ending = referee::play(&mut game, sides, watch);
        for (player, seat) in fixture.players.into_iter().zip(playing) {
            seats[player] = Some(seat);
        }
        let mut record = Record::new(entrants[0].name(), entrants[1].name(), game);
        record.index = Some(fixture.index);
        (record, ending)
    }

    /// A decided test drops the games past its last pair, so that the result is the same at any
    /// concurrency.
    fn finish(self) -> Result<(), Cause> {
        self.sync();
        let books = &mut *self.books();
        if let Some(failure) = books.failure.take() {
            return Err(failure);
        }
        if books.ledger.drop_surplus()
            && let Some(journal) = &mut books.journal
        {
            journal.keep_only(books.ledger)?;
        }
        Ok(())
    }
}

impl Books<'_> {
    fn enter(&mut self, fixture: &Fixture, record: &Record, lines: &[String]) -> Result<(), Cause> {
        if let Some(journal) = &mut self.journal {
            if let Some(headline) = describe_forfeit(record) {
                let text = format!("{headline}\n{}\n", lines.join("\n"));
                journal.save_forfeit(fixture.index, &text)?;
            }
            journal.append(record)?;
        }
        let entered = self.ledger.add(record);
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
        self.observer.game(record, lines, self.ledger);
        Ok(())
    }
}

/// One line on a game that a fault decided.
pub(crate) fn describe_forfeit(record: &Record) -> Option<String> {
    let (index, cause) = (record.index?, record.cause.as_ref()?);
    let loser = match record.winner()? {
        Color::Black => &record.white,
        Color::White => &record.black,
    };
    let kind = record.termination;
    Some(format!("game {index}: {loser} forfeits ({kind}): {cause}"))
}

fn termination(fault: &Fault) -> Termination {
    match fault {
        Fault::Crash(_) => Termination::Crash,
        Fault::Timeout(_) => Termination::Timeout,
        Fault::Illegal(_) => Termination::Illegal,
        Fault::Resign => Termination::Resign,
    }
}
