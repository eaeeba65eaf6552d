use std::io::{self, BufWriter, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::input::InputArgs;
use super::{UsageError, warn};
use crate::Format;
use crate::notation::positions::Positions;

/// Rewrite game records in another format, on stdout
#[derive(clap::Args)]
pub(super) struct Args {
    /// Move lists, positions, OBF, CSV, GGF, SGF, PGN, JSON or WTHOR; - is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The format to write
    #[arg(
        long,
        value_name = "FORMAT",
        default_value = "jsonl",
        ignore_case = true
    )]
    #[arg(value_parser = format_parser())]
    to: Format,
    /// The same as --to jsonl
    #[arg(long, conflicts_with = "to")]
    json: bool,
    /// Write each position with the move played and the final margin, as jsonl, csv or obf
    #[arg(long)]
    positions: bool,
    /// Only positions with this many empty squares: N, MIN-MAX, MIN- or -MAX
    #[arg(long, value_name = "RANGE", requires = "positions", allow_hyphen_values = true, value_parser = parse_range)]
    empties: Option<RangeInclusive<u32>>,
    /// Drop positions that have been written already, and their mirror images
    #[arg(long, requires = "positions")]
    unique: bool,
    #[command(flatten)]
    input: InputArgs,
}

fn parse_range(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let parts = ["..=", "..", "-", ":", ","]
        .into_iter()
        .find_map(|mark| text.split_once(mark));
    let (least, most) = parts.unwrap_or((text, text));
    let end = |text: &str, open| {
        if text.is_empty() {
            Some(open)
        } else {
            text.trim().parse().ok()
        }
    };
    match (end(least, 0), end(most, 64)) {
        (Some(least), Some(most @ ..=64)) if least <= most && !text.is_empty() => Ok(least..=most),
        _ => Err("expected a number from 0 to 64, or a range such as 20-24"),
    }
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::NAMES.map(|(name, _)| name))
        .try_map(|given| Format::named(&given).ok_or("not a format"))
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let positions = args.positions.then(|| {
        let positions =
            Positions::new(args.to, args.empties.clone().unwrap_or(0..=64), args.unique);
        positions.ok_or(UsageError("--positions writes jsonl, csv or obf".into()))
    });
    let mut positions = positions.transpose()?;
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    out.write_all(
        positions
            .as_ref()
            .map_or(args.to.header(), Positions::header)
            .as_bytes(),
    )?;
    let mut records = args.input.records(&args.files, None);
    let mut written = 0;
    for mut record in &mut records {
        record.index.get_or_insert(written);
        match &mut positions {
            Some(positions) => positions.write(&record, &mut out)?,
            None => out.write_all(record.to_text(args.to).as_bytes())?,
        }
        written += 1;
    }
    out.flush()?;
    let code = records.finish();
    if written == 0 && code == ExitCode::SUCCESS {
        warn("the input is empty");
    }
    Ok(code)
}
