//! The engine, as scripts and GUIs see it.
#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/mutate.rs"]
mod mutate;

mod cassio;
mod dialects;
mod gtp;
mod manual;
mod native;
mod nboard;
mod own_player;
mod peer;
mod robustness;
mod ugi;
