//! Picks games by their players, their years, or a position that they reach.

use std::ops::RangeInclusive;

use unicode_normalization::UnicodeNormalization;

use crate::board::{Color, Discs, Position};
use crate::notation::formats::wthor::NAME_LETTERS;
use crate::notation::{Record, to_ascii};

/// Picks games, as `--player`, `--years` and `--reaches` do. The default keeps every game.
///
/// ```
/// use reversi::{Color, Game, Record, Selection};
///
/// let record = Record::new("Ann Lee", "Bo", Game::new());
/// assert!(Selection::default().player("lee", Some(Color::Black)).keeps(&record));
/// assert!(!Selection::default().years(2010..=2020).keeps(&record));
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Selection {
    /// The words of a name, in lower case, and the colour that its player must have had.
    player: Option<(Vec<String>, Option<Color>)>,
    /// Whether the name must have no other words.
    is_whole_name: bool,
    years: Option<RangeInclusive<u32>>,
    /// In canonical form, as a book has it.
    reaches: Option<Discs>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verdict {
    Kept,
    LeftOut,
    /// It is left out only because it has no date, and years were asked for.
    Undated,
}

impl Selection {
    /// Keeps the games of a player whose name has these words, in any order and letter case, with or
    /// without their accents, and who had this colour if one is given. A name that WTHOR has cut short
    /// matches its full form. After `=`, as in `=Ann`, the name must have no other words.
    pub fn player(self, name: &str, color: Option<Color>) -> Self {
        let whole_name = name.strip_prefix('=');
        Self {
            player: Some((words(whole_name.unwrap_or(name)), color)),
            is_whole_name: whole_name.is_some(),
            ..self
        }
    }

    /// Keeps the games that are dated in these years.
    pub fn years(self, years: RangeInclusive<u32>) -> Self {
        Self {
            years: Some(years),
            ..self
        }
    }

    /// Keeps the games that pass through a position, by any order of moves and in any orientation.
    pub fn reaches(self, position: Position) -> Self {
        Self {
            reaches: Some(position.discs().canonical()),
            ..self
        }
    }

    /// Whether a game meets every condition.
    pub fn keeps(&self, record: &Record) -> bool {
        self.judge(record) == Verdict::Kept
    }

    pub(crate) fn judge(&self, record: &Record) -> Verdict {
        if !self.has_player(record) || self.reaches.is_some_and(|it| !record.game.reaches(it)) {
            return Verdict::LeftOut;
        }
        match self
            .years
            .as_ref()
            .map(|years| year(record).map(|it| years.contains(&it)))
        {
            None | Some(Some(true)) => Verdict::Kept,
            Some(Some(false)) => Verdict::LeftOut,
            Some(None) => Verdict::Undated,
        }
    }

    fn has_player(&self, record: &Record) -> bool {
        self.player.is_none() || self.players_in(record).next().is_some()
    }

    /// Whether this is the wanted player's name.
    pub(crate) fn fits_name(&self, name: &str) -> bool {
        self.player.as_ref().is_none_or(|(wanted, _)| {
            is_called(name, wanted) && !(self.is_whole_name && words(name).len() > wanted.len())
        })
    }

    /// Whether each wanted word begins one of this name's.
    pub(crate) fn begins_name(&self, name: &str) -> bool {
        let (own, mut wanted) = (words(name), self.player.iter().flat_map(|(words, _)| words));
        wanted.all(|start| own.iter().any(|word| word.starts_with(start)))
    }

    /// The names in a record that match the wanted player's.
    pub(crate) fn players_in<'a>(&self, record: &'a Record) -> impl Iterator<Item = &'a str> {
        let sides = [Color::Black, Color::White].into_iter();
        (sides.filter(|&side| self.has_side(record, side))).map(|side| record.name(side))
    }

    /// Whether a player is wanted, and had this side.
    pub(crate) fn has_side(&self, record: &Record, side: Color) -> bool {
        self.player.as_ref().is_some_and(|(_, color)| {
            color.is_none_or(|it| it == side) && self.fits_name(record.name(side))
        })
    }
}

/// Whether a name has these words, or had them before WTHOR cut it short.
fn is_called(name: &str, wanted: &[String]) -> bool {
    let own = words(name);
    let missing: Vec<_> = wanted.iter().filter(|word| !own.contains(word)).collect();
    let Some((last, whole)) = own.split_last().filter(|_| !missing.is_empty()) else {
        return missing.is_empty();
    };
    let length = name.chars().count();
    let completes = length == NAME_LETTERS && missing.iter().any(|word| word.starts_with(last));
    // A name that was cut after a space is one letter shorter.
    let goes_on = (NAME_LETTERS - 1..=NAME_LETTERS).contains(&length) && wanted.contains(last);
    // The stump of a word could begin many names, so the other words have to bear it out.
    let has_the_rest = whole.iter().all(|word| wanted.contains(word));
    ((completes || goes_on) && has_the_rest)
        || (completes && missing.len() == 1 && wanted.len() > 1)
}

fn words(name: &str) -> Vec<String> {
    let mut name = to_ascii(name).to_lowercase();
    if !name.is_ascii() {
        // These are the accents of the Latin, Greek and Cyrillic alphabets.
        name = name
            .nfd()
            .filter(|c| !('\u{300}'..='\u{36f}').contains(c))
            .collect();
    }
    let words = name.split([' ', ',']).filter(|word| !word.is_empty());
    words.map(str::to_owned).collect()
}

/// The first four digits in a row, as in `2024`, `2024.05.01`, `1/5/2024` or `20240501`.
fn year(record: &Record) -> Option<u32> {
    let date = to_ascii(record.date.as_deref()?);
    let mut numbers = date.split(|c: char| !c.is_ascii_digit());
    let year = numbers.find(|number| matches!(number.len(), 4 | 8))?[..4]
        .parse()
        .ok()?;
    // Eight digits may also start with the day.
    (1800..2200).contains(&year).then_some(year)
}
