//! Who plays whom.

use std::fmt;
use std::path::Path;

use super::live_game::Start;
use crate::board::Color;
use crate::engine::Level;
use crate::tournament::external::PlayerSpec;
use crate::tournament::external::interpreter_for;
use crate::util::random;

/// Who plays one side.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Controller {
    Human,
    Program(PlayerSpec),
}

impl From<Level> for Controller {
    fn from(level: Level) -> Self {
        Self::Program(PlayerSpec::Level(level))
    }
}

impl fmt::Display for Controller {
    /// The name that records of games give it.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Human => f.pad("human"),
            Self::Program(spec) => spec.fmt(f),
        }
    }
}

/// Both sides' players. Each mode keeps its own game in progress.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mode {
    pub black: Controller,
    pub white: Controller,
}

impl Mode {
    /// A person with this colour against an opponent.
    pub(super) fn against(opponent: Controller, color: Color) -> Self {
        let (black, white) = match color {
            Color::Black => (Controller::Human, opponent),
            Color::White => (opponent, Controller::Human),
        };
        Self { black, white }
    }

    pub(super) fn controller(&self, color: Color) -> &Controller {
        match color {
            Color::Black => &self.black,
            Color::White => &self.white,
        }
    }

    pub(super) fn is_human(&self, color: Color) -> bool {
        *self.controller(color) == Controller::Human
    }

    pub(super) fn has_human(&self) -> bool {
        self.is_human(Color::Black) || self.is_human(Color::White)
    }

    /// The person's colour, when one person plays the computer.
    pub(super) fn you(&self) -> Option<Color> {
        [Color::Black, Color::White]
            .into_iter()
            .find(|&color| self.is_human(color) && !self.is_human(!color))
    }

    /// The level that the person plays, which is what records are kept for.
    pub(super) fn level(&self) -> Option<Level> {
        match self.controller(!self.you()?) {
            Controller::Program(PlayerSpec::Level(level)) => Some(*level),
            _ => None,
        }
    }

    /// What a sentence calls a side: "You", "Hard", "Level 12" or "White".
    pub(super) fn subject(&self, color: Color) -> String {
        match self.you() {
            Some(you) if you == color => "You".into(),
            Some(_) => self.player(color),
            None => capitalized(color),
        }
    }

    /// What a heading calls the player of a side.
    pub(super) fn player(&self, color: Color) -> String {
        match self.controller(color) {
            Controller::Human if self.you().is_some() => "You".into(),
            Controller::Human => capitalized(color),
            Controller::Program(PlayerSpec::Level(level @ Level::Trained(_))) => {
                format!("Level {level}")
            }
            Controller::Program(PlayerSpec::Level(level)) => capitalized(level),
            Controller::Program(PlayerSpec::Engine(command)) => {
                let script = (command.arguments.first())
                    .filter(|it| interpreter_for(it) == Some(&command.program));
                let name = Path::new(script.unwrap_or(&command.program))
                    .file_name()
                    .unwrap_or_default();
                name.to_string_lossy().replace(char::is_control, " ")
            }
        }
    }

    pub(super) fn title(&self) -> String {
        let both = |color| format!("{} against {}", self.player(color), self.player(!color));
        match self.you() {
            Some(you) => both(you),
            None if self.has_human() => "Two players".into(),
            None => both(Color::Black),
        }
    }

    /// The name under which the game in progress is saved; games between programs are not.
    pub(super) fn save_name(&self, start: Start) -> Option<String> {
        let players = match self.you() {
            Some(you) => match self.level() {
                Some(level) => format!("{level}-as-{you}"),
                None => format!("engine-{}-as-{you}", digest(self.controller(!you))),
            },
            None if self.has_human() => "two-players".into(),
            None => return None,
        };
        Some(match start {
            Start::STANDARD => players,
            Start::Empty => format!("{players}-from-empty"),
            Start::From(position) => format!("{players}-from-{}", digest(position)),
        })
    }
}

/// Sixteen hex digits that stand for a text in a file name, the same in every build.
fn digest(text: impl fmt::Display) -> String {
    format!("{:016x}", random::digest(text.to_string().bytes()))
}

pub(super) fn capitalized(word: impl fmt::Display) -> String {
    let mut word = word.to_string();
    if let Some(first) = word.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    word
}
