//! Lines of bounded length, so that a file with no line end cannot fill the memory.

use std::io::{BufRead, Read};

/// Leaves room for a model of the largest board on one line, as MiniSat writes it.
const MAX_LENGTH: u64 = 256 << 20;

/// Replaces `line` with the next line and its end, and tells whether there was one.
pub(super) fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> Result<bool, String> {
    line.clear();
    let read = input.take(MAX_LENGTH).read_until(b'\n', line).map_err(|cause| cause.to_string())?;
    if read as u64 == MAX_LENGTH && !line.ends_with(b"\n") {
        return Err(format!("the line is over the limit on line length, {} MiB", MAX_LENGTH >> 20));
    }
    Ok(read > 0)
}

#[cfg(test)]
mod tests {
    use std::io::{BufReader, repeat};

    use crate::cnf::{Answer, Formula};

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
