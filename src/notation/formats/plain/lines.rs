//! Plain text: lists of moves and boards, with titles and labelled lines between them.

use super::position_line::PositionLine;
use super::{labels, move_list, trailer};
use crate::board::Position;
use crate::notation::error::quoted;
use crate::notation::input::source::Source;
use crate::notation::syntax::fields::{Field, RecordFields};
use crate::notation::syntax::moves::{Movetext, holds_moves};
use crate::notation::syntax::position::{
    after_word, count_squares, split_position, starts_board, starts_with_row, without_frame,
};
use crate::notation::{Problem, Record, Warnings, to_ascii};

/// A file with more lines than this before its first record is not a file of games.
pub(crate) const MAX_TITLE_LINES: u32 = 20;

/// The titles and labels that have been read since the last record.
#[derive(Default)]
pub(crate) struct Lines {
    pub has_records: bool,
    /// The number of lines of words.
    pub titles: u32,
    /// The latest of them, which may turn out to be a table's header.
    pub title: Option<(u64, String)>,
    facts: RecordFields,
    /// Set if the last record was returned before the line after it was read. It says whether that
    /// record had labels.
    unchecked: Option<bool>,
    /// The line of the last position that was complete on its line.
    position_line: Option<u64>,
}

impl Lines {
    /// Reads a line that has been consumed from the source, and returns the record that starts on
    /// it, if any.
    pub fn read(&mut self, line: &str, source: &mut Source) -> Result<Option<Record>, Problem> {
        let ascii = to_ascii(line);
        if starts_board(&ascii)
            || after_word(&ascii, "start").is_some_and(|rest| after_word(rest, "moves").is_some())
        {
            return self.read_position(line, true, source);
        }
        if labels::is_filler(&ascii) {
            return Ok(None);
        }
        if let Some((name, record)) = labels::split_name(line) {
            if !matches!(Field::named(name), Some(Field::Moves | Field::Start)) {
                self.facts.set(Field::Comment, name, &mut source.warnings);
            }
            return self.read_record(record, source);
        }
        let (list, rest) = Movetext::scan(line);
        let is_list = !list.moves.is_empty();
        if let Some(facts) =
            labels::facts(line).filter(|facts| self.are_facts(facts, is_list, &rest))
        {
            return self.take_facts(facts, source);
        }
        if !is_list && let Some((label, record)) = labels::split_label(line) {
            match labels::facts(&label) {
                Some(facts) => facts
                    .iter()
                    .for_each(|(field, it)| self.facts.set(*field, it, &mut source.warnings)),
                None if Field::named(&label).is_some() => {}
                // This only numbers the move, as in `Move 1: f5`.
                None if labels::is_counter(&label) && !holds_moves(&to_ascii(&record)) => {}
                None => self.facts.set(Field::Comment, &label, &mut source.warnings),
            }
            return self.read_record(&record, source);
        }
        if labels::is_heading(line)
            || (!self.has_records && labels::is_words(line) && !list.is_in_comment())
        {
            self.pass_title(&mut source.warnings);
            (self.title, self.titles) = (Some((source.line(), line.to_owned())), self.titles + 1);
            return Ok(None);
        }
        self.read_record(line, source)
    }

    /// Whether a labelled line holds names or a result, and not moves. `Black: f5` is a move, but
    /// `Black: A1 Club` is a name.
    fn are_facts(&self, facts: &[(Field, String)], is_list: bool, rest: &str) -> bool {
        let hides_moves = |(field, value): &(Field, String)| {
            !matches!(
                field,
                Field::Moves | Field::Start | Field::Played | Field::Comment
            ) && !labels::is_words(value)
        };
        let is_bare_list = is_list && rest.is_empty();
        !is_bare_list && !facts.iter().any(hides_moves)
    }

    fn take_facts(
        &mut self,
        facts: Vec<(Field, String)>,
        source: &mut Source,
    ) -> Result<Option<Record>, Problem> {
        self.titles += 1;
        if self.titles > MAX_TITLE_LINES {
            self.drop_facts(&mut source.warnings);
        }
        let mut record = None;
        for (field, value) in facts {
            match field {
                Field::Moves | Field::Start | Field::Played if !labels::is_words(&value) => {
                    record = Some(
                        record.map_or(value.clone(), |board| format!("{board} moves {value}")),
                    );
                }
                Field::Moves | Field::Start if value.chars().all(char::is_numeric) => {}
                Field::Moves | Field::Start => record = Some(value),
                _ => self.facts.set(field, &value, &mut source.warnings),
            }
        }
        record.map_or(Ok(None), |record| self.read_record(&record, source))
    }

    fn read_record(&mut self, line: &str, source: &mut Source) -> Result<Option<Record>, Problem> {
        if starts_board(&to_ascii(line)) {
            return self.read_position(line, false, source);
        }
        let record = self.read_moves(Position::START, line, source)?;
        if record.game.plies().is_empty() {
            return Err(Problem::not(line, "a list of moves or a position"));
        }
        Ok(Some(record))
    }

    fn read_moves(
        &mut self,
        start: Position,
        first: &str,
        source: &mut Source,
    ) -> Result<Record, Problem> {
        let mut facts = std::mem::take(&mut self.facts);
        let (first_line, had_labels) = (source.line(), facts.line.is_some());
        let text = move_list::read(start, first, facts.stated != Default::default(), source)?;
        facts.state(text.result.unwrap_or_default(), &mut source.warnings);
        let played = text.replay(start, &mut source.warnings);
        let is_over = played.as_ref().is_ok_and(|it| it.game.position().is_over());
        let labels = trailer::read(&facts, had_labels, is_over, source)?;
        if is_over && source.would_wait() {
            self.unchecked = Some(had_labels);
        }
        for (line, field, value) in labels {
            source.warnings.line = line;
            facts.set(field, &value, &mut source.warnings);
        }
        source.warnings.line = first_line;
        let played = played.map_err(|problem| match self.position_line {
            Some(line) if line + 1 == first_line => Problem::Syntax(format!(
                "{problem}. If these moves go on from the position above, put them on its line, after the word `moves`"
            )),
            _ => problem,
        })?;
        Ok(facts.complete(played, &mut source.warnings))
    }

    /// Skips the labels that follow a record which has already been returned, so that the next
    /// record does not get them.
    pub fn pass_late_labels(&mut self, source: &mut Source) -> Result<(), Problem> {
        if let Some(had_labels @ false) = self.unchecked.take()
            && source.peek()?.is_some()
            && let Some((line, ..)) =
                trailer::read(&RecordFields::default(), had_labels, true, source)?.first()
        {
            let cause = "the labels here are left out, since the record above them was complete; put them before it";
            source.warnings.add_at(*line, cause);
        }
        Ok(())
    }

    /// Reads a board and any moves after it. A board that `starts_line` and ends on that line is a
    /// whole record, so no further line is awaited.
    fn read_position(
        &mut self,
        first: &str,
        starts_line: bool,
        source: &mut Source,
    ) -> Result<Option<Record>, Problem> {
        let number = source.line();
        let text = match with_implied_side(first) {
            Some(text) => text,
            None => join_rows(first, source)?,
        };
        // A row of empty squares with no others is a rule.
        if text.len() <= first.len() && labels::is_filler(first) {
            return Ok(None);
        }
        source.warnings.line = number;
        let line = PositionLine::parse(&text, &mut source.warnings)?;
        line.check_scores()?;
        let PositionLine { record, moves } = line;
        let is_one_line = starts_line && source.line() == number;
        if moves.is_none() && (is_one_line || !record.scores.is_empty() || record.played.is_some())
        {
            (self.unchecked, self.position_line) = (Some(self.facts.line.is_some()), Some(number));
            return Ok(Some(
                std::mem::take(&mut self.facts).complete(record, &mut source.warnings),
            ));
        }
        (record.comment.iter()).for_each(|it| self.facts.record.add_comment(it));
        self.read_moves(record.game.start(), &moves.unwrap_or_default(), source)
            .map(Some)
    }

    /// Warns of titles and labels that no record has used.
    pub fn close(&mut self, warnings: &mut Warnings) {
        self.pass_title(warnings);
        self.drop_facts(warnings);
    }

    fn pass_title(&mut self, warnings: &mut Warnings) {
        if let Some((line, title)) = self
            .title
            .take()
            .filter(|(_, title)| labels::may_hold_game_data(title))
        {
            warnings.add_at(
                line,
                format!("{} is left out: it is taken for a title", quoted(&title)),
            );
        }
    }

    fn drop_facts(&mut self, warnings: &mut Warnings) {
        if let Some(line) = std::mem::take(&mut self.facts).line {
            warnings.add_at(
                line,
                "the names or the result here are left out: no list of moves follows them",
            );
        }
    }
}

/// Egaroucid's training data has 64 squares and then a score, with X always to move. A `1` is not
/// taken for a score, since other programs write it for White to move.
fn with_implied_side(line: &str) -> Option<String> {
    let (board, score) = line.split_once(' ')?;
    let is_score = matches!(score.parse(), Ok(-64..=0 | 2..=64));
    (is_score && board.len() == 64 && count_squares(board) == Some(64))
        .then(|| format!("{board} X # {score}"))
}

/// Puts a board that is spread over lines, and its side to move, on one.
fn join_rows(first: &str, source: &mut Source) -> Result<String, Problem> {
    let mut text = without_frame(first).into_owned();
    while let Some(squares @ (0 | 8 | 16 | 24 | 32 | 40 | 48 | 56 | 64)) =
        count_squares(&to_ascii(&text))
    {
        // A line that is too long is left to be reported as a record of its own.
        if source.peek()?.is_none() || source.is_cut() {
            break;
        }
        let line = source.peek_line()?.unwrap_or_default();
        let next = without_frame(&line);
        let ascii = to_ascii(&next);
        let belongs = match squares {
            64 => {
                !starts_with_row(&ascii)
                    && split_position(&to_ascii(&format!("{text} {next}"))).is_ok()
            }
            _ => {
                starts_with_row(&ascii)
                    && split_position(&ascii).is_err()
                    && count_squares(&ascii).is_none_or(|it| it % 8 == 0 || squares == 56)
            }
        };
        if belongs {
            text = format!("{text} {next}");
        } else if !labels::is_filler(&line)
            || starts_with_row(&ascii) && !ascii.chars().all(|c| c == '-')
        {
            break;
        }
        source.finish_piece();
    }
    Ok(text)
}
