//! The error of every `FromStr` in the crate.

/// Text that is not what was expected, such as a square or a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text:?} is not {expected}")]
pub struct ParseError {
    text: String,
    expected: &'static str,
}

impl ParseError {
    /// Enough of the text to recognise it by, and short enough for one line.
    const QUOTED_CHARS: usize = 70;

    pub(crate) fn new(text: &str, expected: &'static str) -> Self {
        let text = text.chars().take(Self::QUOTED_CHARS).collect();
        Self { text, expected }
    }
}
