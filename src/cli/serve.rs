//! `reversi` with no subcommand: the engine, on stdin and stdout.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::settings::PlayingArgs;
use crate::protocol::{Session, Transcript};
use crate::{Dialect, Engine, Level};

#[derive(clap::Args)]
#[group(id = "engine")]
#[command(next_help_heading = "Engine options (with no subcommand)")]
pub(super) struct Args {
    /// easy, medium, hard, random, minmax, negamax, alphabeta, 1 to 60, or max [default: hard, or
    /// the depth that NBoard sets]
    #[arg(long)]
    level: Option<Level>,
    /// The dialect; with auto, the first command picks it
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

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let open = |path: &PathBuf| Transcript::open(path).with_context(|| path.display().to_string());
    let session = Session {
        engine: Engine::new(args.level.unwrap_or_default(), args.playing.settings()?),
        dialect: args.protocol,
        transcript: args.log.as_ref().map(open).transpose()?,
        gui_picks_level: args.level.is_none(),
    };
    #[cfg(unix)]
    std::thread::Builder::new().spawn(exit_when_stdout_closes)?;
    session.run(io::stdin(), &mut io::stdout())?;
    Ok(ExitCode::SUCCESS)
}

/// A search writes nothing for as long as it runs, so it would outlive a GUI that was killed.
#[cfg(unix)]
fn exit_when_stdout_closes() {
    use rustix::event::{PollFd, PollFlags, poll};

    let stdout = io::stdout();
    let mut watched = [PollFd::new(&stdout, PollFlags::empty())];
    if rustix::io::retry_on_intr(|| poll(&mut watched, None)).is_ok()
        && (watched[0].revents()).intersects(PollFlags::ERR | PollFlags::HUP)
    {
        std::process::exit(0);
    }
}
