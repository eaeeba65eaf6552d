//! The list from which a node takes its moves in order of priority.

use arrayvec::ArrayVec;

use crate::board::kernel::{Child, Kernel};
use crate::board::{Discs, Square, Squares};
use crate::eval::Uncertainty;

#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub flips: u64,
    /// Higher is searched sooner.
    pub priority: i32,
    /// The mover's static value after it, where the search has looked.
    pub value: i16,
    pub uncertainty: Uncertainty,
    pub square: Square,
}

impl Candidate {
    #[inline(always)]
    pub fn new(square: Square, flips: u64, priority: i32) -> Self {
        Self {
            flips,
            priority,
            value: 0,
            uncertainty: Uncertainty::default(),
            square,
        }
    }

    #[inline(always)]
    pub fn child(&self, kernel: impl Kernel, parent: Discs) -> Child {
        let discs = parent.after(self.square, self.flips);
        let (bit, replies) = (self.square.bit(), kernel.moves(discs));
        Child {
            bit,
            discs,
            replies,
        }
    }
}

pub(crate) struct MoveList(ArrayVec<Candidate, 64>);

impl MoveList {
    #[inline(always)]
    pub fn new() -> Self {
        Self(ArrayVec::new())
    }

    #[inline(always)]
    pub fn fill(&mut self, kernel: impl Kernel, discs: Discs, moves: u64) {
        for square in Squares(moves) {
            self.push(square, kernel.flips(discs, square), 0);
        }
    }

    #[inline(always)]
    pub fn push(&mut self, square: Square, flips: u64, priority: i32) {
        self.add(Candidate::new(square, flips, priority));
    }

    #[inline(always)]
    pub fn add(&mut self, candidate: Candidate) {
        self.0.push(candidate);
    }

    #[inline(always)]
    pub fn take_any(&mut self) -> Option<Candidate> {
        self.0.pop()
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub fn candidates(&mut self) -> &mut [Candidate] {
        &mut self.0
    }

    #[inline(always)]
    pub fn remove(&mut self, index: usize) -> Candidate {
        self.0.swap_remove(index)
    }

    /// Gives the move on this square the highest priority.
    #[inline(always)]
    pub fn promote(&mut self, square: Option<Square>) {
        if let Some(square) = square
            && let Some(candidate) = self.0.iter_mut().find(|it| it.square == square)
        {
            candidate.priority = i32::MAX >> 6;
        }
    }

    /// Most nodes need only their first move, so a full sort would be wasted.
    #[inline(always)]
    pub fn take_best(&mut self) -> Option<Candidate> {
        let mut top = i32::MIN;
        for (index, candidate) in (0..).zip(&self.0) {
            top = top.max(candidate.priority << 6 | index);
        }
        self.0.swap_pop(top as usize % 64)
    }

    pub fn sorted(&mut self) -> &[Candidate] {
        self.0.sort_unstable_by_key(|candidate| -candidate.priority);
        &self.0
    }
}
