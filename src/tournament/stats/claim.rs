//! The project's claim: Hard beats Medium every time, and usually by more than 40 discs.

use serde::Serialize;

use super::pairing::{BIG_WIN_MARGIN, Pairing};
use super::wilson_interval;
use crate::tournament::store::results::Results;

/// Besides winning every game, Hard must win this many in 100 by more than 40 discs...
const BIG_WINS: u64 = 70;
/// ...and this many in 100 must be distinct, or they would be little evidence.
const DISTINCT: u64 = 90;
/// How many of the games that it did not win are listed.
const LISTED: usize = 20;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Claim {
    pub holds: bool,
    games: u64,
    wins: u64,
    wins_over_40: u64,
    distinct_games: u64,
    usually: Usually,
    every_time: EveryTime,
}

#[derive(Clone, Debug, Serialize)]
struct Usually {
    holds: bool,
    share: f64,
    interval: [f64; 2],
}

#[derive(Clone, Debug, Serialize)]
struct EveryTime {
    holds: bool,
    not_won: u64,
    /// The indexes of the earliest games that Hard did not win.
    indexes: Vec<u64>,
}

/// The pairing in which the two levels met as they are, with no limit of any kind.
pub(crate) struct ClaimPairing {
    players: [usize; 2],
    hard_is_first: bool,
    not_won: Vec<u64>,
}

impl Claim {
    pub(crate) fn find_pairing(results: &Results) -> Option<ClaimPairing> {
        let plain_level = |player: usize| {
            let settings = &results.manifest.players[player];
            let plain = settings.keys().all(|key| key == "name" || key == "player");
            settings
                .get("player")
                .filter(|_| plain && results.manifest.adjudicate.is_none())
                .map(String::as_str)
        };
        let mut pairings = results.schedule.pairings().iter().enumerate();
        let (pairing, players, hard_is_first) =
            pairings.find_map(|(pairing, &players)| match players.map(plain_level) {
                [Some("hard"), Some("medium")] => Some((pairing, players, true)),
                [Some("medium"), Some("hard")] => Some((pairing, players, false)),
                _ => None,
            })?;
        let (outcomes, won) = (
            &results.pairings[pairing].outcomes,
            2 * usize::from(hard_is_first),
        );
        let games = results
            .schedule
            .games()
            .filter(|it| it.pairing == pairing)
            .zip(outcomes);
        let not_won =
            games.filter(|(_, outcome)| outcome.is_some_and(|it| it.half_points() != won));
        let not_won = not_won
            .map(|(scheduled, _)| scheduled.index)
            .take(LISTED)
            .collect();
        Some(ClaimPairing {
            players,
            hard_is_first,
            not_won,
        })
    }

    pub(crate) fn judge(found: ClaimPairing, pairings: &[Pairing]) -> Option<Self> {
        let pairing = pairings.iter().find(|it| it.players == found.players)?;
        let (wins, sign) = if found.hard_is_first {
            (pairing.wins, 1)
        } else {
            (pairing.losses, -1)
        };
        let big = (pairing.histogram.iter()).filter(|(margin, _)| sign * margin > BIG_WIN_MARGIN);
        let wins_over_40 = big.map(|(_, games)| games).sum();
        let (games, distinct_games) = (pairing.games, pairing.distinct_games);
        let usually = Usually {
            holds: 100 * wins_over_40 >= BIG_WINS * games,
            share: wins_over_40 as f64 / games as f64,
            interval: wilson_interval(wins_over_40, games)?,
        };
        Some(Self {
            holds: wins == games && usually.holds && 100 * distinct_games >= DISTINCT * games,
            games,
            wins,
            wins_over_40,
            distinct_games,
            usually,
            every_time: EveryTime {
                holds: wins == games,
                not_won: games - wins,
                indexes: found.not_won,
            },
        })
    }

    /// Each finding with whether it is as claimed, and last the verdict on the whole.
    pub fn findings(&self) -> [(bool, String); 4] {
        let (games, wins) = (self.games, self.wins);
        let (usually, every_time) = (&self.usually, &self.every_time);
        let word = |holds| if holds { "holds" } else { "does not hold" };
        let [share, low, high] =
            [usually.share, usually.interval[0], usually.interval[1]].map(|it| 100.0 * it);
        let mut listed: Vec<_> = every_time.indexes.iter().map(u64::to_string).collect();
        listed.extend((every_time.not_won > LISTED as u64).then(|| "...".into()));
        let exceptions = match &listed[..] {
            [] => String::new(),
            [only] => format!("; it did not win game {only}"),
            _ => format!("; it did not win games {}", listed.join(", ")),
        };
        let distinct = 100.0 * self.distinct_games as f64 / games as f64;
        let big_wins = format!(
            "Usually by more than {BIG_WIN_MARGIN} discs: {}. {} games, {share:.1}% \
             (95%: {low:.1}% to {high:.1}%; {BIG_WINS}% needed).",
            word(usually.holds),
            self.wins_over_40
        );
        let always = word(every_time.holds);
        let always = format!("Every time: {always}. Hard won {wins} of {games} games{exceptions}.");
        let varied = format!("{distinct:.1}% of the games were distinct ({DISTINCT}% needed).");
        let verdict = word(self.holds);
        let verdict = format!("The claim \"Hard beats Medium by {BIG_WIN_MARGIN}+\" {verdict}.");
        [
            (usually.holds, big_wins),
            (every_time.holds, always),
            (100 * self.distinct_games >= DISTINCT * games, varied),
            (self.holds, verdict),
        ]
    }
}
