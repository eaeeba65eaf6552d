//! An engine on a thread of its own, so that a front end never waits for it.

use std::io;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::player::Fault;
use super::{Engine, EngineError};
use crate::search::Stop;

type Job = Box<dyn FnOnce(&mut Engine) + Send>;

/// An [`Engine`] that does its jobs in order on another thread. Dropping it stops them and waits.
///
/// ```
/// use std::time::Duration;
/// use reversi::{Background, Engine, Level, Limits, Settings};
///
/// let mut engine = Background::new(Engine::new(Level::Max, Settings::default()))?;
/// let search = engine.start(|engine, stop| {
///     let mut limits = Limits::default();
///     (limits.infinite, limits.stop) = (true, stop);
///     engine.go_with_progress(&limits, &mut |best| println!("{}", best[0].mv))
/// });
/// assert!(search.wait(Duration::from_millis(10)).is_none());
/// search.stop();
/// assert!(matches!(search.wait(Duration::MAX), Some(Ok(_))));
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Background {
    /// `None` only while dropping.
    worker: Option<(Sender<Job>, JoinHandle<()>)>,
    /// The parent of every job's stop signal.
    stop_all: Stop,
}

impl Background {
    /// Moves the engine to a new thread. It fails if the system cannot start one.
    pub fn new(mut engine: Engine) -> io::Result<Self> {
        let (jobs, queue) = mpsc::channel::<Job>();
        let work = move || queue.into_iter().for_each(|job| job(&mut engine));
        Ok(Self {
            worker: Some((jobs, thread::Builder::new().spawn(work)?)),
            stop_all: Stop::default(),
        })
    }

    /// Queues a job, and returns at once. The job should pass its stop signal to its searches.
    pub fn start<T: Send + 'static>(
        &mut self,
        job: impl FnOnce(&mut Engine, Stop) -> Result<T, EngineError> + Send + 'static,
    ) -> Pending<T> {
        let (reply, answer) = mpsc::channel();
        let stop = self.stop_all.child();
        let signal = stop.clone();
        if let Some((jobs, _)) = &self.worker {
            // If the worker has died, the job is dropped, which `wait` reports.
            let _ = jobs.send(Box::new(move |engine| {
                drop(reply.send(job(engine, signal)))
            }));
        }
        Pending { answer, stop }
    }
}

impl Drop for Background {
    /// Waits for the engine to be dropped, since that is what ends an external program.
    fn drop(&mut self) {
        self.stop_all.stop();
        if let Some((jobs, thread)) = self.worker.take() {
            drop(jobs);
            thread.join().ok();
        }
    }
}

/// The future result of a job. Dropping it stops the job's search.
pub struct Pending<T> {
    answer: Receiver<Result<T, EngineError>>,
    stop: Stop,
}

impl<T> Pending<T> {
    /// A result that takes no work.
    #[cfg(feature = "cli")]
    pub(crate) fn ready(result: T) -> Self {
        let (reply, answer) = mpsc::channel();
        reply.send(Ok(result)).ok();
        let stop = Stop::default();
        Self { answer, stop }
    }

    /// Makes the job's search answer now.
    pub fn stop(&self) {
        self.stop.stop();
    }

    /// The result, if it comes within this time. It can be taken once.
    pub fn wait(&self, timeout: Duration) -> Option<Result<T, EngineError>> {
        match self.answer.recv_timeout(timeout) {
            Ok(result) => Some(result),
            Err(RecvTimeoutError::Disconnected) => {
                Some(Err(Fault::Crash("its search died".into()).into()))
            }
            Err(RecvTimeoutError::Timeout) => None,
        }
    }
}

impl<T> Drop for Pending<T> {
    fn drop(&mut self) {
        self.stop();
    }
}
