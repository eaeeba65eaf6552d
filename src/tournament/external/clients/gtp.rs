//! Drives an engine that speaks GTP.

use std::time::Duration;

use super::{Client, EngineGame, Link, PlayerLimits, Reply, TimeAdvice, parse_move, refusal};
use crate::board::{Color, Game, Move, Ply, Position};
use crate::engine::Fault;
use crate::search::{Choice, Clock, Limits};

/// GTP has no command for a position; this one is GRhino's.
const SETUP_BOARD: &str = "grhino-setup_board";

#[derive(Default)]
pub(crate) struct GtpClient {
    engine_game: EngineGame,
    /// What the engine answered to `list_commands`.
    commands: Vec<String>,
    /// GTP counts whole seconds, but our own server takes fractions too.
    accepts_fractions: bool,
    /// Whether this game's `time_settings` have been sent.
    has_time_settings: bool,
    refuses_time_settings: bool,
    refuses_time_left: bool,
    is_edax: bool,
    /// Whether its command line names a level.
    has_level: bool,
}

impl GtpClient {
    pub fn new(has_level: bool) -> Self {
        Self {
            has_level,
            ..Self::default()
        }
    }

    fn supports(&self, command: &str) -> bool {
        self.commands.iter().any(|listed| listed == command)
    }

    /// Passes are left out, until an engine shows that it wants one by refusing what follows.
    fn command_with_pass(
        &mut self,
        link: &mut dyn Link,
        line: &str,
        previous: Option<&Ply>,
    ) -> Result<Reply, Fault> {
        let reply = self.command(link, line)?;
        let Some(pass) = previous.filter(|ply| reply.is_err() && ply.mv == Move::Pass) else {
            return Ok(reply);
        };
        match self.command(link, &play(pass))? {
            Ok(_) => self.command(link, line),
            Err(_) => Ok(reply),
        }
    }

    fn sync_game(&mut self, link: &mut dyn Link, game: &Game) -> Result<(), Fault> {
        let plies = game.plies();
        let first = match self.engine_game.unsent_plies(game) {
            Some(unsent_plies) => plies.len() - unsent_plies.len(),
            None => self.set_up(link, game.start()).map(|()| 0)?,
        };
        for (index, ply) in plies.iter().enumerate().skip(first) {
            if ply.mv != Move::Pass {
                let line = play(ply);
                let reply = self.command_with_pass(link, &line, plies[..index].last())?;
                reply.map_err(|reason| Fault::Illegal(refusal(&line, &reason)))?;
            }
            self.engine_game.add(ply.mv);
        }
        Ok(())
    }

    fn set_up(&mut self, link: &mut dyn Link, position: Position) -> Result<(), Fault> {
        self.require(link, "clear_board")?;
        if position != Position::START {
            self.require(link, &format!("{SETUP_BOARD} {position}"))?;
        }
        self.engine_game = EngineGame::at(position);
        Ok(())
    }

    /// Gives the clock for a whole game, or the time for each move.
    fn send_time_settings(
        &mut self,
        link: &mut dyn Link,
        time: Duration,
        stones: u32,
    ) -> Result<(), Fault> {
        let (down, up) = (
            self.seconds(time, f64::floor),
            self.seconds(time, f64::ceil),
        );
        // A period of 0 would mean something else. Edax takes the main time as its time for a move,
        // and `time_left` tells any other engine that the main time is over.
        let line = match stones {
            0 if self.keeps_own_clock() => format!("time_settings {down} 0 0"),
            0 => format!("time_settings {up} 0 0"),
            _ if self.refuses_time_left || self.accepts_fractions => {
                format!("time_settings 0 {up} 1")
            }
            _ => format!("time_settings {down} {up} 1"),
        };
        self.refuses_time_settings = self.command(link, &line)?.is_err();
        self.has_time_settings = true;
        Ok(())
    }

    /// GTP has no increment: the engine sees it as `time_left` going up. An engine may refuse
    /// these commands, and is held to the clock all the same.
    fn send_time_left(
        &mut self,
        link: &mut dyn Link,
        turn: Color,
        limits: &Limits,
    ) -> Result<(), Fault> {
        let clock = limits.clocks.map(|clocks| clocks.of(turn));
        let Some((time, stones)) = time_and_stones(clock, limits.movetime) else {
            return Ok(());
        };
        if !self.has_time_settings {
            self.send_time_settings(link, time, stones)?;
        }
        if self.keeps_own_clock() {
            return Ok(());
        }
        let left = self.seconds(time, f64::floor);
        let reply = self.command(link, &format!("time_left {turn} {left} {stones}"))?;
        let refused_before = std::mem::replace(&mut self.refuses_time_left, reply.is_err());
        if stones > 0 && reply.is_err() && !refused_before {
            self.send_time_settings(link, time, stones)?;
        }
        Ok(())
    }

    /// Any `time_left` raises Edax's level to 60, so one that was given a level is sent none.
    fn keeps_own_clock(&self) -> bool {
        self.is_edax && self.has_level
    }

    fn seconds(&self, time: Duration, round: fn(f64) -> f64) -> f64 {
        let parts = if self.accepts_fractions { 1000.0 } else { 1.0 };
        round(time.as_secs_f64() * parts) / parts
    }
}

impl Client for GtpClient {
    fn handshake(&mut self, link: &mut dyn Link) -> Result<Option<String>, Fault> {
        self.command(link, "protocol_version").map(drop)?;
        let name = self.command(link, "name")?.ok();
        let version = self.command(link, "version")?.unwrap_or_default();
        let listed = self.command(link, "list_commands")?.unwrap_or_default();
        self.commands = listed.split_whitespace().map(str::to_owned).collect();
        self.accepts_fractions = name.as_deref() == Some(env!("CARGO_PKG_NAME"));
        self.is_edax = (name.as_ref()).is_some_and(|name| name.to_lowercase().contains("edax"));
        if self.supports("set_game") {
            self.require(link, "set_game Othello")?;
        }
        if let Err(reason) = self.command(link, "boardsize 8")?
            && self.supports("boardsize")
        {
            return Err(Fault::Crash(refusal("boardsize 8", &reason)));
        }
        Ok(name.map(|name| format!("{name} {version}").trim().to_owned()))
    }

    fn command(&mut self, link: &mut dyn Link, line: &str) -> Result<Reply, Fault> {
        link.send(line)?;
        let (accepted, mut text) = loop {
            if let Some((accepted, text)) = parse_reply_start(&link.receive()?) {
                break (accepted, text.to_owned());
            }
        };
        loop {
            let more = link.receive().map_err(|fault| match fault {
                Fault::Timeout(cause) => {
                    Fault::Timeout(format!("{cause}; a GTP reply must end with an empty line"))
                }
                other => other,
            })?;
            if more.is_empty() {
                return Ok(if accepted { Ok(text) } else { Err(text) });
            }
            text.extend(["\n", &more]);
        }
    }

    fn new_game(
        &mut self,
        link: &mut dyn Link,
        _: u64,
        limits: &PlayerLimits,
    ) -> Result<(), Fault> {
        self.has_time_settings = false;
        // Edax resets its clock when the board is cleared.
        if let Some((time, stones)) = time_and_stones(limits.clock, limits.movetime)
            && self.keeps_own_clock()
        {
            self.send_time_settings(link, time, stones)?;
        }
        self.set_up(link, Position::START)
    }

    fn choose(
        &mut self,
        link: &mut dyn Link,
        game: &Game,
        limits: &Limits,
    ) -> Result<Choice, Fault> {
        let turn = game.position().turn();
        self.sync_game(link, game)?;
        self.send_time_left(link, turn, limits)?;
        let line = format!("genmove {turn}");
        let reply = self.command_with_pass(link, &line, game.plies().last())?;
        let text = reply.map_err(|reason| Fault::Crash(refusal(&line, &reason)))?;
        let choice = parse_move(text.split_whitespace().next().unwrap_or_default())?;
        self.engine_game.add(choice.mv);
        Ok(choice)
    }

    fn final_margin(&mut self, link: &mut dyn Link, game: &Game) -> Result<Option<i32>, Fault> {
        self.sync_game(link, game)?;
        let score = self.command(link, "final_score")?;
        Ok(score.ok().and_then(|score| parse_margin(&score)))
    }

    fn supports_positions(&self) -> bool {
        self.supports(SETUP_BOARD)
    }

    fn time_advice(&self) -> TimeAdvice {
        const UNTOLD: &str = "it refuses GTP's time commands, so only its own flags limit it";
        match self.refuses_time_settings && self.refuses_time_left {
            true => TimeAdvice {
                refuses_time_commands: true,
                too_slow: UNTOLD,
                too_fast: Some(UNTOLD),
            },
            false if self.accepts_fractions => TimeAdvice::DEFAULT,
            false => TimeAdvice {
                too_fast: Some(
                    "its own level may end its searches first, and GTP counts whole seconds and has no increment",
                ),
                ..TimeAdvice::DEFAULT
            },
        }
    }
}

/// The time that a side has, and the moves to make in it: one, or 0 for the rest of the game.
fn time_and_stones(clock: Option<Clock>, movetime: Option<Duration>) -> Option<(Duration, u32)> {
    let time = clock
        .map(|clock| clock.remaining)
        .into_iter()
        .chain(movetime)
        .min()?;
    Some((time, movetime.is_some().into()))
}

fn play(ply: &Ply) -> String {
    format!("play {} {}", ply.before.turn(), ply.mv)
}

/// Parses the first line of a reply into its success and its text. Other output, such as a banner's
/// rule of `====`, gives `None`.
fn parse_reply_start(line: &str) -> Option<(bool, &str)> {
    let text = line.strip_prefix(['=', '?'])?;
    (!text.starts_with(['=', '?'])).then(|| (line.starts_with('='), text.trim()))
}

/// Reads `B+12`, `W+4.0` or `0`.
fn parse_margin(score: &str) -> Option<i32> {
    let (winner, discs) = score.split_once('+').unwrap_or(("b", score));
    let discs: f64 = discs.trim().parse().ok()?;
    Some(winner.parse::<Color>().ok()?.sign() * discs as i32)
}
