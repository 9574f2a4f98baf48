//! Bytes to text, in which every line ends with `\n`, the last one included.

use std::io::{self, Cursor, Read};

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr, memchr_iter};

use super::decompress;

/// The most bytes in a line.
const LINE_LENGTH: usize = 16 << 20;
/// The most bytes in a record, counted with whatever was skipped on the way to it.
const RECORD_SIZE: usize = 32 << 20;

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

/// A window on a text. A parser looks ahead in it, and passes what it has used.
#[derive(Default)]
pub struct Text {
    /// `None` after the end.
    bytes: Option<Box<dyn Read + Send>>,
    /// Room for one read, which starts with `held` bytes that may be a part of a character.
    chunk: Vec<u8>,
    held: usize,
    after_return: bool,
    /// The window is `text[start..]`, and its whole lines end at `whole`.
    text: String,
    start: usize,
    whole: usize,
    /// The bytes read since the last record. A parser sets it to 0.
    pub unclaimed: usize,
    /// The line on which the window starts.
    pub line: u64,
}

impl Text {
    pub fn open(bytes: Box<dyn Read + Send>) -> io::Result<Self> {
        let (mut bytes, mut head) = (decompress(bytes)?, Vec::new());
        bytes.by_ref().take(4).read_to_end(&mut head)?;
        if let Some((_, what)) = NOT_TEXT.iter().find(|(magic, _)| head.starts_with(magic)) {
            return Err(io::Error::other(format!("this is a binary file, not text: it is {what}")));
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
        let bytes = Box::new(decoder.build(Cursor::new(head).chain(rest)));
        Ok(Self { bytes: Some(bytes), chunk: vec![0; 1 << 12], line: 1, ..Self::default() })
    }

    /// The unread text that is at hand.
    #[inline]
    pub fn window(&self) -> &str {
        &self.text[self.start..]
    }

    /// The whole lines of the window.
    #[inline]
    pub fn lines(&self) -> &str {
        &self.text[self.start..self.whole.max(self.start)]
    }

    pub fn pass(&mut self, bytes: usize) {
        self.line += memchr_iter(b'\n', &self.window().as_bytes()[..bytes]).count() as u64;
        self.start += bytes;
    }

    /// Brings the line that starts at `from` into the window, and gives the place of its `\n`.
    pub fn line_end(&mut self, from: usize) -> io::Result<Option<usize>> {
        while self.lines().len() <= from && self.window().len() - from <= LINE_LENGTH {
            if !self.fill()? {
                return Ok(None);
            }
        }
        match memchr(b'\n', &self.window().as_bytes()[from..]) {
            Some(length @ ..=LINE_LENGTH) => Ok(Some(from + length)),
            _ => Err(over("a line is over the limit on line length", LINE_LENGTH)),
        }
    }

    /// Widens the window for a parser that then starts over: so much that its work stays linear.
    pub fn widen(&mut self) -> io::Result<bool> {
        let length = self.window().len();
        let goal = if length < 1 << 16 { 0 } else { (2 * length).min(RECORD_SIZE) };
        while self.fill()? && self.window().len() < goal {}
        Ok(self.window().len() > length || self.bytes.is_some())
    }

    /// Reads once, unless the input has ended.
    pub fn fill(&mut self) -> io::Result<bool> {
        let Some(bytes) = &mut self.bytes else { return Ok(false) };
        if self.unclaimed > RECORD_SIZE {
            return Err(over(
                "no record ends within the limit on unpacked record size",
                RECORD_SIZE,
            ));
        }
        let count = match bytes.read(&mut self.chunk[self.held..]) {
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => return Ok(true),
            read => read?,
        };
        self.text.drain(..self.start);
        (self.whole, self.start) = (self.whole.saturating_sub(self.start), 0);
        self.unclaimed += count;
        let (mut chunk, known, end) =
            (std::mem::take(&mut self.chunk), self.text.len(), self.held + count);
        self.held =
            chunk[..end].iter().rev().take_while(|byte| count > 0 && !byte.is_ascii()).count();
        match str::from_utf8(&chunk[..end - self.held]) {
            Ok(text) => self.append(text),
            // What is not UTF-8 is the code page of Western Windows.
            Err(_) => chunk[..end - self.held].utf8_chunks().for_each(|part| {
                self.append(part.valid());
                self.append(&WINDOWS_1252.decode_without_bom_handling(part.invalid()).0);
            }),
        }
        chunk.copy_within(end - self.held..end, 0);
        // Most inputs are small, so the reads grow.
        chunk.resize(chunk.len().max((4 * count).min(1 << 16) + self.held + 1), 0);
        self.chunk = chunk;
        if count == 0 {
            self.bytes = None;
            self.text.extend((!self.text.is_empty() && !self.text.ends_with('\n')).then_some('\n'));
        }
        self.whole = self.text[known..].rfind('\n').map_or(self.whole, |at| known + at + 1);
        let start = self.text.bytes().take(if self.line == 1 { 256 } else { 0 });
        if start.filter(|byte| matches!(byte, 0..=8 | 14..=25 | 28..=31)).count() > 8 {
            return Err(io::Error::other("this is a binary file, not text"));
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

fn over(what: &str, limit: usize) -> io::Error {
    io::Error::other(format!("{what}, {} MiB", limit >> 20))
}
