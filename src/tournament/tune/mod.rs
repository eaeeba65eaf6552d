//! Tunes any player's options by games against itself.

mod games;
mod page;
mod param;
mod spsa;
mod store;

use std::path::Path;

use serde::Serialize;
use serde_json::{Map, Number, Value};

pub(crate) use self::param::Param;
use self::store::PairResult;
pub(crate) use self::store::{PAGE, TuneFolder};
use super::config::entrant::{Entrant, PlayerInstance};
use super::config::plan::{MatchOptions, Plan};
use super::error::{Cause, MatchError};
use super::external::Protocol;
use super::external::clients::refusal;
use super::run::observer::Observer;
use crate::search::Stop;
use crate::tournament::store::manifest::NamedSettings;

/// What is to be tuned, and how.
pub(crate) struct TuneJob {
    pub entrant: Entrant,
    pub params: Vec<Param>,
    /// The command that sets a value, with `{name}` and `{value}` in it.
    pub template: Option<String>,
    pub rate: f64,
    pub options: MatchOptions,
}

/// Where a tuning stands, as `--json` prints it.
#[derive(Serialize)]
pub(crate) struct TuneResult {
    version: u32,
    player: String,
    seed: u64,
    games: u64,
    games_wanted: u64,
    finished: bool,
    #[serde(flatten)]
    forfeits: Forfeits,
    pub params: Map<String, Value>,
}

/// The games that were lost by a crash, a time-out or an illegal move, and so say little of the values.
#[derive(Clone, Copy, Default, Serialize)]
struct Forfeits {
    forfeits: u64,
    /// The games of which the folder does not say how they ended.
    games_unchecked: u64,
}

impl Forfeits {
    fn add(&mut self, pair: &PairResult) {
        match pair.forfeits {
            Some(forfeits) => self.forfeits += u64::from(forfeits),
            None => self.games_unchecked += 2,
        }
    }
}

impl TuneResult {
    pub fn headline(&self) -> String {
        let mut text = format!(
            "{} of {} games, seed {}",
            self.games, self.games_wanted, self.seed
        );
        if let forfeits @ 1.. = self.forfeits.forfeits {
            text +=
                &format!(". Forfeits ended {forfeits} of the games, and each counted as a loss");
        }
        if let games @ 1.. = self.forfeits.games_unchecked {
            text += &format!(". Forfeits were not recorded for {games} of the games");
        }
        text
    }
}

impl TuneJob {
    /// Plays the pairs that the folder lacks, until they are done or `stop` is given.
    pub fn run(
        &self,
        store: TuneFolder,
        observer: &mut dyn Observer,
        stop: &Stop,
    ) -> Result<TuneResult, MatchError> {
        let copy = |side| {
            let mut copy = self.entrant.clone();
            copy.name = Some(format!("{} ({side} copy)", copy.name()));
            copy
        };
        let (plan, _) = Plan::new(["first", "second"].map(copy).into(), self.options.clone())?;
        Ok(games::play(self, &plan, store, observer, stop)?)
    }

    fn settings(&self, plan: &Plan) -> NamedSettings {
        let (manifest, params) = (plan.manifest(), self.params.iter().map(Param::to_string));
        let whole: [(_, Value); _] = [
            ("seed", manifest.seed.into()),
            ("games", manifest.games.into()),
            ("params", params.collect()),
            ("send", self.template.clone().into()),
            ("rate", self.rate.to_string().into()),
            ("openings", manifest.openings.into()),
            ("openings_fingerprint", manifest.openings_fingerprint.into()),
            ("adjudicate", manifest.adjudicate.into()),
            ("time_margin", manifest.time_margin.into()),
        ];
        let mut settings = NamedSettings::from(whole.map(|(key, value)| (key.to_owned(), value)));
        let player = self.entrant.settings().into_iter();
        settings.extend(player.map(|(key, value)| (key, value.into())));
        settings
    }

    /// Gives one copy its values. An engine that fails here is left to forfeit its game.
    fn set_values(&self, instance: &mut PlayerInstance, values: &[Number]) -> Result<(), Cause> {
        let named = self.params.iter().map(|param| &param.name).zip(values);
        let PlayerInstance::External(engine) = instance else {
            let mut level = self.entrant.clone();
            for (name, value) in named {
                (level.set(name, &value.to_string(), Path::new("")))
                    .map_err(|cause| Cause::Value(cause.to_string()))?;
            }
            *instance = level.instantiate(&Stop::default(), None);
            return Ok(());
        };
        let default_template = match engine.protocol() {
            Protocol::Ugi => "setoption name {name} value {value}",
            _ => "set {name} {value}",
        };
        for (name, value) in named {
            let template = self.template.as_deref().unwrap_or(default_template);
            let line = template.replace("{value}", &value.to_string());
            let line = line.replace("{name}", name);
            match engine.command(&line) {
                Ok(Ok(_)) => {}
                Ok(Err(reason)) => {
                    return Err(Cause::Refused(self.entrant.name(), refusal(&line, &reason)));
                }
                Err(fault) => {
                    engine.fail_next(fault);
                    break;
                }
            }
        }
        Ok(())
    }
}
