//! Seeded tests over many made-up files.

use reversi::{Bitboard, Color, Format, Game, Position, Record, Square, Termination};

use crate::common::WIPE;
use crate::mutate::Mutator;
use crate::{SAMPLES, read, records, wthor};

const NAMES: [&str; 9] = [
    "",
    "hard",
    "Zoë 将",
    r#"a"]b\"#,
    "(;GM[2];)",
    "100%5D",
    "{x} [y] ; *",
    "-",
    r#"\"] [Z \""#,
];

fn random_start(chance: &mut Mutator) -> Position {
    let mut discs = |density: usize| -> Bitboard {
        Square::all()
            .filter(|_| chance.below(8) < density)
            .collect()
    };
    let (black, white) = (discs(2), discs(3));
    let start = Position::START;
    let (black, white) = match chance.below(8) {
        0..4 => return start,
        4 => (start.squares(Color::White), start.squares(Color::Black)),
        5 => (Bitboard::EMPTY, Bitboard::EMPTY),
        _ => (black, white & !black),
    };
    Position::new(black, white, [Color::Black, Color::White][chance.below(2)]).unwrap()
}

fn random_record(chance: &mut Mutator) -> Record {
    let mut game = Game::from_position(random_start(chance));
    for _ in 0..chance.below(120) {
        let position = game.position();
        let mover = if position.must_pass() {
            !position.turn()
        } else {
            position.turn()
        };
        let moves: Vec<_> = position.with_turn(mover).legal_moves().iter().collect();
        if !moves.is_empty() {
            game.play(moves[chance.below(moves.len())].into()).unwrap();
        }
    }
    let mut name = || NAMES[chance.below(NAMES.len())];
    let mut record = Record::new(name(), name(), game);
    record.event = Some(name().to_owned()).filter(|event| event.len() > 1);
    record.date = Some("2024".into()).filter(|_| chance.below(2) == 0);
    use Termination::{Crash, Illegal, Resign, Timeout};
    if let Some(&forfeit) = [Timeout, Crash, Illegal, Resign].get(chance.below(12)) {
        record = record.forfeited([Color::Black, Color::White][chance.below(2)], forfeit);
    }
    if record.termination != Termination::Normal && chance.below(2) == 0 {
        record.margin = Some(chance.below(130) as i32 - 64).filter(|&margin| margin <= 64);
    }
    record
}

#[test]
fn every_format_reads_back_what_it_wrote() {
    let mut chance = Mutator::new(1);
    let written: Vec<_> = (0..1500).map(|_| random_record(&mut chance)).collect();
    for format in [
        Format::Jsonl,
        Format::Ggf,
        Format::Sgf,
        Format::Pgn,
        Format::Text,
    ] {
        let file: String = written
            .iter()
            .map(|record| record.to_text(format))
            .collect();
        let read_back = records(file);
        assert_eq!(read_back.len(), written.len(), "{format:?}");
        for (read_back, written) in read_back.iter().zip(&written) {
            let moves_alone = Record::new("", "", written.game.clone());
            let expected = if format == Format::Text {
                &moves_alone
            } else {
                written
            };
            assert_eq!(read_back, expected, "{}", written.to_text(format));
        }
    }
}

/// Whatever comes out of a damaged file is a legal game or a printable message.
fn check(bytes: Vec<u8>) {
    for outcome in read(bytes) {
        match outcome {
            Ok(record) => assert_eq!(records(record.to_text(Format::Jsonl)).len(), 1),
            Err(message) => assert!(!message.contains(char::is_control), "{message:?}"),
        }
    }
}

#[test]
fn cut_and_damaged_files_never_panic_or_hang() {
    let mut chance = Mutator::new(2);
    let database = wthor::database(&[(WIPE, 64), ("f5d6", 30)]);
    for sample in SAMPLES
        .map(str::as_bytes)
        .into_iter()
        .chain([&database[..]])
    {
        (0..sample.len()).for_each(|length| check(sample[..length].to_vec()));
        (0..4000).for_each(|_| check(chance.damage(sample)));
    }
}
