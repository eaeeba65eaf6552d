use std::collections::{BTreeMap, HashSet};
use std::io::{self, BufWriter, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::bail;
use clap::builder::PossibleValuesParser;

use super::data_set::Positions;
use super::input::{InputArgs, parse_range};
use crate::ui::cli::{UsageError, warn};
use crate::{Extractor, Format, Record, Symmetry};

/// Rewrite game records in another format, on stdout
#[derive(clap::Args)]
pub(crate) struct Args {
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
    #[arg(value_parser = PossibleValuesParser::new(Format::NAMES.map(|(name, _)| name)))]
    to: String,
    /// The same as --to jsonl
    #[arg(long, conflicts_with = "to")]
    json: bool,
    /// Write each position with the move played and the final margin, as jsonl, csv or obf
    #[arg(long)]
    positions: bool,
    /// Only positions with this many empty squares: N, MIN-MAX, MIN- or -MAX
    #[arg(long, value_name = "RANGE", requires = "positions", allow_hyphen_values = true, value_parser = parse_empties)]
    empties: Option<RangeInclusive<u32>>,
    /// Drop games or positions that have been written already, and their mirror images
    #[arg(long)]
    unique: bool,
    #[command(flatten)]
    input: InputArgs,
}

fn parse_empties(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    parse_range(text, 64).ok_or("expected a number from 0 to 64, or a range such as 20-24")
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let name = args.to.to_ascii_lowercase();
    let format = Format::named(&name).ok_or(UsageError(format!("{name} is not a format")))?;
    let positions = args.positions.then(|| {
        let extractor = Extractor::new(args.empties.clone().unwrap_or(0..=64));
        let positions = Positions::new(format, extractor.unique(args.unique));
        positions.ok_or(UsageError("--positions writes jsonl, csv or obf".into()))
    });
    let mut positions = positions.transpose()?;
    let mut records = args.input.records(&args.files)?;
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    out.write_all(
        positions
            .as_ref()
            .map_or(format.header(), Positions::header)
            .as_bytes(),
    )?;
    let (mut count, mut games_refused, mut losses) = (0, 0, BTreeMap::<_, u64>::new());
    let (mut seen, mut repeats, mut has_failed) = (HashSet::new(), 0, false);
    while let Some(mut record) = records.next() {
        record.index.get_or_insert(count);
        match &mut positions {
            Some(positions) => {
                if records.has_changed_file() {
                    positions.extractor.next_file();
                }
                positions.write(&record, &mut out)?;
            }
            None if name == "obf" && !record.game.plies().is_empty() => games_refused += 1,
            None if args.unique && !seen.insert(canonical_moves(&record)) => repeats += 1,
            None => match record.to_readable_text(format) {
                Ok(text) => {
                    out.write_all(text.as_bytes())?;
                    for (_, what) in record.lost_in(format) {
                        *losses.entry(what).or_default() += 1;
                    }
                }
                Err(problem) => {
                    warn(format_args!("{}: {problem}", record.place));
                    has_failed = true;
                }
            },
        }
        count += 1;
    }
    out.flush()?;
    for (what, records) in losses {
        warn(format_args!(
            "warning: {name} has no place for {what}, which is left out of {records} of the {count} records"
        ));
    }
    if repeats > 0 {
        warn(format_args!(
            "left out {repeats} of the {count} records as repeats or mirror images"
        ));
    }
    let (has_left_out, code) = (records.has_left_out(), records.finish());
    if games_refused > 0 {
        bail!(
            "OBF holds positions and not games, so {games_refused} of the {count} records were not written. Add --positions for the games' positions, or use --to text for their moves"
        );
    }
    if count == 0 && code == ExitCode::SUCCESS && !has_left_out {
        warn("the input is empty");
    }
    Ok(if has_failed { ExitCode::FAILURE } else { code })
}

/// A record's start and its lines of play, in a form that is the same for its mirror images.
fn canonical_moves(record: &Record) -> String {
    let images = Symmetry::ALL.map(|symmetry| {
        let lines = [record].into_iter().chain(&record.variations);
        let moves = lines.map(|line| line.game.transformed(symmetry).transcript() + " ");
        record.game.start().transformed(symmetry).to_string() + &moves.collect::<String>()
    });
    images.into_iter().min().unwrap_or_default()
}
