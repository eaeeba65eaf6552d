//! Measures how far deep searches stray from shallow ones, and fits Multi-ProbCut's model to it.

use std::collections::BTreeMap;

use super::selfplay::minimax;
use crate::board::{Bitboard, Color, Position};
use crate::eval::Weights;
use crate::eval::v1::{Spread, Spreads};
use crate::search::Search;
use crate::train::games::Sample;
use crate::train::least_squares::LeastSquares;

/// How far a measurement goes.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    /// The deepest full-width search.
    depth: u32,
    /// The most empty squares with which a position is solved.
    solved_empties: u32,
}

impl Reach {
    /// A trial run should not spend longer on this than on its games.
    pub fn for_games(games: usize) -> Self {
        let (depth, solved_empties) = if games < 50_000 { (5, 15) } else { (10, 22) };
        Self {
            depth,
            solved_empties,
        }
    }
}

/// One position's value at depths from 0, and its exact score if that is known.
pub(super) struct Measurement {
    empties: u32,
    by_depth: Vec<i32>,
    exact: Option<i32>,
}

/// Whether a position is like those in which ProbCut decides anything.
pub(super) fn is_typical(sample: &Sample) -> bool {
    sample.label.abs() < 24.0 && (10..=52).contains(&sample.discs.empties())
}

pub(super) fn measure(
    search: &mut Search,
    weights: &Weights,
    sample: &Sample,
    reach: Reach,
) -> Option<Measurement> {
    let (discs, empties) = (sample.discs, sample.discs.empties());
    let position = Position::new(
        Bitboard::from_bits(discs.own),
        Bitboard::from_bits(discs.opp),
        Color::Black,
    )?;
    let mut by_depth = vec![weights.patterns().estimate(discs)];
    for depth in 1..=reach.depth.min(empties - 2) {
        by_depth.push(minimax(search, position, depth)?.1);
    }
    let exact = (empties <= reach.solved_empties).then(|| minimax(search, position, empties));
    Some(Measurement {
        empties,
        by_depth,
        exact: exact.flatten().map(|(_, value)| value),
    })
}

pub(super) fn fit_spreads(measurements: &[Measurement]) -> Spreads {
    let (mut midgame, mut endgame) = (Differences::default(), Differences::default());
    for Measurement {
        empties,
        by_depth,
        exact,
    } in measurements
    {
        for (shallow, estimate) in (0..).zip(by_depth) {
            for (deep, value) in (0..).zip(by_depth).filter(|&(deep, _)| deep >= shallow + 2) {
                // ProbCut compares depths of one parity, and any depth with the bare evaluation.
                if shallow == 0 || (deep - shallow) % 2 == 0 {
                    midgame.add(
                        Spread::midgame_terms(*empties, shallow, deep),
                        value - estimate,
                    );
                }
            }
            if let Some(exact) = exact.filter(|_| shallow + 8 <= *empties) {
                endgame.add(Spread::endgame_terms(*empties, shallow), exact - estimate);
            }
        }
    }
    Spreads {
        midgame: midgame.fit(),
        endgame: endgame.fit(),
    }
}

const TERMS: usize = Spread::TERMS;

/// For each kind of comparison, by the bits of its terms: how many, and their sum of squares.
#[derive(Default)]
struct Differences(BTreeMap<[u32; TERMS], (f64, f64)>);

impl Differences {
    fn add(&mut self, terms: [f32; TERMS], difference: i32) {
        let (count, squares) = self.0.entry(terms.map(f32::to_bits)).or_default();
        *count += 1.0;
        *squares += f64::from(difference * difference);
    }

    /// Weighted least squares on each kind's root mean square.
    fn fit(&self) -> Spread {
        let mut fit = LeastSquares::new();
        for (terms, &(count, squares)) in &self.0 {
            fit.add(terms.map(f32::from_bits), (squares / count).sqrt(), count);
        }
        Spread(fit.solve())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fit_recovers_a_known_spread() {
        let truth = Spread([10.0, 32.0, -8.0, -6.0, 12.0, 4.0]);
        let cases = || {
            (10..50).flat_map(|e| {
                (0..5)
                    .flat_map(move |s| (2..6).map(move |gap| Spread::midgame_terms(e, s, s + gap)))
            })
        };
        let mut differences = Differences::default();
        for terms in cases() {
            differences.add(terms, truth.at(terms));
            differences.add(terms, -truth.at(terms));
        }
        let fitted = differences.fit();
        assert!(cases().all(|terms| fitted.at(terms).abs_diff(truth.at(terms)) <= 1));
    }
}
