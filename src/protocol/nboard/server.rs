//! Carries out the commands of the NBoard protocol.

use std::fmt::Display;
use std::time::Duration;

use super::analysis::{Analyst, discs, say_line, say_nodes};
use super::command::Command;
use super::{book, command};
use crate::board::{Game, Move};
use crate::engine::{Engine, EngineError, Level};
use crate::notation::Record;
use crate::notation::clock::TimeControl;
use crate::notation::formats::ggf::spell;
use crate::protocol::common::program_name;
use crate::protocol::io::{Outbox, Request};
use crate::search::{Clock, Clocks, Limits};
use crate::util::time::Instant;

#[derive(Default)]
pub(in crate::protocol) struct Server {
    /// Whether `set depth` picks the level. If the user chose one, it only bounds the search.
    pub depth_picks_level: bool,
    /// Black's and White's clocks.
    clocks: [Option<TimeControl>; 2],
    analyst: Analyst,
    /// The latest `set game`.
    record: Record,
}

impl Server {
    pub fn answer(&mut self, engine: &mut Engine, request: &Request, out: &mut Outbox) {
        match request.line.as_deref().map(command::parse) {
            Some(Ok(Some(command))) => self.run(engine, command, request, out),
            Some(Ok(None)) => {}
            Some(Err(problem)) => send_error(out, problem),
            None => send_error(out, "the line is too long"),
        }
    }

    fn run(&mut self, engine: &mut Engine, command: Command, request: &Request, out: &mut Outbox) {
        let limits = Limits {
            depth: self.depth_limit(engine.level()),
            stop: request.stop.clone(),
            ..Limits::default()
        };
        match command {
            Command::Greet => writeln!(out, "set myname {}", program_name(engine)),
            Command::SetDepth(depth) => {
                self.analyst.depth = Some(depth);
                if self.depth_picks_level {
                    engine.set_level(Level::Trained(depth));
                }
            }
            Command::SetGame(record) => {
                // Some programs send the whole game again for every move.
                if !record.game.plies().starts_with(engine.game().plies()) {
                    engine.new_game();
                }
                (*engine.game_mut(), self.clocks) = (record.game.clone(), record.clocks_at_end());
                self.record = *record;
            }
            Command::Move(mv, time) => self.play(engine.game_mut(), mv, time, out),
            Command::Go => self.go(engine, limits, out),
            Command::Hint(count) => {
                let stop = request.stop_or_quit.clone();
                let limits = Limits { stop, ..limits };
                book::say_moves(engine, count, out).unwrap_or_else(|error| send_error(out, error));
                if let Err(error) = self.analyst.hint(engine, count, &limits, out) {
                    say_status(out, error);
                }
            }
            Command::Analyze => self.analyst.analyze(engine, &limits, out),
            Command::Ping(number) => out.say(format!("pong {number}").trim_end()),
            Command::Learn => {
                book::learn(engine, &self.record).unwrap_or_else(|error| send_error(out, error));
                out.say("learned");
            }
        }
    }

    /// The GUI's depth, unless that would take a level deeper than it goes by itself.
    fn depth_limit(&self, level: Option<Level>) -> Option<u32> {
        let is_bound = |&depth: &u8| match level {
            Some(Level::Trained(own)) => depth < own,
            Some(Level::Max) | None => true,
            Some(_) => false,
        };
        self.analyst.depth.filter(is_bound).map(u32::from)
    }

    fn play(&mut self, game: &mut Game, mv: Move, time: Option<Duration>, out: &mut Outbox) {
        if let Err(cause) = game.play(mv) {
            return send_error(out, cause);
        }
        if let Some(clock) = &mut self.clocks[!game.position().turn() as usize] {
            clock.spend(time);
        }
    }

    fn go(&self, engine: &mut Engine, mut limits: Limits, out: &mut Outbox) {
        let started = Instant::now();
        let own = self.clocks[engine.game().position().turn() as usize];
        limits.clocks = own.map(|own| {
            let times = self.clocks.map(|time| time.unwrap_or(own));
            let [black, white] = times.map(|time| Clock::new(time.main, time.increment));
            Clocks { black, white }
        });
        match engine.choose(&limits) {
            Ok(choice) => {
                say_line(out, &choice);
                say_nodes(out, &choice, started);
                let score = discs(&choice).map(|score| format!("{score:.2}"));
                let (mv, score) = (spell(choice.mv), score.unwrap_or_default());
                let seconds = started.elapsed().as_secs_f64();
                writeln!(out, "=== {mv}/{score}/{seconds:.3}");
            }
            // Whoever sent `go` is waiting for a move, and a pass is the only one left.
            Err(EngineError::GameOver) => out.say("=== PA"),
            Err(error) => send_error(out, error),
        }
    }
}

/// The protocol has no errors, but the GUI shows the status line to the user.
fn send_error(out: &mut Outbox, cause: impl Display) {
    say_status(out, format_args!("error: {cause}"));
}

fn say_status(out: &mut Outbox, text: impl Display) {
    let in_ascii = |c: char| !c.is_ascii() || c.is_control();
    out.say(format!("status {text}").replace(in_ascii, "?"));
}
