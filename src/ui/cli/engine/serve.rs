//! `reversi` with no subcommand: the engine, on stdin and stdout.

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, anyhow, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::edax_console;
use super::edax_flags::EdaxFlags;
use crate::engine::player::Setting;
use crate::protocol::edax::EdaxOption;
use crate::protocol::io::Outbox;
use crate::protocol::{Session, Transcript};
use crate::ui::cli::settings::PlayingArgs;
use crate::ui::cli::warn;
use crate::util::output::{Cause, IfExists, Output};
use crate::util::system;
use crate::{Dialect, Engine, Level, Reader, Stop};

#[derive(clap::Args)]
#[group(id = "engine")]
#[command(next_help_heading = "Engine options (with no subcommand)")]
pub(crate) struct Args {
    /// How strongly it plays: easy, medium, hard, random, minmax, negamax, alphabeta, skill-1 to
    /// skill-20, 1 to 60, or max [default: hard, or the depth that NBoard sets]
    #[arg(long)]
    level: Option<Level>,
    /// The protocol. With auto, it is detected from the first command. Edax's flags with one dash,
    /// such as -l 5 or -q, choose its console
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
    PossibleValuesParser::new(["auto", "native", "gtp", "nboard", "cassio", "ugi", "edax"])
        .map(|name| name.parse().ok())
}

pub(crate) fn run(args: &Args, edax_flags: Option<EdaxFlags>) -> anyhow::Result<ExitCode> {
    let mut engine = Engine::new(args.level.unwrap_or_default(), args.playing.settings()?);
    let (mut console, mut dialect) = (None, args.protocol);
    let mut has_level = args.level.is_some();
    if let Some(flags) = edax_flags {
        dialect = dialect.or(Some(flags.dialect));
        has_level |= (flags.options.iter()).any(|option| matches!(option, EdaxOption::Level(_)));
        take_edaxs_defaults(&mut engine, args, &flags)?;
        let console = console.insert(edax_console::set_up(&mut engine, &flags)?);
        if let Some(path) = &flags.problems {
            let mut stdout = io::stdout();
            let mut out = Outbox::new(&mut stdout, None);
            (console.solve(&mut engine, path, &Stop::default(), &mut out))
                .map_err(|it| anyhow!(it))?;
            out.send();
            out.close()?;
            return Ok(ExitCode::SUCCESS);
        }
    }
    let mut session = Session::new(engine, dialect);
    if let Some(console) = console {
        session.use_console(console, args.protocol != Some(Dialect::Gtp));
    }
    if let Some(path) = &args.log {
        session.log_to(open_log(path, &args.playing.inputs())?);
    }
    if !has_level {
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

/// Applies Edax's defaults where our own flags say nothing.
fn take_edaxs_defaults(engine: &mut Engine, args: &Args, flags: &EdaxFlags) -> anyhow::Result<()> {
    engine.set_level(args.level.unwrap_or(edax_console::DEFAULT_LEVEL));
    engine.set(Setting::BookVariety(
        args.playing.book_variety.unwrap_or(0.0),
    ))?;
    if flags.problems.is_some() {
        engine.set(Setting::Hash(
            (args.playing.search.hash).unwrap_or(crate::Batch::default_solver_hash(1)),
        ))?;
    }
    Ok(())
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
