//! A file of rows besides the output. It appears whole or not at all.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::cli::output::formats;
use crate::cli::rewriter::{format_of, unwritable};
use crate::cli::status::Failure;
use cluesat::format::{Record, RecordWriter};
use cluesat::store::{AtomicFile, Compression, Compressor, FileError};

pub struct RowFile {
    pub path: PathBuf,
    pub rows: u64,
    like: Record,
    writer: RecordWriter<Vec<u8>>,
    file: Compressor<AtomicFile>,
}

impl RowFile {
    /// A file in the format of a record.
    pub fn create(path: &Path, like: &Record) -> Result<Self, Failure> {
        formats::check_name(path, format_of(like))?;
        let file = Compression::of_path(path).compress(AtomicFile::create(path)?);
        let (file, writer) = (file.map_err(FileError::at(path))?, RecordWriter::new(Vec::new()));
        Ok(Self { path: path.to_owned(), rows: 0, like: like.clone(), writer, file })
    }

    pub fn write(&mut self, record: &Record, added: &[(&str, Value)]) -> Result<(), Failure> {
        self.rows += 1;
        self.writer.write(record, added).map_err(|cause| unwritable(record, &cause))?;
        self.file.write_all(self.writer.get_mut()).map_err(FileError::at(&self.path))?;
        self.writer.get_mut().clear();
        Ok(())
    }

    /// The file with all its bytes written, which only lacks its name.
    pub fn finish(self) -> Result<AtomicFile, FileError> {
        let Self { path, like, writer, mut file, .. } = self;
        let written = writer.finish_like(&like).and_then(|rest| file.write_all(&rest));
        let mut file = written.and_then(|()| file.finish()).map_err(FileError::at(&path))?;
        file.flush().map_err(FileError::at(&path))?;
        Ok(file)
    }
}
