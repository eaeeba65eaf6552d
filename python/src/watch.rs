//! Runs long work with the GIL released, until it is done or Ctrl-C is pressed.

use std::panic::AssertUnwindSafe;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::thread::{self, ThreadId};
use std::time::Instant;

use pyo3::prelude::*;
use reversi::Stop;

/// How often the calling thread looks for a signal and reports progress.
const POLL_MILLIS: u64 = 50;

/// What the work can see of its caller.
pub struct Watch {
    /// Is given after Ctrl-C, or any other exception.
    pub stop: Stop,
    caller: Arc<Caller>,
}

/// Python handles signals only on its main thread, so only the calling thread checks in.
struct Caller {
    thread: ThreadId,
    started: Instant,
    /// The milliseconds from the start to the last check.
    checked: AtomicU64,
    progress: Option<Py<PyAny>>,
    done: AtomicU64,
    total: u64,
    error: OnceLock<PyErr>,
}

impl Watch {
    /// `progress` is called now and then, and at the end, with the work that is done and `total`.
    pub fn run<T: Send>(
        py: Python,
        progress: Option<Py<PyAny>>,
        total: u64,
        work: impl FnOnce(&Self) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        let caller = Arc::new(Caller {
            thread: thread::current().id(),
            started: Instant::now(),
            checked: AtomicU64::new(0),
            progress,
            done: AtomicU64::new(0),
            total,
            error: OnceLock::new(),
        });
        let polled = AssertUnwindSafe(Arc::clone(&caller));
        let stop = Stop::when(move || polled.poll());
        let watch = Self { stop, caller };
        let result = py.detach(|| work(&watch));
        if let Some(error) = watch.caller.error.get() {
            return Err(error.clone_ref(py));
        }
        result.and_then(|value| watch.caller.check_in(py).map(|()| value))
    }

    pub fn set_done(&self, done: u64) {
        self.caller.done.store(done, Relaxed);
    }

    /// Counts one job as done. It returns a result so that it can end a batch's `deliver`.
    pub fn count(&self) -> PyResult<()> {
        self.set_done(self.caller.done.load(Relaxed) + 1);
        Ok(())
    }

    /// Stops the work, and has [`run`](Self::run) raise this.
    pub fn fail(&self, error: PyErr) {
        self.caller.error.get_or_init(|| error);
        self.stop.stop();
    }
}

impl Caller {
    /// Checks in if that is due, and returns whether it raised an exception.
    fn poll(&self) -> bool {
        let now = || self.started.elapsed().as_millis() as u64;
        if thread::current().id() != self.thread
            || now() < self.checked.load(Relaxed) + POLL_MILLIS
            || self.error.get().is_some()
        {
            return false;
        }
        let outcome = Python::attach(|py| self.check_in(py));
        self.checked.store(now(), Relaxed);
        outcome.map_err(|error| self.error.set(error)).is_err()
    }

    fn check_in(&self, py: Python) -> PyResult<()> {
        py.check_signals()?;
        let counts = (self.done.load(Relaxed), self.total);
        (self.progress.iter()).try_for_each(|it| it.call1(py, counts).map(drop))
    }
}
