//! The results of a match so far. They may arrive in any order, and take ten bytes each.

use std::collections::BTreeMap;

use super::effort::Effort;
use super::manifest::Manifest;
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

pub(crate) struct Results {
    pub manifest: Manifest,
    /// The manifest's.
    pub(crate) id: String,
    pub(crate) schedule: Schedule,
    /// One for each pairing.
    pub(crate) accounts: Vec<Account>,
    /// The indexes that came more than once, and whether they came with different games.
    pub(crate) duplicates: BTreeMap<u64, bool>,
    pub(crate) pooled: Option<Pooled>,
}

/// What a pool knows of its matches, whose schedules it no longer has.
#[derive(Default)]
pub(crate) struct Pooled {
    pub matches: usize,
    pub missing: u64,
    pub duplicates: u64,
    pub warnings: Vec<String>,
}

/// The games of one pairing, by their number.
#[derive(Clone, Default)]
pub(crate) struct Account {
    pub outcomes: Vec<Option<Outcome>>,
    pub digests: Vec<u64>,
    /// The losses, draws and wins entered, for showing progress.
    pub results: [u64; 3],
    /// The pairs up to the first that is incomplete. A sequential test takes them in the order of the schedule,
    /// since short games finish first and would bias it, and it stops at its decision.
    pub tested: Pentanomial,
    pub decision: Option<Decision>,
    /// The first and the second player's, in the games that are sure to count.
    efforts: [Effort; 2],
    /// By number, in those that a decision may yet drop.
    untested_efforts: BTreeMap<u64, [Effort; 2]>,
}

impl Results {
    /// `None` if there are too few or too many players or games.
    pub fn new(manifest: Manifest) -> Option<Self> {
        let schedule = manifest.schedule()?;
        Some(Self {
            accounts: vec![Account::default(); schedule.pairings().len()],
            duplicates: BTreeMap::new(),
            id: manifest.id(),
            pooled: None,
            manifest,
            schedule,
        })
    }

    /// Takes over what a folder knows of the match so far, which may have been shorter.
    pub(crate) fn continue_from(&mut self, stored: &Manifest) {
        self.manifest.program.clone_from(&stored.program);
        self.manifest.builds.clone_from(&stored.builds);
        self.manifest.split_rounds = match self.manifest.games > stored.games {
            true => stored.split_rounds_when_grown(),
            false => stored.split_rounds.clone(),
        };
        self.schedule = self
            .schedule
            .clone()
            .with_split_rounds(self.manifest.split_rounds.clone());
    }

    /// Enters a game and says whether it is new, or says why it is none of this match's.
    pub(crate) fn add(&mut self, record: &Record) -> Result<bool, String> {
        let fixture = self.fixture_of(record)?;
        let margin = record.margin.map(|it| it * fixture.first_color().sign());
        let outcome = match (record.termination, margin) {
            (Termination::Normal | Termination::Adjudicated, Some(margin)) => {
                Outcome::Margin(margin as i8)
            }
            (cause, Some(1..)) if cause.is_forfeit() => Outcome::WonByForfeit(cause),
            (cause, Some(..=-1)) if cause.is_forfeit() => Outcome::LostByForfeit(cause),
            _ => return Err("the game has no result".into()),
        };
        let (account, number) = (&mut self.accounts[fixture.pairing], fixture.number as usize);
        let digest = game_digest(&record.game);
        if account.outcomes.len() <= number {
            account.outcomes.resize(number + 1, None);
            account.digests.resize(number + 1, 0);
        }
        if let Some(known) = account.outcomes[number] {
            let differs = (known, account.digests[number]) != (outcome, digest);
            *self.duplicates.entry(fixture.index).or_default() |= differs;
            return Ok(false);
        }
        (account.outcomes[number], account.digests[number]) = (Some(outcome), digest);
        account.results[outcome.half_points()] += 1;
        account.test(self.manifest.sprt.as_ref());
        if let Some(mut efforts) = Effort::of(record) {
            efforts.rotate_left(fixture.first_color() as usize);
            account.untested_efforts.insert(fixture.number, efforts);
            account.settle_efforts(
                self.manifest
                    .sprt
                    .map_or(u64::MAX, |_| 2 * account.tested.pairs()),
            );
        }
        Ok(true)
    }

    fn fixture_of(&self, record: &Record) -> Result<ScheduledGame, String> {
        let index = record.index.ok_or("the game has no index")?;
        let fixture = self.schedule.fixture(index);
        let fixture = fixture.ok_or_else(|| format!("the match has no game {index}"))?;
        let [black, white] = fixture.players.map(|player| self.manifest.name(player));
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
        Ok(fixture)
    }

    /// Whether a game has yet to be played, and still matters.
    pub(crate) fn wants(&self, fixture: &ScheduledGame) -> bool {
        self.accounts[fixture.pairing].wants(fixture.number)
    }

    /// Whether any game of a round does.
    pub(crate) fn wants_round(&self, round: u64) -> bool {
        let first = round.saturating_mul(2);
        let mut numbers = (first..self.manifest.games).take(2);
        numbers.any(|number| self.accounts.iter().any(|account| account.wants(number)))
    }

    /// Whether the sequential test has decided every pairing.
    pub fn is_decided(&self) -> bool {
        self.accounts.iter().all(|it| it.decision.is_some())
    }

    /// Forgets the games that were under way when a test decided, and says whether there were any.
    pub(crate) fn drop_surplus(&mut self) -> bool {
        let mut dropped = false;
        for account in (self.accounts.iter_mut()).filter(|account| account.decision.is_some()) {
            let counted = 2 * account.tested.pairs() as usize;
            dropped |= account.outcomes.len() > counted;
            account.outcomes.truncate(counted);
            account.digests.truncate(counted);
            account.untested_efforts.split_off(&(counted as u64));
        }
        dropped
    }

    /// Whether the game with this index is here.
    pub(crate) fn holds(&self, index: u64) -> bool {
        self.schedule.fixture(index).is_some_and(|fixture| {
            let outcomes = &self.accounts[fixture.pairing].outcomes;
            matches!(outcomes.get(fixture.number as usize), Some(Some(_)))
        })
    }
}

impl Account {
    fn wants(&self, number: u64) -> bool {
        let played = self.outcomes.get(number as usize);
        played.copied().flatten().is_none() && self.decision.is_none()
    }

    /// Counts those of the games before this one for good.
    fn settle_efforts(&mut self, number: u64) {
        while let Some(entry) = self
            .untested_efforts
            .first_entry()
            .filter(|it| *it.key() < number)
        {
            (self.efforts.iter_mut().zip(entry.remove())).for_each(|(sum, effort)| *sum += effort);
        }
    }

    /// The first and the second player's.
    pub fn efforts(&mut self) -> [Effort; 2] {
        self.settle_efforts(u64::MAX);
        self.efforts
    }

    /// Adds the games of another match, in which the players may have come in the other order.
    pub fn append(&mut self, mut other: Self, swapped: bool) {
        let mut efforts = other.efforts();
        if swapped {
            efforts.reverse();
            other.results.reverse();
            other
                .outcomes
                .iter_mut()
                .flatten()
                .for_each(|it| *it = it.for_opponent());
        }
        // Pairs begin at even places.
        self.outcomes
            .resize(self.outcomes.len().next_multiple_of(2), None);
        self.digests.resize(self.outcomes.len(), 0);
        self.outcomes.append(&mut other.outcomes);
        self.digests.append(&mut other.digests);
        (self.results.iter_mut().zip(other.results)).for_each(|(sum, games)| *sum += games);
        (self.efforts.iter_mut().zip(efforts)).for_each(|(sum, effort)| *sum += effort);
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
            && let Some(pair) = self.pair(self.tested.pairs() as usize)
        {
            self.tested.add(pair.map(Outcome::half_points));
            self.decision = sprt.and_then(|sprt| sprt.decide(&self.tested));
        }
    }
}
