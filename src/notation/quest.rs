//! The JSON of Othello Quest.

use serde_json::{Map, Value};

use super::facts::{Facts, Field};
use super::moves::{names_square, parse_moves};
use super::record::replay;
use super::result::{Stated, parse_termination};
use super::{Problem, Record, Termination, Warnings};
use crate::board::{Color, Move};

pub(super) fn is_game(object: &Map<String, Value>) -> bool {
    object.iter().any(|(key, value)| {
        key.eq_ignore_ascii_case("position") && field(value, "moves").is_array()
    })
}

fn field<'a>(value: &'a Value, name: &str) -> &'a Value {
    value
        .as_object()
        .map_or(&Value::Null, |object| field_of(object, name))
}

fn field_of<'a>(object: &'a Map<String, Value>, name: &str) -> &'a Value {
    let found = object
        .iter()
        .find(|(key, _)| key.eq_ignore_ascii_case(name));
    found.map_or(&Value::Null, |(_, value)| value)
}

pub(super) fn record(
    object: &Map<String, Value>,
    warnings: &mut Warnings,
) -> Result<Record, Problem> {
    let position = field_of(object, "position");
    if let Some(size) = field(position, "size").as_u64() {
        super::ggf::check_size(&size.to_string())?;
    }
    let (mut facts, mut played) = (Facts::default(), Record::default());
    for side in [Color::Black, Color::White] {
        let name = field(&field_of(object, "players")[side as usize], "name");
        facts.set(
            Field::Name(side),
            name.as_str().unwrap_or_default(),
            warnings,
        );
    }
    facts.set(
        Field::Date,
        field_of(object, "created").as_str().unwrap_or_default(),
        warnings,
    );
    let opening = match field(position, "startPos") {
        Value::Null => Vec::new(),
        Value::String(moves) => parse_moves(moves)?,
        other => return Err(Problem::not(&other.to_string(), "a list of opening moves")),
    };
    let mut number = opening.len();
    played.game.play_all(opening)?;
    for entry in field(position, "moves").as_array().into_iter().flatten() {
        let written = entry
            .as_str()
            .or(field(entry, "m").as_str())
            .unwrap_or_default();
        match written.trim().parse() {
            Ok(mv @ Move::Place(_)) => {
                number += 1;
                replay(&mut played.game, number, None, mv)?;
            }
            // Anything else is a pass, which the next move implies.
            _ if !names_square(written) && !written.contains(char::is_numeric) => {}
            _ if played.game.position().must_pass() => {}
            _ => return Err(Problem::not(written, "a move (a1 to h8)").at_move(number + 1)),
        }
        if let Some(status) = field(entry, "s").as_str() {
            let end = played.game.position();
            facts.state(
                parse_status(status, end.play(Move::Pass).unwrap_or(end).turn(), warnings),
                warnings,
            );
        }
    }
    Ok(facts.complete(played, warnings))
}

/// `SCORE...` for a game that was played out, or `WIN:HOW` or `LOSE:HOW` for the side to move.
fn parse_status(status: &str, turn: Color, warnings: &mut Warnings) -> Stated {
    let capitals = status.to_ascii_uppercase();
    let (verdict, how) = capitals.split_once(':').unwrap_or((&capitals, ""));
    let how = parse_termination(how).unwrap_or(Termination::Unfinished);
    match verdict {
        "WIN" => Stated::won(turn, how),
        "LOSE" => Stated::won(!turn, how),
        "DRAW" => Stated::by(0),
        _ if verdict.starts_with("SCORE") => Stated::default(),
        _ => Stated::read(status, warnings),
    }
}
