//! The levels, the solver, the benchmarks and training, mostly through the real binary.
#![cfg(feature = "cli")]

mod book_counts;
mod book_scores;
mod books;
#[path = "../common/mod.rs"]
pub mod common;
mod figures;
mod levels;
mod outputs;
mod scores;
mod search;
mod solve;
mod training;
