use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::warn;
use crate::{Format, Reader};

const FORMATS: [(&str, Format); 5] = [
    ("jsonl", Format::Jsonl),
    ("text", Format::Text),
    ("ggf", Format::Ggf),
    ("sgf", Format::Sgf),
    ("pgn", Format::Pgn),
];

/// Rewrite game records in another format, on stdout
#[derive(clap::Args)]
pub(super) struct Args {
    /// Move lists, positions, OBF, GGF, SGF, PGN, WTHOR or games.jsonl; - is stdin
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
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(FORMATS.map(|(name, _)| name)).try_map(|given| {
        let named = FORMATS
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(&given));
        named.map(|&(_, format)| format).ok_or("not a format")
    })
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let mut code = ExitCode::SUCCESS;
    let mut written = 0;
    for record in Reader::open_all(&args.files) {
        match record {
            Ok(mut record) => {
                record.index.get_or_insert(written);
                out.write_all(record.to_text(args.to).as_bytes())?;
                written += 1;
            }
            Err(error) => {
                warn(error);
                code = ExitCode::FAILURE;
            }
        }
    }
    out.flush()?;
    if written == 0 && code == ExitCode::SUCCESS {
        warn("the input is empty");
    }
    Ok(code)
}
