//! Edax's options, which have the same names as flags, as commands and in an option file.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::command::split_command;
use crate::board::ParseError;
use crate::engine::player::setting::discs;
use crate::engine::player::{Setting, ValueError, switch, whole_number};
use crate::engine::{Level, Settings, TimeLimit};
use crate::notation::clock::parse_time;

/// Edax's default level.
pub(crate) const DEFAULT_LEVEL: Level = Level::Trained(21);
/// The memory that Edax's tables take for each entry of the main one.
const BYTES_PER_HASH_ENTRY: u64 = 30;

/// The options that take no value and mean nothing here.
const UNUSED_SWITCHES: &str = "info cpu debug-cassio follow-cassio";
/// The options that name Edax's own files, or tune its own search and output.
const UNUSED: &str = "eval-file game-file name noise speed nps probcut-d pv-debug pv-check pv-guess \
    inc-pvnode-sort-depth inc-cutnode-sort-depth inc-allnode-sort-depth search-log-file ui-log-file \
    ggs-log-file ggs-host ggs-login ggs-password ggs-port ggs-open";
/// The options that would change what Edax answers, so that ignoring them needs a warning.
const UNSUPPORTED: &str =
    "d depth selectivity alpha beta all-best echo auto-start auto-store auto-swap auto-quit repeat";

#[derive(Clone)]
pub(crate) enum EdaxOption {
    Level(Level),
    Setting(Setting),
    Time(TimeLimit),
    BookFile(PathBuf),
    /// Whether diagrams and the tables of searches are shown.
    Verbose(bool),
    /// The width of a table, in columns.
    Width(usize),
    /// Whether the engine moves by itself for Black, and for White.
    Mode([bool; 2]),
    Unused,
    Unsupported(String),
}

impl EdaxOption {
    /// The option of this name, if it is one that takes no value.
    pub fn without_value(name: &str) -> Option<Self> {
        match name {
            "q" => Some(Self::Verbose(false)),
            "vv" => Some(Self::Verbose(true)),
            _ => is_among(name, UNUSED_SWITCHES).then_some(Self::Unused),
        }
    }

    /// Reads an option and any value. It returns `None` if Edax has no option of that name.
    pub fn parse(name: &str, value: &str) -> Option<Result<Self, ValueError>> {
        let number = |range| whole_number(value, range);
        let time = || {
            let time = parse_time(value).filter(|&time| time > Duration::ZERO);
            let expected = "a time in seconds, or as MINUTES:SECONDS";
            time.ok_or_else(|| ValueError::malformed(ParseError::new(value, expected)))
        };
        Some(match name {
            "l" | "level" => parse_level(value).map(Self::Level),
            "n" | "n-tasks" => number(1..=u64::MAX).map(threads).map(Self::Setting),
            "h" | "hash-table-size" => number(10..=32).map(hash).map(Self::Setting),
            "t" | "game-time" => time().map(TimeLimit::PerGame).map(Self::Time),
            "move-time" => time().map(TimeLimit::PerMove).map(Self::Time),
            "ponder" => switch(value).map(Setting::Ponder).map(Self::Setting),
            "book-usage" => switch(value).map(Setting::Book).map(Self::Setting),
            "book-randomness" => discs(value).map(Setting::BookVariety).map(Self::Setting),
            "book-file" => Ok(Self::BookFile(value.into())),
            "verbose" => number(0..=4).map(|level| Self::Verbose(level > 0)),
            "width" => number(3..=250).map(|width| Self::Width(width as usize)),
            "mode" => number(0..=3).map(|n| Self::Mode([n == 1 || n == 2, n == 0 || n == 2])),
            _ if is_among(name, UNUSED) => Ok(Self::Unused),
            _ if !is_among(name, UNSUPPORTED) => return Self::without_value(name).map(Ok),
            _ if name.starts_with("auto") && matches!(switch(value), Ok(false)) => Ok(Self::Unused),
            _ => Ok(Self::Unsupported(name.to_owned())),
        })
    }
}

fn is_among(name: &str, names: &str) -> bool {
    names.split_whitespace().any(|known| known == name)
}

/// Reads one of Edax's levels, or the name of one of ours.
fn parse_level(word: &str) -> Result<Level, ValueError> {
    match word.parse() {
        Ok(0) => Ok(Level::Trained(1)),
        // This is the only level at which Edax starts to solve sooner: at 21 empty squares, not 20.
        Ok(11) => Ok(Level::Trained(12)),
        _ => word.parse().map_err(ValueError::malformed),
    }
}

/// Like Edax, uses no more threads than there are cores.
fn threads(tasks: u64) -> Setting {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    Setting::Threads(tasks.min(cores.min(Settings::MAX_THREADS) as u64) as usize)
}

fn hash(bits: u64) -> Setting {
    let mebibytes = (BYTES_PER_HASH_ENTRY << bits) >> 20;
    Setting::Hash(mebibytes.clamp(1, Settings::MAX_HASH as u64) as usize)
}

/// Reads a file such as `edax.ini`, which has `[set] NAME [=] VALUE` on each line.
pub(crate) fn read_option_file(path: &Path) -> Result<Vec<EdaxOption>, String> {
    let bytes = fs::read(path).map_err(|error| format!("{}: {error}", path.display()))?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let mut options = Vec::new();
    for (number, line) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
        let (name, rest) = split_command(line);
        let name = name.trim_start_matches('-');
        if name.is_empty() || name.starts_with(['#', '%']) {
            continue;
        }
        // Whatever follows the value is a comment.
        let value = rest.split_whitespace().next().unwrap_or_default();
        let unknown = || ValueError::malformed(ParseError::new(name, "one of Edax's options"));
        let option = EdaxOption::parse(name, value).unwrap_or_else(|| Err(unknown()));
        options.push(option.map_err(|error| format!("{}:{number}: {error}", path.display()))?);
    }
    Ok(options)
}
