//! The flags that say who plays and with what, for `match`, `tune` and `check`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, ensure};

use crate::Settings;
use crate::tournament::external::{PlayerSpec, Timeouts};
use crate::tournament::{
    Entrant, MOVETIMES, OptionError, Seconds, TimeControl, find_bots, read_players_file,
};
use crate::ui::cli::{UsageError, warn};

/// A bot with no time control is told to take a second, so it has no need of a minute.
const BOT_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
#[command(next_help_heading = "Player options")]
pub(crate) struct PlayersArgs {
    /// A TOML file of players. Name some of them as PLAYER, or none to have them all play
    #[arg(long = "players", value_name = "FILE")]
    file: Option<PathBuf>,
    /// Set a player's option, as in 2:depth=8 or all:hash=16. Every player has name, tc, movetime,
    /// depth, nodes and timeout. Engines have dir, setup and start_timeout. Levels have threads,
    /// hash, weights, book, book_file, book_variety and ponder
    #[arg(long = "set", value_name = "N:KEY=VALUE", value_parser = parse_option)]
    options: Vec<(Option<usize>, String, String)>,
    /// A Fischer clock for each player, in seconds
    #[arg(long, value_name = "SECONDS[+INC]", conflicts_with = "movetime")]
    tc: Option<TimeControl>,
    /// The time for each move
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u64).range(MOVETIMES))]
    movetime: Option<u64>,
    /// Limit each move to this many nodes. GTP and NBoard engines have no such limit
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Limit each move to this depth. GTP engines have no such limit
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=60))]
    depth: Option<u32>,
    /// How long a move may take when there is no time control [default: 60; 10 for a bot, and in a check]
    #[arg(long, value_name = "SECONDS")]
    pub timeout: Option<Seconds>,
    /// How long an engine may take to start, to obey a set-up command or to begin a game
    /// [default: 10, or --timeout if that is less]
    #[arg(long, value_name = "SECONDS")]
    start_timeout: Option<Seconds>,
    /// How far a player may overstep its clock in a game, or its time for a move
    #[arg(long, value_name = "MS", default_value = "100")]
    #[arg(value_parser = clap::value_parser!(u64).range(0..=3_600_000))]
    time_margin: u64,
}

fn parse_option(text: &str) -> Result<(Option<usize>, String, String), &'static str> {
    let parts = text.split_once(':').and_then(|(number, option)| {
        let (key, value) = option.split_once('=')?;
        let everyone = number.trim().eq_ignore_ascii_case("all");
        let number = (!everyone)
            .then(|| number.trim().parse())
            .transpose()
            .ok()?;
        Some((number, key.into(), value.into()))
    });
    parts.ok_or("expected N:KEY=VALUE, such as 2:depth=8 or all:hash=16")
}

/// It is an error only if no player has the option.
fn set_for_all(entrants: &mut [Entrant], key: &str, value: &str) -> Result<(), OptionError> {
    let (mut not_applicable, mut is_set) = (None, false);
    for entrant in entrants {
        match entrant.set(key, value, Path::new("")) {
            Err(error @ OptionError::NotApplicable(..)) => not_applicable = Some(error),
            outcome => is_set = outcome.map(|()| true)?,
        }
    }
    not_applicable.filter(|_| !is_set).map_or(Ok(()), Err)
}

/// The bots of a folder. Each runs there, so that it finds its own files.
fn bots_in(
    folder: &Path,
    new_entrant: &dyn Fn(PlayerSpec) -> Result<Entrant, String>,
) -> anyhow::Result<Vec<Entrant>> {
    let (bots, others) = find_bots(folder).with_context(|| folder.display().to_string())?;
    if !others.is_empty() {
        warn(format_args!(
            "warning: these files in {} are left out, since they are not executable, nor Python or JavaScript: {}",
            folder.display(),
            others.join(", ")
        ));
    }
    ensure!(!bots.is_empty(), "{}: it holds no bot", folder.display());
    let mut entrants = Vec::new();
    for bot in bots {
        let mut entrant = new_entrant(bot.player.parse()?).map_err(UsageError)?;
        entrant.default_name = Some(bot.name);
        entrant.set_default_folder(folder);
        entrants.push(entrant);
    }
    Ok(entrants)
}

impl PlayersArgs {
    /// `prepare` gives each entrant the subcommand's own options, before its personal ones.
    pub fn entrants(
        &self,
        named: &[String],
        bots: Option<&Path>,
        settings: &Settings,
        prepare: &dyn Fn(&mut Entrant) -> Result<(), String>,
    ) -> anyhow::Result<Vec<Entrant>> {
        let new_entrant = |spec| {
            let mut entrant = Entrant::new(spec, settings);
            entrant.timeouts = self.timeouts(entrant.is_bot());
            entrant.limits.depth = self.depth.filter(|_| entrant.supports_limit("depth"));
            entrant.limits.nodes = self.nodes.filter(|_| entrant.supports_limit("nodes"));
            entrant.limits.clock = self.tc.map(|TimeControl(clock)| clock);
            entrant.limits.movetime = self.movetime.map(Duration::from_millis);
            prepare(&mut entrant).map(|()| entrant)
        };
        let file_players = self
            .file
            .as_ref()
            .map(|path| read_players_file(path, &new_entrant));
        let mut entrants = self.choose(
            named,
            file_players.transpose()?.unwrap_or_default(),
            &new_entrant,
        )?;
        if let Some(folder) = bots {
            entrants.extend(bots_in(folder, &new_entrant)?);
        }
        // A player's own options come last, and so win.
        for (_, key, value) in self.options.iter().filter(|(number, ..)| number.is_none()) {
            set_for_all(&mut entrants, key, value)
                .map_err(|cause| UsageError(format!("--set for all: {cause}")))?;
        }
        for (number, key, value) in &self.options {
            let Some(number) = number else { continue };
            let entrant = entrants.get_mut(number.wrapping_sub(1));
            let set = entrant.ok_or_else(|| OptionError::Invalid("there is no such player".into()));
            let set = set.and_then(|entrant| entrant.set(key, value, Path::new("")));
            set.map_err(|cause| UsageError(format!("--set for player {number}: {cause}")))?;
        }
        let depth = self.depth.map(|_| "depth");
        for limit in depth.into_iter().chain(self.nodes.map(|_| "nodes")) {
            let unlimited = entrants.iter().filter(|it| !it.supports_limit(limit));
            let names = unlimited.map(Entrant::name).collect::<Vec<_>>().join(", ");
            if !names.is_empty() {
                warn(format!(
                    "warning: --{limit} does not limit {names}, whose protocol has no such limit"
                ));
            }
        }
        Ok(entrants)
    }

    fn choose(
        &self,
        named: &[String],
        file_players: Vec<Entrant>,
        new_entrant: &dyn Fn(PlayerSpec) -> Result<Entrant, String>,
    ) -> Result<Vec<Entrant>, UsageError> {
        let listed = |name: &String| file_players.iter().find(|entrant| entrant.name() == *name);
        let unknown = |error| match &self.file {
            Some(file) => format!("{error}, nor a name in {}", file.display()),
            None => format!("{error}"),
        };
        let entrants = named.iter().map(|name| match listed(name) {
            Some(entrant) => Ok(entrant.clone()),
            None => new_entrant(name.parse().map_err(unknown)?),
        });
        let mut entrants = entrants
            .collect::<Result<Vec<_>, _>>()
            .map_err(UsageError)?;
        if !named.iter().any(|name| listed(name).is_some()) {
            entrants.extend(file_players);
        }
        Ok(entrants)
    }

    fn timeouts(&self, is_bot: bool) -> Timeouts {
        let defaults = Timeouts::default();
        let default = if is_bot {
            BOT_TIMEOUT
        } else {
            defaults.timeout
        };
        let timeout = self.timeout.map_or(default, |Seconds(time)| time);
        let startup = timeout.min(defaults.startup);
        Timeouts {
            margin: Duration::from_millis(self.time_margin),
            timeout,
            startup: self.start_timeout.map_or(startup, |Seconds(time)| time),
        }
    }
}
