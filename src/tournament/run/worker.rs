//! A worker keeps its players from game to game, and takes each game from its start to its record.

use std::fs;
use std::path::PathBuf;

use super::referee::{Forfeit, Referee, Side, Watchdog};
use super::time_usage::TimeUsage;
use crate::board::{Color, Game, Score};
use crate::engine::{Engine, Fault, Level, Settings};
use crate::notation::clock::TimeControl;
use crate::notation::{Record, Termination};
use crate::protocol::Transcript;
use crate::search::Stop;
use crate::tournament::config::entrant::{Entrant, PlayerInstance};
use crate::tournament::error::Cause;
use crate::tournament::external::clients::TimeAdvice;

/// How games are run, whoever plays them.
#[derive(Clone, Debug, Default)]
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
    ) -> Self {
        Self {
            number,
            entrants,
            run_options,
            stop,
            watchdog,
            instances: entrants.iter().map(|_| None).collect(),
            logs: vec![None; entrants.len()],
            solver: None,
        }
    }

    /// Starts each external engine, so that one that cannot start fails the match at once.
    pub fn start_engines(&mut self, needs_positions: bool) -> Result<(), Cause> {
        for (player, entrant) in self.entrants.iter().enumerate() {
            if let PlayerInstance::External(engine) = self.instance(player)? {
                let name = entrant.name();
                engine.start().map_err(|error| error.named(&name))?;
                if needs_positions && !engine.supports_positions() {
                    return Err(Cause::NoPositions(name));
                }
            }
        }
        Ok(())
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
        let mut referee = Referee {
            watchdog: self.watchdog,
            stop_at_empties: self.run_options.adjudicate.unwrap_or(0) as usize,
            notes: self.run_options.notes.then(Vec::new),
        };
        let ending = referee.play(&mut game, &mut sides);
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
        (record.index, record.notes) = (Some(index), referee.notes);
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

    /// Records a forfeit, and drops the failed player after keeping its last lines.
    fn forfeit(
        &mut self,
        played: &mut PlayedGame,
        players: [usize; 2],
        forfeit: &Forfeit,
    ) -> Result<(), Cause> {
        let Forfeit { loser, fault } = forfeit;
        played.record = std::mem::take(&mut played.record).forfeited(*loser, termination(fault));
        if *fault != Fault::Resign {
            played.record.cause = Some(fault.to_string());
            if let Some(PlayerInstance::External(mut engine)) =
                self.instances[players[*loser as usize]].take()
            {
                engine.check_runnable()?;
                played.last_lines = engine.last_lines();
            }
        }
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

fn termination(fault: &Fault) -> Termination {
    match fault {
        Fault::Crash(_) => Termination::Crash,
        Fault::Timeout(_) => Termination::Timeout,
        Fault::Illegal(_) => Termination::Illegal,
        Fault::Resign => Termination::Resign,
    }
}
