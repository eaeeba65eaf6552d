//! The book of a training folder, which is text so that it can be built in.

use super::folder::{Folder, invalid};
use super::{Progress, TrainError};
use crate::book::formats::text;
use crate::book::formats::text::{HEADER, PROVENANCE_PREFIX};
use crate::engine::Settings;
use crate::engine::book_search::BookSearcher;
use crate::eval::Weights;
use crate::search::Stop;

pub(crate) const BOOK_FILE: &str = "book.txt";

/// Positions between saves.
const SAVE_EVERY: usize = 20;
/// The checksums of the weights that earlier releases had built in. A book that was begun with them
/// goes on with today's, since the same command must still extend it.
const FORMER_BUILT_IN_WEIGHTS: [u32; 2] = [0xdd06_cbf1, 0x0e56_d78b];

/// Extends the folder's book to `positions`, searching each at `level`.
pub(crate) fn build_book(
    folder: &Folder,
    positions: usize,
    level: u8,
    settings: &Settings,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<(), TrainError> {
    let path = folder.file(BOOK_FILE);
    let provenance_with =
        |checksum: u32| format!("{PROVENANCE_PREFIX}{level}, weights {checksum:08x}");
    let provenance = provenance_with(settings.weights.checksum());
    let mut text = folder
        .read_text(BOOK_FILE)?
        .unwrap_or_else(|| format!("{HEADER}\n{provenance}"));
    let mut book = text::read_at_level(&text, level)
        .map_err(|flaw| invalid(&path, flaw.to_string().trim_start_matches([',', ':', ' '])))?;
    text = format!("{}\n", text.trim_end());
    let latest_provenance = text
        .lines()
        .map(str::trim)
        .rfind(|line| line.starts_with(PROVENANCE_PREFIX));
    if let Some(other) = latest_provenance.filter(|&other| other != provenance) {
        let is_upgrade = settings.weights.checksum() == Weights::default().checksum()
            && FORMER_BUILT_IN_WEIGHTS
                .iter()
                .any(|&former| other == provenance_with(former));
        if !is_upgrade {
            let cause = format!(
                "this book was begun with{}, not{}",
                &other[1..],
                &provenance[1..]
            );
            return Err(invalid(&path, cause));
        }
        text += &format!("{provenance}\n");
    }
    let searcher = BookSearcher::new(level, settings);
    // One position at a time, so that any run to this size ends in the same book.
    while let size = book.positions().count()
        && size < positions
        && let next @ [_, ..] = &searcher.frontier(&book, 1, u32::MAX, 0)[..]
    {
        for searched in searcher.score(&mut book, next, &Stop::default()) {
            text += &format!(
                "{}\n",
                text::writer::line(&searched.game, &searched.choices)
            );
        }
        book.back_up();
        if (size + 1) % SAVE_EVERY == 0 {
            folder.write(BOOK_FILE, text.as_bytes())?;
        }
        progress(Progress::step("book", size + 1, positions));
    }
    folder.write(BOOK_FILE, text.as_bytes())
}
