//! The JSON lines that `analyze --mistakes` writes and the web board reads.

use std::error::Error;
use std::ops::RangeInclusive;

use serde::Serialize;
use serde_json::{Value, json};

use super::Mistake;
use crate::board::{Game, Move, Position};
use crate::notation::{Problem, parse_moves, parse_position, quoted};

/// A line without a `version` field is of this version.
const VERSION: u64 = 1;
/// The most that `loss` and `count` may be, which keeps their sums finite.
const MAX_TOTAL: f64 = 1e9;

#[derive(Serialize)]
struct Line {
    version: u64,
    position: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<String>,
    moves: String,
    played: String,
    best: String,
    loss: f64,
    count: u64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    games: Vec<Value>,
}

impl Mistake {
    pub fn to_json(&self) -> String {
        let (start, games) = (self.line.start(), self.games.iter());
        let line = Line {
            version: VERSION,
            position: self.position().to_string(),
            start: (start != Position::START).then(|| start.to_string()),
            moves: self.line.transcript(),
            played: self.played.to_string(),
            best: self.best.to_string(),
            loss: (self.loss * 100.0).round() / 100.0,
            count: self.count,
            games: (games.map(|it| json!({"file": *it.file, "game": it.game}))).collect(),
        };
        serde_json::to_string(&line).expect("strings and numbers always serialise")
    }
}

/// Reads all of a file's mistakes, or gives the first fault. They may also be in a JSON array.
pub(crate) fn read_mistakes(bytes: &[u8]) -> Result<Vec<Mistake>, Problem> {
    // A byte-order mark overrules UTF-8, and PowerShell's `>` writes UTF-16 with one.
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let mut mistakes = Vec::new();
    for value in serde_json::Deserializer::from_str(&text).into_iter() {
        let values = match value.map_err(|it| Problem::Syntax(format!("not JSON: {it}")))? {
            Value::Array(values) => values,
            value => vec![value],
        };
        for value in values {
            let number = mistakes.len() + 1;
            let placed = |cause| Problem::Syntax(format!("mistake {number}: {cause}"));
            mistakes.push(read_mistake(&value).map_err(placed)?);
        }
    }
    Ok(mistakes)
}

fn read_mistake(line: &Value) -> Result<Mistake, String> {
    let version = field(line, "version", |text| number(text, 1.0..=MAX_TOTAL))?;
    if let Some(version) = version.filter(|&it| it > VERSION as f64) {
        return Err(format!(
            "it is of version {version}, and this program reads up to version {VERSION}"
        ));
    }
    let board = |name| field(line, name, |text| Ok(parse_position(text)?));
    let (position, start) = (board("position")?, board("start")?);
    let game = field(line, "moves", |text| {
        let mut game = Game::from_position(start.unwrap_or(Position::START));
        game.play_all(parse_moves(text)?)?;
        Ok(game)
    })?;
    let game = game.or(position.map(Game::from_position));
    let game = game.ok_or("it has neither `position` nor `moves`")?;
    let reached = game.position().after_forced_pass();
    if position.is_some_and(|it| it.after_forced_pass() != reached) {
        return Err("its `moves` do not lead to its `position`".into());
    }
    let missing = |name| format!("it has no `{name}`");
    let legal = |name| {
        let mv = field(line, name, |text| {
            let mv: Move = text.parse()?;
            Ok(reached.play(mv).map(|_| mv)?)
        });
        mv?.ok_or_else(|| missing(name))
    };
    let total = |name, least| {
        field(line, name, |text| number(text, least..=MAX_TOTAL))?.ok_or_else(|| missing(name))
    };
    Ok(Mistake {
        played: legal("played")?,
        best: legal("best")?,
        loss: total("loss", 0.0)?,
        count: total("count", 1.0)?.round() as u64,
        line: game,
        games: Vec::new(),
    })
}

/// Parses a field from its text, since other tools write 3 as `3.0` or `"3"`.
fn field<T>(
    line: &Value,
    name: &str,
    parse: impl FnOnce(&str) -> Result<T, Box<dyn Error>>,
) -> Result<Option<T>, String> {
    let parsed = match &line[name] {
        Value::Null => return Ok(None),
        Value::String(text) => parse(text.trim()),
        other => parse(&other.to_string()),
    };
    parsed
        .map(Some)
        .map_err(|cause| format!("in `{name}`, {cause}"))
}

fn number(text: &str, range: RangeInclusive<f64>) -> Result<f64, Box<dyn Error>> {
    let number = text.parse().ok().filter(|it| range.contains(it));
    let (least, most) = range.into_inner();
    Ok(number.ok_or_else(|| format!("{} is not a number from {least} to {most}", quoted(text)))?)
}
