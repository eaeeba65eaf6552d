//! Boards, as other programs write them.

use std::borrow::Cow;

use crate::board::{Bitboard, Color, Position, Square};
use crate::notation::{Problem, to_ascii};

const SQUARES: usize = 64;

/// What a character puts on a square: `Some(None)` leaves it empty.
pub(crate) fn cell(c: char) -> Option<Option<Color>> {
    match c {
        'X' | 'x' | '*' | 'B' | 'b' | '●' | '⚫' => Some(Some(Color::Black)),
        'O' | 'o' | 'W' | 'w' | '○' | '◯' | '⚪' => Some(Some(Color::White)),
        '-' | '.' | '_' => Some(None),
        _ => None,
    }
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | '/' | '|' | '"')
}

/// Whether a line starts with a row of squares. Digits count, so that they get their own message.
pub(crate) fn starts_with_row(text: &str) -> bool {
    let first = text.chars().filter(|&c| !is_gap(c)).take(8);
    let in_a_row = |&c: &char| cell(c).is_some() || matches!(c, '0'..='2');
    // Digits alone could be a date or the number of a game.
    let numbered = text.starts_with(|c: char| c.is_ascii_digit()) && text.len() < SQUARES;
    first.take_while(in_a_row).count() == 8 && !numbered
}

/// Whether a line starts a board, perhaps in a frame.
pub(crate) fn starts_board(line: &str) -> bool {
    let inside = without_frame(line);
    starts_with_row(&to_ascii(&inside)) || (inside.is_empty() && line.ends_with("[8"))
}

/// Takes off the `[8` and `]` of the Generic Game Server, or the numbers beside a diagram's row.
pub(crate) fn without_frame(line: &str) -> Cow<'_, str> {
    let text = line.trim_start_matches(is_gap);
    let bracketed = text
        .strip_prefix("BO[")
        .or(text.strip_prefix('['))
        .map(str::trim_start);
    let text = bracketed.unwrap_or(text);
    let Some(rest) = text
        .strip_prefix(|c| matches!(c, '1'..='8'))
        .filter(|it| it.is_empty() || it.starts_with(is_gap))
    else {
        // The last line of a board in brackets.
        let is_last = |it: &&str| {
            !line.contains('[') && count_squares(it).is_some_and(|count| count % 8 == 1)
        };
        return line
            .strip_suffix(']')
            .filter(is_last)
            .unwrap_or(line)
            .into();
    };
    let mut marks = rest.char_indices().filter(|&(_, c)| !is_gap(c));
    match marks.nth(8) {
        // What follows a row's second number is not part of the board.
        Some((at, c)) if text.starts_with(c) && bracketed.is_none() => rest[..at].trim().into(),
        _ if bracketed.is_some() => rest
            .trim()
            .replacen(']', " ", 1)
            .trim_end()
            .to_owned()
            .into(),
        _ => rest.trim().into(),
    }
}

/// The number of squares on a line that holds nothing else.
pub(crate) fn count_squares(text: &str) -> Option<usize> {
    let mut marks = text.chars().filter(|&c| !is_gap(c));
    marks.try_fold(0, |count, c| cell(c).map(|_| count + 1))
}

/// Reads a pasted board and its side to move, with nothing after them.
pub(crate) fn parse_position(text: &str) -> Result<Position, Problem> {
    let text = to_ascii(text);
    match split_position(&without_frame(&text))? {
        (position, "") => Ok(position),
        (_, rest) => Err(Problem::not(rest, "part of a position")),
    }
}

/// The text after its first word, if that is `word` in any letter case.
pub(crate) fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let text = text.trim_start();
    let (first, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    first.eq_ignore_ascii_case(word).then(|| rest.trim_start())
}

/// The position at the start of the text, and whatever follows it.
pub(crate) fn split_position(text: &str) -> Result<(Position, &str), Problem> {
    let (board, rest) = split_board(text)?;
    let rest = rest.trim_start_matches(|c| is_gap(c) || c == ';');
    let ends_side = |c: char| is_gap(c) || ";#%".contains(c);
    let (side, rest) = rest.split_at(rest.find(ends_side).unwrap_or(rest.len()));
    let turn = parse_side(side)?;
    let rest = rest.trim_start_matches(is_gap);
    let to_move =
        after_word(rest, "to").and_then(|it| after_word(it, "move").or(after_word(it, "play")));
    let rest = to_move.unwrap_or(rest);
    // A 65th square would otherwise be taken for the side to move.
    if rest
        .split(ends_side)
        .next()
        .map(parse_side)
        .is_some_and(|side| side.is_ok())
    {
        return Err(too_many_squares());
    }
    Ok((board.with_turn(turn), rest))
}

fn parse_side(word: &str) -> Result<Color, Problem> {
    let mut marks = word.chars();
    let symbol = marks.next().filter(|_| marks.next().is_none());
    if let Some(side) = symbol.and_then(cell).flatten().or(word.parse().ok()) {
        return Ok(side);
    }
    Err(match count_squares(word) {
        Some(1..) => too_many_squares(),
        _ if word.is_empty() || word.eq_ignore_ascii_case("moves") => Problem::Board(
            "the side to move is missing: put X or O after the 64 squares (or a square is missing)"
                .into(),
        ),
        _ => {
            Problem::Board(Problem::not(word, "a side to move (X, O, black or white)").to_string())
        }
    })
}

fn too_many_squares() -> Problem {
    Problem::Board("the board has more than 64 squares before its side to move".into())
}

/// The first 64 squares, with Black to move, and the text after them.
fn split_board(text: &str) -> Result<(Position, &str), Problem> {
    let mut marks = text.char_indices().filter(|&(_, c)| !is_gap(c));
    let (mut black, mut white, mut end) = (Bitboard::EMPTY, Bitboard::EMPTY, 0);
    for square in Square::all() {
        let (index, c) = marks.next().unwrap_or((text.len(), ';'));
        match cell(c).ok_or_else(|| bad_square(square, c))? {
            Some(Color::Black) => black = black | square.into(),
            Some(Color::White) => white = white | square.into(),
            None => {}
        }
        end = index + c.len_utf8();
    }
    let (squares, rest) = text.split_at(end);
    if squares.contains('*') && squares.contains(['X', 'x']) {
        let message = "the board has both X and *, so * may be a black disc or a legal move";
        return Err(Problem::Board(message.into()));
    }
    let board = Position::new(black, white, Color::Black).expect("each square was read once");
    Ok((board, rest))
}

fn bad_square(square: Square, c: char) -> Problem {
    Problem::Board(match c {
        ';' => format!(
            "the board ends after {} characters; it needs {SQUARES} squares and the side to move",
            square.index()
        ),
        '0'..='9' => format!(
            "the digit {c} on {square} is ambiguous, since programs disagree on what digits mean; \
             use X, O and -"
        ),
        _ => format!("{c:?} on {square} is not X, O or -; a board has {SQUARES} squares"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: &str = "---------------------------OX------XO---------------------------";

    #[test]
    fn other_programs_characters_read_alike() {
        let in_rows: Vec<_> = (0..8).map(|row| &START[row * 8..][..8]).collect();
        for text in [
            format!("{START}X"),
            format!("{} black", START.to_lowercase().replace('-', ".")),
            format!("{} *", in_rows.join(" ").replace('X', "*")),
            format!("{} b", START.replace('X', "B").replace('O', "w")),
            format!("{}\u{3000}Ｘ", START.replace('-', "＿")),
        ] {
            assert_eq!(parse_position(&text).unwrap(), Position::START, "{text}");
        }
    }

    #[test]
    fn what_is_ambiguous_is_named() {
        for (text, cause) in [
            (START.into(), "side to move is missing"),
            (format!("{} X", &START[1..]), "a square is missing"),
            (format!("{START}X O"), "more than 64"),
            (format!("{START}- X"), "more than 64"),
            (format!("{} X", START.replace('O', "0")), "digit 0 on d4"),
            (format!("*{} X", &START[1..]), "both X and *"),
            ("XXOO X".into(), "ends after 5"),
        ] {
            let message = parse_position(&text).unwrap_err().to_string();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }
}
