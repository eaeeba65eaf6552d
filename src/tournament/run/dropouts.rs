//! The players that cannot start or never answer. Waiting for one in each of its games would hold
//! up everyone else, so it drops out, and forfeits them at once.

use super::game::PlayedGame;
use super::referee::Forfeit;
use crate::board::{Color, Game};
use crate::engine::{Fault, Player};
use crate::search::{Choice, Limits};
use crate::tournament::external::StartError;

/// A player that has lost this many games on time without making a move is not going to answer.
const MAX_SILENT_GAMES: u32 = 3;

#[derive(Clone)]
pub(super) enum Dropout {
    /// It failed before the first game, so its games are not begun.
    Absent(StartError),
    /// It dropped out on the way. Its games go on until its first turn, as they did before, so
    /// their results do not depend on when it dropped out.
    Silent(StartError),
}

/// Whether a player has dropped out, or is about to.
#[derive(Clone, Default)]
pub(super) struct Attendance {
    pub dropout: Option<Dropout>,
    has_answered: bool,
    silent_games: u32,
}

impl Attendance {
    /// Counts a game, and returns the player's fault if this game shows that it never answers.
    pub fn count<'a>(&mut self, played: &'a PlayedGame, color: Color) -> Option<&'a Fault> {
        self.has_answered |= played.conduct[color as usize].has_answered;
        let Forfeit { loser, fault } = played.forfeit.as_ref()?;
        let is_silent = *loser == color && matches!(fault, Fault::Timeout(_)) && !self.has_answered;
        self.silent_games += u32::from(is_silent);
        (is_silent && self.silent_games == MAX_SILENT_GAMES).then_some(fault)
    }
}

/// Takes the place of a silent player, and runs out of time at once.
impl Player for StartError {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn choose(&mut self, _: &Game, _: &Limits) -> Result<Choice, Fault> {
        Err(self.cause.clone())
    }
}

impl PlayedGame {
    /// Awards the game unplayed if a player is absent, and says whether one was. If both are, Black
    /// loses, so that a pair of games is shared.
    pub(super) fn award_walkover(&mut self, dropouts: &[Option<Dropout>; 2]) -> bool {
        let (loser, failure) = match dropouts {
            [Some(Dropout::Absent(failure)), _] => (Color::Black, failure),
            [_, Some(Dropout::Absent(failure))] => (Color::White, failure),
            _ => return false,
        };
        let fault = failure.cause.clone();
        self.set_forfeit(Forfeit { loser, fault }, failure.last_lines.clone());
        if let Some(cause) = &mut self.record.cause
            && !matches!(failure.cause, Fault::Timeout(_))
        {
            cause.insert_str(0, "could not start: ");
        }
        self.is_walkover = true;
        true
    }
}
