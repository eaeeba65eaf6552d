//! Lines of Edax's console, as typed commands.

use std::path::PathBuf;

use super::EdaxOption;
use crate::board::{Move, Position};
use crate::notation::{parse_moves, parse_position};
use crate::protocol::common::{Code, Refusal, count};
use crate::protocol::io::{Urgency, split_word};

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

pub(super) fn parse(line: &str) -> Result<Command, Refusal> {
    let (name, rest) = split_command(line);
    Ok(match (name.as_str(), rest) {
        ("", _) => Command::Nothing,
        _ if name.starts_with('#') => Command::Nothing,
        ("i" | "init", _) => Command::Init,
        ("n" | "new", "") => Command::New,
        ("setboard", _) => Command::SetBoard(parse_position(rest)?),
        ("o" | "open" | "load", _) => Command::Load(rest.into()),
        ("play", _) => Command::Play(parse_moves(rest)?),
        ("u" | "undo", _) => Command::Undo,
        ("r" | "redo", _) => Command::Redo,
        ("go", _) => Command::Go,
        ("hint", "") => Command::Hint(1),
        ("hint", _) => Command::Hint(count(rest, 1)?),
        ("solve", _) => Command::Solve(rest.into()),
        // `stop` has ended the search on arrival, and in its turn it ends automatic play.
        ("stop", _) | ("m" | "mode", "") => set("mode", "3")?,
        ("m", _) => set("mode", rest)?,
        ("b" | "book", _) => parse_book(rest)?,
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
        _ => match name.parse() {
            Ok(mv) if rest.is_empty() => Command::Move(mv),
            _ => set(name.trim_start_matches('-'), rest)?,
        },
    })
}

fn parse_book(text: &str) -> Result<Command, Refusal> {
    let (name, rest) = split_word(text);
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

fn set(name: &str, value: &str) -> Result<Command, Refusal> {
    match EdaxOption::parse(name, value) {
        Some(Ok(option)) => Ok(Command::Set(option)),
        Some(Err(error)) => Err(Refusal::new(Code::Syntax, format!("{name}: {error}"))),
        None => Err(unknown(name, value)),
    }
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
