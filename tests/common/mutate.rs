//! Seeded damage to good input, for the property tests.

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

/// What parsers tend to trip on.
const PIECES: [&[u8]; 22] = [
    b"(",
    b")",
    b"[",
    b"]",
    b";",
    b"\\",
    b"\"",
    b"{",
    b"\n",
    b"\r",
    b" ",
    b"-",
    b"/",
    b":",
    b"\0",
    b"\xff",
    b"99999999999999999999",
    b"1e999",
    b"pass",
    "ｆ".as_bytes(),
    "é".as_bytes(),
    b"0",
];

pub struct Mutator(ChaCha8Rng);

impl Mutator {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.0.next_u64() % bound as u64) as usize
    }

    /// The input after one to three cuts, deletions, repeats, insertions or changed bytes.
    pub fn damage(&mut self, input: &[u8]) -> Vec<u8> {
        let mut bytes = input.to_vec();
        for _ in 0..=self.below(3) {
            let start = self.below(bytes.len() + 1);
            let end = bytes.len().min(start + self.below(12));
            let (range, new) = match self.below(5) {
                0 => (start..bytes.len(), Vec::new()),
                1 => (start..end, Vec::new()),
                2 => (start..start, bytes[start..end].to_vec()),
                3 => (start..start, PIECES[self.below(PIECES.len())].to_vec()),
                _ => (
                    start..bytes.len().min(start + 1),
                    vec![self.below(256) as u8],
                ),
            };
            bytes.splice(range, new);
        }
        bytes
    }
}
