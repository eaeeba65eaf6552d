//! One setting, read from its name and value as the dialects and a match's options give them.

use std::ops::RangeInclusive;

use super::Settings;
use crate::board::{Cpu, ParseError};
use crate::search::Tuned;

#[derive(Clone, Copy)]
pub(crate) enum Setting {
    Threads(usize),
    Hash(usize),
    Seed(u64),
    Cpu(Cpu),
    Book(bool),
    BookVariety(f32),
    Ponder(bool),
    Tuned(Tuned),
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ValueError {
    #[error("{0}")]
    Malformed(String),
    #[error("{0}")]
    OutOfRange(String),
}

impl ValueError {
    pub fn malformed(cause: impl ToString) -> Self {
        Self::Malformed(cause.to_string())
    }
}

impl Setting {
    pub fn parse(name: &str, value: &str) -> Result<Self, ValueError> {
        let up_to = |max: usize| whole_number(value, 1..=max as u64).map(|n| n as usize);
        Ok(match name.to_ascii_lowercase().as_str() {
            "threads" => Self::Threads(up_to(Settings::MAX_THREADS)?),
            "hash" => Self::Hash(up_to(Settings::MAX_HASH)?),
            "seed" => Self::Seed(whole_number(value, 0..=u64::MAX)?),
            "cpu" => Self::Cpu(value.parse().map_err(ValueError::malformed)?),
            "book" => Self::Book(switch(value)?),
            "book_variety" => Self::BookVariety(discs(value)?),
            "ponder" => Self::Ponder(switch(value)?),
            other => {
                let expected = "an option (threads, hash, seed, cpu, book, book_variety or ponder)";
                let unknown = || ValueError::malformed(ParseError::new(name, expected));
                let tuned = Tuned::parse(other, value).ok_or_else(unknown)?;
                Self::Tuned(tuned.map_err(|error| ValueError::OutOfRange(error.to_string()))?)
            }
        })
    }

    pub fn applied_to(self, settings: &Settings) -> Settings {
        let mut settings = settings.clone();
        match self {
            Self::Threads(threads) => settings.threads = threads,
            Self::Hash(hash) => settings.hash = hash,
            Self::Seed(seed) => settings.seed = seed,
            Self::Cpu(cpu) => settings.cpu = cpu,
            Self::Book(book) => settings.book = book,
            Self::BookVariety(discs) => settings.book_variety = discs,
            Self::Ponder(ponder) => settings.ponder = ponder,
            Self::Tuned(tuned) => settings.tuning.set(tuned),
        }
        settings
    }
}

pub(crate) fn discs(word: &str) -> Result<f32, ValueError> {
    match word.parse() {
        Ok(discs @ 0.0..=128.0) => Ok(discs),
        Ok(_) => Err(ValueError::OutOfRange(
            "the number must be from 0 to 128".into(),
        )),
        Err(_) => Err(ValueError::malformed(ParseError::new(
            word,
            "a number of discs",
        ))),
    }
}

pub(crate) fn switch(word: &str) -> Result<bool, ValueError> {
    match word.to_ascii_lowercase().as_str() {
        "true" | "on" | "yes" | "1" => Ok(true),
        "false" | "off" | "no" | "0" => Ok(false),
        _ => Err(ValueError::malformed(ParseError::new(
            word,
            "true or false",
        ))),
    }
}

pub(crate) fn whole_number(word: &str, range: RangeInclusive<u64>) -> Result<u64, ValueError> {
    if word.is_empty() || !word.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(ValueError::malformed(ParseError::new(
            word,
            "a whole number without a sign",
        )));
    }
    let within = word.parse().ok().filter(|number| range.contains(number));
    within.ok_or_else(|| {
        ValueError::OutOfRange(match range.into_inner() {
            (min, u64::MAX) => format!("the number must be at least {min} and fit in 64 bits"),
            (min, max) => format!("the number must be from {min} to {max}"),
        })
    })
}
