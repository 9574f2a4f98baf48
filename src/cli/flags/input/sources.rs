//! Opens each INPUT in turn: a file, standard input, or the puzzle itself.

use std::ffi::OsString;
use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use cluesat::format::{ReadError, ReadOptions, Reader, Record};
use cluesat::jobs::Source;
use cluesat::store::Stream;

/// The records of several sources, one after another.
pub struct Input {
    sources: std::iter::Enumerate<std::vec::IntoIter<OsString>>,
    options: ReadOptions,
    reader: Option<Reader>,
    source_name: Arc<str>,
    is_cut_short: bool,
}

impl Input {
    /// The records of each source in turn, or of standard input if there is none.
    pub fn new(sources: Vec<OsString>, options: ReadOptions) -> Self {
        let sources = if sources.is_empty() { vec!["-".into()] } else { sources };
        Self {
            sources: sources.into_iter().enumerate(),
            options,
            reader: None,
            source_name: "".into(),
            is_cut_short: false,
        }
    }

    fn open_source(&mut self, index: usize, source: OsString) -> Result<Reader, ReadError> {
        let text = source.to_string_lossy().into_owned();
        if text == "-" {
            self.source_name = "standard input".into();
            return Ok(Reader::new(Stream::stdin(), &self.source_name, &self.options));
        }
        if !Path::new(&source).exists() && looks_like_a_puzzle(&text) {
            self.source_name = format!("argument {}", index + 1).into();
            return Ok(Reader::new(Cursor::new(text), &self.source_name, &self.options));
        }
        self.source_name = text.as_str().into();
        let file = Stream::open(source.as_ref())
            .map_err(|error| ReadError::new(&text, None, error.cause))?;
        Ok(Reader::new(file, &self.source_name, &self.options))
    }
}

/// Tells a mistyped puzzle from a mistyped file name, so that each gets the right message.
fn looks_like_a_puzzle(text: &str) -> bool {
    let is_solo_id = text.starts_with(|c: char| c.is_ascii_digit()) && text.contains(':');
    let is_link = text.contains("://") || text.contains("?load=") || text.starts_with("N4I");
    let is_link = is_link || (text.starts_with('.') && text.contains('~') && !text.contains('/'));
    if is_solo_id || is_link || text.starts_with(['{', '[', '<']) || text.contains('\n') {
        return true;
    }
    let is_word = |text: &str| text.bytes().any(|byte| byte.is_ascii_lowercase() && byte != b'x');
    let has_extension =
        text.rsplit_once('.').is_some_and(|(_, last)| last.len() <= 10 && is_word(last));
    if text.contains(['/', '\\']) && is_word(text) {
        return false;
    }
    let cells = text.chars().filter(|symbol| !symbol.is_lowercase() || *symbol == 'x').count();
    text.len() >= 81
        || text.matches('.').count() > 5
        || (text.len() >= 12 && cells * 4 >= text.len() * 3 && !has_extension)
}

impl Iterator for Input {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(item) = self.reader.as_mut().and_then(Reader::next) {
                return Some(item);
            }
            self.is_cut_short |= self.reader.take().is_some_and(|reader| reader.is_cut_short());
            let (index, source) = self.sources.next()?;
            match self.open_source(index, source) {
                Ok(reader) => self.reader = Some(reader),
                Err(error) => {
                    self.is_cut_short = true;
                    return Some(Err(error));
                }
            }
        }
    }
}

impl Source for Input {
    fn is_cut_short(&self) -> bool {
        self.is_cut_short
    }

    fn source_name(&self) -> Arc<str> {
        self.source_name.clone()
    }

    fn next_if_ready(&mut self) -> Option<Result<Record, ReadError>> {
        self.reader.as_mut().filter(|reader| reader.has_buffered())?.next()
    }
}
