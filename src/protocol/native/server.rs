//! Carries out the commands of the native protocol.

use std::time::Duration;

use super::command::{COMMANDS, Command, LIMITS};
use super::history::History;
use super::records::Records;
use super::{command, practice, state};
use crate::board::{Bitboard, Game, Move, Position};
use crate::book::{BookMove, opening_name};
use crate::engine::analysis::{Accuracy, Judge};
use crate::engine::player::Setting;
use crate::engine::{Engine, EngineError, Level, Settings};
use crate::notation::{Reader, is_line_end_or_control};
use crate::protocol::common::{
    Code, Refusal, one_word_name, program_name, pv_field, say_ranking, search_fields,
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
            Command::Play(_)
            | Command::Go(_)
            | Command::Hint(_)
            | Command::Solve(..)
            | Command::Review(..)
            | Command::Resign(_)
                if self.history.resigned().is_some() =>
            {
                return Err(EngineError::GameOver.into());
            }
            Command::Hello => return Ok(hello(engine)),
            Command::Help => say_help(out),
            Command::NewGame => {
                engine.new_game();
                self.history = History::default();
            }
            Command::SetBoard((game, warnings)) => {
                warnings.iter().for_each(|it| {
                    writeln!(
                        out,
                        "info warning {}",
                        it.replace(is_line_end_or_control, " ")
                    )
                });
                self.set_game(engine, game);
            }
            Command::SetEmptyBoard(moves) => self.history = History::from_empty(engine, &moves)?,
            Command::Generate(kind) => {
                let game = practice::generate(engine, kind, &request.stop)?;
                self.set_game(engine, game);
                return Ok(state::board(engine.game(), &self.history));
            }
            Command::Play(moves) => self.history.play(engine.game_mut(), &moves)?,
            Command::Level(level) => {
                level.into_iter().for_each(|level| engine.set_level(level));
                return Ok(format!("level={}", one_word_name(engine)));
            }
            Command::Go(limits) => return self.go(engine, &limits, &request.cancel, out),
            Command::Hint(hint) => {
                let started = Instant::now();
                let show = |out: &mut Outbox, ranked: &[Choice]| {
                    say_ranking(out, ranked, started.elapsed())
                };
                let moves = hint.moves.as_deref().unwrap_or_default();
                let ranked =
                    after_implied_pass(engine, moves, |it| out.stream_hint(it, &hint, show))?;
                return Ok(search_fields(&ranked[0], started.elapsed()));
            }
            Command::Solve(proof, limits) => return self.solve(engine, proof, &limits, out),
            Command::Review(mv, level, proves) => {
                return after_implied_pass(engine, &[mv], |it| {
                    review(it, mv, level, proves, &request.stop)
                });
            }
            Command::Accuracy(accuracy) => return Ok(accuracy_fields(accuracy)),
            Command::Eval => {
                return Ok(format!(
                    "discs={:.2}",
                    engine.settings().weights.evaluate(position)
                ));
            }
            Command::Book => return book(engine, out),
            Command::Resign(_) if position.is_over() => return Err(EngineError::GameOver.into()),
            Command::Resign(side) => {
                self.history.resign(side.unwrap_or(position.turn()));
                engine.rest();
            }
            Command::Undo(steps) => return self.undo(engine, steps),
            Command::UndoColor(side) => {
                return self.undo(engine, self.history.steps_since(engine.game(), side)?);
            }
            Command::Redo(steps) => {
                let discs = self.history.redo(engine.game_mut(), steps)?;
                return Ok(format!("redone={discs}"));
            }
            Command::Moves => {
                return Ok(format!(
                    "moves={}",
                    state::legal_moves(engine.game(), &self.history)
                ));
            }
            Command::Board => return Ok(state::board(engine.game(), &self.history)),
            Command::History => return Ok(state::moves_so_far(engine.game())),
            Command::Keys => return Ok(practice::keys(position, out)),
            Command::Show => say_diagram(out, position),
            Command::Result => return Ok(state::result(engine.game(), &self.history)),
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
            Command::Export(format) => {
                return self
                    .records
                    .export(engine.game(), self.history.resigned(), format, out);
            }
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
            Command::Go(_) => {
                refuse_if_cancelled(&request.cancel)?;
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
            | Command::Resign(_)
            | Command::Eval
            | Command::Keys
            | Command::Perft(_)
            | Command::Export(_) => Err(Refusal::new(Code::Board, "the centre is not full yet")),
            other => self.run(engine, other, request, out),
        }
    }

    fn set_game(&mut self, engine: &mut Engine, game: Game) {
        engine.set_game(game);
        self.history = History::default();
    }

    fn undo(&mut self, engine: &mut Engine, steps: usize) -> Reply {
        let discs = self.history.undo(engine.game_mut(), steps)?;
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

    fn go(
        &mut self,
        engine: &mut Engine,
        limits: &Limits,
        cancel: &Stop,
        out: &mut Outbox,
    ) -> Reply {
        let (started, position) = (Instant::now(), engine.game().position());
        let fields = |choice: &Choice| {
            let flips = choice
                .mv
                .square()
                .map_or(Bitboard::EMPTY, |square| position.flips(square));
            format!("{} flips={flips}", search_fields(choice, started.elapsed()))
        };
        let choice = match self.sends_info {
            true => engine.choose_with_progress(limits, &mut |best| {
                send_iteration(out, &fields(&best[0]), limits)
            })?,
            false => engine.choose(limits)?,
        };
        refuse_if_cancelled(cancel)?;
        self.history.play(engine.game_mut(), &[choice.mv])?;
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
        Some(Ok(
            Command::Solve(..) | Command::Review(..) | Command::Eval | Command::Generate(_),
        )) => true,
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

fn refuse_if_cancelled(cancel: &Stop) -> Result<(), Refusal> {
    match cancel.is_stopped() {
        true => Err(Refusal::new(Code::Cancelled, "no move was played")),
        false => Ok(()),
    }
}

/// Runs a search of some moves. If they are discs and the side to move must pass, they are the other
/// side's, as in `play`. The game stays as it is.
fn after_implied_pass<T>(
    engine: &mut Engine,
    moves: &[Move],
    search: impl FnOnce(&mut Engine) -> T,
) -> T {
    let plies = engine.game().plies().len();
    if !moves.is_empty() && !moves.contains(&Move::Pass) {
        // This is refused unless the pass is forced.
        engine.game_mut().play(Move::Pass).ok();
    }
    let found = search(engine);
    engine.game_mut().truncate(plies);
    found
}

/// Reports an iteration, and stops the search if the client has gone.
fn send_iteration(out: &mut Outbox, fields: &str, limits: &Limits) {
    writeln!(out, "info {fields}");
    if !out.send() {
        limits.stop.stop();
    }
}

fn accuracy_fields(it: Accuracy) -> String {
    let mean_loss = it
        .mean_loss()
        .map_or(String::new(), |loss| format!("{loss:.2}"));
    format!(
        "moves={} best_moves={} discs_lost={:.2} mean_loss={mean_loss} mistakes={} blunders={}",
        it.moves, it.best_moves, it.discs_lost, it.mistakes, it.blunders
    )
}

fn review(engine: &mut Engine, mv: Move, level: Level, proves: bool, stop: &Stop) -> Reply {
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
        proves,
        confirms_small_losses: proves,
        is_imposed: false,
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
        "move={mv} discs={:.2} best={} best_discs={:.2} loss={:.2} mark={} exact={} book={} changes_result={} good={} pv={}",
        review.score.value(),
        review.best.mv,
        review.best.score.value(),
        review.loss().unwrap_or_default(),
        review.mark(),
        review.is_exact(),
        review.in_book,
        review.changes_result(),
        review.is_good(),
        pv_field(&review.best.line),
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
            write!(out, " games={}", known.games);
        }
        if let results @ 1.. = known.results {
            let (wins, draws) = (known.wins, known.draws);
            write!(out, " results={results} wins={wins} draws={draws}");
        }
        writeln!(out);
    }
    let name = opening_name(position).map(|name| format!(" opening={}", name.replace(' ', "_")));
    Ok(format!("moves={}{}", moves.len(), name.unwrap_or_default()))
}

fn for_other_module() -> Refusal {
    Refusal::new(Code::Syntax, "type the commands for files in ASCII")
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

fn options(settings: &Settings, sends_info: bool) -> String {
    let (threads, hash, seed, cpu) = (settings.threads, settings.hash, settings.seed, settings.cpu);
    let mut line = format!("threads={threads} hash={hash} seed={seed} cpu={cpu}");
    line += &format!(" book={} ponder={}", settings.book, settings.ponder);
    for (name, value) in settings.tuning.values() {
        line += &format!(" {name}={value}");
    }
    line + &format!(" book_variety={} info={sends_info}", settings.book_variety)
}
