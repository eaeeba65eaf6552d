//! The table in which the console shows its searches.

use std::time::Duration;

use crate::board::{Color, Move, Score};
use crate::engine::{Engine, EngineError};
use crate::protocol::common::precision;
use crate::search::{Choice, Limits};

pub(super) const HEADER: &str =
    " depth|score|       time   |  nodes (N)  |   N/s    | principal variation";
pub(super) const RULE: &str =
    "------+-----+--------------+-------------+----------+----------------------";
/// The columns that come before the line of play.
const FIGURES_WIDTH: usize = 53;
/// Up to this depth, Edax shows a midgame search without a percentage.
const MAX_PLAIN_DEPTH: u32 = 10;

/// The best moves, with the scores in discs that the table needs.
pub(super) fn hint_in_discs(
    engine: &mut Engine,
    count: usize,
    limits: &Limits,
) -> Result<Vec<Choice>, EngineError> {
    match engine.level() {
        Some(level) if !level.is_trained() => {
            engine.hint_by(level.judge(), count, limits, &mut |_| {})
        }
        _ => engine.hint(count, limits, &mut |_| {}),
    }
}

/// A search's result as a row of `width` columns. `turn` is the side that plays the move.
pub(super) fn search_row(choice: &Choice, turn: Color, time: Duration, width: usize) -> String {
    let is_plain = choice.selectivity.is_none() && choice.depth <= MAX_PLAIN_DEPTH;
    let depth = match precision(choice) {
        percent if percent == 100 || is_plain => format!("   {:2} ", choice.depth),
        percent => format!("{:2}@{percent}%", choice.depth),
    };
    // Clients find the move by counting words, so the nodes are always there.
    let nodes = choice.nodes.max(1);
    let speed = speed(nodes, time).map_or(String::new(), |speed| speed.to_string());
    let line = line(&choice.pv, turn, width.saturating_sub(FIGURES_WIDTH));
    let (score, time) = (whole_discs(choice), clock(time));
    format!("{depth}  {score:+03} {time:>15} {nodes:13} {speed:>10} {line}")
}

/// A book's move as a row. It has exactly three words, which is how a client recognises it.
pub(super) fn book_row(choice: &Choice, turn: Color, width: usize) -> String {
    let line = line(&[choice.mv], turn, width.saturating_sub(FIGURES_WIDTH + 2));
    format!("book    {:+}{:42}{line}", whole_discs(choice), "")
}

pub(super) fn whole_discs(choice: &Choice) -> i32 {
    choice.score.and_then(Score::discs).unwrap_or(0.0).round() as i32
}

/// The nodes a second, unless the search took less than a millisecond.
pub(super) fn speed(nodes: u64, time: Duration) -> Option<u128> {
    (1000 * u128::from(nodes)).checked_div(time.as_millis())
}

/// As many moves as fit, padded to the width. Black's are in lower case, and White's in upper case.
fn line(moves: &[Move], turn: Color, width: usize) -> String {
    let room = (width / 3).max(1);
    let cased = |(ply, &mv): (usize, &Move)| match (ply + turn as usize) % 2 {
        0 => spell(mv).to_ascii_lowercase(),
        _ => spell(mv),
    };
    let moves: Vec<_> = moves.iter().take(room).enumerate().map(cased).collect();
    format!("{:1$}", moves.join(" "), 3 * room - 1)
}

/// Edax 4.6 writes a pass as `PA`, but its clients were written for the `PS` of earlier versions.
pub(super) fn spell(mv: Move) -> String {
    let name = mv.square().map_or("ps".into(), |square| square.to_string());
    name.to_ascii_uppercase()
}

/// A time as `[HOURS:]MINUTES:SECONDS.MILLISECONDS`.
pub(super) fn clock(time: Duration) -> String {
    let (seconds, millis) = (time.as_secs(), time.subsec_millis());
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes:2}:{seconds:02}.{millis:03}"),
        (hours, minutes, seconds) => format!("{hours:2}:{minutes:02}:{seconds:02}.{millis:03}"),
    }
}
