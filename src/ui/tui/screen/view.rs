//! Lays out the screen: the title, the board, the panel beside it and the messages below.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Paragraph, Wrap};

use super::app::App;
use super::board;
use super::board::Geometry;
use super::input::KEYS;
use super::theme::Theme;
use crate::board::Color;
use crate::ui::tui::Session;
use crate::ui::tui::record::Title;

const GAP: u16 = 2;
const PANEL_WIDTH: u16 = 28;
const WIDTH: u16 = Geometry::WIDTH + GAP + PANEL_WIDTH;
/// The title, the board, the status and two lines of notices.
const MIN_HEIGHT: u16 = Geometry::HEIGHT + 4;
/// With a line below the title and one more for notices.
const FULL_HEIGHT: u16 = MIN_HEIGHT + 2;

/// Draws everything and says where the board is, unless the window has no room for it.
pub(super) fn draw(frame: &mut Frame, app: &App, theme: &Theme) -> Option<Geometry> {
    let window = frame.area();
    if window.width < WIDTH || window.height < MIN_HEIGHT {
        let message = format!(
            "The window is too small: it is {}x{}, and the game needs {WIDTH}x{MIN_HEIGHT}. \
             Enlarge it, or press Q and use --plain.",
            window.width, window.height
        );
        frame.render_widget(wrapped(message), window);
        return None;
    }
    let page = window.centered(Constraint::Length(WIDTH), Constraint::Max(FULL_HEIGHT));
    let [title, middle, messages] = page.layout(&Layout::vertical([
        Constraint::Length(1 + u16::from(page.height == FULL_HEIGHT)),
        Constraint::Length(Geometry::HEIGHT),
        Constraint::Fill(1),
    ]));
    let [board, panel] =
        middle.layout(&Layout::horizontal([Geometry::WIDTH, PANEL_WIDTH]).spacing(GAP));

    draw_title(frame, indented(title, 3), &app.session);
    let geometry = Geometry::new(board, theme);
    board::draw(frame.buffer_mut(), geometry, app, theme);
    draw_panel(frame, panel, &app.session, theme);
    let text = Text::from(vec![
        app.status().bold().into(),
        app.notices.join(" ").into(),
    ]);
    frame.render_widget(wrapped(text), indented(messages, 3));
    Some(geometry)
}

fn wrapped<'a>(text: impl Into<Text<'a>>) -> Paragraph<'a> {
    Paragraph::new(text).wrap(Wrap { trim: true })
}

fn indented(area: Rect, columns: u16) -> Rect {
    Rect {
        x: area.x + columns,
        width: area.width - columns,
        ..area
    }
}

fn draw_title(frame: &mut Frame, area: Rect, session: &Session) {
    let seed = format!("seed {}", session.options().settings.seed);
    frame.render_widget(Line::from(seed.dim()).right_aligned(), area);
    let title = Line::from(vec!["Reversi   ".bold(), session.mode().title().into()]);
    frame.render_widget(title, area);
}

fn draw_panel(frame: &mut Frame, area: Rect, session: &Session, theme: &Theme) {
    let [_, black, white, record, keys] = area.layout(&Layout::vertical([1, 3, 3, 5, 6]));
    draw_side(frame, black, session, Color::Black, theme);
    draw_side(frame, white, session, Color::White, theme);
    frame.render_widget(record_text(session), record);
    frame.render_widget(keys_text(), keys);
}

/// A side's disc, name and count, with an arrow on its turn.
fn draw_side(frame: &mut Frame, area: Rect, session: &Session, color: Color, theme: &Theme) {
    board::draw_disc(frame.buffer_mut(), area.as_position(), color, theme);
    let live_game = session.live_game();
    let name = session.mode().player(color);
    let heading = match session.turn() == Some(color) {
        true => Line::from(format!("{name} ◂")).bold(),
        false => Line::from(name),
    };
    let count = live_game.position().count(color);
    let mut details = Line::from(format!("{count} disc{}", if count == 1 { "" } else { "s" }));
    if let Some(last) = live_game.turns().iter().rfind(|turn| turn.color == color) {
        details.push_span(format!(", last {}", last.square).dim());
    }
    frame.render_widget(Text::from(vec![heading, details]), indented(area, 7));
}

fn record_text(session: &Session) -> Text<'static> {
    let Some((level, record)) = session.record() else {
        return Text::default();
    };
    let row =
        |label: &str, value: String| Line::from(vec![format!("{label:13}").dim(), value.into()]);
    let best = match Title::earned(level, record.best.into()) {
        Some(title) => format!("{} {title}", record.best),
        None if record.best == 0 => "none yet".into(),
        None => record.best.to_string(),
    };
    let mut lines = vec![
        row("Best margin", best),
        row("Streak", record.streak.to_string()),
        row("Won", {
            let games = [record.wins, record.draws, record.losses].map(u64::from);
            format!("{} of {}", record.wins, games.iter().sum::<u64>())
        }),
    ];
    if let Some(cause) = session.unranked_because() {
        lines.push(row("Not ranked", cause.into()));
    } else if let Some((title, margin)) = Title::next(level, record.best.into()) {
        lines.push(row("Next title", format!("{title} at {margin}")));
    }
    lines.into()
}

fn keys_text() -> Text<'static> {
    let mut lines = vec![
        Line::from("Click a square, or use the").dim(),
        Line::from("arrows or WASD, then Enter.").dim(),
    ];
    lines.extend(KEYS.map(|pair| {
        let spans = pair.map(|(key, what)| [key.bold(), Span::from(format!(" {what:11}")).dim()]);
        Line::from(spans.concat())
    }));
    lines.into()
}
