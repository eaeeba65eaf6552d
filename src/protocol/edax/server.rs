//! Carries out the commands of Edax's console.

use std::path::Path;
use std::time::Duration;

use super::command::{self, Command};
use super::diagram::diagram;
use super::problems::Layout;
use super::table::{HEADER, RULE, book_row, hint_in_discs, search_row, spell};
use super::{EdaxOption, Host, problems};
use crate::board::{Bitboard, Game, Move, Position, Score, Square, Symmetry};
use crate::book::last_opening_name;
use crate::engine::{Engine, Settings};
use crate::protocol::common::{Code, Refusal};
use crate::protocol::io::{Outbox, Request};
use crate::search::{Choice, Limits, Stop};
use crate::util::time::Instant;

/// Edax prints two lines and a blank one.
pub(crate) const VERSION: &str = concat!(
    "reversi version ",
    env!("CARGO_PKG_VERSION"),
    "\nThis is not Edax, but another engine that takes its commands.\n\n"
);
const HELP: &str = "\
Games:    init, new, setboard BOARD SIDE, load FILE, a move, play MOVES|OPENING, undo, redo,
          vmirror, hmirror, rotate [ANGLE], opening, quit
Searches: go, hint [N], mode [0-3], force MOVES|OPENING, stop, solve FILE
Options:  level N, game-time TIME, move-time TIME, n-tasks N, hash-table-size BITS, ponder on|off,
          book-usage on|off, book-file FILE, book-randomness DISCS, verbose 0|1, width N";
const GAME_OVER: &str = "\n*** Game Over ***";

pub(crate) struct Server {
    pub host: Host,
    pub verbose: bool,
    width: usize,
    /// Whether the engine moves by itself for Black, and for White.
    plays: [bool; 2],
    /// The line that the engine follows, in any orientation.
    forced: Game,
    /// The moves that `redo` plays, the next one last.
    undone: Vec<Move>,
    /// Black's and White's time, for the diagram.
    time_spent: [Duration; 2],
    turn_started: Instant,
    /// Whether the last thing written is a prompt, whose line is still open.
    is_at_prompt: bool,
    has_prompted: bool,
}

impl Default for Server {
    fn default() -> Self {
        Self {
            host: Host::default(),
            verbose: true,
            width: 80,
            plays: [false; 2],
            forced: first_move(),
            undone: Vec::new(),
            time_spent: [Duration::ZERO; 2],
            turn_started: Instant::now(),
            is_at_prompt: false,
            has_prompted: false,
        }
    }
}

impl Server {
    pub fn answer(&mut self, engine: &mut Engine, request: &Request, out: &mut Outbox) {
        let mut warnings = Vec::new();
        let command = match &request.line {
            Some(line) => command::parse(line, &mut warnings),
            None => Err(Refusal::new(Code::Limit, "the line is too long")),
        };
        warnings.iter().for_each(|it| self.host.warn(it));
        if matches!(command, Ok(Command::Quit)) {
            return;
        }
        let stop = &request.stop;
        if let Err(refusal) = command.and_then(|command| self.run(engine, command, stop, out)) {
            self.host.warn(&refusal.message);
        }
        self.show_game(engine.game(), out);
        while self.is_engines_turn(engine.game().position()) && !stop.is_stopped() {
            out.say("");
            if let Err(refusal) = self.go(engine, stop, out) {
                self.host.warn(&refusal.message);
                break;
            }
            self.show_game(engine.game(), out);
            if !out.send() {
                return;
            }
        }
        write!(out, ">");
        (self.is_at_prompt, self.has_prompted) = (true, true);
    }

    pub fn end_prompt(&mut self, out: &mut Outbox) {
        if std::mem::take(&mut self.is_at_prompt) {
            out.say("");
        }
    }

    pub fn set(&mut self, engine: &mut Engine, option: EdaxOption) -> Result<(), Refusal> {
        match option {
            EdaxOption::Level(level) => engine.set_level(level),
            EdaxOption::Setting(setting) => engine.set(setting)?,
            EdaxOption::Time(limit) => engine.limit_time(limit),
            EdaxOption::BookFile(path) => {
                let book = (self.host.open_book)(&path).map_err(bad_file)?;
                engine.configure(Settings {
                    own_book: Some(book),
                    ..engine.settings().clone()
                })?;
            }
            EdaxOption::Verbose(verbose) => self.verbose = verbose,
            EdaxOption::Width(width) => self.width = width,
            EdaxOption::Mode(plays) => self.plays = plays,
            EdaxOption::Unused => {}
            EdaxOption::File(_) => {
                for option in option.with_files_read(&self.host) {
                    if let Err(refusal) = self.set(engine, option) {
                        self.host.warn(&refusal.message);
                    }
                }
            }
        }
        Ok(())
    }

    pub fn solve(
        &self,
        engine: &mut Engine,
        path: &Path,
        stop: &Stop,
        out: &mut Outbox,
    ) -> Result<(), String> {
        let layout = Layout {
            verbose: self.verbose,
            width: self.width,
            is_flag: !self.has_prompted,
        };
        problems::solve(engine, &self.host, path, layout, stop, out)
    }

    fn run(
        &mut self,
        engine: &mut Engine,
        command: Command,
        stop: &Stop,
        out: &mut Outbox,
    ) -> Result<(), Refusal> {
        // Against the engine, `undo` and `redo` step over its move too.
        let steps = 1 + usize::from(self.plays[0] != self.plays[1]);
        match command {
            Command::Nothing | Command::Quit => {}
            Command::Init => {
                self.start(engine, Game::new());
                self.forced = first_move();
            }
            Command::New => self.start(engine, Game::from_position(engine.game().start())),
            Command::SetBoard(position) => {
                self.start(engine, Game::from_position(position));
                self.forced = Game::new();
            }
            Command::Load(path) => {
                self.start(engine, self.host.first_game(&path).map_err(bad_file)?.game)
            }
            Command::Force(moves) => {
                let mut line = Game::from_position(engine.game().start());
                line.play_all(moves)?;
                self.forced = line;
            }
            Command::Transform(symmetry) => {
                *engine.game_mut() = engine.game().transformed(symmetry);
                self.undone
                    .iter_mut()
                    .for_each(|mv| *mv = mv.transformed(symmetry));
            }
            Command::Opening => out.say(
                last_opening_name(engine.game())
                    .unwrap_or("?")
                    .to_lowercase(),
            ),
            Command::Move(mv) => self.play_users_move(engine.game_mut(), mv, out)?,
            Command::Play(moves) => {
                let game = engine.game_mut();
                game.play_all(moves)?;
                // This is refused unless the pass is forced.
                game.play(Move::Pass).ok();
                self.end_turn(game);
            }
            Command::Undo => {
                let kept = engine.game().plies().len().saturating_sub(steps);
                let undone = engine.game().plies()[kept..].iter().rev();
                self.undone.extend(undone.map(|ply| ply.mv));
                engine.game_mut().truncate(kept);
            }
            Command::Redo => {
                let redone = self.undone.drain(self.undone.len().saturating_sub(steps)..);
                engine.game_mut().play_all(redone.rev())?;
            }
            Command::Go if engine.game().position().is_over() => out.say(GAME_OVER),
            Command::Go => self.go(engine, stop, out)?,
            Command::Hint(_) if engine.game().position().is_over() => {}
            Command::Hint(count) => self.hint(engine, count, stop, out)?,
            Command::Solve(path) => self.solve(engine, &path, stop, out).map_err(bad_file)?,
            Command::Set(option) => self.set(engine, option)?,
            Command::Version => (self.host.stderr)(VERSION),
            Command::Help => out.say(HELP),
            Command::Unsupported(name) => writeln!(out, "This console does not support `{name}`."),
            Command::Elsewhere(name) => {
                writeln!(out, "This console does not do that; use `reversi {name}`.");
            }
        }
        Ok(())
    }

    fn start(&mut self, engine: &mut Engine, game: Game) {
        engine.new_game();
        *engine.game_mut() = game;
        self.undone.clear();
        (self.time_spent, self.turn_started) = ([Duration::ZERO; 2], Instant::now());
    }

    /// Unlike `play`, a bare move does not imply a pass before it.
    fn play_users_move(
        &mut self,
        game: &mut Game,
        mv: Move,
        out: &mut Outbox,
    ) -> Result<(), Refusal> {
        if game.position().play(mv).is_err() {
            return Err(command::unknown(&mv.to_string(), ""));
        }
        game.play_all([mv])?;
        self.end_turn(game);
        writeln!(out, "\nYou play {}", spell(mv));
        Ok(())
    }

    /// Charges the time since the last turn to the side that has just moved.
    fn end_turn(&mut self, game: &Game) {
        self.time_spent[!game.position().turn() as usize] += self.turn_started.elapsed();
        self.turn_started = Instant::now();
        self.undone.clear();
    }

    fn is_engines_turn(&self, position: Position) -> bool {
        self.plays[position.turn() as usize] && !position.is_over()
    }

    fn forced_move(&self, position: Position) -> Option<Move> {
        self.forced.plies().iter().find_map(|ply| {
            let mut symmetries = Symmetry::ALL.into_iter();
            let symmetry = symmetries.find(|&it| ply.before.transformed(it) == position)?;
            Some(ply.mv.transformed(symmetry))
        })
    }

    fn go(&mut self, engine: &mut Engine, stop: &Stop, out: &mut Outbox) -> Result<(), Refusal> {
        let (position, started) = (engine.game().position(), Instant::now());
        let mv = if let Some(mv) = self.forced_move(position) {
            mv
        } else if position.must_pass() && engine.game().plies().is_empty() {
            // Edax shows no search when a game begins with a pass.
            Move::Pass
        } else {
            let choice = engine.choose(&Limits::until(stop))?;
            if self.verbose {
                self.show_rows(std::slice::from_ref(&choice), position, started, out);
            }
            choice.mv
        };
        engine.game_mut().play_all([mv])?;
        self.end_turn(engine.game());
        writeln!(out, "\nEdax plays {}", spell(mv));
        Ok(())
    }

    /// Lists the book's moves first, and searches for the rest. A forced pass gets no row.
    fn hint(
        &self,
        engine: &mut Engine,
        count: usize,
        stop: &Stop,
        out: &mut Outbox,
    ) -> Result<(), Refusal> {
        let (position, started) = (engine.game().position(), Instant::now());
        let mut choices = book_choices(engine)?;
        choices.truncate(count);
        let is_new = |&square: &_| choices.iter().all(|it| it.mv != Move::Place(square));
        let others: Bitboard = position.legal_moves().iter().filter(is_new).collect();
        if choices.len() < count && !others.is_empty() {
            let limits = Limits {
                moves: (!choices.is_empty()).then_some(others),
                ..Limits::until(stop)
            };
            choices.extend(hint_in_discs(engine, count - choices.len(), &limits)?);
        }
        self.show_rows(&choices, position, started, out);
        Ok(())
    }

    fn show_rows(&self, choices: &[Choice], position: Position, since: Instant, out: &mut Outbox) {
        if self.verbose {
            writeln!(out, "{HEADER}\n{RULE}");
        }
        let (turn, time) = (position.turn(), since.elapsed());
        for choice in choices {
            if choice.from_book {
                out.say(book_row(choice, turn, self.width));
            } else if choice.score.and_then(Score::discs).is_some() {
                out.say(search_row(choice, turn, time, self.width));
            }
        }
        if self.verbose {
            out.say(RULE);
        }
    }

    fn show_game(&self, game: &Game, out: &mut Outbox) {
        if self.verbose {
            write!(out, "\n{}", diagram(game, self.time_spent));
            if game.position().is_over() {
                out.say(GAME_OVER);
            }
            out.say("");
        }
    }
}

/// After `init`, Edax's first move is always f5.
fn first_move() -> Game {
    let mut game = Game::new();
    let opened = game.play_all(Square::new(5, 4).map(Move::from));
    opened.map(|()| game).expect("f5 is legal")
}

fn bad_file(message: String) -> Refusal {
    Refusal::new(Code::Syntax, message)
}

/// The scored moves of the book that the engine plays from, best first.
fn book_choices(engine: &Engine) -> Result<Vec<Choice>, Refusal> {
    let level = engine.level();
    let Some(book) = level.and_then(|level| engine.settings().book_for(level)) else {
        return Ok(Vec::new());
    };
    let moves = book.moves(engine.game().position());
    let moves = moves.map_err(|error| Refusal::new(Code::Player, error))?;
    let scored = moves.iter().filter_map(|known| {
        Some(Choice {
            from_book: true,
            ..Choice::new(known.mv.square()?.into()).with_score(Score::Discs(known.score?))
        })
    });
    Ok(scored.collect())
}
