//! Simultaneous perturbation stochastic approximation (Spall).
//!
//! Each pair of games is between two copies of the player, with every value pushed up in one and
//! down in the other. The values then move a little towards the winner's. The arithmetic uses each
//! value's theta, which runs from 0 to 1 over its range.

use std::collections::{BTreeMap, VecDeque};

use super::Param;
use crate::util::random::{Random, derive_seed};

// These were chosen on simulated engines whose best value is worth 50 to 400 Elo.

/// How far a value is pushed at the start. At the end it is half as far.
const PERTURBATION: f64 = 0.2;
/// A step, times the square root of the pairs. Chance alone then moves a value by about this much.
const STEP_SIZE: f64 = 0.2;
/// The most points of the history that are kept.
const MAX_HISTORY: u64 = 250;

pub(super) struct Spsa {
    params: Vec<Param>,
    pairs: u64,
    seed: u64,
    /// What the user multiplies the steps by.
    rate: f64,
    /// A pair is played with the thetas from this many pairs before. The results that it depends on
    /// are then the same at any concurrency up to that.
    lag: u64,
    /// How many pairs have updated the thetas, which they do in order.
    applied: u64,
    /// The thetas before and after each of the last `lag` pairs.
    recent: VecDeque<Vec<f64>>,
    /// Results that have come before their turn.
    out_of_order: BTreeMap<u64, i8>,
    /// The thetas summed over the second half of the pairs.
    late_sums: Vec<f64>,
    /// Samples of the thetas, each with the number of pairs played by then.
    pub history: Vec<(u64, Vec<f64>)>,
}

impl Spsa {
    pub fn new(params: &[Param], pairs: u64, seed: u64, rate: f64) -> Self {
        let first: Vec<_> = params.iter().map(Param::start_theta).collect();
        Self {
            params: params.to_vec(),
            pairs,
            seed,
            rate,
            lag: (pairs / 50).clamp(8, 512),
            applied: 0,
            late_sums: vec![0.0; first.len()],
            history: vec![(0, first.clone())],
            recent: [first].into(),
            out_of_order: BTreeMap::new(),
        }
    }

    pub fn lag(&self) -> u64 {
        self.lag
    }

    pub fn done(&self) -> u64 {
        self.applied + self.out_of_order.len() as u64
    }

    pub fn has(&self, pair: u64) -> bool {
        pair < self.applied || self.out_of_order.contains_key(&pair)
    }

    /// For each value: which way the first copy's is pushed, and a fraction to round it by.
    fn draws(&self, pair: u64) -> impl Iterator<Item = (f64, f64)> + use<> {
        let mut random = Random::new(derive_seed(self.seed, pair));
        std::iter::repeat_with(move || {
            (
                [-1.0, 1.0][random.below(2)],
                random.below(1024) as f64 / 1024.0,
            )
        })
    }

    /// The two copies' values for a pair that is still to be played, unless it must wait for others.
    pub fn values(&self, pair: u64) -> Option<[Vec<serde_json::Number>; 2]> {
        let behind = self
            .applied
            .checked_sub((pair + 1).saturating_sub(self.lag))?;
        let thetas = self.recent.iter().nth_back(behind as usize)?;
        // The more values are pushed at once, the more they blur each other's effect.
        let perturbation =
            PERTURBATION / (1.0 + self.progress(pair)) / (thetas.len() as f64).sqrt().sqrt();
        Some([1.0, -1.0].map(|side| {
            let each = self.params.iter().zip(thetas).zip(self.draws(pair));
            each.map(|((param, theta), (sign, dither))| {
                param.value(
                    theta + side * sign * perturbation.max(param.resolution() / 2.0),
                    dither,
                )
            })
            .collect()
        }))
    }

    fn progress(&self, pair: u64) -> f64 {
        pair as f64 / self.pairs as f64
    }

    /// Enters the first copy's wins less its losses.
    pub fn record(&mut self, pair: u64, lead: i8) {
        self.out_of_order.insert(pair, lead);
        while let Some(lead) = self.out_of_order.remove(&self.applied) {
            let count = (self.pairs * self.params.len() as u64) as f64;
            let step = self.rate * STEP_SIZE / count.sqrt() * 2.0
                / (1.0 + 5.0 * self.progress(self.applied));
            let moved = self.thetas().iter().zip(self.draws(self.applied));
            let moved = moved
                .map(|(theta, (sign, _))| (theta + step * sign * f64::from(lead)).clamp(0.0, 1.0));
            self.advance(moved.collect());
        }
    }

    fn advance(&mut self, thetas: Vec<f64>) {
        self.applied += 1;
        if self.applied > self.pairs / 2 {
            (self.late_sums.iter_mut().zip(&thetas)).for_each(|(sum, theta)| *sum += theta);
        }
        if self
            .applied
            .is_multiple_of(self.pairs.div_ceil(MAX_HISTORY))
            || self.applied == self.pairs
        {
            self.history.push((self.applied, thetas.clone()));
        }
        self.recent.push_back(thetas);
        if self.recent.len() as u64 > self.lag + 1 {
            self.recent.pop_front();
        }
    }

    fn thetas(&self) -> &[f64] {
        self.recent.back().map_or(&[], Vec::as_slice)
    }

    /// The best estimate so far: the mean over the second half (Polyak averaging), which is less
    /// noisy than the latest theta.
    pub fn estimate(&self) -> Vec<f64> {
        match self.applied.saturating_sub(self.pairs / 2) {
            0 => self.thetas().to_vec(),
            late => self.late_sums.iter().map(|sum| sum / late as f64).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Tunes from 80 on an engine that is best at 30, and loses `elo` at 80.
    fn tuned(seed: u64, elo: f64) -> f64 {
        let param: Param = "x=80,0,100".parse().unwrap();
        let (mut spsa, mut random) = (
            Spsa::new(std::slice::from_ref(&param), 3000, seed, 1.0),
            Random::new(seed),
        );
        for pair in 0..3000 {
            let loss = |values: Vec<serde_json::Number>| {
                elo * ((values[0].as_f64().unwrap() - 30.0) / 50.0).powi(2)
            };
            let [first, second] = spsa.values(pair).unwrap().map(loss);
            let chance = 1000.0 / (1.0 + 10_f64.powf((first - second) / 400.0));
            let mut game = || {
                if (random.below(1000) as f64) < chance {
                    1
                } else {
                    -1
                }
            };
            spsa.record(pair, game() + game());
        }
        param.at(spsa.estimate()[0])
    }

    #[test]
    fn six_thousand_games_find_a_flat_optimum_and_a_steep_one() {
        for elo in [100.0, 400.0] {
            for seed in 0..20 {
                let value = tuned(seed, elo);
                assert!(
                    (value - 30.0).abs() < 10.0,
                    "{elo} Elo, seed {seed}: {value}"
                );
            }
        }
    }

    #[test]
    fn a_pair_waits_for_the_results_that_it_depends_on() {
        let mut spsa = Spsa::new(&["x=0.5,0,1".parse().unwrap()], 100, 1, 1.0);
        let last_free = spsa.values(spsa.lag - 1);
        assert!(last_free.is_some() && spsa.values(spsa.lag).is_none());
        spsa.record(1, 2);
        assert!(spsa.values(spsa.lag).is_none());
        spsa.record(0, 2);
        assert!(spsa.values(spsa.lag + 1).is_some());
        assert_eq!(spsa.values(spsa.lag - 1), last_free);
    }
}
