//! How far a deep search's value strays from a shallow one's, which Multi-ProbCut bets on.

/// The standard deviation of that difference, in sixteenths of a disc, as a weighted sum of terms.
/// It uses only exactly rounded arithmetic, so it is the same on every machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Spread(pub [f32; Spread::TERMS]);

#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Spreads {
    /// Between two depths of the midgame search.
    pub midgame: Spread,
    /// Between a depth of the midgame search and the exact score.
    pub endgame: Spread,
}

impl Spread {
    pub const TERMS: usize = 6;
    /// Half a disc and 16 discs: a fit that leaves this range has been stretched too far.
    const RANGE: (i32, i32) = (8, 256);

    /// Square roots, because each further ply tells less than the one before. They also keep the
    /// sum tame at depths too costly to measure.
    #[inline(always)]
    pub fn midgame_terms(empties: u32, shallow: u32, deep: u32) -> [f32; Self::TERMS] {
        let stage = empties as f32 / 32.0;
        let (shallow, gap) = (
            (shallow.min(8) as f32).sqrt(),
            ((deep - shallow).min(12) as f32).sqrt(),
        );
        [1.0, stage, stage * stage, shallow, gap, gap * stage]
    }

    #[inline(always)]
    pub fn endgame_terms(empties: u32, shallow: u32) -> [f32; Self::TERMS] {
        let (stage, shallow) = ((empties.min(26) as f32).sqrt(), shallow.min(10) as f32);
        [1.0, stage, shallow, shallow.sqrt(), 0.0, 0.0]
    }

    #[inline(always)]
    pub fn at(&self, terms: [f32; Self::TERMS]) -> i32 {
        let sum: f32 = self
            .0
            .iter()
            .zip(terms)
            .map(|(weight, term)| weight * term)
            .sum();
        (sum as i32).clamp(Self::RANGE.0, Self::RANGE.1)
    }
}
