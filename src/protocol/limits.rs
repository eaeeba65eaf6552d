//! The words that limit a search, as the native protocol has them and other dialects borrow them.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::refusal::{Code, Refusal};
use super::request::Request;
use crate::board::ParseError;
use crate::notation::clock::MAX_TIME;
use crate::player::whole_number;
use crate::search::{Clock, Clocks, Limits};

/// No line of play has more discs, so a greater depth means this one.
const MAX_DEPTH: u64 = 64;

/// `[N|all] [LIMITS]`.
pub(super) fn parse_hint(words: &[&str], request: &Request) -> Result<(usize, Limits), Refusal> {
    let (moves, limits) = match words {
        [all, limits @ ..] if all.eq_ignore_ascii_case("all") => (usize::MAX, limits),
        [n, limits @ ..] if !n.starts_with(char::is_alphabetic) => (count(n, 1)?, limits),
        _ => (1, words),
    };
    Ok((moves, parse_limits(limits, request)?))
}

pub(super) fn parse_limits(words: &[&str], request: &Request) -> Result<Limits, Refusal> {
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

pub(super) fn number(word: &str, range: RangeInclusive<u64>) -> Result<u64, Refusal> {
    Ok(whole_number(word, range)?)
}

pub(super) fn count(word: &str, least: u64) -> Result<usize, Refusal> {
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
