use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::bail;

use crate::engine::bench::{Row, WORKLOADS, Workload, measure, seconds_per_game};
use crate::ui::cli::settings::{SettingsArgs, up_to};

const GAMES: u32 = 20;

/// Measure the search's speed with each kernel and number of threads
///
/// A signature is the nodes on one thread, of the first workload or of the other two. It is the same
/// on every machine and kernel, and changes only with the search, the weights or a --hash below 16.
#[derive(clap::Args)]
#[command(mut_arg("cpu", |cpu| cpu.help("The fastest kernel to measure: auto, scalar, avx2, avx512 or neon")))]
#[command(mut_arg("threads", |threads| threads.help("The most threads to measure [default: one for each core, up to 16]")))]
pub(crate) struct Args {
    /// Runs of each measurement, of which the fastest counts
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = up_to(100))]
    runs: usize,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: SettingsArgs,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let settings = args.search.settings()?;
    let mut out = io::stdout().lock();
    if !args.json {
        writeln!(
            out,
            "workload           kernel  threads       nodes  seconds  Mnodes/s  speed"
        )?;
    }
    let mut rows = Vec::new();
    for workload in &WORKLOADS {
        let measured = measure(workload, &settings, args.runs);
        if !args.json {
            for row in &measured {
                writeln!(out, "{}", row_text(row))?;
            }
        }
        rows.extend(measured);
    }
    let trained = signature(&rows, &WORKLOADS[1])? + signature(&rows, &WORKLOADS[2])?;
    let signature = signature(&rows, &WORKLOADS[0])?;
    let single = settings.single_threaded();
    let games = (0..args.runs).map(|_| seconds_per_game(GAMES, &single));
    let game_ms = 1000.0 * games.fold(f64::INFINITY, f64::min);
    if args.json {
        writeln!(
            out,
            "{}",
            serde_json::json!({"signature": signature, "trained_signature": trained, "game_ms": game_ms, "rows": rows})
        )?;
    } else {
        writeln!(
            out,
            "\nA game of hard against medium on one thread: {game_ms:.1} ms"
        )?;
        writeln!(out, "Signature of the trained search: {trained}")?;
        writeln!(out, "Signature: {signature}")?;
    }
    Ok(ExitCode::SUCCESS)
}

/// A workload's nodes on one thread, on which the kernels must agree.
fn signature(rows: &[Row], workload: &Workload) -> anyhow::Result<u64> {
    let mut rows = (rows.iter()).filter(|row| row.workload == workload.name && row.threads == 1);
    let nodes = rows.next().map_or(0, |scalar| scalar.nodes);
    if let Some(Row { cpu, .. }) = rows.find(|row| row.nodes != nodes) {
        bail!("the {cpu} kernel searches a different tree from the scalar one");
    }
    Ok(nodes)
}

fn row_text(row: &Row) -> String {
    let (workload, cpu, threads, nodes) = (row.workload, &row.cpu, row.threads, row.nodes);
    let (seconds, millions, speedup) = (row.seconds, row.nodes_per_second / 1e6, row.speedup);
    let baseline = if threads == 1 { "scalar" } else { "one thread" };
    format!(
        "{workload:18} {cpu:7} {threads:7} {nodes:11} {seconds:8.3} {millions:9.1}  {speedup:.2} x {baseline}"
    )
}
