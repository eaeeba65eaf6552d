//! Spreads work over threads, with the GIL released, until it is done or Ctrl-C is pressed.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use pyo3::prelude::*;
use reversi::Stop;

/// How often the calling thread looks for a signal and reports progress.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

pub struct Batch<'py> {
    pub py: Python<'py>,
    /// `None` is one for each core.
    pub threads: Option<usize>,
    /// Is called with the number of jobs that are done, and the total.
    pub progress: Option<Py<PyAny>>,
}

impl<'py> Batch<'py> {
    pub fn new(py: Python<'py>, threads: Option<usize>) -> Self {
        Self {
            py,
            threads,
            progress: None,
        }
    }

    pub fn threads(&self) -> usize {
        (self.threads).unwrap_or_else(|| thread::available_parallelism().map_or(1, NonZero::get))
    }

    /// Does each job once. Each thread has its own state from `make_state`, such as an engine.
    pub fn run<Job, State>(
        &self,
        jobs: impl ExactSizeIterator<Item = Job> + Send,
        make_state: impl Fn() -> State + Sync,
        work: impl Fn(&mut State, Job, &Stop) + Sync,
    ) -> PyResult<()> {
        let (total, threads, progress) = (jobs.len(), self.threads(), &self.progress);
        let (jobs, done, stop) = (Mutex::new(jobs), AtomicUsize::new(0), Stop::default());
        let next_job = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work_through = || {
            let mut state = make_state();
            while let Some(job) = next_job().filter(|_| !stop.is_stopped()) {
                work(&mut state, job, &stop);
                done.fetch_add(1, Ordering::Relaxed);
            }
        };
        let check_in = |py: Python| {
            py.check_signals()?;
            let counts = (done.load(Ordering::Relaxed), total);
            progress
                .iter()
                .try_for_each(|it| it.call1(py, counts).map(drop))
        };
        self.py.detach(|| {
            thread::scope(|scope| {
                let supervise = || {
                    let (alive, all_alive) = mpsc::channel::<()>();
                    for alive in vec![alive; threads.min(total)] {
                        thread::Builder::new().spawn_scoped(scope, || {
                            work_through();
                            drop(alive);
                        })?;
                    }
                    while all_alive.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                        Python::attach(check_in)?;
                    }
                    Ok(())
                };
                supervise().inspect_err(|_: &PyErr| stop.stop())
            })
        })?;
        check_in(self.py)
    }

    /// Does one long job.
    pub fn run_one<T: Send>(&self, job: impl FnOnce(&Stop) -> T + Send) -> PyResult<T> {
        let mut result = None;
        let jobs = std::iter::once((job, &mut result));
        self.run(
            jobs,
            || (),
            |_, (job, result), stop| *result = Some(job(stop)),
        )?;
        Ok(result.expect("only an error stops a job"))
    }
}
