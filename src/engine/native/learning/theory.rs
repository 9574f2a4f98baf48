//! The propagators' side of the search: it keeps each cell's domain in step with the trail, wakes
//! the propagators of the cells that change, and asks them for a reason only when a conflict's
//! analysis comes to it. This is lazy clause generation (Ohrimenko, Stuckey and Codish, 2009).

use std::collections::VecDeque;

use itertools::Itertools;

use super::literal::{Inference, Literal, Reason};
use super::trail::Trail;
use crate::engine::native::cover::{ExactCover, Way};
use crate::engine::native::propagators::Attached;
use crate::engine::native::word::Word;
use crate::model::Cell;

pub(super) struct Theory<W> {
    propagators: Vec<Attached<W>>,
    /// For each cell, the propagators that it wakes.
    woken_by: Vec<Vec<u32>>,
    queue: VecDeque<u32>,
    is_queued: Vec<bool>,
    /// Each cell's digits after the first `done` literals of the trail.
    domains: Vec<W>,
    /// Each cell's digits before any decision.
    widest: Vec<W>,
    done: usize,
    /// The place on the trail of each way that is ruled out.
    places: Vec<u32>,
    /// The literals that each way's inference rests on, once they are known. The last is for a conflict.
    causes: Vec<(bool, Vec<Literal>)>,
    /// Domains on their way to and from a propagator.
    scratch: [Vec<W>; 3],
}

impl<W: Word> Theory<W> {
    pub(super) fn new(propagators: Vec<Attached<W>>, cell_count: usize) -> Self {
        let mut woken_by = vec![Vec::new(); cell_count];
        for (index, attached) in (0..).zip(&propagators) {
            attached.cells.iter().unique().for_each(|cell| woken_by[cell.index()].push(index));
        }
        Self {
            is_queued: vec![false; propagators.len()],
            propagators,
            woken_by,
            queue: VecDeque::new(),
            domains: Vec::new(),
            widest: Vec::new(),
            done: 0,
            places: Vec::new(),
            causes: Vec::new(),
            scratch: Default::default(),
        }
    }

    pub(super) fn reset(&mut self, cover: &ExactCover) {
        if self.propagators.is_empty() {
            return;
        }
        let given = |&digit: &u8| if digit == 0 { W::ZERO } else { W::bit(usize::from(digit - 1)) };
        self.domains.clear();
        self.domains.extend(cover.digits.iter().map(given));
        for &(cell, digit) in &cover.placements {
            self.domains[cell.index()] |= given(&digit);
        }
        self.widest.clone_from(&self.domains);
        self.done = 0;
        self.places.resize(cover.placements.len(), 0);
        self.causes.resize(cover.placements.len() + 1, (false, Vec::new()));
        self.queue.clear();
        self.queue.extend(0..self.propagators.len() as u32);
        self.is_queued.fill(true);
    }

    /// Runs propagators until one rules something out, and tells whether one did. Fails with a
    /// conflict. Every single must have been taken.
    #[inline]
    pub(super) fn propagate(
        &mut self,
        cover: &ExactCover,
        trail: &mut Trail,
    ) -> Result<bool, Reason> {
        if self.propagators.is_empty() {
            return Ok(false);
        }
        self.follow(cover, trail);
        while let Some(index) = self.queue.pop_front() {
            let has_narrowed = self.run(index, cover, trail);
            self.is_queued[index as usize] = false;
            if has_narrowed? {
                if self.propagators[index as usize].repeats_a_cell {
                    self.wake(index);
                }
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline]
    fn run(&mut self, index: u32, cover: &ExactCover, trail: &mut Trail) -> Result<bool, Reason> {
        let Attached { cells, propagator, .. } = &mut self.propagators[index as usize];
        let reason = Reason::Propagator(Inference { propagator: index, known: self.done as u32 });
        let narrowed = &mut self.scratch[0];
        narrowed.clear();
        narrowed.extend(cells.iter().map(|cell| self.domains[cell.index()]));
        if !propagator.narrow(narrowed) {
            self.causes[cover.placements.len()].0 = false;
            return Err(reason);
        }
        for (&cell, &kept) in cells.iter().zip(&*narrowed) {
            let lost = self.domains[cell.index()] & !kept;
            if lost == W::ZERO {
                continue;
            }
            for way in cover.ways_of_cell[cell.index()].clone() {
                if lost & bit_of(cover, way) != W::ZERO && trail.is_open(way) {
                    self.causes[way as usize].0 = false;
                    trail.assign(cover, Literal::ruled_out(way), reason);
                }
            }
        }
        let has_narrowed = self.done < trail.literals.len();
        self.follow(cover, trail);
        Ok(has_narrowed)
    }

    #[inline]
    fn wake(&mut self, index: u32) {
        if !std::mem::replace(&mut self.is_queued[index as usize], true) {
            self.queue.push_back(index);
        }
    }

    #[inline]
    fn follow(&mut self, cover: &ExactCover, trail: &Trail) {
        let mut last = None;
        for (place, &literal) in trail.literals.iter().enumerate().skip(self.done) {
            let Some((cell, digit)) = lost_digit::<W>(cover, literal) else { continue };
            self.domains[cell.index()] &= !digit;
            self.places[literal.way()] = place as u32;
            if last.replace(cell) != Some(cell) {
                for at in 0..self.woken_by[cell.index()].len() {
                    self.wake(self.woken_by[cell.index()][at]);
                }
            }
        }
        if trail.decisions.is_empty() && last.is_some() {
            self.widest.copy_from_slice(&self.domains);
        }
        self.done = trail.literals.len();
    }

    /// To be called before the trail is cut back to `level`, at which propagation was complete.
    #[inline]
    pub(super) fn backtrack(&mut self, cover: &ExactCover, trail: &Trail, level: usize) {
        let Some(&kept) = trail.decisions.get(level).filter(|&&kept| kept < self.done) else {
            return;
        };
        let lost =
            trail.literals[kept..self.done].iter().filter_map(|&lit| lost_digit::<W>(cover, lit));
        lost.for_each(|(cell, digit)| self.domains[cell.index()] |= digit);
        self.done = kept;
        self.queue.drain(..).for_each(|index| self.is_queued[index as usize] = false);
    }

    /// The literals on which an inference rests: that `way` is ruled out, or with none, a conflict.
    #[inline]
    pub(super) fn causes(
        &mut self,
        cover: &ExactCover,
        trail: &Trail,
        inference: Inference,
        way: Option<usize>,
    ) -> &[Literal] {
        let slot = way.unwrap_or(cover.placements.len());
        if !std::mem::replace(&mut self.causes[slot].0, true) {
            self.explain(cover, trail, inference, slot);
        }
        &self.causes[slot].1
    }

    fn explain(&mut self, cover: &ExactCover, trail: &Trail, inference: Inference, slot: usize) {
        let Attached { cells, propagator, .. } =
            &mut self.propagators[inference.propagator as usize];
        self.scratch.iter_mut().for_each(Vec::clear);
        let [known, widened, widest] = &mut self.scratch;
        for &cell in cells.iter() {
            let ways = cover.ways_of_cell[cell.index()].clone();
            if ways.contains(&(slot as Way)) {
                known.push(bit_of(cover, slot as Way));
                widest.push(bit_of(cover, slot as Way));
                continue;
            }
            let lost_since = ways.filter(|&way| self.places[way as usize] >= inference.known);
            let domain =
                lost_since.fold(self.domains[cell.index()], |all, way| all | bit_of(cover, way));
            known.push(domain & self.widest[cell.index()]);
            widest.push(self.widest[cell.index()]);
        }
        widened.clone_from(known);
        propagator.widen(widened, widest);

        let causes = &mut self.causes[slot].1;
        causes.clear();
        for (at, cell) in cells.iter().enumerate() {
            let lacking = widest[at] & !widened[at];
            if lacking == W::ZERO {
                continue;
            }
            let ways = |digits: W| {
                let ways = cover.ways_of_cell[cell.index()].clone();
                ways.filter(move |&way| digits & bit_of(cover, way) != W::ZERO)
            };
            if widened[at].without_lowest() == W::ZERO {
                causes.extend(ways(known[at]).map(Literal::taken));
            } else {
                causes.extend(ways(lacking).map(Literal::ruled_out));
            }
        }
        debug_assert!(causes.iter().all(|&cause| trail.holds(cause)));
    }
}

#[inline]
fn bit_of<W: Word>(cover: &ExactCover, way: Way) -> W {
    W::bit(usize::from(cover.placements[way as usize].1 - 1))
}

/// The cell and the digit, if a literal takes a digit from a cell.
#[inline]
fn lost_digit<W: Word>(cover: &ExactCover, literal: Literal) -> Option<(Cell, W)> {
    let &(cell, digit) = cover.placements.get(literal.way()).filter(|_| !literal.is_taken())?;
    Some((cell, W::bit(usize::from(digit - 1))))
}
