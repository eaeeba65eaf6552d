//! Grows the opening book, always by the position that good play is likeliest to reach.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::folder::{Folder, invalid};
use super::{Progress, TrainError};
use crate::game::Game;
use crate::player::book::{Book, HEADER};
use crate::player::{Level, Settings};
use crate::search::Limits;

pub(crate) const BOOK_FILE: &str = "book.txt";

/// The moves that are scored in each position.
const MOVES: usize = 3;
/// One more ply in the book costs as much as giving away this many sixteenths of a disc
/// (Lincke's drop-out expansion).
const PLY_COST: i32 = 10;
/// Positions between saves.
const SAVE_EVERY: usize = 20;

/// Extends the folder's book to `positions`, searching each at `level`.
pub(crate) fn build_book(
    folder: &Folder,
    positions: usize,
    level: Level,
    settings: &Settings,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<(), TrainError> {
    let path = folder.file(BOOK_FILE);
    let maker = format!(
        "# level {level}, weights {:08x}",
        settings.weights.checksum()
    );
    let mut text = folder
        .read_text(BOOK_FILE)?
        .unwrap_or_else(|| format!("{HEADER}\n{maker}"));
    let mut book = Book::parse(&text).map_err(|error| invalid(&path, error))?;
    if let Some(other) = text
        .lines()
        .map(str::trim)
        .find(|line| line.starts_with("# level") && *line != maker)
    {
        return Err(invalid(
            &path,
            format!(
                "this book was begun with{}, not{}",
                &other[1..],
                &maker[1..]
            ),
        ));
    }
    text = format!("{}\n", text.trim_end());
    let mut player = level.player(settings);
    while book.len() < positions
        && let Some(game) = next_position(&book)
    {
        // A fresh table each time, so that a resumed run goes on as an unbroken one would.
        player.new_game(0).map_err(|fault| invalid(&path, fault))?;
        let line = Book::line(
            &game,
            &player.rank(&game, MOVES, &Limits::default(), &mut |_| {}),
        );
        book.add_line(&line)
            .ok_or_else(|| invalid(&path, format!("cannot add {line}")))?;
        text += &format!("{line}\n");
        if book.len() % SAVE_EVERY == 0 {
            folder.write(BOOK_FILE, text.as_bytes())?;
        }
        progress(Progress::step("book", book.len(), positions));
    }
    folder.write(BOOK_FILE, text.as_bytes())
}

/// The cheapest position to reach that the book lacks.
fn next_position(book: &Book) -> Option<Game> {
    let mut games = vec![Game::new()];
    let mut queue = BinaryHeap::from([(Reverse(0), Reverse(0))]);
    let mut seen = HashSet::new();
    while let Some((Reverse(cost), Reverse(index))) = queue.pop() {
        let position = games[index].position();
        if position.legal_moves().is_empty() || !seen.insert(position.discs().canonical()) {
            continue;
        }
        let Some(moves) = book.scores(position) else {
            return Some(games.swap_remove(index));
        };
        let best = moves.iter().map(|&(_, score)| score).max().unwrap_or(0);
        for (square, score) in moves {
            let mut game = games[index].clone();
            game.play(square.into()).ok()?;
            queue.push((
                Reverse(cost + PLY_COST + best - score),
                Reverse(games.len()),
            ));
            games.push(game);
        }
    }
    None
}
