//! Discs that can never be turned. Their number bounds the final score.

use std::sync::LazyLock;

use super::Discs;
use super::lines::{byte_column, column_byte, line_flips};

/// The 36 squares that are not on an edge.
const INTERIOR: u64 = 0x007e_7e7e_7e7e_7e00;

/// For every state of an edge, the discs that no order of moves along it can turn.
pub(crate) struct Stability(Box<[[u8; 256]; 256]>);

impl Stability {
    pub fn get() -> &'static Self {
        static TABLE: LazyLock<Stability> = LazyLock::new(Stability::build);
        &TABLE
    }

    /// Works from full edges to empty ones: a disc is stable if it survives every next move and is
    /// stable after it. Either side may fill any gap, since a move can be legal in another direction.
    fn build() -> Self {
        let mut table: Box<[[u8; 256]; 256]> = bytemuck::zeroed_box();
        for filled in (0..=u8::MAX).rev() {
            for own in (0..=filled).filter(|own| own & !filled == 0) {
                let opp = filled ^ own;
                let mut stable = own;
                for place in (0..8).filter(|place| filled >> place & 1 == 0) {
                    let (won, lost) = (line_flips(own, opp, place), line_flips(opp, own, place));
                    stable &= table[usize::from(own | won | 1 << place)][usize::from(opp ^ won)];
                    stable &= table[usize::from(own ^ lost)][usize::from(opp | lost | 1 << place)];
                }
                table[usize::from(own)][usize::from(opp)] = stable;
            }
        }
        Self(table)
    }

    /// The stable discs of the side to move on the four edges.
    #[inline(always)]
    pub fn edges(&self, Discs { own, opp }: Discs) -> u64 {
        let edge = |own: u8, opp: u8| self.0[usize::from(own)][usize::from(opp)];
        let row = |shift: u32| u64::from(edge((own >> shift) as u8, (opp >> shift) as u8)) << shift;
        let column = |n: usize| byte_column(edge(column_byte(own, n), column_byte(opp, n))) << n;
        row(0) | row(56) | column(0) | column(7)
    }

    /// Stable discs of the side to move: never one too many, though it can miss some. Inside the
    /// edges a disc is stable if each of its four lines is full or has a stable neighbour on it.
    #[inline(always)]
    pub fn discs(&self, discs: Discs) -> u64 {
        let [rows, columns, falling, rising] = full_lines(discs.own | discs.opp);
        let inside = discs.own & INTERIOR;
        let mut stable = self.edges(discs) | (inside & rows & columns & falling & rising);
        loop {
            let held = |step: u32, full: u64| (stable << step) | (stable >> step) | full;
            let all = held(1, rows) & held(8, columns) & held(9, falling) & held(7, rising);
            let grown = stable | (inside & all);
            if grown == stable {
                return stable;
            }
            stable = grown;
        }
    }
}

/// The squares whose row, column, falling diagonal and rising diagonal have no gap.
#[inline(always)]
fn full_lines(filled: u64) -> [u64; 4] {
    let mut rows = filled & (filled >> 4);
    rows &= rows >> 2;
    rows &= rows >> 1;
    let mut columns = filled & filled.rotate_right(8);
    columns &= columns.rotate_right(16);
    columns &= columns.rotate_right(32);

    // Gaps spread along the diagonals by 1, 2 and 4 steps; the masks stop them at the sides.
    let [mut falling, mut rising] = [!filled; 2];
    for (steps, left) in [
        (1, 0x7f7f_7f7f_7f7f_7f7f_u64),
        (2, 0x3f3f_3f3f_3f3f_3f3f),
        (4, 0x0f0f_0f0f_0f0f_0f0f),
    ] {
        let right = left << steps;
        falling |= ((falling << (9 * steps)) & right) | ((falling >> (9 * steps)) & left);
        rising |= ((rising << (7 * steps)) & left) | ((rising >> (7 * steps)) & right);
    }
    [
        (rows & 0x0101_0101_0101_0101) * 0xff,
        columns,
        !falling,
        !rising,
    ]
}
