//! What one open page is sent, and when.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::watch;

use super::{Board, LiveMatch, Phase};
use crate::tournament::report::game_list::Entry;

const UPDATE_INTERVAL: Duration = Duration::from_millis(250);
/// Games that are too quick to follow are shown less often, since drawing them takes time from the
/// match.
const QUICK_GAMES_INTERVAL: Duration = Duration::from_millis(1200);
const MAX_MOVES_PER_SECOND: f64 = 8.0;

/// The end of a match waits until this is dropped.
pub(crate) struct Viewer {
    live: Arc<LiveMatch>,
    changed: watch::Receiver<()>,
    /// The tables and the number of finished games that it has been sent.
    tables: Option<Arc<Value>>,
    games: usize,
    /// When it was last sent an update, and how many moves had been played.
    previous: (Instant, u64),
    interval: Duration,
    pub has_last_update: bool,
}

#[derive(Serialize)]
struct Update<'a> {
    id: &'a str,
    phase: Phase,
    done: u64,
    /// `None` for a test that plays until it decides.
    total: Option<u64>,
    /// `None` if they have not changed.
    tables: Option<&'a Value>,
    boards: Vec<Option<Value>>,
    finished: Vec<&'a Entry>,
    dropped: Vec<u64>,
}

impl Viewer {
    pub fn new(live: Arc<LiveMatch>) -> Self {
        Self {
            changed: live.changed.subscribe(),
            live,
            tables: None,
            games: 0,
            previous: (Instant::now(), u64::MAX),
            interval: Duration::ZERO,
            has_last_update: false,
        }
    }

    /// Waits until an update is due, and returns it as JSON.
    pub async fn next_update(&mut self) -> String {
        let _ = tokio::time::timeout(self.interval, self.changed.changed()).await;
        let mut state = self.live.state.lock();
        let skipped = self
            .games
            .saturating_sub(state.added - state.finished.len());
        let finished: Vec<_> = state.finished.range(skipped..).cloned().collect();
        let (boards, dropped, results) = (
            state.boards.clone(),
            state.dropped.clone(),
            state.results.take(),
        );
        let ([done, total], phase, moves) = (state.progress, state.phase, state.moves);
        self.games = state.added;
        drop(state);

        let (then, moves_then) = std::mem::replace(&mut self.previous, (Instant::now(), moves));
        let most_moves = MAX_MOVES_PER_SECOND * then.elapsed().as_secs_f64() * boards.len() as f64;
        self.interval = match moves.saturating_sub(moves_then) as f64 > most_moves {
            true => QUICK_GAMES_INTERVAL,
            false => UPDATE_INTERVAL,
        };
        self.has_last_update = phase != Phase::Playing;

        let tables = self.live.tables(results);
        let known = self.tables.replace(Arc::clone(&tables));
        let board = |board: Board| {
            json!({
                "players": board.players.map(|player| &self.live.names[player]),
                "cells": board.position.board(),
                "last": board.last.map(|square| square.to_string()),
            })
        };
        let update = Update {
            id: &self.live.id,
            phase,
            done,
            total: (!self.live.is_open_ended).then_some(total),
            tables: known
                .is_none_or(|it| !Arc::ptr_eq(&it, &tables))
                .then_some(&tables),
            boards: boards.into_iter().map(|it| it.map(board)).collect(),
            finished: finished.iter().map(|entry| &**entry).collect(),
            dropped,
        };
        serde_json::to_string(&update).expect("it has only strings as keys")
    }
}
