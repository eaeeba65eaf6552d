//! Othello PGN, as Edax and exports of WTHOR write it.

use std::fmt::Write;

use super::json::stream;
use super::plain::labels;
use super::{ggf, tree};
use crate::board::{Color, Game, Move, Position};
use crate::notation::clock::TimeControl;
use crate::notation::error::quoted;
use crate::notation::input::source::{MAX_GAME, Source, game_too_long};
use crate::notation::syntax::fen::write_fen;
use crate::notation::syntax::fields::{Field, RecordFields, may_name_game_data};
use crate::notation::syntax::moves::{Movetext, holds_moves};
use crate::notation::syntax::spelling::narrow;
use crate::notation::variations::Node;
use crate::notation::{Note, Problem, Record, Warnings};

/// The numbered pairs of moves on a written line, which keeps it under PGN's 80 columns.
const PAIRS_PER_LINE: usize = 6;
/// In a game with variations, a new line starts once one is this long.
const LINE_LENGTH: usize = 70;
/// The deepest nesting of variations, which allows for one at every move.
const MAX_DEPTH: usize = 64;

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

pub(crate) fn is_tag_line(line: &str) -> bool {
    opening(line).is_some()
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
            .peek_line()?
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
        !is_comment && (is_repeated || !self.text.moves.is_empty())
    }

    fn take(&mut self, mut line: &str, warnings: &mut Warnings) -> Result<(), Problem> {
        while let Some((name, text)) = opening(line).filter(|_| !self.text.is_in_comment()) {
            let (value, rest) = split_value(text)
                .ok_or_else(|| Problem::not(line, "a tag such as [Black \"name\"]"))?;
            self.take_tag(name, &value, warnings);
            line = rest.trim_start();
        }
        if labels::is_filler(line) && !line.starts_with(';') && !self.text.is_in_comment() {
            return Ok(());
        }
        self.text.line = warnings.line;
        let rest = self.text.feed(line);
        self.text.take_words(line, &rest)
    }

    fn take_tag(&mut self, name: &str, value: &str, warnings: &mut Warnings) {
        match Field::named(name) {
            Some(field) => {
                let is_once = matches!(field, Field::Name(_) | Field::Event) && name.len() == 5;
                self.seen.extend(is_once.then_some(field));
                self.facts.set(field, value, warnings);
            }
            None if matches!(value, "" | "?")
                || !(may_name_game_data(name) || holds_moves(value)) => {}
            None => warnings.add(format!("the tag {} is left out", quoted(name))),
        }
    }

    fn into_record(mut self, warnings: &mut Warnings) -> Result<Record, Problem> {
        self.problem.map_or(Ok(()), Err)?;
        self.text.report_warnings(warnings);
        self.facts
            .state(self.text.result.unwrap_or_default(), warnings);
        let played = match self.text.moves.is_empty() && self.facts.moves.is_some() {
            true => self.facts.replay(warnings)?,
            false => replay(
                self.text,
                Game::from_position(self.facts.start()?),
                0,
                warnings,
            )?,
        };
        Ok(self.facts.complete(played, warnings))
    }
}

/// Plays a line's moves after those of `game`, and then its variations, each of which replaces the
/// move before it. One that cannot be played is kept as a comment.
fn replay(
    mut text: Movetext,
    game: Game,
    depth: usize,
    warnings: &mut Warnings,
) -> Result<Record, Problem> {
    let variations = std::mem::take(&mut text.variations);
    if variations.is_empty() {
        return text.replay_after(game, |_| {});
    }
    if depth == MAX_DEPTH {
        return Err(Problem::Limit(format!(
            "variations are nested more than {MAX_DEPTH} deep"
        )));
    }
    let mut lengths = Vec::new();
    let mut record = text.replay_after(game, |game| lengths.push(game.plies().len()))?;
    for (moves_before, written) in variations {
        let ply = moves_before
            .checked_sub(1)
            .and_then(|at| lengths[at].checked_sub(1));
        let line = ply
            .ok_or_else(|| Problem::syntax("no move comes before it"))
            .and_then(|ply| {
                let (mut game, mut text) = (record.game.clone(), Movetext::pgn());
                game.truncate(ply);
                for line in written.lines() {
                    let rest = text.feed(line);
                    text.take_words(line, &rest)?;
                }
                replay(text, game, depth + 1, warnings)
            });
        match line {
            Ok(mut line) => {
                let nested = std::mem::take(&mut line.variations);
                for line in [line].into_iter().chain(nested) {
                    record.add_variation(line)?;
                }
            }
            Err(problem @ Problem::Limit(_)) => return Err(problem),
            Err(problem) => {
                let comment = format!("({})", written.replace('\n', " "));
                warnings.add(format!(
                    "the moves in {} are kept only as a comment: {problem}",
                    quoted(&comment)
                ));
                match ply {
                    Some(ply) => record.annotate_ply(ply, Note::parse(&comment, false)),
                    None => record.add_comment(&comment),
                }
            }
        }
    }
    Ok(record)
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
    let mut text = String::new();
    for (name, value) in [
        ("Event", record.event.as_deref().or(Some("?"))),
        ("Date", record.date.as_deref()),
        ("Black", Some(name_or_unknown(&record.black))),
        ("White", Some(name_or_unknown(&record.white))),
        ("Result", Some(result.as_str())),
        ("Termination", declared.map(|it| it.name())),
        ("TimeControl", clock.as_deref()),
        ("BlackTimeControl", black_clock.as_deref()),
        ("WhiteTimeControl", white_clock.as_deref()),
        ("FEN", fen.as_deref()),
    ] {
        if let Some(value) = value {
            let value = value.replace('\\', r"\\").replace('"', "\\\"");
            let _ = writeln!(
                text,
                "[{name} \"{}\"]",
                value.replace(char::is_control, " ")
            );
        }
    }
    text.push('\n');
    write_moves(&mut text, record);
    if !text.ends_with('\n') {
        text.push(' ');
    }
    text + &result + "\n"
}

/// A pass is left out unless it has a note.
fn write_moves(text: &mut String, record: &Record) {
    (record.comment.iter()).for_each(|comment| write_comment(text, comment));
    if !record.variations.is_empty() {
        return write_line(text, &record.move_tree(), 0);
    }
    let pairs_per_line = if record.notes.is_some() {
        1
    } else {
        PAIRS_PER_LINE
    };
    let plies = record.game.plies().iter().enumerate();
    let plies = plies.map(|(number, ply)| (ply.mv, record.note(number)));
    for (index, (mv, note)) in plies
        .filter(|&(mv, note)| mv != Move::Pass || *note != Note::EMPTY)
        .enumerate()
    {
        if !text.ends_with('\n') {
            text.push(if index % (2 * pairs_per_line) == 0 {
                '\n'
            } else {
                ' '
            });
        }
        if index % 2 == 0 {
            let _ = write!(text, "{}. ", index / 2 + 1);
        }
        text.extend(ggf::letters(mv));
        if *note != Note::EMPTY {
            text.push(' ');
            write_comment(text, &note.to_string());
        }
    }
}

/// Writes the line that starts with the first of `siblings`, after `index` written moves. Its
/// variations follow the moves that they replace, in brackets.
fn write_line(text: &mut String, mut siblings: &[Node], mut index: usize) {
    let mut needs_number = true;
    while let [node, others @ ..] = siblings {
        siblings = &node.children;
        if node.ply.mv == Move::Pass && node.note == Note::EMPTY {
            continue;
        }
        if !text.ends_with(['\n', '(']) {
            let is_full = text.len() - text.rfind('\n').unwrap_or(0) > LINE_LENGTH;
            text.push(if is_full { '\n' } else { ' ' });
        }
        if index.is_multiple_of(2) || needs_number {
            let _ = write!(text, "{}{} ", index / 2 + 1, [".", "..."][index % 2]);
        }
        text.extend(ggf::letters(node.ply.mv));
        if node.note != Note::EMPTY {
            text.push(' ');
            write_comment(text, &node.note.to_string());
        }
        for other in others {
            text.push_str(if text.ends_with('\n') { "(" } else { "\n(" });
            write_line(text, std::slice::from_ref(other), index);
            text.push(')');
        }
        (index, needs_number) = (index + 1, !others.is_empty());
    }
}

fn write_comment(text: &mut String, comment: &str) {
    let comment = comment.replace(char::is_control, " ");
    // Nothing escapes a brace, but the other kind of comment runs to the end of the line.
    let _ = match comment.contains(|c| narrow(c) == '}') {
        true => writeln!(text, "; {comment}"),
        false => write!(text, "{{{comment}}}"),
    };
}
