use std::fmt;
use std::ops::Neg;

/// What a position or a move is worth to the side to move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum Score {
    /// The final margin with perfect play, proven.
    Exact(i32),
    /// An estimate of the final margin, in discs.
    Discs(f32),
    /// A value on a player's own scale, where more is better.
    Points(i32),
}

impl Score {
    /// The number, whatever its unit.
    pub fn value(self) -> f32 {
        match self {
            Self::Exact(n) | Self::Points(n) => n as f32,
            Self::Discs(discs) => discs,
        }
    }

    /// The score in discs, unless it is in points.
    pub fn discs(self) -> Option<f32> {
        (!matches!(self, Self::Points(_))).then(|| self.value())
    }

    /// Whether the score is proven.
    pub fn is_exact(self) -> bool {
        matches!(self, Self::Exact(_))
    }
}

impl Neg for Score {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::Exact(margin) => Self::Exact(-margin),
            // A subtraction, so that an even position is never printed as -0.00.
            Self::Discs(discs) => Self::Discs(0.0 - discs),
            Self::Points(points) => Self::Points(-points),
        }
    }
}

impl fmt::Display for Score {
    /// `+2` when exact, `+1.75` for an estimate, `+120 points`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self {
            Self::Exact(margin) => format!("{margin:+}"),
            Self::Discs(discs) => format!("{discs:+.2}"),
            Self::Points(points) => format!("{points:+} points"),
        })
    }
}
