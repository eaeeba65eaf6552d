//! A player of your own as an engine that speaks GTP, NBoard and the native protocol.
//!
//! Build it with `cargo build --release --example serve`, and point a GUI or `reversi match` at
//! `target/release/examples/serve`.

use std::io;

use reversi::{Bitboard, Choice, Engine, Fault, Game, Limits, Player, Settings};

/// Takes a corner if it can, and otherwise turns as few discs as possible.
struct Modest;

impl Player for Modest {
    fn name(&self) -> String {
        "modest".into()
    }

    fn choose(&mut self, game: &Game, _: &Limits) -> Result<Choice, Fault> {
        let position = game.position();
        let moves = position.legal_moves();
        let corner = (moves & Bitboard::CORNERS).iter().next();
        let quietest = || moves.iter().min_by_key(|&to| position.flips(to).len());
        corner
            .or_else(quietest)
            .map(Choice::from)
            .ok_or(Fault::Resign)
    }
}

fn main() -> io::Result<()> {
    let engine = Engine::with_player(Box::new(Modest), Settings::default());
    // With no dialect given, the first command picks one.
    reversi::serve(engine, None, io::stdin(), io::stdout())
}
