//! `skill-1` to `skill-20`: a ladder for people, in even steps.
//!
//! Each sees the moves as a trained level does, and then misjudges them as a person would. So a
//! small error is common and a large one rare, and the low rungs like to turn many discs.

use super::searching::Searching;
use super::{Fault, Level, Player, Settings};
use crate::board::{Game, Position, Score};
use crate::search::{Choice, Limits};
use crate::util::random::Random;

struct Rung {
    depth: u8,
    /// The standard deviation of its error in a move's worth, in discs.
    error: f32,
    /// What it takes each disc that a move turns to be worth.
    greed: f32,
}

const fn rung(depth: u8, error: f32, greed: f32) -> Rung {
    Rung {
        depth,
        error,
        greed,
    }
}

/// Chosen by matches, so that each scores about two points in three against the one before.
const RUNGS: [Rung; Level::MAX_SKILL as usize] = [
    rung(1, 120.0, 10.0),
    rung(1, 45.0, 4.5),
    rung(1, 26.0, 3.0),
    rung(1, 17.5, 2.1),
    rung(1, 12.5, 1.6),
    rung(1, 9.5, 1.2),
    rung(1, 7.4, 0.85),
    rung(1, 5.7, 0.6),
    rung(1, 4.3, 0.4),
    rung(2, 5.0, 0.45),
    rung(2, 3.7, 0.3),
    rung(2, 2.7, 0.2),
    rung(2, 1.7, 0.1),
    rung(3, 2.3, 0.1),
    rung(3, 1.3, 0.0),
    rung(4, 1.55, 0.0),
    rung(4, 0.7, 0.0),
    rung(5, 0.95, 0.0),
    rung(6, 0.75, 0.0),
    rung(7, 0.5, 0.0),
];

pub(super) struct Skilled {
    skill: u8,
    rung: &'static Rung,
    sight: Searching,
    random: Random,
}

impl Skilled {
    pub fn new(skill: u8, settings: &Settings) -> Self {
        let rung = &RUNGS[usize::from(skill.clamp(1, Level::MAX_SKILL)) - 1];
        Self {
            skill,
            rung,
            sight: Searching::new(Level::Trained(rung.depth), &on_one_thread(settings)),
            random: Random::new(settings.seed),
        }
    }

    fn misjudge(&mut self, position: Position, choice: &Choice) -> f32 {
        // Three even draws from -1 to 1 add up to nearly a normal one, with a deviation of 1.
        let mut draw = || self.random.below(2001) as f32 / 1000.0 - 1.0;
        let error = (draw() + draw() + draw()) * self.rung.error;
        let turned = choice
            .mv
            .square()
            .map_or(0, |square| position.flips(square).len());
        choice.score.map_or(0.0, Score::value) + error + self.rung.greed * turned as f32
    }
}

/// The searches are short, and this way a seed repeats them.
fn on_one_thread(settings: &Settings) -> Settings {
    Settings {
        threads: 1,
        ..settings.clone()
    }
}

impl Player for Skilled {
    fn name(&self) -> String {
        Level::Skill(self.skill).to_string()
    }

    fn new_game(&mut self, seed: u64) -> Result<(), Fault> {
        self.random = Random::new(seed);
        Ok(())
    }

    fn configure(&mut self, settings: &Settings) {
        self.sight.configure(&on_one_thread(settings));
        self.random = Random::new(settings.seed);
    }

    fn choose(&mut self, game: &Game, limits: &Limits) -> Result<Choice, Fault> {
        // Limits may hurry it, but neither they nor a hint before make it see further.
        let limits = Limits {
            depth: None,
            infinite: false,
            moves: None,
            ..limits.clone()
        };
        self.sight.forget();
        let seen = self
            .sight
            .rank(game, usize::MAX, &limits, &mut |_| {})
            .into_iter();
        let judged = seen.map(|choice| (self.misjudge(game.position(), &choice), choice));
        let best = judged.max_by(|(a, _), (b, _)| a.total_cmp(b));
        best.map(|(_, choice)| choice).ok_or(Fault::Resign)
    }

    fn rank(
        &mut self,
        game: &Game,
        count: usize,
        limits: &Limits,
        progress: &mut (dyn FnMut(&[Choice]) + Send),
    ) -> Vec<Choice> {
        self.sight.rank(game, count, limits, progress)
    }

    fn forget(&mut self) {
        self.sight.forget();
    }
}
