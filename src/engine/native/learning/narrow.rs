//! What a search that proves hard tries before it goes on, with no decision on the trail.
//!
//! Probing rules out ways that lead straight to a conflict. Hall sets settle pigeonhole arguments,
//! for which learning clauses takes exponential time. At every node they would cost as much as the
//! conflicts that they save.

use itertools::Itertools;

use super::literal::{Literal, Reason};
use super::solver::Solver;
use crate::deduce::hall;
use crate::engine::native::cover::Way;
use crate::engine::native::meter::Meter;
use crate::engine::native::word::Word;
use crate::model::Stopped;

/// Only needs with this few ways are probed. The ways of others seldom fail.
const MOST_PROBED: usize = 4;

impl<W: Word> Solver<W> {
    /// Rules out what it can, and tells whether there may still be a solution.
    pub(super) fn narrow(&mut self, meter: &mut Meter) -> Result<bool, Stopped> {
        loop {
            let before = self.trail.literals.len();
            for region in 0..self.cover.needs_of_region.len() {
                meter.budget.check()?;
                if !self.propagates() || !self.apply_hall_sets(region) {
                    return Ok(false);
                }
            }
            for need in 0..self.cover.ways_of.len() as u32 {
                meter.work(1)?;
                if !self.propagates() || !self.probe(need) {
                    return Ok(false);
                }
            }
            if self.trail.literals.len() == before {
                return Ok(true);
            }
        }
    }

    fn propagates(&mut self) -> bool {
        self.propagate().is_ok()
    }

    fn open_ways(&self, need: u32) -> impl Iterator<Item = Way> {
        self.cover.ways_of[need].iter().copied().filter(|&way| self.trail.is_open(way))
    }

    fn rule_out(&mut self, way: Way) {
        if self.trail.is_open(way) {
            self.trail.assign(&self.cover, Literal::ruled_out(way), Reason::Decision);
        }
    }

    /// Rules out each way of a need that fails. False if that is a conflict.
    fn probe(&mut self, need: u32) -> bool {
        let ways = self.open_ways(need).collect_vec();
        ways.len() > MOST_PROBED
            || ways.into_iter().all(|way| {
                if !self.trail.is_open(way) {
                    return true;
                }
                self.trail.decide(&self.cover, Literal::taken(way));
                let holds = self.propagates();
                // Probes say nothing about what to decide, so they are not scored.
                self.unassign(0);
                holds || {
                    self.rule_out(way);
                    self.propagates()
                }
            })
    }

    /// Takes the digits of each Hall set from a full region's other cells. False if some cells
    /// have too few digits between them.
    fn apply_hall_sets(&mut self, region: usize) -> bool {
        let needs = self.cover.needs_of_region[region].clone();
        let ways = needs.flat_map(|need| self.open_ways(need)).sorted().collect_vec();
        let meaning = |way: Way| self.cover.placements[way as usize];
        let bit = |way| 1_u128 << (meaning(way).1 - 1);
        let cells = ways.chunk_by(|&a, &b| meaning(a).0 == meaning(b).0).collect_vec();
        let digits = |ways: &&[Way]| ways.iter().map(|&way| bit(way)).sum();
        let mut options: Vec<u128> = cells.iter().map(digits).collect();
        while let Some(set) = hall::smallest(&options, usize::MAX) {
            if set.is_overfull() {
                return false;
            }
            let others = (0..cells.len()).filter(|place| set.members >> place & 1 == 0);
            others.for_each(|place| options[place] &= !set.values);
        }
        let lost = cells
            .iter()
            .zip(options)
            .flat_map(|(ways, left)| ways.iter().copied().filter(move |&way| bit(way) & left == 0));
        lost.collect_vec().into_iter().for_each(|way| self.rule_out(way));
        true
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;

    use super::super::Learner;
    use super::*;
    use crate::engine::native::question::Start;
    use crate::engine::{EngineKind, Verdict};
    use crate::model::{Budget, Clue, DigitSet, Puzzle, Variant};
    use crate::testing::{engine, random_grid, random_puzzle, rng, rules, solutions};

    #[test]
    fn narrowing_loses_no_solution() {
        let (rng, mut refuted, mut shrunk) = (&mut rng(1), 0, 0);
        for round in 0..300 {
            let grid = random_grid(&rules(6, [&[][..], &[Variant::AntiKing]][round % 2]), rng);
            let mut puzzle = random_puzzle(&grid, 9, rng);
            for &cell in grid.rules().cells().collect_vec().sample(rng, round % 5) {
                puzzle.add(Clue::RuledOut(cell, grid.digit(cell)));
            }
            let Learner { reducer, solver, .. } =
                &mut Learner::<u32>::of_regions(&grid.rules().regions_only().unwrap());
            if reducer.reduce(Start::of(&puzzle), &mut solver.cover).is_err() {
                continue;
            }
            solver.reset();
            if !solver.propagates() {
                continue;
            }
            let by_singles = solver.trail.literals.len();
            let is_open = solver.narrow(&mut Meter::new(&Budget::unlimited())).unwrap();
            for solution in solutions(&puzzle) {
                let is_true = |literal: &Literal| {
                    let (cell, digit) = solver.cover.placements[literal.way()];
                    (solution.digit(cell).get() == digit) == literal.is_taken()
                };
                assert!(is_open && solver.trail.literals.iter().all(is_true), "{puzzle:?}");
            }
            refuted += usize::from(!is_open);
            shrunk += usize::from(is_open && solver.trail.literals.len() > by_singles);
        }
        assert!(refuted > 2 && shrunk > 20, "{refuted} {shrunk}");
    }

    #[test]
    fn a_large_pigeonhole_is_refuted() {
        let rules = rules(25, &[]);
        let mut allowed = vec![rules.all_digits(); rules.cell_count()];
        allowed[..14].fill(DigitSet::full(13));
        let puzzle = Puzzle::from_pencilmarks(&rules, allowed).unwrap();
        assert_eq!(engine(EngineKind::Native).check(&puzzle), Ok(Verdict::None));
    }
}
