//! The state of a running match, for the page that `match --watch` serves.
//!
//! The scheduler only copies things in here, outside the players' clocks. Tables and JSON are made
//! on the server's thread, so a match never waits for a viewer.

mod viewer;

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::watch;

pub(crate) use self::viewer::Viewer;
use super::game_list::{Entry, shell_word};
use crate::board::{Game, Position, Square};
use crate::notation::Record;
use crate::tournament::run::observer::Spectator;
use crate::tournament::store::results::Results;
use crate::util::html::page;
use crate::util::random::fresh_seed;
use crate::util::shard::Shard;

/// The latest finished games that are kept, which is a round of the largest tournament.
const MAX_FINISHED: usize = 10_000;
/// The games in play that a page is sent.
const MAX_BOARDS: usize = 16;
/// The results are copied at most this often.
const COPY_INTERVAL: Duration = Duration::from_millis(200);
/// Summarising takes longer as the games add up, so each one lengthens that interval.
const COPY_INTERVAL_PER_GAME: Duration = Duration::from_micros(10);
/// The longest that a run waits for its viewers to take its last state.
const MAX_LINGER: Duration = Duration::from_secs(3);

pub(crate) struct LiveMatch {
    /// Tells this run from a later one on the same port.
    id: String,
    names: Vec<String>,
    /// The file of games, as a word of a command.
    file: Option<String>,
    shard: Option<Shard>,
    is_paced: bool,
    is_open_ended: bool,
    state: Mutex<State>,
    /// What was made of the latest results. Only the server uses it.
    tables: Mutex<Arc<Value>>,
    /// Wakes the viewers, each of which holds a receiver.
    changed: watch::Sender<()>,
}

#[derive(Default)]
struct State {
    /// The game that each worker is playing, if any.
    boards: Vec<Option<Board>>,
    finished: VecDeque<Arc<Entry>>,
    /// How many games have been added to `finished`.
    added: usize,
    /// The indexes of the games that a decided test has left out.
    dropped: Vec<u64>,
    /// How many positions the workers have shown, which tells how fast the games are.
    moves: u64,
    /// A copy that no viewer has been sent yet.
    results: Option<Results>,
    /// The games that the latest copy holds.
    copied_games: u64,
    next_copy: Option<Instant>,
    /// The games that are done, and all of the games.
    progress: [u64; 2],
    phase: Phase,
}

#[derive(Clone, Copy)]
struct Board {
    players: [usize; 2],
    position: Position,
    last: Option<Square>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Phase {
    #[default]
    Playing,
    Ended,
    /// A sequential test has ended it.
    Decided,
    Interrupted,
}

impl LiveMatch {
    /// A paced match sends its viewers every move, where others send samples.
    pub fn new(
        results: &Results,
        file: Option<&Path>,
        shard: Option<Shard>,
        is_paced: bool,
    ) -> Self {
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
            file: file.map(shell_word),
            shard,
            is_paced,
            is_open_ended: manifest.is_open_ended(),
            state: Mutex::new(state),
            tables: Mutex::default(),
            changed: watch::Sender::new(()),
        }
    }

    pub fn page(&self) -> String {
        let title = match &self.names[..] {
            [first, second] => format!("{first} against {second}"),
            all => format!("A tournament of {} players", all.len()),
        };
        let body = concat!(include_str!("page.html"), include_str!("../games.html"));
        let data = json!({"id": self.id, "players": self.names, "files": self.file.as_slice(), "maxGames": MAX_FINISHED});
        page(&title, body, &data, Some("watch.js"))
    }

    /// Takes the last results of the run, and waits a moment until every viewer has them.
    pub fn finish(&self, results: &Results, is_complete: bool) {
        let mut state = self.state.lock();
        state.phase = match is_complete {
            true if results.is_decided() => Phase::Decided,
            true => Phase::Ended,
            false => Phase::Interrupted,
        };
        let indexes = state.finished.iter().map(|entry| entry.index);
        state.dropped = indexes.filter(|&index| !results.has_game(index)).collect();
        state.progress[0] = state.progress[0].saturating_sub(state.dropped.len() as u64);
        state.results = Some(results.clone());
        state.boards.clear();
        drop(state);
        self.changed.send_replace(());
        let ended = Instant::now();
        while !self.changed.is_closed() && ended.elapsed() < MAX_LINGER {
            thread::sleep(Duration::from_millis(10));
        }
    }

    /// The latest tables, which are made anew if there are new results.
    fn tables(&self, new_results: Option<Results>) -> Arc<Value> {
        let mut tables = self.tables.lock();
        if let Some(results) = new_results {
            let summary = results.summary(self.shard);
            let has_few_pairings = summary.pairings.len() == 1 || summary.sprt.is_some();
            *tables = Arc::new(json!({
                "standings": summary.standings(),
                "crosstable": summary.points_table(),
                "pairings": has_few_pairings.then(|| summary.overview()),
                "notes": summary.forfeit_notes(),
            }));
        }
        Arc::clone(&tables)
    }

    fn set_board(&self, worker: usize, board: Option<Board>) {
        if worker >= MAX_BOARDS {
            return;
        }
        let mut state = self.state.lock();
        let length = state.boards.len().max(worker + 1);
        state.boards.resize(length, None);
        state.boards[worker] = board;
        state.moves += 1;
        if self.is_paced {
            self.changed.send_replace(());
        }
    }

    /// Lists a game that has ended.
    pub fn add_game(&self, record: &Record) {
        let entry = Arc::new(Entry::new(record, None, 0));
        let mut state = self.state.lock();
        state.added += 1;
        state.finished.push_back(entry);
        if state.finished.len() > MAX_FINISHED {
            state.finished.pop_front();
        }
    }
}

impl Spectator for LiveMatch {
    fn position(&self, worker: usize, players: [usize; 2], game: &Game) {
        let (position, last) = (game.position(), game.squares().next_back());
        self.set_board(
            worker,
            Some(Board {
                players,
                position,
                last,
            }),
        );
    }

    fn clear(&self, worker: usize) {
        self.set_board(worker, None);
    }

    fn game(&self, record: &Record) {
        self.add_game(record);
    }

    fn results(&self, results: &Results, progress: [u64; 2]) {
        let mut state = self.state.lock();
        state.progress = progress;
        if state.copied_games != progress[0]
            && state.next_copy.is_none_or(|due| due <= Instant::now())
        {
            let interval = COPY_INTERVAL + COPY_INTERVAL_PER_GAME * progress[0] as u32;
            (state.next_copy, state.copied_games) = (Some(Instant::now() + interval), progress[0]);
            drop(state);
            let copy = results.clone();
            self.state.lock().results = Some(copy);
        }
    }
}
