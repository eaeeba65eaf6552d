//! A player in a match, with its name and its options.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use super::clock::{Seconds, TimeControl};
use crate::eval::Weights;
use crate::outside::{Launch, Outside, PlayerSpec, Protocol, Timeouts};
use crate::player::{Level, Player, Setting, Settings};
use crate::protocol::Transcript;
use crate::protocol::client::{Pace, TimeAdvice};
use crate::random::digest;
use crate::search::{Stop, Tuned};

/// Every option that [`Entrant::set`] knows.
const KEYS: &str = "name, tc, movetime, depth, nodes, timeout, dir, setup, start_timeout, \
                    threads, hash, weights, book and ponder";
const ONLY_ENGINES: &str = "only an outside engine has this option";
const ONLY_LEVELS: &str = "only a level has this option; use the engine's flags, or `setup`";
/// In milliseconds.
pub(crate) const MOVETIMES: RangeInclusive<u64> = 1..=1_000_000_000;

#[derive(Debug, thiserror::Error)]
pub(crate) enum OptionError {
    /// The option is one for other kinds of player.
    #[error("{0}: {1}")]
    Unfit(String, &'static str),
    #[error("{0}")]
    Wrong(String),
}

#[derive(Clone)]
pub(crate) struct Entrant {
    /// Its name in the results; until [`name_all`] has run, only one that the user gave.
    pub name: Option<String>,
    pub pace: Pace,
    pub timeouts: Timeouts,
    source: Source,
    /// What the folder records for options that name a place, which may differ between machines.
    places: BTreeMap<&'static str, String>,
}

#[derive(Clone)]
enum Source {
    Level(Level, Box<Settings>),
    Engine(Box<Launch>),
    Own(Arc<dyn Fn() -> Box<dyn Player> + Send + Sync>),
}

/// A player at one board. It is kept from game to game, until it fails.
pub(super) enum Seat {
    Inside(Box<dyn Player>),
    Outside(Box<Outside>),
}

impl Seat {
    pub fn player(&mut self) -> &mut dyn Player {
        match self {
            Self::Inside(player) => player.as_mut(),
            Self::Outside(engine) => engine.as_mut(),
        }
    }

    /// Only an outside engine's use of time is in doubt.
    pub fn time_advice(&self) -> Option<TimeAdvice> {
        match self {
            Self::Inside(_) => None,
            Self::Outside(engine) => Some(engine.time_advice()),
        }
    }
}

impl Entrant {
    pub fn new(spec: PlayerSpec, settings: &Settings) -> Self {
        Self::from_source(match spec {
            PlayerSpec::Level(level) => Source::Level(level, Box::new(settings.clone())),
            PlayerSpec::Engine(command) => Source::Engine(Box::new(Launch::new(command))),
        })
    }

    /// A library user's player.
    pub fn own(make: impl Fn() -> Box<dyn Player> + Send + Sync + 'static) -> Self {
        Self::from_source(Source::Own(Arc::new(make)))
    }

    fn from_source(source: Source) -> Self {
        Self {
            name: None,
            pace: Pace::default(),
            timeouts: Timeouts::default(),
            source,
            places: BTreeMap::new(),
        }
    }

    /// Sets an option from its text. Relative paths are taken from `base`.
    pub fn set(&mut self, key: &str, value: &str, base: &Path) -> Result<(), OptionError> {
        let (key, value) = (normal_key(key), value.trim());
        if let Some(cause) = self.unfitness(&key) {
            return Err(OptionError::Unfit(key, cause));
        }
        let set = match key.as_str() {
            "name" => check_name(value).map(|()| self.name = Some(value.to_owned())),
            "tc" | "movetime" => self.set_time(&key, value),
            "depth" => number(value, 1..=60).map(|depth| self.pace.depth = Some(depth)),
            "nodes" => number(value, 1..=u64::MAX).map(|nodes| self.pace.nodes = Some(nodes)),
            "timeout" => parse(value).map(|Seconds(time)| self.timeouts.timeout = time),
            "dir" | "setup" | "start_timeout" => self.set_for_engine(&key, value, base),
            _ if is_for_levels(&key) => self.set_for_level(&key, value, base),
            _ => {
                return Err(OptionError::Wrong(format!(
                    "{key:?} is not an option; they are {KEYS}"
                )));
            }
        };
        set.map_err(|cause| OptionError::Wrong(format!("{key}: {cause}")))
    }

    /// Why this kind of player has no such option.
    fn unfitness(&self, key: &str) -> Option<&'static str> {
        match key {
            "depth" | "nodes" if !self.obeys(key) => {
                Some("its protocol has no such limit: use the engine's own flags, or `setup`")
            }
            "dir" | "setup" | "start_timeout" if self.launch().is_none() => Some(ONLY_ENGINES),
            _ => (is_for_levels(key) && self.level().is_none()).then_some(ONLY_LEVELS),
        }
    }

    /// A player's own time control replaces the match's, of either kind.
    fn set_time(&mut self, key: &str, value: &str) -> Result<(), String> {
        (self.pace.clock, self.pace.movetime) = match key {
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
                self.places.insert("dir", value.to_owned());
            }
            "setup" => {
                let lines = value.lines().map(str::trim);
                let commands = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
                launch.setup.extend(commands.map(str::to_owned));
            }
            _ => self.timeouts.ready = parse::<Seconds>(value)?.0,
        }
        Ok(())
    }

    fn set_for_level(&mut self, key: &str, value: &str, base: &Path) -> Result<(), String> {
        let Source::Level(_, settings) = &mut self.source else {
            return Err(ONLY_LEVELS.into());
        };
        if key == "weights" {
            let path = base.join(value);
            settings.weights =
                Weights::load(&path).map_err(|error| format!("{}: {error}", path.display()))?;
            let digest = digest(settings.weights.bytes().iter().copied());
            self.places.insert("weights", format!("{digest:016x}"));
            return Ok(());
        }
        let setting = Setting::parse(key, value.strip_prefix('+').unwrap_or(value));
        **settings = setting
            .map_err(|error| error.to_string())?
            .applied_to(settings);
        Ok(())
    }

    /// Runs an outside engine in this folder, unless it is given another.
    pub fn default_folder(&mut self, folder: &Path) {
        if let Source::Engine(launch) = &mut self.source {
            launch.folder.get_or_insert_with(|| folder.to_owned());
        }
    }

    /// Whether it can be given a limit of `depth` or `nodes`.
    pub fn obeys(&self, limit: &str) -> bool {
        let protocol = self.launch().map(|launch| launch.command.protocol);
        !matches!(
            (protocol, limit),
            (Some(Protocol::Gtp), _) | (Some(Protocol::Nboard), "nodes")
        )
    }

    pub fn level(&self) -> Option<Level> {
        match self.source {
            Source::Level(level, _) => Some(level),
            _ => None,
        }
    }

    /// How to start it, if it is an outside engine.
    pub fn launch(&self) -> Option<Launch> {
        let Source::Engine(launch) = &self.source else {
            return None;
        };
        Some(Launch {
            timeouts: self.timeouts,
            pace: self.pace,
            ..Launch::clone(launch)
        })
    }

    /// How many cores a game of its needs, as far as we know.
    pub fn cores(&self) -> usize {
        match &self.source {
            Source::Level(_, settings) => settings.threads * (1 + usize::from(settings.ponder)),
            _ => 1,
        }
    }

    pub fn name(&self) -> String {
        self.name.clone().unwrap_or_else(|| self.description())
    }

    fn description(&self) -> String {
        match &self.source {
            Source::Level(level, _) => level.to_string(),
            Source::Engine(launch) => launch.command.to_string(),
            Source::Own(make) => make().name(),
        }
    }

    pub(super) fn seat(&self, stop: &Stop, log: Option<Transcript>) -> Seat {
        match &self.source {
            Source::Level(level, settings) => Seat::Inside(level.player(settings)),
            Source::Own(make) => Seat::Inside(make()),
            Source::Engine(launch) => {
                let (timeouts, pace) = (self.timeouts, self.pace);
                let launch = Launch {
                    timeouts,
                    pace,
                    log,
                    ..Launch::clone(launch)
                };
                Seat::Outside(Box::new(Outside::new(launch, stop.clone())))
            }
        }
    }

    /// All that bears on its play, for the folder to record.
    pub(super) fn terms(&self) -> BTreeMap<String, String> {
        fn text(value: Option<impl Display>) -> Option<String> {
            value.map(|value| value.to_string())
        }
        let pace = &self.pace;
        let mut terms = vec![
            ("name", Some(self.name())),
            ("player", Some(self.description())),
            ("tc", text(pace.clock.map(TimeControl))),
            ("movetime", text(pace.movetime.map(|time| time.as_millis()))),
            ("depth", text(pace.depth)),
            ("nodes", text(pace.nodes)),
        ];
        match &self.source {
            // The named levels play alike with any of these.
            Source::Level(Level::Trained(_) | Level::Max, settings) => terms.extend([
                ("threads", text(Some(settings.threads))),
                ("hash", text(Some(settings.hash))),
                ("book", text(Some(settings.book))),
                ("ponder", text(Some(settings.ponder))),
                ("weights", text(self.places.get("weights"))),
                ("tuning", settings.tuning.changes()),
            ]),
            Source::Engine(launch) => terms.extend([
                ("dir", text(self.places.get("dir"))),
                (
                    "setup",
                    (!launch.setup.is_empty()).then(|| launch.setup.join("\n")),
                ),
            ]),
            // Its name may be that of a level, which it must not be taken for.
            Source::Own(_) => terms.push(("own", text(Some(true)))),
            Source::Level(..) => {}
        }
        let given = |(key, value): (&str, _)| Some((key.to_owned(), value?));
        terms.into_iter().filter_map(given).collect()
    }
}

/// Gives every entrant a name of its own: a second `hard` becomes `hard-2`. Two of the user's own
/// names that are alike are an error, which holds the name.
pub(crate) fn name_all(entrants: &mut [Entrant]) -> Result<(), String> {
    let mut taken = Vec::new();
    for name in entrants.iter().filter_map(|entrant| entrant.name.clone()) {
        if taken.contains(&name) {
            return Err(name);
        }
        taken.push(name);
    }
    for entrant in entrants.iter_mut().filter(|entrant| entrant.name.is_none()) {
        let plain = entrant.description().replace(char::is_control, " ");
        let numbered = (2..).map(|number| format!("{plain}-{number}"));
        let mut names = [plain.clone()].into_iter().chain(numbered);
        entrant.name = names.find(|name| !taken.contains(name));
        taken.extend(entrant.name.clone());
    }
    Ok(())
}

fn is_for_levels(key: &str) -> bool {
    ["threads", "hash", "weights", "book", "ponder"].contains(&key)
        || Tuned::parse(key, "").is_some()
}

pub(super) fn normal_key(key: &str) -> String {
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
    let (least, most) = (range.start(), range.end());
    number.ok_or_else(|| format!("{value:?} is not a whole number from {least} to {most}"))
}
