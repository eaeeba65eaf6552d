//! The syntax that SGF and GGF share: `(;NAME[value]...)`, with variations in nested brackets.

use arrayvec::ArrayString;

use crate::board::Color;
use crate::notation::input::source::{MAX_GAME, Source, game_too_long};
use crate::notation::syntax::result::{StatedResult, parse_margin};
use crate::notation::{Problem, Warnings};

/// The deepest nesting of variations. A branch at every turn of a game nests about 120 deep.
const MAX_DEPTH: usize = 1000;

/// Our own properties, for what a format's result cannot say. Other programs skip them.
pub(crate) const TERMINATION: &str = "XT";
pub(crate) const MARGIN: &str = "XM";

/// A name and a value. No name that we read is longer than this.
pub(crate) type Property = (ArrayString<4>, String);

/// The properties of a game's main line, in order; one with several values comes once for each.
#[derive(Default)]
pub(crate) struct Tree {
    properties: Vec<Property>,
    /// Where each node's properties begin.
    nodes: Vec<usize>,
    /// The branches that are not the main line, in the file's order.
    pub variations: Vec<Variation>,
    /// The first text that is in no property.
    stray: Option<String>,
}

/// A variation. It shares its first moves with the line that comes just before it in the file.
pub(crate) struct Variation {
    pub shared_moves: usize,
    /// The properties of each of its own nodes.
    pub nodes: Vec<Vec<Property>>,
}

/// If a tree starts here, after the count that archives put before it, the text after its `(`.
pub(crate) fn opening(piece: &[u8]) -> Option<&[u8]> {
    let piece = piece.strip_prefix("\u{feff}".as_bytes()).unwrap_or(piece);
    let is_count = |byte: &u8| byte.is_ascii_digit() || byte.is_ascii_whitespace();
    let start = piece.iter().position(|byte| !is_count(byte))?;
    let inside = piece[start..].strip_prefix(b"(")?.trim_ascii_start();
    (inside.is_empty() || inside.starts_with(b";")).then_some(inside)
}

/// Whether what starts here is surely a game, and not a variation.
pub(crate) fn opens_game(piece: &[u8]) -> bool {
    let first = opening(piece).and_then(|inside| inside.get(..4));
    first.is_some_and(|first| {
        first.eq_ignore_ascii_case(b";GM[") || first.eq_ignore_ascii_case(b";FF[")
    })
}

impl Tree {
    /// Reads from the current piece up to the tree's closing bracket.
    pub fn read(source: &mut Source) -> Result<Self, Problem> {
        let mut scanner = Scanner::default();
        while source.peek()?.is_some() {
            let starts_line = source.starts_line();
            let piece = source.peek()?.unwrap_or_default();
            if starts_line && !scanner.forks.is_empty() && opens_game(piece) {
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

    pub fn nodes(&self) -> impl Iterator<Item = &[Property]> {
        let starts = [0].into_iter().chain(self.nodes.iter().copied());
        let ends = self.nodes.iter().copied().chain([self.properties.len()]);
        starts
            .zip(ends)
            .map(|(start, end)| &self.properties[start..end])
    }

    /// Warns of text that is not read.
    pub fn warn(&self, warnings: &mut Warnings) {
        if self.is_ggf() && !self.variations.is_empty() {
            warnings.add("variations are left out: GGF has only a main line");
        }
        if let Some(stray) = &self.stray {
            warnings.left_out(stray, "it is in no property");
        }
        // A value that lacks its `]` runs on to that of the next property.
        let swallows = |value: &str| {
            value.rsplit_once('[').is_some_and(|(before, after)| {
                after.len() <= 4 && (before.ends_with(";B") || before.ends_with(";W"))
            })
        };
        if let Some((_, value)) = self.properties().find(|(_, value)| swallows(value)) {
            warnings.add(format!(
                "{} ends in a move; is a ] missing?",
                crate::notation::error::quoted(value)
            ));
        }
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

    /// A property's first value on one line, as a name needs it.
    pub fn text(&self, name: &str) -> Option<String> {
        self.get(name).map(|value| value.replace('\n', " "))
    }

    /// The result that its format states, with what our own properties add.
    pub fn refined(&self, stated: StatedResult) -> StatedResult {
        let termination = self.get(TERMINATION).and_then(|name| name.parse().ok());
        StatedResult {
            termination: termination.unwrap_or(stated.termination),
            margin: self.get(MARGIN).and_then(parse_margin).or(stated.margin),
            ..stated
        }
    }
}

/// The side whose move a property holds, if it holds one.
pub(crate) fn mover(property: &str) -> Option<Color> {
    match property {
        "B" => Some(Color::Black),
        "W" => Some(Color::White),
        _ => None,
    }
}

/// The property that holds a side's move.
pub(crate) fn letter(side: Color) -> char {
    match side {
        Color::Black => 'B',
        Color::White => 'W',
    }
}

fn cut_short() -> Problem {
    Problem::syntax("the game is cut short: its closing bracket is missing")
}

#[derive(Default)]
struct Scanner {
    tree: Tree,
    /// For each open bracket, the number of moves that lead to it.
    forks: Vec<usize>,
    /// The number of moves that lead to the current node.
    moves: usize,
    /// Whether a bracket has just closed, so that the next one starts a new line of play.
    has_closed: bool,
    length: usize,

    /// GGF has no escapes.
    literal: bool,
    name: ArrayString<4>,
    /// What has come since the last value, bracket or semicolon.
    word: Vec<u8>,
    value: Option<Vec<u8>>,
    escaped: bool,
}

impl Scanner {
    /// Scans more text. Once the tree closes, returns how many of the bytes were part of it.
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
            b'(' if self.forks.len() == MAX_DEPTH => {
                let message = format!("variations are nested more than {MAX_DEPTH} deep");
                return Err(Problem::Limit(message));
            }
            b'(' => {
                self.drop_word();
                self.forks.push(self.moves);
                if std::mem::take(&mut self.has_closed) {
                    self.tree.variations.push(Variation {
                        shared_moves: self.moves,
                        nodes: vec![Vec::new()],
                    });
                }
            }
            _ if self.forks.is_empty() => {}
            b')' => {
                self.drop_word();
                (self.moves, self.has_closed) = (self.forks.pop().unwrap_or(0), true);
                return Ok(self.forks.is_empty());
            }
            b'[' => {
                if !self.word.is_empty() {
                    self.take_name();
                }
                self.value = Some(Vec::new());
            }
            b';' => {
                self.drop_word();
                self.name.clear();
                match self.tree.variations.last_mut() {
                    Some(branch) => branch.nodes.push(Vec::new()),
                    None => self.tree.nodes.push(self.tree.properties.len()),
                }
            }
            _ if byte.is_ascii_whitespace() && self.word.is_empty() => {}
            _ => self.word.push(byte),
        }
        Ok(false)
    }

    /// The name is the letters before the `[`. Old SGF spells names out, and only the capitals count.
    fn take_name(&mut self) {
        let end = self.word.trim_ascii_end().len();
        let letters = self.word[..end]
            .iter()
            .rev()
            .take_while(|byte| byte.is_ascii_alphabetic());
        let start = end - letters.count();
        let name = &self.word[start..end];
        let is_spelled_out = name.len() > 2 && name.iter().any(u8::is_ascii_uppercase);
        let kept = name
            .iter()
            .filter(|byte| !is_spelled_out || byte.is_ascii_uppercase());
        self.name.clear();
        kept.take(self.name.capacity())
            .for_each(|byte| self.name.push(char::from(byte.to_ascii_uppercase())));
        self.word.truncate(start);
        self.drop_word();
    }

    fn drop_word(&mut self) {
        if self
            .word
            .iter()
            .any(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())
        {
            let word = String::from_utf8_lossy(&self.word);
            self.tree
                .stray
                .get_or_insert_with(|| word.trim().to_owned());
        }
        self.word.clear();
    }

    fn take_in_value(&mut self, byte: u8) {
        let escaped = std::mem::take(&mut self.escaped);
        let Some(value) = &mut self.value else { return };
        match byte {
            b'\n' if escaped => {}
            b'\\' if !escaped && !self.literal => self.escaped = true,
            b']' if !escaped => {
                let value = String::from_utf8_lossy(value).into_owned();
                let branch = self.tree.variations.last_mut();
                if self.name.is_empty() || self.has_closed {
                    self.tree.stray.get_or_insert(value);
                } else {
                    self.moves += usize::from(mover(&self.name).is_some());
                    self.literal |= &*self.name == "GM" && value.starts_with(char::is_alphabetic);
                    let node = branch.and_then(|branch| branch.nodes.last_mut());
                    node.unwrap_or(&mut self.tree.properties)
                        .push((self.name, value));
                }
                self.value = None;
            }
            _ => value.push(byte),
        }
    }
}
