//! Search windows, node types, and the best move at a node.

use std::ops::Neg;

use crate::board::Square;

/// Beyond any value, and still an `i16`.
pub(super) const INFINITY: i32 = 30_000;

/// The values that matter to a search lie strictly between `alpha` and `beta`. A result outside is
/// a bound on the true value.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    pub const ALL: Self = Self::new(-INFINITY, INFINITY);

    #[inline(always)]
    pub const fn new(alpha: i32, beta: i32) -> Self {
        Self { alpha, beta }
    }

    /// Asks only whether the value is above `alpha`.
    #[inline(always)]
    pub const fn above(alpha: i32) -> Self {
        Self::new(alpha, alpha + 1)
    }

    #[inline(always)]
    pub const fn is_null(self) -> bool {
        self.beta == self.alpha + 1
    }

    /// Returns the window with `alpha` raised to at least `value`.
    #[inline(always)]
    pub fn raised(self, value: i32) -> Self {
        Self::new(self.alpha.max(value), self.beta)
    }
}

impl Neg for Window {
    type Output = Self;

    /// The same window as the other side sees it.
    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.beta, -self.alpha)
    }
}

/// The best move so far at a node.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Best {
    pub value: i32,
    pub square: Option<Square>,
}

impl Best {
    pub const NONE: Self = Self::without_move(-INFINITY);

    #[inline(always)]
    pub const fn without_move(value: i32) -> Self {
        Self {
            value,
            square: None,
        }
    }

    #[inline(always)]
    pub fn offer(&mut self, square: Square, value: i32) {
        if value > self.value {
            (self.value, self.square) = (value, Some(square));
        }
    }
}

/// What a node is expected to be, in Knuth and Moore's three kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NodeType {
    /// On the principal variation: its value is wanted, and not only a bound.
    Pv,
    /// One move will reach `beta`.
    Cut,
    /// No move will, so all must be searched.
    All,
}

impl NodeType {
    /// What a child is expected to be when it is searched with a null window.
    #[inline(always)]
    pub fn scouted_child(self) -> Self {
        match self {
            Self::Cut => Self::All,
            Self::Pv | Self::All => Self::Cut,
        }
    }
}
