//! The methods as they are defined, with no short cut. The packed ones are tested against these,
//! which also take the boards that are too wide to pack.

use std::collections::BTreeSet;

use super::position::{Candidate, Method, Position};
use crate::deduce::board::CandidateBoard;
use crate::deduce::singles::{self, Single};
use crate::model::{Budget, Clue, Stopped};

impl<'r> Position<'r> for CandidateBoard<'r> {
    fn fork(&self) -> Box<dyn Position<'r> + 'r> {
        Box::new(self.clone())
    }

    fn open(&self) -> Vec<Candidate> {
        let digits = |cell| self.candidates(cell).iter().map(move |digit| (cell, digit));
        self.open_cells().flat_map(digits).collect()
    }

    fn is_open(&self, candidate: Candidate) -> bool {
        self.has(candidate) && self.placed(candidate.0).is_none()
    }

    fn allows(&self, candidate: Candidate) -> bool {
        self.has(candidate)
    }

    fn is_solved(&self) -> bool {
        !self.is_refuted() && self.open_cells().next().is_none()
    }

    fn is_refuted(&self) -> bool {
        self.contradiction().is_some()
    }

    fn place(&mut self, (cell, digit): Candidate) {
        singles::apply_and_follow(self, Clue::Given(cell, digit));
    }

    fn remove(&mut self, (cell, digit): Candidate) {
        singles::apply_and_follow(self, Clue::RuledOut(cell, digit));
    }

    fn close(&mut self, method: Method, budget: &Budget) -> Result<(), Stopped> {
        let mut has_changed = method != Method::SINGLES;
        while std::mem::take(&mut has_changed) {
            for candidate in self.open() {
                if !self.is_refuted()
                    && self.is_open(candidate)
                    && refutes(self, candidate, method, budget)?
                {
                    Position::remove(self, candidate);
                    has_changed = true;
                }
            }
        }
        Ok(())
    }
}

fn refutes(
    board: &CandidateBoard,
    candidate: Candidate,
    method: Method,
    budget: &Budget,
) -> Result<bool, Stopped> {
    budget.check()?;
    let Some(inner) = method.inner() else {
        return has_braid(board, candidate, method.length, budget);
    };
    let mut trial = board.assuming(candidate);
    trial.close(inner, budget)?;
    Ok(trial.is_refuted())
}

/// Tries every set of singles that can follow the assumption, from the smallest up.
fn has_braid(
    board: &CandidateBoard,
    assumed: Candidate,
    length: u32,
    budget: &Budget,
) -> Result<bool, Stopped> {
    let mut braids = BTreeSet::from([BTreeSet::from([assumed])]);
    for _ in 0..length {
        for braid in std::mem::take(&mut braids) {
            budget.check()?;
            let mut after = board.clone();
            braid.iter().for_each(|&(cell, digit)| after.apply(Clue::Given(cell, digit), &mut ()));
            if after.is_refuted() {
                return Ok(true);
            }
            let singles = singles::forced(&after).filter_map(|slot| Single::in_slot(&after, slot));
            for Single { cell, digit, .. } in singles {
                braids.insert(braid.iter().copied().chain([(cell, digit)]).collect());
            }
        }
    }
    Ok(false)
}
