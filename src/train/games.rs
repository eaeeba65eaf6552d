//! Self-play games as they are stored, and the labelled positions that they give.

use crate::board::kernel::Kernel;
use crate::board::{Discs, Position, Square};
use crate::eval::DISC;

/// One move of a game, as it is stored.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Step {
    /// The square's index, with [`Step::EXPLORATORY`] and [`Step::LAST`].
    flagged_square: u8,
    /// The search's value for the position before the move, in sixteenths of a disc.
    value: [u8; 2],
}

impl Step {
    const EXPLORATORY: u8 = 64;
    const LAST: u8 = 128;

    /// A move is `exploratory` if it is not the one that the search chose.
    pub fn new(square: Square, exploratory: bool, value: i32) -> Self {
        Self {
            flagged_square: square.index() as u8 | (u8::from(exploratory) * Self::EXPLORATORY),
            value: (value as i16).to_le_bytes(),
        }
    }

    pub fn ends_game(&self) -> bool {
        self.flagged_square & Self::LAST != 0
    }

    /// The steps of some games, one game after another.
    pub fn join(games: impl Iterator<Item = Vec<Self>>) -> Vec<Self> {
        let end = |mut steps: Vec<Self>| {
            if let Some(last) = steps.last_mut() {
                last.flagged_square |= Self::LAST;
            }
            steps
        };
        games.flat_map(end).collect()
    }
}

/// A position and the score that the weights should give it, in discs.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub discs: Discs,
    pub label: f32,
}

/// How labels are made from a game's values.
#[derive(Clone, Copy)]
pub(super) struct Labelling {
    /// The values are exact from this many empty squares.
    pub exact_empties: u32,
    /// How much of a label comes from later in the game, and not from the position's own search:
    /// the λ of temporal-difference learning. Less is less noisy, but pulls every label towards 0.
    pub td_lambda: f32,
    /// After an exploratory move, the game's result says little about the position. This share of
    /// the next search's error is taken to be this search's error too.
    pub error_correlation: f32,
}

impl Labelling {
    /// Replays a game into `samples`, labelled from its end backwards.
    #[inline(always)]
    pub fn apply(self, kernel: impl Kernel, game: &[Step], samples: &mut Vec<Sample>) {
        let value = |step: &Step| f32::from(i16::from_le_bytes(step.value)) / DISC as f32;
        samples.clear();
        let mut discs = Position::START.discs();
        // Bit n is set if the same side made moves n - 1 and n.
        let mut passes = 0_u64;
        for (n, step) in game.iter().take(60).enumerate() {
            if kernel.moves(discs) == 0 {
                discs = discs.passed();
                passes |= 1 << n;
            }
            let label = value(step);
            samples.push(Sample { discs, label });
            discs = discs.play(kernel, Square::wrapping(step.flagged_square.into()));
        }
        for n in (1..samples.len()).rev() {
            let sign = if passes >> n & 1 == 1 { 1.0 } else { -1.0 };
            let (later, sample) = (samples[n].label, &mut samples[n - 1]);
            if sample.discs.empties() > self.exact_empties {
                sample.label += match game[n - 1].flagged_square & Step::EXPLORATORY {
                    0 => self.td_lambda * (sign * later - sample.label),
                    _ => self.error_correlation * sign * (later - value(&game[n])),
                };
            }
        }
    }
}
