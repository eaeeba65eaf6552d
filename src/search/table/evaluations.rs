//! Recent static values. A search evaluates most positions several times: to order them, to cut
//! them, and again in the next iteration.

use super::Key;
use crate::board::kernel::prefetch;

const BITS: u32 = 16;

/// One thread's cache. A slot has 48 bits of a key above a value. The values depend on the weights
/// alone, so it is never cleared.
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
    pub fn probe(&self, key: Key) -> Option<i32> {
        let slot = self.0[key.index(BITS)];
        ((slot ^ key.check) >> 16 == 0).then_some((slot as i16).into())
    }

    #[inline(always)]
    pub fn store(&mut self, key: Key, value: i32) {
        self.0[key.index(BITS)] = key.check & !0xffff | u64::from(value as u16);
    }
}
