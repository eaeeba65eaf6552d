//! A text file. Each record's first line tells its format, so joined files may mix formats.

use super::json::stream::Objects;
use super::json::{jsonl, stream};
use super::plain::lines::{Lines, MAX_TITLE_LINES};
use super::table::{Row, Table};
use super::tree::Tree;
use super::{ggf, pgn, sgf, tree};
use crate::notation::input::source::{Outcome, Source};
use crate::notation::{Problem, Record};

pub(crate) struct TextFile {
    pub source: Source,
    /// The line on which the latest record starts.
    pub line: u64,
    lines: Lines,
    objects: Objects,
    /// The table whose rows are being read.
    table: Option<Table>,
    /// Set after a game that was refused before its end. It recognises the line that starts the
    /// next game.
    resumes_at: Option<fn(&[u8]) -> bool>,
}

impl TextFile {
    pub fn new(source: Source) -> Self {
        Self {
            source,
            line: 1,
            lines: Lines::default(),
            objects: Objects::default(),
            table: None,
            resumes_at: None,
        }
    }

    pub fn read(&mut self) -> Outcome {
        self.lines.pass_late_labels(&mut self.source)?;
        while let Some(piece) = self.source.peek()? {
            let is_binary = !self.lines.has_records && piece.contains(&0);
            self.resumes_at.take_if(|starts_game| starts_game(piece));
            self.line = self.source.line();
            if is_binary {
                return Err(Problem::syntax(
                    "the file has zero bytes, so it is neither text nor WTHOR. If it is UTF-16 without a byte-order mark, add --encoding utf-16le",
                ));
            }
            if let Some(record) = self.read_here().transpose() {
                self.lines.close(&mut self.source.warnings);
                (self.lines.has_records, self.lines.titles) = (true, 0);
                return Ok(Some(record));
            }
            if !self.lines.has_records && self.lines.titles > MAX_TITLE_LINES {
                break;
            }
        }
        if !self.lines.has_records && self.lines.titles > 0 {
            return Err(Problem::syntax(
                "no game or position was found: expected move lists, boards, OBF, a table, GGF, \
                 SGF, PGN, JSON or WTHOR",
            ));
        }
        self.lines.close(&mut self.source.warnings);
        if std::mem::take(&mut self.objects.in_array) {
            self.source
                .warnings
                .add("the file ends before its array does");
        }
        Ok(None)
    }

    /// The record that starts in the current piece, if one does.
    fn read_here(&mut self) -> Result<Option<Record>, Problem> {
        if self.resumes_at.is_some() {
            self.source.finish_piece();
            return Ok(None);
        }
        match self.read_row()? {
            Row::Game(record) => return Ok(Some(*record)),
            Row::Skipped => return Ok(None),
            Row::Other => {}
        }
        let piece = self.source.peek()?.unwrap_or_default();
        if let Some(length) = self.objects.punctuation(piece) {
            self.source.advance(length);
            return Ok(None);
        }
        let (record, next): (_, fn(&[u8]) -> bool) = if tree::opening(piece).is_some() {
            (self.read_tree(), tree::opens_game)
        } else if stream::opens_object(piece) {
            let object = stream::read_object(&mut self.source);
            (self.table, self.source.warnings.line) = (None, self.line);
            self.resumes_at = object.is_err().then_some(stream::is_outside);
            return jsonl::read(object?, &mut self.source.warnings).map(Some);
        } else if pgn::is_tag_line(piece) {
            (pgn::read(&mut self.source), pgn::is_tag_line)
        } else {
            let line = self.source.peek_line()?.unwrap_or_default();
            return self.read_line(&line);
        };
        self.table = None;
        self.resumes_at = matches!(record, Err(Problem::Limit(_))).then_some(next);
        record.map(Some)
    }

    fn read_row(&mut self) -> Result<Row, Problem> {
        self.table
            .as_mut()
            .map_or(Ok(Row::Other), |table| table.read(&mut self.source))
    }

    fn read_tree(&mut self) -> Result<Record, Problem> {
        let tree = Tree::read(&mut self.source)?;
        let warnings = &mut self.source.warnings;
        warnings.line = self.line;
        tree.warn(warnings);
        if tree.is_ggf() {
            ggf::record(&tree, warnings)
        } else {
            sgf::record(&tree, warnings)
        }
    }

    fn read_line(&mut self, line: &str) -> Result<Option<Record>, Problem> {
        let whole = self.source.peek_untrimmed()?;
        if let Some(table) = Table::with_header(&whole) {
            self.table = Some(table);
            self.source.finish_piece();
            return Ok(None);
        }
        let title = self.lines.title.as_ref().map(|(_, title)| title.as_str());
        if let Some((table, has_header)) = Table::with_row(&whole, title) {
            self.lines.title.take_if(|_| has_header);
            if !has_header {
                self.source.warnings.add(
                    "the table has no header, so its other cells are kept only as a comment; a first line such as black,white,moves would say what they are",
                );
            }
            self.table = Some(table);
            if let Row::Game(record) = self.read_row()? {
                return Ok(Some(*record));
            }
            self.source.peek()?;
        }
        self.source.finish_piece();
        self.lines.read(line, &mut self.source)
    }
}
