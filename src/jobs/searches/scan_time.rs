//! Estimates the time that the scans of many grids take, as they would share their work.

use rand::RngExt;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::prepare::{State, WINDOW, prepare};
use super::scanner::{Scanner, Subject};
use super::scans::run_stretch;
use crate::engine::EngineError;
use crate::jobs::estimate::{CpuClock, Sample};
use crate::jobs::run::Harvest;
use crate::jobs::{Estimate, JobError, Settings};
use crate::model::{Budget, Grid, Rules};
use crate::search::scan::sharing::{Sharing, Team};

/// A grid's parts are timed for about this many CPU seconds.
const PARTS_SECONDS: f64 = 0.2;

/// Grids that follow each other in a search, of which a random one is timed.
pub struct Window<T> {
    pub subjects: Vec<Subject<T>>,
    /// The number of the search's grids that this one stands for.
    pub weight: f64,
    /// The CPU time that listing them takes.
    pub seconds: f64,
}

/// `draw` makes a random window, if there are grids. It is told how long one of some rules should be.
pub fn estimate_scans<S: Scanner>(
    settings: &Settings,
    scanner: &S,
    mut draw: impl FnMut(
        &dyn Fn(&Rules) -> usize,
        &mut ChaCha8Rng,
        &Budget,
    ) -> Result<Option<Window<S::About>>, EngineError>
    + Send,
) -> Result<Estimate, JobError> {
    let mut timer = Timer { scanner, sharing: Sharing::new(scanner.max_clues()), set_up: 0.0 };
    let (mut grids, settings) = (0.0, Settings { threads: 1, ..settings.clone() });
    let estimate = settings.pool()?.install(|| {
        Estimate::sample(&settings, |rng, budget, sample| {
            let length = |rules: &Rules| if timer.sharing.serves(rules) { WINDOW } else { 1 };
            let Some(window) = draw(&length, rng, budget)? else { return Ok(()) };
            grids += window.weight;
            timer.time(
                window,
                &Settings { budget: budget.clone(), ..settings.clone() },
                rng,
                sample,
            )
        })
    })?;
    let samples = estimate.samples as f64;
    Ok(estimate.plus(timer.set_up * timer.sharing.growth(samples, grids / samples)))
}

struct Timer<'a, S> {
    scanner: &'a S,
    sharing: Sharing,
    /// The CPU time that went into what `sharing` keeps for later grids.
    set_up: f64,
}

impl<S: Scanner> Timer<'_, S> {
    fn time(
        &mut self,
        Window { mut subjects, weight, seconds }: Window<S::About>,
        settings: &Settings,
        rng: &mut ChaCha8Rng,
        sample: &mut Sample,
    ) -> Result<(), EngineError> {
        let (budget, new_engine) = (&settings.budget, &|| settings.build_engine());
        let grids: Vec<Grid> = subjects.iter().map(|subject| subject.grid.clone()).collect();
        let (place, each) = (rng.random_range(0..grids.len()), weight / grids.len() as f64);
        sample.seconds += seconds * each;
        let teams = sample.time(each, || self.sharing.teams(&grids, budget))?;
        let settle = |team: &Team| self.sharing.settle(team, &grids, new_engine, budget);
        let state = match teams.into_iter().find(|team| team.places().contains(&place)) {
            None => State::Alone,
            // These share only what is kept, so a second scan of one grid costs what most will.
            Some(Team::Stacks(_)) => {
                let (team, clock) = (Team::Stacks(vec![place]), CpuClock::start());
                settle(&team)?;
                let first = clock.seconds();
                let mut again = sample.time(weight, || settle(&team))?;
                self.set_up += first - (clock.seconds() - first);
                State::Settled(again.swap_remove(0))
            }
            Some(team) => {
                let places = team.places();
                let mut all = sample.time(weight / places.len() as f64, || settle(&team))?;
                State::Settled(all.swap_remove(places.partition_point(|&it| it < place)))
            }
        };
        let subject = subjects.swap_remove(place);
        let mut prepared =
            sample.time(weight, || prepare(self.scanner, subject, state, settings))?;

        prepared.parts.shuffle(rng);
        let (mut engine, clock, mut done) = (new_engine()?, CpuClock::start(), 0.0);
        let mut parts = prepared.parts.iter().take_while(|_| clock.seconds() < PARTS_SECONDS);
        let outcome = parts.try_for_each(|&part| {
            done += 1.0;
            Harvest::unkept(budget, |harvest| {
                harvest.in_stretches(|harvest, from| {
                    run_stretch(
                        self.scanner,
                        &prepared,
                        (part, from),
                        &mut *engine,
                        budget,
                        harvest,
                    )
                })
            })
        });
        // A part that was too long to wait for may be the only such.
        let share = if outcome.is_ok() { done / prepared.parts.len() as f64 } else { 1.0 };
        sample.seconds += clock.seconds() * weight / share;
        outcome
    }
}
