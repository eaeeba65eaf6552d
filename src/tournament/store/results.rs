//! The results of a match so far. They may arrive in any order, and take ten bytes each.

use std::collections::BTreeMap;

use super::manifest::Manifest;
use super::move_stats::MoveTotals;
use crate::notation::{Record, Termination};
use crate::tournament::config::schedule::{Schedule, ScheduledGame};
use crate::tournament::game_digest;
use crate::tournament::stats::{Decision, Pentanomial, Sprt};

/// How a game went for its pairing's first player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Margin(i8),
    WonByForfeit(Termination),
    LostByForfeit(Termination),
}

impl Outcome {
    fn for_opponent(self) -> Self {
        match self {
            Self::Margin(margin) => Self::Margin(-margin),
            Self::WonByForfeit(cause) => Self::LostByForfeit(cause),
            Self::LostByForfeit(cause) => Self::WonByForfeit(cause),
        }
    }

    /// 0 for a loss, 1 for a draw and 2 for a win.
    pub fn half_points(self) -> usize {
        match self {
            Self::Margin(margin) => (margin.signum() + 1) as usize,
            Self::WonByForfeit(_) => 2,
            Self::LostByForfeit(_) => 0,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Results {
    pub manifest: Manifest,
    /// The manifest's id, cached.
    pub(crate) id: String,
    pub(crate) schedule: Schedule,
    /// One for each pairing.
    pub(crate) pairings: Vec<PairingResults>,
    /// The indexes that came more than once, and whether they came with different games.
    pub(crate) duplicates: BTreeMap<u64, bool>,
    /// For each player that has forfeited, the index and the cause of its earliest forfeit.
    pub(crate) first_forfeits: BTreeMap<usize, (u64, String)>,
    pub(crate) pooled: Option<Pooled>,
}

/// What a pool knows of its matches, whose schedules it no longer has.
#[derive(Clone, Default)]
pub(crate) struct Pooled {
    pub matches: usize,
    pub missing: u64,
    pub duplicates: u64,
    pub warnings: Vec<String>,
}

/// The games of one pairing, by their number.
#[derive(Clone, Default)]
pub(crate) struct PairingResults {
    pub outcomes: Vec<Option<Outcome>>,
    pub digests: Vec<u64>,
    /// The losses, draws and wins entered, for showing progress.
    pub counts: [u64; 3],
    /// The pairs up to the first that is incomplete. A sequential test takes them in the order of the schedule,
    /// since short games finish first and would bias it, and it stops at its decision.
    pub sprt_pairs: Pentanomial,
    pub decision: Option<Decision>,
    /// The first and the second player's totals, over the games that are sure to count.
    move_totals: [MoveTotals; 2],
    /// The totals of each game that an SPRT's decision may yet drop, by the game's number.
    pending_totals: BTreeMap<u64, [MoveTotals; 2]>,
}

impl Results {
    /// `None` if there are too few or too many players or games.
    pub fn new(manifest: Manifest) -> Option<Self> {
        let schedule = manifest.schedule()?;
        Some(Self {
            pairings: vec![PairingResults::default(); schedule.pairings().len()],
            duplicates: BTreeMap::new(),
            id: manifest.id(),
            first_forfeits: BTreeMap::new(),
            pooled: None,
            manifest,
            schedule,
        })
    }

    /// Takes over what a folder knows of the match so far, which may have been shorter.
    pub(crate) fn continue_from(&mut self, stored: &Manifest) {
        self.manifest.program.clone_from(&stored.program);
        self.manifest.builds.clone_from(&stored.builds);
        self.manifest.digests.clone_from(&stored.digests);
        if !stored.staggered {
            self.manifest.staggered = false;
            self.id = self.manifest.id();
        }
        self.manifest.split_rounds = match self.manifest.games > stored.games {
            true => stored.split_rounds_when_grown(),
            false => stored.split_rounds.clone(),
        };
        self.schedule = self
            .schedule
            .clone()
            .with_split_rounds(self.manifest.split_rounds.clone());
    }

    /// Adds a game and returns whether it is new, or says why it is not from this match.
    pub(crate) fn add(&mut self, record: &Record) -> Result<bool, String> {
        let scheduled = self.scheduled_game(record)?;
        let margin = record.margin.map(|it| it * scheduled.first_color().sign());
        let outcome = match (record.termination, margin) {
            (Termination::Normal | Termination::Adjudicated, Some(margin)) => {
                Outcome::Margin(margin as i8)
            }
            (cause, Some(1..)) if cause.is_forfeit() => Outcome::WonByForfeit(cause),
            (cause, Some(..=-1)) if cause.is_forfeit() => Outcome::LostByForfeit(cause),
            _ => return Err("the game has no result".into()),
        };
        let (entry, number) = (
            &mut self.pairings[scheduled.pairing],
            scheduled.number as usize,
        );
        let digest = game_digest(&record.game);
        if entry.outcomes.len() <= number {
            entry.outcomes.resize(number + 1, None);
            entry.digests.resize(number + 1, 0);
        }
        if let Some(known) = entry.outcomes[number] {
            let differs = (known, entry.digests[number]) != (outcome, digest);
            *self.duplicates.entry(scheduled.index).or_default() |= differs;
            return Ok(false);
        }
        (entry.outcomes[number], entry.digests[number]) = (Some(outcome), digest);
        entry.counts[outcome.half_points()] += 1;
        entry.test(self.manifest.sprt.as_ref());
        if let Some(mut move_totals) = MoveTotals::of(record) {
            move_totals.rotate_left(scheduled.first_color() as usize);
            entry.pending_totals.insert(scheduled.number, move_totals);
            entry.commit_totals(
                self.manifest
                    .sprt
                    .map_or(u64::MAX, |_| 2 * entry.sprt_pairs.pairs()),
            );
        }
        if let Some((cause, winner)) = record.cause.as_ref().zip(record.winner()) {
            let forfeit = (scheduled.index, cause.clone());
            let first = self
                .first_forfeits
                .entry(scheduled.players[!winner as usize]);
            let first = first.or_insert_with(|| forfeit.clone());
            if forfeit < *first {
                *first = forfeit;
            }
        }
        Ok(true)
    }

    /// The game of the schedule that a record is of, or why it is not from this match.
    pub(crate) fn scheduled_game(&self, record: &Record) -> Result<ScheduledGame, String> {
        let index = record.index.ok_or("the game has no index")?;
        let scheduled = self.schedule.game(index);
        let scheduled = scheduled.ok_or_else(|| format!("the match has no game {index}"))?;
        let [black, white] = scheduled.players.map(|player| self.manifest.name(player));
        if (black, white) != (&record.black, &record.white) {
            return Err(format!(
                "game {index} should be {black:?} against {white:?}"
            ));
        }
        if record.match_id.as_ref().is_some_and(|id| *id != self.id) {
            return Err(format!(
                "game {index} is from another match, with another seed, other openings or other limits"
            ));
        }
        Ok(scheduled)
    }

    /// Whether a game has yet to be played, and still matters.
    pub(crate) fn needs(&self, scheduled: &ScheduledGame) -> bool {
        self.pairings[scheduled.pairing].needs(scheduled.number)
    }

    /// Whether any game that starts from the opening with this number still has to be played.
    pub(crate) fn needs_opening(&self, opening: u64) -> bool {
        (0..).zip(&self.pairings).any(|(pairing, entry)| {
            let round = opening.checked_sub(self.manifest.opening_offset(pairing));
            let first = round.map_or(u64::MAX, |round| round.saturating_mul(2));
            (first..self.manifest.games)
                .take(2)
                .any(|number| entry.needs(number))
        })
    }

    /// Whether the sequential test has decided every pairing.
    pub fn is_decided(&self) -> bool {
        self.pairings.iter().all(|it| it.decision.is_some())
    }

    /// Forgets the games that were under way when a test decided, and says whether there were any.
    pub(crate) fn drop_games_after_decision(&mut self) -> bool {
        let mut dropped = false;
        for entry in (self.pairings.iter_mut()).filter(|entry| entry.decision.is_some()) {
            let counted = 2 * entry.sprt_pairs.pairs() as usize;
            dropped |= entry.outcomes.len() > counted;
            entry.outcomes.truncate(counted);
            entry.digests.truncate(counted);
            entry.pending_totals.split_off(&(counted as u64));
        }
        dropped
    }

    /// Whether any game of this player is here.
    pub(crate) fn has_games_of(&self, player: usize) -> bool {
        let mut pairings = self.schedule.pairings().iter().zip(&self.pairings);
        pairings.any(|(players, entry)| players.contains(&player) && entry.counts != [0; 3])
    }

    /// Whether the game with this index is here.
    pub(crate) fn has_game(&self, index: u64) -> bool {
        self.schedule.game(index).is_some_and(|scheduled| {
            let outcomes = &self.pairings[scheduled.pairing].outcomes;
            matches!(outcomes.get(scheduled.number as usize), Some(Some(_)))
        })
    }
}

impl PairingResults {
    fn needs(&self, number: u64) -> bool {
        let played = self.outcomes.get(number as usize);
        played.copied().flatten().is_none() && self.decision.is_none()
    }

    /// Moves the pending totals of the games before this one into the final totals.
    fn commit_totals(&mut self, number: u64) {
        while let Some(entry) = self
            .pending_totals
            .first_entry()
            .filter(|it| *it.key() < number)
        {
            (self.move_totals.iter_mut().zip(entry.remove()))
                .for_each(|(sum, totals)| *sum += totals);
        }
    }

    /// The first and the second player's totals.
    pub fn move_totals(&mut self) -> [MoveTotals; 2] {
        self.commit_totals(u64::MAX);
        self.move_totals
    }

    /// Adds the games of another match, in which the players may have come in the other order.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fn append(&mut self, mut other: Self, swapped: bool) {
        let mut move_totals = other.move_totals();
        if swapped {
            move_totals.reverse();
            other.counts.reverse();
            other
                .outcomes
                .iter_mut()
                .flatten()
                .for_each(|it| *it = it.for_opponent());
        }
        // Each pair must begin at an even index.
        self.outcomes
            .resize(self.outcomes.len().next_multiple_of(2), None);
        self.digests.resize(self.outcomes.len(), 0);
        self.outcomes.append(&mut other.outcomes);
        self.digests.append(&mut other.digests);
        (self.counts.iter_mut().zip(other.counts)).for_each(|(sum, games)| *sum += games);
        (self.move_totals.iter_mut().zip(move_totals)).for_each(|(sum, totals)| *sum += totals);
    }

    /// The pairs of which both games are here, in order.
    pub fn pairs(&self) -> impl Iterator<Item = [Outcome; 2]> {
        (0..self.outcomes.len() / 2).filter_map(|round| self.pair(round))
    }

    fn pair(&self, round: usize) -> Option<[Outcome; 2]> {
        let pair = self.outcomes.get(2 * round..2 * round + 2)?;
        Some([pair[0]?, pair[1]?])
    }

    fn test(&mut self, sprt: Option<&Sprt>) {
        while self.decision.is_none()
            && let Some(pair) = self.pair(self.sprt_pairs.pairs() as usize)
        {
            self.sprt_pairs.add(pair.map(Outcome::half_points));
            self.decision = sprt.and_then(|sprt| sprt.decide(&self.sprt_pairs));
        }
    }
}
