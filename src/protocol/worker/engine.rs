//! The module that holds the engine. It has no weights and no book until it is given them.

use crate::book::{Book, FETCHED};
use std::cell::{Cell, RefCell};
use std::io::Write;
use std::time::Duration;

use super::{Host, INPUT, take_request};
use crate::protocol::io::Outbox;
use crate::protocol::native::server::{Server, needs_book, needs_weights};
use crate::{Engine, Level, Settings, Stop, Weights, set_clock};

/// Asking the host can take a few milliseconds.
const POLL_MILLIS: f64 = 20.0;
/// A module has 4 GiB at most, and a phone grants less.
const MAX_HASH: usize = 1024;
const CANCELLED: u32 = 2;

// SAFETY: the host's functions take nothing and give numbers.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// In milliseconds.
    safe fn now() -> f64;
    /// 0 while the line may go on, 1 after `stop`, and [`CANCELLED`] after `cancel`.
    safe fn is_stopped() -> u32;
}

/// The file that a line cannot be answered without.
#[repr(u32)]
enum Missing {
    Nothing,
    Weights,
    Book,
}

struct Worker {
    engine: Engine,
    server: Server,
    has_weights: bool,
}

thread_local! {
    static WORKER: RefCell<Option<Worker>> = const { RefCell::new(None) };
    static POLLED: Cell<f64> = const { Cell::new(0.0) };
}

fn host_says_stop() -> bool {
    let time = now();
    time - POLLED.get() >= POLL_MILLIS && {
        POLLED.set(time);
        is_stopped() != 0
    }
}

/// Begins with weights of zeros, which serve the levels that are not trained.
#[unsafe(no_mangle)]
extern "C" fn start(seed: u32) {
    set_clock(|| Duration::from_secs_f64(now().max(0.0) / 1000.0));
    let settings = Settings {
        seed: seed.into(),
        ..Settings::with_weights(Weights::build(|_| {}))
    };
    WORKER.set(Some(Worker {
        server: Server::capped_at(&Settings {
            hash: MAX_HASH,
            ..settings.clone()
        }),
        engine: Engine::new(Level::default(), settings),
        has_weights: false,
    }));
}

/// Answers the line, unless it needs a file first.
#[unsafe(no_mangle)]
extern "C" fn answer(is_stopped_already: bool) -> Missing {
    let stop = Stop::when(host_says_stop);
    if is_stopped_already {
        stop.stop();
    }
    POLLED.set(now());
    let mut request = take_request(&stop);
    request.cancel = Stop::when(|| is_stopped() == CANCELLED);
    WORKER.with_borrow_mut(|worker| {
        let worker = worker.as_mut().expect("`start` comes first");
        if !worker.has_weights && needs_weights(&worker.engine, &request) {
            return Missing::Weights;
        }
        if FETCHED.get().is_none() && needs_book(&worker.engine, &request) {
            return Missing::Book;
        }
        let host = &mut Host;
        let mut out = Outbox::new(host, None);
        worker.server.answer(&mut worker.engine, &request, &mut out);
        out.send();
        Missing::Nothing
    })
}

/// Says whether it took the bytes as weights, and writes why not.
#[unsafe(no_mangle)]
extern "C" fn take_weights() -> bool {
    let weights = Weights::from_bytes(&INPUT.take());
    let weights =
        weights.inspect_err(|cause| drop(Host.write(format!("error fetch {cause}\n").as_bytes())));
    WORKER.with_borrow_mut(|worker| {
        let (Some(worker), Ok(weights)) = (worker, weights) else {
            return false;
        };
        let settings = Settings {
            weights,
            ..worker.engine.settings().clone()
        };
        worker.has_weights = worker.engine.configure(settings).is_ok();
        worker.has_weights
    })
}

/// Says whether it took the bytes as the built-in book, and writes why not.
#[unsafe(no_mangle)]
extern "C" fn take_book() -> bool {
    let book = Book::built_in(&String::from_utf8_lossy(&INPUT.take()));
    if book.is_none() {
        drop(Host.write(b"error fetch book.txt is not an opening book\n"));
    }
    book.is_some_and(|book| FETCHED.set(book).is_ok())
}
