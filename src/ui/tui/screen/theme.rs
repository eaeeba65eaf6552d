//! The screen's colours. They come from the fixed part of the 256-colour palette, which terminal
//! themes leave alone, so that black discs are black everywhere.

use ratatui::style::{Color as Ink, Style};

use crate::board::Color;
use crate::ui::tui::{Look, Paint};

pub(super) const LAST: Ink = Ink::Indexed(196);
pub(super) const HINT: Ink = Ink::Indexed(21);

/// The colours of the playing surface.
pub(super) struct Felt {
    /// Neighbouring squares alternate.
    pub squares: [Ink; 2],
    pub cursor: Ink,
    /// Dots and lines.
    pub marks: Ink,
}

const GREEN: Felt = Felt {
    squares: [Ink::Indexed(29), Ink::Indexed(35)],
    cursor: Ink::Indexed(179),
    marks: Ink::Indexed(236),
};

/// For discs that green would hide.
const WOOD: Felt = Felt {
    squares: [Ink::Indexed(137), Ink::Indexed(180)],
    cursor: Ink::Indexed(110),
    marks: Ink::Indexed(94),
};

pub(super) struct Theme<'a> {
    pub look: &'a Look,
    pub felt: Felt,
    /// Whether discs are drawn large, out of blocks, and not printed as characters.
    pub drawn: bool,
}

impl<'a> Theme<'a> {
    pub fn new(look: &'a Look) -> Self {
        let paints = [Color::Black, Color::White].map(|color| look.paint(color));
        let green = paints.contains(&Paint::Green);
        Self {
            look,
            felt: if green { WOOD } else { GREEN },
            drawn: look.colored
                && look.blocks
                && look.discs == [None, None]
                && paints[0] != paints[1],
        }
    }

    pub fn ink(&self, color: Color) -> Ink {
        Ink::Indexed(match self.look.paint(color) {
            Paint::Black => 16,
            Paint::Red => 160,
            Paint::Green => 28,
            Paint::Yellow => 220,
            Paint::Blue => 20,
            Paint::Magenta => 163,
            Paint::Cyan => 51,
            Paint::White => 231,
            Paint::Gray => 248,
        })
    }

    /// The mark on the last disc, which is red unless the disc is.
    pub fn last_mark(&self, color: Color) -> Ink {
        match self.look.paint(color) {
            Paint::Red | Paint::Magenta => Ink::Indexed(231),
            _ => LAST,
        }
    }

    /// One colour on another, or nothing where colour is not wanted.
    pub fn style(&self, ink: Ink, ground: Ink) -> Style {
        match self.look.colored {
            true => Style::new().fg(ink).bg(ground),
            false => Style::new(),
        }
    }
}
