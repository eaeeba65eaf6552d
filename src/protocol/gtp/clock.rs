//! GTP's clocks: main time, then periods in which a number of stones must be played.

use std::time::Duration;

use crate::board::Color;
use crate::search::{Clock, Clocks};

/// The arguments of `time_settings`.
#[derive(Clone, Copy, Default)]
pub(super) struct TimeSettings {
    pub main: Duration,
    pub period: Duration,
    pub stones: u32,
}

impl TimeSettings {
    /// A period with no stones is GTP's "no limit", and some programs send three zeros for that.
    fn is_timed(self) -> bool {
        match self.period.is_zero() {
            true => !self.main.is_zero(),
            false => self.stones > 0,
        }
    }

    fn has_periods(self) -> bool {
        !self.period.is_zero() && self.stones > 0
    }
}

/// What a side has left: time, and the stones to play in it, of which there are none in main time.
#[derive(Clone, Copy)]
struct Left {
    time: Duration,
    stones: u32,
}

/// Keeps both clocks, since not every program sends `time_left`.
#[derive(Default)]
pub(super) struct GameClocks {
    settings: TimeSettings,
    /// The time that Black and White have left, or `None` without a clock.
    left: [Option<Left>; 2],
}

impl GameClocks {
    pub fn new(settings: TimeSettings) -> Self {
        let mut clocks = Self {
            settings,
            left: [None; 2],
        };
        clocks.restart();
        clocks
    }

    pub fn restart(&mut self) {
        self.left = [None; 2];
        if self.settings.is_timed() {
            self.set(Color::Black, self.settings.main, 0);
            self.set(Color::White, self.settings.main, 0);
        }
    }

    pub fn set(&mut self, color: Color, time: Duration, stones: u32) {
        let is_unlimited = !self.settings.period.is_zero() && self.settings.stones == 0;
        let left = match time.is_zero() && stones == 0 && self.settings.has_periods() {
            true => self.new_period(),
            false => Left { time, stones },
        };
        self.left[color as usize] = (!is_unlimited).then_some(left);
    }

    /// Accounts for a move that took this long.
    pub fn spend(&mut self, color: Color, spent: Duration) {
        let Some(mut left) = self.left[color as usize] else {
            return;
        };
        let mut spent = spent;
        if left.stones == 0 && spent >= left.time && self.settings.has_periods() {
            spent -= left.time;
            left = self.new_period();
        }
        self.left[color as usize] = Some(match left.stones {
            1 if self.settings.has_periods() => self.new_period(),
            stones => Left {
                time: left.time.saturating_sub(spent),
                stones: stones.saturating_sub(1),
            },
        });
    }

    fn new_period(&self) -> Left {
        Left {
            time: self.settings.period,
            stones: self.settings.stones,
        }
    }

    /// The clocks for a move by this side, if it has one.
    pub fn clocks(&self, color: Color) -> Option<Clocks> {
        let own = self.clock(self.left[color as usize]?);
        let [black, white] = self.left.map(|left| left.map_or(own, |it| self.clock(it)));
        Some(Clocks { black, white })
    }

    fn clock(&self, left: Left) -> Clock {
        // In main time, every move can count on its share of a period as well.
        let share = match left.stones == 0 && self.settings.has_periods() {
            true => self.settings.period / self.settings.stones,
            false => Duration::ZERO,
        };
        let mut clock = Clock::new(left.time + share, share);
        clock.moves_to_go = Some(left.stones).filter(|&stones| stones > 0);
        clock
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clocks(main: u64, period: u64, stones: u32) -> GameClocks {
        GameClocks::new(TimeSettings {
            main: Duration::from_secs(main),
            period: Duration::from_secs(period),
            stones,
        })
    }

    fn blacks(clocks: &GameClocks) -> Option<(u64, Option<u32>)> {
        let clock = clocks.clocks(Color::Black)?.black;
        Some((clock.remaining.as_secs(), clock.moves_to_go))
    }

    #[test]
    fn a_period_without_stones_means_no_clock() {
        let mut unlimited = clocks(0, 1, 0);
        unlimited.set(Color::Black, Duration::ZERO, 0);
        assert_eq!(blacks(&unlimited), None);
        assert_eq!(blacks(&clocks(0, 0, 0)), None);
    }

    #[test]
    fn main_time_runs_down_without_time_left_and_restarts_with_the_game() {
        let mut sudden_death = clocks(60, 0, 0);
        sudden_death.spend(Color::Black, Duration::from_secs(15));
        assert_eq!(blacks(&sudden_death), Some((45, None)));
        sudden_death.restart();
        assert_eq!(blacks(&sudden_death), Some((60, None)));
    }

    #[test]
    fn periods_follow_main_time_and_renew() {
        let mut canadian = clocks(10, 20, 2);
        canadian.spend(Color::Black, Duration::from_secs(13));
        assert_eq!(blacks(&canadian), Some((17, Some(1))));
        canadian.spend(Color::Black, Duration::from_secs(5));
        assert_eq!(blacks(&canadian), Some((20, Some(2))));
    }
}
