//! What the lanes do to one group of candidates: infer its singles, or split it for a guess.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::mask::Mask;

/// The lanes in which one candidate is possible, and those in which it is placed.
#[derive(Clone, Copy)]
pub(super) struct State {
    pub(super) possible: Mask,
    pub(super) placed: Mask,
}

/// What one pass over the groups has seen in each lane.
pub(super) struct Sweep<S: Simd> {
    pub(super) dead: u64x8<S>,
    /// Some group had nothing placed when its turn came.
    pub(super) unfilled: u64x8<S>,
    pub(super) moved: u64x8<S>,
}

/// The lanes in which a group has something placed, at least one candidate, and at least two.
pub(super) struct Tally<S: Simd> {
    pub(super) placed: u64x8<S>,
    one: u64x8<S>,
    pub(super) two: u64x8<S>,
}

impl<S: Simd> Tally<S> {
    /// Rules out the rest of a group where something is placed in it, and counts what is left.
    #[inline(always)]
    pub(super) fn after_eliminating(simd: S, states: &mut [State], group: &[u32]) -> Self {
        let none = Mask::NONE.load(simd);
        let mut tally = Self { placed: none, one: none, two: none };
        for &candidate in group {
            tally.placed |= states[candidate as usize].placed.load(simd);
        }
        for &candidate in group {
            let state = &mut states[candidate as usize];
            state.possible = tally.keep(state.possible.load(simd), state.placed.load(simd)).into();
        }
        tally
    }

    /// Counts one candidate, and returns the lanes in which it stays possible.
    #[inline(always)]
    fn keep(&mut self, possible: u64x8<S>, placed: u64x8<S>) -> u64x8<S> {
        let kept = possible & (placed | !self.placed);
        self.two |= self.one & kept;
        self.one |= kept;
        kept
    }
}

impl<S: Simd> Sweep<S> {
    #[inline(always)]
    fn note(&mut self, tally: &Tally<S>) {
        self.dead |= !tally.one | tally.placed & tally.two;
        self.unfilled |= !tally.placed;
        self.moved |= !(tally.placed | tally.two);
    }

    #[inline(always)]
    pub(super) fn long(&mut self, states: &mut [State], group: &[u32]) {
        let simd = self.dead.simd;
        let tally = Tally::after_eliminating(simd, states, group);
        for &candidate in group {
            let state = &mut states[candidate as usize];
            state.placed =
                (state.placed.load(simd) | state.possible.load(simd) & !tally.two).into();
        }
        self.note(&tally);
    }

    /// [`Self::long`] with the whole group in registers.
    #[inline(always)]
    pub(super) fn short<const N: usize>(&mut self, states: &mut [State], group: &[u32; N]) {
        let simd = self.dead.simd;
        let none = Mask::NONE.load(simd);
        let mut tally = Tally { placed: none, one: none, two: none };
        let (mut possible, mut placed) = ([none; N], [none; N]);
        let group = *group;
        for index in 0..N {
            let state = &states[group[index] as usize];
            (possible[index], placed[index]) = (state.possible.load(simd), state.placed.load(simd));
            tally.placed |= placed[index];
        }
        for index in 0..N {
            possible[index] = tally.keep(possible[index], placed[index]);
        }
        for index in 0..N {
            let placed = placed[index] | possible[index] & !tally.two;
            states[group[index] as usize] =
                State { possible: possible[index].into(), placed: placed.into() };
        }
        self.note(&tally);
    }
}

/// Splits the waiting lanes in which a group is undecided, and returns those that still wait.
#[inline(always)]
pub(super) fn split<S: Simd>(
    states: &mut [State],
    group: &[u32],
    waiting: u64x8<S>,
    taken: u64x8<S>,
    only_pairs: bool,
) -> u64x8<S> {
    let simd = waiting.simd;
    let [mut placed, mut one, mut two, mut three] = [Mask::NONE.load(simd); 4];
    for &candidate in group {
        let state = &states[candidate as usize];
        let possible = state.possible.load(simd);
        placed |= state.placed.load(simd);
        three |= two & possible;
        two |= one & possible;
        one |= possible;
    }
    let undecided = waiting & two & !placed;
    let chosen = if only_pairs { undecided & !three } else { undecided };
    let mut seeking = chosen;
    for &candidate in group {
        let state = &mut states[candidate as usize];
        let first = seeking & state.possible.load(simd);
        seeking &= !first;
        state.placed = (state.placed.load(simd) | first & taken).into();
        state.possible = (state.possible.load(simd) & !(first & !taken)).into();
    }
    waiting & !chosen
}
