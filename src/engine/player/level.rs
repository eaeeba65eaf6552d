use std::fmt;
use std::str::FromStr;

use crate::board::ParseError;

/// A built-in player.
///
/// ```
/// use reversi::{Game, Level, Limits, Settings};
///
/// let level: Level = "hard".parse()?;
/// let mut player = level.player(&Settings::default());
/// let choice = player.choose(&Game::new(), &Limits::default())?;
/// assert!(Game::new().play(choice.mv).is_ok());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Level {
    /// Any legal move.
    Random,
    /// A random move three times in ten, and otherwise the one that turns the most discs.
    Easy,
    /// Two plies over Hard's values, with some noise.
    Medium,
    /// Seven plies, and perfect play from 14 empty squares.
    #[default]
    Hard,
    /// Three plies over a table of squares.
    Minmax,
    /// As `Minmax`, except that it likes having no move after a reply.
    Negamax,
    /// As `Minmax`, except that it ignores replies that leave it no move.
    Alphabeta,
    /// The trained evaluation at a depth from 1 to 60, where 60 is perfect play. A number outside
    /// that range plays as the nearest one inside.
    Trained(u8),
    /// The trained evaluation, as deep as the clock allows; one second a move without a clock.
    Max,
    /// A skill level from 1 to 20 for human opponents, from below `Easy` to above level 6. Its
    /// games vary. A number outside that range plays as the nearest one inside.
    Skill(u8),
}

const NAMES: [(&str, Level); 8] = [
    ("random", Level::Random),
    ("easy", Level::Easy),
    ("medium", Level::Medium),
    ("hard", Level::Hard),
    ("minmax", Level::Minmax),
    ("negamax", Level::Negamax),
    ("alphabeta", Level::Alphabeta),
    ("max", Level::Max),
];

impl Level {
    pub(crate) const MAX_SKILL: u8 = 20;

    /// The level that scores moves in discs for this one: itself for `1` to `60` and `max`, and
    /// level 8 for the others, which count in points or are weak on purpose.
    #[must_use]
    pub fn judge(self) -> Self {
        if self.is_trained() {
            self
        } else {
            Self::Trained(8)
        }
    }

    /// Whether it is `1` to `60` or `max`, which differ only in how far they search.
    pub(crate) fn is_trained(self) -> bool {
        matches!(self, Self::Trained(_) | Self::Max)
    }

    #[cfg(any(feature = "matches", feature = "worker"))]
    pub(crate) fn uses_weights(self) -> bool {
        self.is_trained() || matches!(self, Self::Skill(_))
    }

    /// Whether chance is part of its play, so that its games from one position differ.
    #[cfg(feature = "matches")]
    pub(crate) fn is_random(self) -> bool {
        matches!(
            self,
            Self::Random | Self::Easy | Self::Medium | Self::Skill(_)
        )
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::Trained(depth) = *self {
            return depth.clamp(1, 60).fmt(f);
        }
        if let Self::Skill(skill) = *self {
            return f.pad(&format!("skill-{}", skill.clamp(1, Self::MAX_SKILL)));
        }
        let named = NAMES.iter().find(|(_, level)| level == self);
        f.pad(named.ok_or(fmt::Error)?.0)
    }
}

impl FromStr for Level {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        if let Ok(depth @ 1..=60) = text.parse() {
            return Ok(Self::Trained(depth));
        }
        let skill = text
            .to_ascii_lowercase()
            .strip_prefix("skill-")
            .map(str::parse);
        if let Some(Ok(skill @ 1..=Self::MAX_SKILL)) = skill {
            return Ok(Self::Skill(skill));
        }
        let named = NAMES
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(text));
        let expected = "a level (easy, medium, hard, random, minmax, negamax, alphabeta, 1 to 60, max, skill-1 to skill-20)";
        named
            .map(|&(_, level)| level)
            .ok_or_else(|| ParseError::new(text, expected))
    }
}
