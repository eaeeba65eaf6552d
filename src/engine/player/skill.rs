//! `skill-1` to `skill-20`: a ladder for people, in even steps.
//!
//! Each scores the moves as a trained level does, and then adds noise as a person would. A small
//! error is common and a large one rare, and the low levels like to flip many discs.

use super::searching::SearchPlayer;
use super::{Fault, Level, Player, Progress, Settings};
use crate::board::{Game, Position, Score};
use crate::search::{Choice, Limits};
use crate::util::random::Random;

struct SkillParams {
    depth: u8,
    /// The standard deviation of its error in a move's worth, in discs.
    error: f32,
    /// The bonus, in discs, that it gives a move for each disc flipped.
    greed: f32,
}

const fn params(depth: u8, error: f32, greed: f32) -> SkillParams {
    SkillParams {
        depth,
        error,
        greed,
    }
}

/// Chosen by matches, so that each scores about two points in three against the one before.
const SKILL_LEVELS: [SkillParams; Level::MAX_SKILL as usize] = [
    params(1, 120.0, 10.0),
    params(1, 45.0, 4.5),
    params(1, 26.0, 3.0),
    params(1, 17.5, 2.1),
    params(1, 12.5, 1.6),
    params(1, 9.5, 1.2),
    params(1, 7.4, 0.85),
    params(1, 5.7, 0.6),
    params(1, 4.3, 0.4),
    params(2, 5.0, 0.45),
    params(2, 3.7, 0.3),
    params(2, 2.7, 0.2),
    params(2, 1.7, 0.1),
    params(3, 2.3, 0.1),
    params(3, 1.3, 0.0),
    params(4, 1.55, 0.0),
    params(4, 0.7, 0.0),
    params(5, 0.95, 0.0),
    params(6, 0.75, 0.0),
    params(7, 0.5, 0.0),
];

pub(super) struct SkillPlayer {
    skill: u8,
    params: &'static SkillParams,
    /// It runs on one thread: the searches are short, and that way a seed repeats them.
    searcher: SearchPlayer,
    random: Random,
}

impl SkillPlayer {
    pub fn new(skill: u8, settings: &Settings) -> Self {
        let params = &SKILL_LEVELS[usize::from(skill.clamp(1, Level::MAX_SKILL)) - 1];
        Self {
            skill,
            params,
            searcher: SearchPlayer::new(Level::Trained(params.depth), &settings.single_threaded()),
            random: Random::new(settings.seed),
        }
    }

    fn noisy_score(&mut self, position: Position, choice: &Choice) -> f32 {
        // The sum of three uniform draws from -1 to 1 is nearly normal, with a deviation of 1.
        let mut draw = || self.random.below(2001) as f32 / 1000.0 - 1.0;
        let error = (draw() + draw() + draw()) * self.params.error;
        let turned = choice
            .mv
            .square()
            .map_or(0, |square| position.flips(square).len());
        choice.score.map_or(0.0, Score::value) + error + self.params.greed * turned as f32
    }
}

impl Player for SkillPlayer {
    fn name(&self) -> String {
        Level::Skill(self.skill).to_string()
    }

    fn new_game(&mut self, seed: u64) -> Result<(), Fault> {
        self.random = Random::new(seed);
        Ok(())
    }

    fn configure(&mut self, settings: &Settings) {
        self.searcher.configure(&settings.single_threaded());
        self.random = Random::new(settings.seed);
    }

    fn choose(&mut self, game: &Game, limits: &Limits) -> Result<Choice, Fault> {
        // Limits may shorten the search, but neither they nor an earlier hint may deepen it.
        let limits = Limits {
            depth: None,
            infinite: false,
            moves: None,
            ..limits.clone()
        };
        self.searcher.forget();
        let seen = self
            .searcher
            .rank(game, usize::MAX, &limits, &mut |_| {})
            .into_iter();
        let judged = seen.map(|choice| (self.noisy_score(game.position(), &choice), choice));
        let best = judged.max_by(|(a, _), (b, _)| a.total_cmp(b));
        best.map(|(_, choice)| choice).ok_or(Fault::Resign)
    }

    fn rank(
        &mut self,
        game: &Game,
        count: usize,
        limits: &Limits,
        progress: Progress,
    ) -> Vec<Choice> {
        self.searcher.rank(game, count, limits, progress)
    }

    fn forget(&mut self) {
        self.searcher.forget();
    }
}
