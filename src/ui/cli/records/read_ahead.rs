//! Reads the input on a thread of its own, so that a batch can end while a pipe has nothing to say.

use std::collections::VecDeque;
use std::io;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::Stop;

/// The most items that wait on each side of the channel.
const CAPACITY: usize = 256;
/// How often a wait for input checks whether to stop.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// The items that a reading thread sends. Its `size_hint` counts those that have been read.
pub(crate) struct ReadAhead<Item, Report> {
    receiver: Receiver<Item>,
    ready: VecDeque<Item>,
    stop: Stop,
    reader: JoinHandle<Report>,
}

impl<Item: Send + 'static, Report: Send + 'static> ReadAhead<Item, Report> {
    /// Starts `read`, which should return when a send fails.
    pub fn spawn(
        stop: &Stop,
        read: impl FnOnce(SyncSender<Item>) -> Report + Send + 'static,
    ) -> io::Result<Self> {
        let (sender, receiver) = mpsc::sync_channel(CAPACITY);
        Ok(Self {
            receiver,
            ready: VecDeque::new(),
            stop: stop.clone(),
            reader: thread::Builder::new().spawn(|| read(sender))?,
        })
    }

    /// Returns what `read` returned, or `None` after a stop, when it may still be waiting for input.
    pub fn finish(self) -> Option<Report> {
        drop(self.receiver);
        let joined = (!self.stop.is_stopped()).then(|| self.reader.join())?;
        Some(joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }
}

impl<Item, Report> Iterator for ReadAhead<Item, Report> {
    type Item = Item;

    fn next(&mut self) -> Option<Item> {
        while self.ready.is_empty() && !self.stop.is_stopped() {
            match self.receiver.recv_timeout(POLL_INTERVAL) {
                Err(RecvTimeoutError::Disconnected) => break,
                received => self.ready.extend(received.ok()),
            }
        }
        // Taking many at a time lets the reader sleep in between.
        if self.ready.len() <= CAPACITY / 2 {
            let sent = self.receiver.try_iter().take(CAPACITY / 2);
            self.ready.extend(sent);
        }
        self.ready.pop_front()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.ready.len(), None)
    }
}
