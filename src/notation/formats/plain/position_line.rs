//! A record on a plain line: a position with moves or OBF's scores after it, or the moves alone.

use std::fmt::Write;

use super::labels;
use crate::board::{Game, Move, MoveListError, Position};
use crate::notation::error::quoted;
use crate::notation::syntax::moves::{Movetext, names_square, parse_moves};
use crate::notation::syntax::position::{after_word, split_position};
use crate::notation::syntax::result::parse_margin;
use crate::notation::syntax::spelling::DualText;
use crate::notation::{Problem, Record, Warnings};

/// A position, and the rest of its line.
pub(crate) struct PositionLine {
    /// The position and its scores, with no moves yet.
    pub record: Record,
    /// The text of the moves that start on this line.
    pub moves: Option<String>,
}

impl PositionLine {
    pub fn parse(line: &str, warnings: &mut Warnings) -> Result<Self, Problem> {
        let (position, rest, is_cell) = DualText::with(line, |mut text| {
            let (position, rest) = match after_word(text.ascii, "start") {
                Some(rest) => (Position::START, rest),
                None => split_position(text.ascii)?,
            };
            let is_cell = text
                .take_until(rest)
                .trim_end_matches([' ', '"'])
                .ends_with([',', '\t']);
            Ok::<_, Problem>((position, text.written.to_owned(), is_cell))
        })?;
        let mut record = Record::new("", "", Game::from_position(position));
        let (fields, comment) = rest.split_at(rest.find(['#', '%']).unwrap_or(rest.len()));
        let others = fields
            .split([';', '；'])
            .filter(|field| take_score(&mut record, field).is_none());
        let others = others
            .filter(|field| !field.trim().is_empty())
            .collect::<Vec<_>>()
            .join(";");
        let others = others.trim();
        let labelled = after_word(others, "moves").or_else(|| labels::after_moves_label(others));
        let is_list = record.scores.is_empty()
            && match rest.strip_prefix(';') {
                // This is how Edax saves a game. If the moves have spaces, they may instead be the
                // best line.
                Some(moves) => {
                    moves.chars().all(char::is_alphanumeric)
                        && parse_moves(moves).is_ok_and(|it| !it.is_empty())
                }
                // One move among other fields is the best move there, as in Edax's export of a book.
                None => match Movetext::scan(others).0.moves.len() {
                    1 => !is_cell && !others.contains([' ', ',', ';', '\t']),
                    moves => moves > 1,
                },
            };
        if let Some(moves) = labelled.or(is_list.then_some(others)) {
            if !std::mem::take(&mut record.scores).is_empty() {
                warnings.add("the scores are left out: moves follow the position");
            }
            return Ok(Self {
                record,
                moves: Some(format!("{moves} {comment}")),
            });
        }
        if names_square(others) {
            let advice = "moves to play follow the word `moves`, and scores are as in A1:+2";
            warnings.add(format!(
                "{} is kept only as a comment: {advice}",
                quoted(others)
            ));
        }
        record.add_comment(others);
        record.add_comment(comment.trim_start_matches(['#', '%']));
        Ok(Self {
            record,
            moves: None,
        })
    }

    pub fn check_scores(&self) -> Result<(), Problem> {
        let position = self.record.game.start();
        for (number, &(mv, _)) in (1..).zip(&self.record.scores) {
            if let Err(cause) = position.play(mv)
                && !position.is_over()
            {
                return Err(MoveListError { number, mv, cause }.into());
            }
        }
        Ok(())
    }
}

/// Takes a field of OBF: `MOVE:SCORE`, or `MOVE:?` for a move that was played to an unknown end.
fn take_score(record: &mut Record, field: &str) -> Option<()> {
    let field = crate::notation::to_ascii(field);
    let (mv, score) = field.split_once(':')?;
    let mv: Move = mv.trim().parse().ok()?;
    match score.trim() {
        "?" => record.played = Some(mv),
        score => record.scores.push((mv, parse_margin(score)?)),
    }
    Some(())
}

pub(crate) fn write(record: &Record) -> String {
    let (start, moves) = (record.game.start(), record.game.transcript());
    if !moves.is_empty() {
        return match start {
            Position::START => moves,
            _ => format!("{start} moves {moves}"),
        };
    }
    let mut line = start.to_string();
    for (n, (mv, score)) in record.scores.iter().enumerate() {
        let mv = crate::notation::formats::ggf::spell(*mv);
        let _ = write!(line, "{} {mv}:{score:+};", if n == 0 { ";" } else { "" });
    }
    line
}
