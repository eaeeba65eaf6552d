//! The project's claim: Hard beats Medium by more than 40 discs.

use std::fmt;

use serde::Serialize;

use super::manifest::Manifest;
use super::summary::{BIG_WIN, Pairing};

/// Besides winning every game, Hard must win this many in 100 by more than 40 discs...
const BIG_WINS: u64 = 70;
/// ...and this many in 100 must be distinct, or they would be little evidence.
const DISTINCT: u64 = 90;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Claim {
    pub holds: bool,
    games: u64,
    wins: u64,
    wins_over_40: u64,
    distinct_games: u64,
}

impl Claim {
    /// The verdict, if the two levels met as they are, with no limit of any kind.
    pub(super) fn judge(manifest: &Manifest, pairings: &[Pairing]) -> Option<Self> {
        let plain_level = |player: usize| {
            let terms = &manifest.players[player];
            let plain = terms.keys().all(|key| key == "name" || key == "player");
            terms.get("player").filter(|_| plain).map(String::as_str)
        };
        pairings
            .iter()
            .filter(|it| it.games > 0)
            .find_map(|pairing| {
                let (wins, sign) = match pairing.players.map(plain_level) {
                    [Some("hard"), Some("medium")] => (pairing.wins, 1),
                    [Some("medium"), Some("hard")] => (pairing.losses, -1),
                    _ => return None,
                };
                let big = (pairing.histogram.iter()).filter(|(margin, _)| sign * margin > BIG_WIN);
                let wins_over_40 = big.map(|(_, games)| games).sum();
                let (games, distinct_games) = (pairing.games, pairing.distinct_games);
                Some(Self {
                    holds: wins == games
                        && 100 * wins_over_40 >= BIG_WINS * games
                        && 100 * distinct_games >= DISTINCT * games,
                    games,
                    wins,
                    wins_over_40,
                    distinct_games,
                })
            })
    }

    pub fn verdict(&self) -> String {
        let verdict = if self.holds { "holds" } else { "does not hold" };
        format!("The claim \"Hard beats Medium by {BIG_WIN}+\" {verdict}.")
    }
}

impl fmt::Display for Claim {
    /// The evidence.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let percent = |part: u64| 100.0 * part as f64 / self.games as f64;
        write!(
            f,
            "Hard won {} of {} games (all needed), {:.1}% by more than {BIG_WIN} discs \
             ({BIG_WINS}% needed),\nand {:.1}% of the games were distinct ({DISTINCT}% needed).",
            self.wins,
            self.games,
            percent(self.wins_over_40),
            percent(self.distinct_games),
        )
    }
}
