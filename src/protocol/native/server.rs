//! Carries out the commands of the native protocol.

use std::time::Duration;

use super::command;
use super::command::{COMMANDS, Command, LIMITS};
use super::history::{History, last_flips};
use super::records::Records;
use crate::board::{Bitboard, Color, Game, Move, Position, Square};
use crate::book::{BookMove, opening_name};
use crate::engine::analysis::Judge;
use crate::engine::player::Setting;
use crate::engine::{Engine, Level, Settings};
use crate::notation::Reader;
use crate::protocol::common::{
    Code, Refusal, one_word_name, program_name, say_ranking, search_fields,
};
use crate::protocol::io::{MAX_LINE, Outbox, Request};
use crate::search::{Choice, Limits, Proof, Stop};
use crate::util::time::Instant;

/// Raised only by a change that would break a client; new commands and fields do not.
const PROTOCOL_VERSION: u32 = 1;

/// The worker reads files in a module of their own, so the engine's module must not link that code.
const IS_WORKER: bool = cfg!(all(feature = "worker", target_family = "wasm"));

/// The fields of an `ok` line, or why there is none.
type Reply = Result<String, Refusal>;

#[derive(Default)]
pub(in crate::protocol) struct Server {
    history: History,
    records: Records,
    /// Whether `go` and `solve` report each iteration.
    sends_info: bool,
    /// The most threads and MiB that may be set.
    caps: Option<[usize; 2]>,
}

impl Server {
    #[cfg(any(feature = "cli", feature = "worker"))]
    pub fn capped_at(settings: &Settings) -> Self {
        Self {
            caps: Some([settings.threads, settings.hash]),
            ..Self::default()
        }
    }

    pub fn answer(&mut self, engine: &mut Engine, request: &Request, out: &mut Outbox) {
        let command = match &request.line {
            Some(line) => command::parse(line, request),
            None => {
                let message = format!("the line is longer than {} KiB", MAX_LINE >> 10);
                Err(Refusal::new(Code::Limit, message))
            }
        };
        let reply = command.and_then(|command| match self.history.is_placing() {
            true => self.run_while_placing(engine, command, request, out),
            false => self.run(engine, command, request, out),
        });
        match reply {
            Ok(fields) if fields.is_empty() => out.say("ok"),
            Ok(fields) => writeln!(out, "ok {fields}"),
            Err(refusal) => out.say(refusal),
        }
    }

    fn run(
        &mut self,
        engine: &mut Engine,
        command: Command,
        request: &Request,
        out: &mut Outbox,
    ) -> Reply {
        let position = engine.game().position();
        match command {
            Command::Hello => return Ok(hello(engine)),
            Command::Help => say_help(out),
            Command::NewGame => {
                engine.new_game();
                self.history = History::default();
            }
            Command::SetBoard((game, warnings)) => {
                warnings
                    .iter()
                    .for_each(|it| writeln!(out, "info warning {it}"));
                self.set_game(engine, game);
            }
            Command::SetEmptyBoard(moves) => self.history = History::from_empty(engine, &moves)?,
            Command::Play(moves) => self.history.play(engine.game_mut(), &moves)?,
            Command::Level(level) => {
                level.into_iter().for_each(|level| engine.set_level(level));
                return Ok(format!("level={}", one_word_name(engine)));
            }
            Command::Go(limits) => return self.go(engine, &limits, out),
            Command::Hint(hint) => {
                let started = Instant::now();
                let show = |out: &mut Outbox, ranked: &[Choice]| {
                    say_ranking(out, ranked, started.elapsed())
                };
                let ranked = out.stream_hint(engine, &hint, show)?;
                return Ok(search_fields(&ranked[0], started.elapsed()));
            }
            Command::Solve(proof, limits) => return self.solve(engine, proof, &limits, out),
            Command::Review(mv, level) => return review(engine, mv, level, &request.stop),
            Command::Eval => {
                return Ok(format!(
                    "discs={:.2}",
                    engine.settings().weights.evaluate(position)
                ));
            }
            Command::Book => return book(engine, out),
            Command::Undo(discs) => return self.undo(engine, discs),
            Command::UndoColor(side) => {
                return self.undo(engine, self.history.discs_since(engine.game(), side)?);
            }
            Command::Redo(discs) => {
                self.history.redo(engine.game_mut(), discs)?;
                return Ok(format!("redone={discs}"));
            }
            Command::Moves if position.must_pass() => return Ok("moves=pass".into()),
            Command::Moves => return Ok(format!("moves={}", position.legal_moves())),
            Command::Board => {
                return Ok(board(engine.game(), &self.history.squares(engine.game())));
            }
            Command::History => return Ok(history(engine.game())),
            Command::Show => say_diagram(out, position),
            Command::Result => return Ok(result(position, position.is_over())),
            Command::Upload(_) if IS_WORKER => return Err(for_other_module()),
            Command::Upload(command) => return self.records.run(command, out),
            Command::Load(text, number) => {
                let reader = match text {
                    Some(text) => Reader::of_text("the record", &text)?,
                    None if IS_WORKER => return Err(for_other_module()),
                    None => self.records.uploaded()?,
                };
                let (record, games) = self.records.load(reader, number, out)?;
                let game = record.game.clone();
                self.set_game(engine, game);
                return Ok(format!("games={games}"));
            }
            Command::Export(format) => self.records.export(engine.game(), format, out),
            Command::Set(None) => return Ok(options(engine.settings(), self.sends_info)),
            Command::Set(Some(setting)) => self.set(engine, setting)?,
            Command::SetInfo(sends) => self.sends_info = sends,
            Command::Perft(depth) => {
                let stopped = || Refusal::new(Code::Limit, "the count was stopped before its end");
                let nodes = engine.perft(depth, &request.stop).ok_or_else(stopped)?;
                return Ok(format!("nodes={nodes}"));
            }
            Command::Acknowledge => engine.rest(),
        }
        Ok(String::new())
    }

    /// Answers while the centre is being filled, which the engine would take for a finished game.
    fn run_while_placing(
        &mut self,
        engine: &mut Engine,
        command: Command,
        request: &Request,
        out: &mut Outbox,
    ) -> Reply {
        let position = engine.game().position();
        match command {
            Command::Moves => Ok(format!("moves={}", position.free_centre())),
            Command::Result => Ok(result(position, false)),
            Command::Go(_) => {
                let square = engine.pick(position.free_centre());
                let choice = Choice::from(
                    square.ok_or_else(|| Refusal::new(Code::Over, "the centre is full"))?,
                );
                self.history.play(engine.game_mut(), &[choice.mv])?;
                Ok(format!("{} flips=", search_fields(&choice, Duration::ZERO)))
            }
            Command::Hint(_)
            | Command::Solve(..)
            | Command::Review(..)
            | Command::Eval
            | Command::Perft(_)
            | Command::Export(_) => Err(Refusal::new(Code::Board, "the centre is not full yet")),
            other => self.run(engine, other, request, out),
        }
    }

    fn set_game(&mut self, engine: &mut Engine, game: Game) {
        engine.set_game(game);
        self.history = History::default();
    }

    fn undo(&mut self, engine: &mut Engine, discs: usize) -> Reply {
        self.history.undo(engine.game_mut(), discs)?;
        Ok(format!("undone={discs}"))
    }

    fn set(&self, engine: &mut Engine, setting: Setting) -> Result<(), Refusal> {
        match (setting, self.caps) {
            (Setting::Threads(asked), Some([max, _])) | (Setting::Hash(asked), Some([_, max]))
                if asked > max =>
            {
                Err(Refusal::new(
                    Code::Limit,
                    format!("this session may have at most {max}"),
                ))
            }
            _ => Ok(engine.set(setting)?),
        }
    }

    fn go(&mut self, engine: &mut Engine, limits: &Limits, out: &mut Outbox) -> Reply {
        let (started, position) = (Instant::now(), engine.game().position());
        let fields = |choice: &Choice| {
            let flips = choice
                .mv
                .square()
                .map_or(Bitboard::EMPTY, |square| position.flips(square));
            format!("{} flips={flips}", search_fields(choice, started.elapsed()))
        };
        let choice = match self.sends_info {
            true => engine.go_with_progress(limits, &mut |best| {
                send_iteration(out, &fields(&best[0]), limits)
            })?,
            false => engine.go(limits)?,
        };
        self.history.forget_undone();
        Ok(fields(&choice))
    }

    fn solve(&self, engine: &mut Engine, proof: Proof, limits: &Limits, out: &mut Outbox) -> Reply {
        let started = Instant::now();
        let fields = |choice: &Choice| {
            let outcome = choice.outcome().filter(|_| proof == Proof::Winner);
            let outcome = outcome
                .map(|it| format!(" outcome={it}"))
                .unwrap_or_default();
            search_fields(choice, started.elapsed()) + &outcome
        };
        let mut progress = |best: &[Choice]| {
            if self.sends_info {
                send_iteration(out, &fields(&best[0]), limits);
            }
        };
        Ok(fields(&engine.prove(proof, 1, limits, &mut progress)?[0]))
    }
}

/// Whether the answer to a request depends on the trained evaluation. `hard` uses it only to order
/// its moves at the end, which matters in none but deeper searches than its own.
#[cfg(all(feature = "worker", target_family = "wasm"))]
pub(in crate::protocol) fn needs_weights(engine: &Engine, request: &Request) -> bool {
    let searches = |level: Option<Level>, limits: &Limits| {
        level.is_some_and(|it| {
            it.uses_weights() || (it == Level::Hard && (limits.infinite || limits.depth.is_some()))
        })
    };
    match request
        .line
        .as_ref()
        .map(|line| command::parse(line, request))
    {
        Some(Ok(Command::Go(limits))) => searches(engine.level(), &limits),
        Some(Ok(Command::Hint(hint))) => searches(hint.judge.or(engine.level()), &hint.limits),
        Some(Ok(Command::Solve(..) | Command::Review(..) | Command::Eval)) => true,
        _ => false,
    }
}

/// Whether the answer to a request may depend on the built-in book.
#[cfg(all(feature = "worker", target_family = "wasm"))]
pub(in crate::protocol) fn needs_book(engine: &Engine, request: &Request) -> bool {
    let command = request
        .line
        .as_ref()
        .map(|line| command::parse(line, request));
    match command {
        Some(Ok(Command::Go(_))) => engine.level().is_some_and(Level::is_trained),
        Some(Ok(Command::Book | Command::Review(..))) => true,
        _ => false,
    }
}

/// Reports an iteration, and stops the search if the client has gone.
fn send_iteration(out: &mut Outbox, fields: &str, limits: &Limits) {
    writeln!(out, "info {fields}");
    if !out.send() {
        limits.stop.stop();
    }
}

fn review(engine: &mut Engine, mv: Move, level: Level, stop: &Stop) -> Reply {
    let book = if engine.settings().book {
        book_moves(engine)?
    } else {
        Vec::new()
    };
    let mut judge = Judge {
        engine,
        level,
        scores_all: false,
        keeps_scores: false,
        stop: stop.clone(),
    };
    let review = judge.review(mv, &book)?;
    if stop.is_stopped() {
        return Err(Refusal::new(
            Code::Limit,
            "the review was stopped before its end",
        ));
    }
    Ok(format!(
        "move={mv} discs={:.2} best={} best_discs={:.2} loss={:.2} mark={} exact={} book={}",
        review.score.value(),
        review.best.mv,
        review.best.score.value(),
        review.loss().unwrap_or_default(),
        review.mark(),
        review.is_exact(),
        review.in_book,
    ))
}

fn book_moves(engine: &Engine) -> Result<Vec<BookMove>, Refusal> {
    let moves = engine
        .settings()
        .shown_book()
        .moves(engine.game().position());
    moves.map_err(|error| Refusal::new(Code::Player, error))
}

fn book(engine: &Engine, out: &mut Outbox) -> Reply {
    let (position, moves) = (engine.game().position(), book_moves(engine)?);
    for known in &moves {
        write!(out, "info move={}", known.mv);
        if let Some(discs) = known.score {
            write!(out, " score={} discs={discs:.2}", discs.round() as i32);
        }
        if known.games > 0 {
            let (games, wins, draws) = (known.games, known.wins, known.draws);
            write!(out, " games={games} wins={wins} draws={draws}");
        }
        writeln!(out);
    }
    let name = opening_name(position).map(|name| format!(" opening={}", name.replace(' ', "_")));
    Ok(format!("moves={}{}", moves.len(), name.unwrap_or_default()))
}

fn for_other_module() -> Refusal {
    Refusal::new(Code::Syntax, "type the commands for files in ASCII")
}

fn history(game: &Game) -> String {
    let moves: Vec<_> = game.plies().iter().map(|ply| ply.mv.to_string()).collect();
    let name = game.positions().rev().find_map(opening_name);
    let name = name.unwrap_or_default().replace(' ', "_");
    format!(
        "first={} moves={} opening={name}",
        game.start().turn(),
        moves.join(",")
    )
}

fn hello(engine: &Engine) -> String {
    let Settings {
        cpu, threads, seed, ..
    } = engine.settings();
    format!(
        "name={} version={} protocol={PROTOCOL_VERSION} cpu={cpu} threads={threads} seed={seed}",
        program_name(engine),
        env!("CARGO_PKG_VERSION"),
    )
}

fn say_help(out: &mut Outbox) {
    for (name, arguments, purpose) in COMMANDS {
        writeln!(out, "info {name:8} {arguments:38}  {purpose}");
    }
    writeln!(out, "info LIMITS are any of: {LIMITS}");
}

fn say_diagram(out: &mut Outbox, position: Position) {
    for line in position.diagram().lines() {
        writeln!(out, "info {line}");
    }
}

fn board(game: &Game, squares: &[Square]) -> String {
    let history: String = squares.iter().map(Square::to_string).collect();
    let last = &history[history.len().saturating_sub(2)..];
    let (board, turn) = (game.position().board(), game.position().turn());
    format!(
        "board={board} turn={turn} last={last} history={history} flips={}",
        last_flips(game)
    )
}

fn result(position: Position, is_over: bool) -> String {
    let (black, white) = (position.count(Color::Black), position.count(Color::White));
    if !is_over {
        let turn = position.turn();
        return format!("state=playing turn={turn} black={black} white={white}");
    }
    let margin = position.margin();
    let winner = match margin {
        1.. => "black",
        0 => "draw",
        ..0 => "white",
    };
    format!("state=over winner={winner} black={black} white={white} margin={margin}")
}

fn options(settings: &Settings, sends_info: bool) -> String {
    let (threads, hash, seed, cpu) = (settings.threads, settings.hash, settings.seed, settings.cpu);
    let mut line = format!("threads={threads} hash={hash} seed={seed} cpu={cpu}");
    line += &format!(" book={} ponder={}", settings.book, settings.ponder);
    for (name, value) in settings.tuning.values() {
        line += &format!(" {name}={value}");
    }
    line + &format!(" book_variety={} info={sends_info}", settings.book_variety)
}
