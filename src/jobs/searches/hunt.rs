//! A heuristic search for minimal puzzles with few or many clues.

use std::num::NonZeroUsize;

use itertools::Itertools;
use serde_json::Value;

use super::classes::{check_known, class_row};
use super::inputs::Prepared;
use super::{Inputs, Search, in_one_piece};
use crate::engine::{Engine, EngineError, Verdict};
use crate::jobs::run::{Identity, Run};
use crate::jobs::{
    FoundPuzzle, JobError, Observer, ResultRow, Settings, Storage, Summary, in_order,
};
use crate::model::{Puzzle, Rules, Stopped};
use crate::search::hunt::{self, Goal, Haul, HuntError, HuntOptions};
use crate::search::near::StartError;

/// [Hunts](hunt::Hunt) for puzzles, and gives each that beats all before it or meets the target.
///
/// It goes on until `count` classes meet the target, or it is stopped. Its folder can be resumed
/// with a higher count or a tighter target. It has no shards: give each machine its own seed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hunt {
    start: Start,
    /// The direction.
    pub goal: Goal,
    /// The number of clues, or for the hardest the depth, to reach or beat.
    pub target: Option<usize>,
    /// How many classes must meet the target.
    pub count: NonZeroUsize,
    /// Puzzles whose classes are not reported.
    pub known: Inputs,
}

#[derive(Clone, Debug)]
enum Start {
    Random(Rules),
    Given(Inputs),
}

impl Hunt {
    /// A hunt for few clues from a random puzzle, with no target.
    pub fn new(rules: &Rules) -> Self {
        Self::with_start(Start::Random(rules.clone()))
    }

    /// The same from unique puzzles or grids of one set of rules, whose classes are not reported.
    pub fn from_starts(starts: Inputs) -> Self {
        Self::with_start(Start::Given(starts))
    }

    fn with_start(start: Start) -> Self {
        let (goal, target, known) = Default::default();
        Self { start, goal, target, count: NonZeroUsize::MIN, known }
    }

    fn play(
        &self,
        hunt: &mut hunt::Hunt,
        rules: &Rules,
        run: &mut Run,
        settings: &Settings,
    ) -> Result<(), JobError> {
        let (mut engine, mut on_target) = (settings.build_engine()?, 0);
        for form in run.forms().filter_map(|form| Puzzle::parse(rules, form).ok()) {
            let counts = hunt.is_news(&form)
                && hunt.was_on_target(&form, engine.as_mut(), &settings.budget)?;
            on_target += usize::from(counts);
        }
        while on_target < self.count.get() {
            let (hauls, outcome) = if hunt.is_exhausted() {
                run.note("the hunt has long met no new class, and gives up");
                (Vec::new(), Err(Stopped.into()))
            } else {
                play_round(hunt, settings)
            };
            // A round that was cut short shows what it found, but after the mark: a resume plays it again.
            let task = [hunt.turns(), 0, 0];
            if outcome.is_err() || run.is_save_due() {
                run.mark(task, hunt.state())?;
            }
            run.tally().greatest("turns", hunt.turns() + hauls.len() as u64);
            for find in hunt.advance(hauls) {
                let mut row = class_row(&find.puzzle, &find.solution, &find.form);
                let clues = find.puzzle.clue_count() as u64;
                if let Some(rating) = find.rating {
                    row = row.with("depth", rating.depth).with("braid", rating.braid);
                }
                let is_new = run.emit(task, row)?;
                match (find.rating, self.goal) {
                    (Some(rating), _) => run.tally().greatest("depth", rating.depth.into()),
                    (_, Goal::Most) => run.tally().greatest("best", clues),
                    _ => run.tally().least("best", clues),
                };
                on_target += usize::from(is_new && hunt.is_on_target(&find));
                if on_target == self.count.get() {
                    return Ok(());
                }
            }
            outcome?;
            if let Some(record) = hunt.record() {
                let met = self.target.map(|_| format!(", {on_target} of {} on target", self.count));
                let (turns, met) = (hunt.turns(), met.unwrap_or_default());
                run.status(&format!("best {record} after {turns} turns{met}"))?;
            }
        }
        Ok(())
    }
}

impl Search for Hunt {
    type Found = FoundPuzzle;

    fn run_rows(
        &self,
        settings: &Settings,
        storage: &Storage,
        observer: &mut dyn Observer<ResultRow>,
    ) -> Result<Summary, JobError> {
        in_one_piece(storage, "a hunt")?;
        let mut identity = Identity::new("hunt")
            .with("most", self.goal == Goal::Most)
            .with("target", self.target)
            .with("count", self.count)
            .with("turns_version", hunt::Hunt::VERSION);
        if self.goal == Goal::Hardest {
            identity = identity.with("hardest", true);
        }
        (identity.is_seeded, identity.seed, identity.goes_on_from) =
            (true, settings.seed, asks_more);
        let mut options =
            HuntOptions { goal: self.goal, target: self.target, ..Default::default() };
        let rules = match &self.start {
            Start::Random(rules) => rules,
            Start::Given(starts) => {
                let starts = unique_starts(starts, settings)?;
                identity = identity.with_inputs(&starts);
                options.starts.extend(starts.items.iter().map(|item| item.record.puzzle.clone()));
                starts.items[0].record.puzzle.rules()
            }
        };
        let known = self.known.all()?;
        check_known(&known, |other| other == rules)?;
        options.check(rules)?;
        options.known = known.iter().copied().cloned().collect();
        let identity = identity.with_rules(rules).with_known(&known);
        identity.run(settings, storage, observer, |run, settings| {
            if run.is_complete() {
                return Ok(());
            }
            let mut hunt = hunt::Hunt::new(rules, options, run.seed().unwrap_or_default())?;
            hunt.learn_known(&settings.budget)?;
            if let Some(state) = run.state()? {
                hunt.resume(state)?;
            }
            self.play(&mut hunt, rules, run, settings)?;
            // Another engine or request may not have come upon every earlier find again.
            for row in run.early_rows().cloned().collect_vec() {
                run.emit([0; 3], row)?;
            }
            Ok(())
        })
    }
}

/// Whether a hunt differs from a stored one only in a tighter target or a higher count.
fn asks_more(wanted: &Value, stored: &Value) -> bool {
    let mut rest = stored.clone();
    for key in ["target", "count"] {
        let Some(field) = rest.get_mut(key) else { return false };
        field.clone_from(&wanted[key]);
    }
    let sign = if wanted["most"] == true || wanted["hardest"] == true { 1 } else { -1 };
    let demand =
        |hunt: &Value| (hunt["target"].as_i64().map(|clues| sign * clues), hunt["count"].as_u64());
    rest == *wanted && demand(wanted) > demand(stored)
}

fn unique_starts<'a>(
    starts: &'a Inputs,
    settings: &Settings,
) -> Result<Prepared<'a, ()>, JobError> {
    let (mut engine, mut rules) = (settings.build_engine()?, None);
    let unfit = |what| Err(format!("this has {what}, but a hunt starts from unique puzzles"));
    starts.prepare(|puzzle| {
        if puzzle.is_pencilmark() {
            return Ok(Err(StartError::Pencilmarks.to_string()));
        }
        Ok(match engine.check(puzzle)? {
            Verdict::None => unfit("no solution"),
            Verdict::Multiple(..) => unfit("several solutions"),
            _ if rules.get_or_insert_with(|| puzzle.rules().clone()) == puzzle.rules() => Ok(()),
            _ => Err("this has other rules than the first start of the hunt".into()),
        })
    })
}

/// The hauls of the round's turns, up to the first that fails.
fn play_round(hunt: &hunt::Hunt, settings: &Settings) -> (Vec<Haul>, Result<(), JobError>) {
    let (mut hauls, threads) = (Vec::new(), settings.threads.min(hunt.round()));
    let settings = &Settings { threads, ..settings.with_own_budget() };
    let take_turn = |engine: &mut Result<Box<dyn Engine>, EngineError>, turn| {
        settings.budget.check()?;
        let engine = engine.as_mut().map_err(|error| error.clone())?;
        hunt.take_turn(turn, &mut **engine, &settings.budget)
    };
    let outcome = in_order(
        0..hunt.round(),
        settings,
        hunt.round(),
        || settings.build_engine(),
        |engine, turn, _| take_turn(engine, turn),
        |haul| haul.map(|haul| hauls.push(haul)).map_err(JobError::from),
    );
    (hauls, outcome)
}

impl From<HuntError> for JobError {
    fn from(error: HuntError) -> Self {
        match error {
            HuntError::Engine(error) => error.into(),
            other => Self::unfit(other),
        }
    }
}
