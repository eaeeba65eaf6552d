//! A worker keeps its players from game to game, and takes each game from its start to its record.

use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{fs, thread};

use super::dropouts::Dropouts;
use super::referee::{Forfeit, Referee, Side, Watchdog};
use super::spectator::Spectator;
use super::time_usage::TimeUsage;
use crate::board::{Color, Game, Score};
use crate::engine::{Engine, Fault, Level, Settings};
use crate::notation::clock::TimeControl;
use crate::notation::{Record, Termination};
use crate::protocol::Transcript;
use crate::search::Stop;
use crate::tournament::config::entrant::{Entrant, PlayerInstance};
use crate::tournament::error::Cause;
use crate::tournament::external::StartError;
use crate::tournament::external::clients::TimeAdvice;
use crate::tournament::external::launch::error_line;

/// How long an engine has the machine to itself while it starts. After that the next one starts
/// too, so that the waits for engines that never answer overlap.
const HEAD_START: Duration = Duration::from_secs(2);

/// How games are run, whoever plays them.
#[derive(Clone, Default)]
pub(crate) struct RunOptions {
    /// The default fills the cores.
    pub concurrency: Option<usize>,
    /// The referee solves a game at this many empty squares.
    pub adjudicate: Option<u32>,
    pub notes: bool,
    /// Whether each game gets new processes.
    pub restart: bool,
    pub affinity: bool,
    pub engine_log: Option<EngineLog>,
    pub spectator: Option<Arc<dyn Spectator>>,
}

/// A game to be played. Each pair is for Black and White.
pub(crate) struct GameSpec {
    pub index: u64,
    pub opening: Game,
    pub players: [usize; 2],
    pub seeds: [u64; 2],
}

pub(crate) struct PlayedGame {
    pub record: Record,
    /// Whether it was forfeited unplayed, by a player that has dropped out.
    pub is_walkover: bool,
    /// The last lines of an external engine that has forfeited.
    pub last_lines: Vec<String>,
    /// Black's and White's use of time, if they are external engines.
    pub time: [Option<(TimeUsage, TimeAdvice)>; 2],
}

/// Where the lines to and from external engines are logged.
#[derive(Clone, Debug)]
pub(crate) struct EngineLog {
    pub folder: PathBuf,
    /// Called if a log cannot be written.
    pub warn: fn(&str),
}

pub(crate) struct Worker<'a> {
    number: usize,
    entrants: &'a [Entrant],
    run_options: &'a RunOptions,
    stop: &'a Stop,
    watchdog: &'a Watchdog,
    dropouts: &'a Dropouts,
    /// One for each entrant, filled when it is first needed.
    instances: Vec<Option<PlayerInstance>>,
    logs: Vec<Option<Transcript>>,
    solver: Option<Engine>,
}

impl<'a> Worker<'a> {
    pub fn new(
        number: usize,
        entrants: &'a [Entrant],
        run_options: &'a RunOptions,
        stop: &'a Stop,
        watchdog: &'a Watchdog,
        dropouts: &'a Dropouts,
    ) -> Self {
        Self {
            number,
            entrants,
            run_options,
            stop,
            watchdog,
            dropouts,
            instances: entrants.iter().map(|_| None).collect(),
            logs: vec![None; entrants.len()],
            solver: None,
        }
    }

    /// Starts each external engine, so that one that cannot start is found before the first game.
    pub fn start_engines(&mut self, needs_positions: bool) -> Result<(), Cause> {
        for player in 0..self.entrants.len() {
            self.instance(player)?;
        }
        let (entrants, dropouts) = (self.entrants, self.dropouts);
        thread::scope(|scope| {
            let mut threads = Vec::new();
            for (player, instance) in self.instances.iter_mut().enumerate() {
                let Some(PlayerInstance::External(engine)) = instance else {
                    continue;
                };
                let (starting, has_started) = mpsc::channel::<()>();
                let start = move || {
                    let (name, _starting) = (entrants[player].name(), starting);
                    match engine.start(dropouts.are_tolerated) {
                        Err(failure) => Ok(dropouts.add(player, failure.named(&name))?),
                        Ok(()) if needs_positions && !engine.supports_positions() => {
                            Err(Cause::NoPositions(name))
                        }
                        Ok(()) => Ok(()),
                    }
                };
                threads.push(
                    thread::Builder::new()
                        .spawn_scoped(scope, start)
                        .map_err(Cause::Thread)?,
                );
                has_started.recv_timeout(HEAD_START).ok();
            }
            threads
                .into_iter()
                .try_for_each(|thread| thread.join().expect("starting does not panic"))
        })
    }

    pub fn instance(&mut self, player: usize) -> Result<&mut PlayerInstance, Cause> {
        let instance = self.take_instance(player)?;
        Ok(self.instances[player].insert(instance))
    }

    fn take_instance(&mut self, player: usize) -> Result<PlayerInstance, Cause> {
        match self.instances[player].take() {
            Some(instance) => Ok(instance),
            None => Ok(self.entrants[player].instantiate(self.stop, self.log(player)?)),
        }
    }

    fn log(&mut self, player: usize) -> Result<Option<Transcript>, Cause> {
        let entrant = &self.entrants[player];
        if let Some(EngineLog { folder, warn }) = &self.run_options.engine_log
            && entrant.launch().is_some()
            && self.logs[player].is_none()
        {
            let plain = |c: char| if c.is_alphanumeric() { c } else { '_' };
            let name: String = entrant.name().chars().take(40).map(plain).collect();
            let path = folder.join(format!(
                "{}-{name}-board{}.log",
                player + 1,
                self.number + 1
            ));
            let log = fs::create_dir_all(folder).and_then(|()| Transcript::open(&path, *warn));
            self.logs[player] = Some(log.map_err(|cause| Cause::Log(path, cause))?);
        }
        Ok(self.logs[player].clone())
    }

    /// Plays a game. Returns `None` if the stop signal fired, since that changes a search's move.
    pub fn play(&mut self, spec: GameSpec) -> Result<Option<PlayedGame>, Cause> {
        if let Some(walkover) = self.walkover(&spec) {
            return Ok(Some(walkover));
        }
        let (index, players, mut game) = (spec.index, spec.players, spec.opening);
        let entrants = players.map(|player| &self.entrants[player]);
        let mut playing = [
            self.take_instance(players[0])?,
            self.take_instance(players[1])?,
        ];
        let [black, white] = &mut playing;
        let mut sides = [(black, Color::Black), (white, Color::White)].map(|(instance, color)| {
            let side = color as usize;
            if let Some(log) = &self.logs[players[side]] {
                log.add('#', &format!("game {index}, as {color}"));
            }
            let Entrant {
                limits, timeouts, ..
            } = *entrants[side];
            Side::new(instance.player(), limits, timeouts, spec.seeds[side])
        });
        let show = |game: &Game| {
            if let Some(spectator) = &self.run_options.spectator {
                spectator.position(self.number, index, players, game);
            }
        };
        let mut referee = Referee {
            show: &show,
            watchdog: self.watchdog,
            stop_at_empties: self.run_options.adjudicate.unwrap_or(0) as usize,
            notes: self.run_options.notes.then(Vec::new),
        };
        let ending = referee.play(&mut game, &mut sides);
        let notes = referee.notes;
        for (side, player) in sides.iter().zip(players) {
            if side.has_answered {
                self.dropouts.note_move(player);
            }
        }
        let time_usage = sides.map(|side| side.time_usage);
        // A game that a fault cut short does not show how much of its time a player would use.
        let is_typical = |side: usize| ending.is_ok() || time_usage[side].time_losses > 0;
        let time = [0, 1].map(|side| {
            Some((time_usage[side], playing[side].time_advice()?)).filter(|_| is_typical(side))
        });
        for (player, instance) in players.into_iter().zip(playing) {
            self.instances[player] = Some(instance);
        }
        let mut record = Record::new(entrants[0].name(), entrants[1].name(), game);
        (record.index, record.notes) = (Some(index), notes);
        if self.run_options.notes {
            record.clocks = entrants.map(|entrant| {
                entrant.limits.clock.map(|clock| TimeControl {
                    main: clock.remaining,
                    increment: clock.increment,
                    ..TimeControl::default()
                })
            });
        }
        let mut played = PlayedGame {
            record,
            is_walkover: false,
            last_lines: Vec::new(),
            time,
        };
        match ending {
            _ if self.stop.is_stopped() => {}
            Err(forfeit) => self.forfeit(&mut played, players, &forfeit)?,
            Ok(()) if played.record.margin.is_none() => self.adjudicate(&mut played.record),
            Ok(()) => {}
        }
        for player in players.into_iter().filter(|_| self.run_options.restart) {
            self.instances[player]
                .take_if(|instance| matches!(instance, PlayerInstance::External(_)));
        }
        Ok(Some(played).filter(|_| !self.stop.is_stopped()))
    }

    /// The game as a forfeit, if one of its players has dropped out. If both have, Black loses, so
    /// that a pair of games is shared.
    fn walkover(&self, spec: &GameSpec) -> Option<PlayedGame> {
        let failure = |color| Some((color, self.dropouts.failure(spec.players[color as usize])?));
        let (loser, failure) = failure(Color::Black).or(failure(Color::White))?;
        let [black, white] = spec.players.map(|player| self.entrants[player].name());
        let mut record = Record::new(black, white, spec.opening.clone())
            .forfeited(loser, termination(&failure.cause));
        let cause = explained(&failure.cause, &failure.last_lines);
        record.index = Some(spec.index);
        record.cause = Some(match failure.cause {
            Fault::Timeout(_) => cause,
            _ => format!("could not start: {cause}"),
        });
        Some(PlayedGame {
            record,
            is_walkover: true,
            last_lines: failure.last_lines.clone(),
            time: [None; 2],
        })
    }

    /// Records a forfeit, and drops the failed player after keeping its last lines.
    fn forfeit(
        &mut self,
        played: &mut PlayedGame,
        players: [usize; 2],
        forfeit: &Forfeit,
    ) -> Result<(), Cause> {
        let Forfeit { loser, fault } = forfeit;
        let player = players[*loser as usize];
        played.record = std::mem::take(&mut played.record).forfeited(*loser, termination(fault));
        if *fault == Fault::Resign {
            return Ok(());
        }
        if let Some(PlayerInstance::External(mut engine)) = self.instances[player].take() {
            engine.check_runnable()?;
            played.last_lines = engine.last_lines();
            if self.dropouts.note_forfeit(player, fault) {
                let failure = StartError {
                    name: self.entrants[player].name(),
                    cause: fault.clone(),
                    last_lines: played.last_lines.clone(),
                };
                self.dropouts.add(player, failure)?;
            }
        }
        played.record.cause = Some(explained(fault, &played.last_lines));
        Ok(())
    }

    fn adjudicate(&mut self, record: &mut Record) {
        let settings = || Settings::default().single_threaded();
        let solver = self
            .solver
            .get_or_insert_with(|| Engine::new(Level::Max, settings()));
        solver.set_game(record.game.clone());
        if let Ok(Some(Score::Exact(score))) = solver.solve(self.stop).map(|best| best.score) {
            record.margin = Some(score * record.game.position().turn().sign());
            record.termination = Termination::Adjudicated;
        }
    }
}

/// Describes in one line a game that a fault decided.
pub(crate) fn describe_forfeit(record: &Record) -> Option<String> {
    let (index, cause) = (record.index?, record.cause.as_ref()?);
    let loser = match record.winner()? {
        Color::Black => &record.white,
        Color::White => &record.black,
    };
    let kind = record.termination;
    Some(format!("game {index}: {loser} forfeits ({kind}): {cause}"))
}

/// A fault in words, with the error that a program printed as it died.
fn explained(fault: &Fault, last_lines: &[String]) -> String {
    match (fault, error_line(last_lines)) {
        (Fault::Crash(_), Some(error)) => format!("{fault} ({error})"),
        _ => fault.to_string(),
    }
}

fn termination(fault: &Fault) -> Termination {
    match fault {
        Fault::Crash(_) => Termination::Crash,
        Fault::Timeout(_) => Termination::Timeout,
        Fault::Illegal(_) => Termination::Illegal,
        Fault::Resign => Termination::Resign,
    }
}
