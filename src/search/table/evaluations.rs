//! Recent static values. A search evaluates most positions several times: to order them, to cut
//! them, and again in the next iteration.

use super::Key;
use crate::board::kernel::prefetch;
use crate::eval::{Estimate, Uncertainty};

const BITS: u32 = 16;

/// One thread's cache. A slot has 48 bits of a key, 12 of a value and 4 of its uncertainty. They
/// depend on the weights alone, so it is never cleared.
pub(in crate::search) struct EvalCache(Box<[u64; 1 << BITS]>);

impl EvalCache {
    pub fn new() -> Self {
        Self(bytemuck::zeroed_box())
    }

    #[inline(always)]
    pub fn prefetch(&self, key: Key) {
        prefetch(&self.0[key.index(BITS)]);
    }

    #[inline(always)]
    pub fn probe(&self, key: Key) -> Option<Estimate> {
        let slot = self.0[key.index(BITS)];
        ((slot ^ key.check) >> 16 == 0).then_some(Estimate {
            value: (slot as i16 >> 4).into(),
            uncertainty: Uncertainty::from_index(slot as usize),
        })
    }

    #[inline(always)]
    pub fn store(&mut self, key: Key, Estimate { value, uncertainty }: Estimate) {
        let packed = (value << 4) as u16 | uncertainty.index() as u16;
        self.0[key.index(BITS)] = key.check & !0xffff | u64::from(packed);
    }
}
