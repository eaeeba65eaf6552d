//! The worker threads of a match or a tuning run, and the loop that enforces their deadlines.

use std::num::NonZero;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread;
use std::time::Duration;

use super::affinity::Cores;
use super::dropouts::Dropouts;
use super::referee::Watchdog;
use super::worker::{RunOptions, Worker};
use crate::search::Stop;
use crate::tournament::config::entrant::Entrant;
use crate::tournament::error::Cause;
use crate::tournament::external::StartError;

pub(crate) const MAX_WORKERS: usize = 1024;
/// How often deadlines and the stop signal are looked at.
const TICK: Duration = Duration::from_millis(10);

pub(crate) struct WorkerPool<'a> {
    entrants: &'a [Entrant],
    run_options: &'a RunOptions,
    /// Once it fires, no game begins, and games in progress are discarded.
    stop: &'a Stop,
    /// One for each worker.
    watchdogs: Vec<Watchdog>,
    /// The cores to pin the workers to, with `--affinity`.
    cores: Option<Cores>,
    cores_per_worker: usize,
    dropouts: Dropouts,
}

impl<'a> WorkerPool<'a> {
    /// Makes a pool of at most `max_workers` workers.
    pub fn new(
        entrants: &'a [Entrant],
        run_options: &'a RunOptions,
        stop: &'a Stop,
        max_workers: u64,
    ) -> Self {
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let cores_per_worker = entrants.iter().map(Entrant::cores).fold(1, usize::max);
        let workers = run_options
            .concurrency
            .unwrap_or(cores / cores_per_worker)
            .clamp(1, MAX_WORKERS);
        Self {
            entrants,
            run_options,
            stop,
            watchdogs: (0..max_workers.min(workers as u64))
                .map(|_| Watchdog::default())
                .collect(),
            cores: run_options.affinity.then(Cores::available),
            cores_per_worker,
            dropouts: Dropouts::new(entrants.len(), false),
        }
    }

    /// Lets the games go on without a player that cannot start or never answers.
    pub fn tolerate_dropouts(&mut self) {
        self.dropouts.are_tolerated = true;
    }

    /// The players that have dropped out since the last call.
    pub fn new_dropouts(&self) -> impl Iterator<Item = &StartError> {
        self.dropouts.unreported()
    }

    /// Why `--affinity` cannot do what it is for.
    pub fn warning(&self) -> Option<String> {
        let (cores, wanted) = (
            self.cores.as_ref()?.count(),
            self.watchdogs.len() * self.cores_per_worker,
        );
        match cores {
            0 => Some("--affinity works only on Linux, and has no effect here".into()),
            _ => (cores < wanted).then(|| {
                format!("--affinity needs {wanted} cores and has {cores}, so workers share them")
            }),
        }
    }

    /// Makes the workers, and starts the first one's engines to check that they run.
    pub fn start_workers(&self, needs_positions: bool) -> Result<Vec<Worker<'_>>, Cause> {
        let worker = |(number, watchdog)| {
            Worker::new(
                number,
                self.entrants,
                self.run_options,
                self.stop,
                watchdog,
                &self.dropouts,
            )
        };
        let mut workers: Vec<_> = self.watchdogs.iter().enumerate().map(worker).collect();
        if let Some(first) = workers.first_mut() {
            self.pin(0);
            let started = first.start_engines(needs_positions);
            self.cores.iter().for_each(Cores::unpin);
            started?;
        }
        let failures = (0..self.entrants.len()).filter_map(|player| self.dropouts.failure(player));
        let failures: Vec<_> = failures.collect();
        match failures.first() {
            // No game could be played, which points to a mistake in the command.
            Some(&first) if failures.len() + 1 >= self.entrants.len() => Err(first.clone().into()),
            _ => Ok(workers),
        }
    }

    fn pin(&self, worker: usize) {
        self.cores
            .iter()
            .for_each(|cores| cores.pin(worker, self.cores_per_worker));
    }

    /// Runs `work` on every worker, and `tick` a hundred times a second until they have all ended.
    /// The first error from either fires the stop signal.
    pub fn run(
        &self,
        workers: Vec<Worker<'_>>,
        work: impl Fn(&mut Worker) -> Result<(), Cause> + Sync,
        mut tick: impl FnMut() -> Result<(), Cause>,
    ) -> Result<(), Cause> {
        let failure = OnceLock::new();
        let stop_on_error = |outcome: Result<(), Cause>| {
            if let Err(cause) = outcome {
                failure.get_or_init(|| cause);
                self.stop.stop();
            }
        };
        let (alive, workers_alive) = mpsc::channel::<()>();
        thread::scope(|scope| {
            for (number, mut worker) in workers.into_iter().enumerate() {
                let (alive, work) = (alive.clone(), &work);
                let thread = thread::Builder::new().spawn_scoped(scope, move || {
                    self.pin(number);
                    stop_on_error(work(&mut worker));
                    drop((worker, alive));
                });
                stop_on_error(thread.map(drop).map_err(Cause::Thread));
            }
            drop(alive);
            while workers_alive.recv_timeout(TICK) != Err(RecvTimeoutError::Disconnected) {
                stop_on_error(tick());
                let stop_now = self.stop.is_stopped();
                self.watchdogs
                    .iter()
                    .for_each(|watchdog| watchdog.enforce(stop_now));
            }
        });
        failure.into_inner().map_or(Ok(()), Err)
    }
}

/// Locks the shared results, which are still valid if a worker has panicked.
pub(crate) fn lock<T>(shared: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
