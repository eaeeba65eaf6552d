//! The words that limit a search, as the native protocol has them and other dialects borrow them.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::refusal::{Code, Refusal};
use crate::board::{Move, ParseError};
use crate::engine::player::{Progress, whole_number};
use crate::engine::{Engine, EngineError, Level};
use crate::notation::clock::MAX_TIME;
use crate::protocol::io::Request;
use crate::search::{Choice, Clock, Clocks, Limits};

/// No line of play has more discs, so a greater depth means this one.
const MAX_DEPTH: u64 = 64;

/// A request to score moves.
pub(crate) struct Hint {
    pub count: usize,
    /// The level that scores the moves, if it is not the player.
    pub judge: Option<Level>,
    /// The moves to score, if not all of them.
    pub moves: Option<Vec<Move>>,
    pub limits: Limits,
}

impl Hint {
    pub fn best(count: usize, limits: Limits) -> Self {
        Self {
            count,
            judge: None,
            moves: None,
            limits,
        }
    }

    pub fn rank(
        &self,
        engine: &mut Engine,
        progress: Progress,
    ) -> Result<Vec<Choice>, EngineError> {
        let (mut limits, position) = (self.limits.clone(), engine.game().position());
        if let Some(moves) = self.moves.as_ref().filter(|_| !position.is_over()) {
            for &mv in moves {
                position.play(mv).map_err(EngineError::Illegal)?;
            }
            limits.moves = Some(moves.iter().filter_map(|mv| mv.square()).collect());
        }
        match self.judge {
            Some(judge) => engine.hint_by(judge, self.count, &limits, progress),
            None => engine.hint(self.count, &limits, progress),
        }
    }
}

/// `[N|all] [moves M,M] [level L] [LIMITS]`, the last three in any order.
pub(crate) fn parse_hint(words: &[&str], request: &Request) -> Result<Hint, Refusal> {
    let (asked, rest) = match words {
        [all, rest @ ..] if all.eq_ignore_ascii_case("all") => (Some(usize::MAX), rest),
        [n, rest @ ..] if !n.starts_with(char::is_alphabetic) => (Some(count(n, 1)?), rest),
        _ => (None, words),
    };
    let (mut judge, mut moves, mut limits) = (None, None, Vec::new());
    let mut rest = rest.iter().copied().peekable();
    while let Some(word) = rest.next() {
        let missing = || Refusal::new(Code::Syntax, format!("{word} needs a value"));
        match word.to_ascii_lowercase().as_str() {
            "level" => judge = Some(rest.next().ok_or_else(missing)?.parse()?),
            "moves" => {
                let mut list = rest.next().ok_or_else(missing)?.to_owned();
                while let Some(more) =
                    rest.next_if(|it| list.ends_with(',') || it.parse::<Move>().is_ok())
                {
                    list.extend([",", more]);
                }
                let names = list.split(',').filter(|name| !name.is_empty());
                moves = Some(names.map(str::parse).collect::<Result<Vec<Move>, _>>()?);
            }
            _ => limits.push(word),
        }
    }
    Ok(Hint {
        count: asked.unwrap_or(moves.as_ref().map_or(1, Vec::len)),
        judge,
        moves,
        limits: parse_limits(&limits, request)?,
    })
}

pub(crate) fn parse_limits(words: &[&str], request: &Request) -> Result<Limits, Refusal> {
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

pub(crate) fn number(word: &str, range: RangeInclusive<u64>) -> Result<u64, Refusal> {
    Ok(whole_number(word, range)?)
}

pub(crate) fn count(word: &str, min: u64) -> Result<usize, Refusal> {
    number(word, min..=u64::MAX).map(|n| n.try_into().unwrap_or(usize::MAX))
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
