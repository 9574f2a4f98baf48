//! Standard output, or the file of `-o`.

mod file;
pub mod formats;
pub mod guard;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use super::page::{Page, Style};
use super::status::{Failure, Outcome, Status, note};
use cluesat::format::{header_line, needs_header};
use cluesat::store::{Compression, FileError, abandon_unfinished_files};

static HAS_PRINTED_ERROR: AtomicBool = AtomicBool::new(false);

/// What the exit code must not rank below.
pub fn worst_printed() -> Status {
    if HAS_PRINTED_ERROR.load(Ordering::Relaxed) { Status::Error } else { Status::Done }
}

/// Names the file of `-o` for how the run has ended.
pub fn conclude(is_whole: bool) -> Result<(), Failure> {
    match file::conclude(is_whole) {
        Err(error) if error.cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        concluded => Ok(concluded?),
    }
}

/// Ends the process without waiting for the command, and keeps what that has answered.
pub fn exit_now(code: u8) -> ! {
    file::rescue();
    abandon_unfinished_files();
    std::process::exit(code.into())
}

/// Where results go.
pub struct Output {
    /// None for standard output.
    path: Option<PathBuf>,
    format: &'static str,
    /// Whether the run makes something else too, so that it must outlast its reader.
    has_other_products: bool,
    is_closed: bool,
    /// The style that the last header line announced.
    announced: Option<Style>,
    /// The symbols in the last plain board, or 0.
    last_length: usize,
    status: Status,
}

impl Output {
    pub fn stdout(format: &'static str, has_other_products: bool) -> Self {
        let status = Status::Done;
        Self {
            path: None,
            format,
            has_other_products,
            is_closed: false,
            announced: None,
            last_length: 0,
            status,
        }
    }

    /// The same output, to a file that is compressed as its name says.
    pub fn redirected(self, path: &Path) -> Result<Self, Failure> {
        formats::check_name(path, self.format)?;
        file::open(path, Compression::of_path(path))?;
        Ok(Self { path: Some(path.to_owned()), ..self })
    }

    /// An empty page for this output.
    pub fn page(&self) -> Page {
        Page::new(self.format == formats::JSON)
    }

    /// Prints a page, with a header line wherever its boards need one.
    pub fn print(&mut self, page: Page) -> Result<(), Failure> {
        self.status = self.status.max(page.status);
        HAS_PRINTED_ERROR.fetch_or(page.status == Status::Error, Ordering::Relaxed);
        let written = self.write_text(&page);
        if page.text.len() > page.error_bytes {
            self.note_results();
        }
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
        if cause.kind() == io::ErrorKind::BrokenPipe {
            return Failure::ClosedPipe;
        }
        FileError::at(self.path.as_deref().unwrap_or(Path::new("standard output")))(cause).into()
    }

    /// Completes the output, and gives the worst outcome among its pages.
    pub fn finish(mut self) -> Outcome {
        self.flush().map_err(|cause| self.failure(cause))?;
        Ok(self.status)
    }

    fn note_results(&self) {
        if let Some(path) = self.path.as_ref().filter(|_| formats::is_useful_in_part(self.format)) {
            file::mark_worth_keeping(path);
        }
    }

    /// Does a write, unless the reader has gone and the run goes on without it.
    fn unless_closed(&mut self, write: impl FnOnce(&Self) -> io::Result<()>) -> io::Result<()> {
        if self.is_closed {
            return Ok(());
        }
        match write(self) {
            Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe && self.has_other_products => {
                note("the output was closed; the run goes on, to finish its files");
                self.is_closed = true;
                Ok(())
            }
            written => written,
        }
    }

    fn write_text(&mut self, page: &Page) -> io::Result<()> {
        let mut written = 0;
        for (offset, style) in &page.styles {
            let Style { rules, pencilmarks } = style;
            let is_news = match &self.announced {
                Some(announced) => announced != style,
                None => needs_header(rules, *pencilmarks),
            };
            // A shorter line could pass for one that was cut. A 4×4 puzzle does only if it has few clues.
            let length = rules.size().pow(2 + u32::from(*pencilmarks));
            let last = std::mem::replace(&mut self.last_length, length);
            let is_evident = !page.has_bare_lines && (last == 16 || length == 16);
            let is_news = is_news || (last != 0 && last != length && !is_evident);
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
        self.unless_closed(|output| match output.path {
            Some(_) => file::write(bytes),
            None => io::stdout().write_all(bytes),
        })?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.unless_closed(|_| io::stdout().flush())
    }
}
