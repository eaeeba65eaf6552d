//! Keeps the lines that were sent to an engine and received from it.

use std::collections::VecDeque;

use super::clients::excerpt;
use crate::protocol::Transcript;

/// How many of the last lines are kept for the record of a forfeit.
const MAX_RECENT_LINES: usize = 50;

/// Each line comes after `>` (sent), `<` (stdout) or `!` (stderr).
pub(super) struct TrafficLog {
    last: VecDeque<String>,
    log: Option<Transcript>,
}

impl TrafficLog {
    pub fn new(log: Option<Transcript>) -> Self {
        let last = VecDeque::new();
        Self { last, log }
    }

    pub fn add(&mut self, mark: char, line: &str) {
        self.log.iter().for_each(|log| log.add(mark, line));
        if line.is_empty() {
            return;
        }
        if self.last.len() == MAX_RECENT_LINES {
            self.last.pop_front();
        }
        let line = format!("{mark} {}", excerpt(line));
        log::debug!("{line}");
        self.last.push_back(line);
    }

    /// Oldest first.
    pub fn take_last(&mut self) -> Vec<String> {
        self.last.drain(..).collect()
    }
}
