//! `reversi` with no subcommand: the engine, on stdin and stdout.

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::protocol::{Session, Transcript};
use crate::ui::cli::settings::PlayingArgs;
use crate::ui::cli::warn;
use crate::util::output::{Cause, IfExists, Output};
use crate::util::system;
use crate::{Dialect, Engine, Level, Reader};

#[derive(clap::Args)]
#[group(id = "engine")]
#[command(next_help_heading = "Engine options (with no subcommand)")]
pub(crate) struct Args {
    /// How strongly it plays: easy, medium, hard, random, minmax, negamax, alphabeta, skill-1 to
    /// skill-20, 1 to 60, or max [default: hard, or the depth that NBoard sets]
    #[arg(long)]
    level: Option<Level>,
    /// The protocol. With auto, it is detected from the first command
    #[arg(long, default_value = "auto", ignore_case = true, value_parser = dialect_parser())]
    protocol: Protocol,
    /// Add every line received and sent to this file, with its time
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    #[command(flatten)]
    playing: PlayingArgs,
}

/// `None` is `auto`. Under its own name, clap would take the type for an optional flag.
type Protocol = Option<Dialect>;

fn dialect_parser() -> impl TypedValueParser<Value = Protocol> {
    PossibleValuesParser::new(["auto", "native", "gtp", "nboard", "cassio", "ugi"])
        .map(|name| name.parse().ok())
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let engine = Engine::new(args.level.unwrap_or_default(), args.playing.settings()?);
    let mut session = Session::new(engine, args.protocol);
    if let Some(path) = &args.log {
        session.log_to(open_log(path, &args.playing.inputs())?);
    }
    if args.level.is_none() {
        session.let_gui_pick_level();
    }
    // A search writes nothing for as long as it runs, so it would outlive a GUI that was killed.
    std::thread::Builder::new().spawn(|| {
        if system::wait_for_stdout_to_close() {
            std::process::exit(0);
        }
    })?;
    session.run(io::stdin(), &mut io::stdout())?;
    Ok(ExitCode::SUCCESS)
}

fn open_log(path: &Path, inputs: &[PathBuf]) -> anyhow::Result<Transcript> {
    Output::claim(path, inputs, IfExists::Append)?;
    let holds_games =
        || Reader::open(path).is_ok_and(|mut games| matches!(games.next(), Some(Ok(_))));
    if path.is_file() && !Transcript::is_log(path) && holds_games() {
        bail!("{}: {}", path.display(), Cause::HoldsOtherData);
    }
    Transcript::open(path, |text| warn(text)).with_context(|| path.display().to_string())
}
