//! The state of a running match, for the page that `match --watch` serves.
//!
//! The runner only copies things in here, outside the players' clocks. Tables and JSON are made on
//! the server's thread when a page asks, so a match never waits for a viewer.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::board::Game;
use crate::notation::Record;
use crate::tournament::report::game_list::Entry;
use crate::tournament::run::spectator::Spectator;
use crate::tournament::run::worker_pool::lock;
use crate::tournament::store::results::Results;
use crate::util::html::page;
use crate::util::random::fresh_seed;
use crate::util::shard::Shard;

/// The latest finished games that are kept for a page to open.
const MAX_FINISHED: usize = 1000;
/// The games in play that a page is sent.
const MAX_BOARDS: usize = 16;
/// The results are copied at most this often.
const COPY_INTERVAL: Duration = Duration::from_millis(200);
/// Summarising takes longer as the games add up, so each one lengthens that interval.
const COPY_INTERVAL_PER_GAME: Duration = Duration::from_micros(10);
/// A page that has asked within this time is taken to be open.
const VIEWER_TIMEOUT: Duration = Duration::from_secs(2);
/// The longest that a finished match waits for an open page to fetch its result.
const MAX_LINGER: Duration = Duration::from_millis(1500);
const REPLY_TIME: Duration = Duration::from_millis(100);

pub(crate) struct LiveMatch {
    /// Tells this run from a later one on the same port.
    id: String,
    names: Vec<String>,
    shard: Option<Shard>,
    state: Mutex<State>,
    /// What was made of the latest results. Only the server uses it.
    tables: Mutex<Value>,
}

#[derive(Default)]
struct State {
    /// The game that each worker is playing: its index, its players and its moves.
    boards: BTreeMap<usize, (u64, [usize; 2], Game)>,
    finished: VecDeque<Arc<Entry>>,
    /// How many games have been added to `finished`.
    added: usize,
    /// How many positions the workers have shown, from which a page can tell the pace.
    moves: u64,
    /// A copy that no page has asked for yet.
    results: Option<Results>,
    next_copy: Option<Instant>,
    /// The games that are done, and all of the games.
    progress: [u64; 2],
    is_over: bool,
    last_asked: Option<Instant>,
}

impl LiveMatch {
    pub fn new(results: &Results, shard: Option<Shard>) -> Self {
        let manifest = &results.manifest;
        let state = State {
            results: Some(results.clone()),
            ..State::default()
        };
        Self {
            id: fresh_seed().to_string(),
            names: (0..manifest.players.len())
                .map(|it| manifest.name(it).into())
                .collect(),
            shard,
            state: Mutex::new(state),
            tables: Mutex::default(),
        }
    }

    pub fn page(&self) -> String {
        let title = match &self.names[..] {
            [first, second] => format!("{first} against {second}"),
            all => format!("A tournament of {} players", all.len()),
        };
        let script = concat!(include_str!("../results.js"), include_str!("page.js"));
        page(&title, include_str!("page.html"), &self.id, script)
    }

    /// Lists a game that has ended.
    pub fn add_game(&self, record: &Record) {
        let entry = Arc::new(Entry::new(record, None, 0));
        let mut state = lock(&self.state);
        state.added += 1;
        state.finished.push_back(entry);
        if state.finished.len() > MAX_FINISHED {
            state.finished.pop_front();
        }
    }

    /// Takes the final results, and gives an open page a moment to fetch them.
    pub fn finish(&self, results: &Results) {
        let mut state = lock(&self.state);
        (state.results, state.is_over) = (Some(results.clone()), true);
        state.boards.clear();
        let is_watched = (state.last_asked).is_some_and(|it| it.elapsed() < VIEWER_TIMEOUT);
        drop(state);
        let ended = Instant::now();
        let mut is_fetched = !is_watched;
        while !is_fetched && ended.elapsed() < MAX_LINGER {
            // One more wait follows the request, for the reply to be sent.
            is_fetched = lock(&self.state).last_asked > Some(ended);
            std::thread::sleep(REPLY_TIME);
        }
    }

    /// What a page shows. It gets only the finished games after the first `known`.
    pub fn to_json(&self, known: usize) -> Value {
        let mut state = lock(&self.state);
        state.last_asked = Some(Instant::now());
        let boards: Vec<_> = state.boards.values().take(MAX_BOARDS).cloned().collect();
        let skipped = known.saturating_sub(state.added - state.finished.len());
        let finished: Vec<_> = state.finished.iter().skip(skipped).cloned().collect();
        let (results, added) = (state.results.take(), state.added);
        let ([done, total], is_over, moves) = (state.progress, state.is_over, state.moves);
        drop(state);

        let mut tables = lock(&self.tables);
        if let Some(results) = results {
            *tables = self.tables_of(results);
        }
        json!({
            "id": self.id,
            "done": done,
            "total": total,
            "isOver": is_over,
            "tables": *tables,
            "boards": boards.iter().map(|board| self.board(board)).collect::<Vec<_>>(),
        "moves": moves,
            "added": added,
            "finished": finished.iter().map(|entry| &**entry).collect::<Vec<_>>(),
        })
    }

    fn tables_of(&self, results: Results) -> Value {
        let summary = results.summary(self.shard);
        let has_few_pairings = summary.pairings.len() == 1 || summary.sprt.is_some();
        json!({
            "standings": summary.standings(),
            "crosstable": summary.compact_crosstable(),
            "pairings": has_few_pairings.then(|| summary.overview()),
            "notes": summary.forfeit_notes(),
        })
    }

    fn board(&self, (index, players, game): &(u64, [usize; 2], Game)) -> Value {
        json!({
            "index": index,
            "players": players.map(|player| &self.names[player]),
            "cells": game.position().board(),
            "last": game.squares().next_back().map(|square| square.to_string()),
        })
    }
}

impl Spectator for LiveMatch {
    fn position(&self, worker: usize, index: u64, players: [usize; 2], game: &Game) {
        let board = (index, players, game.clone());
        let mut state = lock(&self.state);
        state.boards.insert(worker, board);
        state.moves += 1;
    }

    fn game(&self, record: &Record) {
        self.add_game(record);
    }

    fn results(&self, results: &Results, progress: [u64; 2]) {
        let mut state = lock(&self.state);
        state.progress = progress;
        if state.next_copy.is_none_or(|due| due <= Instant::now()) {
            let interval = COPY_INTERVAL + COPY_INTERVAL_PER_GAME * progress[0] as u32;
            state.next_copy = Some(Instant::now() + interval);
            drop(state);
            let copy = results.clone();
            lock(&self.state).results = Some(copy);
        }
    }
}
