//! Character references such as `&#125;`, for the text that PGN and SGF have no way to hold.

use std::borrow::Cow;
use std::fmt::Write;

use super::spelling::{is_line_end_or_control, is_visible};

/// Escapes control characters other than `allowed`, the characters that a format `reserves`, and
/// those that a reader would trim from the ends.
pub(crate) fn escape<'a>(
    text: &'a str,
    allowed: &[char],
    reserves: fn(char) -> bool,
) -> Cow<'a, str> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b" -.".contains(&byte);
    if text.bytes().all(is_plain) && text.trim_ascii().len() == text.len() {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let rest = &text[at + c.len_utf8()..];
        if (is_line_end_or_control(c) && !allowed.contains(&c))
            || reserves(c)
            || (c == '&' && rest.starts_with('#'))
            || (c.is_whitespace() && (at == 0 || rest.is_empty()))
            || (at == 0 && !is_visible(c))
        {
            let _ = write!(escaped, "&#{};", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    escaped.into()
}

pub(crate) fn unescape(text: &str) -> Cow<'_, str> {
    if !text.contains('&') {
        return text.into();
    }
    let mut parts = text.split("&#");
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let reference = part.split_once(';');
        match reference.and_then(|(code, rest)| Some((char::from_u32(code.parse().ok()?)?, rest))) {
            Some((c, rest)) => plain.extend([c].into_iter().chain(rest.chars())),
            None => plain.extend(["&#", part]),
        }
    }
    plain.into()
}
