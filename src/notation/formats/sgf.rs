//! SGF, as Quarry and GoGui write it for Othello.

use std::fmt::Write;

use super::ggf::check_size;
use super::tree::{MARGIN, Property, TERMINATION, Tree, letter, mover};
use crate::board::{Bitboard, Color, Game, Move, Position, Square};
use crate::notation::clock::{TimeControl, parse_time, seconds};
use crate::notation::record::replay;
use crate::notation::syntax::date::with_dashes;
use crate::notation::syntax::escape::{escape, unescape};
use crate::notation::syntax::result::StatedResult;
use crate::notation::variations::Branch;
use crate::notation::{Decimal, Note, Problem, Record, Termination, Warnings};

/// The symmetry that mirrors the rows.
const UPSIDE_DOWN: usize = 2;
/// Our name in `AP`, which tells a start that really is upside down from one of GoGui's.
const APPLICATION: &str = "reversi:";
/// Our own properties, for Black's and White's clocks where `TM` and `OT` cannot hold them.
const OWN_CLOCKS: [&str; 2] = ["XB", "XW"];
/// Our own property, for the number of moves that the players were given.
const IMPOSED: &str = "XI";

/// The properties that hold the same as PGN's tags.
#[rustfmt::skip]
pub(crate) const TAGS: [(&str, &str); 13] = [
    ("PC", "Site"), ("RO", "Round"), ("AN", "Annotator"), ("ON", "Opening"), ("SO", "Source"),
    ("BR", "BlackElo"), ("WR", "WhiteElo"), ("BT", "BlackTeam"), ("WT", "WhiteTeam"),
    ("GN", "GameName"), ("CP", "Copyright"), ("RU", "Rules"), ("US", "User"),
];
/// The annotations that mean the same as PGN's glyphs 1 to 6.
const ANNOTATIONS: [(&str, &str); 6] = [
    ("TE", "1"),
    ("BM", "1"),
    ("TE", "2"),
    ("BM", "2"),
    ("IT", ""),
    ("DO", ""),
];

pub(crate) fn record(tree: &Tree, warnings: &mut Warnings) -> Result<Record, Problem> {
    check_game(tree)?;
    let (start, symmetry) = read_start(tree)?;
    let text = |name| tree.text(name).map(|text| unescape(&text).into_owned());
    let mut record = Record {
        black: text("PB").unwrap_or_default(),
        white: text("PW").unwrap_or_default(),
        event: text("EV"),
        date: text("DT"),
        clocks: read_clocks(tree),
        game: Game::from_position(start),
        ..Record::default()
    };
    let mut reader = LineReader {
        symmetry,
        lengths: vec![0],
        is_variation: false,
        left_out: Vec::new(),
    };
    reader.read(&mut record, tree.nodes())?;
    reader.is_variation = true;
    let mut previous = record.game.clone();
    for variation in &tree.variations {
        // A branch of a variation that was cut short has lost the moves that lead to it.
        let Some(&shared) = reader.lengths.get(variation.shared_moves) else {
            continue;
        };
        reader.lengths.truncate(variation.shared_moves + 1);
        previous.truncate(shared);
        let mut line = Record::line(previous);
        if let Err(problem) = reader.read(&mut line, variation.nodes.iter().map(Vec::as_slice)) {
            warnings.add(format!("the rest of a variation is left out: {problem}"));
        }
        line.game.truncate(reader.lengths[reader.lengths.len() - 1]);
        previous = line.game.clone();
        if line.game.plies().len() > shared || line.comment.is_some() {
            record.add_variation(line)?;
        }
    }
    for name in reader.left_out {
        warnings.add(format!("the property {name} is left out"));
    }
    record.impose(tree.get(IMPOSED).and_then(|it| it.parse().ok()), warnings);
    let stated = StatedResult::read(tree.get("RE").unwrap_or("?"), warnings);
    Ok(tree.refined(stated).conclude(record, warnings))
}

/// Reads the main line and then each variation.
struct LineReader<'a> {
    symmetry: usize,
    /// The line's plies after each number of written moves, which differ where a pass is left out.
    lengths: Vec<usize>,
    is_variation: bool,
    /// The first few properties that a record has no place for.
    left_out: Vec<&'a str>,
}

impl<'a> LineReader<'a> {
    /// Plays the moves of some nodes, and takes their notes.
    fn read(
        &mut self,
        line: &mut Record,
        nodes: impl Iterator<Item = &'a [Property]>,
    ) -> Result<(), Problem> {
        let mut last_mover = None;
        for node in nodes {
            for (name, value) in node {
                let number = self.lengths.len();
                if matches!(name.as_str(), "AB" | "AW" | "AE") && (number > 1 || self.is_variation)
                {
                    return Err(Problem::syntax(
                        "discs are set up in the middle of the game",
                    ));
                }
                let Some(side) = mover(name) else { continue };
                let mv = match value.trim().to_ascii_lowercase().as_str() {
                    "" | "tt" | "pass" | "pa" | "ps" | "--" => Move::Pass,
                    point => {
                        let square = parse_point(point).map_err(|it| it.at_move(number))?;
                        square.image(self.symmetry).into()
                    }
                };
                replay(&mut line.game, number, Some(side), mv)?;
                self.lengths.push(line.game.plies().len());
                last_mover = Some(side).filter(|_| !line.game.plies().is_empty());
            }
            for (name, value) in node.iter().filter(|(name, _)| mover(name).is_none()) {
                if self.take(line, name, value, last_mover).is_none()
                    && self.left_out.len() < Warnings::MAX
                    && !self.left_out.contains(&name.as_str())
                {
                    self.left_out.push(name.as_str());
                }
            }
        }
        Ok(())
    }

    /// Takes a property that is not a move, or returns `None` if a record has no place for it.
    fn take(&self, line: &mut Record, name: &str, value: &str, side: Option<Color>) -> Option<()> {
        let (text, mut note) = (unescape(value), Note::EMPTY);
        match (name, side) {
            ("GC", _) | ("C" | "N", None) => line.add_comment(&text),
            ("C", _) => note = Note::parse(&text, false),
            ("N", _) => note.name = Some(text.into()),
            ("V", Some(side)) => note.score = Some(Decimal::parse(value)?.times(side.sign())),
            ("BL", Some(Color::Black)) | ("WL", Some(Color::White)) => {
                note.left = parse_time(value)
            }
            // The other side's time left was given at its own move, or by the time control.
            ("BL" | "WL", _) => {}
            ("TE" | "BM" | "IT" | "DO", Some(_)) => {
                let nags = (1..)
                    .zip(ANNOTATIONS)
                    .filter(|(_, (known, _))| *known == name);
                let (nag, _) = nags.min_by_key(|(_, (_, emphasis))| *emphasis != value.trim())?;
                note.add_nag(nag);
            }
            // These describe only the file, or mean nothing in Othello.
            ("GM" | "FF" | "CA" | "AP" | "SZ" | "ST" | "KM" | "HA" | "PL" | "MN", _) => {}
            // These have been read for the game as a whole.
            ("PB" | "PW" | "EV" | "DT" | "RE" | "TM" | "OT" | "AB" | "AW" | "AE", _)
            | ("XB" | "XW" | TERMINATION | MARGIN | IMPOSED, _)
                if !self.is_variation => {}
            _ if value.trim().is_empty() => {}
            _ => {
                let (_, tag) = TAGS
                    .iter()
                    .find(|(it, _)| *it == name && !self.is_variation)?;
                let text = unescape(&value.trim().replace('\n', " ")).into_owned();
                line.tags.entry((*tag).to_owned()).or_insert(text);
            }
        }
        line.annotate(note);
        Some(())
    }
}

/// `TM` and the `OT` of a Fischer clock, unless our own properties say more.
fn read_clocks(tree: &Tree) -> [Option<TimeControl>; 2] {
    let overtime = tree
        .get("OT")
        .filter(|it| it.to_ascii_lowercase().contains("fischer"));
    let increment =
        overtime.and_then(|it| it.split_whitespace().find(|it| parse_time(it).is_some()));
    let common = TimeControl::from_parts(tree.get("TM").into_iter().chain(increment));
    OWN_CLOCKS.map(|name| tree.get(name).map_or(common, TimeControl::parse))
}

fn check_game(tree: &Tree) -> Result<(), Problem> {
    let size = tree.get("SZ");
    match tree.get("GM") {
        // GoGui calls every game Go, so there the size has to tell.
        Some("1") if size != Some("8") => Err(Problem::syntax("this is a game of Go (GM[1])")),
        Some("1" | "2") | None => check_size(size.unwrap_or("8")),
        Some(other) => Err(Problem::not(other, "SGF's number for Othello (GM[2])")),
    }
}

/// The starting position, and the symmetry that takes the file's squares to ours.
fn read_start(tree: &Tree) -> Result<(Position, usize), Problem> {
    let application = tree.get("AP").unwrap_or("").to_ascii_lowercase();
    let by_gogui = application.starts_with("gogui");
    let standard = Position::START.discs();
    let (board, upside_down) = match read_setup(tree)? {
        None => (standard, by_gogui),
        Some(setup) => {
            let mirrored = setup.discs().transformed(UPSIDE_DOWN);
            let shown = mirrored == standard && !application.starts_with(APPLICATION);
            match shown || (by_gogui && setup.discs() != standard) {
                true => (mirrored, true),
                false => (setup.discs(), false),
            }
        }
    };
    let mut before_moves = tree
        .properties()
        .take_while(|&(name, _)| mover(name).is_none());
    let turn = match before_moves.find(|&(name, _)| name == "PL") {
        Some((_, side)) => side.trim().parse()?,
        None => tree.moves().next().map_or(Color::Black, |(side, _)| side),
    };
    let start = position(
        Bitboard::from_bits(board.own),
        Bitboard::from_bits(board.opp),
    );
    Ok((
        start.with_turn(turn),
        if upside_down { UPSIDE_DOWN } else { 0 },
    ))
}

fn position(black: Bitboard, white: Bitboard) -> Position {
    Position::new(black, white & !black, Color::Black).expect("no square is in both sets")
}

/// The discs that `AB`, `AW` and `AE` set up, if there are any such properties.
fn read_setup(tree: &Tree) -> Result<Option<Position>, Problem> {
    let mut setup = None;
    for (name, value) in tree
        .properties()
        .take_while(|&(name, _)| mover(name).is_none())
    {
        if !matches!(name, "AB" | "AW" | "AE") {
            continue;
        }
        let (black, white) = setup.get_or_insert((Bitboard::EMPTY, Bitboard::EMPTY));
        let squares = parse_range(&value.trim().to_ascii_lowercase())?;
        for (discs, adding) in [(black, "AB"), (white, "AW")] {
            *discs = if name == adding {
                *discs | squares
            } else {
                *discs & !squares
            };
        }
    }
    Ok(setup.map(|(black, white)| position(black, white)))
}

/// A point, or the rectangle between two.
fn parse_range(text: &str) -> Result<Bitboard, Problem> {
    let (from, to) = text.split_once(':').unwrap_or((text, text));
    let (from, to) = (parse_point(from)?, parse_point(to)?);
    let inside = |square: &Square| {
        [Square::column, Square::row].into_iter().all(|along| {
            (along(from).min(along(to))..=along(from).max(along(to))).contains(&along(*square))
        })
    };
    Ok(Square::all().filter(inside).collect())
}

fn parse_point(text: &str) -> Result<Square, Problem> {
    let square = match *text.as_bytes() {
        [column @ b'a'..=b'h', row @ b'a'..=b'h'] => {
            Square::new((column - b'a').into(), (row - b'a').into())
        }
        _ => text.parse().ok(),
    };
    square.ok_or_else(|| Problem::not(text, "a square from aa to hh"))
}

/// A record on one line, unless a comment has several.
pub(crate) fn write(record: &Record) -> String {
    let version = env!("CARGO_PKG_VERSION");
    let mut text = format!("(;GM[2]FF[4]CA[UTF-8]AP[{APPLICATION}{version}]SZ[8]");
    let (result, date) = (
        write_result(record),
        record.date.as_deref().map(with_dashes),
    );
    let facts = [
        ("PB", Some(&record.black)),
        ("PW", Some(&record.white)),
        ("EV", record.event.as_ref()),
        ("DT", date.as_ref()),
        ("RE", Some(&result)),
    ];
    for (name, value) in facts
        .into_iter()
        .chain(TAGS.map(|(it, tag)| (it, record.tags.get(tag))))
    {
        if let Some(value) = value.filter(|value| !value.is_empty()) {
            write_text(&mut text, name, value);
        }
    }
    // Our own properties are added where the result would not read back as the record's.
    let stated = StatedResult::parse(&result).unwrap_or_default();
    if record.termination.is_declared() && record.termination != stated.termination {
        write_text(&mut text, TERMINATION, record.termination.name());
    }
    if let Some(margin) = record
        .margin
        .filter(|_| record.margin != stated.full_margin())
    {
        write_text(&mut text, MARGIN, &margin.to_string());
    }
    if let Some(moves) = record.imposed {
        write_text(&mut text, IMPOSED, &moves.to_string());
    }
    write_clocks(&mut text, record.clocks);
    write_start(&mut text, record.game.start());
    write_line(&mut text, &Branch::tree_of(record), "");
    text + ")"
}

/// Writes a line of play with its variations. `node` starts the node for its comment, if it needs
/// one of its own.
fn write_line(text: &mut String, line: &Branch, node: &str) {
    if let Some(comment) = &line.record.comment {
        text.push_str(node);
        write_text(text, "C", comment);
    }
    let mut open_forks = Vec::new();
    // The first branch is the game, so a game with no moves needs an empty one.
    if line.record.game.plies().is_empty() && !line.forks.is_empty() {
        text.push_str("(;");
        open_forks.push(&line.forks[..]);
    }
    for (ply, note, forks) in line.plies() {
        if !forks.is_empty() {
            text.push('(');
            open_forks.push(forks);
        }
        let side = ply.before.turn();
        text.extend([';', letter(side)]);
        match ply.mv {
            Move::Place(square) => text.extend(point(square)),
            Move::Pass => text.push_str("[]"),
        }
        if let Some(note) = note {
            write_note(text, side, note.clone());
        }
    }
    for forks in open_forks.into_iter().rev() {
        text.push(')');
        for fork in forks {
            text.push('(');
            write_line(text, fork, ";");
            text.push(')');
        }
    }
}

fn write_text(text: &mut String, name: &str, value: &str) {
    let allowed: &[char] = if name == "C" { &['\t', '\n'] } else { &[] };
    text.extend([name, "["]);
    let mut has_wrapped = false;
    for c in escape(value, allowed, |_| false).chars() {
        // Inside a value, a bracket could be taken for the start of the next game or for the
        // declaration of an encoding.
        let misleads = (c == '(' && has_wrapped) || (c == '[' && text.ends_with("CA"));
        if matches!(c, '\\' | ']') || misleads {
            text.push('\\');
        }
        has_wrapped = c == '\n' || (has_wrapped && c != '(');
        text.push(c);
    }
    text.push(']');
}

/// What SGF has no property for stays in the note, and is written in the comment.
fn write_note(text: &mut String, side: Color, mut note: Note) {
    if let Some(&nag @ 1..=6) = note.nags.first() {
        let (name, emphasis) = ANNOTATIONS[usize::from(nag) - 1];
        write_text(text, name, emphasis);
        note.nags.remove(0);
    }
    if let Some(name) = note.name.take() {
        write_text(text, "N", &name);
    }
    if let Some(score) = note.score.take() {
        let _ = write!(text, "V[{}]", score.times(side.sign()).value());
    }
    if let Some(left) = note.left.take() {
        let _ = write!(text, "{}L[{}]", letter(side), seconds(left));
    }
    if note != Note::EMPTY {
        write_text(text, "C", &note.to_string());
    }
}

fn write_clocks(text: &mut String, clocks: [Option<TimeControl>; 2]) {
    let common = clocks[0].filter(|_| clocks[0] == clocks[1]);
    if let Some(clock) = common {
        let _ = write!(text, "TM[{}]", seconds(clock.main));
        if !clock.increment.is_zero() {
            let _ = write!(text, "OT[{} fischer]", seconds(clock.increment));
        }
    }
    if common.is_none_or(|clock| !clock.grace.is_zero()) {
        for (name, clock) in OWN_CLOCKS.into_iter().zip(clocks) {
            clock
                .iter()
                .for_each(|clock| write_text(text, name, &clock.spelled()));
        }
    }
}

fn write_start(text: &mut String, start: Position) {
    for side in [Color::Black, Color::White] {
        if start.count(side) > 0 {
            text.extend(['A', letter(side)]);
            text.extend(start.squares(side).iter().flat_map(point));
        }
    }
    // No set-up at all would mean the standard start.
    if start.empty_squares().len() == 64 {
        text.push_str("AE[aa:hh]");
    }
    let _ = write!(text, "PL[{}]", letter(start.turn()));
}

fn write_result(record: &Record) -> String {
    let Some(winner) = record.winner() else {
        return if record.margin.is_some() { "0" } else { "?" }.into();
    };
    let how = match record.termination {
        Termination::Normal | Termination::Unfinished | Termination::Adjudicated => record
            .margin
            .map(|margin| margin.abs().to_string())
            .unwrap_or_default(),
        Termination::Resign => "R".into(),
        Termination::Timeout => "T".into(),
        Termination::Crash | Termination::Illegal => "F".into(),
    };
    format!("{}+{how}", letter(winner))
}

fn point(square: Square) -> [char; 4] {
    let letter = |index: usize| char::from(b'a' + index as u8);
    ['[', letter(square.column()), letter(square.row()), ']']
}
