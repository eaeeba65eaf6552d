use std::io::{self, ErrorKind, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Context;
use tokio::sync::Semaphore;

use super::settings::{PlayingArgs, up_to};
use super::warn;
use crate::ui::gui;
use crate::ui::gui::{Guard, Host};
use crate::util::random::fresh_seed;
use crate::{Engine, Level, Settings};

/// A browser keeps saved games by address, so the port is the same each time.
const DEFAULT_PORT: u16 = 8064;

/// Play and analyse on a board in your browser
///
/// It serves the board on this machine only, until Ctrl-C. Each WebSocket on /engine is a session
/// of the native protocol, which may lower --threads and --hash but not raise them.
#[derive(clap::Args)]
pub(super) struct Args {
    /// The port; 0 is any that is free [default: 8064, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    /// Let pages from this origin use the engine, such as http://localhost:5173
    #[arg(long, value_name = "ORIGIN", value_parser = read_origin)]
    allow_origin: Vec<String>,
    /// Answer under this host name too, as behind a proxy
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    /// The most sessions at once; the board takes two for each tab
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = up_to(1024))]
    sessions: usize,
    #[command(flatten)]
    playing: PlayingArgs,
}

fn read_origin(text: &str) -> Result<String, &'static str> {
    let origin = text.trim().trim_end_matches('/').to_ascii_lowercase();
    let is_whole = origin
        .split_once("://")
        .is_some_and(|(_, host)| !host.is_empty() && !host.contains('/'));
    is_whole
        .then_some(origin)
        .ok_or("expected a scheme and a host with no path, such as http://localhost:5173")
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let (settings, seed) = (args.playing.settings()?, args.playing.seed);
    let engine = move || {
        let seed = seed.unwrap_or_else(fresh_seed);
        Engine::new(
            Level::default(),
            Settings {
                seed,
                ..settings.clone()
            },
        )
    };

    let guard = Guard {
        hosts: args
            .allow_host
            .iter()
            .map(|name| name.to_ascii_lowercase())
            .collect(),
        origins: args.allow_origin.clone(),
    };
    let host = Host {
        sessions: Arc::new(Semaphore::new(args.sessions)),
        engine: Box::new(engine),
    };
    let listener = listen(args.port)?;
    let address = format!("http://{}/", listener.local_addr()?);
    writeln!(io::stdout(), "{address}")?;
    if !args.no_open
        && let Err(cause) = open::that_detached(&address)
    {
        warn(format_args!(
            "cannot start a browser ({cause}); open the address yourself"
        ));
    }
    gui::serve(listener, guard, host)?;
    Ok(ExitCode::SUCCESS)
}

fn listen(asked: Option<u16>) -> anyhow::Result<TcpListener> {
    let port = asked.unwrap_or(DEFAULT_PORT);
    match TcpListener::bind((Ipv4Addr::LOCALHOST, port)) {
        Err(cause) if asked.is_none() && cause.kind() == ErrorKind::AddrInUse => {
            warn(format_args!(
                "port {port} is taken, and games saved there do not show at another address"
            ));
            listen(Some(0))
        }
        bound => bound.with_context(|| format!("cannot listen on port {port}")),
    }
}
