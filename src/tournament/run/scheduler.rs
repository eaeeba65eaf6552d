//! The work loop of every kind of match. It owns the workers, the engines' processes, interruption
//! and forfeits. A command only says which game comes next, and takes its result.

use std::sync::OnceLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::affinity::Cores;
use super::capacity::Capacity;
#[cfg(feature = "cli")]
pub(crate) use super::capacity::MAX_WORKERS;
use super::dropouts::{Attendance, Dropout};
use super::game::{GameSpec, PlayedGame};
use super::observer::Observer;
use super::options::RunOptions;
use super::roster::Roster;
use super::time_usage::TimeWarnings;
use super::watchdog::Watchdog;
use super::worker::Worker;
use crate::board::Color;
use crate::search::Stop;
use crate::tournament::config::entrant::Entrant;
use crate::tournament::error::Cause;
use crate::tournament::external::StartError;
use crate::tournament::store::files::FileError;

/// How often the progress is shown, and how often a waiting worker looks at the stop signal.
const TICK: Duration = Duration::from_millis(10);
/// How often the results are synced to the disk, and so the most that a power cut can lose.
const SAVE_INTERVAL: Duration = Duration::from_secs(5);

/// Syncs results to the disk. That may be slow, so it runs outside the lock that the games need.
pub(crate) type SaveJob = Box<dyn FnOnce() -> Result<(), FileError>>;

/// The games of a match, a tuning or a rating.
pub(crate) trait GameSource<'a>: Send {
    /// Called once the engines are known to start. Nothing may be written before this.
    fn begin(&mut self, _roster: &Roster, _observer: &mut dyn Observer) -> Result<(), Cause> {
        Ok(())
    }

    /// `None` if no game can begin now. It is asked again after each result, and the run ends when
    /// it has no game and none is in play.
    fn next_game(&mut self) -> Option<GameSpec<'a>>;

    fn take_result(&mut self, played: &mut PlayedGame) -> Result<(), Cause>;

    /// Whether the games in play no longer matter.
    fn is_decided(&self) -> bool {
        false
    }

    /// Called many times a second, to show how the run stands.
    fn show(&self, observer: &mut dyn Observer);

    fn save_job(&mut self) -> Option<SaveJob> {
        None
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Scheduler<'a> {
    pub entrants: &'a [Entrant],
    pub options: &'a RunOptions,
    /// The most games that could be in play at once.
    pub max_games: u64,
    /// Whether some games start from a position that was set up.
    pub needs_positions: bool,
    /// Whether the games go on without a player that cannot start or never answers.
    pub tolerates_dropouts: bool,
}

/// What the workers share.
struct State<'a, S> {
    scheduler: Scheduler<'a>,
    source: &'a mut S,
    observer: &'a mut dyn Observer,
    in_play: usize,
    /// This and the next have an item for each player.
    attendance: Vec<Attendance>,
    has_shown_flaw: Vec<bool>,
    time_warnings: TimeWarnings,
}

/// A worker ends only when no game is left, or on an error or a panic. The others then end too.
struct StopOnDrop<'a>(&'a Stop);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.stop();
    }
}

impl Scheduler<'_> {
    /// Plays the source's games until it has no more. Once `stop` fires, no game begins, and those
    /// in play are discarded.
    pub fn run<'g>(
        self,
        source: &mut impl GameSource<'g>,
        observer: &mut dyn Observer,
        stop: &Stop,
    ) -> Result<(), Cause> {
        // The run stops itself too, which must not fire the caller's signal.
        let stop = &stop.child();
        let capacity = Capacity::new(self.entrants, self.options, self.max_games);
        let cores = Cores::new(self.options.affinity, capacity.cores_per_worker);
        let warnings = capacity
            .warning
            .into_iter()
            .chain(cores.warning(capacity.workers));
        warnings.for_each(|warning| observer.warn(warning));
        let roster = &Roster::new(self.entrants, self.options, stop, capacity.engines);
        let mut state = State {
            scheduler: self,
            source,
            observer,
            in_play: 0,
            attendance: vec![Attendance::default(); self.entrants.len()],
            has_shown_flaw: vec![false; self.entrants.len()],
            time_warnings: TimeWarnings::new(self.entrants.len()),
        };
        if capacity.workers > 0 {
            cores.pin(0);
            let failures = roster.start_engines(self.tolerates_dropouts, self.needs_positions);
            cores.unpin();
            state.note_absences(failures?)?;
        }
        state.source.begin(roster, state.observer)?;

        let (state, game_ended, failure) = (Mutex::new(state), Condvar::new(), OnceLock::new());
        let stop_on_error = |outcome: Result<(), Cause>| {
            if let Err(cause) = outcome {
                failure.get_or_init(|| cause);
                stop.stop();
            }
        };
        let save = || {
            let job = state.lock().source.save_job();
            stop_on_error(job.map_or(Ok(()), |job| Ok(job()?)));
        };
        let watchdogs: Vec<_> = (0..capacity.workers).map(|_| Watchdog::default()).collect();
        let run_worker = |number: usize| {
            let stop_on_drop = StopOnDrop(stop);
            cores.pin(number);
            let worker = Worker {
                number,
                scheduler: &self,
                roster,
                watchdog: &watchdogs[number],
                stop,
                adjudicator: Default::default(),
                shown: Default::default(),
            };
            stop_on_error(work(worker, &state, &game_ended));
            drop(stop_on_drop);
            game_ended.notify_all();
            roster.end_engines();
        };
        let guarded = Watchdog::guard(&watchdogs, stop, || {
            thread::scope(|scope| {
                let (alive, workers_alive) = mpsc::channel::<()>();
                for number in 0..capacity.workers {
                    let alive = alive.clone();
                    let thread = thread::Builder::new().spawn_scoped(scope, move || {
                        let _alive = alive;
                        run_worker(number);
                    });
                    stop_on_error(thread.map(drop).map_err(Cause::Thread));
                }
                drop(alive);
                let mut saved = Instant::now();
                while workers_alive.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                    state.lock().show();
                    if saved.elapsed() > SAVE_INTERVAL {
                        save();
                        saved = Instant::now();
                    }
                }
            });
        });
        stop_on_error(guarded.map_err(Cause::Thread));
        save();
        let mut state = state.lock();
        state.show();
        if let Some(warning) = state.time_warnings.held_back() {
            state.observer.warn(warning);
        }
        failure.into_inner().map_or(Ok(()), Err)
    }
}

fn work<'g>(
    mut worker: Worker,
    state: &Mutex<State<impl GameSource<'g>>>,
    game_ended: &Condvar,
) -> Result<(), Cause> {
    let mut state = state.lock();
    while !worker.stop.is_stopped() && !state.source.is_decided() {
        let Some(spec) = state.source.next_game() else {
            if state.in_play == 0 {
                break;
            }
            game_ended.wait_for(&mut state, TICK);
            continue;
        };
        let dropouts = spec
            .players
            .map(|player| state.attendance[player].dropout.clone());
        state.in_play += 1;
        let played = MutexGuard::unlocked(&mut state, || worker.play(&spec, dropouts));
        state.in_play -= 1;
        if let Some(played) = played? {
            state.enter(played)?;
        }
        game_ended.notify_all();
    }
    Ok(())
}

impl<'g, S: GameSource<'g>> State<'_, S> {
    fn show(&mut self) {
        self.source.show(self.observer);
    }

    /// Takes out the players that could not start.
    fn note_absences(&mut self, failures: Vec<(usize, StartError)>) -> Result<(), StartError> {
        // If no game could be played, there is probably a mistake in the command.
        let can_go_on =
            self.scheduler.tolerates_dropouts && failures.len() + 1 < self.attendance.len();
        for (player, failure) in failures {
            if !can_go_on {
                return Err(failure);
            }
            self.observer.dropout(&failure);
            self.attendance[player].dropout = Some(Dropout::Absent(failure));
        }
        Ok(())
    }

    fn enter(&mut self, mut played: PlayedGame) -> Result<(), Cause> {
        for (player, color) in played.players.into_iter().zip([Color::Black, Color::White]) {
            self.judge_conduct(&played, player, color)?;
        }
        self.source.take_result(&mut played)?;
        match played.is_walkover {
            true => self.observer.walkover(&played.record),
            false => self.observer.game(&played.record, &played.last_lines),
        }
        Ok(())
    }

    /// Warns of a player's flaws, and takes it out if it never answers.
    fn judge_conduct(
        &mut self,
        played: &PlayedGame,
        player: usize,
        color: Color,
    ) -> Result<(), StartError> {
        let (entrant, conduct) = (
            &self.scheduler.entrants[player],
            &played.conduct[color as usize],
        );
        if let Some(flaw) = &conduct.flaw
            && !std::mem::replace(&mut self.has_shown_flaw[player], true)
        {
            self.observer.warn(format!("{} {flaw}", entrant.name()));
        }
        if let Some((usage, advice)) = conduct.time
            && let Some(warning) = self.time_warnings.add(player, entrant, usage, advice)
        {
            self.observer.warn(warning);
        }
        let attendance = &mut self.attendance[player];
        if attendance.dropout.is_none()
            && let Some(fault) = attendance.count(played, color)
        {
            let failure = StartError {
                name: entrant.name(),
                cause: fault.clone(),
                last_lines: played.last_lines.clone(),
            };
            if !self.scheduler.tolerates_dropouts {
                return Err(failure);
            }
            self.observer.dropout(&failure);
            attendance.dropout = Some(Dropout::Silent(failure));
        }
        Ok(())
    }
}
