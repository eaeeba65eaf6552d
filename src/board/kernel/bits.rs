//! Sets of squares, one or several side by side, so that a formula can be written once for both.

use std::ops::{BitAnd, BitOr, Not};

const COLUMN_A: u64 = 0x0101_0101_0101_0101;

pub(crate) trait Bits:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self>
{
    /// These squares in every lane.
    fn splat(self, squares: u64) -> Self;

    fn up<const STEP: i32>(self) -> Self;

    fn down<const STEP: i32>(self) -> Self;

    /// Each set's squares times its weight, added up. No row's share may exceed 255.
    fn tally<const N: usize>(terms: [(Self, u8); N]) -> Self;

    /// `amount` where the set is not empty, and otherwise 0.
    fn if_any(self, amount: u64) -> Self;

    fn plus(self, other: Self) -> Self;

    fn minus(self, other: Self) -> Self;

    #[inline(always)]
    fn within(self, squares: u64) -> Self {
        self & self.splat(squares)
    }

    /// The squares that touch one of these.
    #[inline(always)]
    fn neighbours(self) -> Self {
        let beside = self.up::<1>().within(!COLUMN_A) | self.down::<1>().within(!(COLUMN_A << 7));
        let wide = self | beside;
        beside | wide.up::<8>() | wide.down::<8>()
    }

    /// The squares just past each run of `opp` that starts at `self`, upwards along one direction.
    #[cfg(any(target_arch = "x86_64", target_feature = "simd128"))]
    #[inline(always)]
    fn ends_up<const STEP: i32, const DOUBLE: i32>(self, opp: Self) -> Self {
        // Along a row, a carry runs through the discs.
        if STEP == 1 {
            return opp.plus(opp & self.up::<1>());
        }
        let pairs = opp & opp.up::<STEP>();
        let mut reached = (opp & self.up::<STEP>()) | (pairs & self.up::<DOUBLE>());
        for _ in 0..2 {
            reached = reached | (pairs & reached.up::<DOUBLE>());
        }
        reached.up::<STEP>()
    }

    /// The same both ways.
    #[cfg(any(target_arch = "x86_64", target_feature = "simd128"))]
    #[inline(always)]
    fn run_ends<const STEP: i32, const DOUBLE: i32>(self, opp: Self) -> Self {
        let pairs = (opp & opp.up::<STEP>()).down::<STEP>();
        let mut reached = (opp & self.down::<STEP>()) | (pairs & self.down::<DOUBLE>());
        for _ in 0..2 {
            reached = reached | (pairs & reached.down::<DOUBLE>());
        }
        self.ends_up::<STEP, DOUBLE>(opp) | reached.down::<STEP>()
    }

    /// Where these discs may play against `opp`.
    #[cfg(any(target_arch = "x86_64", target_feature = "simd128"))]
    #[inline(always)]
    fn moves(self, opp: Self) -> Self {
        let inner = opp.within(super::rays::INNER[0]);
        let straight = self.run_ends::<1, 2>(inner) | self.run_ends::<8, 16>(opp);
        let slanted = self.run_ends::<7, 14>(inner) | self.run_ends::<9, 18>(inner);
        (straight | slanted) & !(self | opp)
    }
}

impl Bits for u64 {
    #[inline(always)]
    fn splat(self, squares: u64) -> Self {
        squares
    }

    #[inline(always)]
    fn up<const STEP: i32>(self) -> Self {
        self << STEP
    }

    #[inline(always)]
    fn down<const STEP: i32>(self) -> Self {
        self >> STEP
    }

    #[inline(always)]
    fn tally<const N: usize>(terms: [(Self, u8); N]) -> Self {
        let mut sum = 0;
        for (squares, weight) in terms {
            sum += u64::from(squares.count_ones()) * u64::from(weight);
        }
        sum
    }

    #[inline(always)]
    fn if_any(self, amount: u64) -> Self {
        if self != 0 { amount } else { 0 }
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        self - other
    }
}
