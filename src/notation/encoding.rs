//! Text that is not in UTF-8: Japan's two encodings, the Latin-1 of older programs, and others.

use std::borrow::Cow;
use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EUC_JP, SHIFT_JIS, UTF_8, WINDOWS_1252};

use super::Warnings;
use super::spelling::narrow;
use crate::board::ParseError;

/// The detector knows some forty encodings, and tells them apart only with this many bytes to go by.
const EVIDENCE: usize = 24;

/// A text encoding. It parses from a name such as `shift_jis`, `euc-jp` or `latin1`.
#[derive(Clone, Copy, Debug)]
pub struct Encoding(pub(super) &'static encoding_rs::Encoding);

impl FromStr for Encoding {
    type Err = ParseError;

    /// Takes the labels of the Encoding Standard, and the usual other spellings.
    fn from_str(text: &str) -> Result<Self, ParseError> {
        let label = match text
            .trim()
            .to_ascii_lowercase()
            .replace(['-', '_', ' '], "")
            .as_str()
        {
            "cp932" | "shiftjis" => "shift_jis",
            "eucjp" => "euc-jp",
            "latin1" => "latin1",
            _ => text,
        };
        let known = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        let expected = "an encoding, such as utf-8, shift_jis, euc-jp or latin1";
        known
            .map(Self)
            .ok_or_else(|| ParseError::new(text, expected))
    }
}

/// Decodes a file line by line, since one that was joined from others may mix encodings.
#[derive(Default)]
pub(super) struct Decoder {
    /// By the latest `CA` of an SGF game.
    declared: Option<Encoding>,
    detected: Option<Encoding>,
}

impl Decoder {
    /// Turns a line into UTF-8. `upcoming` is some of what follows it.
    pub fn decode(&mut self, line: &mut Vec<u8>, upcoming: &[u8], warnings: &mut Warnings) {
        if line.trim_ascii_start().starts_with(b"(") {
            self.declared = None;
        }
        self.declared = declaration(line).or(self.declared);
        if line.is_ascii() {
            return;
        }
        let text = match str::from_utf8(line) {
            // Some words in EUC-JP are sound UTF-8 too, but never with a character of three bytes.
            Ok(text) if text.chars().any(|c| c.len_utf8() > 2) || !self.is(EUC_JP) => text.into(),
            _ => match self.legacy(line, upcoming) {
                western if western == WINDOWS_1252 => latin(line),
                other => other.decode_without_bom_handling(line).0,
            },
        };
        if text.contains(char::REPLACEMENT_CHARACTER) {
            warnings.add("some characters cannot be decoded; --encoding names the file's encoding");
        }
        if let Cow::Owned(text) = text {
            *line = text.into_bytes();
        }
    }

    fn is(&self, encoding: &encoding_rs::Encoding) -> bool {
        self.declared
            .or(self.detected)
            .is_some_and(|it| it.0 == encoding)
    }

    fn legacy(&mut self, line: &[u8], upcoming: &[u8]) -> &'static encoding_rs::Encoding {
        let whole_lines = upcoming.iter().rposition(|byte| b"\r\n".contains(byte));
        let upcoming = &upcoming[..whole_lines.unwrap_or(0)];
        // `CA` may come after the names, but before the first move.
        let root = upcoming
            .split(|&byte| byte == b';')
            .next()
            .unwrap_or_default();
        let fits = |it: &Encoding| fits(it.0, line);
        let named = self.declared.or_else(|| declaration(root)).filter(fits);
        if let Some(Encoding(known)) = named.or(self.detected.filter(fits)) {
            return known;
        }
        let others = upcoming.split(|&byte| byte == b'\n');
        let others = others.filter(|other| str::from_utf8(other).is_err());
        let sample: Vec<_> = [line].into_iter().chain(others).collect();
        let found = detect(&sample.join(&b'\n'));
        self.detected = Some(Encoding(found));
        found
    }
}

/// The encoding in SGF's `CA[...]`, if it is one in which the SGF itself would read as it does.
fn declaration(line: &[u8]) -> Option<Encoding> {
    // The root node is at the start.
    let start = &line[..line.len().min(400)];
    let at = start.windows(3).position(|three| three == b"CA[")?;
    let label = line[at + 3..].split(|&byte| byte == b']').next()?;
    let encoding: Encoding = str::from_utf8(label).ok()?.parse().ok()?;
    (encoding.0.is_ascii_compatible() && encoding.0 != UTF_8).then_some(encoding)
}

fn fits(encoding: &'static encoding_rs::Encoding, bytes: &[u8]) -> bool {
    encoding
        .decode_without_bom_handling_and_without_replacement(bytes)
        .is_some()
}

/// A file of games has few letters outside ASCII, often too few for the detector alone.
fn detect(sample: &[u8]) -> &'static encoding_rs::Encoding {
    let guess = |country: Option<&[u8]>| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(sample, true);
        detector.guess(country, Utf8Detection::Deny)
    };
    let mut japanese = [SHIFT_JIS, EUC_JP].into_iter();
    if let Some(found) = japanese.find(|&it| is_full_width(it, sample)) {
        return found;
    }
    if looks_western(sample) {
        return WINDOWS_1252;
    }
    let has_evidence = sample.iter().filter(|byte| !byte.is_ascii()).count() >= EVIDENCE;
    let is_japanese = |encoding| [SHIFT_JIS, EUC_JP].contains(&encoding) && fits(encoding, sample);
    match guess(None) {
        found if has_evidence || is_japanese(found) => found,
        // EUC-JP has no byte from 0x81 to 0x9f, with which nearly all of Shift-JIS's characters begin.
        _ => [EUC_JP, SHIFT_JIS]
            .into_iter()
            .find(|&it| is_japanese(it))
            .unwrap_or(WINDOWS_1252),
    }
}

/// Whether an encoding makes full-width moves, spaces and arrows of most that is not ASCII. The
/// detector goes by words, and makes nothing of those.
fn is_full_width(encoding: &'static encoding_rs::Encoding, sample: &[u8]) -> bool {
    let Some(text) = encoding.decode_without_bom_handling_and_without_replacement(sample) else {
        return false;
    };
    let wide = || text.chars().filter(|c| !c.is_ascii());
    let signs = wide().filter(|&c| narrow(c).is_ascii()).count();
    let others = wide().count() - signs;
    signs > others.max(1) && 2 * others < EVIDENCE
}

/// Whether each run of bytes outside ASCII is an accented letter or two in a word, or punctuation.
fn looks_western(sample: &[u8]) -> bool {
    let has = |byte| sample.contains(&byte);
    let is_mark = |byte: u8| match byte {
        0x93 | 0x94 => has(0x93) && has(0x94),
        0x91 => has(0x92),
        _ => matches!(byte, 0x80 | 0x85 | 0x92 | 0x95..=0x97 | 0xa0..=0xbf),
    };
    let is_letter =
        |byte: u8| byte >= 0xc0 || matches!(byte, 0x8a | 0x8c | 0x8e | 0x9a | 0x9c | 0x9e);
    let mut words = sample.split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric());
    words.all(|word| {
        let mut runs = word.split(u8::is_ascii);
        let plain = word.iter().filter(|byte| byte.is_ascii()).count();
        runs.all(|run| match *run {
            [] => true,
            [one] => is_mark(one) || is_letter(one),
            [first, second] => {
                plain > 0
                    && [first, second].iter().all(|&it| is_mark(it) || it >= 0xc0)
                    && second >= 0x93
                    && (first >= 0xc0 || plain > 1)
            }
            _ => plain > 1 && run.len() == 3 && run.iter().all(|&byte| byte >= 0xc0),
        })
    })
}

/// Whatever is sound UTF-8 as that, and the rest as Latin-1.
pub(super) fn latin(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text += &WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0;
    }
    text.into()
}
