//! Who plays whom in each game. It all follows from the game's index, so every shard agrees.

use crate::board::Color;
use crate::util::shard::Shard;

/// The games of a match. Each round is a pair of games from one opening for every pairing, so
/// a match that is cut short is still even. An odd number of games ends with a half round.
#[derive(Clone, Debug)]
pub(crate) struct Schedule {
    /// The first and the second player of each pairing, as places in the list of players.
    pairings: Vec<[usize; 2]>,
    /// Games for each pairing.
    games: u64,
    /// Rounds that once ended the match half played. In those, every pairing's first game comes
    /// before any second one, so that no game changed its index when the match grew.
    split_rounds: Vec<u64>,
}

/// One game of a schedule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ScheduledGame {
    pub index: u64,
    pub pairing: usize,
    /// Its place among the games of its pairing, from 0.
    pub number: u64,
    /// The indexes of the Black and the White player.
    pub players: [usize; 2],
}

impl Schedule {
    /// The result of every game is kept in memory, in ten bytes.
    pub const MAX_GAMES: u64 = 100_000_000;
    pub const MAX_PLAYERS: usize = 100;

    /// Everyone against everyone or, in a gauntlet, the first player against the others. `None`
    /// if there are too few or too many players or games.
    pub fn new(players: usize, gauntlet: bool, games: u64) -> Option<Self> {
        if players > Self::MAX_PLAYERS {
            return None;
        }
        let firsts = 0..if gauntlet { 1 } else { players };
        let pairings =
            firsts.flat_map(|first| (first + 1..players).map(move |other| [first, other]));
        let pairings: Vec<_> = pairings.collect();
        let total = games.checked_mul(pairings.len() as u64)?;
        ((1..=Self::MAX_GAMES).contains(&total)).then_some(Self {
            pairings,
            games,
            split_rounds: Vec::new(),
        })
    }

    #[must_use]
    pub fn with_split_rounds(self, split_rounds: Vec<u64>) -> Self {
        Self {
            split_rounds,
            ..self
        }
    }

    pub fn pairings(&self) -> &[[usize; 2]] {
        &self.pairings
    }

    pub fn total(&self) -> u64 {
        self.games * self.pairings.len() as u64
    }

    pub fn rounds(&self) -> u64 {
        self.games.div_ceil(2)
    }

    pub fn game(&self, index: u64) -> Option<ScheduledGame> {
        let count = self.pairings.len() as u64;
        if index >= self.total() {
            return None;
        }
        let (round, offset) = (index / (2 * count), index % (2 * count));
        let (pairing, number) = match self.is_split(round) {
            true => (offset % count, 2 * round + offset / count),
            false => (offset / 2, 2 * round + offset % 2),
        };
        let pairing = pairing as usize;
        let mut players = self.pairings[pairing];
        players.rotate_left(number as usize % 2);
        Some(ScheduledGame {
            index,
            pairing,
            number,
            players,
        })
    }

    pub fn games(&self) -> impl Iterator<Item = ScheduledGame> {
        (0..).map_while(|index| self.game(index))
    }

    /// The index of a pairing's game with this number.
    fn index(&self, pairing: usize, number: u64) -> u64 {
        let (count, pairing, round) = (self.pairings.len() as u64, pairing as u64, number / 2);
        let offset = match self.is_split(round) {
            true => number % 2 * count + pairing,
            false => 2 * pairing + number % 2,
        };
        2 * count * round + offset
    }

    fn is_split(&self, round: u64) -> bool {
        round == self.games / 2 || self.split_rounds.contains(&round)
    }

    /// Every game, in an order in which the players of a round robin keep pace with each other.
    ///
    /// The circle method groups the pairings so that nobody is twice in a group. A group plays its
    /// first games and then its second ones, so a player is seldom in two games at once.
    pub fn into_playing_order(self) -> impl Iterator<Item = ScheduledGame> {
        let players = self
            .pairings
            .iter()
            .flatten()
            .max()
            .map_or(0, |last| last + 1);
        // With an even number of players, the last one meets whoever would have had a bye.
        let circle = players - (1 - players % 2);
        let group = |[first, second]: [usize; 2]| {
            (first + if second == circle { first } else { second }) % circle
        };
        let mut order: Vec<_> = (0..self.pairings.len())
            .flat_map(|pairing| [(0, pairing), (1, pairing)])
            .collect();
        order.sort_by_key(|&(half, pairing)| (group(self.pairings[pairing]), half));
        let length = order.len() as u64;
        (0..self.rounds() * length).filter_map(move |place| {
            let (half, pairing) = order[(place % length) as usize];
            let number = 2 * (place / length) + half;
            self.game(self.index(pairing, number))
                .filter(|_| number < self.games)
        })
    }
}

impl ScheduledGame {
    pub fn round(&self) -> u64 {
        self.number / 2
    }

    /// The colour of its pairing's first player.
    pub fn first_color(&self) -> Color {
        [Color::Black, Color::White][self.number as usize % 2]
    }

    /// A pair is never split, so that both of its games run on one machine, and every shard gets
    /// its share of every pairing.
    pub fn is_in(&self, shard: Shard) -> bool {
        shard.holds(self.round() + self.pairing as u64)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    fn schedules() -> impl Iterator<Item = (Schedule, u64)> {
        let sizes = (2..6).flat_map(|players| (1..8).map(move |games| (players, games)));
        sizes.flat_map(|(players, games)| {
            [false, true].map(|gauntlet| (Schedule::new(players, gauntlet, games).unwrap(), games))
        })
    }

    #[test]
    fn every_pairing_gets_its_games_in_pairs_with_colours_swapped() {
        for (schedule, games) in schedules() {
            let all: Vec<_> = schedule.games().collect();
            let places: HashSet<_> = all.iter().map(|it| (it.pairing, it.number)).collect();
            assert_eq!(places.len() as u64, schedule.total());
            assert!(all.iter().all(|scheduled| scheduled.number < games));
            for pair in all.chunks(2).filter(|pair| pair[0].round() < games / 2) {
                let [black, white] = pair[0].players;
                assert_eq!(pair[1].players, [white, black]);
                assert_eq!(pair[1].round(), pair[0].round());
            }
        }
    }

    #[test]
    fn the_playing_order_has_every_game_once() {
        for (schedule, games) in schedules() {
            let schedule =
                schedule.with_split_rounds((games > 3).then_some(1).into_iter().collect());
            let mut played: Vec<_> = schedule.clone().into_playing_order().collect();
            played.sort_by_key(|scheduled| scheduled.index);
            assert!(played.into_iter().eq(schedule.games()));
        }
    }

    #[test]
    fn in_a_round_robin_nobody_gets_ahead_by_more_than_a_game_and_a_bye() {
        for players in 2..=31 {
            let mut counts = vec![0; players];
            for scheduled in Schedule::new(players, false, 4)
                .unwrap()
                .into_playing_order()
            {
                scheduled.players.iter().for_each(|&it| counts[it] += 1);
                let lead = counts.iter().max().unwrap() - counts.iter().min().unwrap();
                assert!(lead <= 1 + 2 * (players % 2), "{counts:?}");
            }
        }
    }

    #[test]
    fn every_game_is_in_exactly_one_shard() {
        for (schedule, _) in schedules() {
            for (scheduled, parts) in schedule.games().zip((1..5).cycle()) {
                let holders = (1..=parts)
                    .filter(|&part| scheduled.is_in(format!("{part}/{parts}").parse().unwrap()));
                assert_eq!(holders.count(), 1);
            }
        }
    }
}
