//! The commands `index` and `select`, which search files of games.

use std::collections::HashMap;

use super::records::{count_game, framed};
use crate::notation::index::{GameIndex, Query};
use crate::notation::{Format, ReadError, Reader, is_line_end_or_control};
use crate::protocol::common::{Code, Refusal};
use crate::protocol::io::Outbox;

/// The most games in all of a session's indexes, which is about four times all of WTHOR.
const MAX_INDEXED_GAMES: usize = 500_000;
const MAX_INDEXES: usize = 10_000;
/// The most faults of a whole file that are listed, and the most warnings that a game keeps.
const MAX_FAULTS: usize = 10;

#[derive(Default)]
pub(super) struct Indexes(HashMap<String, GameIndex>);

pub(in crate::protocol) struct Select {
    pub indexes: Vec<String>,
    pub query: Query,
    /// How many of the games that are found are listed.
    pub first: usize,
}

fn one_line(fault: &ReadError) -> String {
    fault.to_string().replace(is_line_end_or_control, " ")
}

impl Indexes {
    /// Replaces an index with a file's games. With none, it drops the index.
    pub fn add(
        &mut self,
        name: String,
        mut reader: Reader,
        out: &mut Outbox,
    ) -> Result<String, Refusal> {
        let others = self.0.iter().filter(|(known, _)| **known != name);
        let room = MAX_INDEXED_GAMES - others.map(|(_, index)| index.len()).sum::<usize>();
        let (mut index, mut games, mut faults) = (GameIndex::default(), 0, Vec::new());
        loop {
            let record = reader.next();
            let (of_game, of_file): (Vec<_>, Vec<_>) = reader
                .warnings()
                .iter()
                .partition(|it| record.is_some() && it.place().game.is_some());
            faults.extend(
                of_file
                    .into_iter()
                    .map(|it| format!("warning {}", one_line(it))),
            );
            match record {
                None => break,
                Some(Err(fault)) if fault.place().game.is_none() => {
                    faults.push(format!("error {}", one_line(&fault)))
                }
                Some(record) => {
                    games = count_game(games)?;
                    let warnings = of_game.into_iter().take(MAX_FAULTS).map(one_line);
                    index.add(record.map_err(|it| one_line(&it)), warnings.collect());
                }
            }
            faults.truncate(MAX_FAULTS);
            if index.len() > room || (self.0.len() >= MAX_INDEXES && !self.0.contains_key(&name)) {
                let message = format!(
                    "a session holds up to {MAX_INDEXED_GAMES} games in {MAX_INDEXES} indexes"
                );
                return Err(Refusal::new(Code::Limit, message));
            }
        }
        faults
            .iter()
            .for_each(|fault| writeln!(out, "info {fault}"));
        let fields = format!("games={games} unreadable={}", index.unreadable());
        match games {
            0 => self.0.remove(&name),
            _ => self.0.insert(name, index),
        };
        Ok(fields)
    }

    /// Lists the first games that fit a query, and counts them all.
    pub fn select(&mut self, select: &Select, out: &mut Outbox) -> String {
        let Select {
            indexes,
            query,
            first,
        } = select;
        let mut chosen = indexes.iter().filter_map(|name| self.0.get(name));
        // A name that nobody has may still be being typed.
        let is_unfinished =
            (query.player.as_ref()).is_some_and(|name| !chosen.any(|it| it.has_player(name)));
        let (mut games, mut unreadable, mut found) = (0, 0, 0);
        for name in indexes {
            let Some(index) = self.0.get_mut(name) else {
                continue;
            };
            games += index.len();
            unreadable += index.unreadable();
            for game in index.find(query, is_unfinished) {
                found += 1;
                if found > *first {
                    continue;
                }
                let place = format!("index={name} game={}", game.number);
                let side = game
                    .side
                    .map_or(String::new(), |side| format!(" side={side}"));
                (game.warnings().iter())
                    .for_each(|warning| writeln!(out, "info {place} warning {warning}"));
                let line = match game.record() {
                    Ok(record) => format!("{place}{side} record {}", record.to_text(Format::Jsonl)),
                    Err(fault) => format!("{place} error {fault}"),
                };
                write!(out, "{}", framed(&line, Format::Jsonl));
            }
        }
        format!("games={games} unreadable={unreadable} found={found}")
    }
}
