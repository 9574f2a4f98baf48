//! `check_many`, whose results are arrays.

use std::ops::Range;

use cluesat::engine::Engine;
use cluesat::format::Record;
use cluesat::jobs::{JobError, answer_chunks, answer_ranges, unless_stopped};
use itertools::Itertools;
use serde_json::Value;

use crate::fields::{Field, Fields, Lines};
use crate::reporter::Ending;
use crate::request::Call;

/// The verdict of a puzzle that time ran out for. The others are its solutions, counted to two.
const UNKNOWN: u8 = 3;

/// Sends a result for each chunk. `verdicts` has a byte for each puzzle, and `solutions` the digits
/// of each, or if `spelled` a string for each.
pub fn check_many(spelled: bool, mut call: Call) -> Ending {
    let (mut source, settings) = (call.source()?, call.settings.with_own_budget());
    let start = || Ok((settings.build_engine()?, Vec::new()));
    let deliver = |fields| Ok(call.reporter.result(fields)?);
    if let Some(list) = source.as_list() {
        let answer = |(engine, records): &mut (Box<dyn Engine>, _), places: Range<_>| {
            list.refill(places.clone(), records)?;
            checked(engine.as_mut(), &records[..places.len()], spelled)
        };
        answer_ranges(list.count(), &settings, start, answer, deliver)?;
    } else {
        answer_chunks(
            &mut source,
            &settings,
            start,
            |(engine, _), chunk, _| {
                chunk.error.map_or(Ok(()), Err)?;
                checked(engine.as_mut(), &chunk.records, spelled)
            },
            deliver,
        )?;
    }
    Ok(Value::Null)
}

fn checked(engine: &mut dyn Engine, records: &[Record], spelled: bool) -> Result<Fields, JobError> {
    let (puzzles, mut digits) = (records.iter().map(|it| &it.puzzle).collect_vec(), Vec::new());
    let mut verdicts = Vec::with_capacity(puzzles.len());
    for (count, outcome) in engine.unique_batch(&puzzles, &mut digits) {
        verdicts.push(unless_stopped(outcome)?.map_or(UNKNOWN, |()| count as u8));
    }
    let solutions =
        if spelled { Field::Lines(spell(records, &digits)) } else { Field::Bytes(digits) };
    Ok(Fields::default().with("verdicts", Field::Bytes(verdicts)).with("solutions", solutions))
}

/// Each solution in its record's alphabet, and nothing for zeros.
fn spell(records: &[Record], mut digits: &[u8]) -> Lines {
    let (mut text, mut ends) =
        (Vec::with_capacity(digits.len()), Vec::with_capacity(records.len()));
    for Record { puzzle, alphabet, .. } in records {
        let solution = &digits[..puzzle.rules().cell_count()];
        if solution[0] != 0 {
            alphabet.spell_digits(puzzle.rules().size(), solution, &mut text);
        }
        ends.push(text.len());
        digits = &digits[solution.len()..];
    }
    Lines { text: String::from_utf8(text).expect("symbols are ASCII"), ends }
}
