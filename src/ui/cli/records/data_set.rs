//! The positions of games, one on each line, as a data set.

use std::io::{self, Write};

use serde::Serialize;

use crate::notation::formats::ggf;
use crate::notation::{Extractor, Format, Record, Sample};

pub(crate) struct Positions {
    /// JSONL, CSV, or text for OBF.
    format: Format,
    pub extractor: Extractor,
}

/// A line of JSON or CSV.
#[derive(Serialize)]
struct Row {
    game: u64,
    position: String,
    empties: u32,
    #[serde(rename = "move")]
    played: Option<String>,
    margin: Option<i32>,
}

impl From<Sample> for Row {
    fn from(sample: Sample) -> Self {
        Self {
            game: sample.game,
            position: sample.position.to_string(),
            empties: sample.position.discs().empties(),
            played: sample.played.map(|mv| mv.to_string()),
            margin: sample.margin,
        }
    }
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
        let mut samples = self.extractor.samples(record);
        match self.format {
            Format::Jsonl => samples.try_for_each(|sample| {
                serde_json::to_writer(&mut *out, &Row::from(sample))?;
                writeln!(out)
            }),
            Format::Csv => {
                let mut builder = csv::WriterBuilder::new();
                let mut table = builder.has_headers(false).from_writer(Vec::new());
                samples.try_for_each(|sample| table.serialize(Row::from(sample)))?;
                table.flush()?;
                out.write_all(table.get_ref())
            }
            _ => samples.try_for_each(|sample| write_obf(record, sample, out)),
        }
    }
}

fn write_obf(record: &Record, sample: Sample, out: &mut impl Write) -> io::Result<()> {
    let Some(mv) = sample.played else {
        return out.write_all(record.to_text(Format::Text).as_bytes());
    };
    let (position, sign) = (sample.position, sample.position.turn().sign());
    let score = (sample.margin).map_or("?".into(), |it| format!("{:+}", it * sign));
    writeln!(out, "{position}; {}:{score};", ggf::spell(mv))
}
