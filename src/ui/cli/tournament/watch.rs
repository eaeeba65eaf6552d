//! `match --watch`: starts the server of the live page.

use std::io::{self, ErrorKind, IsTerminal};
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::Context;

use crate::Stop;
use crate::tournament::store::results::Results;
use crate::tournament::{GAMES, LiveMatch, merge};
use crate::ui::cli::warn;
use crate::ui::gui::serve_match;

const DEFAULT_PORT: u16 = 8065;

/// A level that follows the flag must not be taken for its port.
pub(super) fn parse_port(text: &str) -> Result<u16, &'static str> {
    let port = text.parse().ok().filter(|&port| port == 0 || port >= 1024);
    port.ok_or("expected a port from 1024 up, or 0 for any; name the players before --watch")
}

pub(super) fn listen(asked: Option<u16>) -> anyhow::Result<TcpListener> {
    let port = asked.unwrap_or(DEFAULT_PORT);
    match TcpListener::bind((Ipv4Addr::LOCALHOST, port)) {
        Err(cause) if asked.is_none() && cause.kind() == ErrorKind::AddrInUse => listen(Some(0)),
        bound => bound.with_context(|| format!("cannot listen on port {port}")),
    }
}

/// Serves the page until the process ends. It lists the games of `results` that `folder` holds too.
pub(super) fn serve(
    listener: TcpListener,
    live: Arc<LiveMatch>,
    folder: Option<&Path>,
    results: &Results,
) -> anyhow::Result<()> {
    if let Some(folder) = folder.filter(|folder| folder.join(GAMES).exists()) {
        merge(
            folder,
            &[],
            &mut |record, _| {
                if record.index.is_some_and(|index| results.has_game(index)) {
                    live.add_game(&record);
                }
            },
            &mut |_| {},
        )?;
    }
    warn(format_args!(
        "watch the match at http://{}/",
        listener.local_addr()?
    ));
    thread::Builder::new().spawn(|| {
        if let Err(error) = serve_match(listener, live) {
            warn(format_args!("the live page has stopped: {error}"));
        }
    })?;
    Ok(())
}

/// Keeps the page up after the match, until `stop` fires. A script would wait for ever, so this
/// happens only on a terminal.
pub(super) fn serve_on(stop: &Stop) {
    if io::stdout().is_terminal() && io::stderr().is_terminal() {
        warn("the match is over, and the page stays up until Ctrl-C");
        while !stop.is_stopped() {
            thread::sleep(Duration::from_millis(50));
        }
    }
}
