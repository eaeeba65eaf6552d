//! Drives a bot: a program that is sent one line for each move, and answers with one square.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::{Client, Link, PlayerLimits, Reply, TimeAdvice, excerpt, parse_move};
use crate::board::{Game, Move, Position};
use crate::engine::Fault;
use crate::search::{Choice, Clock, Limits};

/// What a bot is told that it may use when there is no time control.
const UNTIMED: Duration = Duration::from_secs(1);
/// How long to wait for the real answer after a square that is illegal.
const NEXT_LINE_WAIT: Duration = Duration::from_millis(50);
/// A bot that gives several answers is taken to have finished after this long without a line.
const QUIET_TIME: Duration = Duration::from_millis(15);

/// What is known of a bot, from any of its processes.
#[derive(Debug, Default)]
pub(crate) struct Habits {
    /// Whether it has given a good answer. Until then, other text is a fault.
    has_answered: AtomicBool,
    has_answered_twice: AtomicBool,
}

pub(crate) struct BotClient {
    /// The limits of its games.
    limits: PlayerLimits,
    /// The longest that a move may take when there is no time control.
    timeout: Duration,
    habits: Arc<Habits>,
    /// The position that it was asked about last.
    previous: Position,
    flaw: Option<String>,
}

impl BotClient {
    pub fn new(limits: PlayerLimits, timeout: Duration, habits: Arc<Habits>) -> Self {
        Self {
            limits,
            timeout,
            habits,
            previous: Position::START,
            flaw: None,
        }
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

    fn send_request(
        &self,
        link: &mut dyn Link,
        position: Position,
        time: Duration,
    ) -> Result<(), Fault> {
        let moves = position.legal_moves().iter();
        let moves: String = moves.map(|square| format!(" {square}")).collect();
        link.send(&format!("{position} {}{moves}", time.as_millis().max(1)))
    }

    /// Reads up to the next square or `resign`. With `patience`, it gives `None` if no further line
    /// comes within that time.
    fn next_answer(
        &mut self,
        link: &mut dyn Link,
        patience: Option<Duration>,
    ) -> Result<Option<Choice>, Fault> {
        let mut ignored = None;
        while patience.is_none_or(|time| link.has_line_within(time)) {
            let line = link.receive().map_err(|fault| match (fault, &ignored) {
                (Fault::Timeout(cause), Some(line)) => Fault::Timeout(format!(
                    "{cause}; it printed `{line}`, which is not a square"
                )),
                (fault, _) => fault,
            })?;
            match parse_answer(&line) {
                _ if line.is_empty() => {}
                Some(answer) => return answer.map(Some),
                None if self.habits.has_answered.load(Ordering::Relaxed) => {
                    self.ignore(&line);
                    ignored = Some(excerpt(&line));
                }
                None => {
                    return Err(Fault::Illegal(format!(
                        "answered `{}`, which is not a square such as d3; other text goes to stderr",
                        excerpt(&line)
                    )));
                }
            }
        }
        Ok(None)
    }

    fn ignore(&mut self, line: &str) {
        let (is_answer, line) = (parse_answer(line).is_some(), excerpt(line));
        self.habits
            .has_answered_twice
            .fetch_or(is_answer, Ordering::Relaxed);
        self.flaw.get_or_insert_with(|| match is_answer {
            true => format!("gave two answers for one move. The extra line `{line}` is ignored, but one that comes late can be taken for its next move"),
            false => format!("printed `{line}`, which is not a square. Such lines are ignored; print them on stderr"),
        });
    }
}

/// `None` for a line that is neither a square nor `resign`.
fn parse_answer(line: &str) -> Option<Result<Choice, Fault>> {
    match parse_move(line) {
        Err(Fault::Illegal(_)) | Ok(Choice { mv: Move::Pass, .. }) => None,
        answer => Some(answer),
    }
}

impl Client for BotClient {
    /// The protocol has no greeting, so this asks for a move and ignores it. That keeps the time
    /// that a program takes to load off its clock.
    fn handshake(&mut self, link: &mut dyn Link) -> Result<Option<String>, Fault> {
        link.name_commands("a request for a move");
        let time = self.time_for(Position::START, self.limits.clock, self.limits.movetime);
        self.send_request(link, Position::START, time.min(UNTIMED))?;
        match self.next_answer(link, None) {
            Ok(_) | Err(Fault::Resign) => {}
            Err(fault) => return Err(fault),
        }
        // This finds most bots that give several answers before their first game.
        if !self.habits.has_answered.swap(true, Ordering::Relaxed) {
            link.has_line_within(QUIET_TIME);
        }
        self.discard_old_output(link);
        Ok(None)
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
        let time = self.time_for(position, clock, limits.movetime);
        self.send_request(link, position, time)?;
        let previous = std::mem::replace(&mut self.previous, position);
        let mut answer = self
            .next_answer(link, None)?
            .expect("it waits for an answer");
        // An illegal square may be an extra answer to the previous request, which crossed this one
        // in the pipes. The real answer then follows it.
        while position.play(answer.mv).is_err() {
            let patience = match previous.play(answer.mv) {
                Ok(_) => time.min(UNTIMED),
                Err(_) => NEXT_LINE_WAIT,
            };
            let Ok(Some(next)) = self.next_answer(link, Some(patience)) else {
                break;
            };
            self.ignore(&answer.mv.to_string());
            answer = next;
        }
        Ok(answer)
    }

    fn discard_old_output(&mut self, link: &mut dyn Link) {
        loop {
            for line in link.take_unread().iter().filter(|line| !line.is_empty()) {
                self.ignore(line);
            }
            if !self.habits.has_answered_twice.load(Ordering::Relaxed)
                || !link.has_line_within(QUIET_TIME)
            {
                break;
            }
        }
    }

    fn take_flaw(&mut self) -> Option<String> {
        self.flaw.take()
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
