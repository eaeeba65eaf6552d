//! Lines of the native protocol, as typed commands.

use crate::board::{Color, Move, ParseError};
use crate::game::Game;
use crate::notation::{parse_game, parse_moves};
use crate::player::{Level, Setting};
use crate::protocol::limits::{count, number, parse_hint, parse_limits};
use crate::protocol::refusal::{Code, Refusal};
use crate::protocol::request::{Request, Urgency, split_word};
use crate::search::Limits;

/// Deeper counts would take years, and soon overflow.
const MAX_PERFT: u64 = 20;

/// Each command's name, arguments and purpose.
pub(super) const COMMANDS: [(&str, &str, &str); 18] = [
    ("hello", "", "name, version, kernel, threads and seed"),
    ("help", "", "this list"),
    (
        "newgame",
        "",
        "start again, with the same level and options",
    ),
    (
        "setboard",
        "start|BOARD SIDE [moves MOVES]",
        "set up a position",
    ),
    ("play", "MOVES", "play all of the moves, or none"),
    ("level", "[NAME]", "show or change the level"),
    ("go", "[LIMITS]", "choose a move and play it"),
    ("hint", "[N|all] [LIMITS]", "score the best moves"),
    ("solve", "", "find the perfect move and the final margin"),
    ("stop", "", "end the searches sent so far"),
    ("undo", "[N|black|white]", "take back discs"),
    ("moves", "", "list the legal moves"),
    ("board", "", "the position and the moves so far"),
    ("show", "", "draw the board"),
    ("result", "", "the disc counts, and the winner at the end"),
    ("set", "[NAME VALUE]", "show or change the options"),
    ("perft", "N", "count the lines of play N plies long"),
    ("quit", "", "finish the commands sent so far, and exit"),
];
pub(super) const LIMITS: &str =
    "depth N, nodes N, movetime MS, btime MS wtime MS [binc MS winc MS], infinite";

pub(super) enum Command {
    Hello,
    Help,
    NewGame,
    /// With any warnings.
    SetBoard((Game, Vec<String>)),
    Play(Vec<Move>),
    Level(Option<Level>),
    Go(Limits),
    Hint(usize, Limits),
    Solve,
    Undo(usize),
    UndoColor(Color),
    Moves,
    Board,
    Show,
    Result,
    Set(Option<Setting>),
    Perft(u32),
    /// `stop` or `quit`, which ended the searches on arrival. That leaves pondering.
    Acknowledge,
}

pub(in crate::protocol) fn urgency(line: &str) -> Urgency {
    match line {
        _ if line.is_empty() || line.starts_with('#') => Urgency::Ignored,
        _ if line.eq_ignore_ascii_case("stop") => Urgency::Interrupts,
        _ if line.eq_ignore_ascii_case("quit") => Urgency::Quits,
        _ => Urgency::Queued,
    }
}

pub(super) fn parse(line: &str, request: &Request) -> Result<Command, Refusal> {
    let (name, rest) = split_word(line);
    let words: Vec<_> = rest.split_whitespace().collect();
    Ok(match (name.as_str(), &words[..]) {
        ("hello", []) => Command::Hello,
        ("help", []) => Command::Help,
        ("newgame", []) => Command::NewGame,
        ("setboard", [_, ..]) => Command::SetBoard(parse_game(rest)?),
        ("play", _) => match parse_moves(rest)? {
            moves if moves.is_empty() => return Err(misuse(&name)),
            moves => Command::Play(moves),
        },
        ("level", []) => Command::Level(None),
        ("level", [level]) => Command::Level(Some(level.parse()?)),
        ("go", _) => Command::Go(parse_limits(&words, request)?),
        ("hint", _) => parse_hint(&words, request).map(|(n, limits)| Command::Hint(n, limits))?,
        ("solve", []) => Command::Solve,
        ("undo", []) => Command::Undo(1),
        ("undo", [what]) => match what.parse() {
            Ok(color) => Command::UndoColor(color),
            Err(_) => Command::Undo(count(what, 0)?),
        },
        ("moves", []) => Command::Moves,
        ("board", []) => Command::Board,
        ("show", []) => Command::Show,
        ("result", []) => Command::Result,
        ("set", []) => Command::Set(None),
        ("set", [name, value]) => Command::Set(Some(Setting::parse(name, value)?)),
        ("perft", [depth]) => Command::Perft(number(depth, 0..=MAX_PERFT)? as u32),
        ("stop" | "quit", []) => Command::Acknowledge,
        _ => return Err(misuse(&name)),
    })
}

fn misuse(name: &str) -> Refusal {
    match COMMANDS.iter().find(|(known, ..)| *known == name) {
        Some((_, "", _)) => Refusal::new(Code::Syntax, format!("{name} takes no arguments")),
        Some((_, usage, _)) => Refusal::new(Code::Syntax, format!("expected: {name} {usage}")),
        None => Refusal::new(Code::Unknown, ParseError::new(name, "a command; try help")),
    }
}
