//! The state that threads share while they search the moves of one node.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex};

use crate::board::Discs;
use crate::search::ordering::move_list::Candidate;
use crate::search::window::{Best, NodeType, Window};

/// The kind of search to run on each of a node's moves.
#[derive(Clone, Copy)]
pub(crate) enum Task {
    /// A full-width search to this depth.
    FullWidth(u32),
    /// A selective search to this depth.
    Selective(u32, NodeType),
    /// A solve with this many empty squares.
    Endgame(u32, NodeType),
    Root,
    /// A test of a root move against the value that it is expected to face. It ranks nothing.
    RootGuess,
}

/// A node whose moves are being shared out.
pub(crate) struct SplitPoint {
    /// The split point whose move the owner was searching.
    pub parent: Option<Arc<SplitPoint>>,
    pub discs: Discs,
    pub task: Task,
    pub window: Window,
    pub moves: Vec<Candidate>,
    /// The moves that were searched before these.
    pub searched: u32,
    /// How much work each move is likely to be, less the risk that it is wasted.
    pub size: i32,
    /// The plies that are taken off its priority, because it is a speculation or lies below some.
    pub penalty: i32,
    pub max_helpers: usize,
    pub next: AtomicUsize,
    pub helpers: AtomicUsize,
    pub best: Mutex<Best>,
    pub refuted: AtomicBool,
}

impl SplitPoint {
    fn ancestry(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |split| split.parent.as_deref())
    }

    /// Whether a cut-off here or nearer the root has made this work useless.
    pub fn cutoff_occurred(&self) -> bool {
        self.ancestry().any(|split| split.refuted.load(SeqCst))
    }

    pub fn is_below(&self, other: &Self) -> bool {
        self.ancestry().any(|split| std::ptr::eq(split, other))
    }

    pub fn has_no_helpers(&self) -> bool {
        self.helpers.load(SeqCst) == 0
    }

    /// How useful another helper would be here, or `None` if there is no move or no room for one.
    pub fn priority(&self) -> Option<i32> {
        let open = self.next.load(Relaxed) < self.moves.len()
            && self.helpers.load(Relaxed) < self.max_helpers;
        (open && !self.cutoff_occurred()).then_some(self.size - self.penalty)
    }
}
