//! The `book` lines of a hint, and `learn`.

use crate::book::{Book, BookError};
use crate::bookmaking::{Desk, Grower};
use crate::engine::Engine;
use crate::notation::Record;
use crate::notation::ggf::spell;
use crate::player::Settings;
use crate::protocol::outbox::Outbox;
use crate::random::derive_seed;

/// The GUI waits for `learned`, and at this level a game takes about a second.
const LEARNING_LEVEL: u8 = 16;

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
            out.say(format_args!(
                "book {} {score:.2} {} 0",
                spell(known.mv),
                known.games
            ));
        }
    }
    Ok(())
}

/// Adds the game to the user's own book, if there is one.
pub(super) fn learn(engine: &mut Engine) -> Result<(), BookError> {
    let settings = engine.settings().clone();
    let Some(path) = settings.own_book.as_ref().and_then(Book::path) else {
        return Ok(());
    };
    let record = Record::new("", "", engine.game().clone());
    Desk::take(path)?.learn(&record, &Grower::new(LEARNING_LEVEL, &settings))?;
    let own_book = Some(Book::open(path)?);
    // Chance starts again from the seed, so with the same one every game would open alike.
    let seed = derive_seed(settings.seed, 0);
    // The settings were valid, and a book cannot make them otherwise.
    let _ = engine.configure(Settings {
        own_book,
        seed,
        ..settings
    });
    Ok(())
}
