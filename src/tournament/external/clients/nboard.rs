//! Drives an engine that speaks the NBoard protocol.

use std::time::Duration;

use super::{Client, EngineGame, Link, PlayerLimits, Reply, SearchInfo, TimeAdvice};
use crate::board::{Color, Game};
use crate::engine::Fault;
use crate::notation::clock::TimeControl;
use crate::notation::formats::ggf;
use crate::notation::{Note, Record};
use crate::protocol::io::split_word;
use crate::search::{Choice, Clock, Limits};

/// An engine may refuse to move until it has a depth. This is sent when nothing else limits it.
const UNTIMED_DEPTH: u32 = 12;
/// This depth is sent under a clock, so that the clock is the only limit.
const TIMED_DEPTH: u32 = 60;

#[derive(Default)]
pub(crate) struct NboardClient {
    engine_game: EngineGame,
    pings: u64,
    /// The last `set depth` of our own.
    depth: Option<u32>,
    /// Whether the engine or its user has chosen its strength, which no default may replace.
    has_level: bool,
    /// The last `set myname`.
    name: Option<String>,
}

impl NboardClient {
    pub fn new(has_level: bool) -> Self {
        Self {
            has_level,
            ..Self::default()
        }
    }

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

    fn set_depth(
        &mut self,
        link: &mut dyn Link,
        depth: Option<u32>,
        is_timed: bool,
    ) -> Result<(), Fault> {
        let default_depth = if is_timed { TIMED_DEPTH } else { UNTIMED_DEPTH };
        let wanted = depth.or(Some(default_depth).filter(|_| !self.has_level));
        if let Some(depth) = wanted.filter(|_| wanted != self.depth) {
            link.send(&format!("set depth {depth}"))?;
            self.depth = wanted;
        }
        Ok(())
    }

    /// Only a game can carry a clock, so under one the whole game is sent before each move.
    fn sync_game(
        &mut self,
        link: &mut dyn Link,
        game: &Game,
        clock: Option<Clock>,
    ) -> Result<(), Fault> {
        if let Some(unsent_plies) = self
            .engine_game
            .unsent_plies(game)
            .filter(|_| clock.is_none())
        {
            for ply in unsent_plies {
                link.send(&format!("move {}", ggf::spell(ply.mv)))?;
            }
        } else {
            let mut record = Record::new("black", "white", game.clone());
            clock
                .into_iter()
                .for_each(|clock| encode_clock(&mut record, clock));
            link.send(&format!("set game {}", ggf::write(&record)))?;
        }
        self.engine_game = EngineGame::whole(game);
        Ok(())
    }
}

impl Client for NboardClient {
    fn handshake(&mut self, link: &mut dyn Link) -> Result<Option<String>, Fault> {
        self.require(link, "nboard 2")?;
        // An engine that needs a depth sends no name until it has one, since the name includes it.
        self.has_level |= self.name.is_some();
        Ok(self.name.take())
    }

    fn command(&mut self, link: &mut dyn Link, line: &str) -> Result<Reply, Fault> {
        let (word, rest) = split_word(line);
        self.has_level |= word == "set" && split_word(rest).0 == "depth";
        link.send(line)?;
        self.synchronise(link).map(|()| Ok(String::new()))
    }

    fn new_game(
        &mut self,
        link: &mut dyn Link,
        _: u64,
        limits: &PlayerLimits,
    ) -> Result<(), Fault> {
        self.engine_game = EngineGame::default();
        self.set_depth(link, limits.depth, limits.is_timed())?;
        self.synchronise(link)
    }

    fn choose(
        &mut self,
        link: &mut dyn Link,
        game: &Game,
        limits: &Limits,
    ) -> Result<Choice, Fault> {
        let clock = clock(limits, game.position().turn());
        self.set_depth(link, limits.depth, clock.is_some())?;
        self.sync_game(link, game, clock)?;
        link.send("go")?;
        let mut info = SearchInfo::default();
        loop {
            let line = link.receive()?;
            // A banner's rule of `=====`, or its `=== Title ===`, is no answer.
            if let Some(answer) = line.strip_prefix("===").filter(|rest| !rest.contains('=')) {
                let mut words = answer.trim().split(['/', ' ', '\t']).map(str::trim);
                let mv = words.next().unwrap_or_default();
                info.score(words.next(), 1.0);
                return info.with_move(mv);
            }
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["nodestats", nodes, ..] => info.nodes(Some(nodes)),
                ["search", _, score, _, depth, ..] => {
                    info.score(Some(score), 1.0);
                    let to_end = game.position().empty_squares().len().to_string();
                    let plies = depth.split('@').next().filter(|it| !it.contains('%'));
                    info.depth(plies.or(Some(&to_end)));
                }
                ["warning", ..] if self.depth.is_none() && line.contains("depth") => {
                    self.has_level = false;
                    self.set_depth(link, None, clock.is_some())?;
                    link.send("go")?;
                }
                _ => {}
            }
        }
    }

    fn final_margin(&mut self, link: &mut dyn Link, game: &Game) -> Result<Option<i32>, Fault> {
        self.sync_game(link, game, None)?;
        self.synchronise(link).map(|()| None)
    }

    fn time_advice(&self) -> TimeAdvice {
        TimeAdvice {
            refuses_time_commands: false,
            too_slow: "many NBoard engines read no clock (Edax never does, and NTest only as `ntest x m1`), so give it a depth",
            too_fast: Some(
                "its depth may end its searches first, and NBoard has neither a time per move nor an increment below a second",
            ),
        }
    }
}

/// The protocol has no time per move: that becomes a clock which every move fills again.
fn clock(limits: &Limits, turn: Color) -> Option<Clock> {
    let fischer = limits.clocks.map(|clocks| clocks.of(turn));
    let per_move = limits.movetime.map(|time| Clock::new(time, time));
    (fischer.into_iter().chain(per_move)).min_by_key(|clock| clock.remaining)
}

/// Gives a record a clock and move times after which both sides have `clock`: NTest reads its
/// opponent's. A clock is in whole seconds, and each move takes off its time and then adds the
/// increment. So every move takes just the increment, but each side's last takes the fraction too.
fn encode_clock(record: &mut Record, clock: Clock) {
    let whole = |time: Duration| Duration::from_secs(time.as_secs());
    let plies = record.game.plies().len();
    let left = Duration::from_millis(clock.remaining.as_millis().max(1) as u64);
    let main = match plies {
        ..2 => whole(left),
        _ => whole(left + Duration::from_millis(999)),
    };
    let increment = whole(clock.increment.min(left));
    let control = TimeControl {
        main,
        increment,
        grace: Duration::ZERO,
    };
    let note = |ply: usize| {
        let fraction = main.saturating_sub(left) * u32::from(ply + 2 >= plies);
        Note {
            time: Some(increment + fraction).filter(|time| !time.is_zero()),
            ..Note::EMPTY
        }
    };
    record.clocks = [Some(control); 2];
    record.notes = Some((0..plies).map(note).collect());
}
