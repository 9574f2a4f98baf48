//! The figures of each set and configuration.
//!
//! A run with no answer ranks behind all others in the quartiles, and counts as twice the timeout
//! in PAR-2. So giving up never makes a configuration look fast. An encoder that is wrong on any puzzle
//! gets no time on any, since leaving out clauses is the easiest way to be fast.

use std::collections::{BTreeMap, HashSet};

use itertools::{Itertools, iproduct};
use serde::Serialize;

use super::plan::Plan;
use super::statistics::{intervals, par2, quantile};
use super::{Outcome, Run, Stage};

pub const VIRTUAL_BEST: &str = "virtual best";

/// A row of the table: one configuration on one set. Times are CPU seconds, and a quantile is `None`
/// where it falls on a run with no answer.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Figures {
    /// The name of the set.
    pub set: String,
    /// The name of the configuration.
    pub configuration: String,
    /// All runs.
    pub runs: usize,
    /// Runs that answered within the limits.
    pub solved: usize,
    /// Runs that passed the limit on time.
    pub timeouts: usize,
    /// Runs whose engine stopped by itself.
    pub gave_up: usize,
    /// Runs that failed.
    pub errors: usize,
    /// Runs that passed the limit on memory.
    pub out_of_memory: usize,
    /// Runs that showed a user's encoding to be wrong.
    pub wrong: usize,
    /// Those of `timeouts` that got no formula in time.
    pub encoder_timeouts: usize,
    /// Those of `errors` in which the encoder failed.
    pub encoder_errors: usize,
    /// Those of `solved` whose answer rests on a user's encoding alone.
    pub unconfirmed: usize,
    /// Whether the encoder was wrong in this set or another. Then no run counts as solved.
    pub disqualified: bool,
    /// The median time.
    pub median: Option<f64>,
    /// The lower end of its 95% confidence interval.
    pub median_low: Option<f64>,
    /// The upper end.
    pub median_high: Option<f64>,
    /// The time that a quarter of the runs stay below.
    pub lower_quartile: Option<f64>,
    /// The time that three quarters stay below.
    pub upper_quartile: Option<f64>,
    /// The mean time, with twice the timeout for each run with no answer.
    pub par2: Option<f64>,
    /// The lower end of its 95% confidence interval.
    pub par2_low: Option<f64>,
    /// The upper end.
    pub par2_high: Option<f64>,
    /// The median time that the solved runs spent on encoding.
    pub encode_median: Option<f64>,
    /// The median time that they spent on the rest.
    pub solve_median: Option<f64>,
    /// The median formula's variables.
    pub variables: Option<u32>,
    /// The median formula's clauses.
    pub clauses: Option<u64>,
    /// The median over the solved runs, where the solver reports it.
    pub conflicts: Option<u64>,
    /// Likewise.
    pub decisions: Option<u64>,
    /// Likewise.
    pub propagations: Option<u64>,
    /// The most memory of any run for which it is known.
    pub peak_bytes: Option<u64>,
    /// The times of the solved runs, in ascending order.
    #[serde(skip)]
    pub times: Vec<f64>,
}

/// A row for each set and configuration that has runs, and for each set's virtual best solver.
pub fn all(plan: &Plan, runs: &[Run]) -> (Vec<Figures>, Vec<Figures>) {
    let wrong = runs.iter().filter(|run| run.outcome == Outcome::Wrong);
    let wrong: HashSet<&str> = wrong.filter_map(|run| run.encoder.as_deref()).collect();
    let is_out = |encoder: Option<&str>| encoder.is_some_and(|name| wrong.contains(name));
    let groups = runs.iter().into_group_map_by(|run| (&run.key.set, run.key.configuration.clone()));
    let rows = iproduct!(&plan.sets, &plan.configurations).filter_map(|(set, configuration)| {
        let runs = groups.get(&(&set.name, configuration.label()))?;
        let mut row = counts(runs);
        row.disqualified = is_out(configuration.encoder());
        if !row.disqualified {
            row.time(plan, runs);
            row.describe(runs);
        }
        Some(row)
    });

    let rivals = plan.configurations.iter().filter(|each| !is_out(each.encoder())).count();
    let best = plan.sets.iter().filter(|_| rivals > 1).filter_map(|set| {
        let own =
            runs.iter().filter(|run| run.key.set == set.name && !is_out(run.encoder.as_deref()));
        let races = own.into_group_map_by(|run| (run.key.puzzle, run.key.repeat));
        let races = races.into_values().filter(|race| race.len() == rivals);
        let winners =
            races.filter_map(|race| race.into_iter().min_by(|a, b| time(a).total_cmp(&time(b))));
        let winners = winners.collect_vec();
        let (set, configuration) = (set.name.clone(), VIRTUAL_BEST.into());
        let mut row = Figures { set, configuration, runs: winners.len(), ..Figures::default() };
        (row.runs > 0).then(|| row.time(plan, &winners))?;
        Some(row)
    });
    (rows.collect(), best.collect())
}

fn time(run: &Run) -> f64 {
    run.solved_in().unwrap_or(f64::INFINITY)
}

fn counts(runs: &[&Run]) -> Figures {
    let ended = |outcome| runs.iter().filter(move |run| run.outcome == outcome);
    let in_encoder =
        |outcome| ended(outcome).filter(|run| run.stage == Some(Stage::Encoder)).count();
    Figures {
        set: runs[0].key.set.clone(),
        configuration: runs[0].key.configuration.clone(),
        runs: runs.len(),
        timeouts: ended(Outcome::Timeout).count(),
        gave_up: ended(Outcome::GaveUp).count(),
        errors: ended(Outcome::Error).count(),
        out_of_memory: ended(Outcome::OutOfMemory).count(),
        wrong: ended(Outcome::Wrong).count(),
        encoder_timeouts: in_encoder(Outcome::Timeout),
        encoder_errors: in_encoder(Outcome::Error),
        unconfirmed: runs.iter().filter(|run| run.confirmed == Some(false)).count(),
        ..Figures::default()
    }
}

impl Figures {
    fn time(&mut self, plan: &Plan, runs: &[&Run]) {
        let known = |time: f64| time.is_finite().then_some(time);
        // In a fixed order, so that the order in which runs ended does not show in the intervals.
        let mut puzzles = BTreeMap::<usize, Vec<f64>>::new();
        for run in runs.iter().sorted_by_key(|run| run.key.repeat) {
            puzzles.entry(run.key.puzzle).or_default().push(time(run));
        }
        let puzzles = puzzles.into_values().collect_vec();
        let mut times = puzzles.concat();
        self.par2 = Some(par2(&times, plan.spec.timeout));
        [self.lower_quartile, self.median, self.upper_quartile] =
            [0.25, 0.5, 0.75].map(|share| known(quantile(&mut times, share)));
        if let Some([median, score]) = intervals(&puzzles, plan.spec.timeout, plan.seed) {
            [self.median_low, self.median_high] = median.map(known);
            [self.par2_low, self.par2_high] = score.map(known);
        }
        self.times = times.into_iter().filter_map(known).sorted_by(f64::total_cmp).collect();
        self.solved = self.times.len();
    }

    fn describe(&mut self, runs: &[&Run]) {
        let solved = || runs.iter().filter(|run| run.outcome == Outcome::Solved);
        let median_time = |part: fn(&Run) -> Option<f64>| {
            let mut times = solved().filter_map(|run| part(run)).collect_vec();
            (!times.is_empty()).then(|| quantile(&mut times, 0.5))
        };
        self.encode_median = median_time(|run| run.encode_seconds);
        self.solve_median = median_time(|run| Some(run.cpu_seconds - run.encode_seconds?));
        self.variables = middle(runs.iter().filter_map(|run| run.variables));
        self.clauses = middle(runs.iter().filter_map(|run| run.clauses));
        [self.conflicts, self.decisions, self.propagations] =
            ["conflicts", "decisions", "propagations"]
                .map(|name| middle(solved().filter_map(|run| run.effort.get(name).copied())));
        self.peak_bytes = runs.iter().filter_map(|run| run.peak_bytes).max();
    }
}

fn middle<T: Ord>(values: impl Iterator<Item = T>) -> Option<T> {
    let mut sorted = values.sorted();
    sorted.nth(sorted.len() / 2)
}
