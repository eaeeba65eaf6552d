//! The ratings of the levels, which `scripts/ladder.py` measures and writes to `scale.json`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::engine::Level;

pub(super) static SCALE: LazyLock<Scale> = LazyLock::new(Scale::built_in);

pub(super) struct Scale {
    pub version: u32,
    /// The opponents, weakest first: `random` and the skill levels, whose games all vary.
    pub ladder: Vec<Rung>,
    /// Every level that has a rating.
    levels: Vec<Rung>,
}

#[derive(Clone, Copy)]
pub(super) struct Rung {
    pub level: Level,
    pub elo: f64,
}

impl Scale {
    fn built_in() -> Self {
        #[derive(Deserialize)]
        struct File {
            version: u32,
            ratings: BTreeMap<String, f64>,
        }
        let file: File = serde_json::from_str(include_str!("scale.json")).expect("a test reads it");
        let rung = |(name, elo): (String, f64)| Rung {
            level: name.parse().expect("a test reads it"),
            elo,
        };
        let mut levels: Vec<_> = file.ratings.into_iter().map(rung).collect();
        levels.sort_by(|a, b| a.elo.total_cmp(&b.elo));
        let is_opponent = |rung: &Rung| matches!(rung.level, Level::Random | Level::Skill(_));
        Self {
            version: file.version,
            ladder: levels.iter().copied().filter(is_opponent).collect(),
            levels,
        }
    }

    /// The ratings of the ladder's bottom and top rungs.
    pub fn ends(&self) -> (f64, f64) {
        (self.ladder[0].elo, self.ladder[self.ladder.len() - 1].elo)
    }

    pub fn nearest(&self, elo: f64) -> Level {
        let distance = |rung: &&Rung| (rung.elo - elo).abs() as u64;
        self.levels
            .iter()
            .min_by_key(distance)
            .map_or(Level::Random, |rung| rung.level)
    }
}
