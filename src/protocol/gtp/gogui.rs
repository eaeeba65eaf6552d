//! What GoGui asks in order to referee a game that is not Go, and to draw on its board.

use crate::board::{Color, Move, Position, Score, Square};
use crate::search::Choice;

/// The entries of GoGui's analyze window: `TYPE/LABEL/COMMAND`.
pub(super) const ANALYZE_COMMANDS: &str = "\
gfx/Score every move/reversi-draw_scores
gfx/Best line/reversi-draw_line
string/Best three moves/reversi-hint 3
string/Show level/reversi-level
string/Set level/reversi-level %s";

#[derive(Clone, Copy)]
pub(super) enum Rule {
    Board,
    SideToMove,
    LegalMoves,
    FinalResult,
}

impl Rule {
    pub fn answer(self, position: Position) -> String {
        match self {
            Self::Board => board(position),
            Self::SideToMove => position.turn().to_string(),
            Self::LegalMoves if position.must_pass() => vertex(Move::Pass),
            Self::LegalMoves => (position.legal_moves().to_string())
                .replace(',', " ")
                .to_ascii_uppercase(),
            Self::FinalResult => final_result(position),
        }
    }
}

/// A move as GoGui matches it, as text: `D3`, or `pass`.
pub(super) fn vertex(mv: Move) -> String {
    match mv {
        Move::Place(square) => square.to_string().to_ascii_uppercase(),
        Move::Pass => mv.to_string(),
    }
}

/// GoGui takes the first line for row 8, so this order keeps every square's name.
fn board(position: Position) -> String {
    let squares: Vec<_> = Square::all().collect();
    let cell = |&square: &Square| position.at(square).map_or('.', Color::symbol);
    let rows = squares.chunks(8).rev();
    let rows: Vec<String> = rows.map(|row| row.iter().map(cell).collect()).collect();
    rows.join("\n")
}

fn final_result(position: Position) -> String {
    let (black, white) = (position.count(Color::Black), position.count(Color::White));
    let verdict = match position.margin() {
        _ if !position.is_over() => "The game is not over".into(),
        0 => "The game is a draw".into(),
        margin @ 1.. => format!("Black wins by {margin}"),
        margin => format!("White wins by {}", -margin),
    };
    format!("{verdict}: Black has {black} discs and White has {white}.")
}

/// Writes each move's score on its square, and colours the best.
pub(super) fn draw_scores(ranked: &[Choice]) -> String {
    let mut lines = Vec::new();
    for choice in ranked.iter().filter(|choice| choice.mv != Move::Pass) {
        let label = match choice.score {
            Some(Score::Discs(discs)) => format!("{discs:+.1}"),
            Some(score) => format!("{:+}", score.value()),
            None => "?".into(),
        };
        if lines.is_empty() {
            lines.push(format!("COLOR green {}", vertex(choice.mv)));
        }
        lines.push(format!("LABEL {} {label}", vertex(choice.mv)));
    }
    lines.extend(ranked.first().map(caption));
    lines.join("\n")
}

/// Shows the expected line of play as numbered discs.
pub(super) fn draw_line(best: &Choice, turn: Color) -> String {
    let sides = ['b', 'w'].into_iter().cycle().skip(turn as usize);
    let moves = (sides.zip(&best.pv)).map(|(side, &mv)| format!(" {side} {}", vertex(mv)));
    format!("VAR{}\n{}", moves.collect::<String>(), caption(best))
}

fn caption(best: &Choice) -> String {
    let score = best.score.map(|score| format!(", {score}"));
    let (mv, score) = (vertex(best.mv), score.unwrap_or_default());
    format!("TEXT Best: {mv}{score} at depth {}", best.depth)
}
