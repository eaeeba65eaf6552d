//! Writes the lines of a book in the text format.

use crate::board::{Game, Move};

/// Formats the line for a game's last position and its scored moves.
pub(crate) fn line(game: &Game, scores: &[(Move, i32)]) -> String {
    let mut line = game.transcript();
    if line.is_empty() {
        line.push('-');
    }
    line.extend(scores.iter().map(|(mv, score)| format!(" {mv}:{score}")));
    line
}
