//! The [`Player`] trait, and the levels that implement it.

mod casual;
mod depth;
mod level;
mod searching;
pub(crate) mod setting;
mod settings;
mod skill;
mod table;
mod with_book;

use self::casual::CasualPlayer;
pub(crate) use self::depth::{PERFECT, solves};
pub use self::level::Level;
pub(crate) use self::searching::MAX_MOVETIME;
use self::searching::SearchPlayer;
pub(crate) use self::setting::{Setting, ValueError, switch, whole_number};
pub use self::settings::{Settings, SettingsError};
use self::skill::SkillPlayer;
use self::table::TablePlayer;
use self::with_book::WithBook;
use crate::board::{Game, Move, Position};
use crate::search::{Choice, Limits};

/// A callback that gets the best moves so far, best first.
pub(crate) type Progress<'a> = &'a mut (dyn FnMut(&[Choice]) + Send);

/// Anything that can choose a move: a level, an external engine, or a type of your own.
///
/// ```
/// use reversi::{Choice, Fault, Game, Limits, Player};
///
/// /// Turns as few discs as it can.
/// struct Modest;
///
/// impl Player for Modest {
///     fn name(&self) -> String {
///         "modest".into()
///     }
///
///     fn choose(&mut self, game: &Game, _: &Limits) -> Result<Choice, Fault> {
///         let position = game.position();
///         let moves = position.legal_moves().iter();
///         let quietest = moves.min_by_key(|&square| position.flips(square).len());
///         quietest.map(Choice::from).ok_or(Fault::Resign)
///     }
/// }
///
/// assert_eq!(Modest.choose(&Game::new(), &Limits::default())?.mv.to_string(), "d3");
/// # Ok::<(), Fault>(())
/// ```
pub trait Player: Send {
    /// The name to show in results and GUIs.
    fn name(&self) -> String;

    /// Called before each game. A player that uses random numbers should seed them from `seed`, so
    /// that matches can be repeated.
    fn new_game(&mut self, seed: u64) -> Result<(), Fault> {
        let _ = seed;
        Ok(())
    }

    /// Chooses a move. It is called only when the side to move can place a disc: forced passes
    /// are played for it. A long search should watch `limits.stop`.
    fn choose(&mut self, game: &Game, limits: &Limits) -> Result<Choice, Fault>;

    /// Chooses as [`choose`](Self::choose) does, and shows each finished depth to `progress`. The
    /// default shows nothing.
    fn choose_with_progress(
        &mut self,
        game: &Game,
        limits: &Limits,
        progress: &mut (dyn FnMut(&[Choice]) + Send),
    ) -> Result<Choice, Fault> {
        let _ = progress;
        self.choose(game, limits)
    }

    /// Scores the best `count` moves, best first, and shows each finished depth to `progress`. It
    /// is called under the same condition as [`choose`](Self::choose), and should not be random.
    /// The default gives no moves, which means that the player cannot rank them.
    fn rank(
        &mut self,
        game: &Game,
        count: usize,
        limits: &Limits,
        progress: &mut (dyn FnMut(&[Choice]) + Send),
    ) -> Vec<Choice> {
        let _ = (game, count, limits, progress);
        Vec::new()
    }

    /// Called when the position is replaced by an unrelated one. A player that learns from its
    /// searches should drop what it has learnt, so that its answers do not depend on their order.
    fn forget(&mut self) {}

    /// Called when its engine's settings change. A random player should reseed itself from them.
    fn configure(&mut self, settings: &Settings) {
        let _ = settings;
    }

    /// Asks a player that thinks between its moves to stop until it is next called.
    fn rest(&mut self) {}
}

impl Level {
    /// A player of this level.
    pub fn player(self, settings: &Settings) -> Box<dyn Player> {
        let player: Box<dyn Player> = match self {
            Self::Random | Self::Easy | Self::Medium => {
                Box::new(CasualPlayer::new(self, settings.cpu, settings.seed))
            }
            Self::Minmax | Self::Negamax | Self::Alphabeta => Box::new(TablePlayer::new(self)),
            Self::Hard | Self::Trained(_) | Self::Max => {
                Box::new(SearchPlayer::new(self, settings))
            }
            Self::Skill(skill) => Box::new(SkillPlayer::new(skill, settings)),
        };
        Box::new(WithBook::new(self, settings, player))
    }
}

/// Why a player gave no legal move. In a match it forfeits the game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// It died, or broke its protocol.
    #[error("{0}")]
    Crash(String),
    /// It did not answer in time.
    #[error("{0}")]
    Timeout(String),
    /// It answered with a move that the rules forbid, or refused a legal one.
    #[error("{0}")]
    Illegal(String),
    /// It gave up.
    #[error("resigned")]
    Resign,
}

/// Turns an illegal move into a fault.
#[cfg_attr(not(feature = "matches"), expect(dead_code))]
pub(crate) fn check_move(position: Position, mv: Move) -> Result<(), Fault> {
    let played = position.play(mv).map(drop);
    played.map_err(|cause| Fault::Illegal(format!("played {mv}, but {cause}")))
}

/// The best `count` of some scored moves, best first; ties keep their order.
fn best_first(mut choices: Vec<Choice>, count: usize) -> Vec<Choice> {
    let value = |choice: &Choice| choice.score.map_or(0.0, crate::board::Score::value);
    choices.sort_by(|a, b| value(b).total_cmp(&value(a)));
    choices.truncate(count);
    choices
}
