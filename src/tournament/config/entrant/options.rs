//! Parses and sets a player's options.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;
use std::time::Duration;

use super::{Entrant, Source};
use crate::book::Book;
use crate::engine::player::Setting;
use crate::eval::Weights;
use crate::search::Tuned;
use crate::tournament::config::time_control::{Seconds, TimeControl};
use crate::util::random::digest;

/// Every option that [`Entrant::set`] knows.
const KEYS: &str = "name, tc, movetime, depth, nodes, timeout, dir, setup, start_timeout, \
                    threads, hash, weights, book, book_file, book_variety and ponder";
const ONLY_ENGINES: &str = "only an external engine has this option";
const ONLY_LEVELS: &str = "only a level has this option; use the engine's flags, or `setup`";
/// In milliseconds.
pub(crate) const MOVETIMES: RangeInclusive<u64> = 1..=1_000_000_000;

#[derive(Debug, thiserror::Error)]
pub(crate) enum OptionError {
    /// The option is one for other kinds of player.
    #[error("{0}: {1}")]
    NotApplicable(String, &'static str),
    #[error("{0}")]
    Invalid(String),
}

impl Entrant {
    /// Sets an option from its text. Relative paths are taken from `base`.
    pub fn set(&mut self, key: &str, value: &str, base: &Path) -> Result<(), OptionError> {
        let (key, value) = (normalize_key(key), value.trim());
        if let Some(cause) = self.why_not_applicable(&key) {
            return Err(OptionError::NotApplicable(key, cause));
        }
        let set = match key.as_str() {
            "name" => check_name(value).map(|()| self.name = Some(value.to_owned())),
            "tc" | "movetime" => self.set_time(&key, value),
            "depth" => number(value, 1..=60).map(|depth| self.limits.depth = Some(depth)),
            "nodes" => number(value, 1..=u64::MAX).map(|nodes| self.limits.nodes = Some(nodes)),
            "timeout" => parse(value).map(|Seconds(time)| self.timeouts.timeout = time),
            "dir" | "setup" | "start_timeout" => self.set_for_engine(&key, value, base),
            _ if is_for_levels(&key) => self.set_for_level(&key, value, base),
            _ => {
                return Err(OptionError::Invalid(format!(
                    "{key:?} is not an option; they are {KEYS}"
                )));
            }
        };
        set.map_err(|cause| OptionError::Invalid(format!("{key}: {cause}")))
    }

    /// Why this kind of player has no such option.
    fn why_not_applicable(&self, key: &str) -> Option<&'static str> {
        match key {
            "depth" | "nodes" if !self.supports_limit(key) => {
                Some("its protocol has no such limit: use the engine's own flags, or `setup`")
            }
            "dir" | "setup" | "start_timeout" if !self.is_external() => Some(ONLY_ENGINES),
            _ => (is_for_levels(key) && self.level().is_none()).then_some(ONLY_LEVELS),
        }
    }

    /// A player's own time control replaces the match's, of either kind.
    fn set_time(&mut self, key: &str, value: &str) -> Result<(), String> {
        (self.limits.clock, self.limits.movetime) = match key {
            _ if value.eq_ignore_ascii_case("none") => (None, None),
            "tc" => (Some(parse::<TimeControl>(value)?.0), None),
            _ => (None, Some(Duration::from_millis(number(value, MOVETIMES)?))),
        };
        Ok(())
    }

    fn set_for_engine(&mut self, key: &str, value: &str, base: &Path) -> Result<(), String> {
        let Source::Engine(launch) = &mut self.source else {
            return Err(ONLY_ENGINES.into());
        };
        match key {
            "dir" => {
                launch.folder = Some(base.join(value));
                self.path_settings.insert("dir", value.to_owned());
            }
            "setup" => {
                let lines = value.lines().map(str::trim);
                let commands = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
                launch.setup.extend(commands.map(str::to_owned));
            }
            _ => self.timeouts.startup = parse::<Seconds>(value)?.0,
        }
        Ok(())
    }

    fn set_for_level(&mut self, key: &str, value: &str, base: &Path) -> Result<(), String> {
        let Source::Level(_, settings) = &mut self.source else {
            return Err(ONLY_LEVELS.into());
        };
        if key == "book_file" {
            settings.own_book =
                Some(Book::open(base.join(value)).map_err(|error| error.to_string())?);
            return Ok(());
        }
        if key == "weights" {
            let path = base.join(value);
            settings.weights =
                Weights::load(&path).map_err(|error| format!("{}: {error}", path.display()))?;
            let digest = digest(settings.weights.bytes().iter().copied());
            self.path_settings
                .insert("weights", format!("{digest:016x}"));
            return Ok(());
        }
        let setting = Setting::parse(key, value.strip_prefix('+').unwrap_or(value));
        **settings = setting
            .map_err(|error| error.to_string())?
            .applied_to(settings);
        Ok(())
    }
}

fn is_for_levels(key: &str) -> bool {
    let mut keys = "threads hash weights book book_file book_variety ponder".split(' ');
    keys.any(|known| known == key) || Tuned::parse(key, "").is_some()
}

pub(crate) fn normalize_key(key: &str) -> String {
    key.trim().to_ascii_lowercase().replace('-', "_")
}

fn check_name(name: &str) -> Result<(), String> {
    if (1..=200).contains(&name.chars().count()) && !name.contains(char::is_control) {
        return Ok(());
    }
    Err("it takes 1 to 200 characters, and no control character".into())
}

fn parse<T: FromStr<Err: Display>>(value: &str) -> Result<T, String> {
    value.parse().map_err(|error: T::Err| error.to_string())
}

fn number<T: FromStr + PartialOrd + Display>(
    value: &str,
    range: RangeInclusive<T>,
) -> Result<T, String> {
    let number = value.parse().ok().filter(|number| range.contains(number));
    let (min, max) = (range.start(), range.end());
    number.ok_or_else(|| format!("{value:?} is not a whole number from {min} to {max}"))
}
