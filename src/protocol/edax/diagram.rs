//! The picture before each prompt: the board, the state of the game, and the order of the moves.

use std::cmp::Ordering;
use std::time::Duration;

use super::table::clock;
use crate::board::{Color, Game, Position, Square};

/// The lines of the picture. `time_spent` is Black's and White's.
pub(super) fn diagram(game: &Game, time_spent: [Duration; 2]) -> String {
    let edge = |side| {
        format!(
            "  A B C D E F G H{side:>17}{:12}A  B  C  D  E  F  G  H\n",
            ""
        )
    };
    let squares: Vec<_> = Square::all().collect();
    let captions = captions(game, time_spent);
    let mut text = edge("BLACK");
    for (number, (row, caption)) in (1..).zip(squares.chunks(8).zip(captions)) {
        let discs: String = row.iter().map(|&it| disc(game.position(), it)).collect();
        let order: String = row.iter().map(|&it| move_number(game, it)).collect();
        text += &format!("{number} {discs}{number}{caption:24}{number} {order}| {number}\n");
    }
    text + &edge("WHITE")
}

/// The smaller picture that Edax gives for GTP's `showboard`.
pub(in crate::protocol) fn board_diagram(position: Position) -> String {
    let (turn, empties) = (position.turn(), position.empty_squares().len() as i32);
    let symbol = |side: Color| ['*', 'O'][side as usize];
    let counts = |side: Color| {
        let (discs, moves) = (
            position.count(side),
            position.with_turn(side).legal_moves().len(),
        );
        format!(" {}: discs = {discs:2}    moves = {moves:2}", symbol(side))
    };
    let (squares, edge): (Vec<_>, _) = (Square::all().collect(), "  A B C D E F G H");
    let mut text = format!("{edge}\n");
    for (number, row) in (1..).zip(squares.chunks(8)) {
        let discs: String = row.iter().map(|&it| disc(position, it)).collect();
        let caption = match number {
            2 => format!(" {} to move", symbol(turn)),
            4 => counts(turn),
            5 => counts(!turn),
            6 => format!("  empties = {empties:2}      ply = {:2}", 61 - empties),
            _ => String::new(),
        };
        text += &format!("{number} {discs}{number}{caption}\n");
    }
    text + edge
}

/// What stands between the two boards on each row.
fn captions(game: &Game, time_spent: [Duration; 2]) -> [String; 8] {
    let position = game.position();
    let [black_time, white_time] = time_spent.map(|time| format!("  {:>15}", clock(time)));
    let [black, white] = [Color::Black, Color::White].map(|side| {
        let moves = position.with_turn(side).legal_moves().len();
        format!("   {:2} discs  {moves:2} moves", position.count(side))
    });
    let (ply, empties) = (game.plies().len() + 1, position.empty_squares().len());
    let progress = match position.is_over() {
        true => "       Game over".into(),
        false => format!("  ply {ply:2} ({empties:2} empties)"),
    };
    let state = match (game.margin().map(|it| it.cmp(&0)), position.turn()) {
        (Some(Ordering::Greater), _) => "       Black won",
        (Some(Ordering::Less), _) => "       White won",
        (Some(Ordering::Equal), _) => "          draw",
        (None, Color::Black) => "    Black's turn (*)",
        (None, Color::White) => "    White's turn (O)",
    };
    [
        &black_time,
        &black,
        "",
        &progress,
        state,
        "",
        &white,
        &white_time,
    ]
    .map(str::to_owned)
}

fn disc(position: Position, square: Square) -> &'static str {
    match position.at(square) {
        Some(Color::Black) => "* ",
        Some(Color::White) => "O ",
        None if position.legal_moves().contains(square) => ". ",
        None => "- ",
    }
}

/// A cell of the second board: when the square was played, or what it held at the start.
fn move_number(game: &Game, square: Square) -> String {
    let played = game.squares().position(|it| it == square);
    match (played, game.start().at(square)) {
        (Some(index), _) => format!("|{:2}", index + 1),
        (None, Some(Color::Black)) => "|##".into(),
        (None, Some(Color::White)) => "|()".into(),
        (None, None) => "|  ".into(),
    }
}
