//! The clauses of the primitive constraints. They may assume that a cell has exactly one digit,
//! which every encoding implies.

use itertools::Itertools;

use super::builder::Builder;
use super::diagram::DecisionDiagram;
use super::encodings::FamilyEnd;
use super::sums::{Equation, Ladders};
use super::{EncodeOptions, VariableMap};
use crate::cnf::{ClauseSink, Lit, Term, VariablePool};
use crate::model::{Automaton, Cell, Constraint, Digit, DigitSet};

/// A family for each kind of constraint, in the formula's order.
const FAMILIES: [&str; 5] = ["allowed", "tables", "required", "sums", "automata"];

fn family(constraint: &Constraint) -> &'static str {
    FAMILIES[match constraint {
        Constraint::Allowed { .. } => 0,
        Constraint::Table { .. } => 1,
        Constraint::Required { .. } => 2,
        Constraint::Sum { .. } => 3,
        Constraint::Automaton { .. } => 4,
    }]
}

/// Writes every constraint of the rules.
pub(super) fn emit(map: &VariableMap, builder: &mut Builder<'_>, end: &mut FamilyEnd<'_>) {
    let mut ladders = Ladders::default();
    for name in FAMILIES {
        for constraint in map.rules().constraints().iter().filter(|&c| family(c) == name) {
            if builder.sink.is_closed() {
                return;
            }
            emit_one(constraint, map, &mut ladders, builder);
        }
        end(name, builder);
    }
}

fn emit_one(
    constraint: &Constraint,
    map: &VariableMap,
    ladders: &mut Ladders,
    builder: &mut Builder<'_>,
) {
    match constraint {
        Constraint::Allowed { cell, digits } => {
            map.terms(*cell, map.domain(*cell) - *digits).for_each(|term| builder.clause([!term]));
        }
        Constraint::Table { cells: [first, second], table } => {
            supports(*first, *second, |digit| table.seconds(digit), map, builder);
            supports(*second, *first, |digit| table.firsts(digit), map, builder);
        }
        Constraint::Required { cells, digits } => {
            for (times, &digit) in digits.iter().dedup_with_count() {
                match times {
                    1 => builder.clause(cells.iter().map(|&cell| map.term(cell, digit))),
                    _ => at_least(times, digit, cells, map).emit(map, builder),
                }
            }
        }
        Constraint::Sum { terms, total } => {
            Equation::new(terms, *total, map).emit(ladders, builder)
        }
        Constraint::Automaton { cells, automaton } => {
            runs(automaton, cells, map).emit(map, builder)
        }
    }
}

/// A digit in one cell needs one of its partners in the other. With these clauses unit propagation
/// keeps arc consistency: Gent, "Arc Consistency in SAT", ECAI 2002.
fn supports(
    cell: Cell,
    other: Cell,
    partners: impl Fn(Digit) -> DigitSet,
    map: &VariableMap,
    builder: &mut Builder<'_>,
) {
    let possible = map.domain(other);
    for digit in map.domain(cell).iter().filter(|&digit| !(possible - partners(digit)).is_empty()) {
        builder.clause(map.terms(other, partners(digit)).chain([!map.term(cell, digit)]));
    }
}

/// The fillings of some cells that have a digit so many times or more.
fn at_least(times: usize, wanted: Digit, cells: &[Cell], map: &VariableMap) -> DecisionDiagram {
    let next = |_, &missing: &usize, digit| [missing.saturating_sub(usize::from(digit == wanted))];
    DecisionDiagram::unroll(cells, map, times, next, |&missing| missing == 0)
}

fn runs(automaton: &Automaton, cells: &[Cell], map: &VariableMap) -> DecisionDiagram {
    let next = |_, &state: &usize, digit| {
        let taken = automaton.edges(state).iter().filter(move |(on, _)| on.contains(digit));
        taken.map(|&(_, target)| target)
    };
    DecisionDiagram::unroll(cells, map, Automaton::START, next, |&state| {
        automaton.is_accepting(state)
    })
}

/// Gives literals of which one can hold exactly when the cells break a constraint. The clauses
/// that it writes say nothing else.
pub(crate) fn emit_breaches(
    constraint: &Constraint,
    map: &VariableMap,
    pool: &mut VariablePool,
    sink: &mut dyn ClauseSink,
) -> Vec<Lit> {
    let mut builder = Builder::new(&EncodeOptions::default(), pool.clone(), sink);
    let diagrams = match constraint {
        Constraint::Allowed { cell, digits } => {
            return map.terms(*cell, map.domain(*cell) - *digits).filter_map(Term::lit).collect();
        }
        Constraint::Sum { terms, total } => {
            let breach = Equation::new(terms, *total, map).emit_breach(&mut builder);
            *pool = builder.pool;
            return vec![breach];
        }
        Constraint::Table { cells, table } => {
            let next = |at, wanted: &DigitSet, digit| match at {
                0 => Some(table.seconds(digit)),
                _ => wanted.contains(digit).then_some(*wanted),
            };
            vec![DecisionDiagram::unroll(cells, map, DigitSet::EMPTY, next, |_| true)]
        }
        Constraint::Required { cells, digits } => (digits.iter().dedup_with_count())
            .map(|(times, &digit)| at_least(times, digit, cells, map))
            .collect(),
        Constraint::Automaton { cells, automaton } => vec![runs(automaton, cells, map)],
    };
    let breaches = diagrams.iter().map(|diagram| diagram.emit_breach(map, &mut builder)).collect();
    *pool = builder.pool;
    breaches
}
