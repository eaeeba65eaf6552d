//! A game as a JSON object: the lines of `games.jsonl`, and what other tools make of them.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Map, Value};

use super::notes::{DiscNote, Notes};
use super::quest;
use crate::board::{Color, Position};
use crate::notation::clock::TimeControl;
use crate::notation::error::quoted;
use crate::notation::syntax::fields::{Field, RecordFields, may_name_game_data};
use crate::notation::syntax::moves::holds_moves;
use crate::notation::syntax::result::{StatedResult, parse_termination};
use crate::notation::{Problem, Record, Warnings, printable};

/// A line without a `version` field is of this version.
const VERSION: u64 = 1;
const NO_MOVES: &str =
    r#"no field holds its moves as squares, as in "moves":"f5d6" or ["f5","d6"]"#;

#[derive(Serialize)]
struct Line<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    index: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    game: Option<&'a Value>,
    black: &'a str,
    white: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<String>,
    moves: String,
    margin: Option<i32>,
    termination: &'a str,
    #[serde(flatten)]
    rest: Words<'a>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    tags: &'a BTreeMap<String, String>,
    #[serde(flatten)]
    imposed: Option<Imposed>,
    #[serde(flatten)]
    annotations: Annotations<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    variations: Vec<Variation<'a>>,
}

/// The field with the number of imposed moves. Beside notes, `opening` says where those begin.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Imposed {
    Opening(usize),
    Imposed(usize),
}

/// A line of play from the game's start.
#[derive(Serialize)]
struct Variation<'a> {
    moves: String,
    #[serde(flatten)]
    annotations: Annotations<'a>,
}

/// What the game and each variation say about their moves.
#[derive(Serialize)]
struct Annotations<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    comment: Option<&'a str>,
    #[serde(flatten)]
    notes: Option<Notes>,
}

impl<'a> Annotations<'a> {
    fn of(line: &'a Record) -> Self {
        Self {
            comment: line.comment.as_deref(),
            notes: line.notes.is_some().then(|| Notes::of(line)),
        }
    }
}

/// Fields of text, each left out if it has no value.
struct Words<'a>([(&'a str, Option<&'a str>); 9]);

impl Serialize for Words<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().filter(|(_, value)| value.is_some()).copied())
    }
}

/// A record's line, without a newline.
pub(crate) fn write(record: &Record) -> String {
    let start = record.game.start();
    let winner = record.named_winner.map(|side| side.to_string());
    let played = record.played.map(|mv| mv.to_string());
    let [clock, black_clock, white_clock] = TimeControl::spelled_for_both(record.clocks);
    let variations = record.variations.iter().map(|line| Variation {
        moves: line.game.transcript(),
        annotations: Annotations::of(line),
    });
    let annotations = Annotations::of(record);
    let line = Line {
        index: record.index,
        game: record.game_field(),
        black: &record.black,
        white: &record.white,
        start: (start != Position::START).then(|| start.to_string()),
        moves: record.game.transcript(),
        margin: record.margin,
        termination: record.termination.name(),
        rest: Words([
            ("winner", winner.as_deref()),
            ("cause", record.cause.as_deref()),
            ("event", record.event.as_deref()),
            ("date", record.date.as_deref()),
            ("match", record.match_id.as_deref()),
            ("move", played.as_deref()),
            ("clock", clock.as_deref()),
            ("black_clock", black_clock.as_deref()),
            ("white_clock", white_clock.as_deref()),
        ]),
        tags: &record.tags,
        imposed: record.imposed.and_then(|moves| match &annotations.notes {
            None => Some(Imposed::Opening(moves)),
            Some(notes) => (!notes.notes.is_empty()).then_some(Imposed::Imposed(moves)),
        }),
        annotations,
        variations: variations.collect(),
    };
    serde_json::to_string(&line).expect("strings and numbers always serialise")
}

/// Reads a line that this program wrote, and replays its game.
#[cfg(feature = "matches")]
pub(crate) fn parse(text: &str) -> Result<Record, Problem> {
    read(
        serde_json::from_str(text).map_err(not_a_game)?,
        &mut Warnings::default(),
    )
}

pub(crate) fn read(object: Map<String, Value>, warnings: &mut Warnings) -> Result<Record, Problem> {
    let version = object.get("version").and_then(Value::as_u64);
    if let Some(version) = version.filter(|&version| version > VERSION) {
        return Err(Problem::Syntax(format!(
            "the record is of version {version}, and this program reads up to version {VERSION}"
        )));
    }
    if let Some(game) = quest::game_in(&object) {
        return quest::record(game, warnings);
    }
    let mut fields = Fields::default();
    for (key, value) in object.into_iter().filter(|(_, value)| !value.is_null()) {
        fields.take(&key, value, warnings)?;
    }
    fields.into_record(warnings)
}

/// Reads a variation as a game that has the same start, and nothing but moves and notes.
fn read_variation(
    value: Value,
    start: Position,
    warnings: &mut Warnings,
) -> Result<Record, Problem> {
    let object: Map<String, Value> = serde_json::from_value(value).map_err(not_a_game)?;
    let mut fields = Fields::default();
    fields.facts.start = (start != Position::START).then(|| start.to_string());
    for (key, value) in object.into_iter().filter(|(_, value)| !value.is_null()) {
        match &*key {
            "moves" | "comment" | "opening" | "notes" | "variations" => {
                fields.take(&key, value, warnings)?
            }
            _ => warnings.add(format!("a variation's field {} is left out", quoted(&key))),
        }
    }
    if fields.facts.moves.is_none() {
        return Err(not_a_game(NO_MOVES));
    }
    fields.into_record(warnings)
}

pub(crate) fn not_a_game(error: impl ToString) -> Problem {
    let message = error
        .to_string()
        .replace(" at line 1 column ", " at column ");
    Problem::Syntax(format!("not a game in JSON: {}", printable(&message)))
}

/// The fields of an object. Our own fields must be valid; other programs' fields are read as far as
/// possible.
#[derive(Default)]
struct Fields {
    facts: RecordFields,
    margin: Option<i32>,
    opening: usize,
    imposed: Option<usize>,
    notes: Option<Vec<DiscNote>>,
    variations: Vec<Value>,
}

impl Fields {
    fn take(&mut self, key: &str, value: Value, warnings: &mut Warnings) -> Result<(), Problem> {
        let record = &mut self.facts.record;
        let number = |value: &Value| {
            let number = value.as_f64().or_else(|| value.as_str()?.parse().ok());
            let whole = number.filter(|number| number.fract() == 0.0);
            whole.ok_or_else(|| not_a_game(format!("`{key}` is not a whole number")))
        };
        match (&*key.to_ascii_lowercase(), value) {
            ("black", Value::String(name)) if record.black.is_empty() => record.black = name,
            ("white", Value::String(name)) if record.white.is_empty() => record.white = name,
            ("event", Value::String(event)) => record.event = Some(event),
            ("date", Value::String(date)) => record.date = Some(date),
            ("cause", Value::String(cause)) => record.cause = Some(cause),
            ("match", Value::String(id)) => record.match_id = Some(id),
            ("start", Value::String(start)) => self.facts.start = Some(start),
            ("moves", Value::String(moves)) if self.facts.moves.is_none() => {
                self.facts.moves = Some(moves)
            }
            ("termination", Value::String(name)) => {
                self.facts.stated.termination = name
                    .parse()
                    .or_else(|error| parse_termination(&name).ok_or(error))?;
            }
            ("index", index) => record.index = index.as_u64().or(Some(number(&index)? as u64)),
            ("game", game)
                if game.is_number() || game.as_str().is_some_and(|it| !holds_moves(it)) =>
            {
                record.game_field = Some(game)
            }
            ("margin", margin) => self.margin = Some(number(&margin)? as i32),
            // Other programs give the opening's name here.
            ("opening", discs) if number(&discs).is_ok() => self.opening = number(&discs)? as usize,
            ("imposed", moves) if number(&moves).is_ok() => {
                self.imposed = Some(number(&moves)? as usize)
            }
            ("notes", Value::Array(notes)) if notes.iter().all(Value::is_object) => {
                let notes = notes.into_iter().map(serde_json::from_value);
                self.notes = Some(notes.collect::<Result<_, _>>().map_err(not_a_game)?);
            }
            ("variations", Value::Array(lines))
                if lines.iter().all(|it| it.get("moves").is_some()) =>
            {
                self.variations = lines;
            }
            ("tags", Value::Object(tags)) if tags.values().all(Value::is_string) => {
                for (name, value) in &tags {
                    self.facts
                        .set_tag(name, value.as_str().unwrap_or_default(), warnings);
                }
            }
            (_, value) => self.take_foreign(key, &value, warnings),
        }
        Ok(())
    }

    fn take_foreign(&mut self, key: &str, value: &Value, warnings: &mut Warnings) {
        match (Field::named(key), plain(value)) {
            (Some(field), Some(text)) => self.facts.set(field, &text, warnings),
            _ if key.eq_ignore_ascii_case("players")
                && self.take_players(value, warnings).is_some() => {}
            (None, text)
                if !may_name_game_data(key)
                    && !text.as_deref().is_some_and(holds_moves)
                    && !has_nested_game_data(value) => {}
            _ => warnings.add(format!("the field {} is left out", quoted(key))),
        }
    }

    /// Reads both players from a list, or from an object with their colours as keys.
    fn take_players(&mut self, players: &Value, warnings: &mut Warnings) -> Option<()> {
        let name = |side: Color| {
            plain(
                players
                    .get(side as usize)
                    .or(players.get(side.to_string()))?,
            )
        };
        for (side, name) in [
            (Color::Black, name(Color::Black)?),
            (Color::White, name(Color::White)?),
        ] {
            self.facts.set(Field::Name(side), &name, warnings);
        }
        Some(())
    }

    fn into_record(mut self, warnings: &mut Warnings) -> Result<Record, Problem> {
        if !self.facts.has_game() {
            return Err(not_a_game(NO_MOVES));
        }
        let mut played = self.facts.replay(warnings)?;
        // If a note follows the `opening` at once, that number may be no more than the note's place.
        let first_note = self.notes.iter().flatten().next();
        let is_place = first_note.is_some_and(|note| *note != DiscNote::default());
        if let Some(notes) = self.notes {
            Notes {
                opening: self.opening,
                notes,
            }
            .annotate(&mut played)?;
        }
        let imposed = self.imposed.or((!is_place).then_some(self.opening));
        played.impose(imposed, warnings);
        for (number, variation) in (1..).zip(self.variations) {
            let line = read_variation(variation, played.game.start(), warnings);
            played.add_variation(
                line.map_err(|it| Problem::Syntax(format!("variation {number}: {it}")))?,
            )?;
        }
        let real = played
            .game
            .margin()
            .filter(|_| !self.facts.stated.termination.is_declared());
        match (self.margin, real) {
            (Some(stated), _) if !(-64..=64).contains(&stated) => {
                return Err(Problem::Syntax(format!(
                    "the margin {stated} is not from -64 to 64"
                )));
            }
            (Some(stated), Some(real)) if stated != real => {
                let message =
                    format!("the margin is given as {stated}, but the moves end in {real}");
                return Err(Problem::Syntax(message));
            }
            (Some(stated), _) => self.facts.overrule(StatedResult::by(stated), warnings),
            (None, _) => {}
        }
        Ok(self.facts.complete(played, warnings))
    }
}

/// A value as the text that a table would have for it.
fn plain(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Array(items) => {
            let words = items.iter().map(Value::as_str);
            Some(words.collect::<Option<Vec<_>>>()?.join(" "))
        }
        Value::Object(fields) => plain(fields.get("name")?),
        other => Some(other.to_string()),
    }
}

/// Whether names, moves or a result may lie further in.
fn has_nested_game_data(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_nested_game_data),
        Value::Object(fields) => fields
            .iter()
            .any(|(key, value)| may_name_game_data(key) || has_nested_game_data(value)),
        _ => false,
    }
}
