//! Lines of Edax's console, as typed commands.

use std::path::PathBuf;

use super::EdaxOption;
use super::options::clamped;
use crate::board::{Color, Move, Position, Symmetry};
use crate::book::opening_moves;
use crate::notation::syntax::position::cell;
use crate::notation::{parse_moves, parse_position};
use crate::protocol::common::{Code, Refusal};
use crate::protocol::io::{Urgency, split_word};

/// Edax's commands for which we have nothing.
const UNSUPPORTED: &str = "xboard symetry ouverture options resources seek estimate mobility \
    select-hard weval edaxify debug-pv";

pub(super) enum Command {
    /// An empty line or a comment.
    Nothing,
    /// Starts from the standard position.
    Init,
    /// Starts again from the position that the game started from.
    New,
    SetBoard(Position),
    Load(PathBuf),
    Move(Move),
    Play(Vec<Move>),
    /// The line that the engine follows for as long as the game does.
    Force(Vec<Move>),
    Transform(Symmetry),
    Opening,
    Undo,
    Redo,
    Go,
    Hint(usize),
    Solve(PathBuf),
    Set(EdaxOption),
    Version,
    Help,
    /// A job that the console does not do, with the command of ours that does it.
    Elsewhere(&'static str),
    Unsupported(String),
    Quit,
}

/// Splits `[set] NAME [=] VALUE` into the name, in lower case, and the value.
pub(super) fn split_command(line: &str) -> (String, &str) {
    let (name, rest) = match split_word(line) {
        (word, rest) if word == "set" => split_word(rest),
        command => command,
    };
    (name, rest.strip_prefix('=').unwrap_or(rest).trim_start())
}

/// `warnings` gets what was amiss in a command that is carried out all the same.
pub(super) fn parse(line: &str, warnings: &mut Vec<String>) -> Result<Command, Refusal> {
    let (name, rest) = split_command(line);
    let mut number = |default, range| match rest {
        "" => default,
        _ => clamped(&name, rest, range, warnings).unwrap_or_else(|error| {
            warnings.push(format!("{name}: {error}, so it is set to {default}"));
            default
        }),
    };
    Ok(match (name.as_str(), rest) {
        ("", _) => Command::Nothing,
        _ if name.starts_with('#') => Command::Nothing,
        ("i" | "init", _) => Command::Init,
        ("n" | "new", "") => Command::New,
        ("setboard", _) => Command::SetBoard(parse_board(rest, warnings)?),
        ("o" | "open" | "load", _) => Command::Load(rest.into()),
        ("play", _) => Command::Play(parse_line(rest)?),
        ("force", _) => Command::Force(parse_line(rest)?),
        ("vmirror", _) => Command::Transform(Symmetry::MirrorRows),
        ("hmirror", _) => Command::Transform(Symmetry::MirrorColumns),
        ("rotate", _) => {
            Command::Transform(match number(90, i64::MIN..=i64::MAX).rem_euclid(360) {
                90 => Symmetry::TurnLeft,
                180 => Symmetry::HalfTurn,
                270 => Symmetry::TurnRight,
                _ => {
                    return Err(Refusal::new(
                        Code::Limit,
                        "the angle must be 90, 180 or 270",
                    ));
                }
            })
        }
        ("opening", _) => Command::Opening,
        ("u" | "undo", _) => Command::Undo,
        ("r" | "redo", _) => Command::Redo,
        ("go", _) => Command::Go,
        ("hint", _) => Command::Hint(number(1, 1..=60) as usize),
        ("solve", _) => Command::Solve(rest.into()),
        // `stop` has ended the search on arrival, and in its turn it ends automatic play.
        ("stop", _) => set("mode", "3", warnings)?,
        ("m" | "mode", _) => set(
            "mode",
            &number(3, i64::MIN..=i64::MAX).to_string(),
            warnings,
        )?,
        ("b" | "book", _) => parse_book(rest, warnings)?,
        ("v" | "version", _) => Command::Version,
        ("?" | "help", _) => Command::Help,
        ("q" | "quit" | "exit", _) => Command::Quit,
        ("a" | "analyze" | "analyse", _) => Command::Elsewhere("analyze"),
        ("s" | "save" | "script-to-obf", _) => Command::Elsewhere("convert"),
        ("base", _) => Command::Elsewhere(match split_word(rest).0.as_str() {
            "check" | "correct" | "complete" => "analyze",
            _ => "convert",
        }),
        ("perft" | "count", _) => Command::Elsewhere("perft"),
        ("bench", _) => Command::Elsewhere("bench"),
        ("wtest", _) => Command::Elsewhere("solve"),
        _ if UNSUPPORTED.split_whitespace().any(|it| it == name) => Command::Unsupported(name),
        _ => match name.parse() {
            Ok(mv) if rest.is_empty() => Command::Move(mv),
            _ => set(name.trim_start_matches('-'), rest, warnings)?,
        },
    })
}

/// Reads a board as Edax does, which passes over every character that is not a square. The first
/// disc after the 64 squares is the side to move.
fn parse_board(text: &str, warnings: &mut Vec<String>) -> Result<Position, Refusal> {
    let mut marks = text.chars().filter(|&c| cell(c).is_some());
    let board: String = marks.by_ref().take(64).collect();
    let side = if board.chars().count() == 64 { "X" } else { "" };
    let position = parse_position(&format!("{board} {side}"))?;
    let turn = marks.find_map(|c| cell(c).flatten()).unwrap_or_else(|| {
        let turn = [Color::Black, Color::White][position.empty_squares().len() % 2];
        warnings.push(format!(
            "the board has no side to move; by its empty squares, it is {turn}"
        ));
        turn
    });
    Ok(position.with_turn(turn))
}

/// Moves, or the name of an opening.
fn parse_line(text: &str) -> Result<Vec<Move>, Refusal> {
    Ok(parse_moves(opening_moves(text).unwrap_or(text))?)
}

fn parse_book(text: &str, warnings: &mut Vec<String>) -> Result<Command, Refusal> {
    let (name, rest) = split_word(text);
    let mut set = |name, value| set(name, value, warnings);
    Ok(match (name.as_str(), rest) {
        ("on" | "off", _) => set("book-usage", &name)?,
        ("randomness", "") => set("book-randomness", "0")?,
        ("randomness", _) => set("book-randomness", rest)?,
        ("load" | "open", _) => set("book-file", rest)?,
        ("show" | "info" | "stats", _) => Command::Elsewhere("book show"),
        ("save" | "import" | "export", _) => Command::Elsewhere("book convert"),
        ("merge", _) => Command::Elsewhere("book merge"),
        ("store", _) => Command::Elsewhere("book learn"),
        ("problem" | "extract", _) => Command::Elsewhere("book openings"),
        ("a" | "analyze" | "analyse" | "check", _) => Command::Elsewhere("analyze"),
        _ => Command::Elsewhere("book build"),
    })
}

fn set(name: &str, value: &str, warnings: &mut Vec<String>) -> Result<Command, Refusal> {
    let option = EdaxOption::parse(name, value, warnings);
    option.map(Command::Set).ok_or_else(|| unknown(name, value))
}

/// Some clients look for these words to learn that their move was refused.
pub(super) fn unknown(name: &str, rest: &str) -> Refusal {
    let message = format!("Unknown command/Illegal move: \"{name} {rest}\"");
    Refusal::new(Code::Unknown, message)
}

pub(in crate::protocol) fn urgency(line: &str) -> Urgency {
    match split_word(line).0.as_str() {
        "stop" => Urgency::Interrupts,
        "q" | "quit" | "exit" => Urgency::Quits,
        _ => Urgency::Queued,
    }
}
