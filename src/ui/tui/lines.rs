//! Line mode: the board is printed, and moves are typed.

use std::io::{self, BufRead, Read, Write};
use std::thread;
use std::time::{Duration, Instant};

use unicode_width::UnicodeWidthStr;

use super::appearance::{Appearance, DiscColor};
use super::mode::capitalized;
use super::record::Title;
use super::{PlayError, Session};
use crate::board::{Color, Move, ParseError, Square};
use crate::engine::Pending;
use crate::notation::{parse_moves, to_ascii};
use crate::search::Choice;

const HELP: &str = "Type a square such as d3, or: hint, undo, new, board, help, q.";
const MAX_LINE: usize = 1024;

enum Command {
    Play(Square),
    Hint,
    Undo,
    New,
    Board,
    Help,
    Quit,
    Nothing,
    /// A line that is not a command, with the reason.
    Invalid(String),
}

impl Command {
    fn parse(line: &str) -> Self {
        let line = to_ascii(line);
        let line = line.trim_start_matches('\u{feff}').trim();
        match line.to_lowercase().as_str() {
            "" => Self::Nothing,
            "h" | "hint" => Self::Hint,
            "u" | "z" | "undo" => Self::Undo,
            "n" | "new" => Self::New,
            "board" | "show" => Self::Board,
            "?" | "help" => Self::Help,
            "q" | "quit" | "exit" => Self::Quit,
            _ => match parse_moves(line).as_deref() {
                Ok(&[Move::Place(square)]) => Self::Play(square),
                Ok([Move::Pass]) => Self::Invalid("a forced pass is played for you".into()),
                Ok(_) => Self::Invalid("one move goes on a line".into()),
                Err(_) => Self::Invalid(ParseError::new(line, "a square or a command").to_string()),
            },
        }
    }
}

/// Plays one game, or as much of it as the input holds.
pub(crate) fn run(
    session: Session,
    appearance: &Appearance,
    mut input: impl BufRead,
    out: impl Write,
    warn: &dyn Fn(&str),
) -> Result<(), PlayError> {
    let mut lines = LineMode {
        session,
        appearance,
        out,
        warn,
        confirming: false,
    };
    lines.greet()?;
    while lines.session.turn().is_some() {
        let asked = Instant::now();
        if let Some(search) = lines.session.think() {
            lines.await_reply(&search, asked)?;
            continue;
        }
        lines.prompt()?;
        match read_command(&mut input)? {
            Command::Quit => return Ok(writeln!(lines.out)?),
            command => lines.execute(command)?,
        }
    }
    Ok(lines.print_result()?)
}

fn read_command(input: &mut impl BufRead) -> io::Result<Command> {
    let mut line = Vec::new();
    if input.take(MAX_LINE as u64).read_until(b'\n', &mut line)? == 0 {
        return Ok(Command::Quit);
    }
    if line.len() == MAX_LINE && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        return Ok(Command::Invalid(format!(
            "the line is over {MAX_LINE} bytes"
        )));
    }
    Ok(Command::parse(&String::from_utf8_lossy(&line)))
}

struct LineMode<'a, W> {
    session: Session,
    appearance: &'a Appearance,
    out: W,
    warn: &'a dyn Fn(&str),
    /// Whether the last command was a first `new`.
    confirming: bool,
}

impl<W: Write> LineMode<'_, W> {
    fn greet(&mut self) -> io::Result<()> {
        let (mode, seed) = (self.session.mode(), self.session.options().settings.seed);
        writeln!(self.out, "{} (seed {seed}).", mode.title())?;
        if mode.has_human() {
            writeln!(self.out, "{HELP}")?;
        }
        self.show()
    }

    fn await_reply(&mut self, search: &Pending<Choice>, asked: Instant) -> Result<(), PlayError> {
        self.out.flush()?;
        let mover = self.session.live_game().position().turn();
        if let Some(answer) = search.wait(Duration::MAX) {
            thread::sleep(self.session.options().delay.saturating_sub(asked.elapsed()));
            let square = self.session.reply(answer)?;
            self.show_move(mover, square)?;
        }
        Ok(())
    }

    fn prompt(&mut self) -> io::Result<()> {
        let turn = self.session.live_game().position().turn();
        let disc = self.disc(turn, 0);
        write!(self.out, "{} ({disc}) to move: ", capitalized(turn))?;
        self.out.flush()
    }

    fn execute(&mut self, command: Command) -> io::Result<()> {
        let confirmed = std::mem::take(&mut self.confirming);
        let mover = self.session.live_game().position().turn();
        // What is piped in is not echoed, so the prompt's line is still open.
        writeln!(self.out)?;
        match command {
            Command::Play(square) => match self.session.play(square) {
                Ok(()) => self.show_move(mover, square),
                Err(cause) => self.refuse(&cause.to_string()),
            },
            Command::Invalid(cause) => self.refuse(&cause),
            Command::Hint => {
                let search = self.session.hint();
                if let Some(answer) = search.and_then(|search| search.wait(Duration::MAX)) {
                    self.session.report_hint(answer);
                }
                self.print_messages()
            }
            Command::Undo => match self.session.undo() {
                Some(_) => self.show(),
                None => self.print_messages(),
            },
            Command::New => match self.session.abandon_warning().filter(|_| !confirmed) {
                Some(cost) => {
                    self.confirming = true;
                    writeln!(self.out, "{cost} Type new again to start another.")
                }
                None => {
                    self.session.new_game();
                    self.show()
                }
            },
            Command::Board => self.show(),
            Command::Help => writeln!(self.out, "{HELP}"),
            Command::Nothing | Command::Quit => Ok(()),
        }
    }

    fn refuse(&mut self, cause: &str) -> io::Result<()> {
        let legal = self.session.live_game().legal_moves().to_string();
        let legal = legal.replace(',', " ");
        writeln!(self.out, "Not played: {cause}. Legal moves: {legal}")
    }

    fn show_move(&mut self, mover: Color, square: Square) -> io::Result<()> {
        let subject = self.session.mode().subject(mover);
        writeln!(self.out, "{subject} played {square}.")?;
        self.show()
    }

    /// Prints the board, the counts and the messages. After the end, messages follow the result.
    fn show(&mut self) -> io::Result<()> {
        let live_game = self.session.live_game();
        let (position, legal) = (live_game.position(), live_game.legal_moves());
        let sides = [Color::Black, Color::White];
        let width = sides.map(|color| self.appearance.disc(color).width());
        let width = width[0].max(width[1]);
        let mut rows = vec![String::from(" ")];
        rows[0].extend(('a'..='h').map(|column| format!(" {column:width$}")));
        for row in 0..8 {
            let cells = Square::all().filter(|square| square.row() == row);
            let cells = cells.map(|square| match position.at(square) {
                Some(color) => self.disc(color, width),
                None if legal.contains(square) => {
                    padded(self.appearance.mark(["*", "+", "?"]), width)
                }
                None => padded(self.appearance.mark([".", "-", "_"]), width),
            });
            rows.push(format!(
                "{} {}",
                row + 1,
                cells.collect::<Vec<_>>().join(" ")
            ));
        }
        let counts = sides.map(|color| {
            let (disc, count) = (self.disc(color, 0), position.count(color));
            format!("{} ({disc}) {count}", capitalized(color))
        });
        writeln!(self.out)?;
        for row in rows {
            writeln!(self.out, "{}", row.trim_end())?;
        }
        writeln!(self.out, "{}\n", counts.join(", "))?;
        match self.session.turn() {
            Some(_) => self.print_messages(),
            None => Ok(()),
        }
    }

    fn disc(&self, color: Color, width: usize) -> String {
        let disc = padded(self.appearance.disc(color), width);
        match self.appearance.chosen_color(color) {
            Some(disc_color) => format!("\x1b[{}m{disc}\x1b[0m", ansi_code(disc_color)),
            None => disc,
        }
    }

    fn print_messages(&mut self) -> io::Result<()> {
        for warning in self.session.warnings.drain(..) {
            (self.warn)(&warning);
        }
        let mut messages = self.session.messages.drain(..);
        messages.try_for_each(|sentence| writeln!(self.out, "{sentence}"))
    }

    fn print_result(&mut self) -> io::Result<()> {
        let result_text = self.session.result_text().unwrap_or_default();
        writeln!(self.out, "Game over. {result_text}")?;
        self.print_messages()?;
        if let Some((level, record)) = self.session.record() {
            let title = Title::earned(level, record.best.into());
            let title = title.map_or(String::new(), |title| format!(" ({title})"));
            let (best, streak) = (record.best, record.streak);
            writeln!(self.out, "Best margin {best}{title}, streak {streak}.")?;
            if let Some(cause) = self.session.unranked_because() {
                writeln!(self.out, "This game is not ranked: {cause}.")?;
            }
        }
        if let Some(game) = self.session.live_game().game() {
            writeln!(self.out, "Moves: {}", game.transcript())?;
        }
        self.out.flush()
    }
}

fn padded(text: &str, width: usize) -> String {
    text.to_owned() + &" ".repeat(width.saturating_sub(text.width()))
}

/// The terminal's own palette, which suits whatever background its user has chosen.
fn ansi_code(disc_color: DiscColor) -> u8 {
    match disc_color {
        DiscColor::Gray => 90,
        _ => 30 + disc_color as u8,
    }
}
