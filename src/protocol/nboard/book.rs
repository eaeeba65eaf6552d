//! The `book` lines of a hint, and `learn`.

use crate::book::build::DEFAULT_LEVEL;
use crate::book::{Book, BookError};
use crate::engine::book_search::BookSearcher;
use crate::engine::{Engine, Settings};
use crate::notation::Record;
use crate::notation::formats::ggf::spell;
use crate::protocol::io::Outbox;
use crate::util::random::derive_seed;

/// Adds a line for each of the best scored moves in the book that the engine plays from.
pub(super) fn say_moves(engine: &Engine, count: usize, out: &mut Outbox) -> Result<(), BookError> {
    let Some(book) = engine
        .level()
        .and_then(|level| engine.settings().book_for(level))
    else {
        return Ok(());
    };
    for known in book.moves(engine.game().position())?.iter().take(count) {
        if let Some(score) = known.score {
            writeln!(out, "book {} {score:.2} {} 0", spell(known.mv), known.games);
        }
    }
    Ok(())
}

/// Adds the game to the user's own book, if there is one. `sent` is the record that the GUI last sent,
/// which names the players, and has the result unless moves have been played since.
pub(super) fn learn(engine: &mut Engine, sent: &Record) -> Result<(), BookError> {
    let settings = engine.settings().clone();
    let Some(path) = settings.own_book.as_ref().and_then(Book::path) else {
        return Ok(());
    };
    let record = match sent.game == *engine.game() {
        true => sent.clone(),
        false => Record {
            event: sent.event.clone(),
            date: sent.date.clone(),
            ..Record::new(&sent.black, &sent.white, engine.game().clone())
        },
    };
    BookSearcher::new(DEFAULT_LEVEL, &settings).learn(path, &record)?;
    let own_book = Some(Book::open(path)?);
    // `configure` reseeds the player, so with the same seed every game would open alike.
    let seed = derive_seed(settings.seed, 0);
    // The settings were valid, and a book cannot make them otherwise.
    let _ = engine.configure(Settings {
        own_book,
        seed,
        ..settings
    });
    Ok(())
}
