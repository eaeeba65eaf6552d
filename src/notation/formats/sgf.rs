//! SGF, as Quarry and GoGui write it for Othello.

use std::fmt::Write;

use super::ggf::check_size;
use super::tree::{Tree, letter, mover, write_refinements};
use crate::board::{Bitboard, Color, Game, Move, Ply, Position, Square};
use crate::notation::clock::{TimeControl, parse_time, seconds};
use crate::notation::record::replay;
use crate::notation::syntax::result::StatedResult;
use crate::notation::variations::Node;
use crate::notation::{Decimal, Note, Problem, Record, Termination, Warnings};

/// The symmetry that mirrors the rows.
const UPSIDE_DOWN: usize = 2;
/// Our name in `AP`, which tells a start that really is upside down from one of GoGui's.
const APPLICATION: &str = "reversi:";
/// Our own properties, for Black's and White's clocks where `TM` and `OT` cannot hold them.
const OWN_CLOCKS: [&str; 2] = ["XB", "XW"];

pub(crate) fn record(tree: &Tree, warnings: &mut Warnings) -> Result<Record, Problem> {
    check_game(tree)?;
    let (start, symmetry) = read_start(tree)?;
    let mut record = Record {
        black: tree.text("PB").unwrap_or_default(),
        white: tree.text("PW").unwrap_or_default(),
        event: tree.text("EV"),
        date: tree.text("DT"),
        clocks: read_clocks(tree),
        game: Game::from_position(start),
        ..Record::default()
    };
    let mut lengths = vec![0];
    read_nodes(&mut record, tree.nodes(), symmetry, &mut lengths)?;
    let mut previous = record.game.clone();
    for branch in &tree.variations {
        // A branch of a variation that was cut short has lost the moves that lead to it.
        let Some(&shared) = lengths.get(branch.shared_moves) else {
            continue;
        };
        lengths.truncate(branch.shared_moves + 1);
        previous.truncate(shared);
        let mut line = Record::line(previous);
        let nodes = branch.nodes.iter().map(Vec::as_slice);
        if let Err(problem) = read_nodes(&mut line, nodes, symmetry, &mut lengths) {
            warnings.add(format!("the rest of a variation is left out: {problem}"));
        }
        line.game.truncate(lengths[lengths.len() - 1]);
        previous = line.game.clone();
        if line.game.plies().len() > shared {
            record.add_variation(line)?;
        }
    }
    let stated = StatedResult::read(tree.get("RE").unwrap_or("?"), warnings);
    Ok(tree.refined(stated).conclude(record, warnings))
}

/// Plays the moves of some nodes and takes their notes. `lengths` has the game's plies after each
/// number of written moves, which differ where a pass is left out.
fn read_nodes<'a>(
    record: &mut Record,
    nodes: impl Iterator<Item = &'a [(String, String)]>,
    symmetry: usize,
    lengths: &mut Vec<usize>,
) -> Result<(), Problem> {
    for node in nodes {
        for (name, value) in node {
            let number = lengths.len();
            if matches!(name.as_str(), "AB" | "AW" | "AE") && number > 1 {
                return Err(Problem::syntax(
                    "discs are set up in the middle of the game",
                ));
            }
            let Some(side) = mover(name) else { continue };
            let mv = match value.trim().to_ascii_lowercase().as_str() {
                "" | "tt" | "pass" | "pa" | "ps" | "--" => Move::Pass,
                point => {
                    let square = parse_point(point).map_err(|problem| problem.at_move(number))?;
                    square.image(symmetry).into()
                }
            };
            replay(&mut record.game, number, Some(side), mv)?;
            lengths.push(record.game.plies().len());
        }
        for (name, value) in node {
            annotate(record, name, value);
        }
    }
    Ok(())
}

/// Takes a property that says something of the latest move.
fn annotate(record: &mut Record, name: &str, value: &str) {
    let last_mover = record.game.plies().last().map(|ply| ply.before.turn());
    let mut note = Note::EMPTY;
    match (name, last_mover) {
        ("GC", _) | ("C", None) => return record.add_comment(value),
        ("C", _) => note = Note::parse(value, false),
        ("V", Some(side)) => note.score = Decimal::parse(value).map(|it| it.times(side.sign())),
        ("BL", Some(Color::Black)) | ("WL", Some(Color::White)) => note.left = parse_time(value),
        _ => return,
    }
    record.annotate(note);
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

/// A record on one line, unless a comment has several. Passes are left out unless they have a note,
/// since each move names its side.
pub(crate) fn write(record: &Record) -> String {
    let version = env!("CARGO_PKG_VERSION");
    let mut text = format!("(;GM[2]FF[4]CA[UTF-8]AP[{APPLICATION}{version}]SZ[8]");
    let result = write_result(record);
    for (name, value) in [
        ("PB", Some(&record.black)),
        ("PW", Some(&record.white)),
        ("EV", record.event.as_ref()),
        ("DT", record.date.as_ref()),
        ("RE", Some(&result)),
    ] {
        if let Some(value) = value.filter(|value| !value.is_empty()) {
            write_text(&mut text, name, &value.replace('\n', " "));
        }
    }
    write_refinements(
        &mut text,
        record,
        StatedResult::parse(&result).unwrap_or_default(),
    );
    write_clocks(&mut text, record.clocks);
    write_start(&mut text, record.game.start());
    (record.comment.iter()).for_each(|comment| write_text(&mut text, "C", comment));
    if record.variations.is_empty() {
        for (number, &ply) in record.game.plies().iter().enumerate() {
            write_ply(&mut text, ply, record.note(number));
        }
    } else {
        write_tree(&mut text, &record.move_tree());
    }
    text + ")"
}

fn write_tree(text: &mut String, siblings: &[Node]) {
    for node in siblings {
        let forks = siblings.len() > 1;
        text.extend(forks.then_some('('));
        write_ply(text, node.ply, &node.note);
        write_tree(text, &node.children);
        text.extend(forks.then_some(')'));
    }
}

fn write_ply(text: &mut String, ply: Ply, note: &Note) {
    let side = ply.before.turn();
    match ply.mv {
        Move::Place(square) => text.extend([';', letter(side)].into_iter().chain(point(square))),
        Move::Pass if *note != Note::EMPTY => text.extend([';', letter(side), '[', ']']),
        Move::Pass => {}
    }
    if *note != Note::EMPTY {
        write_note(text, side, note.clone());
    }
}

fn write_text(text: &mut String, name: &str, value: &str) {
    let value = value.replace('\\', r"\\").replace(']', r"\]");
    // A line that starts with a bracket could be taken for the next game.
    let value = value
        .lines()
        .map(|line| line.replace(char::is_control, " "))
        .collect::<Vec<_>>();
    let lines =
        value
            .iter()
            .enumerate()
            .map(|(number, line)| match number > 0 && line.contains('(') {
                true => line.replacen('(', r"\(", 1),
                false => line.clone(),
            });
    let _ = write!(text, "{name}[{}]", lines.collect::<Vec<_>>().join("\n"));
}

fn write_note(text: &mut String, side: Color, mut note: Note) {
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
