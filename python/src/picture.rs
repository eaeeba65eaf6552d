//! Draws a position as SVG, for notebooks.

use pyo3::prelude::*;
use reversi::{Position, Square};

use crate::arguments::as_position;
use crate::boards::recolored;

/// The side of a square, and the room for the coordinates.
const CELL: usize = 30;
const MARGIN: usize = 18;

/// The legal moves get a dot in the colour of the side to move.
pub fn svg(position: Position) -> String {
    let size = MARGIN + 8 * CELL + 1;
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{size}" height="{size}" role="img" font-family="sans-serif" font-size="12" text-anchor="middle"><title>{position}</title>"#
    );
    for (line, letter) in ('a'..='h').enumerate() {
        let middle = MARGIN + line * CELL + CELL / 2;
        svg += &format!(r#"<text x="{middle}" y="12" fill="gray">{letter}</text>"#);
        svg += &format!(
            r#"<text x="8" y="{}" fill="gray">{}</text>"#,
            middle + 4,
            line + 1
        );
    }
    for square in Square::all() {
        let (x, y) = (
            MARGIN + square.column() * CELL,
            MARGIN + square.row() * CELL,
        );
        svg += &format!(
            r##"<rect x="{x}" y="{y}" width="{CELL}" height="{CELL}" fill="#2e8b57" stroke="#1d5c39"/>"##
        );
        let (color, radius) = match position.at(square) {
            Some(color) => (color, 12),
            None if position.legal_moves().contains(square) => (position.turn(), 3),
            None => continue,
        };
        let (x, y) = (x + CELL / 2, y + CELL / 2);
        svg += &format!(r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{color}"/>"#);
    }
    svg + "</svg>"
}

/// One board as text and as SVG, with the side to move in this colour.
#[pyfunction]
pub fn picture(board: &Bound<PyAny>, turn: &str) -> PyResult<(String, String)> {
    let position = recolored(as_position(board)?, turn)?;
    Ok((position.diagram(), svg(position)))
}
