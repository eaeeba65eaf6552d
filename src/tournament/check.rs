//! Tests an external engine on the cases that engines often get wrong.

use std::time::Duration;

use serde::Serialize;

use super::config::openings::play_at_random;
use super::config::time_control::TimeControl;
use super::external::clients::PlayerLimits;
use super::external::{ExternalEngine, LaunchOptions, Protocol, Timeouts};
use super::run::referee::{Referee, Side};
use super::run::time_usage::TimeUsage;
use super::run::watchdog::Watchdog;
use crate::board::{Color, Game, Move, Ply};
use crate::engine::{Fault, Level, Player, Settings};
use crate::search::{Clock, Limits, Stop};
use crate::util::random::Random;

/// Keeps the untimed checks short, for an engine that takes a depth and was given none.
const DEPTH: u32 = 4;
/// NTest keeps several seconds in reserve, and misjudges a clock that is shorter than those.
const CLOCK: Clock = Clock::new(Duration::from_secs(8), Duration::from_millis(100));
/// GTP cannot ask for less.
const MOVETIME: Duration = Duration::from_secs(1);

/// A verdict with its detail, which is empty when the task says it all.
type CheckResult = Result<(Verdict, String), Fault>;
type Check = fn(&mut EngineChecker) -> CheckResult;

/// Each check's name, and what it asks of the engine.
#[rustfmt::skip]
const CHECKS: [(&str, &str, Check); 12] = [
    ("start", "answer the greeting and begin a game", EngineChecker::start),
    ("whole games", "play a game with each colour", EngineChecker::whole_games),
    ("opponent's pass", "move again after its opponent has passed", EngineChecker::opponents_pass),
    ("own pass", "play on after a turn in which it had no move", EngineChecker::own_pass),
    ("forced pass", "answer with a pass when it has no move", EngineChecker::forced_pass),
    ("repeated passes", "play on after one side has passed twice running", EngineChecker::two_passes),
    ("double pass", "take a game that ends early because neither side can move", EngineChecker::double_pass),
    ("wipe-out", "take a game in which one side loses every disc", EngineChecker::wipe_out),
    ("set-up position", "play from a position that it is given, with either side to move", EngineChecker::set_up),
    ("clock", "keep to a clock", EngineChecker::clock),
    ("time per move", "keep to a time for each move", EngineChecker::movetime),
    ("quit", "exit when it is told to", EngineChecker::quit),
];

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Finding {
    pub check: &'static str,
    pub verdict: Verdict,
    pub detail: String,
    /// The last lines to and from the engine before a failure.
    pub last_lines: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    Ok,
    /// The behaviour is wrong, but would not lose a game.
    Note,
    Fail,
    /// The check was not run, because it would only repeat an earlier failure.
    Skipped,
}

/// An iterator that runs one check for each finding, until `stop` fires.
pub(crate) struct EngineChecker {
    launch: LaunchOptions,
    stop: Stop,
    engine: ExternalEngine,
    /// How many checks have been run.
    done: usize,
    skip_rest: bool,
    has_shown_flaw: bool,
    /// The engine's use of time in the latest check.
    time_usage: TimeUsage,
    /// The warnings that a match would give.
    pub warnings: Vec<String>,
}

impl Iterator for EngineChecker {
    type Item = Finding;

    fn next(&mut self) -> Option<Finding> {
        let &(check, task, run_check) = CHECKS.get(self.done)?;
        self.done += 1;
        self.time_usage = TimeUsage::default();
        let mut last_lines = Vec::new();
        let (verdict, detail) = match (!self.skip_rest).then(|| run_check(self)) {
            None => (Verdict::Skipped, String::new()),
            Some(Ok((verdict, detail))) if detail.is_empty() => (verdict, format!("it can {task}")),
            Some(Ok(outcome)) => outcome,
            Some(Err(fault)) => {
                self.skip_rest =
                    self.done == 1 || (self.done == 2 && matches!(fault, Fault::Timeout(_)));
                last_lines = self.engine.last_lines();
                (Verdict::Fail, format!("it should {task}, but: {fault}"))
            }
        };
        // Only the first flaw is shown, as in a match.
        let flaw = self.engine.take_flaw().filter(|_| !self.has_shown_flaw);
        self.has_shown_flaw |= flaw.is_some();
        let (verdict, detail) = match flaw {
            Some(flaw) if verdict == Verdict::Ok => (Verdict::Note, format!("it {flaw}")),
            _ => (verdict, detail),
        };
        (!self.stop.is_stopped()).then_some(Finding {
            check,
            verdict,
            detail,
            last_lines,
        })
    }
}

const PASSED: CheckResult = Ok((Verdict::Ok, String::new()));

impl EngineChecker {
    pub fn new(launch: LaunchOptions, stop: &Stop) -> Self {
        Self {
            engine: ExternalEngine::new(launch.clone(), stop.clone()),
            launch,
            stop: stop.clone(),
            done: 0,
            skip_rest: false,
            has_shown_flaw: false,
            time_usage: TimeUsage::default(),
            warnings: Vec::new(),
        }
    }

    fn start(&mut self) -> CheckResult {
        self.prepare(self.launch.limits)?;
        let identity = self.engine.identity().map(|it| format!("it is {it}"));
        Ok((Verdict::Ok, identity.unwrap_or_default()))
    }

    fn whole_games(&mut self) -> CheckResult {
        // This uses no depth of our own, since a match would send none.
        let limits = PlayerLimits {
            clock: None,
            movetime: None,
            ..self.launch.limits
        };
        self.prepare(limits)?;
        self.ask(&middle_game(8), limits)?;
        self.play_on(Game::new(), Color::Black, self.untimed())?;
        self.play_on(Game::new(), Color::White, self.untimed())
    }

    fn opponents_pass(&mut self) -> CheckResult {
        self.play_from(game_with_passes(&[Pass, Disc], 1))
    }

    fn own_pass(&mut self) -> CheckResult {
        self.play_from(game_with_passes(&[Pass, Disc, Disc], 2))
    }

    fn forced_pass(&mut self) -> CheckResult {
        if self.engine.protocol() == Protocol::Bot {
            return Ok((Verdict::Ok, "a bot is never asked to pass".into()));
        }
        self.prepare(self.untimed())?;
        self.ask(&game_with_passes(&[Pass], 0), self.untimed())
    }

    fn two_passes(&mut self) -> CheckResult {
        let plies = [Pass, Disc, Pass, Disc, Disc];
        self.play_from(game_with_passes(&plies, 3))?;
        self.play_from(game_with_passes(&plies, 4))
    }

    fn double_pass(&mut self) -> CheckResult {
        self.ending(find_game(|game| {
            let position = game.position();
            let both = position.count(Color::Black) > 0 && position.count(Color::White) > 0;
            (both && position.empty_squares().len() > 1).then_some(game)
        }))
    }

    fn wipe_out(&mut self) -> CheckResult {
        self.ending(find_game(|game| {
            (game.position().count(Color::White) == 0).then_some(game)
        }))
    }

    fn set_up(&mut self) -> CheckResult {
        self.engine.new_game(0)?;
        if !self.engine.supports_positions() {
            let detail = "it has no `grhino-setup_board`, so its openings must be given as moves";
            return Ok((Verdict::Note, detail.into()));
        }
        for discs in [30, 31] {
            self.play_from(Game::from_position(middle_game(discs).position()))?;
        }
        PASSED
    }

    fn clock(&mut self) -> CheckResult {
        let clock = self.launch.limits.clock.unwrap_or(CLOCK);
        let limits = PlayerLimits {
            clock: Some(clock),
            movetime: None,
            ..self.launch.limits
        };
        let limit = format!("a clock of {}", TimeControl(clock));
        self.timed(limits, middle_game(8), 0, &limit)
    }

    fn movetime(&mut self) -> CheckResult {
        let time = self.launch.limits.movetime.unwrap_or(MOVETIME);
        let limits = PlayerLimits {
            clock: None,
            movetime: Some(time),
            ..self.launch.limits
        };
        let limit = format!("{} ms a move", time.as_millis());
        self.timed(limits, middle_game(20), 36, &limit)
    }

    /// Plays until `stop_at_empties`, in a new process that has been told nothing but what a match would
    /// tell it, against an opponent that keeps the game going.
    fn timed(
        &mut self,
        limits: PlayerLimits,
        game: Game,
        stop_at_empties: usize,
        limit: &str,
    ) -> CheckResult {
        self.engine.quit();
        self.engine = ExternalEngine::new(self.launch.clone(), self.stop.clone());
        let opponent = Level::Trained(DEPTH as u8);
        let played = self.play_against(opponent, (game, stop_at_empties), Color::Black, limits);
        let warning = self.time_usage.warning(&limits, self.engine.time_advice());
        self.warnings
            .extend(warning.map(|it| format!("on {limit}, it {it}")));
        let used = 100.0 * self.time_usage.share().unwrap_or(0.0);
        let detail = format!("it keeps to {limit}, and used {used:.0}% of that");
        played.map(|(verdict, _)| (verdict, detail))
    }

    fn quit(&mut self) -> CheckResult {
        self.engine.new_game(0)?;
        if self.engine.quit() {
            return PASSED;
        }
        let detail = "it stays after the end of its input, and has to be killed";
        Ok((Verdict::Note, detail.into()))
    }

    fn untimed(&self) -> PlayerLimits {
        PlayerLimits {
            clock: None,
            depth: self.launch.limits.depth.or(Some(DEPTH)),
            ..self.launch.limits
        }
    }

    /// Begins a game, as a match under these limits would.
    fn prepare(&mut self, limits: PlayerLimits) -> Result<(), Fault> {
        self.engine.set_limits(limits);
        self.engine.new_game(0)
    }

    /// Asks the engine for one move, which must be legal.
    fn ask(&mut self, game: &Game, limits: PlayerLimits) -> CheckResult {
        let search_limits = Limits {
            depth: limits.depth,
            nodes: limits.nodes,
            movetime: limits.movetime,
            ..Limits::default()
        };
        self.engine.choose(game, &search_limits)?;
        PASSED
    }

    /// Plays out a game as the side to move. A wrong board soon shows in an illegal move.
    fn play_from(&mut self, game: Game) -> CheckResult {
        let color = game.position().turn();
        self.play_on(game, color, self.untimed())
    }

    fn play_on(&mut self, game: Game, color: Color, limits: PlayerLimits) -> CheckResult {
        self.play_against(Level::Random, (game, 0), color, limits)
    }

    fn play_against(
        &mut self,
        level: Level,
        (mut game, stop_at_empties): (Game, usize),
        color: Color,
        limits: PlayerLimits,
    ) -> CheckResult {
        let mut opponent = level.player(&Settings::default().single_threaded());
        self.engine.set_limits(limits);
        let unlimited = PlayerLimits::default();
        let mut sides = [
            Side::new(&mut self.engine, limits, self.launch.timeouts, 0),
            Side::new(opponent.as_mut(), unlimited, Timeouts::default(), 0),
        ];
        sides.rotate_left(color as usize);
        let watchdogs = [Watchdog::default()];
        let mut referee = Referee {
            watchdog: &watchdogs[0],
            stop_at_empties,
            notes: None,
            show: &|_| {},
        };
        let ending = Watchdog::guard(&watchdogs, &self.stop, || {
            referee.play(&mut game, &mut sides)
        });
        let ending =
            ending.map_err(|error| Fault::Crash(format!("cannot start a thread: {error}")))?;
        self.time_usage = sides[color as usize].time_usage;
        match ending {
            Err(forfeit) if forfeit.fault != Fault::Resign => Err(forfeit.fault),
            _ => PASSED,
        }
    }

    /// The engine searches into the end, counts the result, and must then be fit for another game.
    fn ending(&mut self, game: Game) -> CheckResult {
        let mut before = game.clone();
        before.truncate(game.plies().len() - 1);
        self.engine.new_game(0)?;
        self.ask(&before, self.untimed())?;
        let reported = self.engine.final_margin(&game)?;
        self.engine.new_game(0)?;
        self.ask(&Game::new(), self.untimed())?;
        let (end, moves) = (game.position(), game.transcript());
        let discs = end.count(Color::Black) as i32 - end.count(Color::White) as i32;
        let Some(reported) = reported.filter(|&reported| reported != end.margin()) else {
            return PASSED;
        };
        let wrong = format!(
            "it scores {moves} as {reported:+} for Black, not {:+}",
            end.margin()
        );
        Ok(match reported == discs {
            true => (
                Verdict::Note,
                wrong + ": the empty squares go to the winner",
            ),
            false => (Verdict::Fail, wrong),
        })
    }
}

/// The kind of a ply.
#[derive(Clone, Copy, PartialEq, Eq)]
enum PlyKind {
    Disc,
    Pass,
}
use PlyKind::{Disc, Pass};

/// Returns the first random game that `pick` accepts. The games are the same every time.
fn find_game(pick: impl Fn(Game) -> Option<Game>) -> Game {
    let mut random = Random::new(0);
    loop {
        let mut game = Game::new();
        while play_at_random(&mut game, &mut random) {}
        if let Some(game) = pick(game) {
            return game;
        }
    }
}

/// Finds a game in which plies of these kinds start at the first pass, early enough to expose a
/// wrong board, and cuts it after `plies_kept` of them.
fn game_with_passes(kinds: &[PlyKind], plies_kept: usize) -> Game {
    const LATEST: usize = 46;
    let kind = |ply: &Ply| if ply.mv == Move::Pass { Pass } else { Disc };
    find_game(|mut game| {
        let all: Vec<_> = game.plies().iter().map(kind).collect();
        let first = all.iter().take(LATEST).position(|&kind| kind == Pass)?;
        game.truncate(first + plies_kept);
        all[first..].starts_with(kinds).then_some(game)
    })
}

/// Finds a game of this many moves, with no pass among them or right after them.
fn middle_game(discs: usize) -> Game {
    find_game(|mut game| {
        let has_no_pass = game
            .plies()
            .get(..=discs)?
            .iter()
            .all(|it| it.mv != Move::Pass);
        game.truncate(discs);
        has_no_pass.then_some(game)
    })
}
