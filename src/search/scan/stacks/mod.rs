//! The scan of a classic 8×8 grid as two stacks of 32 cells, which few classes of stack make cheap.
//!
//! One stack has at most half of the clues, and those hit its own sets. Such choices are listed once
//! for each class of stack. Two digits can change rows in one box of each stack, which makes another
//! grid of any set of that *socket* on the one side and any on the other. So where the choice leaves a
//! socket open, the other stack has to hit all its sets for it. If the two digits share a column
//! there, they are such a set by themselves, and counting those ends nearly every choice.

mod form;
mod other;
mod stack;

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use self::form::{Form, Image, STACK_CELLS};
use self::other::Other;
use self::stack::{SOCKETS, Stack, cells_of, socket_of};
use super::ScanHalt;
use super::family::bits;
use super::judge::Judge;
use super::lanes::SetLanes;
use crate::model::{Budget, Grid};

/// Stacks past this much memory are worked out anew for each grid.
const MAX_BYTES: usize = 1 << 28;

/// The classes of stack that scans with one bound on clues have met.
pub(super) struct Stacks {
    max_clues: usize,
    /// With the memory that they take.
    known: Mutex<(FxHashMap<Form, Arc<Stack>>, usize)>,
}

impl Stacks {
    pub(super) fn new(max_clues: usize) -> Self {
        Self { max_clues, known: Mutex::default() }
    }

    /// See [`Sharing::growth`](super::sharing::Sharing::growth). The stacks that came twice tell
    /// how many classes there are, taking all to be equally common.
    pub(super) fn growth(&self, seen: f64, all: f64) -> f64 {
        let known = self.known.lock().map_or(0, |known| known.0.len()).max(1) as f64;
        let met = |grids: f64, classes: f64| -classes * (-2.0 * grids / classes).exp_m1();
        let guesses = (0..200).map(|step| known * 1.05_f64.powi(step));
        let classes = guesses.take_while(|&classes| met(seen, classes) < known).last();
        met(all, classes.unwrap_or(known)) / known
    }

    /// Shows the judge each minimal puzzle of the grid, some perhaps twice.
    pub(super) fn scan(
        &self,
        lanes: impl SetLanes,
        grid: &Grid,
        judge: &mut Judge,
    ) -> Result<(), ScanHalt> {
        let images = [0, 1].map(|stack| Image::of(grid, stack));
        let stack = |side: usize| self.stack(lanes, &images[side].form, judge.budget);
        let stacks = [stack(0)?, stack(1)?];
        // A puzzle with equally many clues in both goes to the stack with fewer such choices.
        let ties = |side: usize| stacks[side].choices.last().map(|some| some.clues.len());
        let first = usize::from(ties(1) < ties(0));
        for (side, most) in [(first, self.max_clues), (1 - first, self.max_clues.saturating_sub(1))]
        {
            let (images, stacks) =
                ([&images[side], &images[1 - side]], [&*stacks[side], &*stacks[1 - side]]);
            lanes.enter(
                #[inline(always)]
                || self.pass(lanes, images, stacks, most / 2, judge),
            )?;
        }
        Ok(())
    }

    /// The puzzles with at most `most` clues in the first stack.
    #[inline(always)]
    fn pass(
        &self,
        lanes: impl SetLanes,
        images: [&Image; 2],
        stacks: [&Stack; 2],
        most: usize,
        judge: &mut Judge,
    ) -> Result<(), ScanHalt> {
        let mut bit_of = [0; STACK_CELLS];
        images[0].names.iter().enumerate().for_each(|(bit, &name)| bit_of[name] = bit);
        let in_first: [usize; SOCKETS] = std::array::from_fn(|socket| {
            let [a, b] = cells_of(socket).map(|cell| bit_of[images[1].names[cell]]);
            socket_of(a, b)
        });
        let in_a_column = (0..SOCKETS).filter(|socket| socket / 4 % 4 == socket % 4);
        let columns: u64 = in_a_column.map(|socket| 1 << in_first[socket]).sum();
        let mut hopeful = Vec::new();
        for (count, choices) in stacks[0].choices.iter().enumerate().take(most + 1) {
            let room = self.max_clues - count;
            for (index, &open) in choices.open.iter().enumerate() {
                for lane in bits(lanes.sharing_few(&[open], [columns], room).into()) {
                    let clues = choices.clues.get(8 * index + lane);
                    hopeful.extend(clues.map(|&clues| (clues, open.0[lane], room)));
                }
            }
        }
        if !hopeful.is_empty() {
            let mut other = Other::new(lanes, images, stacks[1], &in_first, judge);
            for (clues, open, room) in hopeful {
                other.run(clues, open, room)?;
            }
        }
        Ok(())
    }

    fn stack(
        &self,
        lanes: impl SetLanes,
        form: &Form,
        budget: &Budget,
    ) -> Result<Arc<Stack>, ScanHalt> {
        let known = || self.known.lock().expect("no thread panics with the lock");
        if let Some(stack) = known().0.get(form) {
            return Ok(stack.clone());
        }
        let stack = Arc::new(Stack::new(lanes, form, self.max_clues, budget)?);
        let (stacks, bytes) = &mut *known();
        if *bytes + stack.bytes() <= MAX_BYTES && stacks.insert(*form, stack.clone()).is_none() {
            *bytes += stack.bytes();
        }
        Ok(stack)
    }
}
