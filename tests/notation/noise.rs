//! Random games, written as carelessly as people write them.

use std::io::Cursor;

use encoding_rs::{SHIFT_JIS, UTF_8};
use reversi::{Game, Move, Reader};

use crate::mutate::Mutator;

const HEADS: [&str; 9] = [
    "",
    "",
    "Games\n--------\n",
    "Zugfolge: ",
    "棋譜：",
    "Ann vs Bob\n",
    "Black: Ann\nWhite: Bob\n\n",
    "[Black “Ann”]\n",
    "[Event \"Club\"]\n\n",
];
/// What may stand between two moves with no loss.
const HARMLESS: [&str; 16] = [
    "",
    " ",
    " ",
    ", ",
    "\n",
    "\r\n",
    " → ",
    "-",
    " – ",
    "\t",
    "! ",
    " {good} ",
    " {so\nso} ",
    " # hm\n",
    " +2.5 ",
    "\u{3000}",
];
const HARMFUL: [&str; 12] = [
    " and then ",
    " # ",
    " ; ",
    " // ",
    " (",
    ") ",
    " {",
    "5",
    "x",
    "\n\nGame 2\n",
    " 33-31\n",
    "\nthen ",
];

fn pick<T: Copy>(chance: &mut Mutator, items: &[T]) -> T {
    items[chance.below(items.len())]
}

fn random_game(chance: &mut Mutator) -> Game {
    let mut game = Game::new();
    for _ in 0..2 + chance.below(70) {
        let position = game.position();
        let moves: Vec<_> = position
            .play(Move::Pass)
            .unwrap_or(position)
            .legal_moves()
            .iter()
            .collect();
        if !moves.is_empty() {
            game.play(pick(chance, &moves).into()).unwrap();
        }
    }
    game
}

fn noisy(game: &Game, chance: &mut Mutator, is_harmful: bool) -> Vec<u8> {
    let mut text = pick(chance, &HEADS).to_owned();
    let gaps = [pick(chance, &HARMLESS), pick(chance, &HARMLESS)];
    let (numbered, style) = (chance.below(3), chance.below(4));
    let harmed = is_harmful.then(|| chance.below(game.squares().count()));
    for (number, square) in game.squares().enumerate() {
        if numbered > 0 && number % numbered == 0 {
            text += &format!(" {}. ", number / numbered + 1);
        }
        text.extend(square.to_string().chars().map(|c| match style {
            0 => c.to_ascii_uppercase(),
            1 => char::from_u32(c as u32 + 0xfee0).unwrap(),
            _ => c,
        }));
        text += if harmed == Some(number) {
            pick(chance, &HARMFUL)
        } else {
            pick(chance, &gaps)
        };
    }
    match pick(chance, &[UTF_8, UTF_8, SHIFT_JIS]).encode(&text) {
        (bytes, _, false) => bytes.into_owned(),
        _ => text.into_bytes(),
    }
}

/// The games' moves, and whether the reader said anything.
fn outcome(bytes: &[u8]) -> (Vec<String>, bool) {
    let mut reader = Reader::new("f", Cursor::new(bytes.to_vec())).unwrap();
    let (mut games, mut spoke) = (Vec::new(), false);
    loop {
        let next = reader.next();
        spoke |= !reader.warnings().is_empty() || matches!(next, Some(Err(_)));
        match next {
            Some(record) => games.extend(record.map(|record| record.game.transcript())),
            None => return (games, spoke),
        }
    }
}

#[test]
fn the_reader_gives_the_same_game_or_says_something() {
    let (mut chance, mut missed, mut silent) = (Mutator::new(12), Vec::new(), Vec::new());
    for round in 0..6000 {
        let (game, is_harmful) = (random_game(&mut chance), round % 2 == 1);
        let bytes = noisy(&game, &mut chance, is_harmful);
        let (games, spoke) = outcome(&bytes);
        let is_same = games == [game.transcript()];
        // A title or a result rightly ends a game, if the rest can be a game of its own.
        let ends_game = |end: &[u8]| bytes.windows(end.len()).any(|it| it == end);
        let is_cut_in_two =
            games.concat() == game.transcript() && (ends_game(b"Game 2") || ends_game(b"33-31"));
        if !is_same && !is_cut_in_two && !spoke {
            silent.push((String::from_utf8_lossy(&bytes).into_owned(), games.clone()));
        }
        // The detector may take Shift-JIS with no words for another encoding, and a warning names it.
        if !is_harmful && !is_same && str::from_utf8(&bytes).is_ok() {
            missed.push(String::from_utf8_lossy(&bytes).into_owned());
        }
    }
    assert!(silent.is_empty(), "{silent:#?}");
    // A short game whose later lines could each open one is rightly in doubt.
    assert!(missed.len() < 15, "{missed:#?}");
}
