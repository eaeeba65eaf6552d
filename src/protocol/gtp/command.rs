//! Lines of GTP, as typed commands.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use super::clock::TimeSettings;
use super::gogui::Rule;
use crate::board::{Color, Move, Position};
use crate::engine::Level;
use crate::notation::clock::parse_time;
use crate::notation::parse_position;
use crate::protocol::common::{Hint, parse_hint};
use crate::protocol::io::{Request, Urgency};

pub(super) const NAMES: [&str; 32] = [
    "protocol_version",
    "name",
    "version",
    "known_command",
    "list_commands",
    "quit",
    "list_games",
    "set_game",
    "boardsize",
    "clear_board",
    "komi",
    "play",
    "genmove",
    "reg_genmove",
    "undo",
    "showboard",
    "time_settings",
    "time_left",
    "final_score",
    "grhino-setup_board",
    "gogui-analyze_commands",
    "gogui-interrupt",
    "gogui-rules_game_id",
    "gogui-rules_board_size",
    "gogui-rules_board",
    "gogui-rules_side_to_move",
    "gogui-rules_legal_moves",
    "gogui-rules_final_result",
    "reversi-level",
    "reversi-hint",
    "reversi-draw_scores",
    "reversi-draw_line",
];

/// The command that Edax has besides those. It is known only to a session that stands in for Edax,
/// since no other opens files.
const LOAD_SGF: &str = "loadsgf";

const SYNTAX_ERROR: &str = "syntax error";

pub(super) enum Command {
    /// A command whose answer needs no engine.
    Say(String),
    Name,
    ClearBoard,
    SetUp(Position),
    /// A file, and the number of the move before which its game is to stop.
    Load(PathBuf, Option<usize>),
    Play(Color, Move),
    GenMove {
        color: Color,
        plays: bool,
    },
    Undo,
    ShowBoard,
    TimeSettings(TimeSettings),
    TimeLeft(Color, Duration, u32),
    FinalScore,
    Rule(Rule),
    Level(Option<Level>),
    Hint(Hint),
    DrawScores,
    DrawLine,
}

/// A line without its comment and control characters.
pub(super) struct Line {
    /// The number that the reply repeats, or nothing.
    pub id: String,
    name: String,
    arguments: String,
}

impl Line {
    /// `None` for a line that holds no command.
    pub fn new(text: &str) -> Option<Self> {
        let code = text.chars().take_while(|&c| c != '#');
        let code: String = code.filter(|&c| c == '\t' || !c.is_control()).collect();
        let mut words = code.split_whitespace().peekable();
        words.peek()?;
        let id = words.next_if(|word| word.bytes().all(|byte| byte.is_ascii_digit()));
        Some(Self {
            id: id.unwrap_or_default().to_owned(),
            name: words.next().unwrap_or_default().to_ascii_lowercase(),
            arguments: words.collect::<Vec<_>>().join(" "),
        })
    }

    /// The command, or the reason to give for refusing it.
    pub fn parse(&self, request: &Request, is_edax: bool) -> Result<Command, String> {
        let words: Vec<_> = self.arguments.split_whitespace().collect();
        let say = |text: &str| Command::Say(text.into());
        Ok(match (self.name.as_str(), &words[..]) {
            ("protocol_version", []) => say("2"),
            ("name", []) => Command::Name,
            ("version", []) => say(env!("CARGO_PKG_VERSION")),
            ("known_command", [LOAD_SGF]) if is_edax => say("true"),
            ("list_commands", []) if is_edax => say(&format!("{}\n{LOAD_SGF}", NAMES.join("\n"))),
            (LOAD_SGF, []) if is_edax => return Err(SYNTAX_ERROR.into()),
            (LOAD_SGF, [file @ .., last]) if is_edax => match last.parse() {
                Ok(number) if !file.is_empty() => {
                    Command::Load(file.join(" ").into(), Some(number))
                }
                _ => Command::Load(self.arguments.as_str().into(), None),
            },
            ("known_command", [name]) => Command::Say(is_known(name).to_string()),
            ("list_commands", []) => Command::Say(NAMES.join("\n")),
            ("quit", _) | ("gogui-interrupt", []) => say(""),
            ("list_games", []) => say("Othello"),
            ("set_game", [game]) if is_othello(game) => say(""),
            ("set_game", [_, ..]) => return Err("unsupported game".into()),
            ("boardsize", [_] | [_, _]) => parse_size(&words)?,
            ("clear_board", []) => Command::ClearBoard,
            ("komi", [komi]) => read::<f64>(komi).map(|_| say(""))?,
            ("play", [color, mv]) => Command::Play(read(color)?, read(mv)?),
            (name @ ("genmove" | "reg_genmove"), [color]) => Command::GenMove {
                color: read(color)?,
                plays: name == "genmove",
            },
            ("undo", []) => Command::Undo,
            ("showboard", []) => Command::ShowBoard,
            ("time_settings", [main, period, stones]) => Command::TimeSettings(TimeSettings {
                main: seconds(main)?,
                period: seconds(period)?,
                stones: read(stones)?,
            }),
            ("time_left", [color, time, stones]) => {
                Command::TimeLeft(read(color)?, seconds(time)?, read(stones)?)
            }
            ("final_score", []) => Command::FinalScore,
            _ => return self.parse_extension(&words, request),
        })
    }

    fn parse_extension(&self, words: &[&str], request: &Request) -> Result<Command, String> {
        Ok(match (self.name.as_str(), words) {
            ("grhino-setup_board", [_, ..]) => {
                Command::SetUp(parse_position(&self.arguments).map_err(|e| e.to_string())?)
            }
            ("gogui-analyze_commands", []) => Command::Say(super::gogui::ANALYZE_COMMANDS.into()),
            ("gogui-rules_game_id", []) => Command::Say("Othello".into()),
            ("gogui-rules_board_size", []) => Command::Say("8".into()),
            ("gogui-rules_board", []) => Command::Rule(Rule::Board),
            ("gogui-rules_side_to_move", []) => Command::Rule(Rule::SideToMove),
            ("gogui-rules_legal_moves", []) => Command::Rule(Rule::LegalMoves),
            ("gogui-rules_final_result", []) => Command::Rule(Rule::FinalResult),
            ("reversi-level", []) => Command::Level(None),
            ("reversi-level", [level]) => {
                Command::Level(Some(Level::from_str(level).map_err(|e| e.to_string())?))
            }
            ("reversi-hint", _) => {
                Command::Hint(parse_hint(words, request).map_err(|e| e.message)?)
            }
            ("reversi-draw_scores", []) => Command::DrawScores,
            ("reversi-draw_line", []) => Command::DrawLine,
            (name, _) if is_known(name) => return Err(SYNTAX_ERROR.into()),
            _ => return Err("unknown command".into()),
        })
    }
}

/// Whether a first command is GTP's. `quit`, `undo` and `play f5` are native commands too.
pub(in crate::protocol) fn opens_session(text: &str) -> bool {
    let Some(line) = Line::new(text) else {
        return false;
    };
    let has_id = !line.id.is_empty();
    match line.name.as_str() {
        "quit" | "undo" => has_id,
        "play" => {
            has_id
                || (line.arguments.split_once(' '))
                    .is_some_and(|(color, _)| read::<Color>(color).is_ok())
        }
        name => is_known(name) || name.starts_with("gogui-") || name.starts_with("kgs-"),
    }
}

pub(in crate::protocol) fn urgency(text: &str) -> Urgency {
    match Line::new(text) {
        Some(line) if line.name == "quit" => Urgency::Quits,
        // GTP has no `stop`, so any command ends an infinite analysis, as in Go engines.
        Some(_) => Urgency::EndsInfinite,
        // GoGui's way to interrupt, which an engine that knows nothing of it reads as a comment.
        None if text == "# interrupt" => Urgency::Interrupts,
        None => Urgency::Ignored,
    }
}

fn is_known(name: &str) -> bool {
    NAMES.iter().any(|known| known.eq_ignore_ascii_case(name))
}

fn is_othello(game: &str) -> bool {
    game.eq_ignore_ascii_case("othello") || game.eq_ignore_ascii_case("reversi")
}

/// One side of the board or, from recent versions of GoGui, both.
fn parse_size(sides: &[&str]) -> Result<Command, String> {
    for side in sides {
        if read::<i64>(side)? != 8 {
            return Err("unacceptable size".into());
        }
    }
    Ok(Command::ClearBoard)
}

fn read<T: FromStr>(word: &str) -> Result<T, String> {
    word.parse().map_err(|_| SYNTAX_ERROR.into())
}

/// Parses seconds, which may have a fraction. A negative time means that none is left.
fn seconds(word: &str) -> Result<Duration, String> {
    if read::<f64>(word)? < 0.0 {
        return Ok(Duration::ZERO);
    }
    parse_time(word).ok_or_else(|| SYNTAX_ERROR.into())
}
