//! The files of a certificate: finding them inside the folder, and checking a refutation.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;

use super::super::drat::write_drat;
use super::super::formula::Sought;
use super::super::lrat::{LratError, check_lrat};
use super::super::manifest::Refutation;
use super::{ProofSize, VerifyError};
use crate::cnf::Formula;
use crate::encode::EncodeOptions;
use crate::model::Budget;

pub(super) struct Evidence<'a> {
    pub root: &'a Path,
    /// How the formulas of puzzles are encoded.
    pub options: &'a EncodeOptions,
    pub budget: &'a Budget,
}

impl Evidence<'_> {
    /// Checks that what is sought does not exist.
    pub fn refutes(&self, sought: &Sought, files: &Refutation) -> Result<ProofSize, VerifyError> {
        self.budget.check()?;
        // Comparing first means that no formula is held in memory unless a file is as large.
        self.compare(&files.cnf, "the claim's formula", |out| sought.write_dimacs(out))?;
        let mut formula = Formula::default();
        let variables = sought.emit(&mut formula);
        formula.declare_variables(variables);

        let proof = open(self.root, &files.lrat)?;
        let proof_bytes = proof.get_ref().metadata().map_or(0, |metadata| metadata.len());
        let lemmas = check_lrat(&formula, proof, self.budget).map_err(|error| match error {
            LratError::Stopped => VerifyError::Stopped,
            error => VerifyError::at(&files.lrat, error),
        })?;
        if let Some(drat) = &files.drat {
            let proof = open(self.root, &files.lrat)?;
            self.compare(drat, "the LRAT proof's DRAT form", |out| write_drat(proof, out))?;
        }
        Ok(ProofSize { refutations: 1, lemmas, proof_bytes })
    }

    /// Checks that a file holds exactly what `write` writes.
    fn compare(
        &self,
        name: &str,
        expected: &str,
        write: impl FnOnce(&mut Comparison) -> io::Result<()>,
    ) -> Result<(), VerifyError> {
        let mut comparison = Comparison { file: open(self.root, name)?, line: 1, expected };
        let outcome = write(&mut comparison).and_then(|()| comparison.finish());
        outcome.map_err(|cause| VerifyError::at(name, format!("line {}: {cause}", comparison.line)))
    }
}

/// Opens an ordinary file that lies inside `root`, by a path with no link in it.
pub(super) fn open(root: &Path, name: &str) -> Result<BufReader<File>, VerifyError> {
    let is_plain = |part: &str| {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"._-".contains(&byte);
        !part.is_empty() && !part.starts_with('.') && part.bytes().all(is_allowed)
    };
    let open = || {
        if !name.split('/').all(is_plain) {
            return Err(io::Error::other("this is not a plain path inside the folder"));
        }
        let mut path = root.to_owned();
        for part in name.split('/') {
            path.push(part);
            if fs::symlink_metadata(&path)?.is_symlink() {
                return Err(io::Error::other("the path has a link, which could leave the folder"));
            }
        }
        // Opening a pipe would wait for ever.
        if !fs::metadata(&path)?.is_file() {
            return Err(io::Error::other("this is not an ordinary file"));
        }
        File::open(path)
    };
    let file = open().map_err(|cause| VerifyError::at(format_args!("{name:.200}"), cause))?;
    Ok(BufReader::with_capacity(1 << 16, file))
}

/// A writer that fails at the first byte that is not the file's next.
struct Comparison<'a> {
    file: BufReader<File>,
    line: usize,
    expected: &'a str,
}

impl Comparison<'_> {
    fn finish(&mut self) -> io::Result<()> {
        match self.file.fill_buf()? {
            [] => Ok(()),
            _ => Err(io::Error::other(format!("the file goes on after {}", self.expected))),
        }
    }
}

impl Write for Comparison<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let stored = self.file.fill_buf()?;
        let same = stored.iter().zip(bytes).take_while(|(a, b)| a == b).count();
        if same == 0 && !bytes.is_empty() {
            return Err(io::Error::other(format!("the file differs from {}", self.expected)));
        }
        self.line += memchr::memchr_iter(b'\n', &bytes[..same]).count();
        self.file.consume(same);
        Ok(same)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
