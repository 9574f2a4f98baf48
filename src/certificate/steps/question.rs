//! Asks whether one step follows.
//!
//! A fresh solver gets the encoder's clauses for the step's own regions and cells, its premises, and
//! the denial of its effects. The step follows exactly when that has no model.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Flaw;
use crate::cnf::{ClauseSink, Lit};
use crate::deduce::Inference;
use crate::encode::Encoder;
use crate::engine::sat::Varisat;
use crate::model::{Budget, Clue, Stopped};

/// Why a step does not follow, unless it does. `encoder` is for the empty board, with no reduction.
pub(super) fn ask_solver(
    encoder: &Encoder,
    step: &Inference,
    budget: &Budget,
) -> Result<Option<Flaw>, Stopped> {
    let rules = encoder.puzzle().rules();
    let facts = step.premises.iter().chain(&step.effects);
    let is_on_board = |fact: &Clue| {
        fact.cell().index() < rules.cell_count() && fact.digit().index() < rules.size()
    };
    if !facts.clone().all(is_on_board) || step.regions.iter().any(|&at| at >= rules.regions().len())
    {
        return Ok(Some(Flaw::OffBoard));
    }
    let in_regions = step.regions.iter().flat_map(|&region| rules.regions()[region].cells());
    let cells = in_regions.copied().chain(facts.map(|fact| fact.cell()));
    let lit = |fact| encoder.map().clue_lit(fact).expect("an empty board decides no variable");

    let mut solver = Renumbered::new(budget);
    // With the premises first, the solver drops the many clauses that they satisfy.
    step.premises.iter().for_each(|&premise| solver.add_clause(&[lit(premise)]));
    if !step.effects.is_empty() {
        solver.add_clause(&step.effects.iter().map(|&effect| !lit(effect)).collect_vec());
    }
    encoder.emit_part(&cells.sorted_unstable().dedup().collect_vec(), &step.regions, &mut solver);
    Ok(solver.solver.solve(&[])?.map(|model| {
        let false_effect =
            step.effects.iter().find(|&&effect| !model.holds(solver.local(lit(effect))));
        false_effect.map_or(Flaw::NoContradiction, |&effect| Flaw::Effect(effect))
    }))
}

/// A solver that is given only the variables in use, which are few of a large board's.
struct Renumbered {
    solver: Varisat,
    variables: FxHashMap<u32, Lit>,
    clause: Vec<Lit>,
}

impl Renumbered {
    fn new(budget: &Budget) -> Self {
        Self { solver: Varisat::new(budget), variables: FxHashMap::default(), clause: Vec::new() }
    }

    fn local(&mut self, lit: Lit) -> Lit {
        let fresh = Lit::positive(self.variables.len() as u32 + 1);
        let positive = *self.variables.entry(lit.variable()).or_insert(fresh);
        if lit.is_positive() { positive } else { !positive }
    }
}

impl ClauseSink for Renumbered {
    fn add_clause(&mut self, clause: &[Lit]) {
        self.clause.clear();
        for &lit in clause {
            let local = self.local(lit);
            self.clause.push(local);
        }
        self.solver.add_clause(&self.clause);
    }

    fn is_closed(&self) -> bool {
        self.solver.is_closed()
    }
}
