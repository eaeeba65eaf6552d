//! Keys and clicks to actions.

use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind,
};

use super::app::Action;
use super::board::Geometry;

/// The keys as the screen lists them.
pub(super) const KEYS: [[(&str, &str); 2]; 4] = [
    [("H", "hint"), ("N", "new game")],
    [("U", "undo"), ("L", "next level")],
    [("M", "dots"), ("C", "swap colour")],
    [("Q", "quit"), ("E", "export")],
];

pub(super) fn action(event: &Event, board: Option<Geometry>) -> Option<Action> {
    match event {
        Event::Key(key) if key.kind == KeyEventKind::Press => Some(key_action(key)),
        Event::Mouse(mouse) if mouse.kind == MouseEventKind::Down(MouseButton::Left) => {
            board?.square_at(mouse.column, mouse.row).map(Action::Click)
        }
        _ => None,
    }
}

fn key_action(key: &KeyEvent) -> Action {
    let code = match key.code {
        KeyCode::Char(letter) => KeyCode::Char(letter.to_ascii_lowercase()),
        other => other,
    };
    if key.modifiers.contains(KeyModifiers::CONTROL) {
        return match code {
            // Some terminals send Backspace as Ctrl+H, and Enter as Ctrl+J.
            KeyCode::Char('z' | 'h') | KeyCode::Backspace => Action::Undo,
            KeyCode::Char('j') => Action::Confirm,
            KeyCode::Char('c' | 'd') => Action::Quit,
            _ => Action::Dismiss,
        };
    }
    match code {
        KeyCode::Left | KeyCode::Char('a') => Action::Step(-1, 0),
        KeyCode::Right | KeyCode::Char('d') => Action::Step(1, 0),
        KeyCode::Up | KeyCode::Char('w') => Action::Step(0, -1),
        KeyCode::Down | KeyCode::Char('s') => Action::Step(0, 1),
        KeyCode::Tab => Action::Jump { forward: true },
        KeyCode::BackTab => Action::Jump { forward: false },
        KeyCode::Enter | KeyCode::Char(' ') => Action::Confirm,
        KeyCode::Backspace | KeyCode::Char('z' | 'u') => Action::Undo,
        KeyCode::Char('m') => Action::ToggleDots,
        KeyCode::Char('h') => Action::Hint,
        KeyCode::Char('n') => Action::NewGame,
        KeyCode::Char('l') => Action::NextMode,
        KeyCode::Char('c') => Action::SwapColors,
        KeyCode::Char('e') => Action::Export,
        KeyCode::Char('q') => Action::Quit,
        _ => Action::Dismiss,
    }
}
