//! GGF, the format of the Generic Game Server, NBoard and NTest.

use std::fmt::Write;
use std::time::Duration;

use super::record::{parse_margin, replay};
use super::tree::{Tree, letter, write_refinements};
use super::{Problem, Record, Termination, parse_position};
use crate::board::{Move, Position, Square};
use crate::game::Game;

/// GGF has no escapes, so what would end a value or a game is written as in a URL.
const ESCAPES: [(&str, &str); 5] = [
    ("%", "%25"),
    ("[", "%5B"),
    ("]", "%5D"),
    ("(;", "(%3B"),
    (";)", "%3B)"),
];

/// A longer time means this one, a year, which any clock can add to the present.
pub(crate) const MAX_TIME: Duration = Duration::from_secs(365 * 24 * 3600);

/// A side's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TimeControl {
    pub main: Duration,
    pub increment: Duration,
}

/// Reads a game, and Black's and White's clocks as they stand at its end.
pub(crate) fn parse_timed(text: &str) -> Result<(Game, [Option<TimeControl>; 2]), Problem> {
    let tree = Tree::parse(text)?;
    let clocks = [("TB", "B"), ("TW", "W")].map(|(own, side)| {
        let mut clock = parse_time_control(tree.get(own).or(tree.get("TI"))?)?;
        for (_, value) in tree.properties().filter(|&(name, _)| name == side) {
            clock.spend(value.split('/').nth(2).and_then(parse_time));
        }
        Some(clock)
    });
    Ok((record(&tree)?.game, clocks))
}

impl TimeControl {
    /// Accounts for one move, whose time may be unknown.
    pub fn spend(&mut self, time: Option<Duration>) {
        if let Some(time) = time {
            self.main = self
                .main
                .saturating_sub(time)
                .saturating_add(self.increment);
        }
    }
}

/// `MAIN[/INCREMENT[/GRACE]]`. A main time of zero is how GUIs write an untimed game.
fn parse_time_control(text: &str) -> Option<TimeControl> {
    let mut parts = text.split('/').map(parse_time);
    let main = parts.next()?.filter(|main| !main.is_zero())?;
    let increment = parts.next().flatten().unwrap_or_default();
    Some(TimeControl { main, increment })
}

/// `[[HOURS:]MINUTES:]SECONDS`, less any options after a comma.
pub(crate) fn parse_time(text: &str) -> Option<Duration> {
    let mut parts = text.split(',').next()?.split(':');
    let add = |total: f64, part: &str| Some(total * 60.0 + part.trim().parse::<f64>().ok()?);
    let time = Duration::try_from_secs_f64(parts.try_fold(0.0, add)?).ok()?;
    Some(time.min(MAX_TIME))
}

pub(super) fn record(tree: &Tree) -> Result<Record, Problem> {
    check_variant(tree)?;
    let start = tree.get("BO").map(parse_board).transpose()?;
    let mut game = Game::from_position(start.unwrap_or_default());
    for (number, (side, value)) in (1..).zip(tree.moves()) {
        let mv = value.split('/').next().unwrap_or(value).trim().parse();
        let mv = mv.map_err(|error| Problem::from(error).at_move(number))?;
        replay(&mut game, number, Some(side), mv)?;
    }
    let text = |name| tree.get(name).map(unescape);
    let record = Record {
        black: text("PB").unwrap_or_default(),
        white: text("PW").unwrap_or_default(),
        event: text("PC"),
        date: text("DT"),
        game,
        ..Record::default()
    };
    Ok(tree.conclude(record, parse_result(tree.get("RE").unwrap_or("?"))))
}

fn check_variant(tree: &Tree) -> Result<(), Problem> {
    let is_othello = |name: &str| ["othello", "reversi"].contains(&&*name.to_lowercase());
    if let Some(name) = tree.get("GM").filter(|name| !is_othello(name)) {
        return Err(Problem::not(name, "Othello"));
    }
    let kind = tree.get("TY").unwrap_or("8").to_lowercase();
    let mut numbers = kind.split(|c: char| !c.is_ascii_digit());
    check_size(numbers.find(|digits| !digits.is_empty()).unwrap_or("8"))?;
    if kind.contains('a') {
        let message = "anti games, in which the fewest discs win, are not supported";
        return Err(Problem::syntax(message));
    }
    Ok(())
}

pub(super) fn check_size(size: &str) -> Result<(), Problem> {
    match size {
        "8" | "8:8" => Ok(()),
        _ => Err(Problem::not(size, "a supported board size (only 8 is)")),
    }
}

fn parse_board(text: &str) -> Result<Position, Problem> {
    let board = text.trim_start_matches(|c: char| c.is_ascii_digit());
    check_size(&text[..text.len() - board.len()])?;
    parse_position(board)
}

fn parse_result(text: &str) -> (Termination, Option<i32>) {
    let (margin, reason) = text.split_once(':').unwrap_or((text, ""));
    let termination = match reason.trim() {
        "r" | "R" => Termination::Resign,
        "t" | "T" => Termination::Timeout,
        _ => Termination::Normal,
    };
    (termination, parse_margin(margin))
}

/// A move as GGF, NBoard and OBF write it: `F5`, or `PA`.
pub(crate) fn spell(mv: Move) -> String {
    letters(mv).into_iter().collect()
}

fn letters(mv: Move) -> [char; 2] {
    let name = |square: Square| [b'A' + square.column() as u8, b'1' + square.row() as u8];
    mv.square().map_or(*b"PA", name).map(char::from)
}

/// A record on one line, with its passes written.
pub(crate) fn write(record: &Record) -> String {
    write_timed(record, None, &[])
}

/// As [`write()`], with the clock on which both sides started and the time that each ply took.
pub(crate) fn write_timed(
    record: &Record,
    clock: Option<TimeControl>,
    times: &[Duration],
) -> String {
    let mut text = String::from("(;GM[Othello]");
    for (name, value) in [("PC", &record.event), ("DT", &record.date)] {
        if let Some(value) = value {
            let _ = write!(text, "{name}[{}]", escape(value));
        }
    }
    let (black, white) = (escape(&record.black), escape(&record.white));
    let result = write_result(record);
    let _ = write!(text, "PB[{black}]PW[{white}]RE[{result}]");
    write_refinements(&mut text, record, parse_result(&result));
    if let Some(TimeControl { main, increment }) = clock {
        let _ = write!(text, "TI[{}/{}/0]", write_time(main), write_time(increment));
    }
    let board = record.game.start().to_string().replace('X', "*");
    let _ = write!(text, "TY[8]BO[8 {board}]");
    for (index, ply) in record.game.plies().iter().enumerate() {
        text.extend([letter(ply.before.turn()), '[']);
        text.extend(letters(ply.mv));
        if let Some(time) = times.get(index) {
            let _ = write!(text, "//{:.3}", time.as_secs_f64());
        }
        text.push(']');
    }
    text + ";)"
}

fn write_result(record: &Record) -> String {
    let reason = match record.termination {
        Termination::Normal => "",
        Termination::Timeout => ":t",
        Termination::Unfinished => ":s",
        _ => ":r",
    };
    let stated = record
        .margin
        .map(|margin| format!("{margin:+}.000{reason}"));
    stated.unwrap_or_else(|| "?".into())
}

fn write_time(time: Duration) -> String {
    let whole = format!("{:02}:{:02}", time.as_secs() / 60, time.as_secs() % 60);
    match time.subsec_millis() {
        0 => whole,
        millis => format!("{whole}.{millis:03}"),
    }
}

fn escape(text: &str) -> String {
    let on_one_line = text.replace(char::is_control, " ");
    (ESCAPES.iter()).fold(on_one_line, |text, (plain, code)| text.replace(plain, code))
}

fn unescape(text: &str) -> String {
    let escapes = ESCAPES.iter().rev();
    escapes.fold(text.to_owned(), |text, (plain, code)| {
        text.replace(code, plain)
    })
}
