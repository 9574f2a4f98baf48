//! The DRAT form of an LRAT proof, for checkers that find their own hints.

use std::io::{self, BufRead, Write};

use rustc_hash::FxHashMap;

use super::lrat::{LratLine, LratReader};

/// Writes each lemma without its hints, and each deletion of a lemma by its literals.
pub(super) fn write_drat(lrat: impl BufRead, mut out: impl Write) -> io::Result<()> {
    let (mut reader, mut lines) = (LratReader::new(lrat), FxHashMap::default());
    let mut number = itoa::Buffer::new();
    while let Some(step) = reader.next_line().map_err(io::Error::other)? {
        match step {
            LratLine::Add { id, clause, .. } => {
                let mut line = Vec::new();
                for lit in clause {
                    line.extend(number.format(lit.to_dimacs()).bytes().chain(*b" "));
                }
                line.extend(b"0\n");
                out.write_all(&line)?;
                // Checkers disagree on what deleting a unit means, and keeping one is always safe.
                if clause.len() > 1 {
                    lines.insert(id, line);
                }
            }
            LratLine::Delete(ids) => {
                for line in ids.iter().filter_map(|id| lines.remove(id)) {
                    out.write_all(b"d ")?;
                    out.write_all(&line)?;
                }
            }
        }
    }
    Ok(())
}
