//! How the passes of a scan divide the spreads of clues among themselves.

/// The clue counts that the two halves of a base may have in one pass.
#[derive(Clone, Copy, Debug)]
pub(super) struct Quota {
    pub(super) max_clues: usize,
    /// A puzzle belongs to the pass if the rest has this many clues more than each half,
    pub(super) leads: [isize; 2],
    /// or else has this many,
    pub(super) plenty: usize,
    /// and no half has more than this.
    pub(super) most: [usize; 2],
}

impl Quota {
    /// For puzzles whose rest has at least as many clues as each half, and more than one that wins ties.
    pub(super) fn of_fullest(max_clues: usize, wins_ties: [bool; 2]) -> Self {
        let leads = wins_ties.map(isize::from);
        Self { max_clues, leads, plenty: usize::MAX, most: [usize::MAX; 2] }
    }

    /// The fewest clues in the rest of a puzzle of this pass.
    pub(super) fn least_rest(self, counts: [usize; 2]) -> usize {
        let [a, b] = [0, 1].map(|half| counts[half].saturating_add_signed(self.leads[half]));
        a.max(b).min(self.plenty)
    }

    /// Whatever is allowed stays so with a clue less.
    pub(super) fn allows(self, [a, b]: [usize; 2]) -> bool {
        a <= self.most[0] && b <= self.most[1] && a + b + self.least_rest([a, b]) <= self.max_clues
    }

    /// The most clues that can be added to the base.
    pub(super) fn spare(self, [a, b]: [usize; 2]) -> usize {
        let fits = |more: usize| (0..=more).any(|first| self.allows([a + first, b + more - first]));
        (1..).take_while(|&more| fits(more)).count()
    }
}
