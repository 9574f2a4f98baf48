//! Bounds on what is held of a formula or an answer, so that no file can fill the memory.

use std::io::{BufRead, Read};

use super::Lit;

/// Leaves room for a model of the largest board on one line, as MiniSat writes it.
const MAX_LENGTH: u64 = 256 << 20;
/// Several times the variables of the largest board.
const MAX_LITERALS: usize = 1 << 25;
/// The memory for all the models of an answer, in bytes.
const MAX_MODELS_SIZE: usize = 512 << 20;

/// Replaces `line` with the next line and its end, and tells whether there was one.
pub(super) fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> Result<bool, String> {
    line.clear();
    let read = input.take(MAX_LENGTH).read_until(b'\n', line).map_err(|cause| cause.to_string())?;
    if read as u64 == MAX_LENGTH && !line.ends_with(b"\n") {
        return Err(format!("the line is over the limit on line length, {} MiB", MAX_LENGTH >> 20));
    }
    Ok(read > 0)
}

/// Adds a literal to a clause or a model.
pub(super) fn push_literal(lits: &mut Vec<Lit>, lit: Lit) -> Result<(), String> {
    if lits.len() >= MAX_LITERALS {
        return Err(format!("no 0 comes within the limit on literals in a row, {MAX_LITERALS}"));
    }
    lits.push(lit);
    Ok(())
}

/// Adds to `size` what the model of these literals takes.
pub(super) fn reserve_model(size: &mut usize, lits: &[Lit]) -> Result<(), String> {
    const OVERHEAD: usize = 64;
    *size += OVERHEAD + lits.iter().map(|lit| lit.variable() as usize).max().unwrap_or(0);
    if *size > MAX_MODELS_SIZE {
        return Err(format!(
            "the models are over the limit on their size, {} MiB",
            MAX_MODELS_SIZE >> 20
        ));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::io::{BufReader, repeat};

    use super::*;
    use crate::cnf::{Answer, Formula};

    #[test]
    fn a_clause_that_never_ends_is_refused() {
        let mut lits = vec![Lit::positive(1); MAX_LITERALS - 1];
        assert_eq!(push_literal(&mut lits, Lit::positive(1)), Ok(()));
        assert!(push_literal(&mut lits, Lit::positive(1)).unwrap_err().contains("limit"));
    }

    #[test]
    fn models_that_would_fill_the_memory_are_refused() {
        let error = Answer::read("v 1 0\nv 2000000000 0".as_bytes(), 2_000_000_000).unwrap_err();
        assert!(error.to_string().starts_with("line 2: the models are over the limit"));
    }

    #[test]
    fn a_line_that_never_ends_is_refused() {
        let endless = || BufReader::new(repeat(b'1'));
        let in_formula = Formula::read_dimacs(endless()).unwrap_err().to_string();
        let in_answer = Answer::read(endless(), 1).unwrap_err().to_string();
        for message in [in_formula, in_answer] {
            assert_eq!(message, "line 1: the line is over the limit on line length, 256 MiB");
        }
    }
}
