//! Drives an engine that speaks the native protocol.

use std::fmt::Write;

use super::{Client, EngineGame, Link, PlayerLimits, Reply, SearchInfo, go_command, refusal};
use crate::board::{Game, Position};
use crate::engine::Fault;
use crate::search::{Choice, Limits};

#[derive(Default)]
pub(crate) struct NativeClient {
    engine_game: EngineGame,
}

impl NativeClient {
    fn sync_game(&mut self, link: &mut dyn Link, game: &Game) -> Result<(), Fault> {
        let unsent_plies = match self.engine_game.unsent_plies(game) {
            Some(unsent_plies) => unsent_plies,
            None => {
                let line = match game.start() {
                    Position::START => "setboard start".to_owned(),
                    start => format!("setboard {start}"),
                };
                self.require(link, &line)?;
                self.engine_game = EngineGame::at(game.start());
                game.plies()
            }
        };
        if unsent_plies.is_empty() {
            return Ok(());
        }
        let mut line = "play".to_owned();
        for ply in unsent_plies {
            let _ = write!(line, " {}", ply.mv);
            self.engine_game.add(ply.mv);
        }
        let reply = self.command(link, &line)?.map(drop);
        reply.map_err(|reason| Fault::Illegal(refusal(&line, &reason)))
    }
}

impl Client for NativeClient {
    fn handshake(&mut self, link: &mut dyn Link) -> Result<Option<String>, Fault> {
        let reply = self.command(link, "hello")?.unwrap_or_default();
        let version = value(&reply, "version").unwrap_or_default();
        Ok(value(&reply, "name").map(|name| format!("{name} {version}").trim().to_owned()))
    }

    fn command(&mut self, link: &mut dyn Link, line: &str) -> Result<Reply, Fault> {
        link.send(line)?;
        loop {
            let line = link.receive()?;
            match line.split_once(' ').unwrap_or((&line, "")) {
                ("ok", fields) => return Ok(Ok(fields.to_owned())),
                ("error", reason) => return Ok(Err(reason.to_owned())),
                _ => {}
            }
        }
    }

    fn new_game(&mut self, link: &mut dyn Link, seed: u64, _: &PlayerLimits) -> Result<(), Fault> {
        self.require(link, "newgame")?;
        self.engine_game = EngineGame::start();
        // An engine that uses no random numbers may well refuse this.
        self.command(link, &format!("set seed {seed}")).map(drop)
    }

    fn choose(
        &mut self,
        link: &mut dyn Link,
        game: &Game,
        limits: &Limits,
    ) -> Result<Choice, Fault> {
        self.sync_game(link, game)?;
        let go = go_command(limits, ["btime", "wtime", "binc", "winc"]);
        let reply = self.require(link, &go)?;
        let (mut info, field) = (SearchInfo::default(), |key| value(&reply, key));
        if field("unit").is_none() {
            info.score(field("discs").or(field("score")), 1.0);
        }
        info.depth(field("depth"));
        info.nodes(field("nodes"));
        let choice = info.with_move(field("move").unwrap_or_default())?;
        self.engine_game.add(choice.mv);
        Ok(choice)
    }

    fn final_margin(&mut self, link: &mut dyn Link, game: &Game) -> Result<Option<i32>, Fault> {
        self.sync_game(link, game)?;
        let reply = self.command(link, "result")?.unwrap_or_default();
        Ok(value(&reply, "margin").and_then(|margin| margin.parse().ok()))
    }
}

fn value<'a>(fields: &'a str, key: &str) -> Option<&'a str> {
    let mut fields = fields.split_whitespace();
    fields.find_map(|field| field.strip_prefix(key)?.strip_prefix('='))
}
