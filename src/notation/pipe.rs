//! Standard input, with a way to ask whether more is on its way.
//!
//! A game may go on in the next line, so the reader looks at that line first. But a program that
//! sends one game and waits for the answer would never send it.

use std::io::{self, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

/// A pause this long ends a game.
const PAUSE: Duration = Duration::from_millis(50);

struct Arrivals {
    chunks: Receiver<io::Result<Vec<u8>>>,
    /// Received, and not read yet.
    next: Option<io::Result<Vec<u8>>>,
}

pub(super) struct Readiness(Arc<Mutex<Arrivals>>);

pub(super) struct Pipe(Readiness);

/// Reads `input` on a thread of its own, one chunk ahead.
pub(super) fn watch(mut input: impl Read + Send + 'static) -> io::Result<(Pipe, Readiness)> {
    let (sender, chunks) = mpsc::sync_channel(0);
    thread::Builder::new().name("input".into()).spawn(move || {
        let mut buffer = vec![0; 64 << 10];
        loop {
            let chunk = match input.read(&mut buffer) {
                Ok(0) => return,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                read => read.map(|length| buffer[..length].to_vec()),
            };
            let failed = chunk.is_err();
            if sender.send(chunk).is_err() || failed {
                return;
            }
        }
    })?;
    let arrivals = Arc::new(Mutex::new(Arrivals { chunks, next: None }));
    Ok((Pipe(Readiness(arrivals.clone())), Readiness(arrivals)))
}

impl Readiness {
    fn lock(&self) -> MutexGuard<'_, Arrivals> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether a read would soon return, with data or at the end.
    pub fn has_more(&self) -> bool {
        let mut arrivals = self.lock();
        if arrivals.next.is_none() {
            match arrivals.chunks.recv_timeout(PAUSE) {
                Err(RecvTimeoutError::Timeout) => return false,
                received => arrivals.next = received.ok(),
            }
        }
        true
    }
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut arrivals = self.0.lock();
        let chunk = arrivals.next.take().or_else(|| arrivals.chunks.recv().ok());
        let mut chunk = chunk.transpose()?.unwrap_or_default();
        let length = chunk.as_slice().read(buffer)?;
        let rest = chunk.split_off(length);
        arrivals.next = (!rest.is_empty()).then_some(Ok(rest));
        Ok(length)
    }
}
