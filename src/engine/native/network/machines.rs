//! Each kind of constraint as a machine, from which its diagram is made.

use super::diagram::Machine;
use crate::model::Automaton;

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
