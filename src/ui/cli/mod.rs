//! The command line: a file for each subcommand, which parses flags, calls the library and prints.

mod book;
mod completions;
mod engine;
mod ggs;
mod gui;
mod interrupt;
mod man;
mod page;
mod play;
mod records;
mod settings;
mod tournament;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::engine::edax_flags::EdaxFlags;
use self::engine::{bench, perft, serve, solve, train};
use self::records::{analyze, convert};
use self::tournament::{check, matches, rate, report, tune};
use crate::notation::printable;
use crate::util::output::OutputError;

/// A Reversi (Othello) engine, solver and match runner. With no subcommand, it runs as an engine on
/// stdin and stdout.
#[derive(Parser)]
#[command(name = "reversi", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    engine: serve::Args,
}

#[derive(Subcommand)]
enum Command {
    Match(Box<matches::Args>),
    Rate(Box<rate::Args>),
    Report(report::Args),
    Check(Box<check::Args>),
    Tune(Box<tune::Args>),
    Ggs(Box<ggs::Args>),
    Analyze(analyze::Args),
    Convert(convert::Args),
    Book(book::Args),
    Play(Box<play::Args>),
    Gui(gui::Args),
    Solve(solve::Args),
    Perft(perft::Args),
    Bench(bench::Args),
    Completions(completions::Args),
    Man(man::Args),
    Train(train::Args),
}

/// A wrong call that clap cannot see by itself. It exits with 2, as clap's own errors do.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct UsageError(String);

/// The whole of the `reversi` command, for the binary and the Python package. `program` is a path
/// that runs it again. This is not part of the library's API.
pub fn run_command_line(program: &Path, args: Vec<OsString>) -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off")).init();
    interrupt::survive_file_size_limit();
    crate::board::kernel::share_one_heap_if_limited();
    let code = run(program, args).unwrap_or_else(|error| report(&error));
    // Python does not flush what Rust has buffered.
    let _ = io::stdout().flush();
    code
}

fn run(program: &Path, mut args: Vec<OsString>) -> anyhow::Result<ExitCode> {
    let edax_flags = EdaxFlags::take(&mut args)?;
    let cli = Cli::parse_from(args);
    match cli.command {
        Some(Command::Match(args)) => matches::run(&args),
        Some(Command::Rate(args)) => rate::run(&args),
        Some(Command::Report(args)) => report::run(&args),
        Some(Command::Check(args)) => check::run(&args, program),
        Some(Command::Tune(args)) => tune::run(&args),
        Some(Command::Ggs(args)) => ggs::run(&args),
        Some(Command::Analyze(args)) => analyze::run(&args),
        Some(Command::Convert(args)) => convert::run(&args),
        Some(Command::Play(args)) => play::run(&args),
        Some(Command::Book(args)) => book::run(&args),
        Some(Command::Gui(args)) => gui::run(&args),
        Some(Command::Perft(args)) => perft::run(&args),
        Some(Command::Solve(args)) => solve::run(&args),
        Some(Command::Bench(args)) => bench::run(&args),
        Some(Command::Completions(args)) => completions::run(&args),
        Some(Command::Man(args)) => man::run(&args),
        None => serve::run(&cli.engine, edax_flags),
        Some(Command::Train(args)) => train::run(&args),
    }
}

fn report(error: &anyhow::Error) -> ExitCode {
    if is_closed_pipe(error) {
        return ExitCode::SUCCESS;
    }
    warn(format_args!("{error:#}"));
    let is_refused_output = error.downcast_ref().is_some_and(OutputError::is_refusal);
    ExitCode::from(if error.is::<UsageError>() || is_refused_output {
        2
    } else {
        1
    })
}

/// Whether the reader of our output has gone, as `head` does once it has seen enough.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| {
        let json = cause.downcast_ref::<serde_json::Error>();
        let kind = cause.downcast_ref::<io::Error>().map(io::Error::kind);
        kind.or_else(|| json?.io_error_kind()) == Some(io::ErrorKind::BrokenPipe)
    })
}

/// Prints a line on stderr. Unlike `eprintln!`, it does not panic when stderr is closed.
fn warn(message: impl std::fmt::Display) {
    // Names of files and players must not steer the terminal.
    let lines: Vec<_> = message.to_string().lines().map(printable).collect();
    let _ = writeln!(io::stderr(), "reversi: {}", lines.join("\n"));
}
