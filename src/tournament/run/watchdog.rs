//! Times the move in progress from another thread, and enforces its deadline. A player in this
//! process cannot be killed, but it can be told to stop.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{io, thread};

use parking_lot::Mutex;

use crate::search::Stop;
use crate::util::stopwatch::Stopwatch;

const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// The stopwatch of the move in progress, the time that it may take, and the signal that ends it.
#[derive(Default)]
pub(crate) struct Watchdog(Mutex<Option<(Stopwatch, Duration, Stop)>>);

impl Watchdog {
    /// Runs `games` while a thread reads these watchdogs' stopwatches. Once `stop` fires, it ends
    /// every move at once.
    pub fn guard<T>(watchdogs: &[Self], stop: &Stop, games: impl FnOnce() -> T) -> io::Result<T> {
        thread::scope(|scope| {
            let (_running, ended) = mpsc::channel::<()>();
            thread::Builder::new().spawn_scoped(scope, move || {
                while ended.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    watchdogs
                        .iter()
                        .for_each(|it| it.enforce(stop.is_stopped()));
                }
            })?;
            Ok(games())
        })
    }

    /// Makes a move, and returns it with its stopwatch. `stop` fires when the time is up.
    pub(super) fn time<T>(
        &self,
        allowed: Duration,
        stop: &Stop,
        choose: impl FnOnce() -> T,
    ) -> (T, Stopwatch) {
        *self.0.lock() = Some((Stopwatch::start(), allowed, stop.clone()));
        let choice = choose();
        let (stopwatch, ..) = self.0.lock().take().expect("it has one move at a time");
        (choice, stopwatch)
    }

    fn enforce(&self, stop_now: bool) {
        if let Some((stopwatch, allowed, stop)) = &mut *self.0.lock()
            && (stopwatch.read() > *allowed || stop_now)
        {
            stop.stop();
        }
    }
}
