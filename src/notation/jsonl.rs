//! The lines of `games.jsonl`.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::record::replay_all;
use super::{Problem, Record, Termination, parse_moves, parse_position};
use crate::board::Position;
use crate::game::Game;

/// A line without a `version` field is of this version.
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Line<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    index: Option<u64>,
    #[serde(default)]
    black: Cow<'a, str>,
    #[serde(default)]
    white: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<String>,
    moves: String,
    margin: Option<i32>,
    termination: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cause: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    event: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    date: Option<Cow<'a, str>>,
}

/// Read by itself, since a later version may change any other field.
#[derive(Deserialize)]
struct Versioned {
    version: Option<u32>,
}

/// A record's line, without a newline.
pub(crate) fn write(record: &Record) -> String {
    let start = record.game.start();
    let line = Line {
        index: record.index,
        black: record.black.as_str().into(),
        white: record.white.as_str().into(),
        start: (start != Position::START).then(|| start.to_string()),
        moves: record.game.transcript(),
        margin: record.margin,
        termination: Some(record.termination.name().into()),
        cause: record.cause.as_deref().map(Cow::from),
        event: record.event.as_deref().map(Cow::from),
        date: record.date.as_deref().map(Cow::from),
    };
    serde_json::to_string(&line).expect("strings and numbers always serialise")
}

/// Reads a line, and replays its game.
pub(crate) fn parse(text: &str) -> Result<Record, Problem> {
    check_version(text)?;
    let line: Line = parse_fields(text).map_err(|error| {
        let message = error
            .to_string()
            .replace(" at line 1 column ", " at column ");
        Problem::Syntax(format!("not a game in JSON: {message}"))
    })?;
    let start = line.start.as_deref().map(parse_position).transpose()?;
    let mut game = Game::from_position(start.unwrap_or_default());
    replay_all(&mut game, parse_moves(&line.moves)?)?;
    let termination = line.termination.map(|name| name.parse()).transpose()?;
    let record = Record {
        index: line.index,
        black: line.black.into_owned(),
        white: line.white.into_owned(),
        game,
        cause: line.cause.map(Cow::into_owned),
        event: line.event.map(Cow::into_owned),
        date: line.date.map(Cow::into_owned),
        ..Record::default()
    };
    let record = record.with_result(termination.unwrap_or(Termination::Normal), line.margin);
    match (line.margin, record.margin) {
        (Some(stated), _) if !(-64..=64).contains(&stated) => Err(Problem::Syntax(format!(
            "the margin {stated} is not from -64 to 64"
        ))),
        (Some(stated), Some(real)) if stated != real => Err(Problem::Syntax(format!(
            "the margin is given as {stated}, but the moves end in {real}"
        ))),
        _ => Ok(record),
    }
}

fn parse_fields(text: &str) -> serde_json::Result<Line<'static>> {
    serde_json::from_str(text).or_else(|error| parse_loosely(text).ok_or(error))
}

/// The slow way, for a line that has been through another tool: capitals, `64.0` or `"64"`.
fn parse_loosely(text: &str) -> Option<Line<'static>> {
    let fields: Map<_, _> = serde_json::from_str(&text.replace(":NULL", ":null")).ok()?;
    let tidy = |(key, value): (String, Value)| {
        let key = key.to_lowercase();
        let number = value.as_f64().or_else(|| value.as_str()?.parse().ok());
        let whole = number.filter(|n| n.fract() == 0.0 && matches!(&*key, "index" | "margin"));
        (key, whole.map_or(value, |n| Value::from(n as i64)))
    };
    serde_json::from_value(fields.into_iter().map(tidy).collect()).ok()
}

fn check_version(text: &str) -> Result<(), Problem> {
    if text.contains("\"version\"")
        && let Ok(Versioned { version }) = serde_json::from_str(text)
        && let Some(version) = version.filter(|&version| version > VERSION)
    {
        return Err(Problem::Syntax(format!(
            "the record is of version {version}, and this program reads up to version {VERSION}"
        )));
    }
    Ok(())
}
