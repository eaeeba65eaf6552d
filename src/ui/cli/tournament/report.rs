use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;

use super::matches::print_summary;
use crate::tournament::{GameList, Origin, html_report, merge, pool};
use crate::ui::cli::page::PageArgs;
use crate::ui::cli::warn;

/// After this many, damaged lines are only counted.
const MAX_DAMAGED_SHOWN: u64 = 10;

/// Summarise a match from its folder, or from the folders of its shards
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Folders that `reversi match --out` wrote, all for one match unless --pool is given
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Make one rating list from different matches. Players with the same name count as one
    #[arg(long)]
    pool: bool,
    #[command(flatten)]
    page: PageArgs,
    /// The most games to put in the page
    #[arg(long, value_name = "N", default_value_t = 20_000, requires = "html")]
    html_games: usize,
    /// Exit with 1 if a game is missing or duplicated, or an SPRT is undecided
    #[arg(long)]
    strict: bool,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let (first, others) = args.folders.split_first().context("name a folder")?;
    let output = args.page.claim(&[])?;
    let mut game_list = output.as_ref().map(|_| GameList::new(args.html_games));
    let mut damaged = 0;
    let mut visit = |record, origin: Origin| {
        if let Some(game_list) = &mut game_list {
            game_list.add(record, origin);
        }
    };
    let read = if args.pool { pool } else { merge };
    let results = read(first, others, &mut visit, &mut |error| {
        damaged += 1;
        if damaged <= MAX_DAMAGED_SHOWN {
            warn(error);
        }
    })?;
    if damaged > MAX_DAMAGED_SHOWN {
        warn(format_args!("{damaged} lines in all are left out"));
    }
    let summary = match output.zip(game_list) {
        Some((output, game_list)) => {
            let (summary, page) = html_report(results, &game_list);
            output.write(|file| file.write_all(page.as_bytes()))?;
            summary
        }
        None => results.summary(None),
    };
    let flawed = args.strict && (summary.missing + summary.duplicates > 0 || summary.is_undecided);
    print_summary(summary, Vec::new(), args.json)?;
    Ok(ExitCode::from(u8::from(flawed || damaged > 0)))
}
