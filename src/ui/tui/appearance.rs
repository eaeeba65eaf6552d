//! The characters and colours of the discs.

use std::str::FromStr;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::board::{Color, ParseError};

/// What a disc is printed as: one character, one or two columns wide.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Disc(String);

impl FromStr for Disc {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut chars = text.chars();
        let visible = |c: char| !c.is_whitespace() && c.width().is_some_and(|width| width > 0);
        // Accents and the selectors that follow many emoji take no room of their own.
        let one_character =
            chars.next().is_some_and(visible) && chars.all(|c| c.width() == Some(0));
        if one_character && text.width() <= 2 {
            Ok(Self(text.into()))
        } else {
            Err(ParseError::new(text, "one visible character"))
        }
    }
}

/// A colour for one side's discs. The first eight are in the order of their ANSI codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum DiscColor {
    Black,
    Red,
    Green,
    Yellow,
    Blue,
    Magenta,
    Cyan,
    White,
    #[value(alias = "grey")]
    Gray,
}

/// The user's choices for both sides, Black's first. Each mode has its own defaults for the rest.
#[derive(Clone, Debug)]
pub(crate) struct Appearance {
    pub discs: [Option<Disc>; 2],
    pub colors: [Option<DiscColor>; 2],
    /// Whether colour may be used at all.
    pub colored: bool,
    /// Whether the terminal has the block characters that large discs are drawn with.
    pub blocks: bool,
}

impl Appearance {
    pub fn disc(&self, color: Color) -> &str {
        match (&self.discs[color as usize], color) {
            (Some(disc), _) => &disc.0,
            (None, Color::Black) => "X",
            (None, Color::White) => "O",
        }
    }

    /// The colour that the user chose for a side, if it may be used.
    pub(super) fn chosen_color(&self, color: Color) -> Option<DiscColor> {
        self.colors[color as usize].filter(|_| self.colored)
    }

    pub(super) fn disc_color(&self, color: Color) -> DiscColor {
        self.chosen_color(color).unwrap_or(match color {
            Color::Black => DiscColor::Black,
            Color::White => DiscColor::White,
        })
    }

    /// Whether a reader could tell the sides apart. Only the full screen has default colours.
    pub fn is_legible(&self, full_screen: bool) -> bool {
        let colors = [Color::Black, Color::White].map(|color| match full_screen && self.colored {
            true => Some(self.disc_color(color)),
            false => self.chosen_color(color),
        });
        self.disc(Color::Black) != self.disc(Color::White) || colors[0] != colors[1]
    }

    /// The first of these marks that is not also a disc.
    pub(super) fn mark(&self, marks: [&'static str; 3]) -> &'static str {
        let discs = [self.disc(Color::Black), self.disc(Color::White)];
        let free = marks.into_iter().find(|mark| !discs.contains(mark));
        free.unwrap_or(marks[0])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_disc_is_one_visible_character() {
        for good in ["x", "●", "黒", "⚫", "❤\u{fe0f}", "e\u{301}"] {
            assert!(good.parse::<Disc>().is_ok(), "{good:?}");
        }
        for bad in ["", " ", "ab", "\t", "\u{1b}", "x\u{1b}", "\u{301}"] {
            assert!(bad.parse::<Disc>().is_err(), "{bad:?}");
        }
    }
}
