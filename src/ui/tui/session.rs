//! A run of games in one mode, with their saves and records.

use std::cmp::Ordering;
use std::path::PathBuf;
use std::time::Duration;

use super::mode::{Mode, Seat};
use super::record::{Record, Title};
use super::round::{Round, Start};
use super::store::Slot;
use super::{PlayError, export, store};
use crate::board::{Color, Game, ImpossibleCentre, Square};
use crate::engine::player::{Fault, Level, Settings};
use crate::engine::{Background, Engine, EngineError, Pending};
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
    round: Round,
    computers: [Option<Background>; 2],
    /// Started at the first hint.
    adviser: Option<Background>,
    /// For the computer's share of the first four discs.
    random: Random,
    slot: Option<Slot>,
    record: Option<Record>,
    /// Sentences that the player has yet to be shown.
    pub(super) news: Vec<String>,
    /// The same, for what went wrong with a file.
    pub(super) warnings: Vec<String>,
}

impl Session {
    /// Takes up the mode's saved game, or begins a new one.
    pub fn open(mode: Mode, options: Options) -> Result<Self, PlayError> {
        let computer = |color| computer(mode.seat(color), color, &options.settings);
        let mut session = Self {
            computers: [computer(Color::Black)?, computer(Color::White)?],
            round: Round::new(options.start),
            adviser: None,
            random: Random::new(options.settings.seed),
            slot: None,
            record: None,
            news: Vec::new(),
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
        match Slot::claim(folder, &name, start, &mut self.warnings) {
            Ok((slot, saved)) => {
                self.slot = Some(slot);
                if let Some(round) = saved {
                    self.round = round;
                    self.news.push("Your saved game is resumed.".into());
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

    pub(super) fn round(&self) -> &Round {
        &self.round
    }

    /// The level played and the record against it, where one is kept.
    pub(super) fn record(&self) -> Option<(Level, Record)> {
        self.mode.level().zip(self.record)
    }

    /// The side to move, until the end.
    pub(super) fn turn(&self) -> Option<Color> {
        let playing = self.round.margin().is_none();
        playing.then(|| self.round.position().turn())
    }

    pub(super) fn waits_for_human(&self) -> bool {
        self.turn().is_some_and(|turn| self.mode.is_human(turn))
    }

    /// Whether a person has a stake in the game: one has moved, and it is not over.
    pub(super) fn is_in_progress(&self) -> bool {
        let mut turns = self.round.turns().iter();
        self.turn().is_some() && turns.any(|turn| self.mode.is_human(turn.color))
    }

    /// Why the game will not count in the record, if it won't.
    pub(super) fn unranked_because(&self) -> Option<&'static str> {
        if self.options.start.is_set_up() {
            Some("set-up position")
        } else if self.options.movetime.is_some() {
            Some("time limit")
        } else {
            self.round.assisted.then_some("undo or hint")
        }
    }

    fn is_ranked(&self) -> bool {
        self.record.is_some() && self.unranked_because().is_none()
    }

    /// Puts down a disc for the side to move.
    pub(super) fn play(&mut self, square: Square) -> Result<(), ImpossibleCentre> {
        self.round.play(square)?;
        self.announce_pass();
        if let Some(margin) = self.round.margin() {
            self.finish(margin);
        }
        self.save();
        Ok(())
    }

    fn announce_pass(&mut self) {
        if let Some(color) = self.round.passed() {
            let subject = self.mode.subject(color);
            self.news.push(format!("{subject} had no move and passed."));
        }
    }

    /// Takes back a person's last move and what followed it, and gives that move.
    pub(super) fn undo(&mut self) -> Option<Square> {
        let square = self.round.undo(|color| self.mode.is_human(color));
        self.news.push(match square {
            Some(square) => format!("Took back {square}."),
            None => "There is no move to take back.".into(),
        });
        self.save();
        square
    }

    /// What to say before leaving the game for a new one, if that gives anything up.
    pub(super) fn cost_of_leaving(&self) -> Option<&'static str> {
        self.is_in_progress().then(|| match self.is_ranked() {
            true => "Leaving this game counts as a loss.",
            false => "This game is not finished.",
        })
    }

    pub(super) fn new_game(&mut self) {
        if self.is_in_progress() && self.is_ranked() {
            self.update_record(Some(Record::ABANDONED));
            self.news.push("The last game counts as a loss.".into());
        }
        self.round = Round::new(self.options.start);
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
        let Some(game) = self.round.game() else {
            let square = self.random.pick(self.round.legal_moves())?;
            return Some(Pending::ready(square.into()));
        };
        Some(think(computer, game.clone(), self.options.movetime))
    }

    /// Plays what [`think`](Self::think) came to.
    pub(super) fn reply(
        &mut self,
        answer: Result<Choice, EngineError>,
    ) -> Result<Square, PlayError> {
        let name = self.mode.player(self.round.position().turn());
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
            self.news.push("Hints come on your turn.".into());
            return None;
        }
        let Some(game) = self.round.game().cloned() else {
            self.news
                .push("Hints begin once the centre is full.".into());
            return None;
        };
        self.round.assisted = true;
        self.save();
        let settings = Settings {
            ponder: false,
            ..self.options.settings.clone()
        };
        if self.adviser.is_none() {
            let started = Background::new(Engine::new(HINT_LEVEL, settings));
            self.adviser = started.map_err(|cause| self.warn("No hint", cause)).ok();
        }
        Some(think(self.adviser.as_mut()?, game, None))
    }

    /// Tells what [`hint`](Self::hint) came to.
    pub(super) fn advise(&mut self, answer: Result<Choice, EngineError>) -> Option<Square> {
        let choice = answer.map_err(|cause| self.warn("No hint", cause)).ok()?;
        let worth = match choice.score.and_then(|score| score.discs()) {
            Some(discs) if choice.is_exact() => format!(" ({discs:+} with perfect play)"),
            Some(discs) => format!(" (about {:+} discs)", discs.round() as i32),
            None => String::new(),
        };
        self.news.push(format!("Hint: {}{worth}.", choice.mv));
        choice.mv.square()
    }

    /// The result in a sentence, after the end.
    pub(super) fn verdict(&self) -> Option<String> {
        let margin = self.round.margin()?;
        let count = |color| self.round.position().count(color);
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
                self.news.push("That is your best margin yet.".into());
            }
            if let Some(title) = Title::earned(level, score) {
                self.news.push(format!("It earns the title {title}."));
            }
        }
        if let Some((path, game)) = self.options.export.as_ref().zip(self.round.game()) {
            match export::append(path, game, &self.mode) {
                Ok(()) => self.news.push(format!("Added to {}.", path.display())),
                Err(cause) => self.warn(&format!("Not added to {}", path.display()), cause),
            }
        }
    }

    /// Writes the game to a new file in the current folder.
    pub(super) fn export(&mut self) {
        let Some(game) = self.round.game().filter(|game| game.margin().is_some()) else {
            self.news.push("Finish the game to export it.".into());
            return;
        };
        match export::create(game, &self.mode) {
            Ok(name) => self
                .news
                .push(format!("Exported. Try: reversi analyze {name}")),
            Err(cause) => self.warn("Not exported to the current folder", cause),
        }
    }

    pub(super) fn refresh_record(&mut self) {
        self.update_record(None);
    }

    /// Reads the record afresh, since another game may have changed it, and counts this score in
    /// it. Gives the record as it stood before.
    fn update_record(&mut self, score: Option<i32>) -> Option<Record> {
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
        let keep = self.is_in_progress() || (self.round.assisted && self.turn().is_some());
        let saved = match keep {
            true => slot.save(&self.round),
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
    seat: &Seat,
    color: Color,
    settings: &Settings,
) -> Result<Option<Background>, PlayError> {
    // Two players of one level should not draw the same chances.
    let settings = Settings {
        seed: derive_seed(settings.seed, color as u64),
        ..settings.clone()
    };
    let engine = match seat {
        Seat::Human => return Ok(None),
        Seat::Program(PlayerSpec::Level(level)) => Engine::new(*level, settings),
        Seat::Program(spec) => {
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
        // An outside engine would be killed for not answering a search that nobody waits for.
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
