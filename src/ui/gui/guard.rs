//! Keeps other sites out. Any page in the user's browser can send requests to a port on loopback,
//! from its own origin or under a name of its own that it has pointed there.

use axum::http::HeaderMap;
use axum::http::header::{HOST, ORIGIN};

const LOOPBACK: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];

#[derive(Default)]
pub(crate) struct Guard {
    /// The host names allowed besides loopback's, each with or without a port.
    pub hosts: Vec<String>,
    /// The origins allowed besides the board's own.
    pub origins: Vec<String>,
}

impl Guard {
    /// A request with no origin is the user's own visit, or comes from a program and not a page.
    pub(super) fn check(&self, headers: &HeaderMap) -> Result<(), &'static str> {
        let text = |name| {
            Some(String::from_utf8_lossy(headers.get(name)?.as_bytes()).to_ascii_lowercase())
        };
        let host = text(HOST).unwrap_or_default();
        let with_port = host
            .rsplit_once(':')
            .filter(|(_, port)| port.parse::<u16>().is_ok());
        let name = with_port.map_or(&*host, |(name, _)| name);
        let is_allowed = self.hosts.iter().any(|it| *it == host || it == name);
        if !LOOPBACK.contains(&name) && !is_allowed {
            return Err("This host name is not allowed; --allow-host names others.\n");
        }
        let own = [format!("http://{host}"), format!("https://{host}")];
        match text(ORIGIN) {
            Some(origin) if !own.contains(&origin) && !self.origins.contains(&origin) => {
                Err("This origin is not allowed; --allow-origin names others.\n")
            }
            _ => Ok(()),
        }
    }
}
