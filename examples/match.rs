//! A player of your own in a match against a level.
//!
//! Run it with `cargo run --release --example match`.

use reversi::{Bitboard, Choice, Fault, Game, Level, Limits, Match, MatchError, Player, Position};

/// Looks a few plies ahead for corners and freedom to move.
struct Lookahead {
    depth: u32,
}

/// What a position is worth to the side to move. Positions are small and `Copy`, so a search needs
/// no undo.
fn value(position: Position, depth: u32) -> i32 {
    let turn = position.turn();
    if position.is_over() {
        return 1000 * position.margin() * turn.sign();
    }
    if depth == 0 {
        return assets(position) - assets(position.with_turn(!turn));
    }
    let moves = position.legal_moves().iter();
    let children = moves.filter_map(|square| position.play(square.into()).ok());
    let best = children.map(|child| -value(child, depth - 1)).max();
    best.unwrap_or_else(|| -value(position.with_turn(!turn), depth))
}

fn assets(position: Position) -> i32 {
    let corners = position.squares(position.turn()) & Bitboard::CORNERS;
    (10 * corners.len() + position.legal_moves().len()) as i32
}

impl Player for Lookahead {
    fn name(&self) -> String {
        format!("lookahead-{}", self.depth)
    }

    fn choose(&mut self, game: &Game, _: &Limits) -> Result<Choice, Fault> {
        let position = game.position();
        let best = position.legal_moves().iter().min_by_key(|&square| {
            let child = position.play(square.into());
            child.map_or(i32::MAX, |child| value(child, self.depth - 1))
        });
        best.map(Choice::from).ok_or(Fault::Resign)
    }
}

fn main() -> Result<(), MatchError> {
    let summary = Match::new()
        .player(|| Lookahead { depth: 3 })
        .level(Level::Medium)
        .games(20)
        .seed(1)
        .run()?;
    println!("{summary}");
    Ok(())
}
