//! What the clues leave of a puzzle, as an exact cover.
//!
//! A *need* is a cell, which needs a digit, or a digit and a full region, which needs a place for
//! it. A *way* is a digit in a cell.
//!
//! A group has ways of its own: each of its sets, and the absence of each digit. It needs a set.
//! For each digit it needs a place or the absence, and also a set with the digit or the absence.

use std::ops::Range;

use super::lists::Lists;
use super::network::Group;
use super::question::Start;
use super::word::Word;
use crate::model::{Cell, DigitSet, Rules};

/// The number of a way.
pub(super) type Way = u32;

/// Each need must be met in exactly one way. The first needs are the open cells.
#[derive(Default)]
pub(super) struct ExactCover {
    /// The digit of each cell that is not open.
    pub digits: Vec<u8>,
    /// The cell and digit of each way that places one. The groups' ways come after these.
    pub placements: Vec<(Cell, u8)>,
    pub ways_of_cell: Vec<Range<Way>>,
    /// For each group, the way of its first set that the clues leave, and a bit for each such set.
    pub sets_of_group: Vec<(Way, u128)>,
    pub needs_of: Lists,
    pub ways_of: Lists,
    /// For each way, those that it excludes through regions that have no needs.
    pub rivals_of: Lists,
    pub open_cells: usize,
    /// The needs of each full region.
    pub needs_of_region: Vec<Range<u32>>,
}

impl ExactCover {
    pub(super) fn way_count(&self) -> usize {
        self.needs_of.len()
    }
}

/// Reduces the puzzles of some rules, whose digits fit in `W`.
///
/// A *house* is a full region or a group. Houses are numbered as the regions are, and then the groups.
pub(super) struct Reducer<W> {
    rules: Rules,
    allowed: Vec<W>,
    groups: Vec<Group>,
    /// For each cell, its houses.
    houses_of: Lists,
    /// For each cell, the peers that share no house with it.
    rivals_of: Lists,
    options: Vec<W>,
    /// For each house, the digits that it lacks and the need of the least.
    lacking: Vec<(W, u32)>,
}

/// The clues have no solution.
pub(super) struct Clash;

impl<W: Word> Reducer<W> {
    /// `allowed` holds the digits that the rules allow in each cell.
    pub(super) fn new(rules: &Rules, allowed: &[DigitSet], groups: &[Group]) -> Self {
        assert!(rules.size() <= W::BITS);
        let mut groups_of = vec![Vec::new(); rules.cell_count()];
        for (house, group) in (rules.regions().len()..).zip(groups) {
            group.cells.iter().for_each(|cell| groups_of[cell.index()].push(house));
        }
        let is_full = |&region: &usize| rules.is_full(&rules.regions()[region]);
        let (mut houses_of, mut rivals_of) = (Lists::default(), Lists::default());
        for cell in rules.cells() {
            let (mut houses, partial): (Vec<_>, Vec<_>) =
                rules.regions_of(cell).iter().copied().partition(is_full);
            houses.extend(&groups_of[cell.index()]);
            let is_rival = |peer: &&Cell| {
                let theirs = rules.regions_of(**peer).iter().chain(&groups_of[peer.index()]);
                !theirs.into_iter().any(|house| houses.contains(house))
            };
            let peers = if partial.is_empty() { &[] } else { rules.peers(cell) };
            rivals_of.push(peers.iter().filter(is_rival).map(|peer| peer.index() as u32));
            houses_of.push(houses.iter().map(|&house| house as u32));
        }
        Self {
            rules: rules.clone(),
            allowed: allowed.iter().map(|digits| W::from_u128(digits.bits())).collect(),
            groups: groups.to_vec(),
            houses_of,
            rivals_of,
            options: vec![W::ZERO; rules.cell_count()],
            lacking: vec![(W::ZERO, 0); rules.regions().len() + groups.len()],
        }
    }

    pub(super) fn reduce(&mut self, start: Start, cover: &mut ExactCover) -> Result<(), Clash> {
        cover.digits.clear();
        for cell in self.rules.cells() {
            let options = W::from_u128(start.allowed(cell).bits()) & self.allowed[cell.index()];
            let is_closed = options != W::ZERO && options.without_lowest() == W::ZERO;
            self.options[cell.index()] = if is_closed { W::ZERO } else { options };
            cover.digits.push(if is_closed { options.lowest() as u8 + 1 } else { 0 });
        }
        cover.open_cells = cover.digits.iter().filter(|&&digit| digit == 0).count();
        let needs = self.take_givens(&cover.digits, cover.open_cells as u32)?;
        let lacks = self.lacking[..self.rules.regions().len()].iter();
        let lacks = lacks.filter(|&&(digits, _)| digits != W::ZERO);
        cover.needs_of_region.clear();
        cover.needs_of_region.extend(lacks.map(|&(digits, least)| least..least + digits.count()));
        self.list_placements(cover);
        let needs = self.list_sets(cover, needs);
        cover.ways_of.invert(&cover.needs_of, needs as usize);
        self.list_rivals(cover);
        Ok(())
    }

    /// Takes the closed cells' digits from their regions and groups, numbers the houses' needs for
    /// a place, and counts the needs so far.
    fn take_givens(&mut self, digits: &[u8], mut needs: u32) -> Result<u32, Clash> {
        let regions = self.rules.regions().iter();
        let regions = regions.map(|region| (region.cells(), self.rules.is_full(region)));
        let groups = self.groups.iter().map(|group| (&group.cells[..], true));
        for ((cells, is_house), lacking) in regions.chain(groups).zip(&mut self.lacking) {
            let (mut taken, mut closed) = (W::ZERO, 0);
            for digit in cells.iter().map(|cell| usize::from(digits[cell.index()])) {
                taken |= W::from_u128(u128::from(digit != 0)) << digit.saturating_sub(1);
                closed += u32::from(digit != 0);
            }
            if taken.count() != closed {
                return Err(Clash);
            }
            cells.iter().for_each(|cell| self.options[cell.index()] &= !taken);
            if is_house {
                *lacking = (W::low_bits(self.rules.size()) & !taken, needs);
                needs += self.rules.size() as u32 - closed;
            }
        }
        Ok(needs)
    }

    fn list_placements(&self, cover: &mut ExactCover) {
        cover.placements.clear();
        cover.needs_of.clear();
        cover.ways_of_cell.clear();
        cover.ways_of_cell.resize(self.rules.cell_count(), 0..0);
        let open = self.rules.cells().filter(|cell| cover.digits[cell.index()] == 0);
        for (own_need, cell) in (0..).zip(open) {
            let first = cover.placements.len() as u32;
            for digit in self.options[cell.index()].ones() {
                let in_houses = self.houses_of[cell.index() as u32].iter().map(|&house| {
                    let (lacking, least) = self.lacking[house as usize];
                    least + (lacking & W::low_bits(digit)).count()
                });
                cover.needs_of.push(std::iter::once(own_need).chain(in_houses));
                cover.placements.push((cell, digit as u8 + 1));
            }
            cover.ways_of_cell[cell.index()] = first..cover.placements.len() as u32;
        }
    }

    /// Lists the groups' ways, numbers their needs for a set from `needs` on, and counts all needs.
    fn list_sets(&self, cover: &mut ExactCover, mut needs: u32) -> u32 {
        cover.sets_of_group.clear();
        let lacking = &self.lacking[self.rules.regions().len()..];
        for (group, &(lacking, for_place)) in self.groups.iter().zip(lacking) {
            let (for_any_set, for_set) = (needs, needs + 1);
            needs = for_set + lacking.count();
            (0..lacking.count()).for_each(|at| cover.needs_of.push([for_place + at, for_set + at]));
            let (first, mut left) = (cover.way_count() as Way, 0);
            for (index, set) in group.sets.iter().map(|&set| W::from_u128(set)).enumerate() {
                if set | lacking == W::low_bits(self.rules.size()) {
                    let held = (for_set..).zip(lacking.ones());
                    let held = held.filter(|&(_, digit)| set & W::bit(digit) != W::ZERO);
                    cover.needs_of.push(held.map(|(need, _)| need).chain([for_any_set]));
                    left |= 1 << index;
                }
            }
            cover.sets_of_group.push((first, left));
        }
        needs
    }

    fn list_rivals(&self, cover: &mut ExactCover) {
        cover.rivals_of.clear();
        for &(cell, digit) in &cover.placements {
            let digit = usize::from(digit - 1);
            let way_in = |&rival: &u32| {
                let options = self.options[rival as usize];
                let first = cover.ways_of_cell[rival as usize].start;
                (options & W::bit(digit) != W::ZERO)
                    .then(|| first + (options & W::low_bits(digit)).count())
            };
            cover.rivals_of.push(self.rivals_of[cell.index() as u32].iter().filter_map(way_in));
        }
        (cover.placements.len()..cover.way_count()).for_each(|_| cover.rivals_of.push([]));
    }
}
