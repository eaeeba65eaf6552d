//! The full-screen game.

mod app;
mod board;
mod input;
mod terminal;
mod theme;
mod view;

use std::io;
use std::time::Duration;

use self::app::{Action, App};
use self::terminal::Screen;
use self::theme::Theme;
use super::{Appearance, PlayError, Session};

/// How often to look at the computer's progress, or for the end of an animation.
const BUSY_TICK: Duration = Duration::from_millis(15);
/// How often to look for a signal when only a key can change the picture.
const IDLE_TICK: Duration = Duration::from_millis(200);

/// Plays until the player leaves. Warnings go to `warn` then, to outlast the screen.
pub(crate) fn run(
    session: Session,
    appearance: &Appearance,
    warn: &dyn Fn(&str),
) -> Result<(), PlayError> {
    let mut app = App::new(session);
    let outcome =
        Screen::enter().and_then(|screen| play(screen, &mut app, &Theme::new(appearance)));
    app.warnings.iter().for_each(|warning| warn(warning));
    Ok(outcome?)
}

fn play(mut screen: Screen, app: &mut App, theme: &Theme) -> io::Result<()> {
    let mut changed = true;
    let mut board = None;
    while screen.is_open()? {
        changed |= app.advance();
        if std::mem::take(&mut changed) {
            screen.draw(|frame| board = view::draw(frame, app, theme))?;
        }
        let tick = if app.is_busy() { BUSY_TICK } else { IDLE_TICK };
        let Some(event) = screen.event(tick)? else {
            continue;
        };
        changed = true;
        match input::action(&event, board) {
            Some(Action::Quit) => break,
            // While the window is too small, a key would act on a board that nobody can see.
            Some(action) if board.is_some() => app.act(action),
            _ => {}
        }
    }
    Ok(())
}
