//! Drives an engine that speaks UGI.

use super::{Client, Link, PlayerLimits, Reply, SearchInfo, go_command};
use crate::board::{Game, Position};
use crate::engine::Fault;
use crate::notation::syntax::fen::write_fen;
use crate::protocol::ugi::{respell, spell};
use crate::search::{Choice, Limits};

/// A bare `go` may mean a search without end, so a move with no other limit gets this depth.
const UNLIMITED_DEPTH: u32 = 12;

#[derive(Default)]
pub(crate) struct UgiClient;

impl Client for UgiClient {
    fn handshake(&mut self, link: &mut dyn Link) -> Result<Option<String>, Fault> {
        link.send("ugi")?;
        let mut name = None;
        loop {
            let line = link.receive()?;
            name = line.strip_prefix("id name ").map(str::to_owned).or(name);
            if line == "ugiok" {
                return Ok(name);
            }
        }
    }

    /// UGI has no refusals, but an engine may say that something is wrong.
    fn command(&mut self, link: &mut dyn Link, line: &str) -> Result<Reply, Fault> {
        link.send(line)?;
        link.send("isready")?;
        let mut reply = Ok(String::new());
        loop {
            match link.receive()?.as_str() {
                "readyok" => return Ok(reply),
                other => {
                    let reason = other.strip_prefix("info string error: ");
                    reply = reason.map_or(reply, |reason| Err(reason.to_owned()));
                }
            }
        }
    }

    fn new_game(&mut self, link: &mut dyn Link, _: u64, _: &PlayerLimits) -> Result<(), Fault> {
        self.require(link, "uginewgame").map(drop)
    }

    fn choose(
        &mut self,
        link: &mut dyn Link,
        game: &Game,
        limits: &Limits,
    ) -> Result<Choice, Fault> {
        link.send(&position(game))?;
        link.send(&go(limits))?;
        let mut info = SearchInfo::default();
        loop {
            let line = link.receive()?;
            let words: Vec<_> = line
                .split_whitespace()
                .take_while(|&it| it != "string")
                .collect();
            let after = |key| words.iter().skip_while(|&&it| it != key).nth(1).copied();
            match words.first() {
                Some(&"bestmove") => {
                    return info.with_move(respell(after("bestmove").unwrap_or_default()));
                }
                Some(&"info") if after("multipv").is_none_or(|rank| rank == "1") => {
                    info.score(after("cp"), 100.0);
                    info.depth(after("depth"));
                    info.nodes(after("nodes"));
                }
                _ => {}
            }
        }
    }

    /// `query result` names only the winner.
    fn final_margin(&mut self, link: &mut dyn Link, game: &Game) -> Result<Option<i32>, Fault> {
        self.require(link, &position(game)).map(|_| None)
    }
}

fn position(game: &Game) -> String {
    let mut line = match game.start() {
        Position::START => "position startpos".to_owned(),
        start => format!("position fen {}", write_fen(start)),
    };
    if !game.plies().is_empty() {
        line += " moves";
    }
    line.extend(game.plies().iter().map(|ply| format!(" {}", spell(ply.mv))));
    line
}

fn go(limits: &Limits) -> String {
    match limits.is_unset() {
        true => format!("go depth {UNLIMITED_DEPTH}"),
        false => go_command(limits, ["p1time", "p2time", "p1inc", "p2inc"]),
    }
}
