//! Plain lines: a list of moves, or a position with moves or OBF's scores after it.

use std::fmt::Write;

use super::moves::{holds_moves, parse_move_line, scan};
use super::position::{after_word, count_squares, split_position, starts_with_row};
use super::record::{parse_margin, replay_all};
use super::source::Source;
use super::{Problem, Record, to_ascii};
use crate::board::{Move, Position};
use crate::game::{Game, MoveListError};

/// The start of a line that is enough to tell a title from a record.
const TELLING_CHARS: usize = 256;
/// A numbered list that is already this long, remarks and all, takes no further lines.
const MAX_NUMBERED_TEXT: usize = 4096;

/// Whether a line is blank, a comment, a rule, a Markdown fence or a spreadsheet's empty row.
pub(super) fn is_filler(line: &str) -> bool {
    let line = to_ascii(line);
    let is_rule = line.chars().all(|c| "-=_,;\" \t".contains(c));
    let is_rows = count_squares(&line).is_some_and(|count| matches!(count, 8 | 64));
    line.starts_with(['#', '%'])
        || line.starts_with("//")
        || line.starts_with("```")
        || (is_rule && !is_rows)
}

/// Whether a line is words, as opposed to a record, however faulty.
pub(super) fn is_title(line: &str) -> bool {
    let line: String = to_ascii(line).chars().take(TELLING_CHARS).collect();
    let (moves, rest) = scan(&line);
    let mut tails = line.char_indices().map(|(index, _)| &line[index..]);
    let holds_row = tails.any(|tail| starts_with_row(tail) && tail.contains(['X', 'x', 'O', 'o']));
    let is_one_move = !moves.is_empty() && !rest.contains(' ');
    !(is_one_move || holds_moves(&line) || holds_row || starts_with_row(&line))
}

/// Reads the record that starts with this line, and any further lines that belong to it.
pub(super) fn read(line: &str, source: &mut Source) -> Result<Record, Problem> {
    let line = to_ascii(line);
    if starts_with_row(&line) {
        return parse_position_line(&join_rows(&line, source)?);
    }
    let moves = parse_numbered_lines(&line, source)?;
    if moves.is_empty() {
        return Err(Problem::not(&line, "a list of moves or a position"));
    }
    let mut game = Game::new();
    replay_all(&mut game, moves)?;
    Ok(Record::new("", "", game))
}

/// The next line that is not filler, left unread.
fn peek_content(source: &mut Source) -> Result<Option<String>, Problem> {
    // A line that is too long is left to be reported as a record of its own.
    while source.peek()?.is_some() && !source.is_cut() {
        let line = source.peek_line()?.unwrap_or_default();
        if !is_filler(&line) {
            return Ok(Some(to_ascii(&line).into_owned()));
        }
        source.finish_piece();
    }
    Ok(None)
}

/// Puts a board that is spread over lines, and its side to move, on one.
fn join_rows(first: &str, source: &mut Source) -> Result<String, Problem> {
    let mut text = first.to_owned();
    while let Some(squares @ (8 | 16 | 24 | 32 | 40 | 48 | 56 | 64)) = count_squares(&text) {
        let Some(next) = peek_content(source)? else {
            break;
        };
        let belongs = match squares {
            64 => !starts_with_row(&next) && split_position(&format!("{text} {next}")).is_ok(),
            _ => starts_with_row(&next) && split_position(&next).is_err(),
        };
        if !belongs {
            break;
        }
        source.finish_piece();
        text = format!("{text} {next}");
    }
    Ok(text)
}

fn parse_position_line(text: &str) -> Result<Record, Problem> {
    let (position, rest) = split_position(text)?;
    let mut game = Game::from_position(position);
    let mut scores = Vec::new();
    if let Some(fields) = rest.strip_prefix(';') {
        scores = parse_scores(position, fields)?;
    } else if let Some(moves) = after_word(rest, "moves") {
        replay_all(&mut game, parse_move_line(moves)?)?;
    } else if !scan(rest).0.is_empty() {
        replay_all(&mut game, parse_move_line(rest)?)?;
    }
    Ok(Record {
        scores,
        ..Record::new("", "", game)
    })
}

/// The `MOVE:SCORE` fields of an OBF line. Any other field is a comment.
fn parse_scores(position: Position, fields: &str) -> Result<Vec<(Move, i32)>, Problem> {
    let scored = |field: &str| {
        let (mv, score) = field.split_once(':')?;
        Some((mv.trim().parse().ok()?, parse_margin(score)?))
    };
    let scores: Vec<(Move, i32)> = fields.split(';').filter_map(scored).collect();
    for (number, &(mv, _)) in (1..).zip(&scores) {
        if let Err(cause) = position.play(mv)
            && !position.is_over()
        {
            return Err(MoveListError { number, mv, cause }.into());
        }
    }
    Ok(scores)
}

/// The moves of a line and, if they are numbered, of the lines that carry the numbering on.
fn parse_numbered_lines(first: &str, source: &mut Source) -> Result<Vec<Move>, Problem> {
    let mut text = first.to_owned();
    while text.len() < MAX_NUMBERED_TEXT {
        let Some(last) = numbers(&text).last().filter(|_| text.starts_with("1.")) else {
            break;
        };
        let expected = format!("{}.", last.saturating_add(1));
        let Some(next) = peek_content(source)?.filter(|next| next.starts_with(&expected)) else {
            break;
        };
        // In a numbered list of games, each line is legal from the start and not as a sequel.
        let joined = format!("{text} {next}");
        let is_legal = |text: &str| Game::new().play_all(scan(text).0).is_ok();
        if is_legal(&next) && !is_legal(&joined) {
            break;
        }
        source.finish_piece();
        text = joined;
    }
    parse_move_line(&text)
}

/// The move numbers in some text.
fn numbers(text: &str) -> impl Iterator<Item = u32> {
    let words = text.split_whitespace();
    words.filter_map(|word| word.split_once('.')?.0.parse().ok())
}

pub(super) fn write(record: &Record) -> String {
    let (start, moves) = (record.game.start(), record.game.transcript());
    if !moves.is_empty() {
        return match start {
            Position::START => moves,
            _ => format!("{start} moves {moves}"),
        };
    }
    let mut line = start.to_string();
    for (n, (mv, score)) in record.scores.iter().enumerate() {
        let mv = super::ggf::spell(*mv);
        let _ = write!(line, "{} {mv}:{score:+};", if n == 0 { ";" } else { "" });
    }
    line
}
