//! `ggs`, through the real binary, against a scripted server on the loopback interface.
#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
pub mod common;
#[path = "../common/mutate.rs"]
mod mutate;
#[path = "../tournament/signals.rs"]
#[expect(dead_code, reason = "these tests only press Ctrl-C")]
mod signals;

mod bad_input;
mod connection;
mod games;
mod requests;
mod server;
