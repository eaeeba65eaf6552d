//! A list of moves that may go on over several lines.
//!
//! A blank line ends a game. Without one, the rules decide. A line belongs to the game before it if
//! it is legal there and cannot open a game of its own. A line that can be either joins a game that
//! has shown itself to be wrapped, and otherwise gets a warning.

use super::labels;
use crate::board::{Move, Position};
use crate::notation::error::quoted;
use crate::notation::formats::json::stream;
use crate::notation::formats::tree;
use crate::notation::input::source::{Line, Source};
use crate::notation::syntax::fields::Field;
use crate::notation::syntax::moves::{Movetext, holds_moves};
use crate::notation::syntax::position::starts_board;
use crate::notation::syntax::result::StatedResult;
use crate::notation::{Problem, to_ascii};

/// The most lines that are read ahead in the hope that they belong to the game.
const MAX_AHEAD: usize = 200;
/// The most lines that one game may take.
const MAX_LINES: usize = 1000;

/// The lines of a game so far.
#[derive(Clone)]
struct Draft {
    text: Movetext,
    start: Position,
    /// Half a square at the end of the last line.
    letter: Option<char>,
    /// The first typo, and its line.
    problem: Option<(u64, String)>,
}

/// How the next line relates to the game so far.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fit {
    Continuation,
    /// The moves are legal both as a continuation and as a game of their own.
    Either,
    /// A comment, a result or a move number, which stays with the game before it.
    Tail,
    /// Words, which are a comment if the game goes on after them.
    Between,
    Other,
}

/// Reads the moves that begin with `first`, a line that has been taken from the source.
pub(crate) fn read(
    start: Position,
    first: &str,
    has_result: bool,
    source: &mut Source,
) -> Result<Movetext, Problem> {
    let text = Movetext::default();
    let mut confirmed = Draft {
        text,
        start,
        letter: None,
        problem: None,
    };
    let first_line = source.line();
    confirmed.feed(first, first_line);
    // `draft` is the game extended by the lines in `ahead`. Those are put back unless a
    // continuation follows them.
    let (mut draft, mut ahead) = (None::<Draft>, Vec::<Line>::new());
    let is_numbered = confirmed
        .text
        .numbers
        .is_some_and(|[first, last]| last > first);
    let (mut is_wrapped, mut ambiguous) = (false, None);
    for _ in 0..MAX_LINES {
        let latest = draft.as_ref().unwrap_or(&confirmed);
        if source.would_wait() && confirmed.is_over() {
            break;
        }
        let Some((number, line)) = source.look_ahead()?.filter(|_| ahead.len() < MAX_AHEAD) else {
            break;
        };
        let fit = match latest.fit(&line, is_wrapped, has_result) {
            Fit::Either if is_wrapped || is_numbered => Fit::Continuation,
            Fit::Tail if !ahead.is_empty() && !latest.text.is_in_comment() => Fit::Between,
            Fit::Other => break,
            fit => fit,
        };
        source.finish_piece();
        draft
            .get_or_insert_with(|| confirmed.clone())
            .feed_later(&line, number);
        ahead.push((number, line));
        if matches!(fit, Fit::Continuation | Fit::Either) {
            ambiguous = ambiguous.or(Some(number)).filter(|_| fit == Fit::Either);
            is_wrapped |= fit == Fit::Continuation;
        }
        let is_settled = fit == Fit::Continuation || (fit == Fit::Tail && ambiguous.is_none());
        if let Some(whole) = draft.take_if(|it| is_settled && !it.text.is_in_comment()) {
            (confirmed, ahead) = (whole, Vec::new());
        }
    }
    source.put_back(ahead);
    source.warnings.line = first_line;
    if let Some(line) = ambiguous {
        let message = format!(
            "line {line} is read as a new game, but could also continue this one; put a blank line between games"
        );
        source.warnings.add(message);
    }
    confirmed.finish(first_line)
}

/// The position after some moves, if they are legal.
fn after(start: Position, moves: &[Move]) -> Option<Position> {
    moves
        .iter()
        .try_fold(start, |position, &mv| match position.play(mv) {
            Ok(next) => Some(next),
            Err(_) if mv == Move::Pass => Some(position).filter(|it| it.is_over()),
            Err(_) => position
                .play(Move::Pass)
                .and_then(|passed| passed.play(mv))
                .ok(),
        })
}

impl Draft {
    fn is_over(&self) -> bool {
        !self.text.is_in_comment()
            && after(self.start, &self.text.moves).is_some_and(|end| end.is_over())
    }

    fn feed(&mut self, line: &str, number: u64) {
        let line = self
            .letter
            .take()
            .into_iter()
            .chain(line.chars())
            .collect::<String>();
        self.text.line = number;
        let rest = self.text.feed(&line);
        match *to_ascii(&rest).as_bytes() {
            [letter @ (b'a'..=b'h' | b'A'..=b'H')] if !self.text.moves.is_empty() => {
                self.letter = Some(letter.into())
            }
            _ => {
                let typo = self.text.take_words(&line, &rest).err();
                self.problem = self
                    .problem
                    .take()
                    .or(typo.map(|typo| (number, typo.to_string())));
            }
        }
    }

    /// Adds a line after the first, which may have a label or be nothing but words.
    fn feed_later(&mut self, line: &str, number: u64) {
        self.text.line = number;
        let (list, rest) = Movetext::scan(line);
        if self.text.is_in_comment()
            || self.letter.is_some()
            || !list.moves.is_empty()
            || rest.is_empty()
        {
            return self.feed(line, number);
        }
        if let Some(result) = result_in(line) {
            return self.text.take_result(result, line);
        }
        match labels::split_label(line) {
            Some((label, moves)) => {
                if !labels::is_counter(&label) && Field::named(&label).is_none() {
                    self.text.comment(&label);
                }
                self.feed(&moves, number);
            }
            None => {
                if labels::may_hold_move(line) {
                    self.text
                        .warn(format!("{} is kept only as a comment", quoted(line)));
                }
                self.text.comment(line);
            }
        }
    }

    fn fit(&self, line: &str, is_wrapped: bool, has_result: bool) -> Fit {
        let ascii = to_ascii(line);
        if stream::opens_object(line.as_bytes()) || tree::opening(line.as_bytes()).is_some() {
            return Fit::Other;
        }
        if self.letter.is_some() {
            return if ascii.starts_with(|c: char| c.is_ascii_digit()) {
                Fit::Continuation
            } else {
                Fit::Other
            };
        }
        if self.text.is_in_comment() {
            let mut text = self.text.clone();
            text.feed(line);
            return if text.moves.len() > self.text.moves.len() {
                Fit::Continuation
            } else {
                Fit::Tail
            };
        }
        if labels::is_comment(&ascii) {
            return Fit::Between;
        }
        if starts_board(&ascii) || labels::is_filler(&ascii) {
            return Fit::Other;
        }
        let named = labels::split_name(line).map(|(_, moves)| moves);
        let (mut list, rest) = Movetext::scan(named.unwrap_or(line));
        if named.is_some()
            && (list.moves.is_empty() || after(Position::START, &list.moves[..1]).is_some())
        {
            return Fit::Other;
        }
        let takes_result = !has_result && self.text.result.is_none();
        if list.moves.is_empty() && (list.result.is_some() || result_in(line).is_some()) {
            return if takes_result && (rest.is_empty() || result_in(line).is_some()) {
                Fit::Tail
            } else {
                Fit::Other
            };
        }
        if list.moves.is_empty() && rest.is_empty() {
            return if ascii.starts_with(['{', '(']) {
                Fit::Tail
            } else {
                Fit::Between
            };
        }
        if list.moves.is_empty() {
            match labels::split_label(line) {
                Some((_, moves)) => list = Movetext::scan(&moves).0,
                None if holds_moves(&ascii)
                    || labels::facts(line).is_some()
                    || ascii.starts_with('[') =>
                {
                    return Fit::Other;
                }
                None => return Fit::Between,
            }
        }
        self.fit_of_moves(&list, is_wrapped)
    }

    fn fit_of_moves(&self, list: &Movetext, is_wrapped: bool) -> Fit {
        let Some(first) = list.moves.get(..1) else {
            return Fit::Other;
        };
        let opens = |moves: &[Move]| after(Position::START, moves).is_some();
        // Most files have a game on each line, and each begins on a square that the last has taken.
        let starts_over =
            list.numbers.is_some_and(|[number, _]| number == 1) && self.text.numbers.is_some();
        if opens(first) && (self.text.moves.contains(&first[0]) || starts_over) {
            return Fit::Other;
        }
        let end = after(self.start, &self.text.moves).filter(|_| self.problem.is_none());
        let follows = |moves: &[Move]| end.and_then(|end| after(end, moves)).is_some();
        let is_numbered_on = match (self.text.numbers, list.numbers) {
            (Some([1, last]), Some([next, _])) => next == last.saturating_add(1),
            _ => false,
        };
        match (follows(&list.moves), opens(&list.moves)) {
            (true, true) if !is_numbered_on => Fit::Either,
            (true, _) => Fit::Continuation,
            // A typo spoils the game that it is in, and no other.
            (false, false)
                if (is_wrapped || is_numbered_on) && (follows(first) || !opens(first)) =>
            {
                Fit::Continuation
            }
            (false, _) => Fit::Other,
        }
    }

    fn finish(self, first_line: u64) -> Result<Movetext, Problem> {
        if let Some((line, typo)) = self.problem {
            let place = if line == first_line {
                String::new()
            } else {
                format!(", in line {line}")
            };
            return Err(Problem::Syntax(typo + &place));
        }
        if let Some(letter) = self.letter {
            return Err(self.text.not_a_move(&letter.to_string()));
        }
        Ok(self.text)
    }
}

/// The result on a line that has nothing else.
fn result_in(line: &str) -> Option<StatedResult> {
    match &labels::facts(line)?[..] {
        [(Field::Result | Field::Score | Field::Winner, result)] => StatedResult::parse(result),
        _ => None,
    }
}
