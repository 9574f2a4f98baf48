//! The first step: bytes to text, in which every line ends with `\n`, the last one included.

use std::io::{self, Cursor, Read};

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr, memchr_iter};

use super::error::ReadError;
use super::limits;
use crate::store::decompress;

pub type Bytes = Box<dyn Read + Send>;

/// The first bytes of files that people take for text, and what to do about each.
const NOT_TEXT: &[(&[u8], &str)] = &[
    (b"PK\x03\x04", "a zip archive or a workbook; unpack it, or save the sheet as CSV"),
    (b"\xd0\xcf\x11\xe0", "an Office document; save it as CSV or text"),
    (b"\x1f\x8b", "gzip inside gzip; unpack it once"),
    (b"\x28\xb5\x2f\xfd", "packed with zstd; unpack it first"),
    (b"BZh9", "packed with bzip2; unpack it first"),
    (b"PAR1", "a Parquet table; export it as CSV or JSON Lines"),
    (b"\x93NUM", "a NumPy array; save its tolist() as JSON"),
    (b"%PDF", "a PDF document"),
    (b"\x89PNG", "a picture"),
    (b"\xff\xd8\xff", "a picture"),
    (b"GIF8", "a picture"),
    (b"\xff\xfe\0\0", "UTF-32; save it as UTF-8"),
];

/// A window on the text. A parser looks ahead in it, and passes what it has used.
pub struct Source {
    /// `None` after the end.
    bytes: Option<Bytes>,
    /// Room for one read, which starts with `held` bytes of a character that the last one split.
    chunk: Vec<u8>,
    held: usize,
    after_return: bool,
    /// The window is `text[start..]`, and its whole lines end at `whole`.
    text: String,
    start: usize,
    whole: usize,
    /// The bytes read since the last record.
    pub unclaimed: usize,
    /// The line on which the window starts.
    pub line: u64,
}

impl Source {
    pub fn open(bytes: Bytes) -> Result<Self, ReadError> {
        let mut bytes = decompress(bytes).map_err(ReadError::of_all)?;
        let mut head = Vec::new();
        bytes.by_ref().take(4).read_to_end(&mut head).map_err(ReadError::of_all)?;
        if let Some((_, what)) = NOT_TEXT.iter().find(|(magic, _)| head.starts_with(magic)) {
            let cause = format!("this is a binary file, not text: it is {what}");
            return Err(ReadError::of_all(cause));
        }
        let unmarked = match head[..] {
            [1..=255, 0, 1..=255, 0] => Some(UTF_16LE),
            [0, 1..=255, 0, 1..=255] => Some(UTF_16BE),
            _ => None,
        };
        // A terminal that has reported its end would wait again.
        let rest = bytes.take(if head.len() < 4 { 0 } else { u64::MAX });
        let mut decoder = DecodeReaderBytesBuilder::new();
        let decoder = decoder.encoding(unmarked).utf8_passthru(true).strip_bom(true);
        Ok(Self {
            bytes: Some(Box::new(decoder.build(Cursor::new(head).chain(rest)))),
            chunk: vec![0; 1 << 10],
            held: 0,
            after_return: false,
            text: String::new(),
            start: 0,
            whole: 0,
            unclaimed: 0,
            line: 1,
        })
    }

    /// The unread text that is at hand.
    pub fn window(&self) -> &str {
        &self.text[self.start..]
    }

    /// The whole lines of the window.
    pub fn lines(&self) -> &str {
        &self.text[self.start..self.whole.max(self.start)]
    }

    pub fn pass(&mut self, bytes: usize) {
        self.line += memchr_iter(b'\n', &self.window().as_bytes()[..bytes]).count() as u64;
        self.start += bytes;
    }

    /// Brings the line that starts at `from` into the window, and gives the place of its `\n`.
    pub fn line_end(&mut self, from: usize) -> Result<Option<usize>, ReadError> {
        while self.lines().len() <= from && self.window().len() - from <= limits::LINE_LENGTH {
            if !self.fill()? {
                return Ok(None);
            }
        }
        let length = memchr(b'\n', &self.window().as_bytes()[from..]);
        let length = length.filter(|&length| length <= limits::LINE_LENGTH).ok_or_else(|| {
            let limit = limits::LINE_LENGTH >> 20;
            ReadError::at(
                self.line,
                format!("a line is over the limit on line length, {limit} MiB"),
            )
        })?;
        Ok(Some(from + length))
    }

    /// Widens the window for a parser that then starts over: so much that its work stays linear.
    pub fn widen(&mut self) -> Result<bool, ReadError> {
        let length = self.window().len();
        let goal = if length < 1 << 16 { 0 } else { (2 * length).min(limits::RECORD_SIZE) };
        while self.fill()? && self.window().len() < goal {}
        Ok(self.window().len() > length || self.bytes.is_some())
    }

    /// Reads once, unless the input has ended.
    pub fn fill(&mut self) -> Result<bool, ReadError> {
        let Some(bytes) = &mut self.bytes else { return Ok(false) };
        if self.unclaimed > limits::RECORD_SIZE {
            return Err(ReadError::at(self.line, limits::record_too_large()));
        }
        let count = match bytes.read(&mut self.chunk[self.held..]) {
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => return Ok(true),
            read => read.map_err(|cause| ReadError::new("", Some(self.line), cause))?,
        };
        self.text.drain(..self.start);
        (self.whole, self.start) = (self.whole.saturating_sub(self.start), 0);
        self.unclaimed += count;
        let (chunk, known) = (std::mem::take(&mut self.chunk), self.text.len());
        let mut fresh = &chunk[..self.held + count];
        while let Err(error) = str::from_utf8(fresh).map(|text| self.append(text)) {
            let (valid, rest) = fresh.split_at(error.valid_up_to());
            self.append(&String::from_utf8_lossy(valid));
            fresh = rest;
            // Bytes that are not UTF-8 are those of Western Windows.
            let Some(length) = error.error_len().or((count == 0).then_some(1)) else { break };
            self.append(&WINDOWS_1252.decode_without_bom_handling(&rest[..length]).0);
            fresh = &rest[length..];
        }
        let end = self.held + count;
        self.held = if fresh.len() < 4 && str::from_utf8(fresh).is_err() { fresh.len() } else { 0 };
        self.chunk = chunk;
        self.chunk.copy_within(end - self.held..end, 0);
        // Most inputs are small, so the reads grow.
        self.chunk.resize(self.chunk.len().max(4 * end).min(1 << 17), 0);
        if count == 0 {
            self.bytes = None;
            self.text.extend((self.whole < self.text.len()).then_some('\n'));
        }
        self.whole = self.text[known..].rfind('\n').map_or(self.whole, |at| known + at + 1);
        let is_control = |byte: &u8| matches!(byte, 0..=8 | 14..=25 | 28..=31);
        let start = self.text.bytes().take(if self.line == 1 { 256 } else { 0 });
        if start.filter(is_control).count() > 8 {
            return Err(ReadError::of_all("this is a binary file, not text"));
        }
        Ok(self.text.len() > known || count > 0)
    }

    /// Adds text with `\r\n` and `\r` turned into `\n`.
    fn append(&mut self, mut text: &str) {
        while !text.is_empty() {
            if std::mem::take(&mut self.after_return) {
                text = text.strip_prefix('\n').unwrap_or(text);
            }
            let Some(end) = memchr(b'\r', text.as_bytes()) else { return self.text.push_str(text) };
            self.text.extend([&text[..end], "\n"]);
            (text, self.after_return) = (&text[end + 1..], true);
        }
    }
}
