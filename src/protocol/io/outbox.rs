//! Writes replies.

use std::fmt::{self, Write as _};
use std::io::{self, Write};

use crate::engine::{Engine, EngineError};
use crate::protocol::Transcript;
use crate::protocol::common::Hint;
use crate::search::Choice;

/// Gathers lines until they are sent. A failure to send is kept for the session to find, so that
/// the dialects need not check each line.
pub(crate) struct Outbox<'a> {
    output: &'a mut (dyn Write + Send),
    transcript: Option<Transcript>,
    pending: String,
    failure: Option<io::Error>,
}

impl<'a> Outbox<'a> {
    pub fn new(output: &'a mut (dyn Write + Send), transcript: Option<Transcript>) -> Self {
        Self {
            output,
            transcript,
            pending: String::new(),
            failure: None,
        }
    }

    /// Adds a line.
    pub fn say(&mut self, line: impl fmt::Display) {
        let _ = writeln!(self.pending, "{line}");
    }

    /// Lets `writeln!` add a line.
    pub fn write_fmt(&mut self, text: fmt::Arguments) {
        let _ = self.pending.write_fmt(text);
    }

    /// Sends the lines so far, and says whether anyone is still there to read them.
    pub fn send(&mut self) -> bool {
        if self.failure.is_none() && !self.pending.is_empty() {
            // Logged first, so that no command appears ahead of the reply that led to it.
            if let Some(transcript) = &self.transcript {
                self.pending.lines().for_each(|line| transcript.sent(line));
            }
            let written = self.output.write_all(self.pending.as_bytes());
            self.failure = written.and_then(|()| self.output.flush()).err();
        }
        self.pending.clear();
        self.failure.is_none()
    }

    /// Ends the session, and returns any failure to send other than a closed pipe.
    pub fn close(self) -> io::Result<()> {
        let failure = self.failure;
        failure
            .filter(|error| error.kind() != io::ErrorKind::BrokenPipe)
            .map_or(Ok(()), Err)
    }

    /// Ranks the moves, and sends what `show` makes of them as the search deepens.
    /// The last list shown is the one returned.
    pub fn stream_hint(
        &mut self,
        engine: &mut Engine,
        hint: &Hint,
        show: impl Fn(&mut Self, &[Choice]) + Sync,
    ) -> Result<Vec<Choice>, EngineError> {
        let mut shown = Vec::new();
        let ranked = hint.rank(engine, &mut |choices| {
            show(self, choices);
            shown = choices.to_vec();
            if !self.send() {
                hint.limits.stop.stop();
            }
        })?;
        let alike = |a: &Choice, b: &Choice| (&a.pv, a.score, a.depth) == (&b.pv, b.score, b.depth);
        if shown.len() != ranked.len() || !shown.iter().zip(&ranked).all(|(a, b)| alike(a, b)) {
            show(self, &ranked);
        }
        Ok(ranked)
    }
}
