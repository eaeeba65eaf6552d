//! The positions of games, one on each line, as a data set.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::ops::RangeInclusive;

use crate::board::{Discs, Move, Position};
use crate::notation::formats::ggf;
use crate::notation::{Format, Record};

pub(crate) struct Positions {
    /// JSONL, CSV, or text for OBF.
    format: Format,
    empties: RangeInclusive<u32>,
    /// Those written so far, if repeats and mirror images are to be dropped.
    seen: Option<HashSet<Discs>>,
    /// The games so far, which are numbered in the order in which they appear.
    games: u64,
    /// The numbers given to the games that the positions of the current file name.
    named_games: HashMap<String, u64>,
}

impl Positions {
    /// `None` for a format that is only for games.
    pub fn new(format: Format, empties: RangeInclusive<u32>, unique: bool) -> Option<Self> {
        let seen = unique.then(HashSet::new);
        matches!(format, Format::Jsonl | Format::Csv | Format::Text).then_some(Self {
            format,
            empties,
            seen,
            games: 0,
            named_games: HashMap::new(),
        })
    }

    /// Begins another file, whose games are new ones whatever it calls them.
    pub fn next_file(&mut self) {
        self.named_games.clear();
    }

    pub fn header(&self) -> &'static str {
        match self.format {
            Format::Csv => "game,position,empties,move,margin\n",
            _ => "",
        }
    }

    /// Writes each position in which a disc was played, or the record's own if it has no moves.
    pub fn write(&mut self, record: &Record, out: &mut impl Write) -> io::Result<()> {
        let game = match record.source_game() {
            Some(name) => *self.named_games.entry(name).or_insert(self.games),
            None => self.games,
        };
        self.games += u64::from(game == self.games);
        let plies = record.game.plies();
        let placed = plies.iter().filter(|ply| ply.mv != Move::Pass);
        let played = placed.map(|ply| (ply.before, Some(ply.mv)));
        let alone = plies
            .is_empty()
            .then(|| (record.game.start(), record.played));
        for (position, mv) in played.chain(alone) {
            let discs = position.discs();
            let is_new = |seen: &mut HashSet<_>| seen.insert(discs.canonical());
            if self.empties.contains(&discs.empties()) && self.seen.as_mut().is_none_or(is_new) {
                self.write_one(record, game, position, mv, out)?;
            }
        }
        Ok(())
    }

    fn write_one(
        &self,
        record: &Record,
        game: u64,
        position: Position,
        mv: Option<Move>,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let empties = position.discs().empties();
        let margin = record.label().map(|margin| margin.to_string());
        match (self.format, mv) {
            (Format::Jsonl, _) => {
                let mv = mv.map_or("null".into(), |mv| format!("\"{mv}\""));
                let margin = margin.as_deref().unwrap_or("null");
                writeln!(
                    out,
                    r#"{{"game":{game},"position":"{position}","empties":{empties},"move":{mv},"margin":{margin}}}"#
                )
            }
            (Format::Csv, _) => {
                let (mv, margin) = (
                    mv.map(|mv| mv.to_string()).unwrap_or_default(),
                    margin.unwrap_or_default(),
                );
                writeln!(out, "{game},{position},{empties},{mv},{margin}")
            }
            (_, None) => out.write_all(record.to_text(Format::Text).as_bytes()),
            (_, Some(mv)) => {
                let score = record.label().map_or("?".into(), |it| {
                    format!("{:+}", it * position.turn().sign())
                });
                writeln!(out, "{position}; {}:{score};", ggf::spell(mv))
            }
        }
    }
}
