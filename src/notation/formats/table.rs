//! Tables with a column of moves or positions: CSV, TSV and their like.

use std::borrow::Cow;
use std::io::{Cursor, SeekFrom};

use super::json::stream::opens_object;
use super::plain::labels;
use super::plain::position_line::PositionLine;
use super::tree::opening;
use crate::board::Position;
use crate::notation::clock::TimeControl;
use crate::notation::error::quoted;
use crate::notation::input::source::Source;
use crate::notation::syntax::fields::{Field, RecordFields, is_harmless, may_name_game_data};
use crate::notation::syntax::moves::{Movetext, holds_moves};
use crate::notation::syntax::position::{count_squares, starts_board};
use crate::notation::{Problem, Record, Warnings, to_ascii};

pub(crate) const HEADER: &str = "index,black,white,start,moves,margin,winner,termination,cause,event,date,black_clock,white_clock,comment,imposed\n";

const SEPARATORS: [char; 4] = ['\t', ',', ';', '|'];
/// The most lines that quotes may hold together.
pub(crate) const MAX_LINES: usize = 200;

pub(crate) struct Table {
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

/// The result of reading the current line as a row.
pub(crate) enum Row {
    Game(Box<Record>),
    /// A row without a game, such as one of totals.
    Skipped,
    Other,
}

/// Parses one row at a time, since other records may stand between a table's rows.
struct Splitter {
    separator: char,
    parser: Box<csv::Reader<Cursor<Vec<u8>>>>,
}

impl Splitter {
    fn new(separator: char) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder
            .delimiter(separator as u8)
            .has_headers(false)
            .flexible(true);
        Self {
            separator,
            parser: Box::new(builder.from_reader(Cursor::default())),
        }
    }

    /// A row's cells; `None` if it ends inside quotes.
    fn split(&mut self, row: &str) -> Option<Vec<String>> {
        // People put a space after a separator, where the parser wants a quote at once.
        let mut parts: Vec<_> = row.split('"').collect();
        for outside_quotes in parts.iter_mut().step_by(2) {
            let trimmed = outside_quotes.trim_end_matches(' ');
            if trimmed.ends_with(self.separator) {
                *outside_quotes = trimmed;
            }
        }
        let row = parts.join("\"");
        // The parser takes the second line end only if a quote is open.
        *self.parser.get_mut().get_mut() = format!("{row}\n\n").into_bytes();
        self.parser
            .seek_raw(SeekFrom::Start(0), csv::Position::new())
            .ok()?;
        let cells = self.parser.records().next()?.ok()?;
        let is_closed = self.parser.position().byte() <= row.len() as u64 + 1;
        is_closed.then(|| cells.iter().map(|cell| cell.trim().to_owned()).collect())
    }
}

/// Splits a line by each of the separators that it contains.
fn splits(line: &str) -> impl Iterator<Item = (Splitter, Vec<String>)> {
    let present = SEPARATORS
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
        splits(line).find_map(|(splitter, names)| {
            let table = Self::new(splitter, names);
            let known = table.columns.iter().filter(|it| it.field.is_some()).count();
            let named = table
                .columns
                .iter()
                .filter(|it| it.name.contains(char::is_alphanumeric))
                .count();
            let has_games = table.has(Field::Moves) || table.has(Field::Start);
            // A line that starts with `#` may be a comment, or have a column of that name.
            let is_header = match labels::is_comment(line) {
                false => has_games || known > 1,
                true => has_games && known == named && known > 1,
            };
            (is_header && table.columns.len() > 1).then_some(table)
        })
    }

    /// The table that this line is the first row of, below `title` or with no header at all.
    /// It also says whether the title is its header.
    pub fn with_row(line: &str, title: Option<&str>) -> Option<(Self, bool)> {
        if !line.contains(SEPARATORS) || labels::is_comment(line) {
            return None;
        }
        // Without a header, what follows a position is its scores or its comment.
        let is_position = starts_board(&to_ascii(line.trim()));
        if is_position && !title.is_some_and(|title| title.contains(SEPARATORS)) {
            return None;
        }
        if Movetext::scan(line).1.is_empty() {
            return None;
        }
        splits(line).find_map(|(mut splitter, mut cells)| {
            let first_move = cells.iter().position(|cell| is_one_move(cell));
            join_moves(&mut cells, first_move.unwrap_or(0));
            if cells.iter().filter(|cell| holds_game(cell)).count() != 1 {
                return None;
            }
            let has_scores = is_position && splitter.separator == ';' && line.contains(':');
            if let Some(names) = title
                .filter(|_| !has_scores)
                .and_then(|it| splitter.split(it))
                .filter(|it| it.len() == cells.len())
            {
                return Some((Self::new(splitter, names), true));
            }
            // Words after a list of moves are a comment, commas and all. Moves among the words are the
            // start of a list that the separator has only broken.
            let has_moves =
                |cell: &String| holds_moves(cell) || labels::split_label(cell).is_some();
            if is_position
                || holds_game(&cells[0])
                || cells
                    .iter()
                    .any(|cell| !holds_game(cell) && (has_moves(cell) || is_one_move(cell)))
            {
                return None;
            }
            let column = |cell: &String| Column {
                field: (!holds_game(cell)).then_some(Field::Comment),
                ..Column::default()
            };
            Some((
                Self {
                    splitter,
                    columns: cells.iter().map(column).collect(),
                },
                false,
            ))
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

    fn has(&self, field: Field) -> bool {
        self.columns
            .iter()
            .any(|column| column.field == Some(field))
    }

    /// Reads the row that starts on the current line. If it is no row, nothing is read.
    pub fn read(&mut self, source: &mut Source) -> Result<Row, Problem> {
        let number = source.line();
        let mut lines = Vec::new();
        let mut cells = None;
        while cells.is_none() && lines.len() < MAX_LINES && source.peek()?.is_some() {
            // A long line of another format may hold many games.
            let piece = source.peek()?.unwrap_or_default();
            let is_foreign = lines.is_empty()
                && (opens_object(piece) || opening(piece).is_some() || piece.starts_with(b"["));
            if source.is_cut() && is_foreign {
                break;
            }
            source.join_pieces()?;
            let line = source.peek_untrimmed()?;
            if lines.is_empty()
                && !line.trim().contains(self.splitter.separator)
                && !line.contains(['"', '\t'])
            {
                return Ok(Row::Other);
            }
            lines.push((source.line(), line));
            source.finish_piece();
            let row: Vec<_> = lines.iter().map(|(_, line)| line.as_str()).collect();
            cells = self.splitter.split(&row.join("\n"));
        }
        let Some(cells) = cells.and_then(|cells| self.fitted(cells)) else {
            source.put_back(lines);
            return Ok(Row::Other);
        };
        source.warnings.line = number;
        self.record(&cells, &mut source.warnings)
    }

    /// Aligns cells with the columns, or returns `None` if they are not a row of this table.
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

    fn record(&mut self, cells: &[String], warnings: &mut Warnings) -> Result<Row, Problem> {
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
        let mut facts = RecordFields::default();
        for (cell, column) in cells
            .iter()
            .zip(&mut self.columns)
            .filter(|(cell, _)| !cell.is_empty())
        {
            let is_words = cell.contains(char::is_alphabetic) && !is_harmless(&column.name);
            match column.field {
                Some(field) => facts.set(field, unguarded(cell), warnings),
                None if column.name.eq_ignore_ascii_case("game")
                    && !cell.is_empty()
                    && !holds_game(cell) =>
                {
                    let number = cell.parse::<u64>().map(Into::into);
                    facts.record.game_field =
                        Some(number.unwrap_or_else(|_| unguarded(cell).into()));
                }
                None if column.is_reported || !(is_words || may_name_game_data(&column.name)) => {}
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
        // A game that was forfeited before its first move has none, but says how it ended.
        let says_ending = |(cell, it): (&String, &Column)| {
            it.field == Some(Field::Termination) && !cell.is_empty()
        };
        if !facts.has_game() && !cells.iter().zip(&self.columns).any(says_ending) {
            warnings.left_out(
                &cells.join(&self.splitter.separator.to_string()),
                "the row has no moves and no position",
            );
            return Ok(Row::Skipped);
        }
        let lacks_side = facts.start.as_deref().and_then(count_squares) == Some(64);
        if lacks_side && facts.start().is_err() && !self.has(Field::Turn) {
            return Err(Problem::Board(
                "the board's cell has no side to move: put X or O after its 64 squares, or give the table a header that calls the side's column `turn`".into(),
            ));
        }
        let played = match facts
            .start
            .as_deref()
            .filter(|it| it.contains(';') && facts.moves.is_none())
        {
            Some(obf) => {
                let line = PositionLine::parse(obf, warnings)?;
                line.check_scores()?;
                line.moves
                    .iter()
                    .for_each(|it| warnings.left_out(it, "moves belong in a column of their own"));
                line.record
            }
            None => facts.replay(warnings)?,
        };
        Ok(Row::Game(Box::new(facts.complete(played, warnings))))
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

/// Formats users' text as a cell. It is quoted if it holds any common separator, since a
/// spreadsheet may split on any of them.
fn cell(text: &str) -> Cow<'_, str> {
    let guard = if needs_guard(text) { "'" } else { "" };
    match text.contains(SEPARATORS) || text.contains(['"', '\r', '\n', '，']) {
        true => format!("\"{guard}{}\"", text.replace('"', "\"\"")).into(),
        false if guard.is_empty() => text.into(),
        false => format!("{guard}{text}").into(),
    }
}

/// A row below [`HEADER`], without its line end.
pub(crate) fn write(record: &Record) -> String {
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
        shown(Some(record.imposed_moves()).filter(|&moves| moves > 0)),
    ]
    .join(",")
}
