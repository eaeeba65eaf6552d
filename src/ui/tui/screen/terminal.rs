//! Takes over the terminal, and gives it back however the game ends.

use std::io::{self, stdout};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Once};
use std::time::Duration;
use std::{panic, thread};

use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, DisableMouseCapture, EnableMouseCapture, Event};
use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::crossterm::{cursor, execute};
use ratatui::{DefaultTerminal, Frame, Terminal};

/// Whether the terminal is ours. A panic on any thread gives it back, so that the message shows.
static TAKEN: AtomicBool = AtomicBool::new(false);

pub(super) struct Screen {
    terminal: DefaultTerminal,
    events: Receiver<io::Result<Event>>,
    signalled: Arc<AtomicBool>,
}

impl Screen {
    pub fn enter() -> io::Result<Self> {
        static HOOK: Once = Once::new();
        HOOK.call_once(|| {
            let report = panic::take_hook();
            panic::set_hook(Box::new(move |panic| {
                restore();
                report(panic);
            }));
        });
        let (sender, events) = mpsc::channel();
        let screen = Self {
            terminal: Terminal::new(CrosstermBackend::new(stdout()))?,
            events,
            signalled: watch_signals()?,
        };
        TAKEN.store(true, Ordering::SeqCst);
        terminal::enable_raw_mode()?;
        execute!(stdout(), EnterAlternateScreen, EnableMouseCapture)?;
        // A read never returns from a terminal that has hung up, so it gets a thread of its own.
        thread::spawn(move || while sender.send(event::read()).is_ok() {});
        Ok(screen)
    }

    /// Whether the game may go on: not after a signal, and an error after another thread's panic.
    pub fn is_open(&self) -> io::Result<bool> {
        if !TAKEN.load(Ordering::SeqCst) {
            return Err(io::Error::other("the game ended on an internal error"));
        }
        Ok(!self.signalled.load(Ordering::SeqCst))
    }

    pub fn draw(&mut self, paint: impl FnOnce(&mut Frame)) -> io::Result<()> {
        self.terminal.draw(paint).map(drop)
    }

    /// The next key, click or change of size, if one comes within this time.
    pub fn event(&self, timeout: Duration) -> io::Result<Option<Event>> {
        self.events.recv_timeout(timeout).ok().transpose()
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        restore();
    }
}

fn watch_signals() -> io::Result<Arc<AtomicBool>> {
    let signalled = Arc::new(AtomicBool::new(false));
    #[cfg(unix)]
    for &signal in [signal_hook::consts::SIGHUP]
        .iter()
        .chain(signal_hook::consts::TERM_SIGNALS)
    {
        signal_hook::flag::register(signal, Arc::clone(&signalled))?;
    }
    #[cfg(windows)]
    {
        let signalled = Arc::clone(&signalled);
        ctrlc::set_handler(move || signalled.store(true, Ordering::SeqCst))
            .map_err(io::Error::other)?;
    }
    Ok(signalled)
}

/// Errors are ignored: a terminal that has gone needs no restoring.
fn restore() {
    if TAKEN.swap(false, Ordering::SeqCst) {
        execute!(
            stdout(),
            DisableMouseCapture,
            LeaveAlternateScreen,
            cursor::Show
        )
        .ok();
        terminal::disable_raw_mode().ok();
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Read;

    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    use super::*;

    /// Runs itself again in a pseudo-terminal, where it takes the screen and panics.
    #[test]
    fn a_panic_restores_the_terminal_before_its_message() {
        const INSIDE: &str = "REVERSI_TEST_PANIC";
        if std::env::var_os(INSIDE).is_some() {
            let _screen = Screen::enter().unwrap();
            panic!("on purpose");
        }
        let pty = native_pty_system().openpty(PtySize::default()).unwrap();
        let modes = pty.master.get_termios().unwrap();
        let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
        command.args(["--nocapture", "a_panic_restores_the_terminal"]);
        command.env(INSIDE, "1");
        let mut child = pty.slave.spawn_command(command).unwrap();
        drop(pty.slave);
        let mut output = String::new();
        let mut reader = pty.master.try_clone_reader().unwrap();
        reader.read_to_string(&mut output).unwrap();

        assert!(!child.wait().unwrap().success());
        let (before, _) = output.split_once("on purpose").expect(&output);
        let (_, taken) = before.split_once("\x1b[?1049h").expect(&output);
        assert!(taken.contains("\x1b[?1049l") && taken.contains("\x1b[?1000l"));
        assert_eq!(pty.master.get_termios().unwrap(), modes);
    }
}
