//! Rules files: any that is accepted must survive being written and read again.
#![no_main]

use std::io::Cursor;

use cluesat::format::{Reader, Record, read_rules, write_lines};
use cluesat::model::{Puzzle, Rules};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(mut spec) = read_rules(Cursor::new(bytes.to_vec()), "rules") else { return };
    spec.size = spec.implied_size().or(Some(6));
    let Ok(rules) = Rules::new(&spec) else { return };
    let empty = Puzzle::from_givens(&rules, vec![0; rules.cell_count()]).unwrap();
    let mut text = Vec::new();
    write_lines(&mut text, [&Record::new(empty)]).unwrap();
    let again =
        Reader::new(Cursor::new(text), "line", &Default::default()).next().unwrap().unwrap();
    assert_eq!(again.puzzle.rules().regions(), rules.regions());
});
