//! Ends a game early, with the result of perfect play.

use crate::board::Score;
use crate::engine::{Engine, Level, Settings};
use crate::notation::{Record, Termination};
use crate::search::Stop;

/// Its solver is made when it is first needed.
#[derive(Default)]
pub(super) struct Adjudicator(Option<Engine>);

impl Adjudicator {
    /// Leaves the record as it is if `stop` fires.
    pub fn solve(&mut self, record: &mut Record, stop: &Stop) {
        let new_solver = || Engine::new(Level::Max, Settings::default().single_threaded());
        let solver = self.0.get_or_insert_with(new_solver);
        solver.set_game(record.game.clone());
        if let Ok(Some(Score::Exact(score))) = solver.solve(stop).map(|best| best.score) {
            record.margin = Some(score * record.game.position().turn().sign());
            record.termination = Termination::Adjudicated;
        }
    }
}
