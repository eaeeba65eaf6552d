//! Carries out the commands of the native protocol.

use super::command::{self, COMMANDS, Command, LIMITS};
use crate::board::{Color, Position};
use crate::engine::Engine;
use crate::game::Game;
use crate::player::Settings;
use crate::protocol::fields::{say_ranking, search_fields};
use crate::protocol::identity::{player_word, program_name};
use crate::protocol::outbox::Outbox;
use crate::protocol::refusal::{Code, Refusal};
use crate::protocol::request::{MAX_LINE, Request};
use crate::time::Instant;

/// Raised only by a change that would break a client; new commands and fields do not.
const PROTOCOL_VERSION: u32 = 1;

pub(in crate::protocol) fn answer(engine: &mut Engine, request: &Request, out: &mut Outbox) {
    let command = match &request.line {
        Some(line) => command::parse(line, request),
        None => {
            let message = format!("the line is longer than {} KiB", MAX_LINE >> 10);
            Err(Refusal::new(Code::Limit, message))
        }
    };
    match command.and_then(|command| run(engine, command, request, out)) {
        Ok(fields) if fields.is_empty() => out.say("ok"),
        Ok(fields) => out.say(format_args!("ok {fields}")),
        Err(refusal) => out.say(refusal),
    }
}

/// Gives the fields of the `ok` line.
fn run(
    engine: &mut Engine,
    command: Command,
    request: &Request,
    out: &mut Outbox,
) -> Result<String, Refusal> {
    let started = Instant::now();
    let searched = |choice| Ok(search_fields(&choice, started.elapsed()));
    let position = engine.game().position();
    match command {
        Command::Hello => return Ok(hello(engine)),
        Command::Help => say_help(out),
        Command::NewGame => engine.new_game(),
        Command::SetBoard((game, warnings)) => {
            warnings
                .iter()
                .for_each(|it| out.say(format_args!("info warning {it}")));
            engine.set_game(game);
        }
        Command::Play(moves) => engine.game_mut().play_all(moves)?,
        Command::Level(level) => {
            level.into_iter().for_each(|level| engine.set_level(level));
            return Ok(format!("level={}", player_word(engine)));
        }
        Command::Go(limits) => return searched(engine.go(&limits)?),
        Command::Hint(count, limits) => {
            let mut ranked = out.stream_hint(engine, count, &limits, say_ranking)?;
            return searched(ranked.swap_remove(0));
        }
        Command::Solve => return searched(engine.solve(&request.stop)?),
        Command::Undo(discs) => {
            engine.game_mut().undo(discs)?;
            return Ok(format!("undone={discs}"));
        }
        Command::UndoColor(color) => {
            return Ok(format!("undone={}", engine.game_mut().undo_color(color)?));
        }
        Command::Moves if position.must_pass() => return Ok("moves=pass".into()),
        Command::Moves => return Ok(format!("moves={}", position.legal_moves())),
        Command::Board => return Ok(board(engine.game())),
        Command::Show => say_diagram(out, position),
        Command::Result => return Ok(result(position)),
        Command::Set(None) => return Ok(options(engine.settings())),
        Command::Set(Some(setting)) => engine.set(setting)?,
        Command::Perft(depth) => {
            let stopped = || Refusal::new(Code::Limit, "the count was stopped before its end");
            let nodes = engine.perft(depth, &request.stop).ok_or_else(stopped)?;
            return Ok(format!("nodes={nodes}"));
        }
        Command::Acknowledge => engine.rest(),
    }
    Ok(String::new())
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
        out.say(format_args!("info {name:8} {arguments:30}  {purpose}"));
    }
    out.say(format_args!("info LIMITS are any of: {LIMITS}"));
}

fn say_diagram(out: &mut Outbox, position: Position) {
    for line in position.diagram().lines() {
        out.say(format_args!("info {line}"));
    }
}

fn board(game: &Game) -> String {
    let (position, history) = (game.position(), game.transcript());
    let last = &history[history.len().saturating_sub(2)..];
    let (board, turn) = (position.board(), position.turn());
    format!("board={board} turn={turn} last={last} history={history}")
}

fn result(position: Position) -> String {
    let (black, white) = (position.count(Color::Black), position.count(Color::White));
    if !position.is_over() {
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

fn options(settings: &Settings) -> String {
    let options = format!(
        "threads={} hash={} seed={} cpu={} book={} ponder={}",
        settings.threads,
        settings.hash,
        settings.seed,
        settings.cpu,
        settings.book,
        settings.ponder
    );
    let tuned = settings.tuning.values();
    tuned.fold(options, |line, (name, value)| {
        format!("{line} {name}={value}")
    })
}
