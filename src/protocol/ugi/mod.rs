//! The Universal Game Interface: UCI for any game, as cutegames speaks it.

pub(super) mod command;
pub(super) mod server;

use crate::board::Move;

/// A pass has no fixed spelling. This is UCI's for a null move.
const PASS: &str = "0000";

pub(crate) fn spell(mv: Move) -> String {
    mv.square().map_or(PASS.into(), |square| square.to_string())
}

/// A move in any of its spellings, as [`Move`] reads it.
pub(crate) fn respell(word: &str) -> &str {
    if word == PASS { "pass" } else { word }
}
