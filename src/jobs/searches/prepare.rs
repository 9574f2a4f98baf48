//! Sets up the scans of a stream of grids, and lets those that can do so share their work.
//!
//! A shared scan only tells which parts of a grid's own scan have puzzles. So the tasks, their rows
//! and their order are the same whichever grids meet, in any shard and after any resumption.

use std::collections::VecDeque;
use std::iter::Fuse;

use itertools::Itertools;
use rayon::ThreadPool;
use rayon::prelude::*;

use super::scanner::{Scanner, Subject};
use crate::engine::EngineError;
use crate::jobs::{JobError, Settings};
use crate::model::Grid;
use crate::search::scan::settled::Settled;
use crate::search::scan::sharing::{Sharing, Team};
use crate::search::scan::{Scan, ScanStats};

/// Grids that can share work are sought among this many.
pub const WINDOW: usize = 2048;

/// A grid whose parts can be run.
pub struct Prepared<T> {
    pub subject: Subject<T>,
    /// `None` if the grid is known to have no puzzle.
    pub scan: Option<Scan>,
    /// The parts to run, in order. The first is part 0, which counts the grid, whatever the scan.
    pub parts: Vec<usize>,
    /// Its share of the effort of a shared scan.
    pub stats: ScanStats,
}

type Pending<T> = (Subject<T>, State);

pub enum State {
    Alone,
    Waiting,
    Settled(Settled),
}

/// The prepared grids in order, a few at a time. Nothing after an error may be used.
pub struct Batches<'a, S: Scanner, I> {
    scanner: &'a S,
    settings: &'a Settings,
    pool: ThreadPool,
    sharing: &'a Sharing,
    subjects: Fuse<I>,
    /// The grids of the window. Those that have not been handed on are also in `left`.
    grids: Vec<Grid>,
    left: VecDeque<Pending<S::About>>,
    teams: VecDeque<Team>,
    /// What comes after the window.
    failure: Option<EngineError>,
}

impl<'a, S, I> Batches<'a, S, I>
where
    S: Scanner,
    I: Iterator<Item = Result<Subject<S::About>, EngineError>>,
{
    pub fn new(
        scanner: &'a S,
        settings: &'a Settings,
        sharing: &'a Sharing,
        subjects: I,
    ) -> Result<Self, JobError> {
        let (grids, left, teams, failure) = Default::default();
        let (pool, subjects) = (settings.pool()?, subjects.fuse());
        Ok(Self { scanner, settings, pool, sharing, subjects, grids, left, teams, failure })
    }

    /// Takes the next window, which is long only while the grids might share work.
    fn look_ahead(&mut self) -> Result<(), EngineError> {
        self.grids.clear();
        while self.failure.is_none()
            && (self.grids.len() < self.settings.threads
                || self.grids.len() < WINDOW
                    && self.grids.last().is_some_and(|grid| self.sharing.serves(grid.rules())))
        {
            match self.subjects.next() {
                None => break,
                Some(Err(error)) => self.failure = Some(error),
                Some(Ok(subject)) => {
                    self.grids.push(subject.grid.clone());
                    self.left.push_back((subject, State::Alone));
                }
            }
        }
        // Shards that each take some parts of every grid would all repeat a team's whole scan.
        let is_dealt = self.left.iter().any(|(subject, _)| subject.is_shared);
        let grids = if is_dealt { &[] } else { &self.grids[..] };
        let teams = || self.sharing.teams(grids, &self.settings.budget);
        self.teams = self.pool.install(teams)?.into();
        self.teams.iter().flat_map(Team::places).for_each(|at| self.left[at].1 = State::Waiting);
        Ok(())
    }

    /// Scans a team for each thread. The first of them has the first grid that waits.
    fn settle(&mut self) -> Result<(), EngineError> {
        let Self { settings, sharing, grids, .. } = self;
        let teams = self.teams.drain(..settings.threads.min(self.teams.len())).collect_vec();
        let new_engine = || settings.build_engine();
        let settle = |team| sharing.settle(team, grids, &new_engine, &settings.budget);
        let all: Result<Vec<_>, _> = self.pool.install(|| teams.par_iter().map(settle).collect());
        let first = grids.len() - self.left.len();
        for (place, settled) in teams.iter().flat_map(Team::places).zip(all?.into_iter().flatten())
        {
            self.left[place - first].1 = State::Settled(settled);
        }
        Ok(())
    }

    /// The grids at the front that do not wait.
    fn ready(&mut self) -> Result<Vec<Pending<S::About>>, EngineError> {
        if self.left.is_empty() {
            self.look_ahead()?;
        }
        match self.left.front() {
            None => self.failure.clone().map_or(Ok(()), Err)?,
            Some((_, State::Waiting)) => self.settle()?,
            Some(_) => {}
        }
        // Setting up a scan can cost as much as running it, so each thread sets one up.
        let mut scans = 0;
        let ready = self.left.iter().take_while(|(_, state)| {
            scans += usize::from(!matches!(state, State::Settled(it) if it.puzzles.is_empty()));
            scans <= self.settings.threads && !matches!(state, State::Waiting)
        });
        Ok(self.left.drain(..ready.count()).collect())
    }
}

impl<S, I> Iterator for Batches<'_, S, I>
where
    S: Scanner,
    I: Iterator<Item = Result<Subject<S::About>, EngineError>>,
{
    type Item = Vec<Result<Prepared<S::About>, EngineError>>;

    fn next(&mut self) -> Option<Self::Item> {
        let (scanner, settings) = (self.scanner, self.settings);
        let prepare = |(subject, state)| prepare(scanner, subject, state, settings);
        match self.ready() {
            Ok(ready) if ready.is_empty() => None,
            Ok(ready) => Some(self.pool.install(|| ready.into_par_iter().map(prepare).collect())),
            Err(error) => Some(vec![Err(error)]),
        }
    }
}

pub fn prepare<S: Scanner>(
    scanner: &S,
    mut subject: Subject<S::About>,
    state: State,
    Settings { budget, .. }: &Settings,
) -> Result<Prepared<S::About>, EngineError> {
    let (puzzles, stats) = match state {
        State::Settled(Settled { puzzles, stats }) => (Some(puzzles), stats),
        State::Alone | State::Waiting => (None, ScanStats::default()),
    };
    if puzzles.as_ref().is_some_and(Vec::is_empty) {
        return Ok(Prepared { subject, scan: None, parts: vec![0], stats });
    }
    let options = scanner.options(&mut subject)?;
    let scan = Scan::new(&subject.grid, &options, budget)?;
    let parts = match puzzles {
        Some(puzzles) => puzzles.iter().filter_map(|puzzle| scan.part_of(puzzle)).collect(),
        None => (0..scan.parts()).collect_vec(),
    };
    let parts = parts.into_iter().chain([0]).sorted().dedup().collect();
    Ok(Prepared { subject, scan: Some(scan), parts, stats })
}
