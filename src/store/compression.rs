//! gzip and xz. A name picks the one to write, and the first bytes the one to read.

use std::io::{self, BufReader, Cursor, Read, Write};
use std::path::Path;

use flate2::read::MultiGzDecoder;
use flate2::write::GzEncoder;
use lzma_rust2::{XzOptions, XzReader, XzWriter};

/// Formulas are so regular that slower presets gain little.
const XZ_PRESET: u32 = 1;
/// Eight times what `xz -9` needs. A damaged header could otherwise ask for 4 GiB.
const XZ_MEMORY_KIB: u32 = 1 << 19;

/// How a file is compressed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Compression {
    /// Not at all.
    #[default]
    None,
    /// As `.gz`.
    Gzip,
    /// As `.xz`.
    Xz,
}

impl Compression {
    /// The compression that a name's last extension asks for.
    pub fn of_path(path: &Path) -> Self {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("gz") => Self::Gzip,
            Some("xz") => Self::Xz,
            _ => Self::None,
        }
    }

    /// What is added to a name: nothing, `.gz` or `.xz`.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::None => "",
            Self::Gzip => ".gz",
            Self::Xz => ".xz",
        }
    }

    /// A writer that compresses into `out`.
    pub fn compress<W: Write>(self, out: W) -> io::Result<Compressor<W>> {
        Ok(Compressor(match self {
            Self::None => Codec::None(out),
            Self::Gzip => Codec::Gzip(Box::new(GzEncoder::new(out, flate2::Compression::fast()))),
            Self::Xz => Codec::Xz(Box::new(XzWriter::new(out, XzOptions::with_preset(XZ_PRESET))?)),
        }))
    }
}

/// A writer that compresses. Its output is whole only after [`Self::finish`].
pub struct Compressor<W: Write>(Codec<W>);

enum Codec<W: Write> {
    None(W),
    Gzip(Box<GzEncoder<W>>),
    Xz(Box<XzWriter<W>>),
}

impl<W: Write> Compressor<W> {
    /// Ends the compressed data, and gives back the writer.
    pub fn finish(self) -> io::Result<W> {
        match self.0 {
            Codec::None(out) => Ok(out),
            Codec::Gzip(encoder) => encoder.finish(),
            Codec::Xz(encoder) => encoder.finish(),
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match &mut self.0 {
            Codec::None(out) => out,
            Codec::Gzip(encoder) => encoder,
            Codec::Xz(encoder) => encoder,
        }
    }
}

impl<W: Write> Write for Compressor<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

/// The content of `source`, unpacked if it starts as gzip or xz does. It waits for the first two bytes.
pub fn decompress<'a>(mut source: impl Read + Send + 'a) -> io::Result<Box<dyn Read + Send + 'a>> {
    let mut head = Vec::new();
    if source.by_ref().take(2).read_to_end(&mut head)? < 2 {
        // A terminal that has reported its end would wait again.
        return Ok(Box::new(Cursor::new(head)));
    }
    let magic = [head[0], head[1]];
    let whole = Cursor::new(head).chain(source);
    Ok(match &magic {
        b"\x1f\x8b" => Box::new(Decoder("gzip", MultiGzDecoder::new(whole))),
        b"\xfd7" => Box::new(Decoder(
            "xz",
            XzReader::new_mem_limit(BufReader::new(whole), true, XZ_MEMORY_KIB),
        )),
        _ => Box::new(whole),
    })
}

/// A decoder whose errors name its format.
struct Decoder<R>(&'static str, R);

impl<R: Read> Read for Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // The xz reader would take the empty read for the end of a block.
        if buffer.is_empty() {
            return Ok(0);
        }
        self.1.read(buffer).map_err(|cause| {
            let message = format!("the {} data is damaged or cut off: {cause}", self.0);
            io::Error::new(cause.kind(), message)
        })
    }
}
