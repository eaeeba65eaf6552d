//! The boards of a match or a tuning, each on a thread, and the loop that watches over them.

use std::num::NonZero;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread;
use std::time::Duration;

use super::affinity::Cores;
use super::referee::Watch;
use super::worker::{RunOptions, Worker};
use crate::search::Stop;
use crate::tournament::config::entrant::Entrant;
use crate::tournament::error::Cause;

pub(crate) const MAX_WORKERS: usize = 1024;
/// How often deadlines and the stop signal are looked at.
const TICK: Duration = Duration::from_millis(10);

pub(crate) struct WorkerPool<'a> {
    entrants: &'a [Entrant],
    conduct: &'a RunOptions,
    /// Once it is given, no game begins and none that ends counts.
    stop: &'a Stop,
    /// One for each board.
    watches: Vec<Watch>,
    /// If boards are pinned.
    cores: Option<Cores>,
    cores_each: usize,
}

impl<'a> WorkerPool<'a> {
    /// With no more than `most` boards.
    pub fn new(
        entrants: &'a [Entrant],
        conduct: &'a RunOptions,
        stop: &'a Stop,
        most: u64,
    ) -> Self {
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let cores_each = entrants.iter().map(Entrant::cores).fold(1, usize::max);
        let boards = conduct
            .concurrency
            .unwrap_or(cores / cores_each)
            .clamp(1, MAX_WORKERS);
        Self {
            entrants,
            conduct,
            stop,
            watches: (0..most.min(boards as u64))
                .map(|_| Watch::default())
                .collect(),
            cores: conduct.affinity.then(Cores::available),
            cores_each,
        }
    }

    /// Why `--affinity` cannot do what it is for.
    pub fn warning(&self) -> Option<String> {
        let (cores, wanted) = (
            self.cores.as_ref()?.count(),
            self.watches.len() * self.cores_each,
        );
        match cores {
            0 => Some("--affinity works only on Linux, and has no effect here".into()),
            _ => (cores < wanted).then(|| {
                format!("--affinity needs {wanted} cores and has {cores}, so boards share them")
            }),
        }
    }

    /// The boards, of which the first has its engines started.
    pub fn open(&self, need_positions: bool) -> Result<Vec<Worker<'_>>, Cause> {
        let board =
            |(number, watch)| Worker::new(number, self.entrants, self.conduct, self.stop, watch);
        let mut boards: Vec<_> = self.watches.iter().enumerate().map(board).collect();
        if let Some(first) = boards.first_mut() {
            self.pin(0);
            let started = first.start_engines(need_positions);
            self.cores.iter().for_each(Cores::unpin);
            started?;
        }
        Ok(boards)
    }

    fn pin(&self, board: usize) {
        self.cores
            .iter()
            .for_each(|cores| cores.pin(board, self.cores_each));
    }

    /// Does `work` at every board, and `tick` a hundred times a second until they have all ended.
    /// The first failure of either gives the stop signal.
    pub fn run(
        &self,
        boards: Vec<Worker<'_>>,
        work: impl Fn(&mut Worker) -> Result<(), Cause> + Sync,
        mut tick: impl FnMut() -> Result<(), Cause>,
    ) -> Result<(), Cause> {
        let failure = OnceLock::new();
        let note = |outcome: Result<(), Cause>| {
            if let Err(cause) = outcome {
                failure.get_or_init(|| cause);
                self.stop.stop();
            }
        };
        let (alive, boards_alive) = mpsc::channel::<()>();
        thread::scope(|scope| {
            for (number, mut board) in boards.into_iter().enumerate() {
                let (alive, work) = (alive.clone(), &work);
                let thread = thread::Builder::new().spawn_scoped(scope, move || {
                    self.pin(number);
                    note(work(&mut board));
                    drop((board, alive));
                });
                note(thread.map(drop).map_err(Cause::Thread));
            }
            drop(alive);
            while boards_alive.recv_timeout(TICK) != Err(RecvTimeoutError::Disconnected) {
                note(tick());
                let halt = self.stop.is_stopped();
                self.watches.iter().for_each(|watch| watch.enforce(halt));
            }
        });
        failure.into_inner().map_or(Ok(()), Err)
    }
}

/// A board that has panicked leaves the books as they were, so the others may go on with them.
pub(crate) fn lock<T>(books: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    books.lock().unwrap_or_else(PoisonError::into_inner)
}
