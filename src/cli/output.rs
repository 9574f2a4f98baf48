//! Standard output, or the file of `-o`.

use std::io::{self, Stdout, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use super::page::{Page, Style};
use super::signals;
use super::status::{Failure, Outcome, Status, note};
use cluesat::format::{header_line, needs_header};
use cluesat::store::{AtomicFile, FileError};

static HAS_PRINTED_ERROR: AtomicBool = AtomicBool::new(false);

/// What an exit that cannot wait for the command must not rank below.
pub fn worst_printed() -> Status {
    if HAS_PRINTED_ERROR.load(Ordering::Relaxed) { Status::Error } else { Status::Done }
}

enum Target {
    Stdout(Stdout),
    File(AtomicFile),
}

/// Where results go. A file gets its name only from [`Self::finish`].
pub struct Output {
    target: Target,
    json: bool,
    /// The style that the last header line announced.
    announced: Option<Style>,
    status: Status,
    /// Whether nothing but errors has been written.
    is_empty: bool,
    /// Whether the file is also being read, so that whatever goes unanswered would be lost.
    pub replaces_input: bool,
}

impl Output {
    pub fn open(path: Option<&Path>, json: bool) -> Result<Self, Failure> {
        let target = match path {
            Some(path) => Target::File(AtomicFile::create(path)?),
            None => Target::Stdout(io::stdout()),
        };
        Ok(Self {
            target,
            json,
            announced: None,
            status: Status::Done,
            is_empty: true,
            replaces_input: false,
        })
    }

    /// An empty page for this output.
    pub fn page(&self) -> Page {
        Page::new(self.json)
    }

    /// Prints a page, with a header line wherever its boards need one.
    pub fn print(&mut self, page: Page) -> Result<(), Failure> {
        self.status = self.status.max(page.status);
        HAS_PRINTED_ERROR.fetch_or(page.status == Status::Error, Ordering::Relaxed);
        let stays_empty = self.is_empty && page.text.len() == page.error_bytes;
        let written = self.write_text(&page);
        self.is_empty |= stays_empty;
        page.notes.iter().for_each(note);
        written.map_err(|cause| self.failure(cause))
    }

    /// Prints a page that `fill` makes.
    pub fn print_with(&mut self, fill: impl FnOnce(&mut Page)) -> Result<(), Failure> {
        let mut page = self.page();
        fill(&mut page);
        self.print(page)
    }

    /// The failure that a write through [`Write`] stands for.
    pub fn failure(&self, cause: io::Error) -> Failure {
        let path = match &self.target {
            Target::Stdout(_) => Path::new("standard output"),
            Target::File(file) => file.path(),
        };
        FileError::at(path)(cause).into()
    }

    /// Completes the output, and gives the worst outcome among its pages.
    pub fn finish(mut self) -> Outcome {
        self.flush().map_err(|cause| self.failure(cause))?;
        if self.replaces_input && self.status >= Status::Stopped {
            note(
                "the output file is also the input, and not all of it was answered, so it is left as it was",
            );
            return Ok(self.status);
        }
        // Neither an interrupted run nor one that had only errors may replace a good file.
        let is_void =
            signals::exit_code().is_some() || (self.is_empty && self.status == Status::Error);
        if let (Target::File(file), false) = (self.target, is_void) {
            file.commit()?;
        }
        Ok(self.status)
    }

    fn write_text(&mut self, page: &Page) -> io::Result<()> {
        let mut written = 0;
        for (offset, style) in &page.styles {
            let Style { rules, pencilmarks } = style;
            let is_news = match &self.announced {
                Some(announced) => announced != style,
                None => needs_header(rules, *pencilmarks),
            };
            if is_news {
                self.write_all(&page.text[written..*offset])?;
                writeln!(self, "{}", header_line(rules, *pencilmarks))?;
                (written, self.announced) = (*offset, Some(style.clone()));
            }
        }
        self.write_all(&page.text[written..])
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.is_empty &= bytes.is_empty();
        match &mut self.target {
            Target::Stdout(stdout) => stdout.write(bytes),
            Target::File(file) => file.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match &mut self.target {
            Target::Stdout(stdout) => stdout.flush(),
            Target::File(file) => file.flush(),
        }
    }
}
