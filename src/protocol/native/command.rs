//! Lines of the native protocol, as typed commands.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::reply::{Code, Refusal};
use crate::board::{Color, Move, ParseError};
use crate::game::Game;
use crate::notation::clock::MAX_TIME;
use crate::notation::{parse_game, parse_moves};
use crate::player::{Level, Setting, whole_number};
use crate::protocol::dialect::split_word;
use crate::protocol::inbox::{Request, Urgency};
use crate::search::{Clock, Clocks, Limits};

/// No line of play has more discs, so a greater depth means this one.
const MAX_DEPTH: u64 = 64;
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

/// `[N|all] [LIMITS]`.
pub(in crate::protocol) fn parse_hint(
    words: &[&str],
    request: &Request,
) -> Result<(usize, Limits), Refusal> {
    let (moves, limits) = match words {
        [all, limits @ ..] if all.eq_ignore_ascii_case("all") => (usize::MAX, limits),
        [n, limits @ ..] if !n.starts_with(char::is_alphabetic) => (count(n, 1)?, limits),
        _ => (1, words),
    };
    Ok((moves, parse_limits(limits, request)?))
}

pub(in crate::protocol) fn parse_limits(
    words: &[&str],
    request: &Request,
) -> Result<Limits, Refusal> {
    let mut limits = Limits::default();
    let [mut btime, mut wtime, mut binc, mut winc] = [None; 4];
    let mut words = words.iter();
    while let Some(name) = words.next().map(|name| name.to_ascii_lowercase()) {
        let missing = || Refusal::new(Code::Syntax, format!("{name} needs a number"));
        let mut value = || words.next().ok_or_else(missing);
        match name.as_str() {
            "infinite" => limits.infinite = true,
            "depth" => limits.depth = Some(number(value()?, 1..=u64::MAX)?.min(MAX_DEPTH) as u32),
            "nodes" => limits.nodes = Some(number(value()?, 1..=u64::MAX)?),
            "movetime" => limits.movetime = Some(millis(value()?)?),
            "btime" => btime = Some(time_left(value()?)?),
            "wtime" => wtime = Some(time_left(value()?)?),
            "binc" => binc = Some(millis(value()?)?),
            "winc" => winc = Some(millis(value()?)?),
            _ => return Err(ParseError::new(&name, "a limit; help lists them").into()),
        }
    }
    limits.clocks = match (btime, wtime, binc.or(winc)) {
        (Some(black), Some(white), _) => Some(Clocks {
            black: Clock::new(black, binc.unwrap_or_default()),
            white: Clock::new(white, winc.unwrap_or_default()),
        }),
        (None, None, None) => None,
        _ => {
            return Err(Refusal::new(
                Code::Syntax,
                "clocks need both btime and wtime",
            ));
        }
    };
    limits.stop = match limits.infinite {
        true => request.stop_infinite.clone(),
        false => request.stop.clone(),
    };
    Ok(limits)
}

fn number(word: &str, range: RangeInclusive<u64>) -> Result<u64, Refusal> {
    Ok(whole_number(word, range)?)
}

fn count(word: &str, least: u64) -> Result<usize, Refusal> {
    number(word, least..=u64::MAX).map(|n| n.try_into().unwrap_or(usize::MAX))
}

fn millis(word: &str) -> Result<Duration, Refusal> {
    number(word, 0..=u64::MAX).map(|millis| Duration::from_millis(millis).min(MAX_TIME))
}

/// A runner that forgives a small overstep sends a negative time, which means that none is left.
fn time_left(word: &str) -> Result<Duration, Refusal> {
    match word.strip_prefix('-') {
        Some(overstep) => millis(overstep).map(|_| Duration::ZERO),
        None => millis(word),
    }
}
