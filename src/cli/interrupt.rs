//! Ctrl-C and its kin, for the subcommands that must end their engines before they exit.

use std::io;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::Stop;

/// Shells report a death by a signal as this plus its number.
const SIGNAL_BASE: i32 = 128;

pub(super) struct Interrupt {
    /// Given by the first signal.
    pub stop: Stop,
    signal: Arc<AtomicUsize>,
}

impl Interrupt {
    /// A second Ctrl-C exits at once. A hang-up is left alone, so that `nohup` keeps working.
    pub fn catch() -> io::Result<Self> {
        let (stop, signal) = (Stop::default(), Arc::default());
        let pressed = Arc::new(AtomicBool::new(false));
        flag::register_conditional_shutdown(SIGINT, SIGNAL_BASE + SIGINT, pressed.clone())?;
        flag::register(SIGINT, pressed)?;
        for (number, reported) in [
            (SIGINT, SIGINT),
            (SIGTERM, SIGTERM),
            #[cfg(windows)]
            (signal_hook::consts::SIGBREAK, SIGINT),
        ] {
            flag::register_usize(number, Arc::clone(&signal), reported as usize)?;
            flag::register(number, stop.flag())?;
        }
        // With this caught, passing the limit on a file's size is an error like a full disk.
        #[cfg(unix)]
        flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
        Ok(Self { stop, signal })
    }

    /// The code to exit with, if a signal has come.
    pub fn exit_code(&self) -> Option<ExitCode> {
        let signal = self.signal.load(Ordering::Relaxed) as i32;
        (signal != 0).then(|| ExitCode::from((SIGNAL_BASE + signal) as u8))
    }
}
