//! Turns a file's bytes into UTF-8.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, UTF_8};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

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

/// A file as UTF-8, from the given encoding or else from its own.
pub(crate) fn decoded(input: Input, encoding: Option<Encoding>) -> Box<dyn Text> {
    let Some(Encoding(encoding)) = encoding else {
        return Box::new(Decoded {
            input: BufReader::new(input),
            is_sgf: None,
            decoder: None,
            line: Cursor::default(),
            detected: None,
        });
    };
    let mut builder = DecodeReaderBytesBuilder::new();
    Box::new(
        builder
            .encoding(Some(encoding))
            .strip_bom(true)
            .build(input),
    )
}

impl Text for DecodeReaderBytes<Input, Vec<u8>> {}

/// A file in the encoding that SGF declares. Without that, the encoding is detected at the first line
/// that is not ASCII, so that a program on a pipe gets its answers without having to end its input.
struct Decoded {
    input: BufReader<Input>,
    /// Whether the file starts with a bracket; `None` while it is blank.
    is_sgf: Option<bool>,
    decoder: Option<Decoder>,
    /// What is left of the latest line.
    line: Cursor<Vec<u8>>,
    detected: Option<&'static str>,
}

impl Decoded {
    fn load_line(&mut self) -> io::Result<()> {
        let mut bytes = std::mem::take(&mut self.line).into_inner();
        bytes.clear();
        let mut input = self.input.by_ref().take(MAX_LINE as u64);
        let is_end = input.read_until(b'\n', &mut bytes)? == 0;
        let first = || bytes.trim_ascii_start().first().map(|&byte| byte == b'(');
        self.is_sgf = self.is_sgf.or_else(first);
        let mut encoding = self.declared_in(&bytes);
        if encoding.is_none() && self.decoder.is_none() && !bytes.is_ascii() {
            encoding = Some(self.detect(&bytes)?);
        }
        if let Some(new) = encoding
            && encoding != self.decoder.as_ref().map(Decoder::encoding)
        {
            self.decoder = Some(new.new_decoder_without_bom_handling());
            self.detected = (new != UTF_8).then(|| new.name());
        }
        if let Some(decoder) = &mut self.decoder {
            let room = decoder.max_utf8_buffer_length(bytes.len());
            let mut text = String::with_capacity(room.unwrap_or_default());
            let _ = decoder.decode_to_string(&bytes, &mut text, is_end);
            bytes = text.into_bytes();
        }
        // A decoder must not be used again after the end of its input.
        self.decoder.take_if(|_| is_end);
        self.line = Cursor::new(bytes);
        Ok(())
    }

    /// The encoding that SGF's property `CA` names.
    fn declared_in(&self, bytes: &[u8]) -> Option<&'static encoding_rs::Encoding> {
        self.is_sgf.filter(|&is_sgf| is_sgf)?;
        let start = bytes.windows(3).position(|it| it == b"CA[")?;
        let label = bytes[start + 3..].split(|&byte| byte == b']').next()?;
        let Encoding(encoding) = str::from_utf8(label).ok()?.parse().ok()?;
        // A declaration that can be read as ASCII is not in UTF-16, whatever it says.
        Some(encoding.output_encoding())
    }

    fn detect(&mut self, line: &[u8]) -> io::Result<&'static encoding_rs::Encoding> {
        let mut sample = line.to_vec();
        // The detector always chooses UTF-8 for valid UTF-8, so it needs more of the file only
        // otherwise.
        if str::from_utf8(line).is_err() {
            self.input
                .by_ref()
                .take(SAMPLE_BYTES)
                .read_to_end(&mut sample)?;
            let rest = std::mem::replace(&mut self.input, BufReader::new(Box::new(io::empty())));
            let ahead = Cursor::new(sample[line.len()..].to_vec());
            self.input = BufReader::new(Box::new(ahead.chain(rest)));
        }
        Ok(self.declared_in(&sample).unwrap_or_else(|| {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(&sample, false);
            detector.guess(None, Utf8Detection::Allow)
        }))
    }
}

impl Read for Decoded {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.line.fill_buf()?.is_empty() {
            self.load_line()?;
        }
        // The line may have been only a part of a character, which is then the last of the file.
        if self.line.fill_buf()?.is_empty() && self.decoder.is_some() {
            self.load_line()?;
        }
        self.line.read(buffer)
    }
}

impl Text for Decoded {
    fn take_detected_encoding(&mut self) -> Option<&'static str> {
        self.detected.take()
    }

    fn buffered(&self) -> &[u8] {
        self.input.buffer()
    }
}
