//! The replies that describe the game as it stands.

use super::history::{History, last_flips};
use crate::board::{Color, Game, Square};
use crate::book::last_opening_name;
use crate::notation::record::FORFEIT_MARGIN;

/// The legal moves: only `pass` when that is forced, and none after the end.
pub(super) fn legal_moves(game: &Game, history: &History) -> String {
    match game.position() {
        _ if history.resigned().is_some() => String::new(),
        position if history.is_placing() => position.free_centre().to_string(),
        position if position.must_pass() => "pass".into(),
        position => position.legal_moves().to_string(),
    }
}

pub(super) fn board(game: &Game, history: &History) -> String {
    let squares: String = history
        .squares(game)
        .iter()
        .map(Square::to_string)
        .collect();
    let last = &squares[squares.len().saturating_sub(2)..];
    let (board, turn) = (game.position().board(), game.position().turn());
    format!(
        "board={board} turn={turn} last={last} history={squares} flips={} legal={}",
        last_flips(game),
        legal_moves(game, history)
    )
}

pub(super) fn moves_so_far(game: &Game) -> String {
    let moves: Vec<_> = game.plies().iter().map(|ply| ply.mv.to_string()).collect();
    format!(
        "first={} moves={} opening={}",
        game.start().turn(),
        moves.join(","),
        last_opening_name(game)
            .unwrap_or_default()
            .replace(' ', "_")
    )
}

pub(super) fn result(game: &Game, history: &History) -> String {
    let position = game.position();
    let (black, white) = (position.count(Color::Black), position.count(Color::White));
    let (margin, termination) = match (history.resigned(), game.margin()) {
        (Some(loser), _) => (-loser.sign() * FORFEIT_MARGIN, " termination=resign"),
        (None, Some(margin)) if !history.is_placing() => (margin, ""),
        _ => {
            let turn = position.turn();
            return format!("state=playing turn={turn} black={black} white={white}");
        }
    };
    let winner = match margin {
        1.. => "black",
        0 => "draw",
        ..0 => "white",
    };
    format!("state=over winner={winner} black={black} white={white} margin={margin}{termination}")
}
