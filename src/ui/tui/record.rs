//! What a person has achieved against one level.

use serde::{Deserialize, Serialize};

use crate::engine::Level;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct PlayerRecord {
    /// The largest winning margin; 0 before the first win.
    pub best: u8,
    /// Wins since the last game that was not one.
    pub streak: u32,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
}

impl PlayerRecord {
    /// The score of a game that was given up.
    pub const ABANDONED: i32 = -64;

    /// Counts a game that ended with this score for the person.
    pub fn add(&mut self, score: i32) {
        let count = match score {
            1.. => &mut self.wins,
            0 => &mut self.draws,
            _ => &mut self.losses,
        };
        *count = count.saturating_add(1);
        self.streak = match score {
            1.. => self.streak.saturating_add(1),
            _ => 0,
        };
        self.best = self.best.max(score.clamp(0, 64) as u8);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub(super) enum Title {
    Expert,
    Pro,
}

impl Title {
    /// A level's titles, each with the margin that earns it, lowest first.
    fn ladder(level: Level) -> &'static [(Self, i32)] {
        match level {
            Level::Medium => &[(Self::Expert, 12), (Self::Pro, 36)],
            Level::Hard => &[(Self::Expert, 6), (Self::Pro, 24)],
            _ => &[],
        }
    }

    /// The highest title that a win by this margin earns.
    pub fn earned(level: Level, margin: i32) -> Option<Self> {
        let reached = Self::ladder(level).iter().rfind(|step| step.1 <= margin);
        reached.map(|step| step.0)
    }

    /// The lowest title that this margin falls short of, and the margin that it takes.
    pub fn next(level: Level, margin: i32) -> Option<(Self, i32)> {
        let mut steps = Self::ladder(level).iter().copied();
        steps.find(|step| step.1 > margin)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_win_scores_and_anything_else_ends_the_streak() {
        let mut record = PlayerRecord::default();
        let steps = [(-8, 0, 0), (10, 10, 1), (4, 10, 2), (0, 10, 0), (12, 12, 1)];
        for (score, best, streak) in steps {
            record.add(score);
            assert_eq!((record.best, record.streak), (best, streak), "{score}");
        }
        record.add(PlayerRecord::ABANDONED);
        assert_eq!((record.best, record.streak), (12, 0));
        assert_eq!((record.wins, record.draws, record.losses), (3, 1, 2));
    }

    #[test]
    fn titles_begin_at_their_margins() {
        for (level, expert, pro) in [(Level::Medium, 12, 36), (Level::Hard, 6, 24)] {
            let earned = [expert - 1, expert, pro - 1, pro].map(|n| Title::earned(level, n));
            let (expert_title, pro_title) = (Some(Title::Expert), Some(Title::Pro));
            assert_eq!(earned, [None, expert_title, expert_title, pro_title]);
            assert_eq!(Title::next(level, expert), Some((Title::Pro, pro)));
            assert_eq!(Title::next(level, pro), None);
        }
        assert_eq!(Title::earned(Level::Easy, 64), None);
    }
}
