//! What the three dialects' clients share. A client only translates: the process, its deadlines
//! and the legality of its moves are the match runner's business.

use crate::board::{Move, Position};
use crate::game::{Game, Ply};
use crate::player::Fault;
use crate::search::{Choice, Limits};

/// Lines to and from an engine.
pub(crate) trait Link {
    fn send(&mut self, line: &str) -> Result<(), Fault>;

    /// The next line, without the spaces around it.
    fn receive(&mut self) -> Result<String, Fault>;
}

/// An engine's answer to a command, or its reason for refusing it.
pub(crate) type Reply = Result<String, String>;

/// One dialect, from the side that gives the commands.
pub(crate) trait Client: Send {
    /// Opens the session, and gives the engine's own name if it tells it.
    fn greet(&mut self, link: &mut dyn Link) -> Result<Option<String>, Fault>;

    /// Sends any command and waits until the engine has dealt with it.
    fn command(&mut self, link: &mut dyn Link, line: &str) -> Result<Reply, Fault>;

    fn new_game(&mut self, link: &mut dyn Link, seed: u64) -> Result<(), Fault>;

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
    fn takes_positions(&self) -> bool {
        true
    }

    /// Sends a command that must be accepted.
    fn insist(&mut self, link: &mut dyn Link, line: &str) -> Result<String, Fault> {
        let reply = self.command(link, line)?;
        reply.map_err(|reason| Fault::Crash(refusal(line, &reason)))
    }
}

/// The game as an engine has it, so that it is sent only what is new.
#[derive(Default)]
pub(crate) struct Known(Option<Game>);

impl Known {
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
    pub fn news<'a>(&self, game: &'a Game) -> Option<&'a [Ply]> {
        let known = self.0.as_ref()?;
        let news = game.plies().strip_prefix(known.plies())?;
        (known.start() == game.start()).then_some(news)
    }

    /// The engine has made or been sent this move. After an illegal one nothing is known.
    pub fn add(&mut self, mv: Move) {
        self.0.take_if(|game| game.play(mv).is_err());
    }
}

pub(crate) fn refusal(command: &str, reason: &str) -> String {
    format!("refused `{command}`: {}", excerpt(reason))
}

/// The move that an engine answered with.
pub(crate) fn read_move(text: &str) -> Result<Choice, Fault> {
    if text.eq_ignore_ascii_case("resign") {
        return Err(Fault::Resign);
    }
    let mv = text.parse().map(Choice::new);
    mv.map_err(|_| Fault::Illegal(format!("answered `{}`, which is no move", excerpt(text))))
}

/// An engine's words, short enough for one line and safe to show on a terminal.
pub(crate) fn excerpt(text: &str) -> String {
    const MOST_CHARS: usize = 200;
    let visible = |c: char| if c.is_control() { ' ' } else { c };
    let mut chars = text.chars();
    let mut short: String = chars.by_ref().take(MOST_CHARS).map(visible).collect();
    if chars.next().is_some() {
        short.push_str("...");
    }
    short
}
