//! What the clues leave of a puzzle, as an exact cover.
//!
//! A *need* is a cell, which needs a digit, or a digit and a full region, which needs a place for
//! it. A *way* is a digit in a cell.

use std::ops::{Index, Range};

use super::question::Start;
use super::word::Word;
use crate::model::{Cell, Rules};

/// A digit in a cell.
pub(super) type Way = u32;

/// Lists that lie end to end.
#[derive(Default)]
pub(super) struct Lists {
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Lists {
    fn clear(&mut self) {
        self.starts.clear();
        self.starts.push(0);
        self.items.clear();
    }

    fn push(&mut self, items: impl IntoIterator<Item = u32>) {
        self.items.extend(items);
        self.starts.push(self.items.len() as u32);
    }

    pub(super) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// Makes list `i` hold each `j` whose list in `other` holds `i`.
    fn invert(&mut self, other: &Self, lists: usize) {
        self.starts.clear();
        self.starts.resize(lists + 1, 0);
        other.items.iter().for_each(|&item| self.starts[item as usize] += 1);
        (0..lists).for_each(|list| self.starts[list + 1] += self.starts[list]);
        self.items.resize(other.items.len(), 0);
        for list in (0..other.len() as u32).rev() {
            for &item in &other[list] {
                self.starts[item as usize] -= 1;
                self.items[self.starts[item as usize] as usize] = list;
            }
        }
    }
}

impl Index<u32> for Lists {
    type Output = [u32];

    #[inline]
    fn index(&self, list: u32) -> &[u32] {
        &self.items[self.starts[list as usize] as usize..self.starts[list as usize + 1] as usize]
    }
}

/// Each need must be met in exactly one way. The first needs are the open cells.
#[derive(Default)]
pub(super) struct ExactCover {
    /// The digit of each cell that is not open.
    pub digits: Vec<u8>,
    /// The cell and digit of each way.
    pub ways: Vec<(Cell, u8)>,
    pub needs_of: Lists,
    pub ways_of: Lists,
    /// For each way, those that it excludes through regions that are not full.
    pub rivals_of: Lists,
    pub open_cells: usize,
    /// The needs of each full region.
    pub needs_of_region: Vec<Range<u32>>,
}

/// Reduces the puzzles of some rules, whose digits fit in `W`.
pub(super) struct Reducer<W> {
    rules: Rules,
    /// For each cell, its full regions.
    regions_of: Lists,
    /// For each cell, the peers that share no full region with it.
    rivals_of: Lists,
    options: Vec<W>,
    /// For each full region, the digits that it lacks and the need of the least.
    lacking: Vec<(W, u32)>,
    ways_of_cell: Vec<Range<u32>>,
}

/// The clues have no solution.
pub(super) struct Clash;

impl<W: Word> Reducer<W> {
    pub(super) fn new(rules: &Rules) -> Self {
        assert!(rules.size() <= W::BITS);
        let is_full = |&region: &usize| rules.is_full(&rules.regions()[region]);
        let (mut regions_of, mut rivals_of) = (Lists::default(), Lists::default());
        regions_of.clear();
        rivals_of.clear();
        for cell in rules.cells() {
            let (full, partial): (Vec<_>, Vec<_>) =
                rules.regions_of(cell).iter().copied().partition(is_full);
            let is_rival =
                |peer: &&Cell| !rules.regions_of(**peer).iter().any(|r| full.contains(r));
            let peers = if partial.is_empty() { &[] } else { rules.peers(cell) };
            rivals_of.push(peers.iter().filter(is_rival).map(|peer| peer.index() as u32));
            regions_of.push(full.iter().map(|&region| region as u32));
        }
        Self {
            rules: rules.clone(),
            regions_of,
            rivals_of,
            options: vec![W::ZERO; rules.cell_count()],
            lacking: vec![(W::ZERO, 0); rules.regions().len()],
            ways_of_cell: vec![0..0; rules.cell_count()],
        }
    }

    pub(super) fn reduce(&mut self, start: Start, cover: &mut ExactCover) -> Result<(), Clash> {
        cover.digits.clear();
        for cell in self.rules.cells() {
            let options = W::from_u128(start.allowed(cell).bits());
            let is_closed = options != W::ZERO && options.without_lowest() == W::ZERO;
            self.options[cell.index()] = if is_closed { W::ZERO } else { options };
            cover.digits.push(if is_closed { options.lowest() as u8 + 1 } else { 0 });
        }
        cover.open_cells = cover.digits.iter().filter(|&&digit| digit == 0).count();
        let needs = self.take_givens(&cover.digits, cover.open_cells as u32)?;
        let lacks = self.lacking.iter().filter(|&&(digits, _)| digits != W::ZERO);
        cover.needs_of_region.clear();
        cover.needs_of_region.extend(lacks.map(|&(digits, least)| least..least + digits.count()));
        self.list_ways(cover);
        cover.ways_of.invert(&cover.needs_of, needs as usize);
        self.list_rivals(cover);
        Ok(())
    }

    /// Takes the closed cells' digits from their regions, numbers the regions' needs, and counts all needs.
    fn take_givens(&mut self, digits: &[u8], mut needs: u32) -> Result<u32, Clash> {
        for (region, lacking) in self.rules.regions().iter().zip(&mut self.lacking) {
            let (mut taken, mut closed) = (W::ZERO, 0);
            for digit in region.cells().iter().map(|cell| usize::from(digits[cell.index()])) {
                taken |= W::from_u128(u128::from(digit != 0)) << digit.saturating_sub(1);
                closed += u32::from(digit != 0);
            }
            if taken.count() != closed {
                return Err(Clash);
            }
            region.cells().iter().for_each(|cell| self.options[cell.index()] &= !taken);
            if self.rules.is_full(region) {
                *lacking = (W::low_bits(self.rules.size()) & !taken, needs);
                needs += self.rules.size() as u32 - closed;
            }
        }
        Ok(needs)
    }

    fn list_ways(&mut self, cover: &mut ExactCover) {
        cover.ways.clear();
        cover.needs_of.clear();
        let open = self.rules.cells().filter(|cell| cover.digits[cell.index()] == 0);
        for (own_need, cell) in (0..).zip(open) {
            let first = cover.ways.len() as u32;
            for digit in self.options[cell.index()].ones() {
                let in_regions = self.regions_of[cell.index() as u32].iter().map(|&region| {
                    let (lacking, least) = self.lacking[region as usize];
                    least + (lacking & W::low_bits(digit)).count()
                });
                cover.needs_of.push(std::iter::once(own_need).chain(in_regions));
                cover.ways.push((cell, digit as u8 + 1));
            }
            self.ways_of_cell[cell.index()] = first..cover.ways.len() as u32;
        }
    }

    fn list_rivals(&self, cover: &mut ExactCover) {
        cover.rivals_of.clear();
        for &(cell, digit) in &cover.ways {
            let digit = usize::from(digit - 1);
            let way_in = |&rival: &u32| {
                let options = self.options[rival as usize];
                let first = self.ways_of_cell[rival as usize].start;
                (options & W::bit(digit) != W::ZERO)
                    .then(|| first + (options & W::low_bits(digit)).count())
            };
            cover.rivals_of.push(self.rivals_of[cell.index() as u32].iter().filter_map(way_in));
        }
    }
}
