//! The settings that make a match what it is, as its folder records them in `match.json`.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::build::Build;
use crate::tournament::config::openings::BALANCED;
use crate::tournament::config::schedule::{Schedule, ScheduledGame};
use crate::tournament::external::program::{Digests, changed_files};
use crate::tournament::stats::Sprt;
use crate::util::random::digest;

/// The length of an SPRT without `--games`, which is so long that it nearly always decides first.
pub(crate) const OPEN_ENDED_GAMES: u64 = 100_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    /// The version of the folder's format.
    pub version: u32,
    /// The program that began the match. Another may finish it.
    pub program: String,
    /// Each build that has played games here, in order.
    #[serde(default)]
    pub builds: Vec<Build>,
    pub seed: u64,
    /// The number of games for each pairing.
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
    /// Whether each pairing starts one opening further on than the pairing before it. Otherwise all
    /// pairings share each round's opening.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub staggered: bool,
    pub sprt: Option<Sprt>,
    pub shard: Option<String>,
    /// In milliseconds.
    pub time_margin: u64,
    pub players: Vec<BTreeMap<String, String>>,
    /// The digests of each player's files. Folders before version 4 have none.
    #[serde(default)]
    pub digests: Vec<Digests>,
    /// In merged folders, the players whose files differed between them.
    #[serde(skip)]
    pub mixed_players: BTreeSet<String>,
}

pub(crate) type NamedSettings = BTreeMap<String, Value>;

impl Manifest {
    pub const VERSION: u32 = 4;

    /// The number of the opening that a game starts from.
    pub fn opening_number(&self, game: &ScheduledGame) -> u64 {
        game.round() + self.opening_offset(game.pairing)
    }

    /// The number of the opening that a pairing's first round starts from.
    pub fn opening_offset(&self, pairing: usize) -> u64 {
        if self.staggered { pairing as u64 } else { 0 }
    }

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
        // Version 1 stored a fingerprint of the weights that picked the balanced openings.
        manifest
            .openings_fingerprint
            .take_if(|_| manifest.openings == BALANCED);
        if let Some(sprt) = manifest.sprt {
            (sprt.to_string().parse::<Sprt>()).map_err(|error| format!("sprt: {error}"))?;
        }
        Ok(manifest)
    }

    /// Notes the build and the programs of a run that is about to play games here.
    pub fn add_players_of(&mut self, run: &Self) {
        self.add_builds(&run.builds);
        self.digests.clone_from(&run.digests);
    }

    /// The files of a player that differ in `other`, as far as both have digests.
    pub fn changed_files<'a>(
        &'a self,
        player: usize,
        other: &'a Self,
        other_player: usize,
    ) -> Vec<&'a str> {
        let both = self
            .digests
            .get(player)
            .zip(other.digests.get(other_player));
        both.map_or(Vec::new(), |(own, others)| changed_files(own, others))
    }

    pub fn add_builds(&mut self, builds: &[Build]) {
        for build in builds {
            if !self.builds.contains(build) {
                self.builds.push(build.clone());
            }
        }
    }

    pub fn schedule(&self) -> Option<Schedule> {
        let schedule = Schedule::new(self.players.len(), self.gauntlet, self.games)?;
        Some(schedule.with_split_rounds(self.split_rounds.clone()))
    }

    /// The split rounds that it will have once more games are added.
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

    /// The same match, with the number of games that `other` has.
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

    /// An id that tells its games from other matches'. Games store it, so it must never change.
    pub fn id(&self) -> String {
        let seed = self.seed.to_string();
        let fingerprint = self.openings_fingerprint.clone().unwrap_or_default();
        let mut words = vec![&seed, &self.openings, &fingerprint];
        words.extend(self.players.iter().flatten().flat_map(<[_; 2]>::from));
        let bytes = words.into_iter().flat_map(|word| word.bytes().chain([0]));
        let bytes = bytes.chain(self.staggered.then_some(1));
        format!("{:08x}", digest(bytes) >> 32)
    }

    pub fn name(&self, player: usize) -> &str {
        self.players[player].get("name").map_or("", String::as_str)
    }

    /// Describes each setting that differs. The shards of one match may differ in their shard.
    pub fn differences(&self, other: &Self, shard_too: bool) -> Vec<String> {
        let (players, other_players) = (self.players.len(), other.players.len());
        if players != other_players {
            let missing = |from: &Self, of: &Self, state: &str| -> Vec<_> {
                let names = (0..of.players.len()).map(|player| of.name(player));
                let is_missing =
                    |name: &&str| (0..from.players.len()).all(|it| from.name(it) != *name);
                names
                    .filter(is_missing)
                    .map(|name| format!("{name:?} {state}"))
                    .collect()
            };
            let count = vec![format!("it has {players} players, not {other_players}")];
            return [
                count,
                missing(self, other, "is not among them"),
                missing(other, self, "is missing from this command"),
            ]
            .concat();
        }
        // A fingerprint follows from the seed and the openings, and would hide the real difference.
        let same_source = (self.seed, &self.openings) == (other.seed, &other.openings);
        let [own, others] = [self, other].map(|manifest| {
            let mut settings = manifest.settings();
            settings.retain(|key, _| match key.as_str() {
                "shard" => shard_too,
                "openings fingerprint" | "staggered openings" => same_source,
                "sprt model" => self.sprt.is_some() && other.sprt.is_some(),
                _ => true,
            });
            settings
        });
        describe_differences(&own, &others)
    }

    fn settings(&self) -> NamedSettings {
        let whole = [
            ("seed", self.seed.into()),
            ("games", self.games.into()),
            ("split rounds", self.split_rounds.clone().into()),
            ("adjudication", self.adjudicate.into()),
            ("gauntlet", self.gauntlet.into()),
            ("openings", self.openings.clone().into()),
            ("openings fingerprint", json!(self.openings_fingerprint)),
            ("staggered openings", self.staggered.into()),
            ("sprt", self.sprt.map(|sprt| sprt.to_string()).into()),
            ("sprt model", json!(self.sprt.map(|sprt| sprt.model))),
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

/// Describes each setting whose value differs, as in `seed is 1, not 2`.
pub(crate) fn describe_differences(own: &NamedSettings, other: &NamedSettings) -> Vec<String> {
    let keys: BTreeSet<_> = own.keys().chain(other.keys()).collect();
    let describe = |key: &String| {
        let [own, other] = [own, other].map(|settings| match settings.get(key) {
            None | Some(Value::Null) => "none".to_owned(),
            Some(value) => value.to_string(),
        });
        (own != other).then(|| format!("{key} is {own}, not {other}"))
    };
    keys.into_iter().filter_map(describe).collect()
}
