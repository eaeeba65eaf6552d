//! Catches Ctrl-C, SIGTERM and a closed terminal, for the subcommands that must end their engines before they exit.

use std::io;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::Stop;

/// Shells report a death by a signal as this plus its number.
const SIGNAL_BASE: i32 = 128;

pub(super) struct Interrupt {
    /// Fires at the first signal.
    pub stop: Stop,
    signal: Arc<AtomicUsize>,
}

impl Interrupt {
    /// A second Ctrl-C exits at once. Under `nohup`, a hang-up is left alone.
    #[cfg(unix)]
    pub fn catch() -> io::Result<Self> {
        use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
        use signal_hook::flag;

        let (stop, signal, pressed) = (Stop::default(), Arc::default(), Arc::default());
        flag::register_conditional_shutdown(SIGINT, SIGNAL_BASE + SIGINT, Arc::clone(&pressed))?;
        flag::register(SIGINT, pressed)?;
        let hang_up = (!crate::util::system::ignores_hang_ups()).then_some(SIGHUP);
        for number in [SIGINT, SIGTERM].into_iter().chain(hang_up) {
            flag::register_usize(number, Arc::clone(&signal), number as usize)?;
            flag::register(number, stop.flag())?;
        }
        Ok(Self { stop, signal })
    }

    /// The same, with Ctrl-Break taken as Ctrl-C, and the exit code that Unix has for that.
    #[cfg(windows)]
    pub fn catch() -> io::Result<Self> {
        const SIGINT: i32 = 2;
        let (stop, signal) = (Stop::default(), Arc::new(AtomicUsize::new(0)));
        let (stopped, noted) = (stop.flag(), Arc::clone(&signal));
        let handler = move || {
            if noted.swap(SIGINT as usize, Ordering::Relaxed) != 0 {
                std::process::exit(SIGNAL_BASE + SIGINT);
            }
            stopped.store(true, Ordering::Relaxed);
        };
        ctrlc::set_handler(handler).map_err(io::Error::other)?;
        Ok(Self { stop, signal })
    }

    /// The code to exit with, if a signal has come.
    pub fn exit_code(&self) -> Option<ExitCode> {
        let signal = self.signal.load(Ordering::Relaxed) as i32;
        (signal != 0).then(|| ExitCode::from((SIGNAL_BASE + signal) as u8))
    }
}

/// Makes passing the limit on a file's size an error like a full disk, where it would otherwise kill
/// the process without a word.
pub(super) fn survive_file_size_limit() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}
