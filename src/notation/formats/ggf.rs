//! GGF, the format of the Generic Game Server, NBoard and NTest.
//!
//! NBoard refuses a game with any property, result or time that it does not know, and ignores only
//! comments. So whatever else a record holds is written in those.

use std::fmt::Write;
use std::time::Duration;

use super::tree::{Tree, letter, mover};
use crate::board::{Game, Move, Position, Square};
use crate::notation::clock::{TimeControl, parse_time, seconds};
use crate::notation::record::replay;
use crate::notation::syntax::result::{StatedResult, parse_margin};
use crate::notation::{
    Decimal, Note, Problem, Record, Termination, Warnings, is_line_end_or_control, parse_position,
};

/// GGF has no escapes, so what would end a value or a game is written as in a URL.
const ESCAPES: [(&str, &str); 5] = [
    ("%", "%25"),
    ("[", "%5B"),
    ("]", "%5D"),
    ("(;", "(%3B"),
    (";)", "%3B)"),
];

/// The properties for the players' ratings, and the tags that hold the same.
const RATINGS: [(&str, &str); 2] = [("RB", "BlackElo"), ("RW", "WhiteElo")];

/// The property that can hold a tag's value. NBoard refuses a rating that is not a number.
pub(crate) fn property_for(tag: &str, value: &str) -> Option<&'static str> {
    let (name, _) = RATINGS.into_iter().find(|&(_, known)| known == tag)?;
    Decimal::parse(value).map(|_| name)
}

/// Reads the first game in some text.
pub(crate) fn parse(text: &str) -> Result<Record, Problem> {
    record(&Tree::parse(text)?, &mut Warnings::default())
}

pub(crate) fn record(tree: &Tree, warnings: &mut Warnings) -> Result<Record, Problem> {
    check_variant(tree)?;
    let start = tree.get("BO").map(parse_board).transpose()?;
    let text = |name| tree.text(name).map(|text| unescape(&text));
    let clock = |own| TimeControl::from_parts(tree.get(own).or(tree.get("TI"))?.split('/'));
    let mut record = Record {
        black: text("PB").unwrap_or_default(),
        white: text("PW").unwrap_or_default(),
        event: text("PC"),
        date: text("DT"),
        tags: (RATINGS.into_iter())
            .filter_map(|(name, tag)| Some((tag.to_owned(), text(name).filter(|it| it != "?")?)))
            .collect(),
        clocks: ["TB", "TW"].map(clock),
        game: Game::from_position(start.unwrap_or_default()),
        ..Record::default()
    };
    let mut stated = parse_result(tree.get("RE").unwrap_or("?"), warnings);
    let (mut number, mut imposed) = (0, None);
    for (name, value) in tree.properties() {
        if let Some(side) = mover(name) {
            number += 1;
            let (mv, note) = parse_move(value).map_err(|problem| problem.at_move(number))?;
            replay(&mut record.game, number, Some(side), mv)?;
            if value.contains('/') {
                record.annotate(note);
            }
        } else if matches!(name, "CO" | "C") && !refine(&mut stated, &mut imposed, value) {
            match number {
                0 => record.add_comment(&unescape(value)),
                _ => record.annotate(Note::parse(&unescape(value), false)),
            }
        }
    }
    record.impose(imposed, warnings);
    Ok(tree.refined(stated).conclude(record, warnings))
}

/// Reads `MOVE[/SCORE[/SECONDS]]`.
pub(crate) fn parse_move(text: &str) -> Result<(Move, Note), Problem> {
    let mut parts = text.split('/');
    let mv = parts.next().unwrap_or(text).trim().parse()?;
    let note = Note {
        score: parts.next().and_then(Decimal::parse),
        time: parts.next().and_then(parse_time),
        ..Note::EMPTY
    };
    Ok((mv, note))
}

/// If this is one of the comments in which we write a result or the number of imposed moves,
/// applies it and returns true.
fn refine(stated: &mut StatedResult, imposed: &mut Option<usize>, comment: &str) -> bool {
    match comment.to_ascii_lowercase().split_once('=') {
        Some(("termination", name)) => name.parse().map(|it| stated.termination = it).is_ok(),
        Some(("imposed", moves)) => moves.parse().map(|it| *imposed = Some(it)).is_ok(),
        Some(("winner", side)) => side.parse().map(|it| stated.winner = Some(it)).is_ok(),
        _ => false,
    }
}

fn check_variant(tree: &Tree) -> Result<(), Problem> {
    let is_othello = |name: &str| ["othello", "reversi"].contains(&&*name.to_lowercase());
    if let Some(name) = tree.get("GM").filter(|name| !is_othello(name)) {
        return Err(Problem::not(name, "Othello"));
    }
    let kind = tree.get("TY").unwrap_or("8").to_lowercase();
    let mut numbers = kind.split(|c: char| !c.is_ascii_digit());
    // NTest has a 0 here, and the size in the board.
    check_size(
        numbers
            .find(|digits| !matches!(*digits, "" | "0"))
            .unwrap_or("8"),
    )?;
    if kind.contains('a') {
        let message = "anti games, in which the fewest discs win, are not supported";
        return Err(Problem::syntax(message));
    }
    Ok(())
}

pub(crate) fn check_size(size: &str) -> Result<(), Problem> {
    match size {
        "8" | "8:8" => Ok(()),
        _ => Err(Problem::not(size, "a supported board size (only 8 is)")),
    }
}

fn parse_board(text: &str) -> Result<Position, Problem> {
    let board = text.trim_start_matches(|c: char| c.is_ascii_digit());
    check_size(&text[..text.len() - board.len()])?;
    parse_position(board)
}

fn parse_result(text: &str, warnings: &mut Warnings) -> StatedResult {
    let (margin, reason) = text.split_once(':').unwrap_or((text, ""));
    let termination = match reason.trim() {
        "r" | "R" => Termination::Resign,
        "t" | "T" => Termination::Timeout,
        _ => Termination::Unfinished,
    };
    match parse_margin(margin) {
        None if margin.trim() != "?" => StatedResult::read(text, warnings),
        margin => StatedResult {
            termination,
            margin,
            winner: None,
        },
    }
}

/// A move as GGF, NBoard and OBF write it: `F5`, or `PA`.
pub(crate) fn spell(mv: Move) -> String {
    letters(mv).into_iter().collect()
}

pub(crate) fn letters(mv: Move) -> [char; 2] {
    let name = |square: Square| [b'A' + square.column() as u8, b'1' + square.row() as u8];
    mv.square().map_or(*b"PA", name).map(char::from)
}

/// A record on one line, with its passes written.
pub(crate) fn write(record: &Record) -> String {
    let mut text = String::from("(;GM[Othello]");
    for (name, value) in [("PC", &record.event), ("DT", &record.date)] {
        if let Some(value) = value {
            let _ = write!(text, "{name}[{}]", escape(value));
        }
    }
    let (black, white) = (escape(&record.black), escape(&record.white));
    let _ = write!(text, "PB[{black}]PW[{white}]");
    for (tag, value) in &record.tags {
        if let Some(name) = property_for(tag, value) {
            let _ = write!(text, "{name}[{}]", escape(value));
        }
    }
    write_result(&mut text, record);
    let clocks = match record.clocks {
        [black, white] if black == white => [("TI", black), ("TI", None)],
        [black, white] => [("TB", black), ("TW", white)],
    };
    for (name, clock) in clocks {
        if let Some(TimeControl {
            main,
            increment,
            grace,
        }) = clock
        {
            // No main time at all would mean no clock.
            let main = write_time(main.max(Duration::from_secs(1)));
            let _ = write!(
                text,
                "{name}[{main}/{}/{}]",
                write_time(increment),
                write_time(grace)
            );
        }
    }
    let board = record.game.start().to_string().replace('X', "*");
    let _ = write!(text, "TY[8]BO[8 {board}]");
    if let Some(moves) = record.imposed {
        let _ = write!(text, "CO[imposed={moves}]");
    }
    if let Some(comment) = &record.comment {
        write_comment(&mut text, comment);
    }
    for (number, ply) in record.game.plies().iter().enumerate() {
        text.extend([letter(ply.before.turn()), '[']);
        text.extend(letters(ply.mv));
        match record.notes {
            Some(_) => write_note(&mut text, record.note(number)),
            None => text.push(']'),
        }
    }
    text + ";)"
}

/// Writes the rest of a move after its square: its score, its time and any comment.
fn write_note(text: &mut String, note: &Note) {
    let mut rest = Note {
        name: None,
        ..note.clone()
    };
    let score = rest.score.take().map(|score| score.value().to_string());
    let _ = match (score, rest.time.take()) {
        (score, Some(time)) => write!(text, "/{}/{}]", score.unwrap_or_default(), seconds(time)),
        (Some(score), None) => write!(text, "/{score}]"),
        (None, None) => write!(text, "]"),
    };
    if rest != Note::EMPTY {
        write_comment(text, &rest.to_string());
    }
}

/// A comment that looks like one of ours has its `=` escaped, so that it stays text.
fn write_comment(text: &mut String, comment: &str) {
    let mut escaped = escape(comment);
    if refine(&mut StatedResult::default(), &mut None, &escaped) {
        escaped = escaped.replace('=', "%3D");
    }
    let _ = write!(text, "CO[{escaped}]");
}

fn write_result(text: &mut String, record: &Record) {
    let (reason, is_told) = match record.termination {
        Termination::Timeout => (":t", true),
        Termination::Resign => (":r", true),
        other => (if other.is_forfeit() { ":r" } else { "" }, false),
    };
    let _ = match record.margin {
        Some(margin) => write!(text, "RE[{margin:+}.000{reason}]"),
        None => write!(text, "RE[?]"),
    };
    if record.termination.is_declared() && !(is_told && record.margin.is_some()) {
        let _ = write!(text, "CO[termination={}]", record.termination);
    }
    if let (None, Some(winner)) = (record.margin, record.winner()) {
        let _ = write!(text, "CO[winner={winner}]");
    }
}

/// Writes whole seconds, because in GGF a point would separate days.
fn write_time(time: Duration) -> String {
    match time.as_secs() {
        whole @ ..3600 => format!("{:02}:{:02}", whole / 60, whole % 60),
        whole => format!("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60),
    }
}

fn escape(text: &str) -> String {
    let on_one_line = text.replace(is_line_end_or_control, " ");
    (ESCAPES.iter()).fold(on_one_line, |text, (plain, code)| text.replace(plain, code))
}

fn unescape(text: &str) -> String {
    let escapes = ESCAPES.iter().rev();
    escapes.fold(text.replace("%3D", "="), |text, (plain, code)| {
        text.replace(code, plain)
    })
}
