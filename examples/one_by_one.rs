//! Counts each puzzle's solutions to two, with one call of `Engine::check` a puzzle.
//!
//! `cargo run --release --example one_by_one -- puzzles.txt`
//!
//! This is the driver of the benchmark for single questions. For a file, `check_batch` is faster.

use std::error::Error;
use std::io::{BufWriter, Write};

use cluesat::engine::{EngineOptions, Verdict};
use cluesat::model::{Budget, Puzzle, Rules};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("give a file with a 9×9 puzzle on each line")?;
    let rules = Rules::classic(9)?;
    let mut engine = EngineOptions::default().build(&Budget::unlimited())?;
    let mut out = BufWriter::new(std::io::stdout().lock());
    for line in std::fs::read_to_string(path)?.lines() {
        let value = |symbol: u8| if symbol == b'.' { 0 } else { symbol.wrapping_sub(b'0') };
        let puzzle = Puzzle::from_givens(&rules, line.bytes().map(value).collect::<Vec<_>>())?;
        out.write_all(match engine.check(&puzzle)? {
            Verdict::None => b"0\n",
            Verdict::Unique(_) => b"1\n",
            Verdict::Multiple(..) => b"2\n",
        })?;
    }
    Ok(out.flush()?)
}
