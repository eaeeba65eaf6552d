//! Othello PGN, as Edax and exports of WTHOR write it.

use std::fmt::Write;

use super::json::stream;
use super::plain::labels;
use super::{ggf, tree};
use crate::board::{Color, Position};
use crate::notation::clock::TimeControl;
use crate::notation::input::source::{MAX_GAME, Source, game_too_long, is_padding};
use crate::notation::syntax::date::with_dots;
use crate::notation::syntax::escape::{escape, unescape};
use crate::notation::syntax::fen::write_fen;
use crate::notation::syntax::fields::{Field, RecordFields, may_name_game_data};
use crate::notation::syntax::moves::Movetext;
use crate::notation::syntax::spelling::narrow;
use crate::notation::variations::Branch;
use crate::notation::{Note, Problem, Record, Warnings};

/// The numbered pairs of moves on a written line, which keeps it under PGN's 80 columns.
const PAIRS_PER_LINE: usize = 6;

/// A tag's name, and the text from its value on, if a line starts with `[Name "`. The quotes may be
/// typeset, or missing from a tag that is known.
fn opening(line: &str) -> Option<(&str, &str)> {
    let inside = line.strip_prefix(['[', '［'])?.trim_start();
    let (name, value) = inside.split_at(inside.find(|c: char| !c.is_alphanumeric() && c != '_')?);
    let value = value.trim_start_matches(|c: char| c.is_whitespace() || c == ':');
    (!name.is_empty() && (value.starts_with(is_quote) || Field::named(name).is_some()))
        .then_some((name, value))
}

fn is_quote(c: char) -> bool {
    matches!(narrow(c), '"' | '\'')
}

pub(crate) fn is_tag_line(line: &[u8]) -> bool {
    // Most lines of other formats are ruled out without being decoded.
    (line.contains(&b'[') || !line.is_ascii())
        && opening(String::from_utf8_lossy(line).trim_start_matches(is_padding)).is_some()
}

/// A tag's value, and the text after the tag.
fn split_value(text: &str) -> Option<(String, &str)> {
    let Some(inside) = text.strip_prefix(is_quote) else {
        return text
            .split_once([']', '］'])
            .map(|(value, rest)| (value.trim().to_owned(), rest));
    };
    let until = |closes: fn(char) -> bool| {
        let (mut value, mut chars) = (String::new(), inside.chars());
        loop {
            match chars.next()? {
                '\\' if chars.as_str().starts_with(['\\', '"']) => value.push(chars.next()?),
                // Many programs do not escape quotes, so only the one before `]` ends the value.
                c if closes(c) && chars.as_str().trim_start().starts_with([']', '］']) => break,
                c => value.push(c),
            }
        }
        Some((
            value,
            chars.as_str().trim_start().strip_prefix([']', '］'])?,
        ))
    };
    text.starts_with('"')
        .then(|| until(|c| c == '"'))
        .flatten()
        .or_else(|| until(is_quote))
}

/// One game's text, gathered line by line.
struct GameText {
    facts: RecordFields,
    /// The fields that a game has only once.
    seen: Vec<Field>,
    text: Movetext,
    /// The first fault, which is reported once the game's lines have all been passed.
    problem: Option<Problem>,
}

/// Reads the game whose first tag is on the current line.
pub(crate) fn read(source: &mut Source) -> Result<Record, Problem> {
    let (facts, text) = (RecordFields::default(), Movetext::pgn());
    let mut game = GameText {
        facts,
        seen: Vec::new(),
        text,
        problem: None,
    };
    let (first_line, mut length) = (source.line(), 0);
    while game.text.result.is_none() || game.text.is_in_comment() {
        let Some(line) = source
            .peek_long_line()?
            .filter(|line| length == 0 || !game.ends_before(line))
        else {
            break;
        };
        source.finish_piece();
        if source.is_interactive && line.is_empty() && !game.text.moves.is_empty() {
            break;
        }
        length += line.len() + 1;
        if length > MAX_GAME {
            return Err(game_too_long());
        }
        if let Err(problem) = game.take(&line, &mut source.warnings) {
            game.problem.get_or_insert(problem);
        }
    }
    source.warnings.line = first_line;
    game.into_record(&mut source.warnings)
}

impl GameText {
    /// Whether this line starts the next game, though this one had no closing result.
    fn ends_before(&self, line: &str) -> bool {
        let Some((name, value)) = opening(line) else {
            let starts_other = tree::opens_game(line.as_bytes())
                || (line.starts_with("{\"")
                    && line.contains("\":")
                    && stream::opens_object(line.as_bytes()));
            return starts_other && !self.text.is_in_comment();
        };
        let is_repeated = Field::named(name).is_some_and(|field| self.seen.contains(&field));
        let is_comment = self.text.is_in_comment() && !value.starts_with('"');
        !is_comment
            && (is_repeated || !self.text.moves.is_empty() || !self.text.variations.is_empty())
    }

    fn take(&mut self, mut line: &str, warnings: &mut Warnings) -> Result<(), Problem> {
        while let Some((name, text)) = opening(line).filter(|_| !self.text.is_in_comment()) {
            let (value, rest) = split_value(text)
                .ok_or_else(|| Problem::not(line, "a tag such as [Black \"name\"]"))?;
            let is_once =
                |field: &Field| matches!(field, Field::Name(_) | Field::Event) && name.len() == 5;
            self.seen.extend(Field::named(name).filter(is_once));
            self.facts.set_tag(name, &unescape(&value), warnings);
            line = rest.trim_start();
        }
        if labels::is_filler(line) && !line.starts_with(';') && !self.text.is_in_comment() {
            return Ok(());
        }
        self.text.line = warnings.line;
        let rest = self.text.feed(line);
        self.text.take_words(line, &rest)
    }

    fn into_record(mut self, warnings: &mut Warnings) -> Result<Record, Problem> {
        self.problem.map_or(Ok(()), Err)?;
        let record = &self.facts.record;
        if let Some(name) = record.tags.keys().find(|it| may_name_game_data(it))
            && record.black.is_empty()
            && !self.seen.contains(&Field::Name(Color::Black))
        {
            warnings.add(format!(
                "the tag {name} is kept, but not read as a player or a result"
            ));
        }
        self.facts
            .state(self.text.result.unwrap_or_default(), warnings);
        let played = match self.text.moves.is_empty() && self.facts.moves.is_some() {
            true => self.facts.replay(warnings)?,
            false => self.text.replay(self.facts.start()?, warnings)?,
        };
        Ok(self.facts.complete(played, warnings))
    }
}

fn name_or_unknown(name: &str) -> &str {
    if name.is_empty() { "?" } else { name }
}

/// A record with a newline after its last line, so that a blank line parts it from the next.
pub(crate) fn write(record: &Record) -> String {
    let result = match (record.margin, record.winner()) {
        (Some(margin), _) => format!("{}-{}", (64 + margin) / 2, (64 + margin) / 2 - margin),
        (None, Some(Color::Black)) => "1-0".into(),
        (None, Some(Color::White)) => "0-1".into(),
        (None, None) => "*".into(),
    };
    let start = record.game.start();
    let fen = (start != Position::START).then(|| write_fen(start));
    let declared = Some(record.termination).filter(|termination| termination.is_declared());
    let [clock, black_clock, white_clock] = TimeControl::spelled_for_both(record.clocks);
    // Exports of WTHOR give a year alone as it is.
    let date = (record.date.as_deref()).map(|it| {
        if it.len() == 4 {
            it.into()
        } else {
            with_dots(it)
        }
    });
    let imposed = record.imposed.map(|moves| moves.to_string());
    let tag = |name| record.tags.get(name).map(String::as_str);
    let usual = [
        ("Event", record.event.as_deref().or(Some("?"))),
        ("Site", tag("Site")),
        ("Date", date.as_deref()),
        ("Round", tag("Round")),
        ("Black", Some(name_or_unknown(&record.black))),
        ("White", Some(name_or_unknown(&record.white))),
        ("Result", Some(result.as_str())),
        ("Termination", declared.map(|it| it.name())),
        ("TimeControl", clock.as_deref()),
        ("BlackTimeControl", black_clock.as_deref()),
        ("WhiteTimeControl", white_clock.as_deref()),
        ("FEN", fen.as_deref()),
        ("Imposed", imposed.as_deref()),
    ];
    let others = record
        .tags
        .iter()
        .map(|(name, value)| (&**name, Some(&**value)));
    let others = others.filter(|&(name, _)| !matches!(name, "Site" | "Round"));
    let mut text = String::with_capacity(512);
    for (name, value) in usual.into_iter().chain(others) {
        if let Some(value) = value {
            text.extend(["[", name, " \""]);
            for c in escape(value, &[], |_| false).chars() {
                if matches!(c, '\\' | '"') {
                    text.push('\\');
                }
                text.push(c);
            }
            text.push_str("\"]\n");
        }
    }
    text.push('\n');
    write_line(&mut text, &Branch::tree_of(record), 0);
    separate(&mut text, ' ');
    text + &result + "\n"
}

/// Writes a line of play after `index` written moves. Its variations follow the moves that they
/// replace, in brackets.
fn write_line(text: &mut String, line: &Branch, mut index: usize) {
    (line.record.comment.iter()).for_each(|comment| write_comment(text, comment));
    let pairs_per_line = line.record.notes.as_ref().map_or(PAIRS_PER_LINE, |_| 1);
    let write_forks = |text: &mut String, forks: &[Branch], index| {
        for fork in forks {
            separate(text, '\n');
            text.push('(');
            write_line(text, fork, index);
            text.push(')');
        }
    };
    if line.record.game.plies().is_empty() {
        write_forks(text, &line.forks, index);
    }
    let mut needs_number = true;
    for (ply, note, forks) in line.plies() {
        let starts_row = index.is_multiple_of(2 * pairs_per_line) || text.ends_with(')');
        separate(text, if starts_row { '\n' } else { ' ' });
        if index.is_multiple_of(2) || needs_number {
            let _ = write!(text, "{}", index / 2 + 1);
            text.push_str([". ", "... "][index % 2]);
        }
        ggf::letters(ply.mv).into_iter().for_each(|c| text.push(c));
        if let Some(note) = note {
            write_note(text, note);
        }
        write_forks(text, forks, index);
        (index, needs_number) = (index + 1, !forks.is_empty());
    }
}

fn separate(text: &mut String, separator: char) {
    if !matches!(text.as_bytes().last(), Some(b'\n' | b'(')) {
        text.push(separator);
    }
}

fn write_note(text: &mut String, note: &Note) {
    let marks = note.marks();
    text.extend([if marks.starts_with('$') { " " } else { "" }, &marks]);
    let rest = Note {
        nags: Vec::new(),
        name: None,
        ..note.clone()
    };
    if rest != Note::EMPTY {
        text.push(' ');
        write_comment(text, &rest.to_string());
    }
}

fn write_comment(text: &mut String, comment: &str) {
    let comment = escape(comment, &['\t'], |c| matches!(narrow(c), '{' | '}'));
    // At the start of a line, `{"` could be taken for a game in JSON.
    let space = if comment.starts_with('"') { " " } else { "" };
    text.extend(["{", space, &comment, "}"]);
}
