//! Othello PGN, as Edax and exports of WTHOR write it.

use std::fmt::Write;

use super::record::{FORFEIT_MARGIN, replay_all};
use super::source::{MAX_GAME, Source, game_too_long};
use super::{Problem, Record, Termination, parse_moves, parse_position, to_ascii};
use crate::board::{Color, Position};
use crate::game::Game;

/// The numbered pairs of moves on a written line, which keeps it under PGN's 80 columns.
const PAIRS_PER_LINE: usize = 6;

/// Whether a line starts with `[Name "`.
pub(super) fn is_tag_line(line: &str) -> bool {
    let name = line.strip_prefix('[').and_then(|tag| tag.split_once('"'));
    name.is_some_and(|(name, _)| {
        let name = name.trim();
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    })
}

/// One game's text, gathered line by line.
#[derive(Default)]
struct Gathered {
    /// Names in lower case, and values.
    tags: Vec<(String, String)>,
    /// The moves, without comments and variations.
    moves: String,
    result: Option<String>,
    in_comment: bool,
    variations: usize,

    /// The first fault, which is reported once the game's lines have all been passed.
    problem: Option<Problem>,
}

/// Reads the game whose first tag is on the current line.
pub(super) fn read(source: &mut Source) -> Result<Record, Problem> {
    let mut gathered = Gathered::default();
    let mut length = 0;
    while gathered.result.is_none() {
        let Some(line) = source
            .peek_line()?
            .filter(|line| !gathered.ends_before(line))
        else {
            break;
        };
        source.finish_piece();
        length += line.len() + 1;
        if length > MAX_GAME {
            return Err(game_too_long());
        }
        gathered.take(&line);
    }
    gathered.into_record()
}

impl Gathered {
    fn tag(&self, name: &str) -> Option<&str> {
        let (_, value) = self.tags.iter().find(|(other, _)| other == name)?;
        Some(value.as_str()).filter(|value| !matches!(*value, "" | "?"))
    }

    /// Whether this line starts the next game, though this one had no closing result.
    fn ends_before(&self, line: &str) -> bool {
        let Some((name, _, _)) = split_tag(line).filter(|_| is_tag_line(line)) else {
            return false;
        };
        let once_a_game = matches!(name.as_str(), "event" | "black" | "white");
        let repeated = once_a_game && self.tags.iter().any(|(other, _)| *other == name);
        repeated || !self.moves.is_empty()
    }

    fn take(&mut self, mut line: &str) {
        while !self.in_comment && is_tag_line(line) {
            let Some((name, value, rest)) = split_tag(line) else {
                self.problem = Some(Problem::not(line, "a tag such as [Black \"name\"]"));
                return;
            };
            self.tags.push((name, value));
            line = rest;
        }
        if self.in_comment || !line.starts_with(['%', '#']) {
            let main_line = self.strip_asides(&to_ascii(line));
            self.take_words(&main_line);
        }
    }

    fn strip_asides(&mut self, line: &str) -> String {
        let mut kept = String::new();
        for c in line.chars() {
            match c {
                '}' if self.in_comment => self.in_comment = false,
                _ if self.in_comment => {}
                '{' => self.in_comment = true,
                ';' => break,
                '(' => self.variations += 1,
                ')' if self.variations > 0 => self.variations -= 1,
                _ if self.variations > 0 => {}
                _ => {
                    kept.push(c);
                    continue;
                }
            }
            kept.push(' ');
        }
        kept
    }

    fn take_words(&mut self, text: &str) {
        for word in text
            .split_whitespace()
            .filter(|word| !word.starts_with('$'))
        {
            if matches!(word, "*" | "1/2-1/2") || parse_counts(word).is_some() {
                self.result = Some(word.to_owned());
            } else {
                self.moves.extend([word, " "]);
            }
        }
    }

    fn into_record(self) -> Result<Record, Problem> {
        if let Some(problem) = self.problem {
            return Err(problem);
        }
        if self.in_comment || self.variations > 0 {
            return Err(Problem::syntax("a comment or a variation is never closed"));
        }
        let start = self.tag("fen").map(parse_fen).transpose()?;
        let mut game = Game::from_position(start.unwrap_or_default());
        replay_all(&mut game, parse_moves(&self.moves)?)?;
        let text = |name| self.tag(name).map(str::to_owned);
        let record = Record {
            black: text("black").unwrap_or_default(),
            white: text("white").unwrap_or_default(),
            event: text("event"),
            date: text("date"),
            game,
            ..Record::default()
        };
        let termination = match self.tag("termination") {
            Some("time forfeit") => Termination::Timeout,
            other => other.and_then(|name| name.parse().ok()).unwrap_or_default(),
        };
        let result = self.tag("result").or(self.result.as_deref());
        let margin = result.and_then(|result| parse_result(result, termination));
        Ok(record.with_result(termination, margin))
    }
}

/// The first tag's name in lower case, its value, and the text after it.
fn split_tag(line: &str) -> Option<(String, String, &str)> {
    let (name, quoted) = line.strip_prefix('[')?.split_once('"')?;
    let mut value = String::new();
    let mut chars = quoted.chars();
    loop {
        match chars.next()? {
            '\\' if chars.as_str().starts_with(['\\', '"']) => value.push(chars.next()?),
            // Many programs do not escape quotes, so only the one before `]` ends the value.
            '"' if chars.as_str().trim_start().starts_with(']') => break,
            c => value.push(c),
        }
    }
    let rest = chars.as_str().trim_start()[1..].trim_start();
    Some((name.trim().to_ascii_lowercase(), value, rest))
}

fn parse_counts(text: &str) -> Option<(i32, i32)> {
    let (black, white) = text.trim().split_once('-')?;
    let count = |text: &str| text.parse().ok().filter(|count| (0..=64).contains(count));
    Some((count(black)?, count(white)?))
}

fn parse_result(text: &str, termination: Termination) -> Option<i32> {
    if text == "1/2-1/2" {
        return Some(0);
    }
    match parse_counts(text)? {
        // As in chess, these name only the winner.
        (black, white) if black + white == 1 => {
            (termination.is_forfeit()).then_some((black - white) * FORFEIT_MARGIN)
        }
        (black, white) => Some(black - white),
    }
}

/// Edax's FEN: rows from 8 up to 1, `p` for Black, `P` for White, and digits for empty squares.
fn parse_fen(text: &str) -> Result<Position, Problem> {
    let mut fields = text.split_whitespace();
    let Some(rows) = fields.next().filter(|rows| rows.contains(['p', 'P', '8'])) else {
        return parse_position(text);
    };
    let mut board = String::new();
    for row in rows.rsplit('/') {
        let before = board.len();
        for c in row.chars() {
            match c {
                'p' => board.push('X'),
                'P' => board.push('O'),
                '1'..='8' => board.extend((b'0'..c as u8).map(|_| '-')),
                _ => board.push('?'),
            }
        }
        if board.len() != before + 8 {
            return Err(Problem::not(row, "a row of eight squares in FEN"));
        }
    }
    parse_position(&format!("{board} {}", fields.next().unwrap_or("")))
}

fn write_fen(position: Position) -> String {
    let board = position.board().replace('X', "p").replace('O', "P");
    let rows: Vec<_> = (0..8).rev().map(|row| &board[row * 8..][..8]).collect();
    let mut fen = rows.join("/");
    for run in (1..=8).rev() {
        fen = fen.replace(&"-".repeat(run), &run.to_string());
    }
    let side = if position.turn() == Color::Black {
        'b'
    } else {
        'w'
    };
    format!("{fen} {side} - - 0 1")
}

fn name_or_unknown(name: &str) -> &str {
    if name.is_empty() { "?" } else { name }
}

/// A record with a newline after its last line, so that a blank line parts it from the next.
pub(super) fn write(record: &Record) -> String {
    let result = record.margin.map_or("*".into(), |margin| {
        let black = (64 + margin) / 2;
        format!("{black}-{}", black - margin)
    });
    let start = record.game.start();
    let fen = (start != Position::START).then(|| write_fen(start));
    let forfeit = Some(record.termination).filter(|termination| termination.is_forfeit());
    let mut text = String::new();
    for (name, value) in [
        ("Event", record.event.as_deref().or(Some("?"))),
        ("Date", record.date.as_deref()),
        ("Black", Some(name_or_unknown(&record.black))),
        ("White", Some(name_or_unknown(&record.white))),
        ("Result", Some(result.as_str())),
        ("Termination", forfeit.map(Termination::name)),
        ("FEN", fen.as_deref()),
    ] {
        if let Some(value) = value {
            let value = value.replace('\\', r"\\").replace('"', "\\\"");
            let _ = writeln!(
                text,
                "[{name} \"{}\"]",
                value.replace(char::is_control, " ")
            );
        }
    }
    let moves = record.game.transcript().to_ascii_uppercase();
    for (index, start) in (0..moves.len()).step_by(2).enumerate() {
        text.push(if index % (2 * PAIRS_PER_LINE) == 0 {
            '\n'
        } else {
            ' '
        });
        if index % 2 == 0 {
            let _ = write!(text, "{}. ", index / 2 + 1);
        }
        text.push_str(&moves[start..][..2]);
    }
    text.push(if moves.is_empty() { '\n' } else { ' ' });
    text + &result + "\n"
}
