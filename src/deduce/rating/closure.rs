//! Fixed points of the methods, on a [`Table`].
//!
//! An assumption that survives leaves a witness: a fixed point with no contradiction. Whatever is
//! placed in it would survive too, and so needs no trial of its own.

use fearless_simd::Simd;

use super::bits::Bits;
use super::position::Method;
use super::table::{State, Table};
use crate::model::{Budget, Stopped};

/// The clock is read once in this many passes or branchings.
const TICKS: u32 = 256;
/// From this length on, it pays to rule a braid out by following all singles at once.
const LONG: u32 = 4;
/// What a long braid leads to is mostly within the reach of these, which cost far less.
const SHORT: Method = Method::braids(2);

/// A fixed point, or `None` for a contradiction.
type Closed<S, const N: usize> = Result<Option<State<S, N>>, Stopped>;

pub(super) struct Closure<'a, S: Simd, const N: usize> {
    table: &'a Table<S, N>,
    budget: &'a Budget,
    ticks: u32,
}

impl<'a, S: Simd, const N: usize> Closure<'a, S, N> {
    pub(super) fn new(table: &'a Table<S, N>, budget: &'a Budget) -> Self {
        Self { table, budget, ticks: 0 }
    }

    /// The fixed point of a method, from a state whose singles are placed.
    pub(super) fn of(&mut self, state: &State<S, N>, method: Method) -> Closed<S, N> {
        self.table.simd.vectorize(
            #[inline(always)]
            || match method {
                Method::SINGLES => Ok(Some(*state)),
                Method { depth: 0, length } => self.sweep(*state, Some(length)),
                Method { depth: 1, length: 0 } => self.sweep(*state, None),
                Method { depth, length } => self.nest(*state, Method { depth: depth - 1, length }),
            },
        )
    }

    #[inline(always)]
    fn tick(&mut self) -> Result<(), Stopped> {
        self.ticks = self.ticks.wrapping_add(1);
        if self.ticks.is_multiple_of(TICKS) { self.budget.check() } else { Ok(()) }
    }

    #[inline(always)]
    fn worth_a_trial(&self, state: &State<S, N>) -> Bits<S, N> {
        let solution = &self.table.solution;
        let holds = solution.without(&state.alive).is_empty();
        if holds { state.open().without(solution) } else { state.open() }
    }

    /// Removes what singles refute: by a braid of up to `length`, or by any number of them.
    #[inline(always)]
    fn sweep(&mut self, mut state: State<S, N>, length: Option<u32>) -> Closed<S, N> {
        let table = self.table;
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            self.tick()?;
            let mut untried = self.worth_a_trial(&state);
            while let Some(bit) = untried.first() {
                let entry = table.entry(table.owner(bit));
                untried = untried.without(&entry.own);
                let trial = state.with(entry);
                if length.is_none_or(|length| length >= LONG)
                    && let Some(witness) = table.settled(trial)
                {
                    untried = untried.without(&witness.placed);
                    continue;
                }
                if let Some(length) = length
                    && !table.fields.has_empty(&trial.alive)
                    && (length == 1 || !self.fails_within(&trial, length - 1)?)
                {
                    continue;
                }
                state.alive = state.alive.without(&entry.own);
                let Some(mut settled) = table.settled(state) else { return Ok(None) };
                if length.is_some_and(|length| length >= LONG) {
                    let Some(tidy) = self.of(&settled, SHORT)? else { return Ok(None) };
                    settled = tidy;
                }
                (state, untried, has_changed) = (settled, untried.and(&settled.open()), true);
            }
        }
        Ok(Some(state))
    }

    /// Whether at most `singles` more, and at least one, can empty a slot.
    ///
    /// A single that has been tried counts as placed in the later branches, though it rules nothing
    /// out there. So each set of singles is met once.
    fn fails_within(&mut self, state: &State<S, N>, singles: u32) -> Result<bool, Stopped> {
        self.table.simd.vectorize(
            #[inline(always)]
            || {
                let (table, mut state) = (self.table, *state);
                if singles >= LONG {
                    self.tick()?;
                    if !self.fails_in_rounds(state, singles) {
                        return Ok(false);
                    }
                }
                while let Some(single) = table.single(&state) {
                    let next = state.with(single);
                    if table.fields.has_empty(&next.alive)
                        || (singles > 1 && self.fails_within(&next, singles - 1)?)
                    {
                        return Ok(true);
                    }
                    state.placed = next.placed;
                }
                Ok(false)
            },
        )
    }

    /// Whether a slot is emptied if each round places all the singles that there are.
    #[inline(always)]
    fn fails_in_rounds(&self, mut state: State<S, N>, rounds: u32) -> bool {
        for _ in 0..rounds {
            let alive = state.alive;
            let mut is_stuck = true;
            while let Some(single) = self.table.single(&State { alive, placed: state.placed }) {
                (state, is_stuck) = (state.with(single), false);
            }
            if is_stuck || self.table.fields.has_empty(&state.alive) {
                return !is_stuck;
            }
        }
        false
    }

    /// Removes each candidate whose assumption `inner` refutes.
    #[inline(always)]
    fn nest(&mut self, state: State<S, N>, inner: Method) -> Closed<S, N> {
        let table = self.table;
        let Some(mut state) = self.of(&state, Method::trials(1))? else { return Ok(None) };
        // A later trial of a candidate goes on from its witness.
        let mut witnesses: Vec<State<S, N>> = Vec::new();
        let mut places = vec![usize::MAX; table.candidates.len()];
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            let mut untried = self.worth_a_trial(&state);
            while let Some(bit) = untried.first() {
                let number = table.owner(bit);
                let entry = table.entry(number);
                let witness = match witnesses.get(places[number]) {
                    Some(old) if old.alive.without(&state.alive).is_empty() => Some(*old),
                    Some(old) => {
                        let alive = old.alive.and(&state.alive);
                        self.trial(State { alive, placed: old.placed.or(&state.placed) }, inner)?
                    }
                    None => self.trial(state.with(entry), inner)?,
                };
                if let Some(witness) = witness {
                    untried = untried.without(&witness.placed);
                    match witnesses.get_mut(places[number]) {
                        Some(old) => *old = witness,
                        None => {
                            places[number] = witnesses.len();
                            witnesses.push(witness);
                        }
                    }
                    continue;
                }
                state.alive = state.alive.without(&entry.own);
                let Some(tidy) = self.trial(state, Method::trials(1))? else { return Ok(None) };
                (state, untried, has_changed) = (tidy, untried.and(&tidy.open()), true);
            }
        }
        Ok(Some(state))
    }

    /// Places the singles and goes toward the fixed point of a method, far enough to tell whether
    /// that is a contradiction.
    fn trial(&mut self, state: State<S, N>, method: Method) -> Closed<S, N> {
        let settled = self.table.simd.vectorize(
            #[inline(always)]
            || self.table.settled(state),
        );
        let Some(mut state) = settled else { return Ok(None) };
        if method.depth > 0 {
            return self.of(&state, method);
        }
        // Braids refute nothing that a trial does not, and cost far more.
        if self.of(&state, Method::trials(1))?.is_some() {
            return Ok(Some(state));
        }
        for length in 1..=method.length {
            let Some(next) = self.of(&state, Method::braids(length))? else { return Ok(None) };
            state = next;
        }
        Ok(Some(state))
    }
}
