//! Draws the board, in one of two ways: large discs made of blocks, or characters in a grid.

use std::ops::RangeInclusive;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position as Point, Rect};
use ratatui::style::{Color as Ink, Style};
use unicode_width::UnicodeWidthStr;

use super::app::App;
use super::theme::{HINT, LAST, Theme};
use crate::board::{Color, Square};

/// Lines to a square, in either way of drawing.
const SQUARE_HEIGHT: u16 = 2;

/// A picture two lines high, made of blocks.
type Shape = [&'static str; 2];
const BLANK: Shape = ["     ", "     "];
const DISC: Shape = ["▗▆▇▆▖", "▝▂▁▂▘"];
const ON_EDGE: Shape = [" ▗▇▖ ", " ▝▁▘ "];
const DOT: Shape = ["  ▂  ", "  ▆  "];
/// Unicode has blocks that rise from the bottom in eighths and none that hang from the top. So in a
/// shape's lower line these stand for the background, and are printed with the colours swapped.
const RISING: RangeInclusive<char> = '▁'..='▇';

/// Where the squares are on the screen.
#[derive(Clone, Copy)]
pub(super) struct Geometry {
    /// The top left corner of a1.
    origin: Point,
    square_width: u16,
    /// Whether there are lines around the squares.
    ruled: bool,
}

impl Geometry {
    /// The room that the board and its labels need.
    pub const WIDTH: u16 = 44;
    pub const HEIGHT: u16 = 18;

    pub fn new(area: Rect, theme: &Theme) -> Self {
        let discs = [Color::Black, Color::White].map(|color| theme.appearance.disc(color));
        let wide = theme.drawn || discs.iter().any(|disc| disc.width() > 1);
        Self {
            origin: Point::new(area.x + 3, area.y + 1),
            square_width: if wide { 5 } else { 4 },
            ruled: !theme.drawn,
        }
    }

    pub fn square_at(self, x: u16, y: u16) -> Option<Square> {
        let column = x.checked_sub(self.origin.x)? / self.square_width;
        let row = y.checked_sub(self.origin.y)? / SQUARE_HEIGHT;
        Square::new(column.into(), row.into())
    }

    fn corner(self, square: Square) -> Point {
        Point::new(
            self.origin.x + square.column() as u16 * self.square_width,
            self.origin.y + square.row() as u16 * SQUARE_HEIGHT,
        )
    }
}

/// What is on a square.
#[derive(Clone, Copy)]
enum Content {
    Empty,
    Legal,
    Hint,
    Disc(Color),
    Turning(Color),
    Last(Color),
}

fn content(app: &App, square: Square) -> Content {
    let live_game = app.session.live_game();
    let is_last = live_game.turns().last().is_some_and(|t| t.square == square);
    let dots = app.dots && app.session.waits_for_human();
    match live_game.position().at(square) {
        Some(color) if is_last => Content::Last(color),
        Some(color) if app.flipping().contains(square) => Content::Turning(color),
        Some(color) => Content::Disc(color),
        None if app.hint == Some(square) => Content::Hint,
        None if dots && live_game.legal_moves().contains(square) => Content::Legal,
        None => Content::Empty,
    }
}

pub(super) fn draw(buffer: &mut Buffer, geometry: Geometry, app: &App, theme: &Theme) {
    let playing = app.session.mode().has_human() && app.session.turn().is_some();
    let cursor = playing.then_some(app.cursor);
    draw_labels(buffer, geometry, cursor);
    if geometry.ruled {
        draw_grid(buffer, geometry, theme);
    }
    for square in Square::all() {
        let cell = Cell {
            square,
            content: content(app, square),
            selected: cursor == Some(square),
        };
        match geometry.ruled {
            true => cell.print(buffer, geometry, theme),
            false => cell.draw(buffer, geometry, theme),
        }
    }
}

fn draw_labels(buffer: &mut Buffer, geometry: Geometry, cursor: Option<Square>) {
    let style = |on_cursor| match on_cursor {
        true => Style::new().bold(),
        false => Style::new().dim(),
    };
    for diagonal in Square::all().step_by(9) {
        let (corner, name) = (geometry.corner(diagonal), diagonal.to_string());
        let (letter, digit) = name.split_at(1);
        let column = style(cursor.is_some_and(|c| c.column() == diagonal.column()));
        let row = style(cursor.is_some_and(|c| c.row() == diagonal.row()));
        let line = corner.y + u16::from(geometry.ruled);
        buffer.set_string(corner.x + 2, geometry.origin.y - 1, letter, column);
        buffer.set_string(geometry.origin.x - 2, line, digit, row);
    }
}

fn draw_grid(buffer: &mut Buffer, geometry: Geometry, theme: &Theme) {
    let style = theme.style(theme.board.marks, theme.board.squares[0]);
    for line in 0..=8 * SQUARE_HEIGHT {
        let [left, fill, joint, right] = match line {
            0 => ["┌", "─", "┬", "┐"],
            16 => ["└", "─", "┴", "┘"],
            _ if line % 2 == 0 => ["├", "─", "┼", "┤"],
            _ => ["│", " ", "│", "│"],
        };
        let inside = vec![fill.repeat(usize::from(geometry.square_width) - 1); 8].join(joint);
        let Point { x, y } = geometry.origin;
        buffer.set_string(x, y + line, format!("{left}{inside}{right}"), style);
    }
}

struct Cell {
    square: Square,
    content: Content,
    selected: bool,
}

impl Cell {
    fn draw(&self, buffer: &mut Buffer, geometry: Geometry, theme: &Theme) {
        let background = match self.selected {
            true => theme.board.cursor,
            false => theme.board.squares[(self.square.column() + self.square.row()) % 2],
        };
        let (shape, ink) = match self.content {
            Content::Empty => (BLANK, background),
            Content::Legal => (DOT, theme.board.marks),
            Content::Hint => (DOT, HINT),
            Content::Disc(color) | Content::Last(color) => (DISC, theme.ink(color)),
            Content::Turning(color) => (ON_EDGE, theme.ink(color)),
        };
        let corner = geometry.corner(self.square);
        draw_shape(buffer, corner, shape, ink, background);
        if let Content::Last(color) = self.content {
            let middle = Point::new(corner.x + 2, corner.y);
            draw_shape(buffer, middle, ["▂", "▆"], theme.last_mark(color), ink);
        }
    }

    fn print(&self, buffer: &mut Buffer, geometry: Geometry, theme: &Theme) {
        let appearance = theme.appearance;
        let background = match self.selected {
            true => theme.board.cursor,
            false => theme.board.squares[0],
        };
        let (symbol, ink) = match self.content {
            Content::Empty => (" ", background),
            Content::Legal => (appearance.mark(["·", "*", "+"]), theme.ink(Color::Black)),
            Content::Hint => (appearance.mark(["?", "!", "¿"]), HINT),
            Content::Disc(color) | Content::Last(color) | Content::Turning(color) => {
                (appearance.disc(color), theme.ink(color))
            }
        };
        // Without colour these brackets are all that shows the cursor and the last disc.
        let (left, right, frame) = match self.content {
            _ if self.selected => ("[", "]", theme.board.marks),
            Content::Last(_) => ("(", ")", LAST),
            _ => (" ", " ", background),
        };
        let Point { x, y } = geometry.corner(self.square);
        let gap = " ".repeat(usize::from(geometry.square_width) - 3);
        let around = format!("{left}{gap}{right}");
        buffer.set_string(x + 1, y + 1, around, theme.style(frame, background).bold());
        buffer.set_string(x + 2, y + 1, symbol, theme.style(ink, background));
    }
}

/// Draws a disc with its top left corner here, on the felt.
pub(super) fn draw_disc(buffer: &mut Buffer, corner: Point, color: Color, theme: &Theme) {
    let (ink, background) = (theme.ink(color), theme.board.squares[0]);
    if theme.drawn {
        draw_shape(buffer, corner, DISC, ink, background);
    } else {
        let disc = format!(" {} ", theme.appearance.disc(color));
        buffer.set_string(
            corner.x + 1,
            corner.y,
            disc,
            theme.style(ink, background).bold(),
        );
    }
}

fn draw_shape(buffer: &mut Buffer, corner: Point, shape: Shape, ink: Ink, background: Ink) {
    let Point { x, y } = corner;
    buffer.set_string(x, y, shape[0], Style::new().fg(ink).bg(background));
    for (x, block) in (x..).zip(shape[1].chars()) {
        let (front, back) = match RISING.contains(&block) {
            true => (background, ink),
            false => (ink, background),
        };
        buffer[(x, y + 1)]
            .set_char(block)
            .set_fg(front)
            .set_bg(back);
    }
}
