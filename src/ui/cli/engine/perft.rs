use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Instant;

use anyhow::Context;

use crate::board::perft;
use crate::{Cpu, Position};

/// Count the lines of play from the start, for each depth up to N
#[derive(clap::Args)]
pub(crate) struct Args {
    /// The depth in plies; each one takes about nine times as long as the one before
    #[arg(value_name = "N", value_parser = clap::value_parser!(u32).range(0..=20))]
    depth: u32,
    /// The CPU instructions to use: auto, scalar, avx2, avx512 or neon
    #[arg(long, value_name = "KERNEL", default_value = "auto")]
    cpu: Cpu,
    /// Print the result as JSON, for depth N alone
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut out = io::stdout().lock();
    let first = if args.json {
        args.depth
    } else {
        args.depth.min(1)
    };
    for depth in first..=args.depth {
        let started = Instant::now();
        let nodes = perft(Position::START, depth, args.cpu, &|| false).context("stopped")?;
        let seconds = started.elapsed().as_secs_f64();
        if args.json {
            let line = serde_json::json!({"depth": depth, "nodes": nodes, "seconds": seconds});
            writeln!(out, "{line}")?;
        } else {
            writeln!(out, "depth {depth:2} {nodes:>16} nodes {seconds:9.3} s")?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
