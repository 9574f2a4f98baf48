//! Many boards at once, one to each 16-bit lane of a vector.
//!
//! Every lane runs its own depth-first search, in rounds. The vector half of a round (`round.rs`)
//! propagates and picks a guess for all lanes together. The scalar half, here, pushes and pops each
//! lane's stack, and refills lanes as they finish. When no puzzle is left to hand out, idle lanes
//! take untried branches from busy ones, so one hard puzzle fills the vector too.
//!
//! What a round does to a board depends on that board alone. So each puzzle has one search tree,
//! whatever shares the vector with it and whichever instructions run.

mod boxes;
mod crowding;
mod guess;
mod layout;
mod regions;
mod round;
mod stack;
mod vector;

use std::ops::{ControlFlow, Range};

use layout::LaneRegions;
use round::LaneBoards;
use stack::Stack;
use vector::LANES;
pub(super) use vector::LaneBoard;

use super::meter::Meter;
use super::question::Start;
use super::word::Word;
use crate::model::{RegionRules, Stopped};
use crate::simd::Level;

/// A supply of boards, and a place for their solutions.
pub(super) trait Work<const CELLS: usize> {
    /// The next board, with a ticket for it.
    fn next(&mut self) -> Option<(usize, Start<'_>)>;

    /// Takes a solution. Breaks if no more are wanted for this ticket.
    fn solution(&mut self, ticket: usize, solution: &LaneBoard<CELLS>) -> ControlFlow<()>;

    /// The search for this ticket has come to its end, rather than been stopped or given up.
    fn finished(&mut self, ticket: usize);
}

/// Which solutions of a board are shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    /// The first one or two of its search tree.
    First(usize),
    /// All, in an order that depends on the other boards.
    AsFound,
}

/// One board of the [`Work`].
#[derive(Clone)]
struct Job<const CELLS: usize> {
    ticket: usize,
    /// A bit for each lane that searches a part of its tree.
    lanes: u32,
    has_backtracked: bool,
    /// The round in which it began, or last showed a solution.
    since: u64,
    /// Its leftmost solutions so far, each with its place in the tree.
    found: Vec<(u128, LaneBoard<CELLS>)>,
}

#[derive(Clone)]
struct Lane<const CELLS: usize> {
    job: usize,
    /// Orders the parts of a job's tree from left to right. A lane that gives a branch away gives
    /// the upper half of its span with it.
    span: Range<u128>,
    /// For each open guess, the board on which that guess is ruled out.
    alternatives: Stack<CELLS>,
}

/// The solver for boards of up to `CELLS` cells.
pub(super) struct LaneSolver<const CELLS: usize> {
    boards: Box<LaneBoards>,
    lanes: [Lane<CELLS>; LANES],
    jobs: [Job<CELLS>; LANES],
    busy_lanes: u32,
    open_jobs: u32,
    /// Whether a board may spread over lanes when its first solutions are wanted. If not, whether
    /// it is given up depends on that board alone.
    shares_in_order: bool,
    round: u64,
}

impl<const CELLS: usize> LaneSolver<CELLS> {
    pub(super) fn new(rules: &RegionRules, level: Level, shares_in_order: bool) -> Self {
        assert_eq!(CELLS % 8, 0);
        assert!(rules.cell_count() <= CELLS);
        let lane = Lane { job: 0, span: 0..0, alternatives: Stack::default() };
        let job = Job { ticket: 0, lanes: 0, has_backtracked: false, since: 0, found: Vec::new() };
        Self {
            boards: Box::new(LaneBoards::new(LaneRegions::of(rules), level)),
            lanes: std::array::from_fn(|_| lane.clone()),
            jobs: std::array::from_fn(|_| job.clone()),
            busy_lanes: 0,
            open_jobs: 0,
            shares_in_order,
            round: 0,
        }
    }

    /// Searches every board of `work`, and gives up those that outlast the meter's patience.
    pub(super) fn run(
        &mut self,
        work: &mut dyn Work<CELLS>,
        order: Order,
        meter: &mut Meter,
    ) -> Result<(), Stopped> {
        (self.busy_lanes, self.open_jobs) = (0, 0);
        let mut has_more = true;
        loop {
            has_more = has_more && self.refill(work);
            if self.busy_lanes == 0 {
                return Ok(());
            }
            if self.busy_lanes != u32::MAX && (self.shares_in_order || order == Order::AsFound) {
                self.share();
            }
            meter.work(CELLS as u64 / 32)?;
            let survey = self.boards.round(self.busy_lanes);
            self.round += 1;
            let stuck = survey.stuck & self.busy_lanes;
            meter.guesses += u64::from(stuck.count_ones());
            for lane in stuck.ones() {
                self.boards.guess(lane, self.lanes[lane].alternatives.push());
            }
            for lane in (survey.solved & self.busy_lanes).ones() {
                if self.busy_lanes >> lane & 1 == 1 {
                    self.report(lane, work, order);
                }
            }
            for lane in ((survey.dead | survey.solved) & self.busy_lanes).ones() {
                if self.busy_lanes >> lane & 1 == 1 {
                    self.backtrack(lane, work, meter.patience());
                }
            }
        }
    }

    /// Starts a job on each idle lane, and tells whether there may be more.
    fn refill(&mut self, work: &mut dyn Work<CELLS>) -> bool {
        let mut board = [0; CELLS];
        for lane in (!self.busy_lanes).ones() {
            let Some((ticket, start)) = work.next() else {
                return false;
            };
            self.boards.spell_out(start, &mut board);
            let slot = (!self.open_jobs).lowest();
            self.open_jobs |= 1 << slot;
            let job = &mut self.jobs[slot];
            (job.ticket, job.lanes, job.has_backtracked, job.since) =
                (ticket, 0, false, self.round);
            job.found.clear();
            self.start(lane, slot, 0..u128::MAX, &board);
        }
        true
    }

    #[inline]
    fn start(&mut self, lane: usize, job: usize, span: Range<u128>, board: &LaneBoard<CELLS>) {
        self.boards.write(lane, board);
        (self.lanes[lane].job, self.lanes[lane].span) = (job, span);
        self.lanes[lane].alternatives.clear();
        self.jobs[job].lanes |= 1 << lane;
        self.busy_lanes |= 1 << lane;
    }

    /// Gives idle lanes the oldest untried branches of busy ones, which are the rightmost and the largest.
    fn share(&mut self) {
        for giver in self.busy_lanes.ones() {
            let Lane { job, span, alternatives } = &mut self.lanes[giver];
            let (job, middle) = (*job, span.start.midpoint(span.end));
            // A search that runs straight to its answer needs no help.
            if !self.jobs[job].has_backtracked || middle == span.start {
                continue;
            }
            let Some(taker) = (!self.busy_lanes).ones().next() else {
                return;
            };
            if let Some(board) = alternatives.take_oldest().copied() {
                let given = middle..std::mem::replace(&mut span.end, middle);
                self.start(taker, job, given, &board);
            }
        }
    }

    /// Takes a lane's solution, and stops the lanes that it makes pointless.
    fn report(&mut self, lane: usize, work: &mut dyn Work<CELLS>, order: Order) {
        let (slot, place) = (self.lanes[lane].job, self.lanes[lane].span.start);
        let (job, mut solution) = (&mut self.jobs[slot], [0; CELLS]);
        self.boards.read(lane, &mut solution);
        let pointless_from = match order {
            Order::AsFound => {
                job.since = self.round;
                work.solution(job.ticket, &solution).is_break().then_some(0)
            }
            Order::First(wanted) => {
                let index = job.found.partition_point(|&(other, _)| other <= place);
                job.found.insert(index, (place, solution));
                job.found.truncate(wanted);
                job.found.get(wanted - 1).map(|&(last, _)| last)
            }
        };
        if let Some(from) = pointless_from {
            for lane in job.lanes.ones() {
                if self.lanes[lane].span.start >= from {
                    self.release(lane, work);
                }
            }
        }
    }

    #[inline]
    fn backtrack(&mut self, lane: usize, work: &mut dyn Work<CELLS>, patience: u64) {
        let Lane { job, alternatives, .. } = &mut self.lanes[lane];
        let Some(board) = alternatives.pop() else {
            return self.release(lane, work);
        };
        self.boards.write(lane, board);
        let (slot, job) = (*job, &mut self.jobs[*job]);
        job.has_backtracked = true;
        if self.round - job.since > patience {
            self.open_jobs &= !(1 << slot);
            self.busy_lanes &= !job.lanes;
        }
    }

    fn release(&mut self, lane: usize, work: &mut dyn Work<CELLS>) {
        let slot = self.lanes[lane].job;
        let job = &mut self.jobs[slot];
        self.busy_lanes &= !(1 << lane);
        job.lanes &= !(1 << lane);
        if job.lanes == 0 {
            self.open_jobs &= !(1 << slot);
            let _ = job.found.iter().try_for_each(|(_, board)| work.solution(job.ticket, board));
            work.finished(job.ticket);
        }
    }
}
