//! Keeps Python bots that share a folder from importing each other by mistake.
//!
//! Python looks for modules in a script's folder first. One bot named `random.py` would then be run
//! by every other that imports `random`.

use std::path::PathBuf;

use super::{LaunchOptions, Protocol};

/// Runs the script that follows it as Python would, but with its folder last on the search path.
const LAUNCHER: &str = "import os, sys; \
    __file__ = os.path.abspath(sys.argv[1]); del sys.argv[0]; \
    sys.path = [*filter(None, sys.path), os.path.dirname(os.path.realpath(__file__))]; del os, sys; \
    exec(compile(open(__file__, 'rb').read(), __file__, 'exec'))";

/// Has each Python bot go through the launcher if another is in its folder. Their files must have
/// been found.
pub(crate) fn keep_python_bots_apart(launches: &mut [&mut LaunchOptions]) {
    let scripts: Vec<_> = launches.iter().map(|launch| script_of(launch)).collect();
    for (launch, own) in launches.iter_mut().zip(&scripts) {
        let Some((place, own)) = own else { continue };
        let mut others = scripts.iter().flatten().filter(|(_, other)| other != own);
        if others.any(|(_, other)| other.parent() == own.parent()) {
            let launcher = ["-c", LAUNCHER].map(str::to_owned);
            launch.command.arguments.splice(place..place, launcher);
        }
    }
}

/// A Python bot's script: its place among the interpreter's arguments, and its real path.
fn script_of(launch: &LaunchOptions) -> Option<(usize, PathBuf)> {
    let command = &launch.command;
    let script = launch.files.last()?;
    let place = command.arguments.iter().position(|it| *it == script.word)?;
    let is_python = command
        .program
        .rsplit(['/', '\\'])
        .next()?
        .starts_with("python");
    let is_script = script.word.to_ascii_lowercase().ends_with(".py");
    let path = script.path.canonicalize().ok()?;
    (command.protocol == Protocol::Bot && is_python && is_script).then_some((place, path))
}
