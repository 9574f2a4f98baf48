//! Holds every answer against the others.

use std::collections::{HashMap, HashSet};

use super::sets::Set;
use super::{Key, Run};

/// The runs so far.
#[derive(Default)]
pub struct Ledger {
    pub runs: Vec<Run>,
    /// The first answer that clashes with another, or with what is known of its puzzle.
    pub disagreement: Option<String>,
    keys: HashSet<Key>,
    /// For each set and puzzle, where its answers are in `runs`.
    answers: HashMap<(String, usize), Vec<usize>>,
}

impl Ledger {
    pub fn new(stored: Vec<Run>, sets: &[Set]) -> Self {
        let mut ledger = Self::default();
        stored.into_iter().for_each(|run| ledger.add(run, sets));
        ledger
    }

    pub fn has(&self, key: &Key) -> bool {
        self.keys.contains(key)
    }

    pub fn add(&mut self, run: Run, sets: &[Set]) {
        if !self.keys.insert(run.key.clone()) {
            return;
        }
        if let Some(verdict) = &run.verdict {
            let Key { set, puzzle, configuration, .. } = &run.key;
            let earlier = self.answers.entry((set.clone(), *puzzle)).or_default();
            let clash = earlier.iter().find_map(|&index| clash(&self.runs[index], &run));
            self.disagreement = self.disagreement.take().or(clash).or_else(|| {
                let is_false =
                    sets.iter().any(|own| own.name == *set && !own.origin.allows(verdict));
                let cause = "which the way that it was generated rules out";
                is_false.then(|| {
                    format!("{configuration} says {verdict} of puzzle {puzzle} of {set}, {cause}")
                })
            });
            earlier.push(self.runs.len());
        }
        self.runs.push(run);
    }
}

fn clash(a: &Run, b: &Run) -> Option<String> {
    let [first, second] = [a, b].map(|run| &run.key.configuration);
    let cause = if a.verdict != b.verdict {
        format!("{first} says {}, but {second} says {}", a.verdict.as_ref()?, b.verdict.as_ref()?)
    } else if a.input == b.input && a.solution != b.solution {
        format!("{first} and {second} call it unique, with different solutions")
    } else {
        return None;
    };
    Some(format!("the engines disagree on puzzle {} of {}: {cause}", a.key.puzzle, a.key.set))
}
