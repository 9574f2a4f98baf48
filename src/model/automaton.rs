//! Finite automata over digits.

use std::collections::BTreeMap;
use std::hash::Hash;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Digit, DigitSet, RulesError};

/// A finite automaton that reads digits. It may be non-deterministic, and it starts in state 0.
///
/// ```
/// use cluesat::model::{Automaton, Digit};
///
/// // The state is the parity of the sum so far.
/// let even = Automaton::explore(4, [0], |sum, digit| [(sum + digit.get()) % 2], |&sum| sum == 0)?;
/// assert!(even.accepts([1, 2, 3].map(|value| Digit::new(value).unwrap())));
/// assert!(even.is_deterministic() && even.state_count() == 2);
/// # Ok::<(), cluesat::model::RulesError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Automaton {
    edges: Vec<Vec<(DigitSet, usize)>>,
    accepting: Vec<bool>,
}

impl Automaton {
    /// The state in which it starts.
    pub const START: usize = 0;
    /// The most states that an automaton may have.
    pub const MAX_STATES: usize = 1 << 16;

    /// The automaton of the states that `next` reaches from `starts` with the digits up to `size`.
    /// States from which nothing is accepted are left out, and states that act alike are merged.
    ///
    /// # Errors
    /// If it reaches more than [`Self::MAX_STATES`] states.
    pub fn explore<S: Clone + Eq + Hash, I: IntoIterator<Item = S>>(
        size: usize,
        starts: impl IntoIterator<Item = S>,
        next: impl Fn(&S, Digit) -> I,
        accepts: impl Fn(&S) -> bool,
    ) -> Result<Self, RulesError> {
        // State 0 stands for all the starts together, and each later state for one `S`.
        let mut states = vec![starts.into_iter().collect_vec()];
        let mut numbers = FxHashMap::default();
        let mut found = Self { edges: Vec::new(), accepting: Vec::new() };
        while let Some(sources) = states.get_mut(found.edges.len()).map(std::mem::take) {
            let mut edges = Vec::new();
            for (source, digit) in
                sources.iter().cartesian_product((0..size).map(Digit::from_index))
            {
                for target in next(source, digit) {
                    let number = *numbers.entry(target).or_insert_with_key(|target: &S| {
                        states.push(vec![target.clone()]);
                        states.len() - 1
                    });
                    edges.push((DigitSet::only(digit), number));
                }
            }
            if numbers.len() > Self::MAX_STATES {
                return Err(RulesError(format!(
                    "its automaton is over the limit on states, {}",
                    Self::MAX_STATES
                )));
            }
            found.edges.push(by_target(edges));
            found.accepting.push(sources.iter().any(&accepts));
        }
        Ok(found.trimmed().merged())
    }

    /// The number of states.
    pub fn state_count(&self) -> usize {
        self.edges.len()
    }

    /// The digits that lead from a state to each of its successors, in the order of those.
    ///
    /// # Panics
    /// If there is no such state.
    #[inline]
    pub fn edges(&self, state: usize) -> &[(DigitSet, usize)] {
        &self.edges[state]
    }

    /// Whether a line may end in this state.
    ///
    /// # Panics
    /// If there is no such state.
    #[inline]
    pub fn is_accepting(&self, state: usize) -> bool {
        self.accepting[state]
    }

    /// Whether no digit leads from one state to two.
    pub fn is_deterministic(&self) -> bool {
        self.edges.iter().all(|edges| {
            let all = edges.iter().fold(DigitSet::EMPTY, |all, &(digits, _)| all | digits);
            all.len() == edges.iter().map(|(digits, _)| digits.len()).sum::<usize>()
        })
    }

    /// Whether some run over these digits ends in an accepting state.
    pub fn accepts(&self, digits: impl IntoIterator<Item = Digit>) -> bool {
        let step = |states: Vec<usize>, digit| {
            let edges = states.into_iter().flat_map(|state| self.edges(state));
            let taken = edges.filter(|(digits, _)| digits.contains(digit));
            taken.map(|&(_, target)| target).sorted_unstable().dedup().collect()
        };
        let ends = digits.into_iter().fold(vec![Self::START], step);
        ends.into_iter().any(|state| self.is_accepting(state))
    }

    /// Without the states from which nothing is accepted, except the start.
    fn trimmed(self) -> Self {
        let mut sources = vec![Vec::new(); self.state_count()];
        for (source, edges) in self.edges.iter().enumerate() {
            edges.iter().for_each(|&(_, target)| sources[target].push(source));
        }
        let mut live = self.accepting.clone();
        let mut open = live.iter().positions(|&live| live).collect_vec();
        while let Some(state) = open.pop() {
            open.extend(sources[state].iter().filter(|&&s| !std::mem::replace(&mut live[s], true)));
        }
        live[Self::START] = true;
        let mut numbers = 0..;
        self.renumbered(&live.iter().map(|&live| live.then(|| numbers.next())?).collect_vec())
    }

    /// Merges states that have the same edges, until none have or a few rounds are done. That
    /// shrinks the layered automata of rules well, at a cost that no input can make quadratic.
    fn merged(mut self) -> Self {
        for _ in 0..32 {
            let mut classes = FxHashMap::default();
            let class_of = |behaviour| {
                let fresh = classes.len();
                Some(*classes.entry(behaviour).or_insert(fresh))
            };
            let numbers = self.edges.iter().zip(&self.accepting).map(class_of).collect_vec();
            if classes.len() == self.state_count() {
                break;
            }
            self = self.renumbered(&numbers);
        }
        self
    }

    /// Each state under its new number, or left out. Numbers must first appear in ascending order.
    fn renumbered(&self, numbers: &[Option<usize>]) -> Self {
        let kept = (0..self.state_count()).filter(|&state| numbers[state].is_some());
        let state = |state: usize| {
            let edges = self.edges[state].iter();
            let edges = edges.filter_map(|&(digits, target)| Some((digits, numbers[target]?)));
            (by_target(edges), self.accepting[state])
        };
        let (edges, accepting) = kept.unique_by(|&state| numbers[state]).map(state).unzip();
        Self { edges, accepting }
    }
}

fn by_target(edges: impl IntoIterator<Item = (DigitSet, usize)>) -> Vec<(DigitSet, usize)> {
    let mut joined = BTreeMap::<usize, DigitSet>::new();
    for (digits, target) in edges {
        *joined.entry(target).or_default() |= digits;
    }
    joined.into_iter().map(|(target, digits)| (digits, target)).collect()
}
