//! A formula with its variables and clauses in a seeded order, to tell a solver's luck from its skill.

use itertools::Itertools;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::VariableMap;
use crate::cnf::{ClauseSink, Formula, Lit};

/// A renumbering of a formula's variables, and the seed of the order of its clauses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Shuffle {
    pub seed: u64,
    /// The cell variables under their new numbers.
    pub map: VariableMap,
    images: Vec<Lit>,
}

impl Shuffle {
    pub fn new(seed: u64, map: &VariableMap, variables: u32) -> Self {
        let images = permuted((1..=variables).map(Lit::positive), seed, 0);
        Self { seed, map: map.renumbered(|lit| image(&images, lit)), images }
    }

    pub fn emit(&self, formula: &Formula, sink: &mut dyn ClauseSink) {
        for clause in permuted(formula.clauses(), self.seed, 1) {
            if sink.is_closed() {
                return;
            }
            sink.add_clause(&clause.iter().map(|&lit| image(&self.images, lit)).collect_vec());
        }
    }
}

fn image(images: &[Lit], lit: Lit) -> Lit {
    images[lit.variable() as usize - 1].signed(lit.is_positive())
}

/// Fisher and Yates. A stored header names only the seed, and `rand` does not promise that its own
/// shuffle will stay the same.
fn permuted<T>(items: impl Iterator<Item = T>, seed: u64, stream: u64) -> Vec<T> {
    let (mut items, mut rng) = (items.collect_vec(), ChaCha8Rng::seed_from_u64(seed));
    rng.set_stream(stream);
    for last in 1..items.len() {
        items.swap(last, (rng.next_u64() % (last as u64 + 1)) as usize);
    }
    items
}
