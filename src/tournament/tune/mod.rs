//! Tunes any player's options by games against itself.

mod page;
mod param;
mod spsa;
mod store;

use std::path::Path;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde_json::{Map, Number, Value};

pub(crate) use self::param::Param;
use self::spsa::Spsa;
use self::store::PairResult;
pub(crate) use self::store::{PAGE, TuneFolder};
use super::config::entrant::{Entrant, PlayerInstance};
use super::config::plan::{MatchOptions, Plan};
use super::error::{Cause, MatchError};
use super::external::Protocol;
use super::external::clients::refusal;
use super::run::runner::{Observer, SYNC_INTERVAL};
use super::run::worker::{GameSpec, Worker};
use super::run::worker_pool::{WorkerPool, lock};
use crate::board::Color;
use crate::search::Stop;
use crate::tournament::store::manifest::NamedSettings;
use crate::util::random::derive_seed;

/// The random stream for the perturbations. Streams 0 and 1 are the match's.
const PERTURBATIONS_STREAM: u64 = 2;
/// How often a worker that waits for others checks the stop signal.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// What is to be tuned, and how.
pub(crate) struct TuneJob {
    pub entrant: Entrant,
    pub params: Vec<Param>,
    /// The command that sets a value, with `{name}` and `{value}` in it.
    pub template: Option<String>,
    pub rate: f64,
    pub options: MatchOptions,
}

/// Where a tuning stands, as `--json` prints it.
#[derive(Serialize)]
pub(crate) struct TuneResult {
    version: u32,
    player: String,
    seed: u64,
    games: u64,
    games_wanted: u64,
    finished: bool,
    #[serde(flatten)]
    forfeits: Forfeits,
    pub params: Map<String, Value>,
}

/// The games that were lost by a crash, a time-out or an illegal move, and so say little of the values.
#[derive(Clone, Copy, Default, Serialize)]
struct Forfeits {
    forfeits: u64,
    /// The games of which the folder does not say how they ended.
    games_unchecked: u64,
}

impl Forfeits {
    fn add(&mut self, pair: &PairResult) {
        match pair.forfeits {
            Some(forfeits) => self.forfeits += u64::from(forfeits),
            None => self.games_unchecked += 2,
        }
    }
}

impl TuneResult {
    pub fn headline(&self) -> String {
        let mut text = format!(
            "{} of {} games, seed {}",
            self.games, self.games_wanted, self.seed
        );
        if let forfeits @ 1.. = self.forfeits.forfeits {
            text +=
                &format!(". Forfeits ended {forfeits} of the games, and each counted as a loss");
        }
        if let games @ 1.. = self.forfeits.games_unchecked {
            text += &format!(". Forfeits were not recorded for {games} of the games");
        }
        text
    }
}

struct Tuner<'a> {
    job: &'a TuneJob,
    /// A match between the two copies.
    plan: Plan,
    pairs: u64,
    shared: Mutex<SharedState<'a>>,
    /// Notified when a pair ends.
    pair_finished: Condvar,
    stop: &'a Stop,
}

struct SharedState<'a> {
    spsa: Spsa,
    store: TuneFolder,
    forfeits: Forfeits,
    observer: &'a mut dyn Observer,
    next_pair: u64,
}

impl TuneJob {
    /// Plays the pairs that the folder lacks, until they are done or `stop` is given.
    pub fn run(
        &self,
        mut store: TuneFolder,
        observer: &mut dyn Observer,
        stop: &Stop,
    ) -> Result<TuneResult, MatchError> {
        let pairs = self.options.games.div_ceil(2);
        let copy = |side| {
            let mut copy = self.entrant.clone();
            copy.name = Some(format!("{} ({side} copy)", copy.name()));
            copy
        };
        let (plan, _) = Plan::new(["first", "second"].map(copy).into(), self.options.clone())?;
        let mut spsa = Spsa::new(
            &self.params,
            pairs,
            derive_seed(self.options.seed, PERTURBATIONS_STREAM),
            self.rate,
        );
        let settings = self.settings(&plan);
        let mut forfeits = Forfeits::default();
        let enter = |stored: PairResult| {
            let PairResult { pair, lead, .. } = stored;
            if pair >= pairs || spsa.has(pair) || !(-2..=2).contains(&lead) {
                return Err(format!(
                    "pair {pair} is there twice, or is none of this tuning's"
                ));
            }
            spsa.record(pair, lead);
            forfeits.add(&stored);
            Ok(())
        };
        store.resume(&settings, enter).map_err(Cause::from)?;
        let shared = Mutex::new(SharedState {
            spsa,
            store,
            forfeits,
            observer,
            next_pair: 0,
        });
        let tuner = Tuner {
            job: self,
            plan,
            pairs,
            shared,
            pair_finished: Condvar::new(),
            stop,
        };
        Ok(tuner.run(&settings)?)
    }

    fn settings(&self, plan: &Plan) -> NamedSettings {
        let (manifest, params) = (plan.manifest(), self.params.iter().map(Param::to_string));
        let whole: [(_, Value); _] = [
            ("seed", manifest.seed.into()),
            ("games", manifest.games.into()),
            ("params", params.collect()),
            ("send", self.template.clone().into()),
            ("rate", self.rate.to_string().into()),
            ("openings", manifest.openings.into()),
            ("openings_fingerprint", manifest.openings_fingerprint.into()),
            ("adjudicate", manifest.adjudicate.into()),
            ("time_margin", manifest.time_margin.into()),
        ];
        let mut settings = NamedSettings::from(whole.map(|(key, value)| (key.to_owned(), value)));
        let player = self.entrant.settings().into_iter();
        settings.extend(player.map(|(key, value)| (key, value.into())));
        settings
    }

    /// Gives one copy its values. An engine that fails here is left to forfeit its game.
    fn set_values(&self, instance: &mut PlayerInstance, values: &[Number]) -> Result<(), Cause> {
        let named = self.params.iter().map(|param| &param.name).zip(values);
        let PlayerInstance::External(engine) = instance else {
            let mut level = self.entrant.clone();
            for (name, value) in named {
                (level.set(name, &value.to_string(), Path::new("")))
                    .map_err(|cause| Cause::Value(cause.to_string()))?;
            }
            *instance = level.instantiate(&Stop::default(), None);
            return Ok(());
        };
        let default_template = match engine.protocol() {
            Protocol::Ugi => "setoption name {name} value {value}",
            _ => "set {name} {value}",
        };
        for (name, value) in named {
            let template = self.template.as_deref().unwrap_or(default_template);
            let line = template.replace("{value}", &value.to_string());
            let line = line.replace("{name}", name);
            match engine.command(&line) {
                Ok(Ok(_)) => {}
                Ok(Err(reason)) => {
                    return Err(Cause::Refused(self.entrant.name(), refusal(&line, &reason)));
                }
                Err(fault) => {
                    engine.fail_next(fault);
                    break;
                }
            }
        }
        Ok(())
    }
}

impl Tuner<'_> {
    fn run(&self, settings: &NamedSettings) -> Result<TuneResult, Cause> {
        let (done, lag) = {
            let spsa = &lock(&self.shared).spsa;
            (spsa.done(), spsa.lag())
        };
        let pool = WorkerPool::new(
            &self.plan.entrants,
            &self.job.options.run_options,
            self.stop,
            lag.min(self.pairs - done),
        );
        let mut workers = pool.start_workers(self.plan.openings.needs_positions(self.pairs))?;
        // A value that the player refuses should end the run before its folder is begun.
        if let Some(worker) = workers.first_mut() {
            for theta in [0.0, 1.0] {
                let values = self.job.params.iter().map(|param| param.value(theta, 0.5));
                let values: Vec<_> = values.collect();
                self.job.set_values(worker.instance(0)?, &values)?;
            }
        }
        {
            let shared = &mut *lock(&self.shared);
            for warning in self
                .plan
                .openings
                .warnings
                .iter()
                .cloned()
                .chain(pool.warning())
            {
                shared.observer.warn(warning);
            }
            shared.store.begin(settings)?;
            shared.observer.begin(2 * done, 2 * self.pairs);
        }
        let mut saved = Instant::now();
        let tick = || {
            self.show();
            if saved.elapsed() > SYNC_INTERVAL {
                self.save()?;
                saved = Instant::now();
            }
            Ok(())
        };
        let played = pool.run(workers, |worker| self.work(worker), tick);
        played.and(self.save())?;
        Ok(self.outcome(&lock(&self.shared)))
    }

    fn outcome(&self, shared: &SharedState) -> TuneResult {
        let spsa = &shared.spsa;
        let params = self.job.params.iter().zip(spsa.estimate());
        TuneResult {
            version: 1,
            player: self.job.entrant.name(),
            seed: self.job.options.seed,
            games: 2 * spsa.done(),
            games_wanted: 2 * self.pairs,
            finished: spsa.done() == self.pairs,
            forfeits: shared.forfeits,
            params: params
                .map(|(param, theta)| (param.name.clone(), param.value(theta, 0.5).into()))
                .collect(),
        }
    }

    fn show(&self) {
        let shared = &mut *lock(&self.shared);
        let params = self.outcome(shared).params;
        shared.observer.tick(&|| {
            let values = params.iter().map(|(name, value)| format!("{name}={value}"));
            values.collect::<Vec<_>>().join(" ")
        });
    }

    fn save(&self) -> Result<(), Cause> {
        let mut shared = lock(&self.shared);
        let page = page::to_html(&self.outcome(&shared), &self.job.params, &shared.spsa);
        let job = shared.store.save_job(page);
        drop(shared);
        Ok(job()?)
    }

    /// The next pair and its values, once the results that they depend on are in.
    fn next_pair(&self) -> Option<(u64, [Vec<Number>; 2])> {
        let mut shared = lock(&self.shared);
        let pair = (shared.next_pair..self.pairs).find(|&pair| !shared.spsa.has(pair))?;
        shared.next_pair = pair + 1;
        while !self.stop.is_stopped() {
            if let Some(values) = shared.spsa.values(pair) {
                return Some((pair, values));
            }
            (shared, _) = self
                .pair_finished
                .wait_timeout(shared, POLL_INTERVAL)
                .unwrap_or_else(PoisonError::into_inner);
        }
        None
    }

    fn work(&self, worker: &mut Worker) -> Result<(), Cause> {
        while let Some((pair, values)) = self.next_pair() {
            let (opening, mut lead, mut forfeits) = (self.plan.openings.game(pair), 0, 0);
            for (index, players, first) in [
                (2 * pair, [0, 1], Color::Black),
                (2 * pair + 1, [1, 0], Color::White),
            ] {
                for (copy, values) in values.iter().enumerate() {
                    self.job.set_values(worker.instance(copy)?, values)?;
                }
                let spec = GameSpec {
                    index,
                    opening: opening.clone(),
                    players,
                    seeds: self.plan.seeds(index),
                };
                let Some(played) = worker.play(spec)? else {
                    return Ok(());
                };
                lead += (played.record.margin.unwrap_or(0).signum() * first.sign()) as i8;
                forfeits += u8::from(played.record.termination.is_forfeit());
                lock(&self.shared)
                    .observer
                    .game(&played.record, &played.last_lines);
            }
            let mut shared = lock(&self.shared);
            let played = PairResult {
                pair,
                lead,
                forfeits: Some(forfeits),
                values,
            };
            shared.store.append(&played)?;
            shared.forfeits.add(&played);
            shared.spsa.record(pair, lead);
            self.pair_finished.notify_all();
        }
        Ok(())
    }
}
