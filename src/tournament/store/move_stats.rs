//! What a player's moves took, summed from the notes on them.

use std::ops::AddAssign;
use std::time::Duration;

use serde::Serialize;

use crate::notation::Record;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MoveTotals {
    moves: u64,
    time: Duration,
    longest: Duration,
    /// The sum of the reported depths, and how many were reported.
    depths: [u64; 2],
    nodes: f64,
    /// The time of the moves whose nodes were reported.
    time_with_nodes: Duration,
}

/// The averages that a summary shows.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct MoveStats {
    pub moves: u64,
    pub ms_per_move: f64,
    pub longest_ms: f64,
    pub mean_depth: Option<f64>,
    pub nodes_per_second: Option<f64>,
}

impl MoveTotals {
    /// Sums Black's and White's moves, if the game has notes.
    pub fn of(record: &Record) -> Option<[Self; 2]> {
        let mut move_totals = [Self::default(); 2];
        for (note, ply) in record.notes.as_ref()?.iter().zip(record.game.plies()) {
            let Some(time) = note.time else { continue };
            move_totals[ply.before.turn() as usize] += Self {
                moves: 1,
                time,
                longest: time,
                depths: note.depth.map_or([0, 0], |depth| [depth.into(), 1]),
                nodes: note.nodes.unwrap_or(0) as f64,
                time_with_nodes: note.nodes.map_or(Duration::ZERO, |_| time),
            };
        }
        Some(move_totals)
    }

    pub fn stats(&self) -> Option<MoveStats> {
        let millis = |time: Duration| time.as_micros() as f64 / 1e3;
        let ratio = |sum: f64, count: f64| (count > 0.0).then(|| sum / count);
        Some(MoveStats {
            moves: self.moves,
            ms_per_move: ratio(millis(self.time), self.moves as f64)?,
            longest_ms: millis(self.longest),
            mean_depth: ratio(self.depths[0] as f64, self.depths[1] as f64),
            nodes_per_second: ratio(self.nodes, self.time_with_nodes.as_secs_f64()),
        })
    }
}

impl AddAssign for MoveTotals {
    fn add_assign(&mut self, other: Self) {
        self.moves += other.moves;
        self.time = self.time.saturating_add(other.time);
        self.longest = self.longest.max(other.longest);
        self.depths = [0, 1].map(|n| self.depths[n] + other.depths[n]);
        self.nodes += other.nodes;
        self.time_with_nodes = self.time_with_nodes.saturating_add(other.time_with_nodes);
    }
}
