//! Lists of moves, as people type and paste them, with all that stands between the moves.

use super::result::{StatedResult, parse_counts, parse_side};
use super::spelling::DualText;
use crate::board::{Game, Move, Position, Square};
use crate::notation::error::quoted;
use crate::notation::note::parse_glyph;
use crate::notation::{Problem, Record, Warnings};

/// What starts a comment that runs to the end of the line.
const COMMENT_MARKS: [&str; 3] = ["#", "%", "//"];

/// The moves of a game, gathered line by line.
#[derive(Clone, Default)]
pub(crate) struct Movetext {
    pub moves: Vec<Move>,
    /// The comments, each with the number of moves before it.
    pub(super) comments: Vec<(usize, String)>,
    /// The annotations, such as `!` and `$14`, each with the number of moves before it.
    pub(super) nags: Vec<(usize, u8)>,
    /// The text of each variation, with the number of moves before it.
    pub variations: Vec<(usize, String)>,
    pub result: Option<StatedResult>,
    /// The first and the last move number.
    pub numbers: Option<[u32; 2]>,
    /// A comment or a variation that is not closed yet.
    open_comment: Option<OpenComment>,
    /// Whether the squares are written as `F 5`.
    spaced: bool,
    /// In PGN a semicolon starts a comment, and a star is a result.
    pub(super) is_pgn: bool,
    /// The line that is being read.
    pub line: u64,
    /// What the caller should warn of, each with its line.
    pending_warnings: Vec<(u64, String)>,
}

#[derive(Clone, Default)]
struct OpenComment {
    text: String,
    /// The round brackets that are open; none in a plain comment.
    depth: usize,
    in_braces: bool,
}

impl Movetext {
    pub fn pgn() -> Self {
        Self {
            is_pgn: true,
            ..Self::default()
        }
    }

    /// One line, and what follows its moves.
    pub fn scan(line: &str) -> (Self, String) {
        let mut text = Self::default();
        let rest = text.feed(line);
        (text, rest)
    }

    pub fn is_in_comment(&self) -> bool {
        self.open_comment.is_some()
    }

    /// Takes a line up to the first word that belongs in no list of moves, and gives the rest.
    pub fn feed(&mut self, line: &str) -> String {
        DualText::with(line, |mut text| {
            // Most lines are nothing but squares.
            let (mut rest, before) = (text.ascii, self.moves.len());
            while let Some((mv, after)) = square_at(rest).filter(|_| self.open_comment.is_none()) {
                self.moves.push(mv);
                rest = after;
            }
            text.take_until(rest);
            let mut after_space = self.moves.len() == before;
            while !text.ascii.is_empty() && self.step(&mut text, &mut after_space) {}
            if let Some(open_comment) = &mut self.open_comment {
                let keeps_lines = self.is_pgn && open_comment.depth > 0;
                open_comment.text.push(if keeps_lines { '\n' } else { ' ' });
            }
            text.written.to_owned()
        })
    }

    /// Takes text that holds nothing but one list of moves.
    pub fn feed_lines(&mut self, text: &str) -> Result<(), Problem> {
        self.moves.reserve(64);
        text.lines().try_for_each(|line| {
            let rest = self.feed(line);
            self.take_words(line, &rest)
        })
    }

    /// Consumes one token from the start of the text, and returns false if there is none.
    fn step(&mut self, text: &mut DualText, after_space: &mut bool) -> bool {
        let ascii = text.ascii;
        let spaced = std::mem::replace(after_space, ascii.starts_with([' ', '\t', ',', ';']));
        let mut marks = COMMENT_MARKS.into_iter().chain(self.is_pgn.then_some(";"));
        if self.open_comment.is_some() {
            self.continue_comment(text);
        } else if ascii.starts_with(' ') {
            text.take(1);
        } else if let Some((mv, rest)) = self.move_at(ascii) {
            self.moves.push(mv);
            text.take_until(rest);
        } else if let Some(comment) = marks.find_map(|mark| ascii.strip_prefix(mark)) {
            text.take_until(comment);
            self.take_comment(text.take(comment.len()));
        } else if ascii.starts_with(['{', '(']) {
            let in_braces = ascii.starts_with('{');
            let depth = usize::from(!in_braces);
            self.open_comment = Some(OpenComment {
                depth,
                in_braces,
                ..OpenComment::default()
            });
            text.take(1);
        } else if let Some(rest) = self.after_glyph(ascii, spaced) {
            text.take_until(rest);
        } else if let Some((result, rest)) = self.result_at(ascii) {
            self.take_result(result, text.take_until(rest));
        } else if let Some(rest) = after_score(ascii).filter(|_| spaced) {
            self.comment(text.take_until(rest));
        } else if let Some(rest) = self.after_number(ascii).or_else(|| after_filling(ascii)) {
            text.take_until(rest);
        } else {
            return false;
        }
        true
    }

    fn move_at<'a>(&mut self, text: &'a str) -> Option<(Move, &'a str)> {
        if let Some(found) = square_at(text).or_else(|| pass_at(text)) {
            return Some(found);
        }
        // Among ordinary squares, `a 5` is more likely to be words.
        let (square, rest) =
            spaced_square_at(text).filter(|_| self.spaced || self.moves.is_empty())?;
        self.spaced = true;
        Some((square, rest))
    }

    /// Takes a move's annotation. Outside PGN, one after a space is more likely to be punctuation.
    fn after_glyph<'a>(&mut self, text: &'a str, spaced: bool) -> Option<&'a str> {
        let rest = match text.strip_prefix('$') {
            Some(digits) => after_digits(digits)?,
            None if text.starts_with(['!', '?']) && (self.is_pgn || !spaced) => {
                text.trim_start_matches(['!', '?'])
            }
            None => return None,
        };
        let glyph = &text[..text.len() - rest.len()];
        match parse_glyph(glyph).filter(|_| !self.moves.is_empty()) {
            Some(nag) => self.nags.push((self.moves.len(), nag)),
            None => self.comment(glyph),
        }
        Some(rest)
    }

    fn take_comment(&mut self, comment: &str) {
        let ascii = crate::notation::to_ascii(comment);
        let words = ascii.trim_start_matches(|c: char| !c.is_alphabetic());
        if square_at(words).is_some()
            || holds_moves(words)
            || (words.contains(['{', '#']) && names_square(words))
        {
            self.warn(format!(
                "{} looks like moves, but is marked as a comment",
                quoted(comment)
            ));
        }
        self.comment(comment);
    }

    fn continue_comment(&mut self, text: &mut DualText) {
        let Some(open_comment) = &mut self.open_comment else {
            return;
        };
        let is_variation = open_comment.depth > 0;
        let mut in_line_comment = false;
        let end = text.ascii.char_indices().find(|&(at, c)| {
            match c {
                _ if in_line_comment => {}
                '}' => open_comment.in_braces = false,
                _ if open_comment.in_braces => {}
                // In brackets that hold only words, a semicolon is punctuation.
                ';' if self.is_pgn => {
                    in_line_comment =
                        names_square(&open_comment.text) || names_square(&text.ascii[..at]);
                }
                '{' => open_comment.in_braces = true,
                '(' => open_comment.depth += 1,
                ')' => open_comment.depth -= 1,
                _ => {}
            }
            open_comment.depth == 0 && !open_comment.in_braces
        });
        open_comment.text += text.take(end.map_or(text.ascii.len(), |(at, _)| at));
        let Some(OpenComment { text: inside, .. }) = self.open_comment.take_if(|_| end.is_some())
        else {
            return;
        };
        text.take(1);
        if !is_variation {
            if inside.contains('{') && names_square(&inside) {
                self.warn(format!(
                    "{} is all one comment; is a }} missing?",
                    quoted(&inside)
                ));
            }
            return self.comment(&inside);
        }
        if let Some(result) = parse_counts(&inside).and(StatedResult::parse(&inside)) {
            return self.take_result(result, &inside);
        }
        // Outside PGN, only a move number shows that the moves in brackets are a variation.
        let mut words = inside.split_whitespace();
        let is_numbered = words.any(|it| after_digits(it).is_some_and(|it| it.starts_with('.')));
        let has_moves = names_square(&inside) || inside.contains(". PA");
        if has_moves && (self.is_pgn || is_numbered) {
            return self.variations.push((self.moves.len(), inside));
        }
        if names_square(&inside) {
            self.warn(format!(
                "the moves in ({}) are kept only as a comment",
                quoted(&inside)
            ));
        }
        self.comment(&format!("({})", inside.replace('\n', " ")));
    }

    fn result_at<'a>(&self, text: &'a str) -> Option<(StatedResult, &'a str)> {
        let mut spelled = ["1/2-1/2", "½-½"]
            .into_iter()
            .chain(self.is_pgn.then_some("*"));
        let rest = spelled
            .find_map(|it| text.strip_prefix(it))
            .or_else(|| after_counts(text))?;
        let written = &text[..text.len() - rest.len()];
        // Before the moves, it could be a date or the number of a game.
        let is_whole =
            parse_counts(written).is_none_or(|[black, white]| matches!(black + white, 1 | 64));
        let is_plausible =
            is_whole || (!written.contains(':') && (self.is_pgn || !self.moves.is_empty()));
        Some((StatedResult::parse(written).filter(|_| is_plausible)?, rest))
    }

    pub fn take_result(&mut self, result: StatedResult, written: &str) {
        match self.result {
            Some(first) if first.or(result) != result.or(first) => {
                self.warn(format!(
                    "{} is left out: the game has a result already",
                    quoted(written)
                ));
            }
            first => self.result = Some(first.unwrap_or_default().or(result)),
        }
    }

    /// Skips a move number such as `12` or `3)`.
    fn after_number<'a>(&mut self, text: &'a str) -> Option<&'a str> {
        let rest = after_digits(text)?;
        if let (Ok(number), true) = (
            text[..text.len() - rest.len()].parse(),
            rest.starts_with(['.', ')']),
        ) {
            self.numbers = Some([self.numbers.map_or(number, |[first, _]| first), number]);
        }
        let rest = rest.strip_prefix(')').unwrap_or(rest);
        // `5f` is a square the wrong way round, not a number.
        (!rest.starts_with(char::is_alphabetic) || square_at(rest).is_some()).then_some(rest)
    }

    /// Takes the words that follow a line's moves. They are a result or a comment, unless they look
    /// like a typo in the middle of the list.
    pub fn take_words(&mut self, line: &str, rest: &str) -> Result<(), Problem> {
        if rest.is_empty() {
            return Ok(());
        }
        let ascii = crate::notation::to_ascii(rest);
        let before = line.strip_suffix(rest).unwrap_or_default();
        let attached =
            crate::notation::to_ascii(before).ends_with(|c: char| c.is_ascii_alphanumeric());
        let unlabelled = ascii.split_once(':').map_or(&*ascii, |(_, value)| value);
        if let Some(result) =
            StatedResult::parse(unlabelled).filter(|_| !attached && ascii.len() > 2)
        {
            self.take_result(result, rest);
            return Ok(());
        }
        if attached || self.moves.is_empty() || is_typo(&ascii) {
            return Err(self.not_a_move(rest));
        }
        if names_square(&ascii) {
            self.warn(format!(
                "{} is left out of the moves: it follows other words",
                quoted(rest)
            ));
        }
        self.comment(rest);
        Ok(())
    }

    pub fn not_a_move(&self, rest: &str) -> Problem {
        let rest = crate::notation::to_ascii(rest);
        let word = rest
            .split(is_separator)
            .next()
            .filter(|word| !word.is_empty());
        Problem::not(word.unwrap_or(&rest), "a move (a1 to h8, or pass)")
            .at_move(self.moves.len() + 1)
    }

    pub fn report_warnings(&mut self, warnings: &mut Warnings) {
        self.pending_warnings
            .drain(..)
            .for_each(|(line, message)| warnings.add_at(line, message));
    }

    pub fn warn(&mut self, message: String) {
        self.pending_warnings.push((self.line, message));
    }

    /// Adds words on the latest move.
    pub fn comment(&mut self, words: &str) {
        self.comments.push((self.moves.len(), words.to_owned()));
    }

    pub fn check_closed(&self) -> Result<(), Problem> {
        match self.open_comment {
            Some(_) => Err(Problem::syntax("a comment or a variation is never closed")),
            None => Ok(()),
        }
    }

    /// Plays the moves, and gives a record that has only them, their notes and their variations.
    pub fn replay(self, start: Position, warnings: &mut Warnings) -> Result<Record, Problem> {
        super::replay::replay(self, Game::from_position(start), 0, warnings)
    }
}

/// Reads pasted moves: in any letter case, with or without separators and move numbers, and with
/// perhaps a score or a marked comment after them. Any other word is an error.
pub(crate) fn parse_moves(text: &str) -> Result<Vec<Move>, Problem> {
    let (list, rest) = Movetext::scan(text);
    if !rest.is_empty() {
        return Err(list.not_a_move(&rest));
    }
    list.check_closed().map(|()| list.moves)
}

/// Whether some text has two squares in a row, as a game does and a title does not.
pub(crate) fn holds_moves(text: &str) -> bool {
    let mut starts = text.char_indices().map(|(index, _)| &text[index..]);
    starts.any(|rest| {
        let second = square_at(rest).map(|(_, rest)| rest.trim_start_matches(is_separator));
        second.and_then(square_at).is_some()
    })
}

/// Whether a word of some text is a square or starts with one.
pub(crate) fn names_square(text: &str) -> bool {
    let text = crate::notation::to_ascii(text);
    let mut words = text.split(|c: char| !c.is_ascii_alphanumeric());
    holds_moves(&text) || words.any(|word| square_at(word).is_some())
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || ",;.:|\"'!?>=/[]`*~_●○⚫⚪".contains(c)
}

/// Skips a separator, an arrow, a dash, or the name of the side that moves.
fn after_filling(text: &str) -> Option<&str> {
    let word = text.trim_start_matches(char::is_alphabetic);
    let is_side = || parse_side(&text[..text.len() - word.len()].to_lowercase()).is_some();
    let next = word.trim_start_matches(is_separator);
    if (square_at(next).is_some() || pass_at(next).is_some()) && is_side() {
        return Some(word);
    }
    let arrow = text.trim_start_matches('-').strip_prefix('>');
    arrow.or_else(|| text.strip_prefix(|c| is_separator(c) || c == '-' || c == '+'))
}

fn square_at(text: &str) -> Option<(Move, &str)> {
    let [
        column @ (b'a'..=b'h' | b'A'..=b'H'),
        row @ b'1'..=b'8',
        after @ ..,
    ] = text.as_bytes()
    else {
        return None;
    };
    // `a10` is a typo, not a1 and a move number.
    if after.first().is_some_and(u8::is_ascii_digit) {
        return None;
    }
    let (column, row) = (column.to_ascii_lowercase() - b'a', row - b'1');
    Some((Square::new(column.into(), row.into())?.into(), &text[2..]))
}

fn spaced_square_at(text: &str) -> Option<(Move, &str)> {
    let [
        column @ (b'a'..=b'h' | b'A'..=b'H'),
        b' ' | b'-',
        row @ b'1'..=b'8',
        ..,
    ] = *text.as_bytes()
    else {
        return None;
    };
    let square = str::from_utf8(&[column, row]).ok()?.parse().ok()?;
    after_digits(&text[3..])
        .is_none()
        .then(|| (square, &text[3..]))
}

fn pass_at(text: &str) -> Option<(Move, &str)> {
    let spelled = |text: &str, length: usize| {
        text.get(..length).is_some_and(|word| {
            word.parse() == Ok(Move::Pass) || word.eq_ignore_ascii_case("passes") || word == "パス"
        })
    };
    if !text.starts_with(['p', 'P', '-', 'パ']) || text.trim_start_matches('-').starts_with('>') {
        return None;
    }
    [6, 4, 2].into_iter().find_map(|length| {
        let rest = spelled(text, length).then(|| &text[length..])?;
        // The letters must not be the start of a word such as "parallel".
        let ends =
            !rest.starts_with(char::is_alphabetic) || square_at(rest).is_some() || spelled(rest, 2);
        ends.then_some((Move::Pass, rest))
    })
}

fn after_digits(text: &str) -> Option<&str> {
    Some(text.trim_start_matches(|c: char| c.is_ascii_digit()))
        .filter(|rest| rest.len() < text.len())
}

/// Skips two numbers with a dash or a colon between them, unless the second is a move's.
fn after_counts(text: &str) -> Option<&str> {
    let between = after_digits(text)?.trim_start().strip_prefix(['-', ':'])?;
    let rest = after_digits(between.trim_start())?;
    let goes_on = rest.starts_with(char::is_alphanumeric) || rest.starts_with(['-', ':', '/']);
    let is_number = rest.starts_with('.') && !rest[1..].trim().is_empty();
    (!goes_on && !is_number).then_some(rest)
}

/// Skips a number with a sign.
fn after_score(text: &str) -> Option<&str> {
    let rest = after_digits(text.strip_prefix(['+', '-'])?)?;
    let rest = rest
        .strip_prefix('.')
        .and_then(after_digits)
        .unwrap_or(rest);
    (!rest.starts_with(char::is_alphabetic)).then_some(rest)
}

/// Whether the words after a list look like a mistyped or cut move, or have more moves behind them.
fn is_typo(rest: &str) -> bool {
    let (word, after) = rest.split_once(is_separator).unwrap_or((rest, ""));
    // A letter with a full stop and more letters after it is an abbreviation, as in "F.A.T. Draw".
    let is_initial =
        word.len() == 1 && rest[1..].starts_with('.') && after.starts_with(char::is_alphabetic);
    let like_a_square =
        (word.len() <= 2 && !is_initial) || word.chars().take(3).any(|c| c.is_ascii_digit());
    like_a_square || holds_moves(word) || !Movetext::scan(after).0.moves.is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_move_line(line: &str) -> Result<Vec<Move>, Problem> {
        let (mut list, rest) = Movetext::scan(line);
        list.take_words(line, &rest).map(|()| list.moves)
    }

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
    fn a_typo_is_never_taken_for_a_comment() {
        for typo in [
            "z9", " z9 c3", " a10", "c", " c", " 3c", " oops c3", " xc3d3",
        ] {
            let message = spelled(parse_move_line(&format!("f5d6{typo}")));
            assert!(message.starts_with("move 3: "), "{typo}: {message}");
        }
    }
}
