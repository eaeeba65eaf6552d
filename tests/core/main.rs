//! The library without its default features, which is all that runs on some systems.

mod engine;
mod kernels;
#[cfg(feature = "serde")]
mod serial;
mod symmetry;

use reversi::{Engine, Game, Level, Limits, Settings};

fn engine(level: Level, seed: u64) -> Engine {
    let mut settings = Settings::default();
    (settings.seed, settings.threads, settings.book) = (seed, 1, false);
    Engine::new(level, settings)
}

/// A seeded game of up to this many plies.
fn random_game(seed: u64, plies: usize) -> Game {
    let mut engine = engine(Level::Random, seed);
    (0..plies).for_each(|_| drop(engine.go(&Limits::default())));
    engine.game().clone()
}
