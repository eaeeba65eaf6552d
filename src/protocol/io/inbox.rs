//! Reads commands on a thread of its own, so that a search can be stopped while it runs.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use super::request::{MAX_LINE, Request, Urgency, cleaned};
use crate::protocol::{Dialect, Transcript};
use crate::search::Stop;

/// The memory that waiting commands may take. Past it, the sender is made to wait.
const MAX_QUEUED: usize = 8 << 20;
/// A script sends `quit` along with its searches, so short ones get this long to finish.
const QUIT_GRACE: Duration = Duration::from_millis(400);

#[derive(Default)]
struct Queue {
    requests: VecDeque<Request>,
    size: usize,
    /// How the input ended, once it has.
    end: Option<io::Result<()>>,
    /// Whether the session is over, so that nothing more will be taken.
    abandoned: bool,
    /// Whether [`Inbox::during`] is running its search.
    searching: bool,
}

impl Queue {
    /// The index of the first request to answer during a search. One that comes after `stop` is not
    /// about that search.
    fn urgent_request(&self) -> Option<usize> {
        let mut urgencies = self.requests.iter().map(|request| request.urgency);
        let place =
            urgencies.position(|it| matches!(it, Urgency::AnsweredAtOnce | Urgency::Interrupts))?;
        (self.requests[place].urgency == Urgency::AnsweredAtOnce).then_some(place)
    }
}

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    changed: Condvar,
}

impl Shared {
    fn update<T>(&self, ready: impl Fn(&Queue) -> bool, change: impl FnOnce(&mut Queue) -> T) -> T {
        let mut queue = self.queue.lock();
        self.changed.wait_while(&mut queue, |queue| !ready(queue));
        let outcome = change(&mut queue);
        self.changed.notify_all();
        outcome
    }
}

/// The commands of a session, in the order sent. The default never has any.
#[derive(Default)]
pub(crate) struct Inbox(Arc<Shared>);

impl Inbox {
    pub fn open(
        input: impl Read + Send + 'static,
        dialect: Option<Dialect>,
        transcript: Option<Transcript>,
        disconnect: &Stop,
    ) -> io::Result<Self> {
        let shared = Arc::new(Shared::default());
        let mut listener = Listener {
            shared: shared.clone(),
            dialect,
            transcript,
            disconnect: disconnect.clone(),
            stop: disconnect.child(),
            stop_infinite: disconnect.child(),
            stop_or_quit: disconnect.child(),
            cancel: Stop::default(),
            early_blanks: 0,
            has_quit: false,
        };
        thread::Builder::new().name("input".into()).spawn(move || {
            let end = listener.listen(&mut BufReader::new(input));
            listener.stop_infinite.stop();
            (listener.shared).update(|_| true, |queue| queue.end = Some(end));
            if listener.has_quit {
                thread::sleep(QUIT_GRACE);
                listener.stop_or_quit.stop();
            }
        })?;
        Ok(Self(shared))
    }

    /// Waits for the next command; `None` once the input has ended.
    pub fn next(&self) -> io::Result<Option<Request>> {
        let ready = |queue: &Queue| !queue.requests.is_empty() || queue.end.is_some();
        self.0.update(ready, |queue| {
            let Some(request) = queue.requests.pop_front() else {
                return queue.end.replace(Ok(())).unwrap_or(Ok(())).map(|()| None);
            };
            queue.size -= request.size();
            Ok(Some(request))
        })
    }

    /// Runs `search`, while another thread passes the requests that cannot wait to `answer`.
    pub fn during<T>(
        &self,
        search: impl FnOnce() -> T,
        mut answer: impl FnMut(Request) + Send,
    ) -> T {
        /// Ends the other thread, even if the search panics.
        struct Searching<'a>(&'a Shared);

        impl Drop for Searching<'_> {
            fn drop(&mut self) {
                self.0.update(|_| true, |queue| queue.searching = false);
            }
        }

        let ready = |queue: &Queue| !queue.searching || queue.urgent_request().is_some();
        let take = |queue: &mut Queue| {
            let place = queue.urgent_request().filter(|_| queue.searching)?;
            (queue.requests.remove(place)).inspect(|request| queue.size -= request.size())
        };
        self.0.update(|_| true, |queue| queue.searching = true);
        thread::scope(|scope| {
            let _searching = Searching(&self.0);
            let urgent_requests = std::iter::from_fn(|| self.0.update(ready, take));
            // Without a thread they wait their turn.
            let _ = thread::Builder::new()
                .spawn_scoped(scope, || urgent_requests.for_each(&mut answer));
            search()
        })
    }
}

impl Drop for Inbox {
    fn drop(&mut self) {
        self.0.update(|_| true, |queue| queue.abandoned = true);
    }
}

struct Listener {
    shared: Arc<Shared>,
    dialect: Option<Dialect>,
    transcript: Option<Transcript>,
    /// The parent of the other signals, which fires when the client goes away.
    disconnect: Stop,
    stop: Stop,
    stop_infinite: Stop,
    stop_or_quit: Stop,
    cancel: Stop,
    /// Empty lines before the dialect was known.
    early_blanks: usize,
    has_quit: bool,
}

impl Listener {
    fn listen(&mut self, input: &mut impl BufRead) -> io::Result<()> {
        // The answer to an empty line is the first prompt.
        if self.dialect.is_some_and(Dialect::speaks_first) {
            self.accept(Some(String::new()));
        }
        let mut bytes = Vec::new();
        loop {
            bytes.clear();
            let max = (MAX_LINE + "\r\n".len()) as u64;
            if input.by_ref().take(max).read_until(b'\n', &mut bytes)? == 0 {
                return Ok(());
            }
            let line = bytes.strip_suffix(b"\n").unwrap_or(&bytes);
            let line = line.strip_suffix(b"\r").unwrap_or(line);
            let text = (line.len() <= MAX_LINE).then(|| String::from_utf8_lossy(line));
            if let Some(transcript) = &self.transcript {
                transcript.received(text.as_deref().unwrap_or("(a line that is too long)"));
            }
            if !self.accept(text.as_deref().map(cleaned)) {
                return Ok(());
            }
            if !bytes.ends_with(b"\n") && bytes.len() as u64 == max {
                input.skip_until(b'\n')?;
            }
        }
    }

    /// Fires the signals that a line calls for, and queues it. Returns whether to read on.
    fn accept(&mut self, line: Option<String>) -> bool {
        let text = line.as_deref().unwrap_or_default();
        self.dialect = self.dialect.filter(|dialect| !dialect.is_left_by(text));
        if let (None, Some(line)) = (self.dialect, &line) {
            self.early_blanks += usize::from(line.is_empty());
            if Dialect::Native.urgency(line) != Urgency::Ignored {
                self.dialect = Some(Dialect::detect(line));
                // Cassio's protocol answers empty lines, so replay those that came earlier.
                if !(0..self.early_blanks).all(|_| self.accept(Some(String::new()))) {
                    return false;
                }
            }
        }
        let dialect = self.dialect.unwrap_or(Dialect::Native);
        let urgency = (line.as_ref()).map_or(Urgency::Queued, |line| dialect.urgency(line));
        if urgency == Urgency::Ignored {
            return true;
        }
        if urgency == Urgency::Cancels {
            std::mem::take(&mut self.cancel).stop();
        }
        if matches!(urgency, Urgency::Interrupts | Urgency::Cancels) {
            std::mem::replace(&mut self.stop, self.disconnect.child()).stop();
            std::mem::replace(&mut self.stop_or_quit, self.disconnect.child()).stop();
        }
        self.has_quit = urgency == Urgency::Quits;
        let is_full = self.shared.queue.lock().size >= MAX_QUEUED;
        // While the queue is full no `stop` can be read, so an infinite search would never end.
        if !matches!(urgency, Urgency::Queued | Urgency::AnsweredAtOnce) || is_full {
            std::mem::replace(&mut self.stop_infinite, self.disconnect.child()).stop();
        }
        let request = Request {
            dialect,
            line,
            stop: self.stop.clone(),
            stop_infinite: self.stop_infinite.clone(),
            stop_or_quit: self.stop_or_quit.clone(),
            cancel: self.cancel.clone(),
            urgency,
        };
        let has_room = |queue: &Queue| queue.size < MAX_QUEUED || queue.abandoned;
        self.shared.update(has_room, |queue| {
            queue.size += request.size();
            queue.requests.push_back(request);
            !queue.abandoned && urgency != Urgency::Quits
        })
    }
}
