//! The search parameters, which were chosen by experiment. With the `tune` feature they can be set
//! by name; without it they are constants.

use std::ops::RangeInclusive;

/// A new value for one search parameter.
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

/// The value of [`by_stage`] that stands for a factor of 1.
pub(super) const WHOLE: i32 = 3200;

/// A factor that is 1 in the middle of the game, and grows by `percent` with 32 more empty squares.
#[inline(always)]
pub(super) const fn by_stage(percent: i32, empties: u32) -> i32 {
    WHOLE + percent * (empties as i32 - 28)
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
    #[cfg(feature = "matches")]
    pub fn changes(&self) -> Option<String> {
        let changed = self
            .values()
            .zip(DEFAULTS)
            .filter(|((_, value), default)| value != *default);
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
    // The selective search. Values are in sixteenths of a disc, and margins in hundredths of a standard
    // deviation. These were tuned together by SPSA, on self-play positions, and then held to matches.

    /// What having the move adds to the static value.
    tempo = 2 in 0..=32;
    /// The percent of a leaf's value that comes from its parent's static value.
    parent_share = 29 in 0..=90;
    /// ProbCut's margin above the window, for a shallow search.
    high_base = 69 in 0..=2000;
    /// What each ply that the cut saves adds to it.
    high_gap = 35 in 0..=100;
    /// The margin below the window.
    low_base = 160 in 0..=2000;
    /// What each ply adds to that.
    low_gap = 19 in 0..=100;
    /// The percent by which those margins grow with 32 more empty squares.
    probcut_stage = 3 in -100..=200;
    /// The margin above the window, for the static value.
    static_high_base = 162 in 0..=2000;
    /// What each ply adds to it.
    static_high_gap = 26 in 0..=100;
    /// The margin below the window.
    static_low_base = 165 in 0..=2000;
    /// What each ply adds to that.
    static_low_gap = 40 in 0..=100;
    /// The percent by which those margins grow with 32 more empty squares.
    static_stage = -24 in -100..=200;
    /// All those margins are multiplied by the position's relative error to this power, in hundredths.
    margin_uncertainty = 144 in 0..=250;
    /// The least depth at which a shallow search is tried.
    probcut_depth = 3 in 2..=99;
    /// The shallow search's depth, in percent of the deep one's.
    probcut_ratio = 61 in 10..=90;
    /// The percent of the margin that the static value must clear for it to be tried.
    probcut_slack = 155 in -100..=200;
    /// The percent of the margin that is taken off the value that a cut returns.
    cut_return = 84 in 0..=100;
    /// The least depth at which late moves are reduced.
    lmr_depth = 3 in 2..=99;
    /// The reduction of any late move, in hundredths of a ply.
    lmr_base = -27 in -1000..=300;
    /// What the logarithm of the depth times that of the move's rank adds.
    lmr_log = 47 in 0..=200;
    /// What each disc adds by which the move's static value falls short.
    lmr_deficit = 29 in 0..=100;
    /// The largest shortfall that counts, in discs.
    lmr_max_deficit = 24 in 0..=128;
    /// The percent by which they count more with 32 more empty squares.
    lmr_stage = -69 in -100..=200;
    /// The shortfall is divided by the relative error after the move to this power, in hundredths.
    lmr_uncertainty = 141 in 0..=250;
    /// What a PV node adds.
    lmr_pv = -42 in -1000..=200;
    /// What a cut node adds.
    lmr_cut = 26 in -200..=200;
    /// The least depth at which the table is asked about every move first.
    etc_depth = 6 in 2..=99;
    /// Up to this depth, a move that looks good is searched before the others are evaluated.
    eager_depth = 4 in 0..=99;
    /// How far above the window it must look.
    eager_margin = 25 in -200..=400;
    /// How fast the history follows new values, in 64ths.
    history_rate = 32 in 1..=64;
    /// What each reply that a move leaves costs it in the order.
    reply_cost = 18 in 0..=64;
    /// The percent by which that grows with 32 more empty squares.
    reply_stage = -39 in -300..=300;
    /// Half of the root's first window.
    aspiration = 26 in 4..=200;
    /// The least bound, in discs, that stable discs are counted for.
    stability_beta = 30 in 0..=99;
    /// With at most this many discs, a side is watched for a wipe-out.
    wipe_out_discs = 4 in 0..=30;
    /// With at most this many empty squares, a selective search solves.
    solved_empties = 9 in 0..=12;
    /// The plies between iterations that go past the end of the game.
    step_past_end = 2 in 1..=8;

    // The solver, tuned for the time that self-play positions take.

    /// The selective iterations before a solve go to twice the empty squares less this.
    lead_in = 22 in 0..=60;
    /// The value of `lead_in` in a search that may be cut short.
    lead_in_gradual = 18 in 0..=60;
    /// The depth, in percent of the empty squares, from which the table's move goes first.
    hint_depth = 36 in 0..=200;
    /// From this many empty squares, moves are ordered by searches.
    far_base = 16 in 0..=99;
    /// The plies that each further square adds to them, in hundredths.
    far_step = 70 in 1..=99;
    /// A node's result counts as clear if its static value is more discs below the bound than this.
    far_low = -7 in -99..=99;
    /// It also counts as clear if its static value is more discs above the bound than this.
    far_high = 22 in -99..=99;
    /// With fewer empty squares than this, a clear node is ordered with no evaluation.
    far_always = 15 in 0..=99;
    /// The plies by which a clear node's ordering searches are shorter otherwise.
    far_skip = 3 in 0..=99;
    /// What each ply of a selective search's verdict is worth, in sixteenths of a disc.
    far_verdict = 9 in 0..=99;
    /// From a bound of this many discs, moves are ordered with no search.
    lopsided = 56 in 0..=99;
    /// What each reply costs a move, in sixteenths of a disc.
    proof_reply = 37 in 0..=999;
    /// The value of `proof_reply` when the moves are ordered by a search.
    proof_reply_deep = 24 in 0..=999;
    /// What each doubling of the replies costs on top of that.
    proof_log = 3 in 0..=999;
    /// What each empty square beside the mover's discs costs.
    proof_opening = 9 in 0..=99;
    /// What an X-square costs.
    proof_x = 38 in 0..=999;
    /// The sixteenths of a needless lead that do not count.
    proof_surplus = 6 in 0..=16;
    /// The sixteenths of a hopeless deficit that do not count.
    proof_hopeless = 7 in 0..=16;

    // Proofs of wins by 64.

    /// The lead in discs from which a proof is attempted.
    max_score_lead = 54 in 0..=99;
    /// The nodes that it may take, for each node of the iterations before it.
    max_score_nodes = 2 in 0..=1000;
    /// The width that each attempt adds.
    max_score_step = 2 in 1..=20;
    /// The width that each move after the first costs.
    max_score_rank = 2 in 0..=20;
    /// The width that 16 discs short of a wipe-out cost.
    max_score_eval = 4 in 0..=64;
    /// What each disc that is left to the loser costs a move in the order.
    max_score_discs = 2 in -20..=20;

    // The clock. Times are in percent of a move's even share.

    /// The empty squares from which moves take no time to speak of.
    clock_solved = 16 in 0..=30;
    /// No iteration begins after this.
    clock_soft = 66 in 10..=300;
    /// The search is cut off here.
    clock_hard = 300 in 100..=800;
    /// What a new best move adds to the soft limit, in percent of it.
    clock_change = 50 in 0..=400;
    /// What each disc adds that the score has lost.
    clock_drop = 20 in 0..=400;

    // Threads, chosen with `scripts/scaling.py`.

    /// The least depth at which a full-width node is shared.
    split_full_width = 5 in 2..=99;
    /// The least depth at which a selective node is shared.
    split_selective = 7 in 2..=99;
    /// The fewest empty squares at which the solver's node is shared.
    split_endgame = 14 in 13..=99;
    /// The most helpers at a node that is likely to be cut off, in a solve or a full-width search.
    split_helpers = 3 in 1..=255;
    /// The plies by which a selective cut node seems smaller to a helper.
    split_selective_risk = 4 in 0..=99;
    /// The same for the solver's cut node.
    split_endgame_risk = 8 in 0..=99;
    /// The plies by which a speculation on a PV node's later moves seems smaller: its penalty.
    penalty_pv = 2 in 1..=999;
    /// The penalty for a cut node's later moves.
    penalty_cut = 6 in 1..=999;
    /// The penalty for a solve's later moves, at the root or where all are expected to fail.
    penalty_solve = 6 in 1..=999;
    /// The penalty for the next iteration.
    penalty_depth = 20 in 1..=999;
    /// The most penalty that work may have in all, for each helper thread.
    penalty_per_helper = 2 in 0..=99;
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
