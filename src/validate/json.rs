//! What was found, as JSON.

use itertools::Itertools;
use serde_json::{Value, json};

use super::{Propagation, Validation};
use crate::cnf::Formula;
use crate::model::{Puzzle, Rules};

impl Validation {
    /// The fields that `validate --json` prints, for the formula and the puzzle that were judged.
    pub fn to_json(&self, formula: &Formula, puzzle: &Puzzle) -> Value {
        let rules = puzzle.rules();
        let unsound = self.sound.counterexample().map(
            |model| json!({"property": "sound", "board": model.board, "breaks": model.breaks}),
        );
        let incomplete = self.complete.counterexample().map(|lost| {
            let clauses = lost.clauses.iter().map(|&at| clause(formula, at)).collect_vec();
            json!({"property": "complete", "board": lost.grid, "clauses": clauses})
        });
        let counterexamples = unsound.into_iter().chain(incomplete).collect_vec();
        let propagates =
            self.propagates.iter().map(|one| (one.deduction.name(), shown(one, rules)));
        let mut fields = json!({
            "puzzle": puzzle,
            "sound": self.sound.holds(),
            "complete": self.complete.holds(),
            "counterexample": counterexamples.first(),
            "counterexamples": counterexamples,
            "propagates": propagates.collect::<Value>(),
        });
        if !rules.is_default() {
            fields["rules"] = json!(rules);
        }
        fields
    }
}

fn clause(formula: &Formula, place: usize) -> Value {
    let literals = formula.clause(place).iter().map(|lit| lit.to_dimacs()).collect_vec();
    json!({"number": place + 1, "literals": literals})
}

fn shown(Propagation { miss, tried, is_proved, .. }: &Propagation, rules: &Rules) -> Value {
    let example = miss.as_ref().map(|miss| {
        let premises = miss.premises.iter().map(|clue| clue.name(rules)).collect_vec();
        json!({"premises": premises, "misses": miss.conclusion.name(rules)})
    });
    let is_found = (*tried > 0 || *is_proved).then_some(miss.is_none());
    json!({"found": is_found, "proved": is_proved, "tried": tried, "example": example})
}
