//! Tables with a column of moves or positions: CSV, TSV and their like.

use std::borrow::Cow;

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::clock::TimeControl;
use super::error::quoted;
use super::facts::{Facts, Field, is_harmless, is_suspect};
use super::moves::{Movetext, holds_moves};
use super::position::starts_board;
use super::result::Stated;
use super::source::Source;
use super::{Problem, Record, Warnings, labels, to_ascii};
use crate::board::{Color, Position};

pub(super) const HEADER: &str = "index,black,white,start,moves,margin,winner,termination,cause,event,date,black_clock,white_clock,comment\n";

/// Those that part cells wherever they are. The others do only in a header of known names.
const USUAL_SEPARATORS: [char; 5] = ['\t', ',', ';', '|', '，'];
const RARE_SEPARATORS: [char; 7] = [':', '/', '~', '^', '!', '、', ' '];
/// The most lines that quotes may hold together.
const MOST_LINES: usize = 200;

pub(super) struct Table {
    splitter: Splitter,
    columns: Vec<Column>,
}

#[derive(Default)]
struct Column {
    name: String,
    field: Option<Field>,
    /// Whether the user has been told that it is left out.
    is_reported: bool,
}

struct Splitter {
    separator: char,
    parser: Box<csv_core::Reader>,
}

impl Splitter {
    /// What the parser sees of any separator.
    const MARK: &str = "\u{1f}";

    fn new(separator: char) -> Self {
        let parser = Box::new(
            ReaderBuilder::new()
                .delimiter(Self::MARK.as_bytes()[0])
                .build(),
        );
        Self { separator, parser }
    }

    /// A row's cells; `None` if it ends inside quotes.
    fn split(&mut self, row: &str) -> Option<Vec<String>> {
        // People put spaces after a separator, where the parser wants a quote at once.
        let spaced = format!("{} \"", self.separator);
        let row = row
            .replace(&spaced, &spaced.replacen(' ', "", 1))
            .replace(self.separator, Self::MARK)
            + "\n";
        let (mut input, mut output, mut cells) = (row.as_bytes(), vec![0; row.len()], Vec::new());
        self.parser.reset();
        loop {
            let (ReadFieldResult::Field { record_end }, read, written) =
                self.parser.read_field(input, &mut output)
            else {
                return None;
            };
            let cell = String::from_utf8_lossy(&output[..written])
                .replace(Self::MARK, &self.separator.to_string());
            cells.extend((self.separator != ' ' || written > 0).then(|| cell.trim().to_owned()));
            input = &input[read..];
            if record_end {
                return Some(cells);
            }
        }
    }
}

fn splits(
    line: &str,
    separators: impl IntoIterator<Item = char>,
) -> impl Iterator<Item = (Splitter, Vec<String>)> {
    let present = separators
        .into_iter()
        .filter(|&separator| line.trim().contains(separator));
    present
        .map(Splitter::new)
        .filter_map(|mut splitter| splitter.split(line).map(|cells| (splitter, cells)))
}

fn holds_game(cell: &str) -> bool {
    let cell = to_ascii(cell);
    let (list, rest) = Movetext::scan(&cell);
    (list.moves.len() > 1 && (rest.is_empty() || holds_moves(&cell)))
        || (cell.len() >= 64 && starts_board(&cell))
}

fn is_one_move(cell: &str) -> bool {
    to_ascii(cell).parse::<crate::board::Move>().is_ok()
}

/// Joins moves that the separator has parted, from cell `at` on.
fn join_moves(cells: &mut Vec<String>, at: usize) {
    let count = cells
        .iter()
        .skip(at)
        .take_while(|cell| is_one_move(cell))
        .count();
    if count > 1 {
        cells[at] = cells[at..at + count].join(" ");
        cells.drain(at + 1..at + count);
    }
}

impl Table {
    /// The table that this line is the header of, if it names enough columns.
    pub fn with_header(line: &str) -> Option<Self> {
        if holds_moves(&to_ascii(line)) || line.len() > 4096 || starts_board(line) {
            return None;
        }
        splits(line, USUAL_SEPARATORS.into_iter().chain(RARE_SEPARATORS)).find_map(
            |(splitter, names)| {
                let table = Self::new(splitter, names);
                let known = table.columns.iter().filter(|it| it.field.is_some()).count();
                let named = table
                    .columns
                    .iter()
                    .filter(|it| it.name.contains(char::is_alphanumeric))
                    .count();
                let has_games = table.has(Field::Moves) || table.has(Field::Start);
                let is_plain = USUAL_SEPARATORS.contains(&table.splitter.separator)
                    && !labels::is_comment(line);
                let is_header = match is_plain {
                    true => has_games || known > 1,
                    false => has_games && known == named && known > 1,
                };
                (is_header && table.columns.len() > 1).then_some(table)
            },
        )
    }

    /// The table that this line is the first row of, below `title` or with no header at all.
    /// It also says whether the title is its header.
    pub fn with_row(line: &str, title: Option<&str>) -> Option<(Self, bool)> {
        if !line.contains(USUAL_SEPARATORS)
            || starts_board(&to_ascii(line.trim()))
            || labels::is_comment(line)
        {
            return None;
        }
        let (list, rest) = Movetext::scan(line);
        if rest.is_empty() {
            return None;
        }
        splits(line, USUAL_SEPARATORS).find_map(|(mut splitter, mut cells)| {
            let first_move = cells.iter().position(|cell| is_one_move(cell));
            join_moves(&mut cells, first_move.unwrap_or(0));
            if cells.iter().filter(|cell| holds_game(cell)).count() != 1 {
                return None;
            }
            if let Some(names) = title
                .and_then(|it| splitter.split(it))
                .filter(|it| it.len() == cells.len())
            {
                return Some((Self::new(splitter, names), true));
            }
            // Words after a list of moves are a comment, commas and all.
            let is_prose =
                !list.moves.is_empty() && line.contains(&format!("{} ", splitter.separator));
            Self::guess(splitter, &cells)
                .filter(|_| !is_prose)
                .map(|table| (table, false))
        })
    }

    fn new(splitter: Splitter, names: Vec<String>) -> Self {
        let column = |name: String| Column {
            field: Field::named(&name),
            name,
            is_reported: false,
        };
        Self {
            splitter,
            columns: names.into_iter().map(column).collect(),
        }
    }

    /// With no header, the first two cells of words are the players.
    fn guess(splitter: Splitter, cells: &[String]) -> Option<Self> {
        let is_result = |cell: &str| {
            cell.contains(['-', ':', '+'])
                && Stated::parse(cell).is_some()
                && cell.parse::<i32>().is_err()
        };
        let is_words = |cell: &&String| {
            cell.contains(char::is_alphabetic) && !holds_game(cell) && !is_result(cell)
        };
        // Moves among the words are the start of a list that the separator has only broken.
        let has_moves = |cell: &String| holds_moves(cell) || labels::split_label(cell).is_some();
        if cells.iter().filter(is_words).any(has_moves) {
            return None;
        }
        let mut roles = match cells.iter().filter(is_words).count() {
            0 | 1 if holds_game(&cells[0]) => return None,
            1 if (cells.iter().filter(is_words)).any(|it| labels::may_hold_move(it)) => {
                return None;
            }
            0 | 1 => vec![Field::Comment],
            _ => vec![Field::Name(Color::White), Field::Name(Color::Black)],
        };
        let column = |(number, cell): (usize, &String)| Column {
            name: format!("number {}", number + 1),
            field: if is_result(cell) {
                Some(Field::Result)
            } else {
                is_words(&cell).then(|| roles.pop()).flatten()
            },
            is_reported: false,
        };
        Some(Self {
            splitter,
            columns: cells.iter().enumerate().map(column).collect(),
        })
    }

    pub fn has_names(&self) -> bool {
        self.has(Field::Name(Color::Black))
    }

    fn has(&self, field: Field) -> bool {
        self.columns
            .iter()
            .any(|column| column.field == Some(field))
    }

    /// Reads the row that starts on the current line. `None`, with nothing read, if it is no row.
    pub fn read(&mut self, source: &mut Source) -> Result<Option<Record>, Problem> {
        let number = source.line();
        let mut lines = Vec::new();
        let mut cells = None;
        while cells.is_none()
            && lines.len() < MOST_LINES
            && source.peek()?.is_some()
            && !source.is_cut()
        {
            let line = source.peek_untrimmed()?;
            if lines.is_empty()
                && !line.trim().contains(self.splitter.separator)
                && !line.contains(['"', '\t'])
            {
                return Ok(None);
            }
            lines.push((source.line(), line));
            source.finish_piece();
            let row: Vec<_> = lines.iter().map(|(_, line)| line.as_str()).collect();
            cells = self.splitter.split(&row.join("\n"));
        }
        let Some(cells) = cells.and_then(|cells| self.fitted(cells)) else {
            source.put_back(lines);
            return Ok(None);
        };
        source.warnings.line = number;
        self.record(&cells, &mut source.warnings).map(Some)
    }

    /// The cells, if they are a row of this table.
    fn fitted(&mut self, mut cells: Vec<String>) -> Option<Vec<String>> {
        let is_free = |column: &Column| matches!(column.field, None | Some(Field::Played));
        let is_loose_move =
            |(cell, column): (&String, &Column)| column.field.is_none() && is_one_move(cell);
        let at = self
            .columns
            .iter()
            .position(|column| column.field == Some(Field::Moves));
        let at = at.or_else(|| cells.iter().zip(&self.columns).position(is_loose_move));
        let width = cells.len();
        at.into_iter().for_each(|at| join_moves(&mut cells, at));
        if let Some(at) = at.filter(|_| width == self.columns.len() && cells.len() < width) {
            // Each move has a column of its own.
            let spare = width - cells.len();
            cells.splice(at + 1..at + 1, vec![String::new(); spare]);
        }
        let has_game = |(cell, it): (&String, &Column)| {
            matches!(it.field, Some(Field::Moves | Field::Start)) && holds_game(cell)
        };
        if !cells.iter().zip(&self.columns).any(has_game)
            && let Some((cell, column)) = cells
                .iter()
                .zip(&mut self.columns)
                .find(|(cell, it)| is_free(it) && holds_game(cell))
        {
            column.field = Some(if starts_board(&to_ascii(cell)) {
                Field::Start
            } else {
                Field::Moves
            });
        }
        let games = cells
            .iter()
            .zip(&self.columns)
            .filter(|(_, it)| matches!(it.field, Some(Field::Moves | Field::Start)));
        let games: Vec<_> = games.map(|(cell, _)| cell).collect();
        let is_header = games.iter().any(|cell| Field::named(cell).is_some())
            || cells
                .iter()
                .zip(&self.columns)
                .all(|(cell, it)| *cell == it.name);
        let is_whole = cells.len() >= self.columns.len()
            && !labels::is_comment(&cells[0])
            && !cells.iter().all(|it| labels::is_filler(it));
        let is_foreign =
            cells.len() != self.columns.len() && cells.first()?.starts_with(['{', '[', '(']);
        let is_row = games
            .iter()
            .any(|cell| holds_game(cell) || is_one_move(cell))
            || (is_whole && !games.is_empty());
        (is_row && !is_header && !is_foreign).then_some(cells)
    }

    fn record(&mut self, cells: &[String], warnings: &mut Warnings) -> Result<Record, Problem> {
        if let Some(extra) = cells
            .iter()
            .skip(self.columns.len())
            .find(|cell| !cell.is_empty())
        {
            let (width, extra) = (self.columns.len(), quoted(extra));
            return Err(Problem::Syntax(format!(
                "the row has {extra} after the table's {width} columns"
            )));
        }
        let mut facts = Facts::default();
        for (cell, column) in cells
            .iter()
            .zip(&mut self.columns)
            .filter(|(cell, _)| !cell.is_empty())
        {
            let is_words = cell.contains(char::is_alphabetic) && !is_harmless(&column.name);
            match column.field {
                Some(field) => facts.set(field, unguarded(cell), warnings),
                None if column.is_reported
                    || !(is_words
                        || is_suspect(&column.name)
                        || column.name.starts_with("number ") && cell.starts_with(['+', '-'])) => {}
                None => {
                    column.is_reported = true;
                    warnings.add(format!(
                        "the column {} is left out, here {}",
                        quoted(&column.name),
                        quoted(cell)
                    ));
                }
            }
        }
        let played = facts.replay(warnings)?;
        Ok(facts.complete(played, warnings))
    }
}

/// Whether a spreadsheet would take some text for a formula, or drop its first character.
fn needs_guard(text: &str) -> bool {
    text.starts_with(['\t', '\r', '\n'])
        || to_ascii(text)
            .trim_start()
            .starts_with(['=', '+', '-', '@', '\''])
}

fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'')
        .filter(|text| needs_guard(text))
        .unwrap_or(cell)
}

/// A cell for users' text. It is quoted for any usual separator, since a spreadsheet may split on any.
fn cell(text: &str) -> Cow<'_, str> {
    let guard = if needs_guard(text) { "'" } else { "" };
    match text.contains(USUAL_SEPARATORS) || text.contains(['"', '\r', '\n']) {
        true => format!("\"{guard}{}\"", text.replace('"', "\"\"")).into(),
        false if guard.is_empty() => text.into(),
        false => format!("{guard}{text}").into(),
    }
}

/// A row below [`HEADER`], without its line end.
pub(super) fn write(record: &Record) -> String {
    fn shown(value: Option<impl ToString>) -> Cow<'static, str> {
        value.map_or("".into(), |value| value.to_string().into())
    }
    fn words(text: &Option<String>) -> Cow<'_, str> {
        cell(text.as_deref().unwrap_or_default())
    }
    let [black_clock, white_clock] = record
        .clocks
        .map(|clock| shown(clock.map(TimeControl::spelled)));
    [
        shown(record.index),
        cell(&record.black),
        cell(&record.white),
        shown(Some(record.game.start()).filter(|&start| start != Position::START)),
        record.game.transcript().into(),
        shown(record.margin),
        if record.margin == Some(0) {
            "draw".into()
        } else {
            shown(record.winner())
        },
        record.termination.name().into(),
        words(&record.cause),
        words(&record.event),
        words(&record.date),
        black_clock,
        white_clock,
        words(&record.comment),
    ]
    .join(",")
}
