//! Turns a file's bytes into UTF-8.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::source::{Input, MAX_LINE, Text};
use crate::board::ParseError;

/// How much of a file the detector sees, from its first line that is not ASCII.
const SAMPLE_BYTES: u64 = 1 << 20;

/// A text encoding. It parses from a name such as `shift_jis`, `euc-jp` or `latin1`.
#[derive(Clone, Copy, Debug)]
pub struct Encoding(pub(crate) &'static encoding_rs::Encoding);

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

/// A file in one encoding. Unless that is given, it is detected at the first line that is not ASCII,
/// so that a program on a pipe gets its answers without having to end its input.
pub(crate) struct Decoded {
    input: BufReader<Input>,
    /// Whether `input` gives UTF-8 yet.
    is_decoding: bool,
    /// What is left of the latest line of ASCII.
    line: Cursor<Vec<u8>>,
    detected: Option<&'static str>,
}

impl Decoded {
    pub fn new(input: Input, encoding: Option<Encoding>) -> Self {
        Self {
            input: match encoding {
                Some(Encoding(encoding)) => decoder(input, encoding),
                None => BufReader::new(input),
            },
            is_decoding: encoding.is_some(),
            line: Cursor::default(),
            detected: None,
        }
    }

    fn load_line(&mut self) -> io::Result<()> {
        let mut bytes = std::mem::take(&mut self.line).into_inner();
        bytes.clear();
        self.input
            .by_ref()
            .take(MAX_LINE as u64)
            .read_until(b'\n', &mut bytes)?;
        if bytes.is_ascii() {
            self.line = Cursor::new(bytes);
            return Ok(());
        }
        // The detector always chooses UTF-8 for valid UTF-8, so it needs more of the file only
        // otherwise.
        if str::from_utf8(&bytes).is_err() {
            self.input
                .by_ref()
                .take(SAMPLE_BYTES)
                .read_to_end(&mut bytes)?;
        }
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&bytes, false);
        // A file of games has too few words to go by, so the detector is told of the likely country.
        // Latin-1 has none of these bytes, and Shift-JIS is full of them.
        let country = bytes
            .iter()
            .any(|byte| matches!(byte, 0x81..=0x89 | 0x8b..=0x90))
            .then_some(&b"jp"[..]);
        let encoding = detector.guess(country, Utf8Detection::Allow);
        let rest = std::mem::replace(&mut self.input, BufReader::new(Box::new(io::empty())));
        self.input = decoder(Box::new(Cursor::new(bytes).chain(rest)), encoding);
        (self.is_decoding, self.detected) = (true, (encoding != UTF_8).then(|| encoding.name()));
        Ok(())
    }
}

fn decoder(input: Input, encoding: &'static encoding_rs::Encoding) -> BufReader<Input> {
    let mut builder = DecodeReaderBytesBuilder::new();
    BufReader::new(Box::new(
        builder
            .encoding(Some(encoding))
            .strip_bom(true)
            .build(input),
    ))
}

impl Read for Decoded {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.is_decoding && self.line.fill_buf()?.is_empty() {
            self.load_line()?;
        }
        match self.is_decoding {
            true => self.input.read(buffer),
            false => self.line.read(buffer),
        }
    }
}

impl Text for Decoded {
    fn take_detected_encoding(&mut self) -> Option<&'static str> {
        self.detected.take()
    }
}
