//! The engine, as scripts and GUIs see it.
#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
pub mod common;
#[path = "../common/mutate.rs"]
mod mutate;
#[path = "../common/trees.rs"]
mod trees;

mod cassio;
mod dialects;
mod edax;
mod edax_leniency;
mod front_end;
mod gtp;
mod gui;
mod indexes;
mod manual;
mod native;
mod nboard;
mod own_player;
mod peer;
mod practice;
mod robustness;
mod ugi;
