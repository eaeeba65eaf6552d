//! Plays one game: it keeps the rules and the clocks, and trusts neither player.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use super::time_usage::TimeUsage;
use super::watchdog::Watchdog;
use crate::board::{Color, Game, Move, Position, Score};
use crate::engine::player::check_move;
use crate::engine::{Fault, Player};
use crate::notation::{Decimal, Note};
use crate::search::{Choice, Clocks, Limits};
use crate::tournament::external::Timeouts;
use crate::tournament::external::clients::PlayerLimits;

/// With fewer empty squares an engine may solve the game, and so rightly leave time unused.
const MIN_MIDGAME_EMPTIES: usize = 26;

/// A player in one game.
pub(crate) struct Side<'a> {
    player: &'a mut dyn Player,
    /// Its limits, with the time that is left on its clock.
    limits: PlayerLimits,
    /// Its timeouts. The margin shrinks by as much as it oversteps its clock.
    timeouts: Timeouts,
    seed: u64,
    pub time_usage: TimeUsage,
    pub has_answered: bool,
    /// How long the runner was suspended during its timed moves.
    pub suspended: Duration,
}

/// Who lost without a finished game, and why.
#[derive(Clone, Debug)]
pub(crate) struct Forfeit {
    pub loser: Color,
    pub fault: Fault,
}

/// How one game is refereed.
pub(crate) struct Referee<'a> {
    pub watchdog: &'a Watchdog,
    /// Play ends at this many empty squares.
    pub stop_at_empties: usize,
    /// A note for each ply so far, if notes are wanted.
    pub notes: Option<Vec<Note>>,
    /// Is shown the game before each move, while no clock runs.
    pub show: &'a dyn Fn(&Game),
}

impl Referee<'_> {
    /// Plays on to the end or to a forfeit. `sides` are Black and White.
    pub fn play(&mut self, game: &mut Game, sides: &mut [Side; 2]) -> Result<(), Forfeit> {
        for (side, loser) in sides.iter_mut().zip([Color::Black, Color::White]) {
            let ready = catch_panic(|| side.player.new_game(side.seed));
            ready.map_err(|fault| Forfeit { loser, fault })?;
        }
        let mut limits = Limits::default();
        loop {
            let position = game.position();
            if position.legal_moves().is_empty() {
                match game.play(Move::Pass) {
                    Ok(()) => continue,
                    Err(_) => return Ok(()),
                }
            }
            if position.empty_squares().len() <= self.stop_at_empties {
                return Ok(());
            }
            (self.show)(game);
            let turn = position.turn();
            set_limits(&mut limits, sides, turn);
            let moved = sides[turn as usize].make_move(game, &limits, self.watchdog);
            let (choice, taken) = moved.map_err(|fault| Forfeit { loser: turn, fault })?;
            if let Some(notes) = &mut self.notes {
                notes.resize(game.plies().len() - 1, Note::EMPTY);
                notes.push(note(&choice, taken));
            }
        }
    }
}

/// A depth or a node count of 0 means that the player did not report one.
pub(crate) fn note(choice: &Choice, taken: Duration) -> Note {
    let discs = choice.score.and_then(Score::discs);
    Note {
        score: discs.and_then(|discs| Decimal::new((f64::from(discs) * 100.0).round() / 100.0)),
        depth: Some(choice.depth).filter(|&depth| depth > 0),
        nodes: Some(choice.nodes).filter(|&nodes| nodes > 0),
        time: Some(Duration::from_micros(taken.as_micros() as u64)),
        ..Note::EMPTY
    }
}

fn set_limits(limits: &mut Limits, sides: &[Side; 2], turn: Color) {
    let mover = sides[turn as usize].limits;
    // An opponent without a clock is shown as having as much time as the mover.
    limits.clocks = mover.clock.map(|own| Clocks {
        black: sides[0].limits.clock.unwrap_or(own),
        white: sides[1].limits.clock.unwrap_or(own),
    });
    (limits.depth, limits.nodes, limits.movetime) = (mover.depth, mover.nodes, mover.movetime);
}

impl<'a> Side<'a> {
    pub fn new(
        player: &'a mut dyn Player,
        limits: PlayerLimits,
        timeouts: Timeouts,
        seed: u64,
    ) -> Self {
        Self {
            player,
            limits,
            timeouts,
            seed,
            has_answered: false,
            suspended: Duration::ZERO,
            time_usage: TimeUsage {
                games: 1,
                offered: limits.clock.map_or(Duration::ZERO, |clock| clock.remaining),
                ..TimeUsage::default()
            },
        }
    }

    fn make_move(
        &mut self,
        game: &mut Game,
        limits: &Limits,
        watchdog: &Watchdog,
    ) -> Result<(Choice, Duration), Fault> {
        let position = game.position();
        let allowed = self.timeouts.allowance(limits, position.turn());
        let choose = || catch_panic(|| self.player.choose(game, limits));
        let (choice, mut stopwatch) = watchdog.time(allowed, &limits.stop, choose);
        let taken = stopwatch.read();
        if self.limits.is_timed() {
            self.suspended += stopwatch.suspended;
        }
        let is_late = taken > allowed || limits.stop.is_stopped();
        // An outside engine has a stopwatch of its own, which may run out first on a busy machine.
        let has_timed_out = is_late || matches!(choice, Err(Fault::Timeout(_)));
        self.time_usage.time_losses += u64::from(has_timed_out);
        let choice = choice?;
        self.has_answered = true;
        if is_late {
            let (taken, allowed) = (taken.as_secs_f64(), allowed.as_secs_f64());
            let cause = format!("took {taken:.3} s over a move, with {allowed:.3} s allowed");
            return Err(Fault::Timeout(cause));
        }
        self.charge_time(position, taken);
        if let Err(cause) = game.play(choice.mv) {
            check_move(position, choice.mv)?;
            return Err(Fault::Illegal(cause.to_string()));
        }
        Ok((choice, taken))
    }

    fn charge_time(&mut self, position: Position, taken: Duration) {
        let needs_thought = |_: &_| {
            position.empty_squares().len() >= MIN_MIDGAME_EMPTIES
                && position.legal_moves().len() > 1
        };
        let increment = self.limits.clock.map(|clock| clock.increment);
        if let Some(offered) = increment.or(self.limits.movetime.filter(needs_thought)) {
            self.time_usage += TimeUsage {
                used: taken,
                offered,
                ..TimeUsage::default()
            };
        }
        if let Some(clock) = &mut self.limits.clock {
            let overstep = taken.saturating_sub(clock.remaining);
            self.timeouts.margin = self.timeouts.margin.saturating_sub(overstep);
            let left = clock.remaining.saturating_sub(taken);
            clock.remaining = left.saturating_add(clock.increment);
        }
    }
}

/// Treats a panic of a player in this process like a crash of an external engine.
pub(crate) fn catch_panic<T>(call: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
    catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied());
        let text = text.unwrap_or("no message");
        Err(Fault::Crash(format!("panicked: {text}")))
    })
}
