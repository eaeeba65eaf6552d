//! How far each searching level looks.

use super::Level;
use crate::search::{Goal, Limits, Plan, Proof, Selectivity};

const HARD_DEPTH: u32 = 7;
const HARD_EXACT_EMPTIES: u32 = 14;
/// At a depth that reaches the end, `hard` uses the solver from this many empty squares.
const HARD_SOLVABLE_EMPTIES: u32 = 24;
/// The most that a level looks ahead in full for wipe-outs. That takes a few hundred nodes.
const WIPE_OUT_PLIES: u32 = 5;
/// The depth at which a trained level solves.
pub(crate) const PERFECT: u32 = 60;

/// What `level` searches for with this many empty squares.
pub(super) fn plan(level: Level, empties: u32, limits: &Limits) -> Plan {
    let own_depth = match level {
        _ if limits.infinite => PERFECT,
        Level::Hard => HARD_DEPTH,
        Level::Trained(depth) => depth.into(),
        _ => PERFECT,
    };
    let depth = limits.depth.unwrap_or(own_depth).clamp(1, PERFECT);
    match level {
        Level::Hard if empties <= depth.clamp(HARD_EXACT_EMPTIES, HARD_SOLVABLE_EMPTIES) => {
            Plan::best(Goal::EXACT)
        }
        Level::Hard => Plan::best(Goal::Classic(depth.min(empties))),
        _ => Plan {
            wipe_out_plies: depth.min(WIPE_OUT_PLIES),
            ..Plan::best(
                match requested_goal(limits, empties).unwrap_or(trained_goal(depth, empties)) {
                    Goal::EXACT if limits.proof == Some(Proof::Winner) => Goal::OUTCOME,
                    goal => goal,
                },
            )
        },
    }
}

/// Whether `level` proves its scores with this many empty squares, given the time.
pub(crate) fn solves(level: Level, empties: u32) -> bool {
    level.is_trained() && plan(level, empties, &Limits::default()).goal == Goal::EXACT
}

/// The goal of a solve whose selectivity or window the limits give.
fn requested_goal(limits: &Limits, empties: u32) -> Option<Goal> {
    /// With this few empty squares, an exact solve is cheaper than a selective one.
    const ALWAYS_CERTAIN: u32 = 18;
    let selectivity = limits.selectivity?;
    Some(
        match limits
            .window
            .map(|[alpha, beta]| [alpha & !1, (beta + 1) & !1])
        {
            _ if selectivity != Selectivity::NONE && empties > ALWAYS_CERTAIN => {
                Goal::Solve(selectivity)
            }
            None | Some([-64, 64]) => Goal::EXACT,
            Some(window) => Goal::Within(window),
        },
    )
}

/// The endgame starts where a solve costs about as much as a few midgame moves. Above level 10,
/// each step of selectivity starts it a square and a half sooner still.
fn trained_goal(level: u32, empties: u32) -> Goal {
    let exact_empties = (2 * level).min(15 + level / 2).max(level);
    if level == PERFECT || empties <= exact_empties {
        return Goal::EXACT;
    }
    let steps = (2 * (empties - exact_empties)).div_ceil(3);
    match Selectivity::new(steps) {
        Some(selectivity) if steps <= level.saturating_sub(10) => Goal::Solve(selectivity),
        _ => Goal::Selective(level),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_higher_level_never_solves_later_or_less_surely() {
        let steps_from_proof = |level, empties| match trained_goal(level, empties) {
            Goal::Solve(selectivity) => selectivity.steps(),
            _ => u8::MAX,
        };
        for empties in 1..=62 {
            for level in 1..PERFECT {
                assert!(steps_from_proof(level, empties) >= steps_from_proof(level + 1, empties));
            }
            assert_eq!(steps_from_proof(PERFECT, empties), 0);
        }
    }
}
