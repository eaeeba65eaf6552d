//! The syntax that SGF and GGF share: `(;NAME[value]...)`, of which only the main line is kept.

use std::fmt::Write;

use super::record::parse_margin;
use super::source::{MAX_GAME, Source, decode, game_too_long};
use super::{Problem, Record, Termination};
use crate::board::Color;

/// The deepest nesting of variations. A branch at every turn of a game nests about 120 deep.
const MAX_DEPTH: usize = 1000;

/// Our own properties, for what a format's result cannot say. Other programs skip them.
const TERMINATION: &str = "XT";
const MARGIN: &str = "XM";

/// The properties of a game's main line, in order; one with several values comes once for each.
#[derive(Default)]
pub(super) struct Tree {
    properties: Vec<(String, String)>,
}

/// If a tree starts here, after the count that archives put before it, the text after its `(`.
pub(super) fn opening(piece: &[u8]) -> Option<&[u8]> {
    let piece = piece.strip_prefix("\u{feff}".as_bytes()).unwrap_or(piece);
    let is_count = |byte: &u8| byte.is_ascii_digit() || byte.is_ascii_whitespace();
    let start = piece.iter().position(|byte| !is_count(byte))?;
    let inside = piece[start..].strip_prefix(b"(")?.trim_ascii_start();
    (inside.is_empty() || inside.starts_with(b";")).then_some(inside)
}

/// Whether what starts here is surely a game, and not a variation.
pub(super) fn opens_game(piece: &[u8]) -> bool {
    let first = opening(piece).and_then(|inside| inside.get(..4));
    first.is_some_and(|first| {
        first.eq_ignore_ascii_case(b";GM[") || first.eq_ignore_ascii_case(b";FF[")
    })
}

impl Tree {
    /// Reads from the current piece up to the tree's closing bracket.
    pub fn read(source: &mut Source) -> Result<Self, Problem> {
        let mut scanner = Scanner::default();
        while let Some(piece) = source.peek()? {
            if scanner.depth > 0 && opens_game(piece) {
                break;
            }
            match scanner.feed(piece) {
                Ok(Some(used)) => {
                    source.advance(used);
                    return Ok(scanner.tree);
                }
                Ok(None) => source.finish_piece(),
                Err(problem) => {
                    source.finish_piece();
                    return Err(problem);
                }
            }
            if !source.is_cut() {
                scanner.feed(b"\n")?;
            }
        }
        Err(cut_short())
    }

    /// Reads the first tree in some text.
    pub fn parse(text: &str) -> Result<Self, Problem> {
        let mut scanner = Scanner::default();
        let closed = scanner.feed(text.as_bytes())?;
        closed.map(|_| scanner.tree).ok_or_else(cut_short)
    }

    /// GGF names its game where SGF numbers it.
    pub fn is_ggf(&self) -> bool {
        match self.get("GM") {
            Some(game) => game.starts_with(char::is_alphabetic),
            None => self.get("BO").is_some(),
        }
    }

    pub fn properties(&self) -> impl Iterator<Item = (&str, &str)> {
        let properties = self.properties.iter();
        properties.map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// The moves as they are written, each with its side.
    pub fn moves(&self) -> impl Iterator<Item = (Color, &str)> {
        let properties = self.properties();
        properties.filter_map(|(name, value)| Some((mover(name)?, value)))
    }

    /// A property's first value, unless it is blank.
    pub fn get(&self, name: &str) -> Option<&str> {
        let (_, value) = self.properties().find(|&(other, _)| other == name)?;
        Some(value.trim()).filter(|value| !value.is_empty())
    }

    /// Gives a record the result that its format states, refined by our own properties.
    pub fn conclude(&self, record: Record, stated: (Termination, Option<i32>)) -> Record {
        let termination = self.get(TERMINATION).and_then(|name| name.parse().ok());
        let margin = self.get(MARGIN).and_then(parse_margin);
        record.with_result(termination.unwrap_or(stated.0), margin.or(stated.1))
    }
}

/// The side whose move a property holds, if it holds one.
pub(super) fn mover(property: &str) -> Option<Color> {
    match property {
        "B" => Some(Color::Black),
        "W" => Some(Color::White),
        _ => None,
    }
}

/// The property that holds a side's move.
pub(super) fn letter(side: Color) -> char {
    match side {
        Color::Black => 'B',
        Color::White => 'W',
    }
}

/// Adds our own properties where the result as `stated` would not read back as the record's.
pub(super) fn write_refinements(
    text: &mut String,
    record: &Record,
    stated: (Termination, Option<i32>),
) {
    if record.termination.is_forfeit() && record.termination != stated.0 {
        let _ = write!(text, "{TERMINATION}[{}]", record.termination);
    }
    if let Some(margin) = record.margin.filter(|_| record.margin != stated.1) {
        let _ = write!(text, "{MARGIN}[{margin}]");
    }
}

fn cut_short() -> Problem {
    Problem::syntax("the game is cut short: its closing bracket is missing")
}

#[derive(Default)]
struct Scanner {
    tree: Tree,
    depth: usize,
    length: usize,
    /// Whether the first variation has closed, and with it the main line.
    past_main_line: bool,
    /// GGF has no escapes.
    literal: bool,
    name: String,
    /// Whether the next letter starts a new name.
    name_is_done: bool,
    value: Option<Vec<u8>>,
    escaped: bool,
}

impl Scanner {
    /// Takes more text. Once the tree closes, says how much of the text was part of it.
    fn feed(&mut self, text: &[u8]) -> Result<Option<usize>, Problem> {
        for (used, &byte) in (1..).zip(text) {
            self.length += 1;
            if self.length > MAX_GAME {
                return Err(game_too_long());
            }
            if self.value.is_some() {
                self.take_in_value(byte);
            } else if self.take_structure(byte)? {
                return Ok(Some(used));
            }
        }
        Ok(None)
    }

    /// Takes a byte outside any value, and says whether it closed the tree.
    fn take_structure(&mut self, byte: u8) -> Result<bool, Problem> {
        match byte {
            b'(' if self.depth == MAX_DEPTH => {
                let message = format!("variations are nested more than {MAX_DEPTH} deep");
                return Err(Problem::Limit(message));
            }
            b'(' => self.depth += 1,
            _ if self.depth == 0 => {}
            b')' => {
                self.depth -= 1;
                self.past_main_line = true;
                return Ok(self.depth == 0);
            }
            b'[' => self.value = Some(Vec::new()),
            b';' => self.name.clear(),
            b'A'..=b'Z' | b'a'..=b'z' => {
                if std::mem::take(&mut self.name_is_done) {
                    self.name.clear();
                }
                // No name that we read is this long, and each value keeps a copy of its name.
                if self.name.len() < 4 {
                    self.name.push(byte.to_ascii_uppercase().into());
                }
            }
            _ => {}
        }
        Ok(false)
    }

    fn take_in_value(&mut self, byte: u8) {
        let escaped = std::mem::take(&mut self.escaped);
        let Some(value) = &mut self.value else { return };
        match byte {
            b'\n' if escaped => {}
            b'\n' => value.push(b' '),
            b'\\' if !escaped && !self.literal => self.escaped = true,
            b']' if !escaped => {
                if !self.past_main_line {
                    let property = (self.name.clone(), decode(value).into_owned());
                    self.literal |=
                        self.name == "GM" && property.1.starts_with(char::is_alphabetic);
                    self.tree.properties.push(property);
                }
                self.value = None;
                self.name_is_done = true;
            }
            _ => value.push(byte),
        }
    }
}
