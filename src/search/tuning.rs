//! The values that were chosen by experiment. With the `tune` feature they can be set from outside,
//! by name; without it they are constants.

use std::ops::RangeInclusive;

/// A new value for one of them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuned {
    index: usize,
    value: i32,
}

#[derive(Debug, thiserror::Error)]
#[error("{name} must be a whole number from {} to {}", range.start(), range.end())]
pub(crate) struct OutOfRange {
    name: &'static str,
    range: RangeInclusive<i32>,
}

/// The values that can be set: all of them, or none.
const SETTABLE: usize = if cfg!(feature = "tune") {
    DEFAULTS.len()
} else {
    0
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Tuning([i32; SETTABLE]);

impl Tuned {
    /// `None` if no value of this name can be set.
    pub fn parse(name: &str, value: &str) -> Option<Result<Self, OutOfRange>> {
        let mut known = RANGES.iter().take(SETTABLE).cloned().enumerate();
        let (index, (name, range)) = known.find(|(_, (known, _))| *known == name)?;
        let value = value.parse().ok().filter(|value| range.contains(value));
        Some(
            value
                .map(|value| Self { index, value })
                .ok_or(OutOfRange { name, range }),
        )
    }
}

impl Tuning {
    pub const DEFAULT: Self = Self(*DEFAULTS.first_chunk().unwrap());

    pub fn set(&mut self, tuned: Tuned) {
        self.0.as_mut_slice()[tuned.index] = tuned.value;
    }

    /// The name and the value of each that can be set.
    pub fn values(&self) -> impl Iterator<Item = (&'static str, i32)> {
        RANGES.iter().map(|(name, _)| *name).zip(self.0)
    }

    /// Those that differ from their defaults, as `name=value` with commas between.
    pub fn changes(&self) -> Option<String> {
        let changed = self
            .values()
            .zip(DEFAULTS)
            .filter(|((_, value), usual)| value != *usual);
        let changed = changed.map(|((name, value), _)| format!("{name}={value}"));
        changed.reduce(|list, next| format!("{list},{next}"))
    }
}

macro_rules! tunables {
    ($($(#[$doc:meta])* $name:ident = $value:literal in $range:expr;)*) => {
        const DEFAULTS: &[i32] = &[$($value),*];
        const RANGES: &[(&str, RangeInclusive<i32>)] = &[$((stringify!($name), $range)),*];

        #[allow(non_camel_case_types, reason = "a variant has its value's name")]
        enum Index { $($name),* }

        impl Tuning {$(
            $(#[$doc])*
            #[inline(always)]
            pub const fn $name(&self) -> i32 {
                let values = if SETTABLE > 0 { self.0.as_slice() } else { DEFAULTS };
                values[Index::$name as usize]
            }
        )*}
    };
}

tunables! {
    tempo = 9 in 0..=32;
    high_base = 75 in 0..=2000;
    high_gap = 30 in 0..=100;
    low_base = 110 in 0..=2000;
    low_gap = 20 in 0..=100;
    static_high_base = 105 in 0..=2000;
    static_high_gap = 30 in 0..=100;
    static_low_base = 122 in 0..=2000;
    static_low_gap = 27 in 0..=100;
    probcut_depth = 3 in 2..=99;
    probcut_ratio = 43 in 10..=90;
    probcut_offset = 0 in -400..=400;
    probcut_slack = 90 in -100..=200;
    cut_return = 92 in 0..=100;
    lmr_base = -85 in -1000..=300;
    lmr_log = 35 in 0..=200;
    lmr_deficit = 22 in 0..=100;
    lmr_cut = -50 in -200..=200;
    lmr_pv = 0 in -1000..=200;
    lmr_rank = 1 in 1..=64;
    lmr_depth = 3 in 2..=99;
    lmr_stage = 0 in -100..=200;
    static_stage = 0 in -100..=200;
    probcut_stage = 0 in -100..=200;
    reply_stage = 0 in -300..=300;
    lmr_most = 24 in 0..=128;
    etc_depth = 6 in 2..=99;
    eager_depth = 6 in 0..=99;
    eager_margin = 25 in -200..=400;
    history_rate = 32 in 1..=64;
    history_margin = 180 in 0..=9999;
    history_slope = 96 in 0..=400;
    history_depth = 2 in 0..=20;
    reply_cost = 11 in 0..=64;
    order_depth = 9 in 0..=99;
    order_step = 3 in 1..=20;
    aspiration = 24 in 4..=200;
    stability_beta = 30 in 0..=99;
    wipe_out_discs = 4 in 0..=30;

    hint_depth = 36 in 0..=200;
    lead_in = 22 in 0..=60;
    lead_in_gradual = 18 in 0..=60;
    step = 1 in 1..=4;
    step_past_end = 2 in 1..=8;
    rout_lead = 54 in 0..=99;
    rout_step = 2 in 1..=20;
    rout_rank = 2 in 0..=20;
    rout_discs = 2 in -20..=20;
    rout_nodes = 2 in 0..=1000;
    lopsided = 56 in 0..=99;
    rout_eval = 4 in 0..=64;

    solved_empties = 9 in 0..=12;
    far_low = -7 in -99..=99;
    far_high = 22 in -99..=99;
    far_always = 15 in 0..=99;
    far_base = 16 in 0..=99;
    far_step = 70 in 1..=99;
    far_skip = 3 in 0..=99;
    far_verdict = 9 in 0..=99;
    proof_reply = 37 in 0..=999;
    proof_reply_deep = 24 in 0..=999;
    proof_log = 3 in 0..=999;
    proof_opening = 9 in 0..=99;
    proof_x = 38 in 0..=999;
    proof_surplus = 6 in 0..=16;
    proof_hopeless = 7 in 0..=16;
    clock_solved = 16 in 0..=30;
    clock_soft = 66 in 10..=300;
    clock_hard = 300 in 100..=800;
    clock_change = 50 in 0..=400;
    clock_drop = 20 in 0..=400;

    split_full_width = 5 in 2..=99;
    split_selective = 5 in 2..=99;
    split_endgame = 14 in 13..=99;
    split_always = 2 in 0..=99;
    split_cut_seats = 1 in 1..=255;
    split_cut_risk = 4 in 0..=99;
    split_seats = 3 in 1..=255;
}

impl Tuning {
    /// The depth from which a selective search follows its main lines to the end of the game.
    #[inline(always)]
    pub const fn depth_to_end(&self, empties: u32) -> u32 {
        match empties.saturating_sub(self.solved_empties() as u32) {
            plies @ ..=1 => plies,
            // The last ply of a search only evaluates, so it takes one more.
            plies => plies + 1,
        }
    }
}
