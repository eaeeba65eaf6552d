//! The only random number generator. It is seeded, and gives the same numbers on every machine.

use std::hash::{BuildHasher, RandomState};

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

/// ChaCha8, whose output is fixed for a seed. Ranges are derived here and not by `rand`, which is
/// free to change its methods between releases.
#[derive(Debug)]
pub(crate) struct Random(ChaCha8Rng);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    /// A number in `0..bound`. The bias, at most `bound` in 2^64, is too small to observe.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    /// Picks one of the items, each with the same probability.
    pub fn pick<I: IntoIterator<IntoIter: ExactSizeIterator>>(
        &mut self,
        items: I,
    ) -> Option<I::Item> {
        let mut items = items.into_iter();
        items.nth(self.below(items.len()))
    }

    #[cfg(feature = "matches")]
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

/// An independent seed for the `index`th use of `seed`, by SplitMix64's mixing function.
pub(crate) fn derive_seed(seed: u64, index: u64) -> u64 {
    fn mix(mut z: u64) -> u64 {
        z = z.wrapping_add(0x9e37_79b9_7f4a_7c15);
        z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    }
    mix(mix(seed).wrapping_add(index))
}

/// A seed for a user who gave none: short enough to retype, and exact in any JSON reader.
pub(crate) fn fresh_seed() -> u64 {
    // Forked children inherit the hasher's keys, so only their ids tell them apart.
    let process = cfg!(unix).then(std::process::id);
    RandomState::new().hash_one(process) % 1_000_000_000
}

/// FNV-1a. Folders record it, so it must be the same on every machine and in every release.
pub(crate) fn digest(bytes: impl IntoIterator<Item = u8>) -> u64 {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytes.into_iter().fold(0xcbf2_9ce4_8422_2325, step)
}
