//! Lines of the NBoard protocol, as typed commands.

use std::time::Duration;

use crate::board::Move;
use crate::notation::clock::parse_time;
use crate::notation::formats::ggf;
use crate::notation::{Problem, Record};
use crate::protocol::io::{Urgency, split_word};

pub(super) enum Command {
    Greet,
    SetDepth(u8),
    SetGame(Box<Record>),
    Move(Move, Option<Duration>),
    Go,
    Hint(usize),
    Analyze,
    Ping(String),
    Learn,
}

/// `None` for a line that the protocol says to ignore.
pub(super) fn parse(line: &str) -> Result<Option<Command>, Problem> {
    let (name, rest) = split_word(line);
    Ok(Some(match name.as_str() {
        "nboard" => Command::Greet,
        "set" => return parse_setting(rest),
        "move" => {
            let mut parts = rest.split('/');
            let mv = split_word(parts.next().unwrap_or(rest)).0.parse()?;
            Command::Move(mv, parts.nth(1).and_then(parse_time))
        }
        "go" => Command::Go,
        "hint" => Command::Hint(rest.parse().unwrap_or(1)),
        "analyze" => Command::Analyze,
        "ping" => Command::Ping(rest.replace(char::is_control, " ")),
        "learn" => Command::Learn,
        _ => return Ok(None),
    }))
}

fn parse_setting(text: &str) -> Result<Option<Command>, Problem> {
    let (name, value) = split_word(text);
    Ok(match name.as_str() {
        "depth" => {
            let depth: i64 = value.parse().map_err(|_| Problem::not(value, "a depth"))?;
            Some(Command::SetDepth(depth.clamp(1, 60) as u8))
        }
        "game" => Some(Command::SetGame(Box::new(ggf::parse(value)?))),
        // `contempt` is among these: an engine is free to ignore it.
        _ => None,
    })
}

pub(in crate::protocol) fn opens_session(line: &str) -> bool {
    split_word(line).0 == "nboard"
}

pub(in crate::protocol) fn urgency(line: &str) -> Urgency {
    match split_word(line).0.as_str() {
        "" => Urgency::Ignored,
        "ping" => Urgency::Interrupts,
        "quit" => Urgency::Quits,
        _ => Urgency::Queued,
    }
}
