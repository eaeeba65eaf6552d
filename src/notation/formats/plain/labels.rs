//! The words that people put round a list of moves: titles, labels, and who played whom.

use crate::board::Color;
use crate::notation::syntax::fields::Field;
use crate::notation::syntax::moves::{Movetext, holds_moves, names_square};
use crate::notation::syntax::position::{starts_board, starts_with_row};
use crate::notation::syntax::result::{StatedResult, parse_counts};
use crate::notation::syntax::spelling::DualText;
use crate::notation::to_ascii;

/// This many characters of a line are enough to tell words from a record.
const SAMPLE_CHARS: usize = 256;
const MAX_LABEL_LENGTH: usize = 160;

/// Whether a line is blank, a comment, a rule, a Markdown fence, the letters over a diagram, or what
/// a spreadsheet adds.
pub(crate) fn is_filler(line: &str) -> bool {
    let line = to_ascii(line);
    let letters = line
        .chars()
        .filter(|c| !" \t|".contains(*c))
        .map(|c| c.to_ascii_lowercase());
    is_comment(&line)
        || is_rule(&line)
        || line.starts_with("```")
        || letters.eq("abcdefgh".chars())
        || (line.len() == 5
            && line
                .get(..4)
                .is_some_and(|it| it.eq_ignore_ascii_case("sep=")))
}

pub(crate) fn is_comment(line: &str) -> bool {
    line.starts_with(['#', '%', '＃']) || line.starts_with("//")
}

fn is_rule(line: &str) -> bool {
    line.chars().all(|c| "-=_,;:|+~\" \t─━═".contains(c))
}

/// Whether a line is words, as opposed to a record, however faulty.
pub(crate) fn is_words(line: &str) -> bool {
    let line: String = to_ascii(line).chars().take(SAMPLE_CHARS).collect();
    let (list, rest) = Movetext::scan(&line);
    let mut tails = line.char_indices().map(|(index, _)| &line[index..]);
    let holds_row = tails.any(|tail| starts_with_row(tail) && tail.contains(['X', 'x', 'O', 'o']));
    let is_one_move = !list.moves.is_empty() && !rest.contains(' ');
    !(is_one_move || holds_moves(&line) || holds_row || starts_board(&line) || is_garbled(&line))
}

/// Whether a line alternates letters and digits with no word among them, as a damaged move list
/// does.
fn is_garbled(line: &str) -> bool {
    let marks: Vec<_> = line.chars().filter(|c| c.is_alphanumeric()).collect();
    let pairs = marks
        .windows(2)
        .filter(|it| it[0].is_ascii_alphabetic() && it[1].is_ascii_digit());
    pairs.count() >= 2
        && !marks
            .windows(3)
            .any(|it| it.iter().all(|c| c.is_alphabetic()))
}

/// Whether a title has something in it that may belong to a game.
pub(crate) fn may_hold_game_data(title: &str) -> bool {
    let title = to_ascii(title).to_lowercase();
    let words: Vec<_> = title
        .split(|c: char| c.is_whitespace() || "(),=".contains(c))
        .collect();
    let is_score = |word: &&str| parse_counts(word).is_some_and(|[a, b]| a + b == 1 || a + b > 44);
    let is_hint = |word: &&str| {
        [
            "-", "black", "white", "beat", "beats", "won", "wins", "against",
        ]
        .contains(word)
    };
    let numbers = words
        .iter()
        .filter(|word| word.parse::<u8>().is_ok())
        .count();
    may_hold_move(&title) || words.iter().any(|word| is_score(word) || is_hint(word)) || numbers > 2
}

/// Whether some words have a square among them, or a typo for one such as `c45`.
pub(crate) fn may_hold_move(text: &str) -> bool {
    let text = to_ascii(text).to_lowercase();
    let is_typo = |word: &str| matches!(word.as_bytes(), [b'a'..=b'h', b'0'..=b'9', ..]);
    names_square(&text) || text.split(|c: char| !c.is_alphanumeric()).any(is_typo)
}

/// Whether a line only introduces the next game, as `Game 2` or `Round 3:` does.
pub(crate) fn is_heading(line: &str) -> bool {
    let line = to_ascii(line);
    is_words(&line) && (line.ends_with(':') || is_counter(&line))
}

/// A word and a number, such as `Move 12` or `第3局`.
pub(crate) fn is_counter(text: &str) -> bool {
    let words: Vec<_> = text
        .split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty())
        .collect();
    let is_short = words.len() == 1 || (words.len() == 2 && !text.is_ascii());
    is_short && words[0].len() > 1 && text.contains(char::is_numeric) && !names_square(text)
}

fn starts_record(text: &str) -> bool {
    starts_board(text) || !Movetext::scan(text).0.moves.is_empty()
}

/// A name and the record after it, as in `Tiger = f5d6c3d3c4`. The name may be any text, but an
/// equals sign in a comment is part of the comment.
pub(crate) fn split_name(line: &str) -> Option<(&str, &str)> {
    if line.is_ascii() && !line.contains('=') {
        return None;
    }
    let mut signs = line.match_indices(['=', '＝']).take(MAX_LABEL_LENGTH);
    signs.find_map(|(at, sign)| {
        let (name, record) = (line[..at].trim(), line[at + sign.len()..].trim());
        let is_in_comment = is_comment(name)
            || (!Movetext::scan(name).0.moves.is_empty() && name.contains(['{', '#', '%']))
            || name.matches('(').count() > name.matches(')').count();
        let is_named = starts_record(record) && !is_in_comment && !starts_board(name);
        (is_named && !name.is_empty()).then_some((name, record))
    })
}

/// A label and the record after it: `Zugfolge: f5d6`, or `Ann vs Bob f5d6`.
pub(crate) fn split_label(line: &str) -> Option<(String, String)> {
    if let Some((name, record)) = split_name(line) {
        return Some((name.into(), record.into()));
    }
    DualText::with(line, |mut text| {
        let ascii = text.ascii;
        let mut marks = ascii
            .char_indices()
            .take(MAX_LABEL_LENGTH)
            .filter(|(_, c)| ": \t".contains(*c));
        let (at, _) = marks.find(|&(at, mark)| {
            let (label, value) = (&ascii[..at], ascii[at + 1..].trim_start());
            let is_marked = mark == ':';
            let begins =
                is_marked || value.starts_with(char::is_alphabetic) || value.starts_with("1.");
            let is_label = || {
                is_marked
                    || pairing(label).is_some()
                    || is_counter(label)
                    || Field::named(label).is_some()
            };
            begins && starts_record(value) && is_label()
        })?;
        let label = text.take(at).trim().to_owned();
        text.take(1);
        (!names_square(&label) && !starts_board(&label))
            .then(|| (label, text.written.trim().to_owned()))
    })
}

/// What follows a label that means "moves".
pub(crate) fn after_moves_label(text: &str) -> Option<&str> {
    let (label, moves) = text.split_once([':', '=', '：'])?;
    (Field::named(label) == Some(Field::Moves)).then_some(moves)
}

/// Reads what a line of words says about a game, such as `Black: Ann, White: Bob`, `Ann vs Bob`, or
/// a result.
pub(crate) fn facts(line: &str) -> Option<Vec<(Field, String)>> {
    let is_result = || {
        line.contains(|c: char| !c.is_numeric() && !".- *?".contains(c))
            || parse_counts(line).is_some()
    };
    let result =
        || StatedResult::parse(line).filter(|_| is_result() && Field::named(line).is_none());
    labelled(line)
        .or_else(|| result().map(|_| vec![(Field::Result, line.to_owned())]))
        .or_else(|| pairing(line))
}

fn labelled(line: &str) -> Option<Vec<(Field, String)>> {
    let mut parts = line.split([':', '：']);
    let mut found = vec![(Field::named(parts.next()?)?, String::new())];
    let mut parts = parts.peekable();
    parts.peek()?;
    while let Some(part) = parts.next() {
        let is_gap = |c: char| c.is_whitespace() || ",;|/、".contains(c);
        let starts = part
            .char_indices()
            .rev()
            .filter(|&(_, c)| is_gap(c))
            .take(2)
            .map(|(at, _)| at);
        let labels = starts.filter_map(|at| Some((at, Field::named(&part[at..])?)));
        let next = labels.last().filter(|_| parts.peek().is_some());
        let value = &mut found.last_mut()?.1;
        match next {
            Some((at, field)) => {
                *value += part[..at].trim_end_matches(is_gap);
                found.push((field, String::new()));
            }
            None => value.extend([part, parts.peek().map_or("", |_| ":")]),
        }
    }
    Some(
        found
            .into_iter()
            .map(|(field, value)| (field, value.trim().to_owned()))
            .collect(),
    )
}

/// `Ann vs Bob`, with perhaps a result after it, or `Ann 33-31 Bob`.
fn pairing(line: &str) -> Option<Vec<(Field, String)>> {
    let mut words: Vec<_> = line.split_whitespace().collect();
    let is_result = |word: &str| {
        let counts = parse_counts(to_ascii(word).trim_matches(['(', ')']));
        counts.is_some_and(|[black, white]| matches!(black + white, 1 | 64))
    };
    let mut result = words.pop_if(|word| is_result(word));
    let is_versus = |word: &str| match &*to_ascii(word).to_lowercase() {
        "vs" | "vs." | "v" | "v." | "versus" | "gegen" | "contre" | "対" => true,
        "-" => result.is_some(),
        _ => result.is_none() && is_result(word),
    };
    let at = words.iter().position(|word| is_versus(word))?;
    result = result.or(Some(words[at]).filter(|word| is_result(word)));
    let [black, white] = [&words[..at], &words[at + 1..]].map(|name| name.join(" "));
    // As in `Game 3: Ann vs Bob`.
    let (heading, black) = black.rsplit_once(": ").unwrap_or(("", &black));
    let white = white.trim_end_matches([',', ':']);
    let found = [
        (Field::Name(Color::Black), black),
        (Field::Name(Color::White), white),
        (
            Field::Result,
            result.unwrap_or_default().trim_matches(['(', ')']),
        ),
        (Field::Comment, heading),
    ];
    (!black.is_empty() && !white.is_empty())
        .then(|| found.map(|(field, it)| (field, it.to_owned())).into())
}
