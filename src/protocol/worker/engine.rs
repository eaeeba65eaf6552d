//! The module that holds the engine. It has no weights until it is given them.

use std::cell::{Cell, RefCell};
use std::io::Write;
use std::time::Duration;

use super::{Host, INPUT, take_request};
use crate::protocol::io::Outbox;
use crate::protocol::native::server::{Server, needs_weights};
use crate::{Engine, Level, Settings, Stop, Weights, set_clock};

/// Asking the host can take a few milliseconds.
const POLL_MILLIS: f64 = 20.0;
/// A module has 4 GiB at most, and a phone grants less.
const MAX_HASH: usize = 1024;

// SAFETY: the host's functions take nothing and give numbers.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// In milliseconds.
    safe fn now() -> f64;
    safe fn is_stopped() -> u32;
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

/// Answers the line, unless it needs the weights first. Says whether it did.
#[unsafe(no_mangle)]
extern "C" fn answer(is_stopped_already: bool) -> bool {
    let stop = Stop::when(host_says_stop);
    if is_stopped_already {
        stop.stop();
    }
    POLLED.set(now());
    let request = take_request(&stop);
    WORKER.with_borrow_mut(|worker| {
        let Some(worker) = worker
            .as_mut()
            .filter(|it| it.has_weights || !needs_weights(&it.engine, &request))
        else {
            return false;
        };
        let host = &mut Host;
        let mut out = Outbox::new(host, None);
        worker.server.answer(&mut worker.engine, &request, &mut out);
        out.send()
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
