use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, bail};
use tokio::sync::Semaphore;

use super::settings::{PlayingArgs, up_to};
use super::warn;
use crate::ui::gui;
use crate::ui::gui::{Guard, Host};
use crate::util::random::fresh_seed;
use crate::{Engine, Level, Settings};

/// A browser keeps saved games by address, so the port is the same each time.
const DEFAULT_PORT: u16 = 8064;
const DEFAULT_SESSIONS: usize = 24;
/// How long another program on the port gets to show that it is this one.
const PROBE_TIMEOUT: Duration = Duration::from_secs(2);

/// Play and analyse on a board in your browser
///
/// It serves the board on this machine only, until Ctrl-C. Each WebSocket on /engine is a session
/// of the native protocol, which may lower --threads and --hash but not raise them.
#[derive(clap::Args)]
pub(super) struct Args {
    /// The port; 0 is any that is free. A browser keeps a separate library for each port
    #[arg(long, value_name = "N", default_value_t = DEFAULT_PORT)]
    port: u16,
    /// Print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    /// Let pages from this origin use the engine, such as http://localhost:5173
    #[arg(long, value_name = "ORIGIN", value_parser = read_origin)]
    allow_origin: Vec<String>,
    /// Answer under this host name too, as behind a proxy
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    /// The most sessions at once; the board takes up to four for each tab
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SESSIONS, value_parser = up_to(1024))]
    sessions: usize,
    #[command(flatten)]
    playing: PlayingArgs,
}

impl Args {
    /// Whether it has an option that a board which is already running might lack.
    fn changes_the_server(&self) -> bool {
        !(self.allow_origin.is_empty() && self.allow_host.is_empty())
            || (self.sessions, &self.playing) != (DEFAULT_SESSIONS, &PlayingArgs::default())
    }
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
    let wanted = SocketAddr::from((Ipv4Addr::LOCALHOST, args.port));
    let listener = match TcpListener::bind(wanted) {
        Err(cause) if cause.kind() == ErrorKind::AddrInUse => {
            if !serves_the_board(wanted).unwrap_or(false) {
                bail!(
                    "another program is using port {}. Stop it, or choose another port with --port; the games that you saved at this one will not show there",
                    args.port
                );
            }
            if args.changes_the_server() {
                bail!(
                    "the board is already running at http://{wanted}/, and cannot take new options. Stop it with Ctrl-C, and run this command again"
                );
            }
            warn(
                "the board is already running on that port, with the options that it was started with",
            );
            show(wanted, args)?;
            return Ok(ExitCode::SUCCESS);
        }
        bound => bound.with_context(|| format!("cannot listen on port {}", args.port))?,
    };
    show(listener.local_addr()?, args)?;
    gui::serve(listener, guard, host)?;
    Ok(ExitCode::SUCCESS)
}

/// Prints the board's address, and opens it in a browser.
fn show(socket: SocketAddr, args: &Args) -> io::Result<()> {
    let address = format!("http://{socket}/");
    writeln!(io::stdout(), "{address}")?;
    if !args.no_open
        && let Err(cause) = open::that_detached(&address)
    {
        warn(format_args!(
            "cannot start a browser ({cause}); open the address yourself"
        ));
    }
    Ok(())
}

/// Whether the server at this address is `reversi gui`, of any release. Only that has its back end.
fn serves_the_board(address: SocketAddr) -> io::Result<bool> {
    let mut stream = TcpStream::connect_timeout(&address, PROBE_TIMEOUT)?;
    stream.set_read_timeout(Some(PROBE_TIMEOUT))?;
    write!(
        stream,
        "GET /board/back-end.js HTTP/1.0\r\nHost: {address}\r\n\r\n"
    )?;
    let mut reply = String::new();
    stream.take(4096).read_to_string(&mut reply)?;
    Ok(reply.contains("`reversi gui`") && reply.contains("\"../engine\""))
}
