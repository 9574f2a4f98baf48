//! Which deductions unit propagation makes.
//!
//! More facts never make propagation find less. So a deduction is found on every board exactly when
//! each of its instances is found from its bare premises, and those are few enough to try them all.

use itertools::{Itertools, iproduct};

use super::subject::Examined;
use crate::cnf::UnitPropagator;
use crate::model::{Budget, Cell, Clue, names};

/// A way in which people fill in a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[derive(strum::VariantArray, strum::IntoStaticStr)]
#[non_exhaustive]
#[strum(serialize_all = "snake_case")]
pub enum PropagationGoal {
    /// A placed digit leaves its peers, and a cell with one digit left takes it.
    NakedSingles,
    /// A placed digit leaves its peers and fills its cell, and a digit with one place left in a
    /// full region goes there.
    HiddenSingles,
    /// A digit that a full region has only where it meets another region leaves the rest of that.
    LockedCandidates,
}

names!(PropagationGoal);

/// Whether unit propagation makes a deduction.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Propagation {
    /// The deduction.
    pub deduction: PropagationGoal,
    /// An instance that it misses. With none, it found all that were tried.
    pub miss: Option<MissedFact>,
    /// How many instances were tried.
    pub tried: u64,
    /// Whether that settles it: there is a miss, or the budget allowed every instance to be tried.
    pub is_proved: bool,
}

/// Facts from which another follows, but not by unit propagation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MissedFact {
    /// What is assumed, besides the formula.
    pub premises: Vec<Clue>,
    /// What is not found.
    pub conclusion: Clue,
}

/// Premises, and what follows from them.
type Instance = (Vec<Clue>, Vec<Clue>);

pub(super) fn measure(subject: &Examined, budget: &Budget) -> Vec<Propagation> {
    let mut units = UnitPropagator::new(&subject.formula);
    let measure = |&deduction| {
        let mut found = Propagation { deduction, miss: None, tried: 0, is_proved: true };
        // A formula that propagation refutes gives everything.
        let Some(units) = &mut units else { return found };
        for (premises, conclusions) in instances(subject, deduction) {
            if budget.is_spent() {
                return Propagation { is_proved: false, ..found };
            }
            found.tried += 1;
            let missed = units.supposing(premises.iter().map(|&p| subject.clue_lit(p)), |units| {
                conclusions.into_iter().find(|&fact| !units.holds(subject.clue_lit(fact)))
            });
            if let Some(conclusion) = missed.flatten() {
                return Propagation { miss: Some(MissedFact { premises, conclusion }), ..found };
            }
        }
        found
    };
    PropagationGoal::ALL.iter().map(measure).collect()
}

fn instances<'a>(
    subject: &Examined<'a>,
    deduction: PropagationGoal,
) -> Box<dyn Iterator<Item = Instance> + 'a> {
    let (rules, regions) = (subject.rules, subject.rules.regions());
    let full = regions.iter().filter(|region| rules.is_full(region));
    let candidates = iproduct!(rules.cells(), rules.digits());
    let other_digits = move |cell, digit| {
        rules.digits().filter(move |&other| other != digit).map(move |d| Clue::RuledOut(cell, d))
    };
    let ruled_out = |cells: &[Cell], but: &[Cell], digit| {
        let cells = cells.iter().filter(|cell| !but.contains(cell));
        cells.map(|&cell| Clue::RuledOut(cell, digit)).collect_vec()
    };
    let leaves_peers = candidates.clone().map(move |(cell, digit)| {
        (vec![Clue::Given(cell, digit)], ruled_out(rules.peers(cell), &[], digit))
    });
    match deduction {
        PropagationGoal::NakedSingles => {
            Box::new(leaves_peers.chain(candidates.map(move |(cell, digit)| {
                (other_digits(cell, digit).collect(), vec![Clue::Given(cell, digit)])
            })))
        }
        PropagationGoal::HiddenSingles => {
            let last_place = iproduct!(full, rules.digits()).flat_map(move |(region, digit)| {
                region.cells().iter().map(move |&cell| {
                    (ruled_out(region.cells(), &[cell], digit), vec![Clue::Given(cell, digit)])
                })
            });
            let fills_cell = candidates.map(move |(cell, digit)| {
                (vec![Clue::Given(cell, digit)], other_digits(cell, digit).collect())
            });
            Box::new(last_place.chain(leaves_peers).chain(fills_cell))
        }
        PropagationGoal::LockedCandidates => Box::new(full.flat_map(move |base| {
            let met = base.cells().iter().flat_map(|&cell| rules.regions_of(cell)).duplicates();
            let covers = met.map(|&at| &regions[at]).filter(move |&cover| cover != base);
            iproduct!(covers, rules.digits()).map(move |(cover, digit)| {
                let (base, cover) = (base.cells(), cover.cells());
                (ruled_out(base, cover, digit), ruled_out(cover, base, digit))
            })
        })),
    }
}
