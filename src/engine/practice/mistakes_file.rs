//! The JSON lines that `analyze --mistakes` writes and the web board reads.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Mistake, after_pass};
use crate::board::{Game, Move, Position};
use crate::notation::{Problem, parse_moves, parse_position};

/// A line without a `version` field is of this version.
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Line {
    version: Option<u64>,
    position: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<String>,
    moves: Option<String>,
    played: String,
    best: String,
    loss: f64,
    count: u64,
    #[serde(skip_deserializing, skip_serializing_if = "Vec::is_empty")]
    games: Vec<Value>,
}

impl Mistake {
    pub fn to_json(&self) -> String {
        let (start, games) = (self.line.start(), self.games.iter());
        let line = Line {
            version: Some(VERSION),
            position: Some(self.position().to_string()),
            start: (start != Position::START).then(|| start.to_string()),
            moves: Some(self.line.transcript()),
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
            mistakes.push(read_mistake(value).map_err(placed)?);
        }
    }
    Ok(mistakes)
}

fn read_mistake(value: Value) -> Result<Mistake, Box<dyn std::error::Error>> {
    if let Some(version) = value["version"].as_u64().filter(|&it| it > VERSION) {
        return Err(format!(
            "it is of version {version}, and this program reads up to version {VERSION}"
        )
        .into());
    }
    let line: Line = serde_json::from_value(value)?;
    let parse = |text: Option<String>| text.as_deref().map(parse_position).transpose();
    let (position, start) = (parse(line.position)?, parse(line.start)?);
    let game = match line.moves {
        Some(moves) => {
            let mut game = Game::from_position(start.unwrap_or(Position::START));
            game.play_all(parse_moves(&moves)?)?;
            game
        }
        None => Game::from_position(position.ok_or("it has neither `position` nor `moves`")?),
    };
    let reached = after_pass(game.position());
    if position.is_some_and(|it| after_pass(it) != reached) {
        return Err("its `moves` do not lead to its `position`".into());
    }
    if !(0.0..=1e9).contains(&line.loss) || line.count == 0 {
        return Err("its `loss` must be from 0 to a billion, and its `count` at least 1".into());
    }
    let legal = |text: &str| {
        let mv: Move = text.trim().parse()?;
        reached.play(mv)?;
        Ok::<_, Box<dyn std::error::Error>>(mv)
    };
    Ok(Mistake {
        played: legal(&line.played)?,
        best: legal(&line.best)?,
        line: game,
        loss: line.loss,
        count: line.count,
        games: Vec::new(),
    })
}
