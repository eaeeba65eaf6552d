//! Lines of Cassio's protocol, as typed commands.

use crate::board::Position;
use crate::notation::{Problem, parse_position};
use crate::protocol::io::{Urgency, split_word};

const PREFIX: &str = "engine-protocol";

pub(super) enum Command {
    /// An empty line, which asks whether we are still there.
    Ping,
    /// `init` or `new-position`.
    Prepare,
    Version,
    Search(Search),
    SearchInfos,
    EmptyHash,
    /// Another engine's result for our table, which is ignored.
    FeedHash,
    Stop,
    Quit,
}

pub(super) struct Search {
    pub position: Position,
    /// Alpha and beta. Outside them, a bound is enough.
    pub window: [i32; 2],
    /// `None` is to the end of the game.
    pub depth: Option<u32>,
    /// In percent.
    pub precision: u8,
}

/// The command's name and its arguments, if the line has the prefix.
fn strip_prefix(line: &str) -> Option<(String, &str)> {
    let (prefix, rest) = split_word(line);
    (prefix == PREFIX).then(|| split_word(rest))
}

pub(super) fn parse(line: &str) -> Result<Command, Problem> {
    if line.is_empty() {
        return Ok(Command::Ping);
    }
    let stripped = strip_prefix(line);
    let (name, rest) =
        stripped.ok_or_else(|| Problem::not(line, "a line that starts with ENGINE-PROTOCOL"))?;
    Ok(match name.as_str() {
        "init" | "new-position" => Command::Prepare,
        "get-version" => Command::Version,
        "midgame-search" => Command::Search(parse_search(rest, true)?),
        "endgame-search" => Command::Search(parse_search(rest, false)?),
        "get-search-infos" => Command::SearchInfos,
        "empty-hash" => Command::EmptyHash,
        "feed-hash" => Command::FeedHash,
        "stop" => Command::Stop,
        "quit" => Command::Quit,
        _ => return Err(Problem::not(&name, "a command")),
    })
}

fn parse_search(text: &str, has_depth: bool) -> Result<Search, Problem> {
    let words: Vec<_> = text.split_whitespace().collect();
    let count = 3 + usize::from(has_depth);
    // Like Edax, read the numbers forwards, and ignore any that are left over.
    let board = words.iter().position(|word| word.parse::<f32>().is_ok());
    let Some(board) = board.filter(|&board| board > 0 && board + count <= words.len()) else {
        let forms = [
            "BOARD ALPHA BETA PRECISION",
            "BOARD ALPHA BETA DEPTH PRECISION",
        ];
        return Err(Problem::not(text, forms[usize::from(has_depth)]));
    };
    let number = |index: usize| {
        let word = words[board + index];
        let number = word.trim_end_matches('%').parse::<f32>().ok();
        number
            .filter(|it| it.is_finite())
            .ok_or_else(|| Problem::not(word, "a number"))
    };
    let alpha = (number(0)?.floor() as i32).clamp(-64, 63);
    Ok(Search {
        position: parse_position(&words[..board].join(" "))?,
        window: [alpha, (number(1)?.ceil() as i32).clamp(alpha + 1, 64)],
        depth: has_depth
            .then(|| number(2))
            .transpose()?
            .map(|depth| (depth as u32).clamp(1, 60)),
        precision: (number(count - 1)? as u8).min(100),
    })
}

pub(in crate::protocol) fn opens_session(line: &str) -> bool {
    strip_prefix(line).is_some()
}

pub(in crate::protocol) fn urgency(line: &str) -> Urgency {
    match strip_prefix(line).as_ref().map(|(name, _)| name.as_str()) {
        None if line.is_empty() => Urgency::AnsweredAtOnce,
        Some("get-search-infos") => Urgency::AnsweredAtOnce,
        Some("stop") => Urgency::Interrupts,
        Some("quit") => Urgency::Quits,
        _ => Urgency::Queued,
    }
}
