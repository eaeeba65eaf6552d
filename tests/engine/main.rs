//! The levels, the solver, the benchmarks and training, mostly through the real binary.
#![cfg(feature = "cli")]

mod books;
#[path = "../common/mod.rs"]
mod common;
mod figures;
mod levels;
mod search;
mod solve;
mod training;
