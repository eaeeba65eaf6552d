//! Carries out the commands of UGI.

use std::fmt::Display;

use super::command::{Command, Question};
use super::{PASS, command, spell};
use crate::board::{Color, Position, Score};
use crate::engine::{Engine, EngineError, Settings};
use crate::protocol::common::{one_word_name, program_name};
use crate::protocol::io::{Inbox, Outbox, Request};
use crate::search::{Choice, Limits};
use crate::util::time::Instant;

pub(in crate::protocol) fn answer(
    engine: &mut Engine,
    request: &Request,
    inbox: &Inbox,
    out: &mut Outbox,
) {
    let command = match request
        .line
        .as_deref()
        .map(|line| command::parse(line, request))
    {
        Some(Ok(command)) => command,
        Some(Err(refusal)) => return send_error(out, refusal.message),
        None => return send_error(out, "the line is too long"),
    };
    match command {
        Command::Greet => greet(engine, out),
        Command::IsReady => out.say("readyok"),
        Command::SetLevel(level) => engine.set_level(level),
        Command::Set(setting) => {
            if let Err(error) = engine.set(setting) {
                send_error(out, error);
            }
        }
        Command::NewGame => engine.new_game(),
        // It comes several times a move, so the table must stay.
        Command::Position(game) => *engine.game_mut() = game,
        Command::Go(limits) => go(engine, &limits, inbox, out),
        Command::Query(question) => {
            writeln!(
                out,
                "response {}",
                respond(question, engine.game().position())
            );
        }
        Command::Acknowledge => engine.rest(),
    }
}

fn greet(engine: &Engine, out: &mut Outbox) {
    let settings = engine.settings();
    let (name, level) = (program_name(engine), one_word_name(engine));
    writeln!(out, "id name {name} {}", env!("CARGO_PKG_VERSION"));
    writeln!(out, "id author the authors of {name}");
    writeln!(out, "option name level type string default {level}");
    for (name, value, max) in [
        ("threads", settings.threads, Settings::MAX_THREADS),
        ("hash", settings.hash, Settings::MAX_HASH),
    ] {
        writeln!(
            out,
            "option name {name} type spin default {value} min 1 max {max}"
        );
    }
    for (name, value) in [
        ("book", settings.book),
        ("ownbook", settings.book),
        ("ponder", settings.ponder),
    ] {
        writeln!(out, "option name {name} type check default {value}");
    }
    out.say("ugiok");
}

fn go(engine: &mut Engine, limits: &Limits, inbox: &Inbox, out: &mut Outbox) {
    let started = Instant::now();
    let chosen = inbox.during(
        || engine.choose(limits),
        |_| {
            out.say("readyok");
            out.send();
        },
    );
    let mv = match chosen {
        Ok(choice) => {
            say_info(out, &choice, started);
            spell(choice.mv)
        }
        // Whoever sent `go` is waiting for a move, and a pass is the only one left.
        Err(EngineError::GameOver) => PASS.into(),
        Err(error) => {
            send_error(out, error);
            PASS.into()
        }
    };
    writeln!(out, "bestmove {mv}");
}

/// A score is in hundredths of a disc, so one in points is left out.
fn say_info(out: &mut Outbox, choice: &Choice, started: Instant) {
    let score = choice.score.and_then(Score::discs);
    let score = score.map_or(String::new(), |discs| {
        format!(" score cp {}", (100.0 * discs).round() as i32)
    });
    let line: Vec<_> = choice.pv.iter().map(|&mv| spell(mv)).collect();
    writeln!(
        out,
        "info depth {}{score} nodes {} time {} pv {}",
        choice.depth,
        choice.nodes,
        started.elapsed().as_millis(),
        line.join(" "),
    );
}

/// Black is the first player.
fn respond(question: Question, position: Position) -> String {
    match (question, position.margin()) {
        (Question::FirstPlayersTurn, _) => (position.turn() == Color::Black).to_string(),
        (Question::GameOver, _) => position.is_over().to_string(),
        (Question::Result, _) if !position.is_over() => "none".into(),
        (Question::Result, 1..) => "p1win".into(),
        (Question::Result, 0) => "draw".into(),
        (Question::Result, _) => "p2win".into(),
    }
}

fn send_error(out: &mut Outbox, cause: impl Display) {
    writeln!(out, "info string error: {cause}");
}
