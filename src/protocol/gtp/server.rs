//! Carries out the commands of GTP.

use std::sync::atomic::{AtomicBool, Ordering};

use super::clock::GameClocks;
use super::command::{Command, Line};
use super::gogui::{draw_line, draw_scores, vertex};
use crate::board::{Color, Game, Move};
use crate::engine::{Engine, EngineError, Fault};
use crate::notation::printable;
use crate::protocol::common::{Hint, one_word_name, program_name, say_ranking};
use crate::protocol::edax::Host;
use crate::protocol::edax::diagram::board_diagram;
use crate::protocol::io::{Outbox, Request};
use crate::search::{Choice, Limits};
use crate::util::time::Instant;

/// The text of a success, or the reason for a failure.
type Reply = Result<String, String>;

#[derive(Default)]
pub(in crate::protocol) struct Server {
    /// Set if the engine stands in for Edax, which has `loadsgf` and a diagram of its own.
    pub edax_host: Option<Host>,
    time: GameClocks,
    /// The game's length before each move that the GUI knows of. `undo` goes by the GUI's list,
    /// which may or may not have the passes in it.
    lengths: Vec<usize>,
    /// Go programs end a game with passes, which the game itself has no place for.
    passes_after_end: u64,
}

impl Server {
    pub fn answer(&mut self, engine: &mut Engine, request: &Request, out: &mut Outbox) {
        let Some(text) = &request.line else {
            return say_reply(out, "", Err("line too long".into()));
        };
        let Some(line) = Line::new(text) else { return };
        match line.parse(request, self.edax_host.is_some()) {
            Ok(Command::Hint(hint)) => stream_hint(engine, &hint, &line.id, out),
            command => {
                let reply = command.and_then(|command| self.run(engine, command, request));
                say_reply(out, &line.id, reply);
            }
        }
    }

    fn run(&mut self, engine: &mut Engine, command: Command, request: &Request) -> Reply {
        let position = engine.game().position();
        let mut limits = Limits::until(&request.stop);
        match command {
            Command::Say(text) => return Ok(text),
            Command::Name => return Ok(program_name(engine)),
            Command::ClearBoard => self.restart(engine, Game::new()),
            Command::SetUp(position) => self.restart(engine, Game::from_position(position)),
            Command::Load(path, number) => {
                let record = self.edax_host.unwrap_or_default().first_game(&path);
                let game = record
                    .map_err(|it| printable(&format!("cannot load file: {it}")))?
                    .game;
                self.restart(engine, Game::from_position(game.start()));
                let discs = game.plies().iter().filter(|ply| ply.mv != Move::Pass);
                for ply in discs.take(number.map_or(usize::MAX, |it| it.saturating_sub(1))) {
                    self.play(engine.game_mut(), ply.before.turn(), ply.mv)?;
                }
            }
            Command::Play(color, mv) => self.play(engine.game_mut(), color, mv)?,
            Command::GenMove { color, plays } => {
                limits.clocks = self.time.clocks(color);
                return self.generate(engine, color, plays, &limits);
            }
            Command::Undo => self.undo(engine.game_mut())?,
            Command::ShowBoard if self.edax_host.is_some() => return Ok(board_diagram(position)),
            Command::ShowBoard => return Ok(format!("\n{}", position.diagram())),
            Command::TimeSettings(settings) => self.time = GameClocks::new(settings),
            Command::TimeLeft(color, time, stones) => self.time.set(color, time, stones),
            Command::FinalScore => return final_score(engine.game()),
            Command::Rule(rule) => return Ok(rule.answer(position)),
            Command::Level(level) => {
                level.into_iter().for_each(|level| engine.set_level(level));
                return Ok(one_word_name(engine));
            }
            Command::DrawScores => return Ok(draw_scores(&rank(engine, usize::MAX, &limits)?)),
            Command::DrawLine => {
                return Ok(draw_line(&rank(engine, 1, &limits)?[0], position.turn()));
            }
            Command::Hint(..) => unreachable!("a hint is streamed by `answer`"),
        }
        Ok(String::new())
    }

    fn restart(&mut self, engine: &mut Engine, game: Game) {
        engine.new_game();
        *engine.game_mut() = game;
        self.time.restart();
        self.lengths.clear();
        self.passes_after_end = 0;
    }

    fn play(&mut self, game: &mut Game, color: Color, mv: Move) -> Result<(), String> {
        if mv == Move::Pass && game.position().is_over() {
            self.passes_after_end += 1;
            return Ok(());
        }
        let length = game.plies().len();
        // `Game::play` fills in a forced pass, so the colour can be checked only afterwards.
        if game.play(mv).is_err() || game.position().turn() == color {
            game.truncate(length);
            return Err("illegal move".into());
        }
        self.lengths.push(length);
        Ok(())
    }

    fn undo(&mut self, game: &mut Game) -> Result<(), String> {
        match self.passes_after_end.checked_sub(1) {
            Some(fewer) => self.passes_after_end = fewer,
            None => game.truncate(self.lengths.pop().ok_or("cannot undo")?),
        }
        Ok(())
    }

    fn generate(
        &mut self,
        engine: &mut Engine,
        color: Color,
        plays: bool,
        limits: &Limits,
    ) -> Reply {
        let started = Instant::now();
        let position = engine.game().position();
        if position.turn() != color && !position.legal_moves().is_empty() {
            return Err(format!("{} is to move", position.turn()));
        }
        let mv = match choose(engine, color, limits) {
            Err(EngineError::Fault(Fault::Resign)) => return Ok("resign".into()),
            chosen => chosen.map_err(reason)?,
        };
        if plays {
            self.play(engine.game_mut(), color, mv)?;
            self.time.spend(color, started.elapsed());
        }
        Ok(vertex(mv))
    }
}

/// A move for a side that has the turn, or will have it after a pass that the GUI left out.
fn choose(engine: &mut Engine, color: Color, limits: &Limits) -> Result<Move, EngineError> {
    let position = engine.game().position();
    if position.with_turn(color).legal_moves().is_empty() {
        return Ok(Move::Pass);
    }
    let length = engine.game().plies().len();
    if position.turn() != color {
        let passed = engine.game_mut().play(Move::Pass);
        passed.map_err(|_| EngineError::GameOver)?;
    }
    let chosen = engine.choose(limits);
    engine.game_mut().truncate(length);
    Ok(chosen?.mv)
}

fn rank(engine: &mut Engine, count: usize, limits: &Limits) -> Result<Vec<Choice>, String> {
    engine.hint(count, limits, &mut |_| {}).map_err(reason)
}

/// Opens the reply with the first results, and keeps it open while the search deepens.
fn stream_hint(engine: &mut Engine, hint: &Hint, id: &str, out: &mut Outbox) {
    let started = Instant::now();
    let opened = AtomicBool::new(false);
    let ranked = out.stream_hint(engine, hint, |out, choices| {
        if !opened.swap(true, Ordering::Relaxed) {
            writeln!(out, "={id} ");
        }
        say_ranking(out, choices, started.elapsed());
    });
    match ranked {
        Err(error) if !opened.into_inner() => say_reply(out, id, Err(reason(error))),
        _ => out.say(""),
    }
}

fn final_score(game: &Game) -> Reply {
    Ok(match game.margin().ok_or("cannot score")? {
        0 => "0".into(),
        margin @ 1.. => format!("B+{margin}"),
        margin => format!("W+{}", -margin),
    })
}

fn reason(error: EngineError) -> String {
    error.to_string().replace(char::is_control, " ")
}

fn say_reply(out: &mut Outbox, id: &str, reply: Reply) {
    match reply {
        Ok(text) => writeln!(out, "={id} {text}\n"),
        Err(reason) => writeln!(out, "?{id} {reason}\n"),
    }
}
