//! Encodings, short reads, and inputs past the limits.

use std::io::{self, Read, Write};

use flate2::Compression;
use flate2::write::GzEncoder;

use super::*;
use crate::notation::FIELDS;

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// A stream that gives one byte at a time.
struct Trickle(Cursor<Vec<u8>>);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&mut self.0).take(1).read(buffer)
    }
}

/// A stream that repeats some bytes for ever.
struct Endless(Vec<u8>, usize);

impl Read for Endless {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = (&self.0[self.1..]).read(buffer)?;
        self.1 = (self.1 + count) % self.0.len();
        Ok(count)
    }
}

/// The last error from `start` followed by `unit` for ever.
fn end_of(start: &'static str, unit: &str) -> String {
    let endless = Endless(unit.repeat(1 + (1 << 16) / unit.len()).into(), 0);
    let mut reader = Reader::new(start.as_bytes().chain(endless), "input", &ReadOptions::default());
    let last = (&mut reader).last().unwrap().unwrap_err();
    assert!(reader.is_cut_short());
    last.to_string()
}

#[test]
fn encodings_line_ends_gzip_and_short_reads_change_nothing() {
    for text in [
        format!("é {PUZZLE}\n\n{SPARSE}\n{SPARSE}"),
        format!("Título\n{}\n", rows(PUZZLE, "·", " ").join("\n")),
        format!("name;puzzle\n\"é\nè\";{PUZZLE}\n2;{SPARSE}\n"),
        format!("[\n{{\"name\": \"é\",\n\"board\": {}}}\n]", matrix(PUZZLE)),
        format!("<opensudoku>\n<name>é</name>\n<game data=\"{PUZZLE}\"/>\n</opensudoku>"),
    ] {
        let expected = read_with(&text, &ReadOptions::default());
        assert!(expected.iter().all(Result::is_ok));
        for ending in ["\n", "\r\n", "\r"] {
            let text = text.replace('\n', ending);
            let marked = format!("\u{feff}{text}");
            let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
                text.encode_utf16().flat_map(bytes).collect_vec()
            };
            let (front, back) = text.as_bytes().split_at(50);
            for bytes in [
                marked.clone().into_bytes(),
                utf16(&marked, u16::to_le_bytes),
                utf16(&marked, u16::to_be_bytes),
                utf16(&text, u16::to_le_bytes),
                encoding_rs::WINDOWS_1252.encode(&text).0.into_owned(),
                [gzip(front), gzip(back)].concat(),
                gzip(&utf16(&marked, u16::to_le_bytes)),
            ] {
                assert_eq!(read_with(&bytes, &ReadOptions::default()), expected);
                let trickle =
                    Reader::new(Trickle(Cursor::new(bytes)), "input", &ReadOptions::default());
                assert_eq!(trickle.collect_vec(), expected);
            }
        }
    }
}

#[test]
fn a_line_is_answered_before_the_next_is_asked_for() {
    struct Silent;
    impl Read for Silent {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("the reader waits for more than it needs")
        }
    }
    for line in [PUZZLE.into(), SMALL.into(), format!("{{\"puzzle\": \"{PUZZLE}\"}}")] {
        let stream = Cursor::new(line + "\n").chain(Silent);
        assert!(Reader::new(stream, "input", &ReadOptions::default()).next().unwrap().is_ok());
    }
}

#[test]
fn cut_off_gzip_keeps_its_whole_lines_and_says_so() {
    let packed = gzip(format!("{PUZZLE}\n{}", &SPARSE[..64]).as_bytes());
    assert_reads(&packed[..packed.len() - 4], &[PUZZLE, "the gzip data is damaged or cut off"]);
}

#[test]
fn binary_files_are_called_so() {
    let noise = (0..=255).cycle().step_by(7).take(999).collect_vec();
    for bytes in
        [noise, b"PK\x03\x04rest".to_vec(), gzip(&[0; 9999]), gzip(&gzip(PUZZLE.as_bytes()))]
    {
        assert_reads(bytes, &["this is a binary file"]);
    }
}

#[test]
fn endless_inputs_end_at_a_named_limit() {
    assert!(end_of("", ".").contains("limit on line length"));
    assert!(end_of("", "[").contains("limit on nesting"));
    assert!(end_of("", "{\"a\":").contains("limit on nesting"));
    assert!(end_of("<opensudoku>", "<a>").contains("limit on nesting"));
    let end = end_of("<opensudoku>", "text");
    assert!(end.contains("limit on unpacked record size"), "{end}");
    assert!(end_of("", "\n").contains("limit on unpacked record size"));
    assert!(end_of("", "{}\n").contains("limit on unreadable records in a row"));
    assert_reads(format!("id,puzzle\n1,{PUZZLE}{}", ",".repeat(FIELDS)), &["limit on fields"]);
    assert_reads(format!("?load={}", "N".repeat((32 << 10) + 1)), &["limit on link length"]);
}

#[test]
fn errors_are_short_and_safe_to_print() {
    let key = "\\u001b]0;\\u009b\\n".repeat(500);
    for text in [
        format!("{PUZZLE}\n\u{9b}2J\x07 evil {}", "x y ".repeat(500)),
        format!("# rules: {{\"{key}\": 1}}"),
    ] {
        let message = shown(text).pop().unwrap();
        assert!(
            message.starts_with("input, line")
                && message.len() < 2000
                && !message.contains(char::is_control)
        );
    }
}

#[test]
fn a_dot_before_an_accented_word_is_no_item_of_iss() {
    assert_reads(format!(".Élite\n{PUZZLE}"), &[PUZZLE]);
    assert!(crate::format::read_rules(".Élite".as_bytes(), "rules").is_err());
}

#[test]
fn a_tilde_after_a_puzzle_is_no_item_of_iss() {
    assert_eq!(only(format!("{SMALL} # ~tom")).name.as_deref(), Some("~tom"));
    assert_reads(format!("{SMALL} ~7.2"), &[SMALL]);
}

#[test]
fn text_of_iss_may_start_with_an_item_that_has_no_arguments() {
    let error =
        crate::format::read_rules(".Or.~R1C2_1.~R1C1_1.End".as_bytes(), "rules").unwrap_err();
    assert!(error.to_string().contains("is not supported"), "{error}");
}
