//! Sets the engine up in Edax's place, and gives the console its files and its standard error.

use std::fs;
use std::io::{self, Write};

use cpu_time::ProcessTime;

use super::edax_flags::EdaxFlags;
use crate::engine::player::Setting;
use crate::notation::printable;
use crate::protocol::edax::server::VERSION;
use crate::protocol::edax::{EdaxOption, Host, Server};
use crate::{Book, Dialect, Engine, Level, Reader, SettingsError};

/// Edax's default level.
pub(super) const DEFAULT_LEVEL: Level = Level::Trained(21);

pub(super) const HOST: Host = Host {
    stderr: |text| {
        // The names of files must not steer the terminal.
        let lines: Vec<_> = text.split('\n').map(printable).collect();
        let _ = io::stderr().write_all(lines.join("\n").as_bytes());
    },
    read_text: |path| match fs::read(path) {
        Ok(bytes) => Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned()),
        Err(error) => Err(format!("{}: {error}", path.display())),
    },
    open_records: |path| Reader::open(path).map_err(|error| error.to_string()),
    open_book: |path| Book::open(path).map_err(|error| error.to_string()),
    cpu_time: || ProcessTime::now().as_duration(),
};

/// Gives the engine the options, and returns the console that they ask for.
pub(super) fn set_up(engine: &mut Engine, flags: &EdaxFlags) -> Result<Server, SettingsError> {
    let (mut console, mut book_fault) = (Server::default(), None);
    console.host = HOST;
    for option in &flags.options {
        // Each of Cassio's searches has its own limits.
        if matches!(option, EdaxOption::Time(_)) && flags.dialect == Dialect::Cassio {
            continue;
        }
        match (console.set(engine, option.clone()), option) {
            (Ok(()), _) => {}
            (Err(refusal), EdaxOption::BookFile(_)) => book_fault = Some(refusal.message),
            (Err(refusal), _) => HOST.warn(&refusal.message),
        }
    }
    // Edax would start an empty book, and some clients count on that.
    let lacks_book = engine.settings().book && engine.settings().own_book.is_none();
    if let Some(fault) = book_fault.filter(|_| lacks_book) {
        HOST.warn(&format!("{fault}. No book is used"));
        engine.set(Setting::Book(false))?;
    }
    if flags.shows_version || (flags.problems.is_some() && console.verbose) {
        (HOST.stderr)(VERSION);
    }
    Ok(console)
}
