//! Plays one game: it keeps the rules and the clocks, and trusts neither player.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::clock::{Pace, Patience};
use crate::board::{Color, Move, Position};
use crate::game::Game;
use crate::player::{Fault, Player};
use crate::search::{Clocks, Limits, Stop};

/// A player in one game.
pub(super) struct Side<'a> {
    player: &'a mut dyn Player,
    /// Its clock runs down in here.
    pace: Pace,
    /// Its margin shrinks in here, by as much as it oversteps its clock.
    patience: Patience,
    seed: u64,
}

/// Who lost without a finished game, and why.
#[derive(Clone, Debug)]
pub(super) struct Forfeit {
    pub loser: Color,
    pub fault: Fault,
}

/// The deadline of the move in progress, for another thread to enforce. A player in this process
/// cannot be killed, but it can be told to stop.
#[derive(Default)]
pub(super) struct Watch(Mutex<Option<(Instant, Stop)>>);

impl Watch {
    fn set(&self, deadline: Option<(Instant, Stop)>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = deadline;
    }

    /// Stops the move in progress if it is overdue, or in any case if `halt`.
    pub fn enforce(&self, halt: bool) {
        let watched = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((deadline, stop)) = &*watched
            && (halt || Instant::now() > *deadline)
        {
            stop.stop();
        }
    }
}

/// Plays on to the end of the game or to a forfeit. `sides` are Black and White.
pub(super) fn play(game: &mut Game, mut sides: [Side; 2], watch: &Watch) -> Result<(), Forfeit> {
    for (side, loser) in sides.iter_mut().zip([Color::Black, Color::White]) {
        let ready = guarded(|| side.player.new_game(side.seed));
        ready.map_err(|fault| Forfeit { loser, fault })?;
    }
    let stop = Stop::default();
    loop {
        let position = game.position();
        if position.legal_moves().is_empty() {
            match game.play(Move::Pass) {
                Ok(()) => continue,
                Err(_) => return Ok(()),
            }
        }
        let turn = position.turn();
        let limits = limits(&sides, turn, &stop);
        let moved = sides[turn as usize].make_move(game, &limits, watch);
        moved.map_err(|fault| Forfeit { loser: turn, fault })?;
    }
}

fn limits(sides: &[Side; 2], turn: Color, stop: &Stop) -> Limits {
    let pace = sides[turn as usize].pace;
    // An opponent without a clock is shown as having as much time as the mover.
    let clocks = pace.clock.map(|own| Clocks {
        black: sides[0].pace.clock.unwrap_or(own),
        white: sides[1].pace.clock.unwrap_or(own),
    });
    Limits {
        depth: pace.depth,
        nodes: pace.nodes,
        movetime: pace.movetime,
        clocks,
        infinite: false,
        stop: stop.clone(),
    }
}

impl<'a> Side<'a> {
    pub fn new(player: &'a mut dyn Player, pace: Pace, patience: Patience, seed: u64) -> Self {
        Self {
            player,
            pace,
            patience,
            seed,
        }
    }

    fn make_move(&mut self, game: &mut Game, limits: &Limits, watch: &Watch) -> Result<(), Fault> {
        let position = game.position();
        let allowed = self.patience.allowance(limits, position.turn());
        let started = Instant::now();
        watch.set((started.checked_add(allowed)).map(|deadline| (deadline, limits.stop.clone())));
        let choice = guarded(|| self.player.choose(game, limits));
        let taken = started.elapsed();
        watch.set(None);
        let mv = choice?.mv;
        if taken > allowed || limits.stop.is_stopped() {
            let (taken, allowed) = (taken.as_secs_f64(), allowed.as_secs_f64());
            let cause = format!("took {taken:.3} s over a move, with {allowed:.3} s allowed");
            return Err(Fault::Timeout(cause));
        }
        self.charge(taken);
        check_move(position, mv)?;
        game.play(mv)
            .map_err(|cause| Fault::Illegal(cause.to_string()))
    }

    fn charge(&mut self, taken: Duration) {
        if let Some(clock) = &mut self.pace.clock {
            let overstep = taken.saturating_sub(clock.remaining);
            self.patience.margin = self.patience.margin.saturating_sub(overstep);
            let left = clock.remaining.saturating_sub(taken);
            clock.remaining = left.saturating_add(clock.increment);
        }
    }
}

pub(super) fn check_move(position: Position, mv: Move) -> Result<(), Fault> {
    let played = position.play(mv).map(drop);
    played.map_err(|cause| Fault::Illegal(format!("played {mv}, but {cause}")))
}

/// A panic is to a player in this process what a crash is to an outside engine.
fn guarded<T>(call: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
    catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied());
        let text = text.unwrap_or("no message");
        Err(Fault::Crash(format!("panicked: {text}")))
    })
}
