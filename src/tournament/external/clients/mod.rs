//! What the dialects' clients share. A client only translates: the process, its deadlines
//! and the legality of its moves are the match runner's business.

pub(crate) mod bot;
pub(crate) mod gtp;
pub(crate) mod native;
pub(crate) mod nboard;
pub(crate) mod ugi;

use std::time::Duration;

use crate::board::{Game, Move, Ply, Position, Score};
use crate::engine::Fault;
use crate::search::{Choice, Clock, Clocks, Limits};

/// A connection that carries lines to and from an engine.
pub(crate) trait Link {
    fn send(&mut self, line: &str) -> Result<(), Fault>;

    /// The next line, without the spaces around it.
    fn receive(&mut self) -> Result<String, Fault>;

    /// Takes what the engine has written so far without waiting, even an unfinished line.
    fn take_unread(&mut self) -> Vec<String>;

    /// Whether a whole line can be received within this time, and before the deadline.
    fn has_line_within(&mut self, time: Duration) -> bool;

    /// Has the messages about faults use this name for a command, and not quote it.
    fn name_commands(&mut self, name: &'static str);
}

/// An engine's answer to a command, or its reason for refusing it.
pub(crate) type Reply = Result<String, String>;

/// What a player may spend on its moves.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PlayerLimits {
    pub clock: Option<Clock>,
    pub movetime: Option<Duration>,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
}

impl PlayerLimits {
    pub fn is_timed(&self) -> bool {
        self.clock.is_some() || self.movetime.is_some()
    }
}

/// The likely causes when an engine uses its time badly, as its dialect knows them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TimeAdvice {
    /// Whether it has refused to be told the time.
    pub refuses_time_commands: bool,
    pub too_slow: &'static str,
    /// `None` if it need not use its time.
    pub too_fast: Option<&'static str>,
}

impl TimeAdvice {
    pub const DEFAULT: Self = Self {
        refuses_time_commands: false,
        too_slow: "it may not read its clock, or may leave nothing for delays: try a larger --time-margin",
        too_fast: Some("its own level or depth probably ends its searches first"),
    };
}

/// One dialect, from the side that gives the commands.
pub(crate) trait Client: Send {
    /// Opens the session, and gives the engine's own name if it tells it.
    fn handshake(&mut self, link: &mut dyn Link) -> Result<Option<String>, Fault>;

    /// Sends any command and waits until the engine has dealt with it.
    fn command(&mut self, link: &mut dyn Link, line: &str) -> Result<Reply, Fault>;

    /// Also does whatever the limits need that should not run on the first move's clock.
    fn new_game(
        &mut self,
        link: &mut dyn Link,
        seed: u64,
        limits: &PlayerLimits,
    ) -> Result<(), Fault>;

    /// Drops output that is left from earlier moves, so that it is not taken for the next answer.
    fn discard_old_output(&mut self, link: &mut dyn Link) {
        link.take_unread();
    }

    /// Something wrong that the engine has done without forfeiting, in words that follow its name.
    fn take_flaw(&mut self) -> Option<String> {
        None
    }

    /// Asks for the move of the side to move, which is a pass when that is forced.
    fn choose(
        &mut self,
        link: &mut dyn Link,
        game: &Game,
        limits: &Limits,
    ) -> Result<Choice, Fault>;

    /// Shows the engine a finished game, and gives Black's margin if the engine can count it.
    fn final_margin(&mut self, link: &mut dyn Link, game: &Game) -> Result<Option<i32>, Fault>;

    /// Whether games may start from any position. It is known after the greeting.
    fn supports_positions(&self) -> bool {
        true
    }

    /// What it is sent before its input is closed.
    fn quit_command(&self) -> Option<&'static str> {
        Some("quit")
    }

    fn time_advice(&self) -> TimeAdvice {
        TimeAdvice::DEFAULT
    }

    /// Sends a command that must be accepted.
    fn require(&mut self, link: &mut dyn Link, line: &str) -> Result<String, Fault> {
        let reply = self.command(link, line)?;
        reply.map_err(|reason| Fault::Crash(refusal(line, &reason)))
    }
}

/// The game as an engine has it, so that it is sent only what is new.
#[derive(Default)]
pub(crate) struct EngineGame(Option<Game>);

impl EngineGame {
    /// The engine is at the standard start.
    pub fn start() -> Self {
        Self::at(Position::START)
    }

    pub fn at(position: Position) -> Self {
        Self(Some(Game::from_position(position)))
    }

    pub fn whole(game: &Game) -> Self {
        Self(Some(game.clone()))
    }

    /// The plies of `game` that the engine lacks; `None` if it has some other game.
    pub fn unsent_plies<'a>(&self, game: &'a Game) -> Option<&'a [Ply]> {
        let engine_game = self.0.as_ref()?;
        let unsent_plies = game.plies().strip_prefix(engine_game.plies())?;
        (engine_game.start() == game.start()).then_some(unsent_plies)
    }

    /// Notes a move that the engine made or was sent. After an illegal one, its game is unknown.
    pub fn add(&mut self, mv: Move) {
        self.0.take_if(|game| game.play(mv).is_err());
    }
}

/// Writes a `go` command. The dialect names Black's and White's time, and then their increments.
pub(crate) fn go_command(limits: &Limits, clock_names: [&str; 4]) -> String {
    let mut words = vec!["go".to_owned()];
    words.extend(limits.depth.map(|depth| format!("depth {depth}")));
    words.extend(limits.nodes.map(|nodes| format!("nodes {nodes}")));
    let timed = |(name, time): (&str, Duration)| format!("{name} {}", time.as_millis());
    words.extend(limits.movetime.map(|time| timed(("movetime", time))));
    if let Some(Clocks { black, white }) = limits.clocks {
        let times = [
            black.remaining,
            white.remaining,
            black.increment,
            white.increment,
        ];
        words.extend(clock_names.into_iter().zip(times).map(timed));
    }
    words.join(" ")
}

pub(crate) fn refusal(command: &str, reason: &str) -> String {
    format!("refused `{command}`: {}", excerpt(reason))
}

/// Parses the move that an engine answered with.
pub(crate) fn parse_move(text: &str) -> Result<Choice, Fault> {
    if text.eq_ignore_ascii_case("resign") {
        return Err(Fault::Resign);
    }
    let mv = text.parse().map(Choice::new);
    mv.map_err(|_| Fault::Illegal(format!("answered `{}`, which is no move", excerpt(text))))
}

/// What an engine has reported of its search so far. A later figure replaces an earlier one, and
/// one that cannot be parsed is ignored.
#[derive(Default)]
pub(crate) struct SearchInfo {
    discs: Option<f32>,
    depth: Option<u32>,
    nodes: Option<u64>,
}

impl SearchInfo {
    /// A score in units of which `per_disc` make a disc.
    pub fn score(&mut self, text: Option<&str>, per_disc: f32) {
        let score = text.and_then(|text| text.parse::<f32>().ok());
        self.discs = (score.filter(|score| score.is_finite()))
            .map(|score| score / per_disc)
            .or(self.discs);
    }

    pub fn depth(&mut self, text: Option<&str>) {
        self.depth = text.and_then(|text| text.parse().ok()).or(self.depth);
    }

    /// Some engines print their count as a real number.
    pub fn nodes(&mut self, text: Option<&str>) {
        let read =
            |text: &str| (text.parse().ok()).or_else(|| Some(text.parse::<f64>().ok()? as u64));
        self.nodes = text.and_then(read).or(self.nodes);
    }

    /// The move that the engine answered with, and these figures.
    pub fn with_move(self, text: &str) -> Result<Choice, Fault> {
        Ok(Choice {
            score: self.discs.map(Score::Discs),
            depth: self.depth.unwrap_or(0),
            nodes: self.nodes.unwrap_or(0),
            ..parse_move(text)?
        })
    }
}

/// Shortens an engine's text to one line that is safe to show on a terminal.
pub(crate) fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 200;
    let visible = |c: char| if c.is_control() { ' ' } else { c };
    let mut chars = text.chars();
    let mut short: String = chars.by_ref().take(MAX_CHARS).map(visible).collect();
    if chars.next().is_some() {
        short.push_str("...");
    }
    short
}
