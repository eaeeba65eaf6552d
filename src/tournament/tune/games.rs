//! The pairs of games that a tuning still lacks.

use std::collections::HashMap;

use serde_json::Number;

use super::spsa::Spsa;
use super::store::{PairResult, TuneFolder, TuneManifest};
use super::{Forfeits, TuneJob, TuneResult, page};
use crate::search::Stop;
use crate::tournament::config::plan::Plan;
use crate::tournament::error::Cause;
use crate::tournament::run::game::{GameSpec, PlayedGame};
use crate::tournament::run::observer::Observer;
use crate::tournament::run::roster::Roster;
use crate::tournament::run::scheduler::{GameSource, SaveJob, Scheduler};
use crate::util::random::derive_seed;

/// The random stream for the perturbations. Streams 0 and 1 are the match's.
const PERTURBATIONS_STREAM: u64 = 2;

struct TuningGames<'a> {
    job: &'a TuneJob,
    /// A match between the two copies.
    plan: &'a Plan,
    manifest: TuneManifest,
    store: TuneFolder,
    spsa: Spsa,
    pairs: u64,
    forfeits: Forfeits,
    next_index: u64,
    /// The pairs of which one game is done, with the first copy's lead and the forfeits so far.
    half_done: HashMap<u64, (i8, u8)>,
}

/// Plays the pairs that the folder lacks, until they are done or `stop` fires.
pub(super) fn play(
    job: &TuneJob,
    plan: &Plan,
    mut store: TuneFolder,
    observer: &mut dyn Observer,
    stop: &Stop,
) -> Result<TuneResult, Cause> {
    let (pairs, seed) = (
        job.options.games.div_ceil(2),
        derive_seed(job.options.seed, PERTURBATIONS_STREAM),
    );
    let (mut spsa, mut forfeits) = (
        Spsa::new(&job.params, pairs, seed, job.rate),
        Forfeits::default(),
    );
    let manifest = TuneManifest::new(job.settings(plan), plan.entrants[0].digests());
    store.resume(&manifest, |stored| {
        let PairResult { pair, lead, .. } = stored;
        if pair >= pairs || spsa.has(pair) || !(-2..=2).contains(&lead) {
            return Err(format!(
                "pair {pair} is there twice, or is none of this tuning's"
            ));
        }
        spsa.record(pair, lead);
        forfeits.add(&stored);
        Ok(())
    })?;
    let scheduler = Scheduler {
        entrants: &plan.entrants,
        options: &job.options.run_options,
        max_games: 2 * spsa.lag().min(pairs - spsa.done()),
        needs_positions: plan.openings.needs_positions(pairs),
        tolerates_dropouts: false,
    };
    (plan.openings.warnings.iter()).for_each(|warning| observer.warn(warning.clone()));
    let mut games = TuningGames {
        job,
        plan,
        manifest,
        store,
        spsa,
        pairs,
        forfeits,
        next_index: 0,
        half_done: HashMap::new(),
    };
    scheduler.run(&mut games, observer, stop)?;
    Ok(games.outcome())
}

impl TuningGames<'_> {
    fn values_at(&self, thetas: impl IntoIterator<Item = f64>) -> Vec<Number> {
        let params = self.job.params.iter().zip(thetas);
        params
            .map(|(param, theta)| param.value(theta, 0.5))
            .collect()
    }

    fn outcome(&self) -> TuneResult {
        let names = self.job.params.iter().map(|param| param.name.clone());
        let values = self
            .values_at(self.spsa.estimate())
            .into_iter()
            .map(Into::into);
        TuneResult {
            version: 1,
            player: self.job.entrant.name(),
            seed: self.job.options.seed,
            games: 2 * self.spsa.done(),
            games_wanted: 2 * self.pairs,
            finished: self.spsa.done() == self.pairs,
            forfeits: self.forfeits,
            params: names.zip(values).collect(),
        }
    }
}

impl<'a> GameSource<'a> for TuningGames<'a> {
    fn begin(&mut self, roster: &Roster, observer: &mut dyn Observer) -> Result<(), Cause> {
        if self.spsa.done() < self.pairs {
            // A value that the player refuses should end the run before its folder is begun.
            let mut copy = roster.take(0, 0)?;
            for theta in [0.0, 1.0] {
                self.job.set_values(
                    &mut copy.instance,
                    &self.values_at(std::iter::repeat(theta)),
                )?;
            }
            roster.give_back(copy);
            self.store.begin(&self.manifest)?;
        }
        observer.begin(2 * self.spsa.done(), 2 * self.pairs);
        Ok(())
    }

    fn next_game(&mut self) -> Option<GameSpec<'a>> {
        let index = (self.next_index..2 * self.pairs).find(|index| !self.spsa.has(index / 2))?;
        // A pair's values depend on earlier results, for which it may have to wait.
        let values = self.spsa.values(index / 2)?;
        self.next_index = index + 1;
        let (job, plan) = (self.job, self.plan);
        Some(GameSpec {
            index,
            players: [[0, 1], [1, 0]][index as usize % 2],
            seeds: plan.seeds(index),
            opening: Box::new(move || Ok(plan.openings.game(index / 2))),
            set_up: Some(Box::new(move |copy, instance| {
                job.set_values(instance, &values[copy])
            })),
        })
    }

    fn take_result(&mut self, played: &mut PlayedGame) -> Result<(), Cause> {
        let (pair, record) = (played.index / 2, &played.record);
        let first_copy_sign = if played.players[0] == 0 { 1 } else { -1 };
        let lead = first_copy_sign * record.margin.unwrap_or(0).signum() as i8;
        let forfeits = u8::from(record.termination.is_forfeit());
        let Some((other_lead, other_forfeits)) = self.half_done.remove(&pair) else {
            self.half_done.insert(pair, (lead, forfeits));
            return Ok(());
        };
        let result = PairResult {
            pair,
            lead: lead + other_lead,
            forfeits: Some(forfeits + other_forfeits),
            values: self
                .spsa
                .values(pair)
                .expect("the pair has been played with them"),
        };
        self.store.append(&result)?;
        self.forfeits.add(&result);
        self.spsa.record(pair, result.lead);
        Ok(())
    }

    fn show(&self, observer: &mut dyn Observer) {
        observer.tick(&|| {
            let values = self.outcome().params.into_iter();
            values
                .map(|(name, value)| format!("{name}={value}"))
                .collect::<Vec<_>>()
                .join(" ")
        });
    }

    fn save_job(&mut self) -> Option<SaveJob> {
        let page = page::to_html(&self.outcome(), &self.job.params, &self.spsa);
        Some(Box::new(self.store.save_job(page)))
    }
}
