//! The positions of games, one on each line, as a data set.

use std::io::{self, Write};

use crate::notation::formats::ggf;
use crate::notation::{Extractor, Format, Record, Sample};

pub(crate) struct Positions {
    /// JSONL, CSV, or text for OBF.
    format: Format,
    pub extractor: Extractor,
}

impl Positions {
    /// `None` for a format that is only for games.
    pub fn new(format: Format, extractor: Extractor) -> Option<Self> {
        matches!(format, Format::Jsonl | Format::Csv | Format::Text)
            .then_some(Self { format, extractor })
    }

    pub fn header(&self) -> &'static str {
        match self.format {
            Format::Csv => "game,position,empties,move,margin\n",
            _ => "",
        }
    }

    pub fn write(&mut self, record: &Record, out: &mut impl Write) -> io::Result<()> {
        (self.extractor.samples(record))
            .try_for_each(|sample| Self::write_one(self.format, record, sample, out))
    }

    fn write_one(
        format: Format,
        record: &Record,
        sample: Sample,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let Sample { game, position, .. } = sample;
        let empties = position.discs().empties();
        let margin = sample.margin.map(|margin| margin.to_string());
        match (format, sample.played) {
            (Format::Jsonl, mv) => {
                let mv = mv.map_or("null".into(), |mv| format!("\"{mv}\""));
                let margin = margin.as_deref().unwrap_or("null");
                writeln!(
                    out,
                    r#"{{"game":{game},"position":"{position}","empties":{empties},"move":{mv},"margin":{margin}}}"#
                )
            }
            (Format::Csv, mv) => {
                let (mv, margin) = (
                    mv.map(|mv| mv.to_string()).unwrap_or_default(),
                    margin.unwrap_or_default(),
                );
                writeln!(out, "{game},{position},{empties},{mv},{margin}")
            }
            (_, None) => out.write_all(record.to_text(Format::Text).as_bytes()),
            (_, Some(mv)) => {
                let score = sample.margin.map_or("?".into(), |it| {
                    format!("{:+}", it * position.turn().sign())
                });
                writeln!(out, "{position}; {}:{score};", ggf::spell(mv))
            }
        }
    }
}
