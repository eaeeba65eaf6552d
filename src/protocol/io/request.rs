//! A line that has been received, and the signals that end its search.

use crate::notation::to_ascii;
use crate::protocol::Dialect;
use crate::search::Stop;

/// The longest command, without its line end.
pub(crate) const MAX_LINE: usize = 64 << 10;

/// What a line does on arrival, ahead of its turn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Urgency {
    /// It is blank or a comment, and is not queued.
    Ignored,
    /// It waits for its turn.
    Queued,
    /// It is answered during a search.
    AnsweredAtOnce,
    /// It ends the searches before it that have no end of their own.
    EndsInfinite,
    /// It ends every search before it.
    Interrupts,
    /// Like `Interrupts`, and the searches that it ends play no move.
    Cancels,
    /// It is the last that is read.
    Quits,
}

/// A command whose turn has come.
pub(crate) struct Request {
    pub dialect: Dialect,
    /// `None` for a line that is longer than [`MAX_LINE`].
    pub line: Option<String>,
    /// Fires when a later line interrupts.
    pub stop: Stop,
    /// Like `stop`, but it also fires once no line that could interrupt can arrive.
    pub stop_infinite: Stop,
    /// Like `stop`, but it also fires a moment after `quit`.
    pub stop_or_quit: Stop,
    /// Fires just before `stop`, if the later line cancels.
    pub cancel: Stop,
    pub urgency: Urgency,
}

impl Request {
    /// Makes a request that only `stop` can interrupt, for a host that reads the lines itself.
    pub fn alone(dialect: Dialect, line: Option<String>, urgency: Urgency, stop: &Stop) -> Self {
        Self {
            dialect,
            line,
            stop: stop.clone(),
            stop_infinite: stop.clone(),
            stop_or_quit: stop.clone(),
            cancel: Stop::default(),
            urgency,
        }
    }

    /// The memory that it takes while it waits.
    pub fn size(&self) -> usize {
        // Twice the struct, for the queue's spare room and the allocator's overhead.
        2 * size_of::<Self>() + self.line.as_ref().map_or(0, String::len)
    }
}

/// Trims a line and folds it to ASCII. What is to be loaded, a JSON string or a file's name, is left
/// as it is.
pub(crate) fn cleaned(line: &str) -> String {
    let line = line.trim_start_matches('\u{feff}').trim();
    match split_word(line).0.as_str() {
        "load" | "loadsgf" => line.to_owned(),
        _ => to_ascii(line).trim().to_owned(),
    }
}

/// A line's first word in lower case, and the rest of it, trimmed.
pub(crate) fn split_word(line: &str) -> (String, &str) {
    let line = line.trim();
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (word.to_ascii_lowercase(), rest.trim_start())
}
