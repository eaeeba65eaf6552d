//! The rules: legal moves, play, undo, each side's squares and a board to print.
//!
//! Run it with `cargo run --example board`.

use std::error::Error;

use reversi::{Color, Game};

fn main() -> Result<(), Box<dyn Error>> {
    let mut game = Game::new();
    for mv in ["f5", "d6", "c3", "d3"] {
        game.play(mv.parse()?)?;
    }

    let position = game.position();
    println!("{}", position.diagram());
    println!("{} may play {}", position.turn(), position.legal_moves());
    for color in [Color::Black, Color::White] {
        let (count, squares) = (position.count(color), position.squares(color));
        println!("{color} has {count} discs: {squares}");
    }

    // An illegal move is an error, and changes nothing.
    if let Err(cause) = game.play("a1".parse()?) {
        println!("{cause}");
    }

    game.undo(3)?;
    println!("after three undos: {}", game.transcript());
    Ok(())
}
