//! Lines of UGI, as typed commands.

use super::respell;
use crate::board::{Game, ParseError, Square};
use crate::engine::Level;
use crate::engine::player::Setting;
use crate::notation::{parse_fen, parse_moves};
use crate::protocol::common::{Refusal, parse_limits};
use crate::protocol::io::{Request, Urgency, split_word};
use crate::search::Limits;

pub(super) enum Command {
    Greet,
    IsReady,
    SetLevel(Level),
    Set(Setting),
    NewGame,
    Position(Game),
    Go(Limits),
    Query(Question),
    /// `stop` or `quit`, which ended the searches on arrival.
    Acknowledge,
}

pub(super) enum Question {
    FirstPlayersTurn,
    GameOver,
    Result,
}

pub(super) fn parse(line: &str, request: &Request) -> Result<Command, Refusal> {
    let (name, rest) = split_word(line);
    let rest_in_lower_case = rest.to_ascii_lowercase();
    let words: Vec<_> = rest_in_lower_case.split_whitespace().collect();
    Ok(match (name.as_str(), &words[..]) {
        ("ugi", _) => Command::Greet,
        ("isready", _) => Command::IsReady,
        ("setoption", ["name", "level", "value", level]) => Command::SetLevel(level.parse()?),
        ("setoption", ["name", "ownbook", "value", value]) => {
            Command::Set(Setting::parse("book", value)?)
        }
        ("setoption", ["name", name, "value", value]) => Command::Set(Setting::parse(name, value)?),
        ("uginewgame", _) => Command::NewGame,
        ("position", _) => Command::Position(parse_position(rest)?),
        ("go", _) => Command::Go(parse_go(&words, request)?),
        ("query", ["p1turn"]) => Command::Query(Question::FirstPlayersTurn),
        ("query", ["gameover"]) => Command::Query(Question::GameOver),
        ("query", ["result"]) => Command::Query(Question::Result),
        ("stop" | "quit" | "debug", _) => Command::Acknowledge,
        _ => return Err(ParseError::new(line, "a command of UGI").into()),
    })
}

fn parse_position(text: &str) -> Result<Game, Refusal> {
    let (start, moves) = text.split_once("moves").unwrap_or((text, ""));
    let mut game = match split_word(start) {
        (word, "") if word == "startpos" => Game::new(),
        (word, fen) if word == "fen" => parse_opening(fen)?,
        _ => return Err(ParseError::new(start, "`startpos`, or `fen` and a position").into()),
    };
    play_moves(&mut game, moves)?;
    Ok(game)
}

/// cutegames sends each line of its file of openings as a FEN, even one that is a list of moves.
fn parse_opening(text: &str) -> Result<Game, Refusal> {
    if text
        .get(..2)
        .is_none_or(|start| start.parse::<Square>().is_err())
    {
        return Ok(Game::from_position(parse_fen(text)?));
    }
    let mut game = Game::new();
    play_moves(&mut game, text)?;
    Ok(game)
}

fn play_moves(game: &mut Game, text: &str) -> Result<(), Refusal> {
    let moves: Vec<_> = text.split_whitespace().map(respell).collect();
    Ok(game.play_all(parse_moves(&moves.join(" "))?)?)
}

/// The limits are those of the native protocol, apart from the clocks' names.
fn parse_go(words: &[&str], request: &Request) -> Result<Limits, Refusal> {
    let renamed = words.iter().map(|&word| match word {
        "p1time" => "btime",
        "p2time" => "wtime",
        "p1inc" => "binc",
        "p2inc" => "winc",
        other => other,
    });
    let mut limits = parse_limits(&renamed.collect::<Vec<_>>(), request)?;
    if !limits.infinite {
        limits.stop = request.stop_or_quit.clone();
    }
    Ok(limits)
}

pub(in crate::protocol) fn opens_session(line: &str) -> bool {
    split_word(line).0 == "ugi"
}

pub(in crate::protocol) fn urgency(line: &str) -> Urgency {
    match split_word(line).0.as_str() {
        "" => Urgency::Ignored,
        "isready" => Urgency::AnsweredAtOnce,
        "stop" => Urgency::Interrupts,
        "quit" => Urgency::Quits,
        _ => Urgency::Queued,
    }
}
