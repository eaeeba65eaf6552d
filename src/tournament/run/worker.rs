//! A worker takes one game at a time from its opening to its record.

use std::cell::Cell;
use std::thread;
use std::time::{Duration, Instant};

use super::adjudicator::Adjudicator;
use super::dropouts::Dropout;
use super::game::{Conduct, GameSpec, PlayedGame};
use super::referee::{Referee, Side};
use super::roster::{Roster, RunningPlayer};
use super::scheduler::Scheduler;
use super::watchdog::Watchdog;
use crate::board::{Color, Game};
use crate::engine::{Fault, Player};
use crate::notation::Record;
use crate::notation::clock::TimeControl;
use crate::search::Stop;
use crate::tournament::config::entrant::PlayerInstance;
use crate::tournament::error::Cause;

const COLORS: [Color; 2] = [Color::Black, Color::White];
/// A suspension is on no clock, but a player that timed itself through one has cut its search
/// short. A timed game with this much of it is played again.
const MAX_SUSPENSION: Duration = Duration::from_millis(500);
/// How often a wait for `--pace` looks at the stop signal.
const POLL_INTERVAL: Duration = Duration::from_millis(20);

pub(super) struct Worker<'a> {
    pub number: usize,
    pub scheduler: &'a Scheduler<'a>,
    pub roster: &'a Roster<'a>,
    pub watchdog: &'a Watchdog,
    pub stop: &'a Stop,
    pub adjudicator: Adjudicator,
    /// When the spectator was last shown a position.
    pub shown: Cell<Option<Instant>>,
}

/// Why a game's result may not be the players' own doing.
enum Mishap {
    Suspension,
    /// An engine died before its first move, in a process that had played an earlier game. Which
    /// game a process gets next is chance, so this would make results depend on the concurrency.
    DeadProcess(Color, Fault),
}

impl Worker<'_> {
    /// Returns `None` if the stop signal fired, since that changes a search's move.
    pub fn play(
        &mut self,
        spec: &GameSpec,
        mut dropouts: [Option<Dropout>; 2],
    ) -> Result<Option<PlayedGame>, Cause> {
        let opening = (spec.opening)()?;
        if dropouts.iter().any(Option::is_some) {
            let mut unplayed = self.record(spec, opening.clone());
            if unplayed.award_walkover(&dropouts) {
                return Ok(Some(unplayed));
            }
        }
        let (mut played, mishap) = self.attempt(spec, opening.clone(), &mut dropouts, false)?;
        if let Some(mishap) = mishap.filter(|_| !self.stop.is_stopped()) {
            (played, _) = self.attempt(spec, opening, &mut dropouts, true)?;
            if let Mishap::DeadProcess(color, fault) = mishap
                && let conduct = &mut played.conduct[color as usize]
                && conduct.has_answered
            {
                conduct.flaw = Some(format!(
                    "did not last from one game to the next, and was started again: it {fault}"
                ));
            }
        }
        let is_finished = !self.stop.is_stopped();
        if let Some(spectator) = &self.scheduler.options.spectator {
            self.show(spec.players, &played.record.game);
            self.wait_for_pace();
            spectator.clear(self.number);
        }
        Ok(is_finished.then_some(played))
    }

    /// Plays the game once. With `restart`, no process that has played before takes part.
    fn attempt(
        &mut self,
        spec: &GameSpec,
        mut game: Game,
        dropouts: &mut [Option<Dropout>; 2],
        restart: bool,
    ) -> Result<(PlayedGame, Option<Mishap>), Cause> {
        let Scheduler {
            entrants, options, ..
        } = *self.scheduler;
        let [black, white] = COLORS.map(|color| self.take_player(spec, color, restart));
        let mut running = [black?, white?];
        let mut each = running.iter_mut().zip(dropouts.iter_mut());
        let mut sides = [0, 1].map(|side| {
            let player: &mut dyn Player = match each.next().expect("there are two sides") {
                (_, Some(Dropout::Silent(failure))) => failure,
                (running, _) => running.instance.player(),
            };
            let entrant = &entrants[spec.players[side]];
            Side::new(player, entrant.limits, entrant.timeouts, spec.seeds[side])
        });
        let mut referee = Referee {
            show: &|game| self.show(spec.players, game),
            watchdog: self.watchdog,
            stop_at_empties: options.adjudicate.unwrap_or(0) as usize,
            notes: options.notes.then(Vec::new),
        };
        let opening = game.squares().count();
        let forfeit = referee.play(&mut game, &mut sides).err();
        let mut played = self.record(spec, game);
        played.record.notes = referee.notes;
        // The first note shows where the opening ends, if there is one.
        if opening != played.record.imposed_moves() {
            played.record.imposed = Some(opening);
        }
        let was_suspended = sides.iter().any(|side| side.suspended > MAX_SUSPENSION);
        let mut mishap = was_suspended.then_some(Mishap::Suspension);

        let seen = sides.map(|side| (side.has_answered, side.time_usage));
        for ((color, mut running), (has_answered, time_usage)) in
            COLORS.into_iter().zip(running).zip(seen)
        {
            let (side, mut last_lines) = (color as usize, Vec::new());
            let own_forfeit = forfeit
                .clone()
                .filter(|it| it.loser == color && !self.stop.is_stopped());
            let fault = own_forfeit
                .as_ref()
                .map(|it| &it.fault)
                .filter(|&it| *it != Fault::Resign);
            played.conduct[side] = Conduct {
                has_answered,
                ..Conduct::default()
            };
            if let Some(Dropout::Silent(failure)) = &dropouts[side] {
                played.is_walkover |= fault.is_some();
                last_lines.clone_from(&failure.last_lines);
            } else if let PlayerInstance::External(engine) = &mut running.instance {
                // A game that a fault cut short does not show how much of its time a player would use.
                let is_typical = forfeit.is_none() || time_usage.time_losses > 0;
                played.conduct[side].time = is_typical.then(|| (time_usage, engine.time_advice()));
                played.conduct[side].flaw = engine.take_flaw();
                if let Some(fault) = fault {
                    let name = entrants[spec.players[side]].name();
                    engine.check_runnable().map_err(|it| it.named(&name))?;
                    last_lines = engine.last_lines();
                    if running.is_used && !has_answered && matches!(fault, Fault::Crash(_)) {
                        mishap = Some(Mishap::DeadProcess(color, fault.clone()));
                    }
                }
            }
            running.is_used = true;
            match fault.is_some() || (options.restart && entrants[spec.players[side]].is_external())
            {
                true => self.roster.discard(running),
                false => self.roster.give_back(running),
            }
            if let Some(forfeit) = own_forfeit {
                played.set_forfeit(forfeit, last_lines);
            }
        }
        if played.record.margin.is_none() && !self.stop.is_stopped() {
            self.adjudicator.solve(&mut played.record, self.stop);
        }
        Ok((played, mishap))
    }

    fn take_player(
        &self,
        spec: &GameSpec,
        color: Color,
        restart: bool,
    ) -> Result<RunningPlayer, Cause> {
        let player = spec.players[color as usize];
        let mut running = self.roster.take(player, self.number)?;
        if let PlayerInstance::External(engine) = &mut running.instance
            && restart
            && running.is_used
        {
            engine.quit();
        }
        if let Some(set_up) = &spec.set_up {
            set_up(player, &mut running.instance)?;
        }
        if let Some(log) = &running.log {
            log.add('#', &format!("game {}, as {color}", spec.index));
        }
        Ok(running)
    }

    fn record(&self, spec: &GameSpec, game: Game) -> PlayedGame {
        let entrants = spec.players.map(|player| &self.scheduler.entrants[player]);
        let mut record = Record::new(entrants[0].name(), entrants[1].name(), game);
        record.index = Some(spec.index);
        if self.scheduler.options.notes {
            record.clocks = entrants.map(|entrant| {
                entrant.limits.clock.map(|clock| TimeControl {
                    main: clock.remaining,
                    increment: clock.increment,
                    ..TimeControl::default()
                })
            });
        }
        PlayedGame {
            index: spec.index,
            players: spec.players,
            record,
            ..PlayedGame::default()
        }
    }

    fn show(&self, players: [usize; 2], game: &Game) {
        if let Some(spectator) = &self.scheduler.options.spectator {
            self.wait_for_pace();
            spectator.position(self.number, players, game);
            self.shown.set(Some(Instant::now()));
        }
    }

    /// Waits until the spectator has had the last position for long enough.
    fn wait_for_pace(&self) {
        while let Some(shown) = self.shown.get()
            && let Some(left) = self.scheduler.options.pace.checked_sub(shown.elapsed())
            && !self.stop.is_stopped()
        {
            thread::sleep(left.min(POLL_INTERVAL));
        }
    }
}
