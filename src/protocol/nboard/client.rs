//! Drives an engine that speaks the NBoard protocol.

use std::time::Duration;

use crate::board::Color;
use crate::game::Game;
use crate::notation::Record;
use crate::notation::clock::TimeControl;
use crate::notation::ggf;
use crate::player::Fault;
use crate::protocol::client::{Client, Known, Link, Reply, read_move};
use crate::search::{Choice, Limits};

#[derive(Default)]
pub(crate) struct NboardClient {
    known: Known,
    pings: u64,
    /// The last `set depth`.
    depth: Option<u32>,
    /// The last `set myname`.
    name: Option<String>,
}

impl NboardClient {
    /// Most commands get no answer, so a ping shows when the engine has dealt with them.
    fn synchronise(&mut self, link: &mut dyn Link) -> Result<(), Fault> {
        self.pings += 1;
        link.send(&format!("ping {}", self.pings))?;
        loop {
            let line = link.receive()?;
            if let Some(name) = line.strip_prefix("set myname ") {
                self.name = Some(name.to_owned());
            }
            let line = line.to_ascii_lowercase();
            if line.strip_prefix("pong").map(|n| n.trim().parse()) == Some(Ok(self.pings)) {
                return Ok(());
            }
        }
    }

    /// Only a game can carry a clock, so under one the whole game is sent before each move.
    fn catch_up(
        &mut self,
        link: &mut dyn Link,
        game: &Game,
        clock: Option<TimeControl>,
    ) -> Result<(), Fault> {
        if let Some(news) = self.known.news(game).filter(|_| clock.is_none()) {
            for ply in news {
                link.send(&format!("move {}", ggf::spell(ply.mv)))?;
            }
        } else {
            let mut record = Record::new("black", "white", game.clone());
            record.clocks = [clock; 2];
            let text = ggf::write(&record);
            link.send(&format!("set game {text}"))?;
        }
        self.known = Known::whole(game);
        Ok(())
    }
}

impl Client for NboardClient {
    fn greet(&mut self, link: &mut dyn Link) -> Result<Option<String>, Fault> {
        self.insist(link, "nboard 2")?;
        Ok(self.name.take())
    }

    fn command(&mut self, link: &mut dyn Link, line: &str) -> Result<Reply, Fault> {
        link.send(line)?;
        self.synchronise(link).map(|()| Ok(String::new()))
    }

    fn new_game(&mut self, link: &mut dyn Link, _: u64) -> Result<(), Fault> {
        self.known = Known::default();
        self.synchronise(link)
    }

    fn choose(
        &mut self,
        link: &mut dyn Link,
        game: &Game,
        limits: &Limits,
    ) -> Result<Choice, Fault> {
        if let Some(depth) = limits.depth.filter(|_| limits.depth != self.depth) {
            link.send(&format!("set depth {depth}"))?;
            self.depth = Some(depth);
        }
        self.catch_up(link, game, clock(limits, game.position().turn()))?;
        link.send("go")?;
        loop {
            let line = link.receive()?;
            // A banner's rule of `=====`, or its `=== Title ===`, is no answer.
            if let Some(answer) = line.strip_prefix("===").filter(|rest| !rest.contains('=')) {
                let mut words = answer.trim().split(['/', ' ', '\t']);
                return read_move(words.next().unwrap_or_default());
            }
        }
    }

    fn final_margin(&mut self, link: &mut dyn Link, game: &Game) -> Result<Option<i32>, Fault> {
        self.catch_up(link, game, None)?;
        self.synchronise(link).map(|()| None)
    }
}

/// The protocol has no time per move: that becomes a clock which every move fills again.
fn clock(limits: &Limits, turn: Color) -> Option<TimeControl> {
    let fischer = limits.clocks.map(|clocks| clocks.of(turn));
    let fischer = fischer.map(|clock| (clock.remaining, clock.increment));
    let per_move = limits.movetime.map(|time| (time, time));
    let (main, increment) = fischer.into_iter().chain(per_move).min()?;
    // No time at all would mean no clock.
    let main = main.max(Duration::from_millis(1));
    Some(TimeControl {
        main,
        increment,
        grace: Duration::ZERO,
    })
}
