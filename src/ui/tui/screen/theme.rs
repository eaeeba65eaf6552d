//! The screen's colours. They come from the fixed part of the 256-colour palette, which terminal
//! themes leave alone, so that black discs are black everywhere.

use ratatui::style::{Color as Ink, Style};

use crate::board::Color;
use crate::ui::tui::{Appearance, DiscColor};

pub(super) const LAST: Ink = Ink::Indexed(196);
pub(super) const HINT: Ink = Ink::Indexed(21);

/// The colours of the playing surface.
pub(super) struct BoardColors {
    /// Neighbouring squares alternate.
    pub squares: [Ink; 2],
    pub cursor: Ink,
    /// Dots and lines.
    pub marks: Ink,
}

const GREEN: BoardColors = BoardColors {
    squares: [Ink::Indexed(29), Ink::Indexed(35)],
    cursor: Ink::Indexed(179),
    marks: Ink::Indexed(236),
};

/// For discs that green would hide.
const WOOD: BoardColors = BoardColors {
    squares: [Ink::Indexed(137), Ink::Indexed(180)],
    cursor: Ink::Indexed(110),
    marks: Ink::Indexed(94),
};

pub(super) struct Theme<'a> {
    pub appearance: &'a Appearance,
    pub board: BoardColors,
    /// Whether discs are drawn large, out of blocks, and not printed as characters.
    pub drawn: bool,
}

impl<'a> Theme<'a> {
    pub fn new(appearance: &'a Appearance) -> Self {
        let colors = [Color::Black, Color::White].map(|color| appearance.disc_color(color));
        let green = colors.contains(&DiscColor::Green);
        Self {
            appearance,
            board: if green { WOOD } else { GREEN },
            drawn: appearance.colored
                && appearance.blocks
                && appearance.discs == [None, None]
                && colors[0] != colors[1],
        }
    }

    pub fn ink(&self, color: Color) -> Ink {
        Ink::Indexed(match self.appearance.disc_color(color) {
            DiscColor::Black => 16,
            DiscColor::Red => 160,
            DiscColor::Green => 28,
            DiscColor::Yellow => 220,
            DiscColor::Blue => 20,
            DiscColor::Magenta => 163,
            DiscColor::Cyan => 51,
            DiscColor::White => 231,
            DiscColor::Gray => 248,
        })
    }

    /// The mark on the last disc, which is red unless the disc is.
    pub fn last_mark(&self, color: Color) -> Ink {
        match self.appearance.disc_color(color) {
            DiscColor::Red | DiscColor::Magenta => Ink::Indexed(231),
            _ => LAST,
        }
    }

    /// One colour on another, or nothing where colour is not wanted.
    pub fn style(&self, ink: Ink, background: Ink) -> Style {
        match self.appearance.colored {
            true => Style::new().fg(ink).bg(background),
            false => Style::new(),
        }
    }
}
