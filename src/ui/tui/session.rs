//! A run of games in one mode, with their saves and records.

use std::cmp::Ordering;
use std::path::PathBuf;
use std::time::Duration;

use super::live_game::{LiveGame, Start};
use super::mode::{Controller, Mode};
use super::record::{PlayerRecord, Title};
use super::store::SaveSlot;
use super::{PlayError, export, store};
use crate::board::{Color, Game, ImpossibleCentre, Square};
use crate::engine::{Background, Engine, EngineError, Fault, Level, Pending, Settings};
use crate::search::{Choice, Limits};
use crate::tournament::external::PlayerSpec;
use crate::util::random::{Random, derive_seed};

/// Far stronger than the named levels, and still answers at once.
const HINT_LEVEL: Level = Level::Trained(10);

/// What stays the same from mode to mode.
#[derive(Clone)]
pub(crate) struct Options {
    pub start: Start,
    pub settings: Settings,
    /// The most time that the computer gets for a move.
    pub movetime: Option<Duration>,
    /// The least time between a move and the computer's reply.
    pub delay: Duration,
    /// The data folder; without one, nothing is saved or ranked.
    pub folder: Option<PathBuf>,
    /// The file that each finished game is added to.
    pub export: Option<PathBuf>,
}

pub(crate) struct Session {
    mode: Mode,
    options: Options,
    live_game: LiveGame,
    computers: [Option<Background>; 2],
    /// Started at the first hint.
    hint_engine: Option<Background>,
    /// Picks the computer's moves among the first four discs.
    random: Random,
    slot: Option<SaveSlot>,
    record: Option<PlayerRecord>,
    /// Sentences that the player has yet to be shown.
    pub(super) messages: Vec<String>,
    /// Warnings about files that the player has yet to be shown.
    pub(super) warnings: Vec<String>,
}

impl Session {
    /// Takes up the mode's saved game, or begins a new one.
    pub fn open(mode: Mode, options: Options) -> Result<Self, PlayError> {
        let computer = |color| computer(mode.controller(color), color, &options.settings);
        let mut session = Self {
            computers: [computer(Color::Black)?, computer(Color::White)?],
            live_game: LiveGame::new(options.start),
            hint_engine: None,
            random: Random::new(options.settings.seed),
            slot: None,
            record: None,
            messages: Vec::new(),
            warnings: Vec::new(),
            mode,
            options,
        };
        session.resume();
        session.refresh_record();
        session.announce_pass();
        Ok(session)
    }

    fn resume(&mut self) {
        let start = self.options.start;
        let Some((folder, name)) = self.options.folder.as_ref().zip(self.mode.save_name(start))
        else {
            return;
        };
        match SaveSlot::claim(folder, &name, start, &mut self.warnings) {
            Ok((slot, saved)) => {
                self.slot = Some(slot);
                if let Some(live_game) = saved {
                    self.live_game = live_game;
                    self.messages.push("Your saved game is resumed.".into());
                }
            }
            Err(cause) => self.warn("Games will not be saved", cause),
        }
    }

    pub(super) fn mode(&self) -> &Mode {
        &self.mode
    }

    pub(super) fn options(&self) -> &Options {
        &self.options
    }

    pub(super) fn live_game(&self) -> &LiveGame {
        &self.live_game
    }

    /// The level played and the record against it, where one is kept.
    pub(super) fn record(&self) -> Option<(Level, PlayerRecord)> {
        self.mode.level().zip(self.record)
    }

    /// The side to move, until the end.
    pub(super) fn turn(&self) -> Option<Color> {
        let playing = self.live_game.margin().is_none();
        playing.then(|| self.live_game.position().turn())
    }

    pub(super) fn waits_for_human(&self) -> bool {
        self.turn().is_some_and(|turn| self.mode.is_human(turn))
    }

    /// Whether a person has a stake in the game: one has moved, and it is not over.
    pub(super) fn is_in_progress(&self) -> bool {
        let mut turns = self.live_game.turns().iter();
        self.turn().is_some() && turns.any(|turn| self.mode.is_human(turn.color))
    }

    /// Why the game will not count in the record, if it won't.
    pub(super) fn unranked_because(&self) -> Option<&'static str> {
        if self.options.start.is_set_up() {
            Some("set-up position")
        } else if self.options.movetime.is_some() {
            Some("time limit")
        } else {
            self.live_game.assisted.then_some("undo or hint")
        }
    }

    fn is_ranked(&self) -> bool {
        self.record.is_some() && self.unranked_because().is_none()
    }

    /// Puts down a disc for the side to move.
    pub(super) fn play(&mut self, square: Square) -> Result<(), ImpossibleCentre> {
        self.live_game.play(square)?;
        self.announce_pass();
        if let Some(margin) = self.live_game.margin() {
            self.finish(margin);
        }
        self.save();
        Ok(())
    }

    fn announce_pass(&mut self) {
        if let Some(color) = self.live_game.passed() {
            let subject = self.mode.subject(color);
            self.messages
                .push(format!("{subject} had no move and passed."));
        }
    }

    /// Takes back a person's last move and what followed it, and gives that move.
    pub(super) fn undo(&mut self) -> Option<Square> {
        let square = self.live_game.undo(|color| self.mode.is_human(color));
        self.messages.push(match square {
            Some(square) => format!("Took back {square}."),
            None => "There is no move to take back.".into(),
        });
        self.save();
        square
    }

    /// What to say before leaving the game for a new one, if that gives anything up.
    pub(super) fn abandon_warning(&self) -> Option<&'static str> {
        self.is_in_progress().then(|| match self.is_ranked() {
            true => "Leaving this game counts as a loss.",
            false => "This game is not finished.",
        })
    }

    pub(super) fn new_game(&mut self) {
        if self.is_in_progress() && self.is_ranked() {
            self.update_record(Some(PlayerRecord::ABANDONED));
            self.messages.push("The last game counts as a loss.".into());
        }
        self.live_game = LiveGame::new(self.options.start);
        for computer in self.computers.iter_mut().flatten() {
            computer.start(|engine, _| {
                engine.new_game();
                Ok(())
            });
        }
        self.announce_pass();
        self.save();
    }

    /// Starts the computer on its move, if it has the turn.
    pub(super) fn think(&mut self) -> Option<Pending<Choice>> {
        let computer = self.computers[self.turn()? as usize].as_mut()?;
        let Some(game) = self.live_game.game() else {
            let square = self.random.pick(self.live_game.legal_moves())?;
            return Some(Pending::ready(square.into()));
        };
        Some(think(computer, game.clone(), self.options.movetime))
    }

    /// Plays the move that [`think`](Self::think) found.
    pub(super) fn reply(
        &mut self,
        answer: Result<Choice, EngineError>,
    ) -> Result<Square, PlayError> {
        let name = self.mode.player(self.live_game.position().turn());
        let played = answer.and_then(|choice| {
            let square = choice.mv.square();
            let square = square.ok_or_else(|| Fault::Illegal("it passed with a move".into()))?;
            let played = self.play(square).map(|()| square);
            Ok(played.map_err(|cause| Fault::Illegal(cause.to_string()))?)
        });
        played.map_err(|cause| PlayError::Player { name, cause })
    }

    /// Starts the search for a hint, where one can be given.
    pub(super) fn hint(&mut self) -> Option<Pending<Choice>> {
        if !self.waits_for_human() {
            self.messages.push("Hints come on your turn.".into());
            return None;
        }
        let Some(game) = self.live_game.game().cloned() else {
            self.messages
                .push("Hints begin once the centre is full.".into());
            return None;
        };
        self.live_game.assisted = true;
        self.save();
        let settings = Settings {
            ponder: false,
            ..self.options.settings.clone()
        };
        if self.hint_engine.is_none() {
            let started = Background::new(Engine::new(HINT_LEVEL, settings));
            self.hint_engine = started.map_err(|cause| self.warn("No hint", cause)).ok();
        }
        Some(think(self.hint_engine.as_mut()?, game, None))
    }

    /// Reports the move that [`hint`](Self::hint) found.
    pub(super) fn report_hint(&mut self, answer: Result<Choice, EngineError>) -> Option<Square> {
        let choice = answer.map_err(|cause| self.warn("No hint", cause)).ok()?;
        let worth = match choice.score.and_then(|score| score.discs()) {
            Some(discs) if choice.is_exact() => format!(" ({discs:+} with perfect play)"),
            Some(discs) => format!(" (about {:+} discs)", discs.round() as i32),
            None => String::new(),
        };
        self.messages.push(format!("Hint: {}{worth}.", choice.mv));
        choice.mv.square()
    }

    /// The result in a sentence, after the end.
    pub(super) fn result_text(&self) -> Option<String> {
        let margin = self.live_game.margin()?;
        let count = |color| self.live_game.position().count(color);
        let winner = match margin.cmp(&0) {
            Ordering::Greater => Color::Black,
            Ordering::Less => Color::White,
            Ordering::Equal => return Some(format!("A draw, {0}-{0}.", count(Color::Black))),
        };
        Some(format!(
            "{} won {}-{}, a margin of {}.",
            self.mode.subject(winner),
            count(winner),
            count(!winner),
            margin.abs()
        ))
    }

    fn finish(&mut self, margin: i32) {
        if let Some((you, level)) = self.mode.you().zip(self.mode.level())
            && self.is_ranked()
        {
            let score = margin * you.sign();
            let before = self.update_record(Some(score));
            if before.is_some_and(|record| score > record.best.into()) {
                self.messages.push("That is your best margin yet.".into());
            }
            if let Some(title) = Title::earned(level, score) {
                self.messages.push(format!("It earns the title {title}."));
            }
        }
        if let Some((path, game)) = self.options.export.as_ref().zip(self.live_game.game()) {
            match export::append(path, game, &self.mode) {
                Ok(()) => self.messages.push(format!("Added to {}.", path.display())),
                Err(cause) => self.warn(&format!("Not added to {}", path.display()), cause),
            }
        }
    }

    /// Writes the game to a new file in the current folder.
    pub(super) fn export(&mut self) {
        let Some(game) = self.live_game.game().filter(|game| game.margin().is_some()) else {
            self.messages.push("Finish the game to export it.".into());
            return;
        };
        match export::create(game, &self.mode) {
            Ok(name) => self
                .messages
                .push(format!("Exported. Try: reversi analyze {name}")),
            Err(cause) => self.warn("Not exported to the current folder", cause),
        }
    }

    pub(super) fn refresh_record(&mut self) {
        self.update_record(None);
    }

    /// Reads the record afresh, since another game may have changed it, and counts this score in
    /// it. Gives the record as it stood before.
    fn update_record(&mut self, score: Option<i32>) -> Option<PlayerRecord> {
        let (folder, level) = self.options.folder.as_ref().zip(self.mode.level())?;
        let before = store::update_record(folder, level, score, &mut self.warnings)
            .map_err(|cause| self.warn("Records will not be kept", cause))
            .ok();
        self.record = before;
        if let Some((record, score)) = self.record.as_mut().zip(score) {
            record.add(score);
        }
        before
    }

    fn save(&mut self) {
        let Some(slot) = &self.slot else { return };
        // A hint before the first move must outlast a restart too.
        let keep = self.is_in_progress() || (self.live_game.assisted && self.turn().is_some());
        let saved = match keep {
            true => slot.save(&self.live_game),
            false => slot.clear(),
        };
        if let Err(cause) = saved {
            self.warn("The game is not saved", cause);
        }
    }

    fn warn(&mut self, what: &str, cause: impl std::fmt::Display) {
        self.warnings.push(format!("{what}: {cause}."));
    }
}

fn computer(
    controller: &Controller,
    color: Color,
    settings: &Settings,
) -> Result<Option<Background>, PlayError> {
    // Two players of one level should not make the same random choices.
    let settings = Settings {
        seed: derive_seed(settings.seed, color as u64),
        ..settings.clone()
    };
    let engine = match controller {
        Controller::Human => return Ok(None),
        Controller::Program(PlayerSpec::Level(level)) => Engine::new(*level, settings),
        Controller::Program(spec) => {
            let player = spec.player(&settings);
            Engine::with_player(player.map_err(|e| PlayError::Start(e.into()))?, settings)
        }
    };
    let started = Background::new(engine);
    started
        .map(Some)
        .map_err(|cause| PlayError::Start(cause.into()))
}

fn think(computer: &mut Background, game: Game, movetime: Option<Duration>) -> Pending<Choice> {
    computer.start(move |engine, stop| {
        // An external engine would be killed for not answering a search that nobody waits for.
        if stop.is_stopped() {
            return Err(Fault::Resign.into());
        }
        *engine.game_mut() = game;
        engine.choose(&Limits {
            movetime,
            stop,
            ..Limits::default()
        })
    })
}
