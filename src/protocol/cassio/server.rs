//! Carries out the commands of Cassio's protocol.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::command;
use super::command::{Command, Search};
use crate::board::{Color, Game, Move, Score};
use crate::engine::{Engine, Level};
use crate::notation::formats::ggf::spell;
use crate::protocol::common::{PRECISIONS, precision, program_name};
use crate::protocol::io::{Inbox, Outbox, Request};
use crate::search::{Choice, Limits, Selectivity};
use crate::util::time::Instant;

const READY: &str = "ready.";

#[derive(Default)]
pub(in crate::protocol) struct Server {
    /// Set when `stop` or `quit` has ended a search. The commands queued before it are dropped.
    dropping: bool,
}

impl Server {
    pub fn answer(
        &mut self,
        engine: &mut Engine,
        request: &Request,
        inbox: &Inbox,
        out: &mut Outbox,
    ) {
        let command = match request.line.as_deref().map(command::parse) {
            Some(Ok(Command::Stop)) => {
                self.dropping = false;
                return out.say(READY);
            }
            _ if self.dropping => return,
            Some(Ok(command)) => command,
            Some(Err(problem)) => return writeln!(out, "ERROR: {problem}\n{READY}"),
            None => return writeln!(out, "ERROR: the line is too long\n{READY}"),
        };
        match command {
            Command::Ping | Command::Prepare | Command::SearchInfos | Command::Stop => {
                out.say(READY)
            }
            Command::Version => {
                let (name, version) = (program_name(engine), env!("CARGO_PKG_VERSION"));
                writeln!(out, "version: {name} {version}\n{READY}");
            }
            Command::Search(search) => self.search(engine, &search, request, inbox, out),
            Command::EmptyHash => engine.set_game(Game::new()),
            Command::FeedHash | Command::Quit => {}
        }
    }

    fn search(
        &mut self,
        engine: &mut Engine,
        search: &Search,
        request: &Request,
        inbox: &Inbox,
        out: &mut Outbox,
    ) {
        // The request says how deep to search, and its scores are in discs.
        if engine.level().is_some() {
            engine.set_level(Level::Max);
        }
        let (started, nodes) = (Instant::now(), Arc::new(AtomicU64::new(0)));
        let empties = search.position.empty_squares().len() as u32;
        let to_end = search.depth.is_none_or(|depth| depth >= empties);
        let steps = PRECISIONS
            .iter()
            .rposition(|&it| it >= search.precision)
            .unwrap_or(0);
        // An estimate must not depend on the positions before it. A proof cannot, and is faster for them.
        let game = Game::from_position(search.position);
        if (to_end && steps == 0) || *engine.game() == game {
            *engine.game_mut() = game;
        } else {
            engine.set_game(game);
        }
        let limits = Limits {
            depth: search.depth.filter(|_| !to_end).or(Some(60)),
            selectivity: Selectivity::new(steps as u32).filter(|_| to_end),
            window: Some(search.window).filter(|_| to_end),
            counter: Some(nodes.clone()),
            stop: request.stop_or_quit.clone(),
            ..Limits::default()
        };
        let cost = || {
            (
                nodes.load(Ordering::Relaxed),
                started.elapsed().as_secs_f64(),
            )
        };
        let found = inbox.during(
            || engine.hint(1, &limits, &mut |_| {}),
            |question| {
                let (nodes, seconds) = cost();
                match question.line.as_deref() {
                    Some("") => out.say("ok."),
                    _ => writeln!(out, "node {nodes}, time {seconds:.3}"),
                }
                out.send();
            },
        );
        self.dropping = limits.stop.is_stopped();
        if self.dropping {
            return;
        }
        let (nodes, seconds) = cost();
        let best = found.ok().and_then(|ranked| ranked.into_iter().next());
        let result_line = result_line(search, best.as_ref());
        writeln!(
            out,
            "{result_line}, node {nodes}, time {seconds:.3}\n{READY}"
        );
    }
}

/// The result line up to its line of play. There is no best move if the game is over.
fn result_line(search: &Search, best: Option<&Choice>) -> String {
    let (position, turn) = (search.position, search.position.turn());
    let ended = Choice {
        pv: Vec::new(),
        ..Choice::new(Move::Pass).with_score(Score::Exact(position.margin() * turn.sign()))
    };
    let mv = best.map(|best| best.mv);
    let best = best.unwrap_or(&ended);
    let score = best.score.and_then(Score::discs).unwrap_or(0.0) + 0.0;
    let precision = precision(best);
    // A proof that is not exact has only shown on which side of the window the score lies.
    let (lower, upper) = match precision == 100 && !best.is_exact() {
        true if score <= search.window[0] as f32 => (-64.0, score),
        true if score >= search.window[1] as f32 => (score, 64.0),
        _ => (score, score),
    };
    let (side, letter) = if turn == Color::Black {
        ('X', 'B')
    } else {
        ('O', 'W')
    };
    let cased = |(ply, &mv): (usize, &Move)| match (ply + turn as usize) % 2 {
        0 => spell(mv),
        _ => spell(mv).to_ascii_lowercase(),
    };
    format!(
        "{}{side}, move {}, depth {}, @{precision}%, {letter}{lower:+.2} <= v <= {letter}{upper:+.2}, {}",
        position.board(),
        mv.map_or("--".into(), |mv| cased((0, &mv))),
        best.depth,
        best.pv.iter().enumerate().map(cased).collect::<String>(),
    )
}
