//! The native protocol as the exports of two WebAssembly modules, for `web/package/worker.js`.
//!
//! The host writes bytes where `reserve` says, and then calls the function that takes them.
//! Each `no_mangle` is sound, since nothing else in a module has these names.
#![allow(unsafe_code)]

#[cfg(feature = "worker")]
mod engine;
#[cfg(feature = "worker-files")]
mod files;

use std::cell::RefCell;
use std::io::{self, Write};

use super::Dialect;
use super::io::{MAX_LINE, Request, Urgency, cleaned};
use crate::Stop;

// SAFETY: the host only reads the module's memory.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn write(text: *const u8, length: usize);
}

thread_local! {
    static INPUT: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

struct Host;

impl Write for Host {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        write(bytes.as_ptr(), bytes.len());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    INPUT.set(vec![0; length]);
    INPUT.with_borrow_mut(|input| input.as_mut_ptr())
}

fn take_request(stop: &Stop) -> Request {
    let line = INPUT.take();
    let line = (line.len() <= MAX_LINE).then(|| cleaned(&String::from_utf8_lossy(&line)));
    Request::alone(Dialect::Native, line, Urgency::Queued, stop)
}
