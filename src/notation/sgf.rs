//! SGF, as Quarry and GoGui write it for Othello.

use std::fmt::Write;

use super::ggf::check_size;
use super::record::{FORFEIT_MARGIN, parse_margin, replay};
use super::tree::{Tree, letter, mover, write_refinements};
use super::{Problem, Record, Termination};
use crate::board::{Bitboard, Color, Move, Position, Square};
use crate::game::Game;

/// The symmetry that mirrors the rows.
const UPSIDE_DOWN: usize = 2;
/// Our name in `AP`, which tells a start that really is upside down from one of GoGui's.
const APPLICATION: &str = "reversi:";

pub(super) fn record(tree: &Tree) -> Result<Record, Problem> {
    check_game(tree)?;
    let (start, symmetry) = read_start(tree)?;
    let mut game = Game::from_position(start);
    for (number, (side, value)) in (1..).zip(tree.moves()) {
        let mv = match value.trim().to_ascii_lowercase().as_str() {
            "" | "tt" | "pass" | "pa" | "ps" | "--" => Move::Pass,
            point => {
                let square = parse_point(point).map_err(|problem| problem.at_move(number))?;
                square.transformed(symmetry).into()
            }
        };
        replay(&mut game, number, Some(side), mv)?;
    }
    let text = |name| tree.get(name).map(str::to_owned);
    let record = Record {
        black: text("PB").unwrap_or_default(),
        white: text("PW").unwrap_or_default(),
        event: text("EV"),
        date: text("DT"),
        game,
        ..Record::default()
    };
    Ok(tree.conclude(record, parse_result(tree.get("RE").unwrap_or("?"))))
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
    let (mut setup, mut moved) = (None, false);
    for (name, value) in tree.properties() {
        moved |= mover(name).is_some();
        if !matches!(name, "AB" | "AW" | "AE") {
            continue;
        }
        if moved {
            return Err(Problem::syntax(
                "discs are set up in the middle of the game",
            ));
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

fn parse_result(text: &str) -> (Termination, Option<i32>) {
    let text = text.to_ascii_lowercase();
    let (winner, how) = text.split_once('+').unwrap_or((&text, ""));
    let Ok(sign) = winner.trim().parse().map(Color::sign) else {
        let drawn = matches!(winner, "0" | "draw");
        return (Termination::Normal, drawn.then_some(0));
    };
    let termination = match how.trim() {
        "r" | "resign" => Termination::Resign,
        "t" | "time" => Termination::Timeout,
        "f" | "forfeit" => Termination::Illegal,
        discs => return (Termination::Normal, parse_margin(discs).map(|n| sign * n)),
    };
    (termination, Some(sign * FORFEIT_MARGIN))
}

/// A record on one line. Passes are left out, since each move names its side.
pub(super) fn write(record: &Record) -> String {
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
            let value = value.replace('\\', r"\\").replace(']', r"\]");
            let _ = write!(text, "{name}[{}]", value.replace(char::is_control, " "));
        }
    }
    write_refinements(&mut text, record, parse_result(&result));
    write_start(&mut text, record.game.start());
    for ply in record.game.plies() {
        if let Move::Place(square) = ply.mv {
            text.extend([';', letter(ply.before.turn())]);
            text.extend(point(square));
        }
    }
    text + ")"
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
    let (Some(winner), Some(margin)) = (record.winner(), record.margin) else {
        return if record.margin.is_some() { "0" } else { "?" }.into();
    };
    let how = match record.termination {
        Termination::Normal | Termination::Unfinished => margin.abs().to_string(),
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
