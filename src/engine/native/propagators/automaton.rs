//! An automaton that is too large to unroll. It is only run, and its conflicts rest on all its cells.

use std::sync::Arc;

use itertools::Itertools;

use super::propagator::Propagator;
use crate::engine::native::word::Word;
use crate::model::Automaton;

pub(super) struct AutomatonChecker(pub Arc<Automaton>);

impl<W: Word> Propagator<W> for AutomatonChecker {
    fn narrow(&mut self, domains: &mut [W]) -> bool {
        let step = |states: Vec<usize>, &domain: &W| {
            let edges = states.into_iter().flat_map(|state| self.0.edges(state));
            let open = edges.filter(|(digits, _)| W::from_u128(digits.bits()) & domain != W::ZERO);
            open.map(|&(_, target)| target).sorted_unstable().dedup().collect()
        };
        let ends = domains.iter().fold(vec![Automaton::START], step);
        ends.into_iter().any(|state| self.0.is_accepting(state))
    }

    fn widen(&mut self, _: &mut [W], _: &[W]) {}
}
