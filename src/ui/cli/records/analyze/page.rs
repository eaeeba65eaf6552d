//! Analyses as one self-contained page, which its script fills in from their JSON.

use std::io::{self};
use std::path::Path;

use serde_json::value::{RawValue, to_raw_value};

use super::text::game_number;
use crate::engine::analysis::Analysis;
use crate::util::html::{escape, page};

/// The games of a page, kept as the text that they will have in it.
#[derive(Default)]
pub(crate) struct Games {
    /// The names of the files that the games came from.
    files: Vec<String>,
    games: Vec<Box<RawValue>>,
}

impl Games {
    pub fn add(&mut self, analysis: &Analysis) -> io::Result<()> {
        let source = Path::new(&*analysis.record.place.file);
        let name = source.file_name().unwrap_or_default().to_string_lossy();
        self.files.push(name.into());
        self.files.dedup();
        let mut json = analysis.to_json();
        json["game"] = game_number(&analysis.record).into();
        self.games.push(to_raw_value(&json)?);
        Ok(())
    }

    pub fn to_html(&self) -> String {
        let title = match &self.files[..] {
            [first, .., last] if self.files.len() > 3 => format!("Analysis of {first} to {last}"),
            files => format!("Analysis of {}", files.join(", ")),
        };
        let body = format!("<h1>{}</h1>\n{}", escape(&title), include_str!("page.html"));
        page(&title, &body, &self.games, Some("analysis.js"))
    }
}
