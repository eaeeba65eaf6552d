//! Forced wipe-outs: lines in which one side takes the other's last disc, whatever that side plays.
//!
//! The evaluation learns from games that are played to a full board, in which having few discs is
//! good, so it does not see wipe-outs coming. This search needs no evaluation and prunes nothing.
//! It is cheap, because nearly any reply refutes an attempt.

use std::cmp::Reverse;

use crate::board::kernel::Kernel;
use crate::board::{Bitboard, Discs, Move, Square, Squares};
use crate::eval::Evaluation;
use crate::search::root::moves::ForcedResult;
use crate::search::searcher::Searcher;

/// No move turns more discs than this.
const MAX_FLIPS: u32 = 19;
/// A move is known to lose if it allows a wipe-out at most this many plies after it.
const LOSING_PLIES: u32 = 3;

pub(crate) struct WipeoutSearch<K> {
    kernel: K,
    pub nodes: u64,
    /// Whether a line may have passes in it.
    passes: bool,
}

impl<K: Kernel> WipeoutSearch<K> {
    pub fn new(kernel: K) -> Self {
        Self {
            kernel,
            nodes: 0,
            passes: true,
        }
    }

    /// A move by which the side to move takes the last disc with at most `plies` discs played.
    fn winning_move(&mut self, discs: Discs, plies: u32) -> Option<Move> {
        let kernel = self.kernel;
        kernel.enter(
            #[inline(always)]
            move || {
                self.nodes += 1;
                let too_many = discs.opp.count_ones() > plies * MAX_FLIPS;
                if too_many || discs.opp & Bitboard::CORNERS.bits() != 0 {
                    return None;
                }
                let moves = kernel.moves(discs);
                if moves == 0 {
                    let can_reply = self.passes && kernel.moves(discs.passed()) != 0;
                    return (can_reply && self.is_wiped_out(discs.passed(), plies))
                        .then_some(Move::Pass);
                }
                for square in Squares(moves) {
                    let child = discs.play(kernel, square);
                    if child.own == 0 || (plies > 1 && self.is_wiped_out(child, plies - 1)) {
                        return Some(square.into());
                    }
                }
                None
            },
        )
    }

    /// Whether the side to move has lost its last disc, or will with at most `plies` discs played.
    fn is_wiped_out(&mut self, discs: Discs, plies: u32) -> bool {
        let kernel = self.kernel;
        kernel.enter(
            #[inline(always)]
            move || {
                self.nodes += 1;
                if discs.own == 0 || plies == 0 {
                    return discs.own == 0;
                }
                let moves = kernel.moves(discs);
                if moves == 0 {
                    return self.passes
                        && kernel.moves(discs.passed()) != 0
                        && self.winning_move(discs.passed(), plies).is_some();
                }
                for square in Squares(moves) {
                    if self
                        .winning_move(discs.play(kernel, square), plies - 1)
                        .is_none()
                    {
                        return false;
                    }
                }
                true
            },
        )
    }

    /// Finds whether the move that led to `child` forces or allows a wipe-out within `plies` plies,
    /// counting the move itself.
    pub fn forced_result(&mut self, child: Discs, plies: u32) -> ForcedResult {
        let Some(after) = plies.checked_sub(1) else {
            return ForcedResult::Open;
        };
        if self.is_wiped_out(child, after) {
            self.passes = false;
            let direct = (0..=after).find(|&plies| self.is_wiped_out(child, plies));
            self.passes = true;
            let soonest =
                direct.or_else(|| (0..after).find(|&plies| self.is_wiped_out(child, plies)));
            return ForcedResult::Wins {
                is_direct: direct.is_some(),
                plies: Reverse(soonest.unwrap_or(after)),
            };
        }
        let mut lengths = 1..=after.min(LOSING_PLIES);
        let soonest = lengths.find(|&plies| self.winning_move(child, plies).is_some());
        soonest.map_or(ForcedResult::Open, ForcedResult::Loses)
    }

    /// Appends the play from a board on which one side can force a wipe-out within `plies` discs: the
    /// quickest attack against the longest defence.
    pub fn line(&mut self, mut discs: Discs, mut attacks: bool, plies: u32, line: &mut Vec<Move>) {
        while discs.own != 0 {
            let kernel = self.kernel;
            let resistance = |wipeouts: &mut Self, square: Square| {
                let child = discs.play(kernel, square);
                (1..=plies).find(|&plies| wipeouts.winning_move(child, plies).is_some())
            };
            let mv = match attacks {
                true => (1..=plies).find_map(|plies| self.winning_move(discs, plies)),
                false => Squares(kernel.moves(discs))
                    .max_by_key(|&square| resistance(self, square))
                    .map_or(Some(Move::Pass), |square| Some(square.into())),
            };
            let Some(mv) = mv else { return };
            line.push(mv);
            discs = mv
                .square()
                .map_or(discs.passed(), |square| discs.play(kernel, square));
            attacks = !attacks;
        }
    }
}

impl<K: Kernel, E: Evaluation> Searcher<'_, K, E> {
    #[inline(always)]
    pub fn is_nearly_wiped_out(&self, discs: u64) -> bool {
        discs.count_ones() as i32 <= self.context.tuning.wipe_out_discs()
    }

    /// Whether the side to move has a short forced wipe-out. Inside the tree, this is checked only
    /// where the opponent is down to a few discs.
    #[inline(always)]
    pub fn sees_wipe_out(&mut self, discs: Discs, depth: u32) -> bool {
        if !self.is_nearly_wiped_out(discs.opp) {
            return false;
        }
        let mut wipeouts = WipeoutSearch::new(self.context.kernel);
        let found = wipeouts
            .winning_move(discs, if depth < 3 { 1 } else { 3 })
            .is_some();
        self.nodes += wipeouts.nodes - 1;
        found
    }
}
