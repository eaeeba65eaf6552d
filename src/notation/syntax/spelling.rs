//! What keyboards, word processors and chat programs make of plain characters.

use std::borrow::Cow;

/// Replaces full-width characters, and typeset spaces, quotes, dashes and arrows, with ASCII.
pub(crate) fn to_ascii(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    text.chars()
        .filter(|&c| is_visible(c))
        .map(narrow)
        .collect::<String>()
        .into()
}

pub(crate) fn is_visible(c: char) -> bool {
    !matches!(
        c,
        '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{ad}' | '\u{fe0e}' | '\u{fe0f}'
    )
}

/// Whether a program that reads lines could take a character for anything but text.
pub(crate) fn is_line_end_or_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}')
}

pub(crate) fn narrow(c: char) -> char {
    match c {
        '！'..='～' => char::from_u32(c as u32 - ('！' as u32 - '!' as u32)).unwrap_or(c),
        '‐'..='―' | '−' | 'ー' => '-',
        '“' | '”' | '„' | '‟' | '«' | '»' | '″' | '「' | '」' => '"',
        '‘' | '’' | '‚' | '′' => '\'',
        '、' => ',',
        '。' | '・' | '…' | '·' | '•' => '.',
        '←'..='⇿' | '➔'..='➾' | '⟵'..='⟿' | '⮕' | '▶'..='▻' | '›' => '>',
        _ if c.is_whitespace() && !c.is_ascii() => ' ',
        _ => c,
    }
}

/// The same text as it was written and in ASCII, with a character for each visible one. A reader goes by the
/// ASCII, and keeps names and comments as they were written.
#[derive(Clone, Copy)]
pub(crate) struct DualText<'a> {
    pub written: &'a str,
    pub ascii: &'a str,
}

impl<'a> DualText<'a> {
    pub fn with<R>(text: &str, read: impl FnOnce(DualText<'_>) -> R) -> R {
        if text.is_ascii() {
            return read(DualText {
                written: text,
                ascii: text,
            });
        }
        read(DualText {
            written: text,
            ascii: &to_ascii(text),
        })
    }

    /// Consumes this many bytes of the ASCII, and returns them as they were written.
    pub fn take(&mut self, bytes: usize) -> &'a str {
        let (passed, rest) = self.ascii.split_at(bytes);
        let length = match std::ptr::eq(self.written, self.ascii) {
            true => bytes,
            false => {
                let mut visible = self.written.char_indices().filter(|&(_, c)| is_visible(c));
                let next = visible.nth(passed.chars().count());
                next.map_or(self.written.len(), |(at, _)| at)
            }
        };
        let (taken, written) = self.written.split_at(length);
        (self.written, self.ascii) = (written, rest);
        taken
    }

    /// Consumes everything before `rest`, which must be a suffix of the ASCII.
    pub fn take_until(&mut self, rest: &str) -> &'a str {
        self.take(self.ascii.len() - rest.len())
    }
}
