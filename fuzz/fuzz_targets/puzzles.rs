//! Puzzles in every format: errors must be safe to print, and records must survive being written
//! and read again. The input's length chooses the flags, so that any sample file serves as a seed.
#![no_main]

use std::io::{self, Cursor};

use cluesat::format::{Format, ReadOptions, Reader, Record};
use cluesat::format::{svg_sheet, write_csv, write_grids, write_lines};

fn options(choice: usize) -> ReadOptions {
    let mut options = ReadOptions::default();
    options.solutions = true;
    match choice % 31 {
        1 => options.format = Format::Line,
        2 => options.format = Format::Grid,
        3 => options.format = Format::Pencilmarks,
        4 => options.format = Format::Csv,
        5 => options.format = Format::Json,
        6 => options.format = Format::OpenSudoku,
        7 => options.format = Format::Solo,
        8 => options.format = Format::FPuzzles,
        9 => options.column = Some("2".into()),
        10 => options.column = Some("puzzle".into()),
        11 => options.alphabet = "0-F".parse().ok(),
        12 => options.alphabet = "A-P".parse().ok(),
        13 => options.rules.size = Some(4),
        14 => options.rules.size = Some(9),
        _ => {}
    }
    options
}

fn assert_reads_back(record: &Record, write: impl Fn(&mut Vec<u8>) -> io::Result<()>) {
    let mut text = Vec::new();
    write(&mut text).unwrap();
    let text = String::from_utf8(text).unwrap();
    let again: Vec<_> = Reader::new(Cursor::new(text.clone()), "", &Default::default()).collect();
    let [Ok(again)] = &again[..] else { panic!("{text} gave {again:?}") };
    assert_eq!(again.puzzle.to_pencilmarks(), record.puzzle.to_pencilmarks(), "{text}");
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let reader = Reader::new(Cursor::new(bytes.to_vec()), "input", &options(bytes.len()));
    for (index, item) in reader.take(100).enumerate() {
        match item {
            Err(error) => assert!(!error.to_string().contains(char::is_control)),
            Ok(record) if index == 0 => {
                assert_reads_back(&record, |text| write_lines(text, [&record]));
                assert_reads_back(&record, |text| write_grids(text, [&record]));
                assert_reads_back(&record, |text| write_csv(text, [&record]));
                let picture = svg_sheet(&[(record, None)]);
                assert!(!picture.contains(|c: char| c.is_control() && c != '\n'));
            }
            Ok(_) => {}
        }
    }
});
