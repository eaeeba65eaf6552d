//! Lists of moves, as people type and paste them.

use std::borrow::Cow;

use super::Problem;
use crate::board::Move;

/// What starts a comment that runs to the end of the line.
const COMMENT_MARKS: [&str; 3] = ["#", "%", "//"];

/// Replaces full-width characters, and the spaces and dashes of word processors, with ASCII.
pub(crate) fn to_ascii(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let narrow = |c: char| match c {
        '\u{feff}' | '\u{200b}'..='\u{200f}' => None,
        '！'..='～' => char::from_u32(c as u32 - ('！' as u32 - '!' as u32)),
        '‐'..='―' | '−' | 'ー' => Some('-'),
        '“' | '”' => Some('"'),
        '、' => Some(','),
        '。' | '・' => Some('.'),
        _ if c.is_whitespace() => Some(' '),
        _ => Some(c),
    };
    text.chars().filter_map(narrow).collect::<String>().into()
}

/// Reads pasted moves: in any letter case, with or without separators and move numbers, and with
/// perhaps a score or a marked comment after them. Any other word is an error.
pub(crate) fn parse_moves(text: &str) -> Result<Vec<Move>, Problem> {
    let text = to_ascii(text);
    let (moves, rest) = scan(&text);
    if rest.is_empty() || starts_comment(rest) {
        return Ok(moves);
    }
    Err(not_a_move(rest, moves.len()))
}

/// Reads a line of a file, where plain words after the moves are a comment too, unless they look
/// like a slip in the middle of the list.
pub(super) fn parse_move_line(text: &str) -> Result<Vec<Move>, Problem> {
    let (moves, rest) = scan(text);
    let attached = text[..text.len() - rest.len()].ends_with(|c: char| c.is_ascii_alphanumeric());
    if rest.is_empty() || starts_comment(rest) || !(attached || moves.is_empty() || is_slip(rest)) {
        return Ok(moves);
    }
    Err(not_a_move(rest, moves.len()))
}

/// Whether some text has two squares in a row, as a game does and a title does not.
pub(super) fn holds_moves(text: &str) -> bool {
    let mut starts = text.char_indices().map(|(index, _)| &text[index..]);
    starts.any(|rest| {
        let second = square_at(rest).map(|(_, rest)| rest.trim_start_matches(is_separator));
        second.and_then(square_at).is_some()
    })
}

/// The moves at the start of the text, and whatever follows them.
pub(super) fn scan(mut text: &str) -> (Vec<Move>, &str) {
    let mut moves = Vec::new();
    loop {
        text = text.trim_start_matches(is_separator);
        if let Some((mv, rest)) = square_at(text).or_else(|| pass_at(text)) {
            moves.push(mv);
            text = rest;
        } else if let Some(rest) = after_number(text).or_else(|| after_aside(text)) {
            text = rest;
        } else {
            return (moves, text);
        }
    }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || ",;.:|\"'!?".contains(c)
}

fn square_at(text: &str) -> Option<(Move, &str)> {
    let [b'a'..=b'h' | b'A'..=b'H', b'1'..=b'8', after @ ..] = text.as_bytes() else {
        return None;
    };
    // `a10` is a slip, not a1 and a move number.
    if after.first().is_some_and(u8::is_ascii_digit) {
        return None;
    }
    Some((text[..2].parse().ok()?, &text[2..]))
}

fn pass_at(text: &str) -> Option<(Move, &str)> {
    let spelled = |text: &str, length: usize| {
        text.get(..length)
            .is_some_and(|word| word.parse() == Ok(Move::Pass))
    };
    [4, 2].into_iter().find_map(|length| {
        let rest = spelled(text, length).then(|| &text[length..])?;
        // The letters must not be the start of a word such as "parallel".
        let ends =
            !rest.starts_with(char::is_alphabetic) || square_at(rest).is_some() || spelled(rest, 2);
        ends.then_some((Move::Pass, rest))
    })
}

/// Skips a move number or a score (`12`, `3)`, `+4`, `33-31`), or a dash between two moves.
fn after_number(text: &str) -> Option<&str> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let rest = unsigned.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = rest.strip_prefix(')').unwrap_or(rest);
    // `5f` is a square the wrong way round, not a number.
    let ends = !rest.starts_with(char::is_alphabetic) || square_at(rest).is_some();
    (rest.len() < text.len() && ends).then_some(rest)
}

/// Skips a remark in brackets.
fn after_aside(text: &str) -> Option<&str> {
    let close = match text.chars().next()? {
        '{' => '}',
        '(' => ')',
        _ => return None,
    };
    Some(text.split_once(close)?.1)
}

fn starts_comment(text: &str) -> bool {
    COMMENT_MARKS.iter().any(|mark| text.starts_with(mark))
}

/// Whether the words after a list look like a mistyped or cut move, or have more moves behind them.
fn is_slip(rest: &str) -> bool {
    let (word, after) = rest.split_once(is_separator).unwrap_or((rest, ""));
    let like_a_square = word.len() <= 2 || word.chars().take(3).any(|c| c.is_ascii_digit());
    like_a_square || holds_moves(word) || !scan(after).0.is_empty()
}

fn not_a_move(rest: &str, before: usize) -> Problem {
    let word = rest.split(is_separator).next().unwrap_or(rest);
    Problem::not(word, "a move (a1 to h8, or pass)").at_move(before + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled(moves: Result<Vec<Move>, Problem>) -> String {
        match moves {
            Ok(moves) => moves.iter().map(Move::to_string).collect(),
            Err(problem) => problem.to_string(),
        }
    }

    #[test]
    fn pasted_lists_read_alike() {
        for text in [
            "f5d6c3",
            "F5d6C3",
            " f5, d6,c3 ",
            "1. F5 D6 2. C3",
            "1.f5 2.d6 3.c3 +12",
            "1) f5-d6 2) c3 33-31",
            "\"f5\";\"d6\";\"c3\"",
            "ｆ５\u{3000}Ｄ６、ｃ３",
            "f5 {best} d6! c3 # then d3",
        ] {
            assert_eq!(spelled(parse_moves(text)), "f5d6c3", "{text}");
        }
    }

    #[test]
    fn every_spelling_of_a_pass_is_read() {
        for text in ["c1 pass e3", "C1PAE3", "c1pse3", "c1--e3", "c1passe3"] {
            assert_eq!(spelled(parse_moves(text)), "c1passe3", "{text}");
        }
    }

    #[test]
    fn words_after_a_line_of_moves_are_a_comment() {
        for text in [
            "f5d6 perpendicular",
            "f5 d6 parallel is f4",
            "f5d6 ; 縦取り",
        ] {
            assert_eq!(spelled(parse_move_line(text)), "f5d6", "{text}");
            assert!(parse_moves(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_slip_is_never_taken_for_a_comment() {
        for slip in [
            "z9", " z9 c3", " a10", "c", " c", " 3c", " oops c3", " xc3d3",
        ] {
            let message = spelled(parse_move_line(&format!("f5d6{slip}")));
            assert!(message.starts_with("move 3: "), "{slip}: {message}");
        }
    }
}
