//! The results of a match so far. They may arrive in any order, and take ten bytes each.

use std::collections::BTreeMap;

use super::game_digest;
use super::manifest::Manifest;
use super::schedule::{Fixture, Schedule};
use super::stats::{Decision, Pentanomial, Sprt};
use crate::notation::{Record, Termination};

/// How a game went for its pairing's first player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    Margin(i8),
    WonByForfeit(Termination),
    LostByForfeit(Termination),
}

impl Outcome {
    /// 0 for a loss, 1 for a draw and 2 for a win.
    pub fn half_points(self) -> usize {
        match self {
            Self::Margin(margin) => (margin.signum() + 1) as usize,
            Self::WonByForfeit(_) => 2,
            Self::LostByForfeit(_) => 0,
        }
    }
}

pub(crate) struct Ledger {
    pub manifest: Manifest,
    pub(super) schedule: Schedule,
    /// One for each pairing.
    pub(super) accounts: Vec<Account>,
    /// The indexes that came more than once, and whether they came with different games.
    pub(super) duplicates: BTreeMap<u64, bool>,
}

/// The games of one pairing, by their number.
#[derive(Clone, Default)]
pub(super) struct Account {
    pub outcomes: Vec<Option<Outcome>>,
    pub digests: Vec<u64>,
    /// The losses, draws and wins entered, for showing progress.
    pub results: [u64; 3],
    /// The pairs that the sequential test has seen. It takes them in the order of the schedule,
    /// since short games finish first and would bias it, and it stops at its decision.
    pub tested: Pentanomial,
    pub decision: Option<Decision>,
}

impl Ledger {
    /// `None` if there are too few or too many players or games.
    pub fn new(manifest: Manifest) -> Option<Self> {
        let schedule = manifest.schedule()?;
        Some(Self {
            accounts: vec![Account::default(); schedule.pairings().len()],
            duplicates: BTreeMap::new(),
            manifest,
            schedule,
        })
    }

    /// Enters a game and says whether it is new, or says why it is none of this match's.
    pub(super) fn add(&mut self, record: &Record) -> Result<bool, String> {
        let fixture = self.fixture_of(record)?;
        let margin = record.margin.map(|it| it * fixture.first_color().sign());
        let outcome = match (record.termination, margin) {
            (Termination::Normal, Some(margin)) => Outcome::Margin(margin as i8),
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
        if let Some(sprt) = &self.manifest.sprt {
            account.test(sprt);
        }
        Ok(true)
    }

    fn fixture_of(&self, record: &Record) -> Result<Fixture, String> {
        let index = record.index.ok_or("the game has no index")?;
        let fixture = self.schedule.fixture(index);
        let fixture = fixture.ok_or_else(|| format!("the match has no game {index}"))?;
        let [black, white] = fixture.players.map(|player| self.manifest.name(player));
        if (black, white) != (&record.black, &record.white) {
            return Err(format!(
                "game {index} should be {black:?} against {white:?}"
            ));
        }
        Ok(fixture)
    }

    /// Whether a game has yet to be played, and still matters.
    pub(super) fn wants(&self, fixture: &Fixture) -> bool {
        self.accounts[fixture.pairing].wants(fixture.number)
    }

    /// Whether any game of a round does.
    pub(super) fn wants_round(&self, round: u64) -> bool {
        let first = round.saturating_mul(2);
        let mut numbers = (first..self.manifest.games).take(2);
        numbers.any(|number| self.accounts.iter().any(|account| account.wants(number)))
    }

    /// Whether the sequential test has decided every pairing.
    pub fn is_decided(&self) -> bool {
        self.accounts.iter().all(|it| it.decision.is_some())
    }

    /// Forgets the games that were under way when a test decided, and says whether there were any.
    pub(super) fn drop_surplus(&mut self) -> bool {
        let mut dropped = false;
        for account in (self.accounts.iter_mut()).filter(|account| account.decision.is_some()) {
            let counted = 2 * account.tested.pairs() as usize;
            dropped |= account.outcomes.len() > counted;
            account.outcomes.truncate(counted);
            account.digests.truncate(counted);
        }
        dropped
    }

    /// Whether the game with this index is here.
    pub(super) fn holds(&self, index: u64) -> bool {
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

    /// The pairs of which both games are here, in order.
    pub fn pairs(&self) -> impl Iterator<Item = [Outcome; 2]> {
        (0..self.outcomes.len() / 2).filter_map(|round| self.pair(round))
    }

    fn pair(&self, round: usize) -> Option<[Outcome; 2]> {
        let pair = self.outcomes.get(2 * round..2 * round + 2)?;
        Some([pair[0]?, pair[1]?])
    }

    fn test(&mut self, sprt: &Sprt) {
        while self.decision.is_none()
            && let Some(pair) = self.pair(self.tested.pairs() as usize)
        {
            self.tested.add(pair.map(Outcome::half_points));
            self.decision = sprt.decide(&self.tested);
        }
    }
}
