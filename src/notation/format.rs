//! The formats that records are written in.

use super::Record;
use super::formats::json::jsonl;
use super::formats::plain::position_line;
use super::formats::{ggf, pgn, sgf, table};

/// A way to write records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A JSON object on a line, as in a match's `games.jsonl`.
    Jsonl,
    /// The moves alone on a line, or the position and its scores.
    Text,
    /// The format of the Generic Game Server and NBoard.
    Ggf,
    /// The format of Quarry.
    Sgf,
    /// Othello PGN, as Edax has it.
    Pgn,
    /// A row of a table, below the [`header`](Self::header).
    Csv,
}

impl Format {
    pub(crate) const NAMES: [(&str, Self); 7] = [
        ("jsonl", Self::Jsonl),
        ("text", Self::Text),
        ("ggf", Self::Ggf),
        ("sgf", Self::Sgf),
        ("pgn", Self::Pgn),
        ("csv", Self::Csv),
        ("obf", Self::Text),
    ];

    pub(crate) fn named(name: &str) -> Option<Self> {
        let mut names = Self::NAMES.into_iter();
        names.find_map(|(known, format)| known.eq_ignore_ascii_case(name).then_some(format))
    }

    /// What a file begins with, before its first record. It is empty for all but CSV.
    pub fn header(self) -> &'static str {
        match self {
            Self::Csv => table::HEADER,
            _ => "",
        }
    }
}

impl Record {
    /// The record in a format, with a newline at its end.
    pub fn to_text(&self, format: Format) -> String {
        let mut written = match format {
            Format::Jsonl => jsonl::write(self),
            Format::Text => position_line::write(self),
            Format::Ggf => ggf::write(self),
            Format::Sgf => sgf::write(self),
            Format::Pgn => pgn::write(self),
            Format::Csv => table::write(self),
        };
        written.push('\n');
        written
    }

    /// The parts of the record that a format cannot store, each as a keyword and in words.
    pub(crate) fn lost_in(&self, format: Format) -> Vec<(&'static str, &'static str)> {
        let is_text = format == Format::Text;
        let is_flat = is_text || format == Format::Csv;
        let has_notes = self.notes.as_ref().is_some_and(|notes| !notes.is_empty());
        let has_variations = !self.variations.is_empty();
        let has_names = !(self.black.is_empty() && self.white.is_empty());
        let has_details = self.event.is_some() || self.date.is_some() || self.comment.is_some();
        let parts = [
            (
                has_variations && (is_flat || format == Format::Ggf),
                "variations",
                "a variation",
            ),
            (has_notes && is_flat, "notes", "a note on a move"),
            (has_names && is_text, "names", "a player's name"),
            (
                has_details && is_text,
                "details",
                "a game's event, date or comment",
            ),
            (
                is_text && self.margin != self.game.margin(),
                "result",
                "the result of a game that is not played out",
            ),
            (
                !is_text && !self.scores.is_empty(),
                "scores",
                "the score of a position's move",
            ),
        ];
        let lost = parts.into_iter().filter(|&(is_lost, ..)| is_lost);
        lost.map(|(_, keyword, words)| (keyword, words)).collect()
    }
}
