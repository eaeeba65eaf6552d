//! The flags that say who plays and with what, for `match` and `check`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::UsageError;
use crate::Settings;
use crate::tournament::{Entrant, Patience, PlayerSpec, Seconds, read_roster};

#[derive(clap::Args)]
#[command(next_help_heading = "Player options")]
pub(super) struct PlayersArgs {
    /// A TOML file of players. A PLAYER may be one of its names; if none is, all of them play
    #[arg(long = "players", value_name = "FILE")]
    file: Option<PathBuf>,
    /// Set an option of the Nth player: name, tc, movetime, depth, nodes or timeout; dir, setup or
    /// start_timeout for an engine; threads, hash, weights, book or ponder for a level
    #[arg(long = "set", value_name = "N:KEY=VALUE", value_parser = read_option)]
    options: Vec<(usize, String, String)>,
    /// The search depth of every player that can be given one, which a GTP engine cannot
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=60))]
    depth: Option<u32>,
    /// How long a move may take when there is no time control [default: 60; 10 in a check]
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

fn read_option(text: &str) -> Result<(usize, String, String), &'static str> {
    let parts = text.split_once(':').and_then(|(number, option)| {
        let (key, value) = option.split_once('=')?;
        Some((number.trim().parse().ok()?, key.into(), value.into()))
    });
    parts.ok_or("expected N:KEY=VALUE, such as 2:depth=8")
}

impl PlayersArgs {
    /// `prepare` gives each entrant the subcommand's own options, before its personal ones.
    pub fn entrants(
        &self,
        named: &[String],
        settings: &Settings,
        prepare: &dyn Fn(&mut Entrant) -> Result<(), String>,
    ) -> anyhow::Result<Vec<Entrant>> {
        let enter = |spec| {
            let mut entrant = Entrant::new(spec, settings);
            entrant.patience = self.patience();
            entrant.pace.depth = self.depth.filter(|_| entrant.obeys("depth"));
            prepare(&mut entrant).map(|()| entrant)
        };
        let roster = self.file.as_ref().map(|path| read_roster(path, &enter));
        let mut entrants = self.choose(named, roster.transpose()?.unwrap_or_default(), &enter)?;
        for (number, key, value) in &self.options {
            let entrant = entrants.get_mut(number.wrapping_sub(1));
            let set = entrant.ok_or_else(|| "there is no such player".to_owned());
            let set = set.and_then(|entrant| entrant.set(key, value, Path::new("")));
            set.map_err(|cause| UsageError(format!("--set for player {number}: {cause}")))?;
        }
        Ok(entrants)
    }

    fn choose(
        &self,
        named: &[String],
        roster: Vec<Entrant>,
        enter: &dyn Fn(PlayerSpec) -> Result<Entrant, String>,
    ) -> Result<Vec<Entrant>, UsageError> {
        let listed = |name: &String| roster.iter().find(|entrant| entrant.name() == *name);
        let unknown = |error| match &self.file {
            Some(file) => format!("{error}, nor a name in {}", file.display()),
            None => format!("{error}"),
        };
        let entrants = named.iter().map(|name| match listed(name) {
            Some(entrant) => Ok(entrant.clone()),
            None => enter(name.parse().map_err(unknown)?),
        });
        let mut entrants = entrants
            .collect::<Result<Vec<_>, _>>()
            .map_err(UsageError)?;
        if !named.iter().any(|name| listed(name).is_some()) {
            entrants.extend(roster);
        }
        Ok(entrants)
    }

    fn patience(&self) -> Patience {
        let usual = Patience::default();
        let timeout = self.timeout.map_or(usual.timeout, |Seconds(time)| time);
        let ready = timeout.min(usual.ready);
        Patience {
            margin: Duration::from_millis(self.time_margin),
            timeout,
            ready: self.start_timeout.map_or(ready, |Seconds(time)| time),
        }
    }
}
