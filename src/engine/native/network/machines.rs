//! Each kind of constraint as a machine, from which its diagram is made.

use super::diagram::Machine;
use super::groups::Group;
use super::parts::{LinearSum, Required, Table};
use crate::engine::native::word::Word;
use crate::model::{Automaton, Cell};

/// Its state is what the rest of the terms must add up to.
pub(super) struct SumMachine<'a> {
    sum: &'a LinearSum,
    size: usize,
    /// For each term, the least and the greatest sum of those after it.
    after: Vec<[i64; 2]>,
}

impl<'a> SumMachine<'a> {
    pub(super) fn new(sum: &'a LinearSum, size: usize) -> Self {
        let mut after = vec![[0, 0]; sum.terms.len()];
        for (term, &(weight, _)) in sum.terms.iter().enumerate().skip(1).rev() {
            let ([least, most], highest) = (after[term], weight * size as i64);
            after[term - 1] = [least + weight.min(highest), most + weight.max(highest)];
        }
        Self { sum, size, after }
    }
}

impl Machine for SumMachine<'_> {
    type State = i64;

    fn variables(&self) -> usize {
        self.sum.terms.len()
    }

    fn start(&self) -> i64 {
        self.sum.total
    }

    fn moves(&self, term: usize, wanted: i64, mut show: impl FnMut(u128, i64)) {
        let [least, most] = self.after[term];
        for digit in 0..self.size {
            let rest = wanted - self.sum.terms[term].0 * (digit as i64 + 1);
            if (least..=most).contains(&rest) {
                show(1 << digit, rest);
            }
        }
    }

    fn accepts(&self, wanted: i64) -> bool {
        wanted == 0
    }
}

/// Reads a group's digits, and then the number of their set. Its state is the digits read.
impl Machine for Group {
    type State = u128;

    fn variables(&self) -> usize {
        self.cells.len() + 1
    }

    fn start(&self) -> u128 {
        0
    }

    fn moves(&self, layer: usize, read: u128, mut show: impl FnMut(u128, u128)) {
        let sets = self.sets.iter().enumerate().filter(|&(_, set)| read & !set == 0);
        if layer == self.cells.len() {
            return sets.for_each(|(index, _)| show(1 << index, 0));
        }
        let digits = sets.fold(0, |all, (_, set)| all | set) & !read;
        digits.ones().for_each(|digit| show(1 << digit, read | 1 << digit));
    }

    fn accepts(&self, _: u128) -> bool {
        true
    }
}

/// Its state is the digits that the next cell may hold.
impl Machine for Table {
    type State = u128;

    fn variables(&self) -> usize {
        2
    }

    fn start(&self) -> u128 {
        u128::low_bits(self.partners.len())
    }

    fn moves(&self, layer: usize, digits: u128, mut show: impl FnMut(u128, u128)) {
        match layer {
            0 => digits.ones().for_each(|digit| show(1 << digit, self.partners[digit])),
            _ if digits != 0 => show(digits, 0),
            _ => {}
        }
    }

    fn accepts(&self, _: u128) -> bool {
        true
    }
}

/// Its state has a bit for each required digit that is still wanted, of which there are 128 at most.
pub(super) struct RequiredMachine<'a> {
    pub required: &'a Required,
    pub size: usize,
}

impl Machine for RequiredMachine<'_> {
    type State = u128;

    fn variables(&self) -> usize {
        self.required.cells.len()
    }

    fn start(&self) -> u128 {
        u128::low_bits(self.required.digits.len())
    }

    fn moves(&self, _: usize, wanted: u128, mut show: impl FnMut(u128, u128)) {
        for digit in 0..self.size {
            let met = wanted.ones().find(|&at| self.required.digits[at] == digit);
            show(1 << digit, met.map_or(wanted, |at| wanted & !(1 << at)));
        }
    }

    fn accepts(&self, wanted: u128) -> bool {
        wanted == 0
    }
}

pub(super) struct AutomatonMachine<'a> {
    pub automaton: &'a Automaton,
    pub length: usize,
}

impl Machine for AutomatonMachine<'_> {
    type State = usize;

    fn variables(&self) -> usize {
        self.length
    }

    fn start(&self) -> usize {
        Automaton::START
    }

    fn moves(&self, _: usize, state: usize, mut show: impl FnMut(u128, usize)) {
        self.automaton.edges(state).iter().for_each(|&(digits, next)| show(digits.bits(), next));
    }

    fn accepts(&self, state: usize) -> bool {
        self.automaton.is_accepting(state)
    }
}

/// Another machine, which also remembers the digits of the present run of cells that all differ.
pub(super) struct Distinct<'a, M> {
    pub machine: &'a M,
    pub ends_run: &'a [bool],
}

/// For each of some cells, whether it is the last of a run of cells that all `differ`.
pub(super) fn ends_of_runs(cells: &[Cell], differ: impl Fn(Cell, Cell) -> bool) -> Vec<bool> {
    let mut first = 0;
    let ends_run = |next: usize| {
        let goes_on =
            next < cells.len() && cells[first..next].iter().all(|&cell| differ(cell, cells[next]));
        first = if goes_on { first } else { next };
        !goes_on
    };
    (1..=cells.len()).map(ends_run).collect()
}

impl<M: Machine> Machine for Distinct<'_, M> {
    type State = (M::State, u128);

    fn variables(&self) -> usize {
        self.machine.variables()
    }

    fn start(&self) -> Self::State {
        (self.machine.start(), 0)
    }

    fn moves(
        &self,
        layer: usize,
        (state, used): Self::State,
        mut show: impl FnMut(u128, Self::State),
    ) {
        self.machine.moves(layer, state, |digits, next| {
            for digit in (digits & !used).ones() {
                show(1 << digit, (next, if self.ends_run[layer] { 0 } else { used | 1 << digit }));
            }
        });
    }

    fn accepts(&self, (state, _): Self::State) -> bool {
        self.machine.accepts(state)
    }
}
