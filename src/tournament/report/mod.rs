//! Shows the results of a match, as text and as an HTML page.

#[cfg(feature = "cli")]
pub(super) mod chart;
#[cfg(feature = "cli")]
pub(super) mod game_list;
#[cfg(feature = "cli")]
pub(super) mod live;
#[cfg(feature = "cli")]
pub(super) mod page;
mod standings;
pub(crate) mod text;
