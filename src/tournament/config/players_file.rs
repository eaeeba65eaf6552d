//! The TOML file of players.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use serde::Deserialize;
use toml::{Spanned, Value};

use super::entrant::Entrant;
use super::entrant::options::normalize_key;
use crate::tournament::external::PlayerSpec;
use crate::tournament::store::files::{FileError, error, read_small_file};

/// The current version, which is also assumed for a file that gives none.
const VERSION: u32 = 1;

type Table = BTreeMap<Spanned<String>, Value>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    #[serde(rename = "version")]
    _version: Option<u32>,
    #[serde(default, alias = "Player", alias = "PLAYER", alias = "players")]
    player: Vec<Spanned<Table>>,
}

/// The version is read first and alone, since a later version may change anything else.
#[derive(Deserialize)]
struct Versioned {
    version: Option<u32>,
}

/// A cause, with the bytes of the file that it concerns.
type Problem = (Option<Range<usize>>, String);

/// Reads the players of a file. `new_entrant` makes an entrant with the match's own options, which the
/// file's then replace.
pub(crate) fn read_players_file(
    path: &Path,
    new_entrant: &dyn Fn(PlayerSpec) -> Result<Entrant, String>,
) -> Result<Vec<Entrant>, FileError> {
    let text = read_small_file(path).map_err(|cause| error(path, cause))?;
    let base = path.parent().unwrap_or(Path::new(""));
    let entrants = tables(&text).and_then(|tables| {
        let entrants = tables.iter().map(|table| entrant(table, base, new_entrant));
        entrants.collect()
    });
    entrants.map_err(|(span, cause)| {
        let before = span.map(|span| text.bytes().take(span.start));
        let line = before.map(|bytes| 1 + bytes.filter(|&byte| byte == b'\n').count());
        error(path, cause).at(line.map(|line| line as u64))
    })
}

fn tables(text: &str) -> Result<Vec<Spanned<Table>>, Problem> {
    let problem = |error: toml::de::Error| (error.span(), error.message().to_owned());
    let Versioned { version } = toml::from_str(text).map_err(problem)?;
    if let Some(version) = version.filter(|&version| version > VERSION) {
        let cause = format!("it is of version {version}, and this program reads up to {VERSION}");
        return Err((None, cause));
    }
    let Contents { player, .. } = toml::from_str(text).map_err(problem)?;
    if player.is_empty() {
        return Err((None, "it has no [[player]] table".into()));
    }
    Ok(player)
}

fn entrant(
    table: &Spanned<Table>,
    base: &Path,
    new_entrant: &dyn Fn(PlayerSpec) -> Result<Entrant, String>,
) -> Result<Entrant, Problem> {
    let entries = table.get_ref().iter();
    let entries =
        entries.map(|(key, value)| (normalize_key(key.get_ref()), text(value), key.span()));
    let (players, options): (Vec<_>, Vec<_>) = entries.partition(|(key, ..)| key == "player");
    let table_problem = |cause: &str| (Some(table.span()), cause.to_owned());
    let [(_, spec, span)] = &players[..] else {
        let cause = "each [[player]] needs one `player`, such as player = \"gtp:COMMAND\"";
        return Err(table_problem(cause));
    };
    let is_time = |key: &str| key == "tc" || key == "movetime";
    if options.iter().filter(|(key, ..)| is_time(key)).count() > 1 {
        return Err(table_problem(
            "a player takes `tc` or `movetime`, but not both",
        ));
    }
    let spec = spec.parse::<PlayerSpec>();
    let spec = spec.map_err(|error| (Some(span.clone()), error.to_string()))?;
    let mut entrant = new_entrant(spec).map_err(|cause| table_problem(&cause))?;
    for (key, value, span) in options {
        let set = entrant.set(&key, &value, base);
        set.map_err(|cause| (Some(span), cause.to_string()))?;
    }
    if base != Path::new("") {
        entrant.set_default_folder(base);
    }
    Ok(entrant)
}

/// A value as it would be written after `--set`, so that `depth = 8` and `depth = "8"` are alike.
fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(text).collect::<Vec<_>>().join("\n"),
        other => other.to_string(),
    }
}
