//! The book of a training folder, which is text so that it can be built in.

use super::folder::{Folder, invalid};
use super::{Progress, TrainError};
use crate::book::text::{self, HEADER, MAKER};
use crate::bookmaking::{Grower, Searched};
use crate::player::Settings;
use crate::search::Stop;

pub(crate) const BOOK_FILE: &str = "book.txt";

/// Positions between saves.
const SAVE_EVERY: usize = 20;

/// Extends the folder's book to `positions`, searching each at `level`.
pub(crate) fn build_book(
    folder: &Folder,
    positions: usize,
    level: u8,
    settings: &Settings,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<(), TrainError> {
    let path = folder.file(BOOK_FILE);
    let maker = format!(
        "{MAKER}{level}, weights {:08x}",
        settings.weights.checksum()
    );
    let mut text = folder
        .read_text(BOOK_FILE)?
        .unwrap_or_else(|| format!("{HEADER}\n{maker}"));
    let mut book = text::read(&text)
        .map_err(|flaw| invalid(&path, flaw.to_string().trim_start_matches([',', ':', ' '])))?;
    if let Some(other) = text
        .lines()
        .map(str::trim)
        .find(|line| line.starts_with(MAKER) && *line != maker)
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
    // One position at a time, so that any run to this size ends in the same book.
    let grower = Grower {
        level,
        settings: settings.clone(),
        wave: 1,
    };
    while let size = book.positions().count()
        && size < positions
        && let next @ [_, ..] = &grower.frontier(&book, grower.wave, u32::MAX, 0)[..]
    {
        for Searched { game, choices } in grower.score(&mut book, next, &Stop::default()) {
            text += &format!("{}\n", text::line(&game, &choices));
        }
        book.back_up();
        if (size + 1) % SAVE_EVERY == 0 {
            folder.write(BOOK_FILE, text.as_bytes())?;
        }
        progress(Progress::step("book", size + 1, positions));
    }
    folder.write(BOOK_FILE, text.as_bytes())
}
