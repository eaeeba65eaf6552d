//! The commands that make and name positions for practice.

use crate::board::{Game, Move, Position};
use crate::engine::practice::{endgame, key};
use crate::engine::{Engine, balanced};
use crate::protocol::common::{Code, Refusal};
use crate::protocol::io::Outbox;
use crate::search::Stop;

/// What `generate` is to make.
pub(in crate::protocol) enum Generated {
    Opening,
    /// With this many empty squares.
    Endgame(usize),
}

pub(super) fn generate(engine: &mut Engine, kind: Generated, stop: &Stop) -> Result<Game, Refusal> {
    match kind {
        Generated::Opening => {
            let seed = engine.random().below(u32::MAX as usize) as u64;
            let weights = engine.settings().weights.clone();
            Ok(balanced::opening_by(weights, seed, 0))
        }
        Generated::Endgame(empties) => endgame(engine, empties, stop)
            .ok_or_else(|| Refusal::new(Code::Limit, "the search ended before it found one")),
    }
}

pub(super) fn keys(position: Position, out: &mut Outbox) -> String {
    let position = position.after_forced_pass();
    for mv in position.legal_moves().iter().map(Move::from) {
        if let Ok(next) = position.play(mv) {
            writeln!(out, "info move={mv} key={}", key(next));
        }
    }
    format!("key={} turn={}", key(position), position.turn())
}
