//! Edax's options, which have the same names as flags, as commands and in an option file.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Host;
use super::command::split_command;
use crate::board::ParseError;
use crate::engine::player::setting::discs;
use crate::engine::player::{Setting, switch};
use crate::engine::{Level, Settings, TimeLimit};
use crate::notation::clock::parse_time;

/// The memory that Edax's tables take for each entry of the main one.
const BYTES_PER_HASH_ENTRY: u64 = 30;
/// What Edax makes of a time of zero.
const MIN_TIME: Duration = Duration::from_secs(1);

/// The options that take no value and mean nothing here.
const UNUSED_SWITCHES: &str = "info cpu debug-cassio follow-cassio";
/// The options that name Edax's own files, or tune its own search and output.
const UNUSED: &str = "eval-file game-file name noise speed nps probcut-d pv-debug pv-check pv-guess \
    inc-pvnode-sort-depth inc-cutnode-sort-depth inc-allnode-sort-depth \
    ggs-log-file ggs-host ggs-login ggs-password ggs-port ggs-open";
/// The options that would change what Edax answers or writes, so that ignoring them needs a warning.
const UNSUPPORTED: &str = "d depth selectivity alpha beta all-best echo auto-start auto-store auto-swap \
    auto-quit repeat search-log-file ui-log-file";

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
    /// A file of further options.
    File(PathBuf),
    Unused,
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
    ///
    /// Edax refuses no value, and its clients rely on that. So a number that is out of range becomes
    /// the nearest that is not, and any other bad value changes nothing. Each gets a warning.
    pub fn parse(name: &str, value: &str, warnings: &mut Vec<String>) -> Option<Self> {
        let mut number = |range| clamped(name, value, range, warnings);
        let time = || {
            let expected = "a time in seconds, or as MINUTES:SECONDS";
            let time = parse_time(value).ok_or_else(|| ParseError::new(value, expected));
            time.map(|time| if time.is_zero() { MIN_TIME } else { time })
        };
        let switch = || switch(value).map_err(|_| ParseError::new(value, "on or off"));
        let option = match name {
            "l" | "level" if value.starts_with(char::is_alphabetic) => {
                value.parse().map(Self::Level)
            }
            "l" | "level" => number(0..=60).map(level).map(Self::Level),
            "n" | "n-tasks" => number(1..=i64::MAX).map(threads).map(Self::Setting),
            "h" | "hash-table-size" => number(10..=32).map(hash).map(Self::Setting),
            "t" | "game-time" => time().map(TimeLimit::PerGame).map(Self::Time),
            "move-time" => time().map(TimeLimit::PerMove).map(Self::Time),
            "ponder" => switch().map(Setting::Ponder).map(Self::Setting),
            "book-usage" => switch().map(Setting::Book).map(Self::Setting),
            "book-randomness" => (discs(value).or_else(|_| number(0..=128).map(|it| it as f32)))
                .map(Setting::BookVariety)
                .map(Self::Setting),
            "book-file" => Ok(Self::BookFile(value.into())),
            "o" | "option-file" => Ok(Self::File(value.into())),
            "verbose" => number(0..=4).map(|level| Self::Verbose(level > 0)),
            "width" => number(3..=250).map(|width| Self::Width(width as usize)),
            "mode" => number(i64::MIN..=i64::MAX)
                .map(|n| Self::Mode([n == 1 || n == 2, n == 0 || n == 2])),
            _ if is_among(name, UNUSED) => Ok(Self::Unused),
            _ if !is_among(name, UNSUPPORTED) => return Self::without_value(name),
            _ if name.starts_with("auto") && matches!(switch(), Ok(false)) => Ok(Self::Unused),
            _ => {
                warnings.push(format!(
                    "reversi does not support Edax's option {name}, and ignores it"
                ));
                Ok(Self::Unused)
            }
        };
        Some(option.unwrap_or_else(|error| {
            warnings.push(format!("{name} is ignored: {error}"));
            Self::Unused
        }))
    }

    /// Replaces each file of options with the options in it.
    pub fn with_files_read(self, host: &Host) -> Vec<Self> {
        let mut options = Vec::new();
        self.expand(host, &mut Vec::new(), &mut options);
        options
    }

    /// `open` has the files that are being read, so that one that names itself is read only once.
    fn expand(self, host: &Host, open: &mut Vec<PathBuf>, options: &mut Vec<Self>) {
        match self {
            Self::File(path) if open.contains(&path) => {
                host.warn(&format!("{} includes itself", path.display()));
            }
            Self::File(path) => {
                let inner = read_file(&path, host);
                open.push(path);
                inner
                    .into_iter()
                    .for_each(|it| it.expand(host, open, options));
                open.pop();
            }
            option => options.push(option),
        }
    }
}

/// The whole number that a value starts with, or the nearest one in the range.
pub(super) fn clamped(
    name: &str,
    value: &str,
    range: RangeInclusive<i64>,
    warnings: &mut Vec<String>,
) -> Result<i64, ParseError> {
    let rest = value
        .trim_start_matches(['+', '-'])
        .trim_start_matches(|c: char| c.is_ascii_digit());
    // As a float, a number of any length can be read.
    let number = value[..value.len() - rest.len()].parse::<f64>();
    let number = number.map_err(|_| ParseError::new(value, "a whole number"))? as i64;
    let nearest = number.clamp(*range.start(), *range.end());
    if nearest != number {
        warnings.push(format!(
            "{name} = {number} is out of range, and is set to {nearest}"
        ));
    }
    Ok(nearest)
}

fn is_among(name: &str, names: &str) -> bool {
    names.split_whitespace().any(|known| known == name)
}

/// Our level for one of Edax's.
fn level(number: i64) -> Level {
    match number {
        0 => Level::Trained(1),
        // This is the only level at which Edax starts to solve sooner: at 21 empty squares, not 20.
        11 => Level::Trained(12),
        _ => Level::Trained(number as u8),
    }
}

/// Like Edax, uses no more threads than there are cores.
fn threads(tasks: i64) -> Setting {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    Setting::Threads(tasks.min(cores.min(Settings::MAX_THREADS) as i64) as usize)
}

fn hash(bits: i64) -> Setting {
    let mebibytes = (BYTES_PER_HASH_ENTRY << bits) >> 20;
    Setting::Hash(mebibytes.clamp(1, Settings::MAX_HASH as u64) as usize)
}

/// Reads a file such as `edax.ini`, which has `[set] NAME [=] VALUE` on each line.
fn read_file(path: &Path, host: &Host) -> Vec<EdaxOption> {
    let text = (host.read_text)(path).inspect_err(|error| host.warn(error));
    let (text, mut options) = (text.unwrap_or_default(), Vec::new());
    for (number, line) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
        let (name, rest) = split_command(line);
        let name = name.trim_start_matches('-');
        if name.is_empty() || name.starts_with(['#', '%']) {
            continue;
        }
        // Whatever follows the value is a comment.
        let (value, mut warnings) = (rest.split_whitespace().next(), Vec::new());
        match EdaxOption::parse(name, value.unwrap_or_default(), &mut warnings) {
            Some(option) => options.push(option),
            None => warnings.push(ParseError::new(name, "one of Edax's options").to_string()),
        }
        for warning in warnings {
            host.warn(&format!("{}:{number}: {warning}", path.display()));
        }
    }
    options
}
