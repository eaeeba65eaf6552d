//! The levels that run the search: `hard`, `1` to `60` and `max`.

use std::fmt;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::depth::plan;
use super::{Fault, Level, Player, Progress, Settings};
use crate::board::{Bitboard, Game, Position};
use crate::search::{Choice, HAS_THREADS, Limits, Plan, Search, Stop, Variations};

/// What `max` takes for a move when nothing else limits it.
pub(crate) const MAX_MOVETIME: Duration = Duration::from_secs(1);
/// With one legal move, a timed search is only for the score.
const FORCED_MOVETIME: Duration = Duration::from_millis(2);
/// Pondering gives up after this, in case the opponent has gone home.
const PONDER_TIME: Duration = Duration::from_secs(120);

/// Searches that players with the same settings borrow for one move at a time. Hundreds of games
/// then need no more tables than there are threads, but a player learns nothing from its last move.
#[derive(Clone, Default)]
pub(crate) struct SearchPool(Arc<Mutex<Vec<Search>>>);

impl fmt::Debug for SearchPool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SearchPool")
    }
}

pub(super) struct SearchPlayer {
    level: Level,
    settings: Settings,
    /// `None` before the first search, and while the pondering thread owns it.
    search: Option<Search>,
    pondering: Option<(Stop, JoinHandle<Search>)>,
}

impl SearchPlayer {
    pub fn new(level: Level, settings: &Settings) -> Self {
        Self {
            level,
            settings: settings.clone(),
            search: None,
            pondering: None,
        }
    }

    /// The search, once any pondering has handed it back.
    fn search(&mut self) -> &mut Search {
        self.stop_pondering();
        self.search.get_or_insert_with(|| self.settings.search())
    }

    fn run(
        &mut self,
        position: Position,
        plan: Plan,
        limits: &Limits,
        progress: Progress,
    ) -> Vec<Choice> {
        let Some(SearchPool(pool)) = &self.settings.search_pool else {
            return self.search().run(position, plan, limits, progress);
        };
        let spare = pool.lock().ok().and_then(|mut spares| spares.pop());
        let mut search = spare.unwrap_or_else(|| self.settings.search());
        search.forget();
        let choices = search.run(position, plan, limits, progress);
        if let Ok(mut spares) = pool.lock() {
            spares.push(search);
        }
        choices
    }

    fn stop_pondering(&mut self) {
        if let Some((stop, thread)) = self.pondering.take() {
            stop.stop();
            self.search = thread.join().ok();
        }
    }

    /// Searches the opponent's position, which fills the table for whichever move comes.
    fn start_pondering(&mut self, position: Position) {
        let Some(mut search) = self.search.take() else {
            return;
        };
        let limits = Limits {
            movetime: Some(PONDER_TIME),
            depth: match self.level {
                Level::Trained(depth) => Some(u32::from(depth) + 1),
                _ => None,
            },
            ..Limits::default()
        };
        let (stop, plan) = (limits.stop.clone(), self.plan(position, &limits));
        let thread = thread::Builder::new().spawn(move || {
            search.run(position, plan, &limits, &mut |_| {});
            search
        });
        self.pondering = thread.ok().map(|thread| (stop, thread));
    }

    /// When `max` searches against time, the game's seed salts the search, so that it does not play
    /// the same few games. Every other search is unsalted, and does not depend on the seed.
    fn plan(&self, position: Position, limits: &Limits) -> Plan {
        let is_salted = self.level == Level::Max && limits.is_timed();
        Plan {
            salt: if is_salted { self.settings.seed } else { 0 },
            ..plan(self.level, position.discs().empties(), limits)
        }
    }

    fn with_default_time(&self, limits: &Limits) -> Limits {
        let mut limits = limits.clone();
        if self.level == Level::Max && limits.is_unset() {
            limits.movetime = Some(MAX_MOVETIME);
        }
        limits
    }

    fn best_move(
        &mut self,
        position: Position,
        limits: &Limits,
        variations: Variations,
        progress: Progress,
    ) -> Result<Choice, Fault> {
        let mut limits = self.with_default_time(limits);
        if limits.is_timed() && self.level != Level::Hard && position.legal_moves().len() == 1 {
            limits.movetime = Some(
                limits
                    .movetime
                    .map_or(FORCED_MOVETIME, |t| t.min(FORCED_MOVETIME)),
            );
        }
        let plan = Plan {
            variations,
            ..self.plan(position, &limits)
        };
        let best = self.run(position, plan, &limits, progress).pop();
        let choice = best.ok_or(Fault::Resign)?;
        if HAS_THREADS
            && self.settings.ponder
            && self.level != Level::Hard
            && let Ok(next) = position.play(choice.mv)
        {
            self.start_pondering(next);
        }
        Ok(choice)
    }
}

impl Player for SearchPlayer {
    fn name(&self) -> String {
        self.level.to_string()
    }

    fn new_game(&mut self, seed: u64) -> Result<(), Fault> {
        self.settings.seed = seed;
        self.forget();
        Ok(())
    }

    fn configure(&mut self, settings: &Settings) {
        self.search().reconfigure(settings.search());
        self.settings = settings.clone();
    }

    fn choose(&mut self, game: &Game, limits: &Limits) -> Result<Choice, Fault> {
        self.best_move(game.position(), limits, Variations::AtEnd, &mut |_| {})
    }

    fn choose_with_progress(
        &mut self,
        game: &Game,
        limits: &Limits,
        progress: Progress,
    ) -> Result<Choice, Fault> {
        self.best_move(
            game.position(),
            limits,
            Variations::EveryIteration,
            progress,
        )
    }

    fn rank(
        &mut self,
        game: &Game,
        count: usize,
        limits: &Limits,
        progress: Progress,
    ) -> Vec<Choice> {
        let limits = self.with_default_time(limits);
        let plan = Plan {
            lines: count,
            squares: limits.moves.map_or(u64::MAX, Bitboard::bits),
            variations: limits
                .proof
                .map_or(Variations::EveryIteration, |_| Variations::LongIterations),
            ..self.plan(game.position(), &limits)
        };
        self.run(game.position(), plan, &limits, progress)
    }

    fn forget(&mut self) {
        self.search().forget();
    }

    fn rest(&mut self) {
        self.stop_pondering();
    }
}

impl Drop for SearchPlayer {
    fn drop(&mut self) {
        self.stop_pondering();
    }
}
