//! The settings that make a match what it is, as its folder records them in `match.json`.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::build::Build;
use crate::tournament::config::openings::BALANCED;
use crate::tournament::config::schedule::Schedule;
use crate::tournament::stats::Sprt;
use crate::util::random::digest;

/// The games of a sequential test for which no number was given: so many that it nearly always
/// decides first.
pub(crate) const OPEN_ENDED_GAMES: u64 = 100_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    /// Of the folder's format.
    pub version: u32,
    /// The program that began the match. Another may finish it.
    pub program: String,
    /// Each build that has played games here, in order.
    #[serde(default)]
    pub builds: Vec<Build>,
    pub seed: u64,
    /// For each pairing.
    pub games: u64,
    /// See [`Schedule`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub split_rounds: Vec<u64>,
    pub gauntlet: bool,
    /// The empty squares at which the referee solves a game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adjudicate: Option<u32>,
    pub openings: String,
    pub openings_fingerprint: Option<String>,
    pub sprt: Option<Sprt>,
    pub shard: Option<String>,
    /// In milliseconds.
    pub time_margin: u64,
    pub players: Vec<BTreeMap<String, String>>,
}

impl Manifest {
    pub const VERSION: u32 = 2;

    /// Reads and checks the text of a `match.json`.
    pub fn parse(text: &str) -> Result<Self, String> {
        let invalid = |error| format!("not the settings of a match: {error}");
        let value: Value = serde_json::from_str(text).map_err(invalid)?;
        if let Some(version) = value["version"].as_u64()
            && version > Self::VERSION.into()
        {
            let known = Self::VERSION;
            return Err(format!(
                "the folder is of version {version}, and this program reads up to version {known}"
            ));
        }
        let mut manifest: Self = serde_json::from_value(value).map_err(invalid)?;
        if manifest.builds.is_empty() {
            manifest
                .builds
                .push(Build::unrecorded(manifest.program.clone()));
        }
        // Version 1 had one for the weights that picked these.
        manifest
            .openings_fingerprint
            .take_if(|_| manifest.openings == BALANCED);
        if let Some(sprt) = manifest.sprt {
            (sprt.to_string().parse::<Sprt>()).map_err(|error| format!("sprt: {error}"))?;
        }
        Ok(manifest)
    }

    pub fn add_builds(&mut self, builds: &[Build]) {
        for build in builds {
            if !self.builds.contains(build) {
                self.builds.push(build.clone());
            }
        }
    }

    /// A folder records `book_variety` only if it is not the default, which was 1 and is now 3. For
    /// a folder that another build began, this keeps what that build recorded for either value.
    pub fn adopt_book_varieties(&mut self, stored: &Self) {
        const KEY: &str = "book_variety";
        if stored.builds.first() == Some(&Build::this()) {
            return;
        }
        for (player, stored) in self.players.iter_mut().zip(&stored.players) {
            let [now, then] = [&*player, stored].map(|player| player.get(KEY).map(String::as_str));
            match (now, then) {
                (Some("1"), None) => player.remove(KEY),
                (None, Some("3")) => player.insert(KEY.into(), "3".into()),
                _ => None,
            };
        }
    }

    pub fn schedule(&self) -> Option<Schedule> {
        let schedule = Schedule::new(self.players.len(), self.gauntlet, self.games)?;
        Some(schedule.with_split_rounds(self.split_rounds.clone()))
    }

    /// Its split rounds once it has grown.
    pub fn split_rounds_when_grown(&self) -> Vec<u64> {
        let half = (self.games % 2 == 1 && self.players.len() > 2).then_some(self.games / 2);
        self.split_rounds.iter().copied().chain(half).collect()
    }

    /// Whether it is longer than `other`, and gives the games that they share the same indexes.
    #[cfg(feature = "cli")]
    pub fn extends(&self, other: &Self) -> bool {
        let shared = self
            .split_rounds
            .iter()
            .filter(|&&round| round < other.games.div_ceil(2));
        self.games > other.games && shared.eq(&other.split_rounds_when_grown())
    }

    /// The same match with the games of another.
    pub fn with_length_of(&self, other: &Self) -> Self {
        Self {
            games: other.games,
            split_rounds: other.split_rounds.clone(),
            ..self.clone()
        }
    }

    /// Whether it runs until its test decides, so that no game was asked for by number.
    pub fn is_open_ended(&self) -> bool {
        self.sprt.is_some() && self.games == OPEN_ENDED_GAMES
    }

    /// Tells its games from those of other matches. Stored games carry it, so it must never change.
    pub fn id(&self) -> String {
        let (seed, fingerprint) = (
            self.seed.to_string(),
            self.openings_fingerprint.clone().unwrap_or_default(),
        );
        let players = self
            .players
            .iter()
            .flatten()
            .flat_map(|(key, value)| [key, value]);
        let words = [&seed, &self.openings, &fingerprint]
            .into_iter()
            .chain(players);
        format!(
            "{:08x}",
            digest(words.flat_map(|word| word.bytes().chain([0]))) >> 32
        )
    }

    pub fn name(&self, player: usize) -> &str {
        self.players[player].get("name").map_or("", String::as_str)
    }

    /// Each setting that differs, in words. Parts of one match may differ in their shard.
    pub fn differences(&self, other: &Self, shard_too: bool) -> Vec<String> {
        let (own, others) = (self.settings(), other.settings());
        let keys: BTreeSet<_> = own.keys().chain(others.keys()).collect();
        let value = |settings: &BTreeMap<String, Value>, key| match settings.get(key) {
            None | Some(Value::Null) => "none".to_owned(),
            Some(value) => value.to_string(),
        };
        let mut differing: Vec<_> = (keys.into_iter())
            .filter(|&key| value(&own, key) != value(&others, key))
            .filter(|&key| shard_too || key != "shard")
            .collect();
        // The fingerprint follows from these two, and would only hide the real difference.
        if (self.seed, &self.openings) != (other.seed, &other.openings) {
            differing.retain(|&key| key != "openings fingerprint");
        }
        if self.sprt.is_none() || other.sprt.is_none() {
            differing.retain(|&key| key != "sprt model");
        }
        let describe = |key| format!("{key} is {}, not {}", value(&own, key), value(&others, key));
        differing.into_iter().map(describe).collect()
    }

    fn settings(&self) -> BTreeMap<String, Value> {
        let whole = [
            ("seed", self.seed.into()),
            ("games", self.games.into()),
            ("split rounds", self.split_rounds.clone().into()),
            ("adjudication", self.adjudicate.into()),
            ("gauntlet", self.gauntlet.into()),
            ("openings", self.openings.clone().into()),
            (
                "openings fingerprint",
                self.openings_fingerprint.clone().into(),
            ),
            ("sprt", self.sprt.map(|sprt| sprt.to_string()).into()),
            (
                "sprt model",
                self.sprt.map(|sprt| sprt.model.to_string()).into(),
            ),
            ("shard", self.shard.clone().into()),
            ("time margin", self.time_margin.into()),
        ];
        let each = (1..).zip(&self.players).flat_map(|(number, settings)| {
            let term = move |(key, value): (&String, &String)| match key.as_str() {
                "player" => (format!("player {number}"), value.clone().into()),
                _ => (format!("player {number}'s {key}"), value.clone().into()),
            };
            settings.iter().map(term)
        });
        let whole = whole.map(|(key, value): (&str, Value)| (key.to_owned(), value));
        whole.into_iter().chain(each).collect()
    }
}
