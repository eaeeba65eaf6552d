//! The JSON of Othello Quest.

use std::time::Duration;

use serde_json::{Map, Value};

use crate::board::{Color, Move};
use crate::notation::clock::{TimeControl, from_seconds};
use crate::notation::record::replay;
use crate::notation::syntax::fields::{Field, RecordFields};
use crate::notation::syntax::moves::{names_square, parse_moves};
use crate::notation::syntax::result::{StatedResult, parse_termination};
use crate::notation::{Note, Problem, Record, Termination, Warnings};

/// Finds a game in an object. It is either the object itself or, as the site sends it, the object's
/// first argument.
pub(crate) fn game_in(object: &Map<String, Value>) -> Option<&Map<String, Value>> {
    let game = field(object, "args")[0].as_object().unwrap_or(object);
    field(game, "position")["moves"].is_array().then_some(game)
}

fn field<'a>(object: &'a Map<String, Value>, name: &str) -> &'a Value {
    object.get(name).unwrap_or(&Value::Null)
}

fn milliseconds(value: &Value) -> Option<Duration> {
    from_seconds(value.as_f64()? / 1e3)
}

pub(crate) fn record(
    object: &Map<String, Value>,
    warnings: &mut Warnings,
) -> Result<Record, Problem> {
    let position = field(object, "position");
    if let Some(size) = position["size"].as_u64() {
        crate::notation::formats::ggf::check_size(&size.to_string())?;
    }
    let (mut facts, mut played) = (RecordFields::default(), Record::default());
    for side in [Color::Black, Color::White] {
        let name = &field(object, "players")[side as usize]["name"];
        facts.set(
            Field::Name(side),
            name.as_str().unwrap_or_default(),
            warnings,
        );
    }
    facts.set(
        Field::Date,
        field(object, "created").as_str().unwrap_or_default(),
        warnings,
    );
    let main = milliseconds(field(object, "tcb")).filter(|main| !main.is_zero());
    facts.record.clocks = [main.map(|main| TimeControl {
        main,
        ..TimeControl::default()
    }); 2];
    let opening = match &position["startPos"] {
        Value::Null => Vec::new(),
        Value::String(moves) => parse_moves(moves)?,
        other => return Err(Problem::not(&other.to_string(), "a list of opening moves")),
    };
    let mut number = opening.len();
    played.game.play_all(opening)?;
    for entry in position["moves"].as_array().into_iter().flatten() {
        let written = entry.as_str().or(entry["m"].as_str()).unwrap_or_default();
        match written.trim().parse() {
            Ok(mv @ Move::Place(_)) => {
                number += 1;
                replay(&mut played.game, number, None, mv)?;
                played.annotate(Note {
                    time: milliseconds(&entry["t"]),
                    ..Note::EMPTY
                });
            }
            // Anything else is a pass, which the next move implies.
            _ if !names_square(written) && !written.contains(char::is_numeric) => {}
            _ if played.game.position().must_pass() => {}
            _ => return Err(Problem::not(written, "a move (a1 to h8)").at_move(number + 1)),
        }
        if let Some(status) = entry["s"].as_str() {
            let end = played.game.position();
            facts.state(
                parse_status(status, end.after_forced_pass().turn(), warnings),
                warnings,
            );
        }
    }
    Ok(facts.complete(played, warnings))
}

/// `SCORE...` for a game that was played out, or `WIN:HOW` or `LOSE:HOW` for the side to move.
fn parse_status(status: &str, turn: Color, warnings: &mut Warnings) -> StatedResult {
    let capitals = status.to_ascii_uppercase();
    let (verdict, how) = capitals.split_once(':').unwrap_or((&capitals, ""));
    let how = parse_termination(how).unwrap_or(Termination::Unfinished);
    match verdict {
        "WIN" => StatedResult::won(turn, how),
        "LOSE" => StatedResult::won(!turn, how),
        "DRAW" => StatedResult::by(0),
        _ if verdict.starts_with("SCORE") => StatedResult::default(),
        _ => StatedResult::read(status, warnings),
    }
}
