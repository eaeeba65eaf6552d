//! Drives a bot: a program that is sent one line for each move, and answers with one square.

use std::time::Duration;

use super::{Client, Link, PlayerLimits, Reply, TimeAdvice, excerpt, parse_move};
use crate::board::{Game, Position};
use crate::engine::Fault;
use crate::search::{Choice, Clock, Limits};

/// What a bot is told that it may use when there is no time control.
const UNTIMED: Duration = Duration::from_secs(1);

pub(crate) struct BotClient {
    /// The limits of its games.
    limits: PlayerLimits,
    /// The longest that a move may take when there is no time control.
    timeout: Duration,
}

impl BotClient {
    pub fn new(limits: PlayerLimits, timeout: Duration) -> Self {
        Self { limits, timeout }
    }

    /// The time that a bot can use on every move without losing on time.
    fn time_for(
        &self,
        position: Position,
        clock: Option<Clock>,
        movetime: Option<Duration>,
    ) -> Duration {
        let share = clock.map(|clock| {
            // It counts on two more moves than usual, in case the opponent has to pass.
            let moves_left = position.empty_squares().len() as u32 / 2 + 2;
            (clock.remaining / moves_left + clock.increment).min(clock.remaining / 2)
        });
        let limit = share.into_iter().chain(movetime).min();
        limit.unwrap_or(UNTIMED.min(self.timeout / 2))
    }
}

fn ask(link: &mut dyn Link, position: Position, time: Duration) -> Result<Choice, Fault> {
    let moves = position.legal_moves().iter();
    let moves: String = moves.map(|square| format!(" {square}")).collect();
    link.send(&format!("{position} {}{moves}", time.as_millis().max(1)))?;
    loop {
        let line = link.receive()?;
        if !line.is_empty() {
            return parse_move(&line).map_err(|fault| match fault {
                Fault::Illegal(_) => Fault::Illegal(format!(
                    "answered `{}`, which is not a square such as d3; other text goes to stderr",
                    excerpt(&line)
                )),
                other => other,
            });
        }
    }
}

impl Client for BotClient {
    /// The protocol has no greeting, so this asks for a move and ignores it. That keeps the time
    /// that a program takes to load off its clock.
    fn handshake(&mut self, link: &mut dyn Link) -> Result<Option<String>, Fault> {
        link.name_commands("a request for a move");
        let time = self.time_for(Position::START, self.limits.clock, self.limits.movetime);
        match ask(link, Position::START, time.min(UNTIMED)) {
            Ok(_) | Err(Fault::Resign) => Ok(None),
            Err(fault) => Err(fault),
        }
    }

    fn command(&mut self, _: &mut dyn Link, _: &str) -> Result<Reply, Fault> {
        Ok(Err("a bot takes no commands".into()))
    }

    fn new_game(&mut self, _: &mut dyn Link, _: u64, _: &PlayerLimits) -> Result<(), Fault> {
        Ok(())
    }

    fn choose(
        &mut self,
        link: &mut dyn Link,
        game: &Game,
        limits: &Limits,
    ) -> Result<Choice, Fault> {
        let position = game.position();
        let clock = limits.clocks.map(|clocks| clocks.of(position.turn()));
        ask(
            link,
            position,
            self.time_for(position, clock, limits.movetime),
        )
    }

    fn final_margin(&mut self, _: &mut dyn Link, _: &Game) -> Result<Option<i32>, Fault> {
        Ok(None)
    }

    fn quit_command(&self) -> Option<&'static str> {
        None
    }

    fn time_advice(&self) -> TimeAdvice {
        TimeAdvice {
            too_slow: "it must answer within the milliseconds that each line gives",
            too_fast: None,
            ..TimeAdvice::DEFAULT
        }
    }
}
