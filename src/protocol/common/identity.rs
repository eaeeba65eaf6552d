//! What an engine calls itself.

use crate::engine::Engine;

/// The name under which an engine introduces itself: ours, or that of the user's own player.
pub(crate) fn program_name(engine: &Engine) -> String {
    match engine.level() {
        Some(_) => env!("CARGO_PKG_NAME").into(),
        None => one_word_name(engine),
    }
}

/// The player's name as one word, which no dialect can take for more than a name.
pub(crate) fn one_word_name(engine: &Engine) -> String {
    let breaks = |c: char| c.is_whitespace() || c.is_control();
    engine.player_name().trim().replace(breaks, "_")
}
