use std::io::{self, Write};
use std::process::ExitCode;

use indicatif::ProgressBar;
use rayon::prelude::*;

use super::settings::{SettingsArgs, up_to};
use crate::Settings;
use crate::random::{Random, derive_seed};
use crate::train::probcut::{fit, measure};

const NODES: u64 = 100_000;
/// One position in this many is searched that many times as long.
const DEEP: usize = 16;

/// Fit the model behind ProbCut's margins, and print it for src/search/margins.rs
#[derive(clap::Args)]
pub(super) struct Args {
    /// Positions to search, of which a core does about 30 a second
    #[arg(long, value_name = "N", default_value_t = 5000, value_parser = up_to(1_000_000))]
    positions: usize,
    /// The seed of the positions
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    search: SettingsArgs,
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let settings = args.search.settings()?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(settings.threads);
    let single = Settings {
        threads: 1,
        ..settings
    };
    let bar = ProgressBar::new(args.positions as u64);
    let one = |search: &mut _, index: usize| {
        bar.inc(1);
        let mut random = Random::new(derive_seed(args.seed, index as u64));
        let nodes = if index.is_multiple_of(DEEP) {
            NODES * DEEP as u64
        } else {
            NODES
        };
        measure(search, &single.weights, &mut random, nodes)
    };
    let measured = (0..args.positions)
        .into_par_iter()
        .map_init(|| single.search(), one);
    let measured: Vec<_> = pool.build()?.install(|| measured.flatten().collect());
    bar.finish_and_clear();
    writeln!(io::stdout(), "{:.4?}", fit(&measured))?;
    Ok(ExitCode::SUCCESS)
}
