//! What a record says about one move.

use std::fmt;
use std::time::Duration;

use super::clock::{parse_time, seconds};

/// A score in discs, to four decimals, which compares and reads back exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Decimal(i32);

impl Decimal {
    const ONE: f64 = 10_000.0;

    /// `None` for what is no number, or far past any score.
    pub fn new(value: f64) -> Option<Self> {
        (value.abs() < 1e5).then(|| Self((value * Self::ONE).round() as i32))
    }

    pub fn parse(text: &str) -> Option<Self> {
        Self::new(text.trim().parse().ok()?)
    }

    pub fn value(self) -> f64 {
        f64::from(self.0) / Self::ONE
    }

    pub fn times(self, sign: i32) -> Self {
        Self(self.0 * sign)
    }
}

/// The marks that PGN's numeric annotation glyphs (NAGs) 1 to 6 stand for.
const MARKS: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];

/// Reads a mark such as `!?`, or any glyph in the form `$14`.
pub(super) fn parse_glyph(word: &str) -> Option<u8> {
    let marked = (1..).zip(MARKS).find(|&(_, mark)| mark == word);
    marked.map_or_else(
        || word.strip_prefix('$')?.parse().ok(),
        |(nag, _)| Some(nag),
    )
}

/// What is known about one move. It prints as a comment in the style of fastchess: `+1.50/12 0.3s
/// tl=59.7s n=4711 nag=1; words`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Note {
    /// The score for the side that moved.
    pub score: Option<Decimal>,
    pub depth: Option<u32>,
    /// The time that the move took.
    pub time: Option<Duration>,
    /// The time left on the mover's clock afterwards.
    pub left: Option<Duration>,
    pub nodes: Option<u64>,
    pub comment: Option<String>,
    /// The move's annotations, as PGN numbers them, in ascending order.
    pub nags: Vec<u8>,
    /// The name that SGF gives to the position after the move. It is not printed.
    pub name: Option<String>,
}

impl Note {
    pub const EMPTY: Self = Self {
        score: None,
        depth: None,
        time: None,
        left: None,
        nodes: None,
        comment: None,
        nags: Vec::new(),
        name: None,
    };

    /// The annotations as PGN writes them: `!? $14`.
    pub(super) fn marks(&self) -> String {
        let spelled = |&nag: &u8| match MARKS.get(usize::from(nag) - 1) {
            Some(mark) => (*mark).to_owned(),
            None => format!("${nag}"),
        };
        self.nags.iter().map(spelled).collect::<Vec<_>>().join(" ")
    }

    /// Adds an annotation. The number 0 stands for none.
    pub(super) fn add_nag(&mut self, nag: u8) {
        if let (Err(at), 1..) = (self.nags.binary_search(&nag), nag) {
            self.nags.insert(at, nag);
        }
    }

    /// Reads a comment, which may begin with figures. After those, or after a semicolon at its start,
    /// all is text. Otherwise PGN's `[%clk]` and `[%emt]` are read as times, if it `is_pgn`.
    pub fn parse(text: &str, is_pgn: bool) -> Self {
        let (head, words) = text.split_once(';').unwrap_or((text, ""));
        let mut note = Self::EMPTY;
        let mut figures = head.split([' ', ',', '\n']).filter(|word| !word.is_empty());
        if figures.all(|word| note.take_figure(word).is_some()) {
            append(&mut note.comment, words);
            return note;
        }
        let (mut note, mut words) = (Self::EMPTY, text.to_owned());
        if is_pgn {
            note.left = take_time(&mut words, "[%clk ");
            note.time = take_time(&mut words, "[%emt ");
        }
        append(&mut note.comment, &words);
        note
    }

    fn take_figure(&mut self, word: &str) -> Option<()> {
        let time = |text: &str| parse_time(text.strip_suffix('s')?);
        match word.split_once('=') {
            Some(("d", depth)) => self.depth = Some(depth.parse().ok()?),
            Some(("n", nodes)) => self.nodes = Some(nodes.parse().ok()?),
            Some(("nag", nag)) => self.add_nag(nag.parse().ok()?),
            Some(("tl", left)) => self.left = Some(time(left)?),
            Some(_) => return None,
            None if word.ends_with('s') => self.time = Some(time(word)?),
            None => {
                let (score, depth) = word
                    .split_once('/')
                    .map_or((word, None), |(a, b)| (a, Some(b)));
                // A whole number could be anything.
                self.score = Some(Decimal::parse(score).filter(|_| score.contains('.'))?);
                self.depth = depth.map(str::parse).transpose().ok()?.or(self.depth);
            }
        }
        Some(())
    }

    pub(super) fn add(&mut self, other: Self) {
        self.score = self.score.or(other.score);
        self.depth = self.depth.or(other.depth);
        self.time = self.time.or(other.time);
        self.left = self.left.or(other.left);
        self.nodes = self.nodes.or(other.nodes);
        other.nags.into_iter().for_each(|nag| self.add_nag(nag));
        append(&mut self.name, &other.name.unwrap_or_default());
        append(&mut self.comment, &other.comment.unwrap_or_default());
    }
}

fn take_time(text: &mut String, opening: &str) -> Option<Duration> {
    let start = text.find(opening)?;
    let end = start + text[start..].find(']')?;
    let value = parse_time(&text[start + opening.len()..end])?;
    text.replace_range(start..=end, "");
    Some(value)
}

/// Adds words to a comment.
pub(super) fn append(comment: &mut Option<String>, words: &str) {
    match (comment.as_mut(), words.trim()) {
        (_, "") => {}
        (Some(comment), words) => comment.extend([" ", words]),
        (None, words) => *comment = Some(words.to_owned()),
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let score = self.score.map(|score| match score.0 % 100 {
            0 => format!("{:+.2}", score.value()),
            _ => format!("{:+}", score.value()),
        });
        let figures = [
            match (score, self.depth) {
                (Some(score), Some(depth)) => Some(format!("{score}/{depth}")),
                (score, depth) => score.or(depth.map(|depth| format!("d={depth}"))),
            },
            self.time.map(|time| format!("{}s", seconds(time))),
            self.left.map(|left| format!("tl={}s", seconds(left))),
            self.nodes.map(|nodes| format!("n={nodes}")),
        ];
        let nags = self.nags.iter().map(|nag| format!("nag={nag}"));
        let figures = Vec::from_iter(figures.into_iter().flatten().chain(nags)).join(" ");
        match &self.comment {
            // Text that would be read as figures gets the semicolon even with none before it.
            Some(comment)
                if figures.is_empty() && Self::parse(comment, true).comment == self.comment =>
            {
                f.write_str(comment)
            }
            Some(comment) => write!(f, "{figures}; {comment}"),
            None => f.write_str(&figures),
        }
    }
}
