//! Whatever we write reads back as it was.

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::format::{Alphabet, as_givens, write_csv, write_grids, write_lines};
use crate::model::{BoxShape, DigitSet, Puzzle, Rules, Variant};

fn random_rules(size: usize, rng: &mut ChaCha8Rng) -> Rules {
    let attempt = || {
        let mut spec = RulesSpec::of_size(size);
        spec.variants = Variant::ALL.iter().copied().filter(|_| rng.random_ratio(1, 8)).collect();
        match rng.random_range(0..8) {
            0 => {
                spec.box_shape = BoxShape::squarest(size)
                    .map(|shape| BoxShape { height: shape.width, width: shape.height })
            }
            1 => spec.regions.push(vec!["r1c2".into(), format!("r{size}c3")]),
            2 => {
                let mut labels = (0..size * size).map(|cell| cell % size).collect_vec();
                labels.shuffle(rng);
                spec.jigsaw = labels.chunks(size).map(|row| row.iter().join(" ")).collect();
            }
            _ => {}
        }
        Rules::new(&spec).ok()
    };
    std::iter::repeat_with(attempt).flatten().next().unwrap()
}

/// Any record: its clues may clash, be all or none, or use only the first few digits.
fn random_record(size: usize, rng: &mut ChaCha8Rng) -> Record {
    let rules = random_rules(size, rng);
    let density = *[0.0, 0.02, 0.3, 0.9, 1.0].choose(rng).unwrap();
    let top = *[2, 4, size - 1, size, size].choose(rng).unwrap();
    let puzzle = if size <= 37 && rng.random_ratio(1, 4) {
        let mut marks =
            |_| rules.digits().take(top).filter(|_| rng.random_bool(density)).collect::<DigitSet>();
        Puzzle::from_pencilmarks(&rules, rules.cells().map(&mut marks).collect_vec())
    } else {
        let given = |_| if rng.random_bool(density) { rng.random_range(1..=top as u8) } else { 0 };
        Puzzle::from_givens(&rules, rules.cells().map(given).collect_vec())
    };
    let alphabets = [Alphabet::Standard, Alphabet::Standard, Alphabet::FromZero, Alphabet::Letters];
    let alphabet = Some(*alphabets.choose(rng).unwrap()).filter(|alphabet| alphabet.suits(size));
    let names = [
        "=1+1",
        "'@a",
        "a, \"b\"; c",
        "# 12",
        "Loë · 1…",
        "rules: killer",
        PUZZLE,
        "?load=N4",
        "puzzle",
    ];
    let name = names.choose(rng).filter(|_| rng.random()).map(|&name| name.into());
    Record { name, alphabet: alphabet.unwrap_or_default(), ..Record::new(puzzle.unwrap()) }
}

#[track_caller]
fn assert_read_back(
    records: &[Record],
    write: impl Fn(&mut Vec<u8>, &[Record]) -> std::io::Result<()>,
    keeps_kind: bool,
) {
    let written = |records: &[Record]| {
        let mut text = Vec::new();
        write(&mut text, records).unwrap();
        String::from_utf8(text).unwrap()
    };
    let mut found = read_with(written(records), &ReadOptions::default()).into_iter();
    for record in records {
        let puzzle =
            as_givens(&record.puzzle).filter(|_| !keeps_kind).unwrap_or(record.puzzle.clone());
        let again = found.next().map(|again| again.map(|again| Record { line: 1, ..again }));
        let expected = Some(Ok(Record { puzzle, ..record.clone() }));
        assert!(
            again == expected,
            "{:.900}\nfrom\n{:.3000}",
            format!("{again:?}"),
            written(std::slice::from_ref(record))
        );
    }
    assert_eq!(found.next(), None);
}

#[test]
fn lines_grids_and_tables_keep_rules_clues_names_and_alphabets() {
    let rng = &mut crate::testing::rng(1);
    let small = [4, 4, 5, 6, 7, 8, 9, 9, 10, 12, 16, 16].into_iter().cycle().take(360);
    let sizes = small.chain([25, 25, 26, 27, 27, 35, 36, 36, 37, 49, 64, 81, 100, 125, 128]);
    let records = sizes.map(|size| random_record(size, rng)).collect_vec();
    assert_read_back(&records, |text, records| write_lines(text, records), true);
    assert_read_back(&records, |text, records| write_grids(text, records), false);
    assert_read_back(&records, |text, records| write_csv(text, records), true);
}
