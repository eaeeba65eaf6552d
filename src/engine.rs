//! One game, one player and their settings. Every dialect and the terminal game sit on this.

use std::time::Duration;

use crate::board::{Move, perft};
use crate::game::Game;
use crate::player::{Fault, Level, Player, Settings, SettingsError};
use crate::random::derive_seed;
use crate::search::{Choice, Limits, Stop};

/// A forced pass needs no thought, so under a time limit its score gets only this long.
const PASS_TIME: Duration = Duration::from_millis(1);

/// A game and the player that searches it. It does no I/O.
///
/// Searches block. To end one early, keep a clone of its [`Limits::stop`] on another thread.
///
/// ```
/// use reversi::{Engine, Level, Limits, Settings};
///
/// let mut engine = Engine::new(Level::Medium, Settings::default());
/// engine.game_mut().play("f5".parse()?)?;
/// let reply = engine.go(&Limits::default())?;
/// assert_eq!(engine.game().transcript(), format!("f5{}", reply.mv));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine {
    game: Game,
    player: Box<dyn Player>,
    /// `None` while the player is the user's own.
    level: Option<Level>,
    settings: Settings,
    /// Games and players begun since the seed was set: each gets chance of its own.
    games: u64,
    /// Whether the player has been told of the current game.
    player_ready: bool,
}

/// Why a search gave no move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EngineError {
    /// Neither side can move.
    #[error("the game is over")]
    GameOver,
    /// The player failed, which a level never does.
    #[error(transparent)]
    Fault(#[from] Fault),
}

impl Engine {
    /// An engine that plays at a level.
    pub fn new(level: Level, settings: Settings) -> Self {
        let mut engine = Self::with_player(level.player(&settings), settings);
        engine.level = Some(level);
        engine
    }

    /// An engine around any player.
    pub fn with_player(player: Box<dyn Player>, settings: Settings) -> Self {
        Self {
            game: Game::new(),
            player,
            level: None,
            settings,
            games: 0,
            player_ready: false,
        }
    }

    /// The game.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The game, to play moves in, undo or replace.
    pub fn game_mut(&mut self) -> &mut Game {
        &mut self.game
    }

    /// Starts again from the standard position, keeping the player and the settings.
    pub fn new_game(&mut self) {
        self.game = Game::new();
        self.retire_chance();
        self.rest();
    }

    /// Replaces the game, and has the player [forget](Player::forget) its earlier searches. Unlike
    /// [`new_game`](Self::new_game), it leaves chance to run on.
    pub fn set_game(&mut self, game: Game) {
        self.game = game;
        self.player.forget();
    }

    /// Ends any thinking that the player does between searches.
    pub fn rest(&mut self) {
        self.player.rest();
    }

    /// The level, unless the player is not one.
    pub fn level(&self) -> Option<Level> {
        self.level
    }

    /// The player's name.
    pub fn player_name(&self) -> String {
        self.player.name()
    }

    /// Replaces the player with a level, and keeps the game.
    pub fn set_level(&mut self, level: Level) {
        if self.level != Some(level) {
            self.level = Some(level);
            self.rebuild_player();
        }
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Replaces the settings and restarts all chance from their seed. Invalid ones change nothing.
    pub fn configure(&mut self, settings: Settings) -> Result<(), SettingsError> {
        settings.validate()?;
        self.settings = settings;
        self.rebuild_player();
        self.games = 0;
        Ok(())
    }

    fn rebuild_player(&mut self) {
        if let Some(level) = self.level {
            self.player = level.player(&self.settings);
        }
        self.retire_chance();
    }

    /// Moves on to the next seed, unless the player has not drawn on this one.
    fn retire_chance(&mut self) {
        self.games += u64::from(self.player_ready);
        self.player_ready = false;
    }

    /// Chooses a move for the side to move and plays it; a pass, when that is forced.
    pub fn go(&mut self, limits: &Limits) -> Result<Choice, EngineError> {
        let choice = self.choose(limits)?;
        let played = self.game.play(choice.mv);
        played.map_err(|cause| Fault::Illegal(cause.to_string()))?;
        Ok(choice)
    }

    /// Chooses as [`go`](Self::go) does, but plays nothing.
    pub fn choose(&mut self, limits: &Limits) -> Result<Choice, EngineError> {
        let position = self.game.position();
        if position.legal_moves().is_empty() {
            let mut limits = limits.clone();
            let timed = limits.clocks.take().is_some() || limits.movetime.is_some();
            if timed || (self.level == Some(Level::Max) && limits.is_open()) {
                limits.movetime = Some(PASS_TIME);
            }
            return Ok(self.hint(1, &limits, &mut |_| {})?.swap_remove(0));
        }
        self.prepare_player()?;
        let choice = self.player.choose(&self.game, limits)?;
        match position.play(choice.mv) {
            Ok(_) => Ok(choice),
            Err(cause) => Err(Fault::Illegal(cause.to_string()).into()),
        }
    }

    /// The best `count` moves, best first and never none; plays nothing. A search that deepens
    /// shows each finished depth to `progress`.
    pub fn hint(
        &mut self,
        count: usize,
        limits: &Limits,
        progress: &mut (dyn FnMut(&[Choice]) + Send),
    ) -> Result<Vec<Choice>, EngineError> {
        self.prepare_player()?;
        let ranked = rank(self.player.as_mut(), &self.game, count, limits, progress)?;
        if ranked.is_empty() {
            return Ok(vec![self.choose(limits)?]);
        }
        Ok(ranked)
    }

    /// The perfect move and the final margin, whatever the player; plays nothing. If it is stopped,
    /// it gives its best estimate, which is not [exact](Choice::is_exact).
    pub fn solve(&mut self, stop: &Stop) -> Result<Choice, EngineError> {
        let limits = Limits {
            stop: stop.clone(),
            depth: Some(60),
            ..Limits::default()
        };
        // A trained level is a solver already, and a second one would double the memory.
        let mut separate;
        let solver = if matches!(self.level, Some(Level::Trained(_) | Level::Max)) {
            &mut self.player
        } else {
            separate = Level::Max.player(&self.settings);
            &mut separate
        };
        let best = rank(solver.as_mut(), &self.game, 1, &limits, &mut |_| {})?.pop();
        best.ok_or(EngineError::GameOver)
    }

    /// The number of lines of play `depth` plies long, or `None` if it was stopped. A pass is a
    /// ply, and a finished game counts once.
    pub fn perft(&self, depth: u32, stop: &Stop) -> Option<u64> {
        let stopped = || stop.is_stopped();
        perft(self.game.position(), depth, self.settings.cpu, &stopped)
    }

    fn prepare_player(&mut self) -> Result<(), Fault> {
        if !self.player_ready {
            let seed = derive_seed(self.settings.seed, self.games);
            self.player.new_game(seed)?;
            self.player_ready = true;
        }
        Ok(())
    }
}

/// [`Player::rank`] for any position: a forced pass is worth what the reply to it is, negated.
fn rank(
    player: &mut dyn Player,
    game: &Game,
    count: usize,
    limits: &Limits,
    progress: &mut (dyn FnMut(&[Choice]) + Send),
) -> Result<Vec<Choice>, EngineError> {
    if !game.position().legal_moves().is_empty() {
        return Ok(player.rank(game, count.max(1), limits, progress));
    }
    let mut passed = game.clone();
    passed.play(Move::Pass).map_err(|_| EngineError::GameOver)?;
    let as_pass = |replies: &[Choice]| vec![Choice::pass_before(replies)];
    let mut report = |replies: &[Choice]| progress(&as_pass(replies));
    Ok(as_pass(&player.rank(&passed, 1, limits, &mut report)))
}
