//! Positions in the notation that Edax borrows from chess.

use crate::board::{Color, Position};
use crate::notation::{Problem, parse_position};

/// Rows from 8 up to 1, `p` for Black, `P` for White, and digits for empty squares. Any other text is
/// read as a plain board.
pub(crate) fn parse_fen(text: &str) -> Result<Position, Problem> {
    let mut fields = text.split_whitespace();
    let Some(rows) = fields
        .next()
        .filter(|rows| rows.contains(['p', 'P', '8']) && rows.contains('/'))
    else {
        return parse_position(text);
    };
    let mut board = String::new();
    for row in rows.rsplit('/') {
        let before = board.len();
        for c in row.chars() {
            match c {
                'p' => board.push('X'),
                'P' => board.push('O'),
                '1'..='8' => board.extend((b'0'..c as u8).map(|_| '-')),
                _ => board.push('?'),
            }
        }
        if board.len() != before + 8 {
            return Err(Problem::not(row, "a row of eight squares in FEN"));
        }
    }
    parse_position(&format!("{board} {}", fields.next().unwrap_or("")))
}

pub(crate) fn write_fen(position: Position) -> String {
    let board = position.board().replace('X', "p").replace('O', "P");
    let rows: Vec<_> = (0..8).rev().map(|row| &board[row * 8..][..8]).collect();
    let mut fen = rows.join("/");
    for run in (1..=8).rev() {
        fen = fen.replace(&"-".repeat(run), &run.to_string());
    }
    let side = if position.turn() == Color::Black {
        'b'
    } else {
        'w'
    };
    format!("{fen} {side} - - 0 1")
}
