//! An audit's findings and totals as text.

use itertools::Itertools;
use serde_json::json;

use crate::cli::page::{Line, Page};
use crate::cli::status::Status;
use cluesat::format::{Record, printable};
use cluesat::jobs::{AuditTotals, Flagged, Place};
use cluesat::search::audit::{Fault, FaultKind, Repeat};

const HISTOGRAM_WIDTH: u64 = 40;

pub fn findings(flagged: &Flagged, page: &mut Page) {
    for fault in &flagged.faults {
        evidence(start(fault.kind(), flagged, page), &flagged.record, fault).end(Status::Negative);
    }
    for (kind, Repeat { of, is_exact, .. }) in &flagged.repeats {
        start(*kind, flagged, page)
            .field("of", json!({ "file": *of.source, "line": of.line }))
            .field("exact", is_exact)
            .word(if *is_exact { "(the same as" } else { "(an image of" })
            .word(describe(of) + ")")
            .end(Status::Negative);
    }
}

fn start<'a>(kind: FaultKind, flagged: &'a Flagged, page: &'a mut Page) -> Line<'a> {
    let Flagged { record, place, .. } = flagged;
    let line = page.result(record, "puzzle", &record.puzzle);
    let line = line.field("fault", kind.name()).field("file", &*place.source);
    line.word(kind.name()).word("at").word(describe(place))
}

fn describe(place: &Place) -> String {
    format!("{}, line {}", printable(&place.source), place.line)
}

pub fn summary(totals: &AuditTotals, page: &mut Page) {
    let is_complete = totals.is_complete;
    page.raise(if is_complete { Status::Done } else { Status::Stopped });
    if page.json {
        return page.object("summary", &totals.to_json());
    }
    let found = |kind| totals.faults.get(kind);
    let figures = [
        ("puzzles", Some(totals.puzzles())),
        ("classes", totals.classes()),
        ("stated solutions", Some(totals.solutions).filter(|&count| count > 0)),
        ("in the other set", found(&FaultKind::Overlap).map(|_| totals.against)),
        ("unreadable", Some(totals.unreadable)),
    ];
    let faults = FaultKind::ALL.iter().map(|kind| (kind.name(), found(kind).copied()));
    let rows = figures.into_iter().chain(faults).filter_map(|(name, count)| Some((name, count?)));
    page.notes.extend(rows.map(|(name, count)| format!("{name:<16} {count:>10}")));
    page.notes.extend(histogram(totals));
    page.notes.push(match (is_complete, totals.faulty, totals.unreadable) {
        (false, ..) => "incomplete: the audit was cut short, so there may be more faults".into(),
        (true, 0, 0) => "complete: no fault found".into(),
        (true, faulty, unreadable) => {
            format!("complete: {faulty} with a fault, {unreadable} unreadable")
        }
    });
}

fn histogram(totals: &AuditTotals) -> Vec<String> {
    let most = totals.by_clues.values().map(|&(puzzles, _)| puzzles).max().unwrap_or(1);
    let row = |(clues, &(puzzles, _)): (&usize, &(u64, u64))| {
        let bar = "#".repeat((puzzles * HISTOGRAM_WIDTH).div_ceil(most) as usize);
        format!("{:<16} {puzzles:>10} {bar}", format!("with {clues} clues"))
    };
    totals.by_clues.iter().map(row).collect()
}

fn evidence<'a>(line: Line<'a>, record: &Record, fault: &Fault) -> Line<'a> {
    let rules = record.puzzle.rules();
    match fault {
        Fault::Ambiguous(first, second) => {
            let cell = first.difference(second).iter().next().map(|cell| rules.cell_name(cell));
            let line = line.boards("solutions", &[first, second]);
            line.word(format!("(two solutions differ in {})", cell.unwrap_or_default()))
        }
        Fault::NonMinimal(clues) => {
            let names = clues.iter().map(|clue| clue.name(rules)).collect_vec();
            line.field("redundant", &names).word(format!("(redundant: {})", names.join(" ")))
        }
        Fault::WrongSolution(cause) => {
            line.field("cause", cause).word(format!("({})", printable(cause)))
        }
        _ => line,
    }
}
