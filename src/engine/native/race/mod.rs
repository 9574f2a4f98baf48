//! The solver for rules with constraints: the learning solver and the sliced search, in turns.
//!
//! The learning solver starts at once, and finds a small contradiction once where a search meets it
//! again and again. The sliced search visits a node in a fiftieth of the time. Turns are measured in
//! work, not time, so what is found depends only on the question.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use super::learning::Learner;
use super::meter::Meter;
use super::network::{Diagrams, Network};
use super::question::{Search, Start};
use super::slices::SlicedSearch;
use super::word::Word;
use crate::model::{Budget, Rules, Stopped};
use crate::simd::Level;

/// On larger boards a round takes too long, and a search without learning gets lost.
const LARGEST_SLICED: usize = 16;
/// The decisions that the learning solver gets first. Most questions need no more.
const FIRST_TURN: u64 = 64;
const SHORTEST_TURN: u64 = 50;
/// The sliced search's work is the rows that one sweep of each round reads. It decides most of what
/// it decides early, and has nine tenths of the time until then. Later it has half.
const EARLY_WORK: u64 = 50_000_000;
const EARLY_WORK_PER_DECISION: u64 = 100_000;
const WORK_PER_DECISION: u64 = 10_000;
/// Derived sums are wired in ever faster: at first so many edges, then each round one for so much
/// of the work so far. A short search thus pays for few, and a long one tries all.
const FIRST_CREDIT: i64 = 1500;
const WORK_PER_EDGE: u64 = 800;
const FEW_DERIVED: usize = 30;
/// After this many solutions the solver that has found more goes on alone.
const MOST_REMEMBERED: usize = 1000;

pub(super) struct Race<W> {
    network: Network,
    learner: Learner<W>,
    level: Level,
    /// The network as diagrams, once a question has needed them, if they are small enough.
    diagrams: Option<Option<Diagrams>>,
}

/// Shows each solution once, whichever solver finds it.
struct Finds<'a> {
    visit: &'a mut dyn FnMut(&[u8]) -> ControlFlow<()>,
    shown: FxHashSet<Box<[u8]>>,
    /// Whether both solvers are still running.
    is_shared: bool,
    /// How many the learning solver and the sliced search have found.
    counts: [u64; 2],
}

impl Finds<'_> {
    fn by(&mut self, solver: usize) -> impl FnMut(&[u8]) -> ControlFlow<()> {
        move |digits| {
            self.counts[solver] += 1;
            let is_new = if self.is_shared {
                self.shown.insert(digits.into())
            } else {
                !self.shown.contains(digits)
            };
            if is_new { (self.visit)(digits) } else { ControlFlow::Continue(()) }
        }
    }
}

impl<W: Word> Race<W> {
    pub(super) fn new(rules: &Rules, level: Level, budget: &Budget) -> Result<Self, Stopped> {
        let network = Network::of(rules, budget)?;
        Ok(Self { learner: Learner::new(&network), network, level, diagrams: None })
    }

    /// Runs both solvers until one ends or many solutions are shown, and then the one that is ahead.
    fn take_turns(
        &mut self,
        start: Start,
        meter: &mut Meter,
        finds: &mut Finds,
    ) -> Result<ControlFlow<()>, Stopped> {
        let Self { network, learner, level, diagrams } = self;
        let diagrams = match diagrams {
            Some(known) => known,
            none => none.insert(Diagrams::of(network, &meter.budget)?),
        };
        let Some(diagrams) = diagrams else { return Ok(ControlFlow::Continue(())) };
        let settled = |way| learner.settled(way);
        let mut sliced = SlicedSearch::new(learner.cover(), settled, &diagrams.essential, *level);
        let mut derived = network.derived.iter();
        let (mut work, mut decisions, mut credit) = (0, 0, FIRST_CREDIT);
        while finds.is_shared || finds.counts[1] > finds.counts[0] {
            meter.budget.check()?;
            while credit > 0
                && let Some(sum) = derived.next()
            {
                if let Some(placed) = diagrams.of_derived(sum, network, &meter.budget)? {
                    credit -= placed.diagram.size() as i64;
                    sliced.wire(&placed, true);
                }
                // A few come in time for the first restart.
                if derived.len() == 0 && network.derived.len() > FEW_DERIVED {
                    sliced.restart_soon();
                }
            }
            if sliced.round(meter, &mut finds.by(1)).is_break() {
                return Ok(ControlFlow::Break(()));
            }
            work += sliced.cost() as u64;
            credit += (work / WORK_PER_EDGE) as i64;
            let due = decisions_due(work) - decisions;
            if finds.is_shared && due >= SHORTEST_TURN {
                decisions += due;
                if learn(learner, due, start, meter, finds)?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            finds.is_shared = finds.shown.len() < MOST_REMEMBERED;
        }
        Ok(ControlFlow::Continue(()))
    }
}

/// The decisions that the learning solver gets for so much work of the sliced search.
fn decisions_due(work: u64) -> u64 {
    work / EARLY_WORK_PER_DECISION + work.saturating_sub(EARLY_WORK) / WORK_PER_DECISION
}

/// Gives the learning solver so many decisions. Breaks when the search is over.
fn learn<W: Word>(
    learner: &mut Learner<W>,
    decisions: u64,
    start: Start,
    meter: &mut Meter,
    finds: &mut Finds,
) -> Result<ControlFlow<()>, Stopped> {
    meter.set_patience(decisions);
    match learner.resume(start.guide, meter, &mut finds.by(0)) {
        Ok(()) => Ok(ControlFlow::Break(())),
        Err(Stopped) => meter.budget.check().map(ControlFlow::Continue),
    }
}

impl<W: Word> Search for Race<W> {
    fn search(
        &mut self,
        start: Start,
        meter: &mut Meter,
        visit: &mut dyn FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<(), Stopped> {
        let finds =
            &mut Finds { visit, shown: FxHashSet::default(), is_shared: true, counts: [0; 2] };
        let is_small = self.network.rules.size() <= LARGEST_SLICED;
        if !self.learner.begin(start)
            || learn(&mut self.learner, FIRST_TURN, start, meter, finds)?.is_break()
            || is_small && self.take_turns(start, meter, finds)?.is_break()
        {
            return Ok(());
        }
        finds.is_shared = false;
        learn(&mut self.learner, u64::MAX, start, meter, finds).map(drop)
    }
}

#[cfg(test)]
mod tests;
