//! A copy of the player on a thread of its own. Each game has one, so no game waits for another.

use std::sync::mpsc::{self, Sender, SyncSender};
use std::thread::{self, Scope};

use super::message::GameId;
use super::{Error, Input};
use crate::board::Game;
use crate::engine::Fault;
use crate::notation::clock::MAX_TIME;
use crate::search::{Choice, Clocks, Limits, Stop};
use crate::tournament::Entrant;
use crate::tournament::config::entrant::PlayerInstance;
use crate::tournament::external::clients::PlayerLimits;
use crate::tournament::external::launch::error_line;
use crate::tournament::run::referee::catch_panic;

/// A request for a move.
pub(super) struct Question {
    pub id: GameId,
    pub game: Game,
    pub clocks: Clocks,
    /// The seed of a game that the player has not seen yet.
    pub new_game: Option<u64>,
    /// Fires when the answer is no longer wanted.
    pub stop: Stop,
}

pub(super) struct Answer {
    pub question: Question,
    pub choice: Result<Choice, Fault>,
    /// Something wrong that the player has done without failing, in words that follow its name.
    pub flaw: Option<String>,
}

/// Takes a question, or `None` to make the player stop pondering. Its thread ends when it is dropped.
pub(super) type Seat = Sender<Option<Question>>;

/// The seats that no game is using.
pub(super) struct Seats<'scope, 'env> {
    scope: &'scope Scope<'scope, 'env>,
    entrant: Entrant,
    answers: SyncSender<Input>,
    stop: Stop,
    free: Vec<Seat>,
    pub supports_positions: bool,
}

impl<'scope, 'env> Seats<'scope, 'env> {
    /// Starts the two players that a synchro match needs, so that they load on no clock.
    pub fn start(
        scope: &'scope Scope<'scope, 'env>,
        entrant: &Entrant,
        answers: SyncSender<Input>,
        stop: &Stop,
    ) -> Result<Self, Error> {
        let mut seats = Self {
            scope,
            entrant: entrant.clone(),
            answers,
            stop: stop.clone(),
            free: Vec::new(),
            supports_positions: true,
        };
        // The server is the referee, so only it may call a loss on time.
        seats.entrant.timeouts.margin = MAX_TIME;
        for _ in 0..2 {
            let mut instance = seats.entrant.instantiate(stop, None);
            if let PlayerInstance::External(engine) = &mut instance {
                engine.start(true)?;
                seats.supports_positions = engine.supports_positions();
            }
            let seat = seats.spawn(instance)?;
            seats.free.push(seat);
        }
        Ok(seats)
    }

    pub fn player_name(&self) -> String {
        self.entrant.name()
    }

    pub fn take(&mut self) -> Result<Seat, Error> {
        match self.free.pop() {
            Some(seat) => Ok(seat),
            None => self.spawn(self.entrant.instantiate(&self.stop, None)),
        }
    }

    pub fn give_back(&mut self, seat: Seat) {
        let _ = seat.send(None);
        self.free.push(seat);
    }

    fn spawn(&self, mut instance: PlayerInstance) -> Result<Seat, Error> {
        let (seat, questions) = mpsc::channel::<Option<Question>>();
        let (answers, limits) = (self.answers.clone(), self.entrant.limits);
        let leaving = self.stop.clone();
        let work = move || {
            for question in questions {
                match question.filter(|it| !it.stop.is_stopped()) {
                    Some(question) => {
                        let answer = answer(&mut instance, question, limits);
                        // Leaving cuts an engine off, which must not be taken for a failure and
                        // resign a match that can be resumed.
                        if !leaving.is_stopped() {
                            let _ = answers.send(Input::Answer(answer));
                        }
                    }
                    None => instance.player().rest(),
                }
            }
        };
        let spawned = thread::Builder::new().spawn_scoped(self.scope, work);
        spawned.map(|_| seat).map_err(Error::Thread)
    }
}

fn answer(instance: &mut PlayerInstance, question: Question, own: PlayerLimits) -> Answer {
    let limits = Limits {
        clocks: Some(question.clocks),
        depth: own.depth,
        nodes: own.nodes,
        movetime: own.movetime,
        ..Limits::until(&question.stop)
    };
    if let PlayerInstance::External(engine) = instance {
        let clock = Some(question.clocks.of(question.game.position().turn()));
        engine.set_limits(PlayerLimits { clock, ..own });
    }
    let player = instance.player();
    let mut choose = || {
        catch_panic(|| {
            (question.new_game).map_or(Ok(()), |seed| player.new_game(seed))?;
            player.choose(&question.game, &limits)
        })
    };
    let mut choice = match choose() {
        // As in a match, an engine that has died since its last game is started again.
        Err(Fault::Crash(_)) if question.new_game.is_some() => choose(),
        choice => choice,
    };
    let mut flaw = None;
    if let PlayerInstance::External(engine) = instance {
        flaw = engine.take_flaw();
        if let Err(Fault::Crash(cause)) = &mut choice
            && let Some(error) = error_line(&engine.last_lines())
        {
            *cause += &format!(" ({error})");
        }
    }
    Answer {
        question,
        choice,
        flaw,
    }
}
