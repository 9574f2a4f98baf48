//! Has a SAT solver confirm the steps of an explanation, with no trust in how they were found.
//!
//! ```
//! use cluesat::deduce::{Step, Techniques, explain};
//! use cluesat::model::{Budget, Puzzle, Rules};
//! use cluesat::certificate::steps::StepChecker;
//!
//! let budget = Budget::unlimited();
//! let puzzle = Puzzle::parse(&Rules::classic(4)?, "..1.3.....32....")?;
//! let steps = explain(&puzzle, Techniques::all(), &budget).steps;
//! let mut checker = StepChecker::new(&budget);
//! assert_eq!(checker.first_flaw(&puzzle, steps.iter().map(Step::inference))?, None);
//!
//! let backwards = steps.iter().rev().map(Step::inference);
//! let (_index, flaw) = checker.first_flaw(&puzzle, backwards)?.expect("a premise comes too late");
//! assert!(flaw.describe(puzzle.rules()).contains("premise"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod question;
#[cfg(test)]
mod tests;

use std::fmt;

use rustc_hash::FxHashSet;

use self::question::ask_solver;
use crate::deduce::Inference;
use crate::encode::{ClueMode, EncodeOptions, Encoder};
use crate::model::{Budget, Clue, Digit, DigitSet, Puzzle, Rules, Stopped};

/// The most confirmed steps that are remembered.
const MEMORY: usize = 1 << 16;

/// What is wrong with a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flaw {
    /// It names a cell, digit or region that the rules do not have.
    OffBoard,
    /// Neither the clues nor the earlier steps give this premise.
    Premise(Clue),
    /// The premises and regions allow this effect to be false.
    Effect(Clue),
    /// It claims a contradiction, but its premises and regions agree.
    NoContradiction,
}

impl Flaw {
    /// The flaw in words.
    pub fn describe(self, rules: &Rules) -> String {
        match self {
            Self::OffBoard => "it names something that is not on the board".into(),
            Self::Premise(fact) => {
                format!("neither the clues nor earlier steps give its premise {}", fact.name(rules))
            }
            Self::Effect(fact) => {
                format!("{} does not follow from its premises and regions", fact.name(rules))
            }
            Self::NoContradiction => "its premises and regions hold no contradiction".into(),
        }
    }
}

/// Checks steps. It remembers those it has confirmed, since the same ones recur in many puzzles.
pub struct StepChecker {
    budget: Budget,
    /// For the empty board of the rules last asked about.
    encoder: Option<Encoder>,
    confirmed: FxHashSet<Inference>,
}

impl fmt::Debug for StepChecker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StepChecker").field("budget", &self.budget).finish_non_exhaustive()
    }
}

impl StepChecker {
    /// A checker that stops when `budget` is spent.
    pub fn new(budget: &Budget) -> Self {
        Self { budget: budget.clone(), encoder: None, confirmed: FxHashSet::default() }
    }

    /// The first step, counted from 0, that does not follow or rests on a premise not yet known.
    /// If there is none, every effect holds in every solution of the puzzle.
    ///
    /// # Errors
    /// If the budget runs out.
    pub fn first_flaw<'a>(
        &mut self,
        puzzle: &Puzzle,
        steps: impl IntoIterator<Item = &'a Inference>,
    ) -> Result<Option<(usize, Flaw)>, Stopped> {
        let mut known = Known::new(puzzle);
        for (index, step) in steps.into_iter().enumerate() {
            let unknown = || step.premises.iter().copied().find(|&premise| !known.has(premise));
            if let Some(flaw) =
                self.flaw(puzzle.rules(), step)?.or_else(|| unknown().map(Flaw::Premise))
            {
                return Ok(Some((index, flaw)));
            }
            step.effects.iter().for_each(|&effect| known.add(effect));
        }
        Ok(None)
    }

    /// Why a step does not follow from its premises and regions alone, unless it does.
    fn flaw(&mut self, rules: &Rules, step: &Inference) -> Result<Option<Flaw>, Stopped> {
        let is_stale = self.encoder.take_if(|encoder| encoder.puzzle().rules() != rules).is_some();
        if is_stale || self.confirmed.len() >= MEMORY {
            self.confirmed.clear();
        }
        if self.confirmed.contains(step) {
            return Ok(None);
        }
        let encoder = self.encoder.get_or_insert_with(|| {
            let options = EncodeOptions { clues: ClueMode::Units, ..EncodeOptions::default() };
            Encoder::new(&Puzzle::empty(rules), &options)
        });
        let flaw = ask_solver(encoder, step, &self.budget)?;
        if flaw.is_none() {
            self.confirmed.insert(step.clone());
        }
        Ok(flaw)
    }
}

/// The facts that need no step: clues, earlier effects, and what a placed digit rules out in its
/// own cell and its peers.
struct Known<'p> {
    rules: &'p Rules,
    placed: Vec<Option<Digit>>,
    ruled_out: Vec<DigitSet>,
}

impl<'p> Known<'p> {
    fn new(puzzle: &'p Puzzle) -> Self {
        let rules = puzzle.rules();
        let ruled_out =
            rules.cells().map(|cell| rules.all_digits() - puzzle.allowed(cell)).collect();
        let mut known = Self { rules, placed: vec![None; rules.cell_count()], ruled_out };
        let givens = rules.cells().filter_map(|cell| Some(Clue::Given(cell, puzzle.given(cell)?)));
        givens.for_each(|given| known.add(given));
        known
    }

    fn has(&self, fact: Clue) -> bool {
        match fact {
            Clue::Given(cell, digit) => self.placed[cell.index()] == Some(digit),
            Clue::RuledOut(cell, digit) => self.ruled_out[cell.index()].contains(digit),
        }
    }

    fn add(&mut self, fact: Clue) {
        match fact {
            Clue::RuledOut(cell, digit) => self.ruled_out[cell.index()].insert(digit),
            Clue::Given(cell, digit) => {
                self.placed[cell.index()] = Some(digit);
                self.ruled_out[cell.index()] |= self.rules.all_digits() - DigitSet::only(digit);
                for peer in self.rules.peers(cell) {
                    self.ruled_out[peer.index()].insert(digit);
                }
            }
        }
    }
}
