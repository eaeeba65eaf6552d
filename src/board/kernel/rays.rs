//! The lines that run out from each square.

/// The squares in each direction from one square, which is itself left out.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Rays {
    /// Towards higher indexes: east, south, south-east and south-west.
    pub up: [u64; 4],
    /// The opposite directions.
    pub down: [u64; 4],
}

/// How far the index moves with one step along each of the `up` rays.
pub(super) const STEPS: [u64; 4] = [1, 8, 9, 7];

/// For each of the [`STEPS`], the squares from which a run of discs cannot wrap round a side.
pub(super) const INNER: [u64; 4] = {
    let columns_b_to_g = 0x7e7e_7e7e_7e7e_7e7e;
    [columns_b_to_g, u64::MAX, columns_b_to_g, columns_b_to_g]
};

pub(super) static RAYS: [Rays; 64] = {
    const DIRECTIONS: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];
    let mut table = [Rays {
        up: [0; 4],
        down: [0; 4],
    }; 64];
    let mut n = 0;
    while n < 64 * 4 {
        let (square, direction) = (n / 4, n % 4);
        let (dx, dy) = DIRECTIONS[direction];
        table[square].up[direction] = ray(square as i32, dx, dy);
        table[square].down[direction] = ray(square as i32, -dx, -dy);
        n += 1;
    }
    table
};

#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct TurnedRays(pub [[u64; 2]; 4]);

/// Each ray up, beside the opposite one on the board turned half round.
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
pub(super) static RAYS_AND_TURNED: [TurnedRays; 64] = {
    let mut table = [TurnedRays([[0; 2]; 4]); 64];
    let mut n = 0;
    while n < 64 * 4 {
        let (rays, direction) = (RAYS[n / 4], n % 4);
        table[n / 4].0[direction] = [rays.up[direction], rays.down[direction].reverse_bits()];
        n += 1;
    }
    table
};

const fn ray(square: i32, dx: i32, dy: i32) -> u64 {
    let (mut x, mut y) = (square % 8 + dx, square / 8 + dy);
    let mut bits = 0;
    while 0 <= x && x < 8 && 0 <= y && y < 8 {
        bits |= 1 << (y * 8 + x);
        x += dx;
        y += dy;
    }
    bits
}
