//! A file's games in memory, for a front end that searches them again and again.

use std::collections::HashMap;

use super::{Record, Selection};
use crate::board::{Color, Game, Move, Position};

/// A game takes about 600 bytes here, where a [`Record`] of it takes several times that.
#[derive(Default)]
pub(crate) struct GameIndex {
    games: Vec<Indexed>,
    /// Each name once, with its number.
    names: HashMap<String, usize>,
    /// The position that was searched for last, and for each game whether it gets there. A name is
    /// typed letter by letter while the position stays the same.
    reached: Option<(Position, Vec<bool>)>,
}

struct Indexed {
    /// A record whose game has only its start, or why there is none.
    record: Result<Record, String>,
    moves: Box<[Move]>,
    /// The numbers of Black's and White's names.
    names: [usize; 2],
    warnings: Vec<String>,
}

/// Which games to find. It keeps them all by default.
#[derive(Default)]
pub(crate) struct Query {
    pub player: Option<String>,
    pub color: Option<Color>,
    pub reaches: Option<Position>,
}

/// A game that a search has found.
pub(crate) struct Found<'a> {
    /// Its place in its file, from 1.
    pub number: usize,
    /// The side of the player who was searched for.
    pub side: Option<Color>,
    game: &'a Indexed,
}

impl Indexed {
    /// The game up to where it has this many empty squares.
    fn game(&self, start: Position, empties: u32) -> Game {
        let mut game = Game::from_position(start);
        for &mv in &self.moves {
            if mv != Move::Pass && game.position().discs().empties() <= empties {
                break;
            }
            game.play(mv).expect("it has been played before");
        }
        game
    }
}

impl Found<'_> {
    pub fn record(&self) -> Result<Record, &str> {
        let record = self.game.record.as_ref().map_err(String::as_str)?;
        let game = self.game.game(record.game.start(), 0);
        Ok(Record {
            game,
            ..record.clone()
        })
    }

    pub fn warnings(&self) -> &[String] {
        &self.game.warnings
    }
}

impl GameIndex {
    pub fn add(&mut self, mut record: Result<Record, String>, warnings: Vec<String>) {
        let (mut moves, mut names) = (Box::default(), [0; 2]);
        if let Ok(record) = &mut record {
            moves = record.game.plies().iter().map(|ply| ply.mv).collect();
            record.game = Game::from_position(record.game.start());
            names = [&record.black, &record.white].map(|name| {
                let next = self.names.len();
                *self.names.entry(name.clone()).or_insert(next)
            });
        }
        self.games.push(Indexed {
            record,
            moves,
            names,
            warnings,
        });
    }

    pub fn len(&self) -> usize {
        self.games.len()
    }

    pub fn unreadable(&self) -> usize {
        self.games.iter().filter(|it| it.record.is_err()).count()
    }

    /// Whether any player has this name, as [`Selection::player`] takes it.
    pub fn has_player(&self, name: &str) -> bool {
        let selection = Selection::default().player(name, None);
        self.names.keys().any(|it| selection.fits_name(it))
    }

    /// The games that fit a query. If `is_unfinished`, the words of its name need only begin the
    /// player's. An unreadable game is found only by a query that asks for nothing.
    pub fn find(&mut self, query: &Query, is_unfinished: bool) -> impl Iterator<Item = Found<'_>> {
        if let Some(position) = query.reaches
            && self
                .reached
                .as_ref()
                .is_none_or(|(known, _)| *known != position)
        {
            let (empties, wanted) = (position.discs().empties(), position.discs().canonical());
            let reaches = |game: &Indexed| {
                let start = game.record.as_ref().map(|it| it.game.start());
                start.is_ok_and(|start| game.game(start, empties).reaches(wanted))
            };
            self.reached = Some((position, self.games.iter().map(reaches).collect()));
        }
        let reached = self.reached.as_ref().filter(|_| query.reaches.is_some());
        let fitting_names = query.player.as_ref().map(|name| {
            let selection = Selection::default().player(name, None);
            let mut fits = vec![false; self.names.len()];
            for (name, &number) in &self.names {
                fits[number] =
                    selection.fits_name(name) || (is_unfinished && selection.begins_name(name));
            }
            fits
        });
        let colors = query
            .color
            .map_or([Color::Black, Color::White], |color| [color; 2]);
        self.games
            .iter()
            .enumerate()
            .filter_map(move |(place, game)| {
                if reached.is_some_and(|(_, reached)| !reached[place]) {
                    return None;
                }
                let side =
                    match &fitting_names {
                        Some(fits) => Some(colors.into_iter().find(|&side| {
                            game.record.is_ok() && fits[game.names[side as usize]]
                        })?),
                        None => None,
                    };
                Some(Found {
                    number: place + 1,
                    side,
                    game,
                })
            })
    }
}
