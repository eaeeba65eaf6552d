//! The levels that play partly by chance: `random`, `easy` and `medium`.

use super::{Fault, Level, Player, Progress, Settings, best_first};
use crate::board::kernel::{Kernel, with_kernel};
use crate::board::{Bitboard, Cpu, Discs, Game, Position, Score, Square, Squares};
use crate::eval::{Classic, Evaluation};
use crate::search::{Choice, Limits};
use crate::util::random::Random;

/// Easy plays at random this many times in ten.
const EASY_RANDOM_TENTHS: usize = 3;
/// Easy's bonus for a corner, in discs flipped.
const EASY_CORNER_PULL: i32 = 2;
/// Medium adds up to this many points to each move, so it can mistake two moves that differ by
/// less than two legal moves' worth, and never overlooks a corner.
const MEDIUM_NOISE: usize = 20;

pub(super) struct CasualPlayer {
    level: Level,
    cpu: Cpu,
    random: Random,
}

impl CasualPlayer {
    pub fn new(level: Level, cpu: Cpu, seed: u64) -> Self {
        let random = Random::new(seed);
        Self { level, cpu, random }
    }

    /// Returns a move's value before any noise, and the number of nodes visited.
    fn value(&self, position: Position, square: Square) -> (i32, u64) {
        match self.level {
            Level::Medium => with_kernel!(self.cpu, |kernel| {
                two_ply_value(kernel, position.discs(), square)
            }),
            Level::Easy => {
                let pull = EASY_CORNER_PULL * i32::from(Bitboard::CORNERS.contains(square));
                (position.flips(square).len() as i32 + pull, 1)
            }
            _ => (0, 0),
        }
    }

    fn scored(&self, square: Square, value: i32, nodes: u64) -> Choice {
        let mut choice = Choice::from(square).with_score(Score::Points(value));
        choice.nodes = nodes;
        choice.depth = match self.level {
            Level::Medium => 2,
            Level::Easy => 1,
            _ => 0,
        };
        choice
    }
}

impl Player for CasualPlayer {
    fn name(&self) -> String {
        self.level.to_string()
    }

    fn new_game(&mut self, seed: u64) -> Result<(), Fault> {
        self.random = Random::new(seed);
        Ok(())
    }

    fn configure(&mut self, settings: &Settings) {
        *self = Self::new(self.level, settings.cpu, settings.seed);
    }

    fn choose(&mut self, game: &Game, _: &Limits) -> Result<Choice, Fault> {
        let position = game.position();
        let mut candidates = position.legal_moves();
        let at_random = match self.level {
            Level::Medium => false,
            Level::Easy => self.random.below(10) < EASY_RANDOM_TENTHS,
            _ => true,
        };
        let mut nodes = 0;
        if !at_random {
            let mut best = i32::MIN;
            for square in position.legal_moves() {
                let (mut value, visited) = self.value(position, square);
                nodes += visited;
                if self.level == Level::Medium {
                    value += self.random.below(MEDIUM_NOISE + 1) as i32;
                }
                if value > best {
                    (best, candidates) = (value, square.into());
                } else if value == best {
                    candidates = candidates | square.into();
                }
            }
        }
        let square = self.random.pick(candidates).ok_or(Fault::Resign)?;
        Ok(self.scored(square, self.value(position, square).0, nodes))
    }

    fn rank(&mut self, game: &Game, count: usize, _: &Limits, _: Progress) -> Vec<Choice> {
        let position = game.position();
        let moves = position.legal_moves().iter();
        let values: Vec<_> = moves.map(|s| (s, self.value(position, s))).collect();
        let nodes = values.iter().map(|(_, (_, nodes))| nodes).sum();
        let choices = values
            .into_iter()
            .map(|(square, (value, _))| self.scored(square, value, nodes));
        best_first(choices.collect(), count)
    }
}

/// A move's value after the best reply, and the positions visited. As in Hard's search, a pass is
/// not a ply: when there is no reply, the second ply is the mover's own.
fn two_ply_value(kernel: impl Kernel, discs: Discs, square: Square) -> (i32, u64) {
    kernel.enter(
        #[inline(always)]
        || {
            let mut board = discs.play(kernel, square);
            let mut sign = -1;
            if kernel.moves(board) == 0 {
                (board, sign) = (board.passed(), 1);
            }
            let replies = kernel.moves(board);
            let mut best = match replies {
                0 => Classic::final_value(board.final_score()),
                _ => i32::MIN,
            };
            for reply in Squares(replies) {
                best = best.max(-Classic.evaluate(kernel, board.play(kernel, reply), &()));
            }
            (sign * best, 1 + u64::from(replies.count_ones()))
        },
    )
}
