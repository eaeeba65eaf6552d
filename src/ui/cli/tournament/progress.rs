//! Shows a match or a tuning as it goes: a bar on a terminal, lines for a log, and the forfeits.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::tournament::external::StartError;
use crate::tournament::external::launch::indented_tail;
use crate::tournament::{Observer, describe_forfeit};
use crate::ui::cli::warn;
use crate::{Color, Record};

/// After this many, forfeits are only counted.
const MAX_FORFEITS_SHOWN: u64 = 10;
const REFRESH_INTERVAL: Duration = Duration::from_millis(100);

pub(crate) struct Progress {
    bar: ProgressBar,
    refreshed: Instant,
    /// How often a line is due, and when the last one was.
    lines: Option<(Duration, Instant)>,
    pub forfeits: u64,
    /// Whether to show only the first forfeit of each player.
    pub has_many_players: bool,
    /// The players of whom a forfeit has been shown.
    forfeiters: HashSet<String>,
    /// The warnings that it has shown.
    pub warnings: Vec<String>,
}

impl Progress {
    pub fn new(line_every: Option<Duration>) -> Self {
        Self::with_template(
            "{bar:20} {pos}/{len} games, {eta} left  {wide_msg}",
            line_every,
        )
    }

    /// For a run whose number of games is not known.
    pub fn open_ended() -> Self {
        let mut progress = Self::with_template("{spinner} {wide_msg}", None);
        progress.has_many_players = true;
        progress
    }

    pub fn has_begun(&self) -> bool {
        self.bar.length().is_some()
    }

    fn with_template(template: &str, line_every: Option<Duration>) -> Self {
        let style = ProgressStyle::with_template(template);
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
        Self {
            bar: ProgressBar::no_length().with_style(style),
            refreshed: Instant::now(),
            lines: line_every.map(|every| (every, Instant::now())),
            forfeits: 0,
            has_many_players: false,
            forfeiters: HashSet::new(),
            warnings: Vec::new(),
        }
    }
}

impl Observer for Progress {
    fn begin(&mut self, done: u64, total: u64) {
        if done == total {
            warn(match done {
                0 => "no game was played, because there is none to play".to_owned(),
                _ => format!(
                    "no game was played, because the folder is complete. These are its stored results, from {done} games"
                ),
            });
        } else if done > 0 && (!self.bar.is_hidden() || self.lines.is_some()) {
            warn(format_args!("resuming after {done} of {total} games"));
        }
        self.bar.set_length(total);
        self.bar.set_position(done);
        self.bar.reset_eta();
    }

    fn game(&mut self, record: &Record, last_lines: &[String]) {
        if let Some(forfeit) = describe_forfeit(record) {
            self.forfeits += 1;
            let is_players_first = self.forfeiters.insert(match record.winner() {
                Some(Color::White) => record.black.clone(),
                _ => record.white.clone(),
            });
            self.bar.suspend(|| match self.forfeits {
                _ if is_players_first => {
                    warn(format_args!("{forfeit}{}", indented_tail(last_lines)))
                }
                _ if self.has_many_players => {}
                ..=MAX_FORFEITS_SHOWN => warn(forfeit),
                next if next == MAX_FORFEITS_SHOWN + 1 => warn("further forfeits are not shown"),
                _ => {}
            });
        }
        self.bar.inc(1);
    }

    fn dropout(&mut self, failure: &StartError) {
        let name = &failure.name;
        self.bar.suspend(|| {
            warn(format_args!(
                "{failure}\n{name} forfeits its games, and the others play on."
            ))
        });
    }

    fn walkover(&mut self, _: &Record) {
        self.bar.inc(1);
    }

    fn tick(&mut self, state: &dyn Fn() -> String) {
        if !self.bar.is_hidden() && self.refreshed.elapsed() > REFRESH_INTERVAL {
            self.bar.set_message(state());
            self.refreshed = Instant::now();
        }
        if let Some((_, last)) = self
            .lines
            .as_mut()
            .filter(|(every, last)| last.elapsed() >= *every)
        {
            *last = Instant::now();
            let (done, total) = (self.bar.position(), self.bar.length().unwrap_or(0));
            let taken = HumanDuration(self.bar.elapsed());
            self.bar.suspend(|| {
                warn(format_args!(
                    "{done}/{total} games after {taken:#}: {}",
                    state()
                ))
            });
        }
    }

    fn note(&mut self, note: String) {
        self.bar.suspend(|| warn(note));
    }

    fn warn(&mut self, warning: String) {
        self.bar
            .suspend(|| warn(format_args!("warning: {warning}")));
        self.warnings.push(warning);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
