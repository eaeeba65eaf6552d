//! One game, one player and their settings. Every dialect and the terminal game sit on this.

pub(crate) mod analysis;
mod background;
pub(crate) mod balanced;
mod batch;
#[cfg(feature = "cli")]
pub(crate) mod bench;
pub(crate) mod book_search;
pub(crate) mod player;
pub(crate) mod practice;
mod time_limit;

use std::time::Duration;

pub use self::background::{Background, Pending};
pub use self::batch::Batch;
pub use self::player::{Fault, Level, Player, Settings, SettingsError};
use self::player::{MAX_MOVETIME, PERFECT, Progress, Setting};
pub(crate) use self::time_limit::TimeLimit;
use self::time_limit::Timekeeper;
use crate::board::{Bitboard, Game, IllegalMove, Move, Square, perft};
use crate::search::{Choice, Limits, Proof, Stop};
use crate::util::random::{Random, derive_seed};
use crate::util::time::Instant;

/// A forced pass needs no thought, so under a time limit its score gets only this long.
const PASS_TIME: Duration = Duration::from_millis(1);

/// A game and the player that searches it. It does no I/O.
///
/// Searches block. To end one early, keep a clone of its [`Limits::stop`] on another thread, or
/// put the engine in the [`Background`].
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
    /// The level that last gave a hint or solved in place of the player.
    judge: Option<(Level, Box<dyn Player>)>,
    /// `None` while the player is the user's own.
    level: Option<Level>,
    settings: Settings,
    /// The games and players begun since the seed was set. Each gets its own derived seed.
    games: u64,
    /// The generators that [`random`](Self::random) has given since the seed was set.
    picks: u64,
    /// Whether the player has been told of the current game.
    player_ready: bool,
    timekeeper: Timekeeper,
}

/// Why a search gave no move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EngineError {
    /// Neither side can move.
    #[error("the game is over")]
    GameOver,
    /// None of [`Limits::moves`] is legal.
    #[error("none of those moves is legal")]
    NoSuchMove,
    /// A move that was to be scored is not legal.
    #[error(transparent)]
    Illegal(IllegalMove),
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
            judge: None,
            level: None,
            settings,
            games: 0,
            picks: 0,
            player_ready: false,
            timekeeper: Timekeeper::default(),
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
        self.timekeeper.spent = Default::default();
        self.judge.iter_mut().for_each(|(_, judge)| judge.forget());
        self.advance_seed();
        self.rest();
    }

    /// Replaces the game, and has the player [forget](Player::forget) its earlier searches. Unlike
    /// [`new_game`](Self::new_game), it does not reseed the player.
    pub fn set_game(&mut self, game: Game) {
        self.game = game;
        self.player.forget();
        self.judge.iter_mut().for_each(|(_, judge)| judge.forget());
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
            (self.level, self.judge) = (Some(level), None);
            self.player = level.player(&self.settings);
            self.advance_seed();
        }
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Replaces the settings, and reseeds the player from them. Invalid settings change nothing.
    ///
    /// A level keeps its threads unless their number changes, and what its table holds unless the
    /// table's size, the weights or the seed do.
    pub fn configure(&mut self, settings: Settings) -> Result<(), SettingsError> {
        settings.validate()?;
        self.player_ready &= self.level.is_some() && settings.seed == self.settings.seed;
        (self.settings, self.games, self.picks) = (settings, 0, 0);
        let first_game = Settings {
            seed: derive_seed(self.settings.seed, 0),
            ..self.settings.clone()
        };
        self.player.configure(&first_game);
        self.judge
            .iter_mut()
            .for_each(|(_, judge)| judge.configure(&first_game));
        Ok(())
    }

    /// Changes one setting. After any seed, even the same one, the moves are a new engine's.
    pub(crate) fn set(&mut self, setting: Setting) -> Result<(), SettingsError> {
        self.configure(setting.applied_to(&self.settings))?;
        if matches!(setting, Setting::Seed(_)) {
            (self.player_ready, self.judge) = (false, None);
        }
        Ok(())
    }

    /// Limits the time of the searches that come with no such limit of their own.
    pub(crate) fn limit_time(&mut self, limit: TimeLimit) {
        self.timekeeper.limit = Some(limit);
    }

    /// Moves on to the next derived seed, unless the player has not used this one.
    fn advance_seed(&mut self) {
        self.games += u64::from(self.player_ready);
        self.player_ready = false;
    }

    /// Chooses a move for the side to move and plays it; a pass, when that is forced.
    pub fn go(&mut self, limits: &Limits) -> Result<Choice, EngineError> {
        let choice = self.choose(limits)?;
        self.play(choice)
    }

    /// Like [`go`](Self::go), but passes each finished iteration of the search to `progress`.
    pub fn go_with_progress(
        &mut self,
        limits: &Limits,
        progress: Progress,
    ) -> Result<Choice, EngineError> {
        let choice = self.choose_with_progress(limits, progress)?;
        self.play(choice)
    }

    fn play(&mut self, choice: Choice) -> Result<Choice, EngineError> {
        let played = self.game.play(choice.mv);
        played.map_err(|cause| Fault::Illegal(cause.to_string()))?;
        Ok(choice)
    }

    /// Chooses as [`go`](Self::go) does, but plays nothing.
    pub fn choose(&mut self, limits: &Limits) -> Result<Choice, EngineError> {
        self.choose_by(limits, |player, game, limits| player.choose(game, limits))
    }

    /// Like [`choose`](Self::choose), but passes each finished iteration to `progress`.
    pub fn choose_with_progress(
        &mut self,
        limits: &Limits,
        progress: Progress,
    ) -> Result<Choice, EngineError> {
        self.choose_by(limits, |player, game, limits| {
            player.choose_with_progress(game, limits, progress)
        })
    }

    fn choose_by(
        &mut self,
        limits: &Limits,
        choose: impl FnOnce(&mut dyn Player, &Game, &Limits) -> Result<Choice, Fault>,
    ) -> Result<Choice, EngineError> {
        let (position, mut limits) = (self.game.position(), self.timekeeper.applied_to(limits));
        if position.legal_moves().is_empty() {
            if limits.is_timed() || (self.level == Some(Level::Max) && limits.is_unset()) {
                (limits.movetime, limits.clocks) = (Some(PASS_TIME), None);
            }
            return Ok(self.hint(1, &limits, &mut |_| {})?.swap_remove(0));
        }
        self.prepare_player()?;
        let started = Instant::now();
        let choice = choose(self.player.as_mut(), &self.game, &limits)?;
        self.timekeeper.spent[position.turn() as usize] += started.elapsed();
        match position.play(choice.mv) {
            Ok(_) => Ok(choice),
            Err(cause) => Err(Fault::Illegal(cause.to_string()).into()),
        }
    }

    /// Returns the best `count` moves, best first and at least one, without playing any. Each
    /// finished iteration of the search is passed to `progress`.
    pub fn hint(
        &mut self,
        count: usize,
        limits: &Limits,
        progress: Progress,
    ) -> Result<Vec<Choice>, EngineError> {
        self.prepare_player()?;
        let limits = &self.timekeeper.applied_to(limits);
        let ranked = rank(self.player.as_mut(), &self.game, count, limits, progress)?;
        if ranked.is_empty() {
            return Ok(vec![self.choose(limits)?]);
        }
        Ok(ranked)
    }

    /// Like [`hint`](Self::hint), but another level does the search. The player's own moves stay as
    /// strong or as weak as they were.
    pub fn hint_by(
        &mut self,
        judge: Level,
        count: usize,
        limits: &Limits,
        progress: Progress,
    ) -> Result<Vec<Choice>, EngineError> {
        let mut limits = limits.clone();
        // A trained level can search as any other does, and a second one would double the memory.
        if judge.is_trained() && self.level.is_some_and(Level::is_trained) {
            match judge {
                Level::Trained(depth) if !limits.infinite => {
                    limits.depth.get_or_insert(depth.into())
                }
                _ => {
                    limits.movetime = limits
                        .movetime
                        .or(limits.is_unset().then_some(MAX_MOVETIME));
                    limits.depth.get_or_insert(PERFECT)
                }
            };
            return self.hint(count, &limits, progress);
        }
        let kept = self.judge.take().filter(|&(level, _)| level == judge);
        let kept = kept.unwrap_or_else(|| (judge, judge.player(&self.settings)));
        let (_, player) = self.judge.insert(kept);
        rank(player.as_mut(), &self.game, count, &limits, progress)
    }

    /// The perfect move and the final margin, whatever the player; plays nothing. If it is stopped,
    /// it gives its best estimate, which is not [exact](Choice::is_exact).
    pub fn solve(&mut self, stop: &Stop) -> Result<Choice, EngineError> {
        let limits = Limits::until(stop);
        Ok(self
            .prove(Proof::Margin, 1, &limits, &mut |_| {})?
            .swap_remove(0))
    }

    /// Solves for the best `count` moves, best first and never none. If it meets a limit first, it
    /// gives estimates, which have no [outcome](Choice::outcome).
    ///
    /// ```
    /// use reversi::{Engine, Game, Level, Limits, Outcome, Proof, Settings};
    ///
    /// let ending = "--XOOOOX-OOOOOX-XOXOOOX-XOOXXOXXOOOOXOX--OOXOXX---OXXXX---OOOOO- X";
    /// let mut engine = Engine::new(Level::Max, Settings::default());
    /// engine.set_game(Game::from_position(ending.parse()?));
    /// let best = engine.prove(Proof::Winner, 2, &Limits::default(), &mut |_| {})?;
    /// assert_eq!(best[0].outcome(), Some(Outcome::Win));
    /// assert_eq!(best[1].outcome(), Some(Outcome::Loss));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn prove(
        &mut self,
        proof: Proof,
        count: usize,
        limits: &Limits,
        progress: Progress,
    ) -> Result<Vec<Choice>, EngineError> {
        let limits = Limits {
            depth: limits.depth.or(Some(PERFECT)),
            proof: Some(proof),
            ..limits.clone()
        };
        self.hint_by(Level::Max, count, &limits, progress)
    }

    /// The number of lines of play `depth` plies long, or `None` if it was stopped. A pass is a
    /// ply, and a finished game counts once.
    pub fn perft(&self, depth: u32, stop: &Stop) -> Option<u64> {
        let stopped = || stop.is_stopped();
        perft(self.game.position(), depth, self.settings.cpu, &stopped)
    }

    /// Picks one of these squares at random, for a move that no player can evaluate.
    pub(crate) fn pick(&mut self, squares: Bitboard) -> Option<Square> {
        self.random().pick(squares)
    }

    /// A new generator, which depends on the seed and leaves the player's own alone.
    pub(crate) fn random(&mut self) -> Random {
        self.picks += 1;
        Random::new(derive_seed(!self.settings.seed, self.picks))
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
    progress: Progress,
) -> Result<Vec<Choice>, EngineError> {
    let legal = game.position().legal_moves();
    if !legal.is_empty() {
        return match limits.moves {
            Some(chosen) => {
                rank_among(player, game, chosen & legal, count.max(1), limits, progress)
            }
            None => Ok(player.rank(game, count.max(1), limits, progress)),
        };
    }
    let mut passed = game.clone();
    passed.play(Move::Pass).map_err(|_| EngineError::GameOver)?;
    let as_pass = |replies: &[Choice]| vec![Choice::pass_before(replies)];
    let mut report = |replies: &[Choice]| progress(&as_pass(replies));
    let limits = Limits {
        moves: None,
        ..limits.clone()
    };
    Ok(as_pass(&player.rank(&passed, 1, &limits, &mut report)))
}

/// Ranks only the `chosen` moves. A player may ignore [`Limits::moves`], so it is asked for all.
fn rank_among(
    player: &mut dyn Player,
    game: &Game,
    chosen: Bitboard,
    count: usize,
    limits: &Limits,
    progress: Progress,
) -> Result<Vec<Choice>, EngineError> {
    if chosen.is_empty() {
        return Err(EngineError::NoSuchMove);
    }
    let is_chosen = |choice: &&Choice| matches!(choice.mv, Move::Place(it) if chosen.contains(it));
    let kept =
        |all: &[Choice]| -> Vec<_> { all.iter().filter(is_chosen).take(count).cloned().collect() };
    let all = game.position().legal_moves().len();
    Ok(kept(&player.rank(game, all, limits, &mut |so_far| {
        progress(&kept(so_far))
    })))
}
