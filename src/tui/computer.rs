//! An engine on a thread of its own, so that the screen never waits for it.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::engine::{Engine, EngineError};
use crate::game::Game;
use crate::player::Fault;
use crate::search::{Choice, Limits, Stop};

type Job = Box<dyn FnOnce(&mut Engine) + Send>;

pub(super) struct Computer {
    /// `None` only while dropping.
    worker: Option<(Sender<Job>, JoinHandle<()>)>,
    /// Ends the latest search.
    stop: Stop,
}

impl Computer {
    pub fn new(mut engine: Engine) -> Self {
        let (jobs, queue) = mpsc::channel::<Job>();
        let thread = thread::spawn(move || queue.into_iter().for_each(|job| job(&mut engine)));
        let worker = Some((jobs, thread));
        let stop = Stop::default();
        Self { worker, stop }
    }

    fn send(&self, job: impl FnOnce(&mut Engine) + Send + 'static) {
        if let Some((jobs, _)) = &self.worker {
            // If the worker has died, the job is dropped, which its `Thought` reports.
            jobs.send(Box::new(job)).ok();
        }
    }

    pub fn new_game(&self) {
        self.send(Engine::new_game);
    }

    /// Starts to choose a move.
    pub fn think(&mut self, game: Game, limits: Limits) -> Thought {
        let (reply, answer) = mpsc::channel();
        let stop = limits.stop.clone();
        self.stop = stop.clone();
        self.send(move |engine| {
            if !limits.stop.is_stopped() {
                *engine.game_mut() = game;
                reply.send(engine.choose(&limits)).ok();
            }
        });
        Thought { answer, stop }
    }
}

impl Drop for Computer {
    /// Waits for the engine to be dropped, since that is what ends an outside program.
    fn drop(&mut self) {
        self.stop.stop();
        if let Some((jobs, thread)) = self.worker.take() {
            drop(jobs);
            thread.join().ok();
        }
    }
}

/// A search under way. Dropping it ends the search.
pub(super) struct Thought {
    answer: Receiver<Result<Choice, EngineError>>,
    stop: Stop,
}

impl Thought {
    /// A move that takes no search.
    pub fn ready(choice: Choice) -> Self {
        let (reply, answer) = mpsc::channel();
        reply.send(Ok(choice)).ok();
        let stop = Stop::default();
        Self { answer, stop }
    }

    /// The answer, if it comes within this time.
    pub fn wait(&self, timeout: Duration) -> Option<Result<Choice, Fault>> {
        Some(match self.answer.recv_timeout(timeout) {
            Ok(Ok(choice)) => Ok(choice),
            Ok(Err(EngineError::Fault(fault))) => Err(fault),
            Ok(Err(other)) => Err(Fault::Crash(other.to_string())),
            Err(RecvTimeoutError::Disconnected) => Err(Fault::Crash("its search died".into())),
            Err(RecvTimeoutError::Timeout) => return None,
        })
    }
}

impl Drop for Thought {
    fn drop(&mut self) {
        self.stop.stop();
    }
}
