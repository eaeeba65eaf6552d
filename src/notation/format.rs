//! The formats that records are written in.

use std::borrow::Cow;

use super::formats::json::jsonl;
use super::formats::plain::position_line;
use super::formats::{ggf, pgn, sgf, table};
use super::input::source::MAX_GAME;
use super::{Note, Problem, Record, Termination};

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

    /// Like [`to_text`](Self::to_text), but refuses to write what is too long to be read back.
    pub(crate) fn to_readable_text(&self, format: Format) -> Result<String, Problem> {
        let text = self.to_text(format);
        let limit = match format {
            _ if text.len() > MAX_GAME => format!("{} MiB", MAX_GAME >> 20),
            Format::Csv
                if text.len() > table::MAX_LINES
                    && text
                        .bytes()
                        .filter(|it| matches!(it, b'\n' | b'\r'))
                        .count()
                        > table::MAX_LINES =>
            {
                format!("{} lines", table::MAX_LINES)
            }
            _ => return Ok(text),
        };
        Err(Problem::Limit(format!(
            "the game would be longer than {limit} in this format, and could not be read back"
        )))
    }

    /// The parts of the record that a format cannot store, each as a keyword and in words.
    pub(crate) fn lost_in(&self, format: Format) -> Vec<(&'static str, Cow<'static, str>)> {
        use Format::{Csv, Ggf, Jsonl, Pgn, Sgf, Text};
        let notes = || {
            let lines = [self].into_iter().chain(&self.variations);
            lines.flat_map(|line| line.notes.iter().flatten())
        };
        let has_notes = notes().any(|note| *note != Note::EMPTY);
        let has_move_names = notes().any(|note| note.name.is_some());
        let has_names = !(self.black.is_empty() && self.white.is_empty());
        let has_details = self.event.is_some() || self.date.is_some() || self.comment.is_some();
        let has_result = self.termination != Termination::Normal
            && (self.margin.is_some() || self.named_winner.is_some());
        #[rustfmt::skip]
        let parts: [(bool, &[Format], _, _); 11] = [
            (!self.variations.is_empty(), &[Text, Csv, Ggf], "variations", "a variation"),
            (has_notes, &[Text, Csv], "notes", "a note on a move"),
            (has_move_names, &[Ggf, Pgn], "titles", "the name of a move"),
            (has_names, &[Text], "names", "a player's name"),
            (has_details, &[Text], "details", "a game's event, date or comment"),
            (self.imposed_moves() > 0, &[Text], "imposed", "the length of an imposed opening"),
            (self.clocks != [None; 2], &[Text], "clocks", "a time control"),
            (has_result, &[Text], "result", "the result of a game that is not played out"),
            (self.cause.is_some(), &[Text, Ggf, Sgf, Pgn], "cause", "the cause of a forfeit"),
            (!self.scores.is_empty(), &[Jsonl, Csv, Ggf, Sgf, Pgn], "scores", "the score of a position's move"),
            (self.played.is_some(), &[Text, Csv, Ggf, Sgf, Pgn], "move", "the move that was played in a position"),
        ];
        let lost = parts
            .into_iter()
            .filter(|(has, formats, ..)| *has && formats.contains(&format));
        let lost = lost.map(|(_, _, keyword, words)| (keyword, words.into()));
        let lost_tags = self.tags.iter().filter(|&(tag, value)| match format {
            Jsonl | Pgn => false,
            Sgf => sgf::TAGS.iter().all(|(_, known)| known != tag),
            Ggf => ggf::property_for(tag, value).is_none(),
            Text | Csv => true,
        });
        lost.chain(lost_tags.map(|(tag, _)| ("tags", format!("the tag {tag}").into())))
            .collect()
    }
}
