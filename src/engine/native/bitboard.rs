//! One puzzle at a time, for any rules whose board fits a machine word or two.
//!
//! Each digit has a bitboard of the cells that can hold it, bit `i` for cell `i`:
//!
//! ```text
//! places[0]   ..1.11.1....1..1     a column with one bit is a naked single
//! places[1]   1.1..1...11.1...     one bit within a region's mask is a hidden single
//! open        1.1.11.1.11.1..1     bits of cells that are not open mean nothing
//! ```

use std::ops::ControlFlow;

use super::meter::Meter;
use super::question::{Search, Start};
use super::word::Word;
use crate::model::{Cell, RegionRules, Stopped};

/// Hidden singles are sought in this many full regions. Any others still bind, through the peers.
const TRACKED_REGIONS: usize = u64::BITS as usize;

/// The solver for boards of up to `N` digits whose cells fit in `W`.
pub(super) struct Bitboards<W, const N: usize> {
    size: usize,
    geometry: Geometry<W>,
    /// For each open guess, the board on which that guess is ruled out.
    alternatives: Vec<Bitboard<W, N>>,
}

struct Geometry<W> {
    peers: [W; 128],
    /// For each cell, a bit for each of `regions` that holds it.
    regions_of: [u64; 128],
    regions: [W; TRACKED_REGIONS],
}

#[derive(Clone, Copy)]
struct Bitboard<W, const N: usize> {
    places: [W; N],
    /// What `places & open` was when the digit was last searched for hidden singles.
    searched: [W; N],
    /// For each digit, the regions that still lack it.
    lacking: [u64; N],
    open: W,
}

/// The digit of each closed cell. A search never reopens a cell without closing it again, so one copy serves all boards.
type Digits = [u8; 128];

struct DeadEnd;

impl<W: Word, const N: usize> Bitboards<W, N> {
    pub(super) fn new(rules: &RegionRules) -> Self {
        assert!(rules.size() <= N && rules.cell_count() <= W::BITS);
        let mask = |cells: &[Cell]| cells.iter().fold(W::ZERO, |set, c| set | W::bit(c.index()));
        let mut geometry = Geometry {
            peers: [W::ZERO; 128],
            regions_of: [0; 128],
            regions: [W::ZERO; TRACKED_REGIONS],
        };
        for cell in rules.cells() {
            geometry.peers[cell.index()] = mask(rules.peers(cell));
        }
        let full = rules.regions().iter().filter(|region| rules.is_full(region));
        for (index, region) in full.take(TRACKED_REGIONS).enumerate() {
            geometry.regions[index] = mask(region.cells());
            region.cells().iter().for_each(|cell| geometry.regions_of[cell.index()] |= 1 << index);
        }
        Self { size: rules.size(), geometry, alternatives: Vec::new() }
    }

    fn first_board(&self, start: Start, digits: &mut Digits) -> Result<Bitboard<W, N>, DeadEnd> {
        let open = W::low_bits(self.size * self.size);
        let regions = self.geometry.regions.iter().take_while(|&&cells| cells != W::ZERO).count();
        let mut board =
            Bitboard { places: [W::ZERO; N], searched: [W::ZERO; N], lacking: [0; N], open };
        board.lacking[..self.size].fill(u64::low_bits(regions));
        board.searched.fill(!W::ZERO);
        match start.puzzle.givens() {
            Some(givens) => {
                board.places[..self.size].fill(open);
                let mut given = W::ZERO;
                for (cell, &value) in givens.iter().enumerate() {
                    given |= W::from_u128(u128::from(value != 0)) << cell;
                }
                if let Some(broken) = start.broken {
                    given &= !W::bit(broken.cell().index());
                    board.places[broken.digit().index()] &= !W::bit(broken.cell().index());
                }
                for cell in given.ones() {
                    board.place(&self.geometry, digits, cell, usize::from(givens[cell] - 1))?;
                }
            }
            None => {
                for cell in start.puzzle.rules().cells() {
                    for digit in start.allowed(cell).iter() {
                        board.places[digit.index()] |= W::bit(cell.index());
                    }
                }
            }
        }
        Ok(board)
    }
}

impl<W: Word, const N: usize> Bitboard<W, N> {
    #[inline(always)]
    fn place(
        &mut self,
        geometry: &Geometry<W>,
        digits: &mut Digits,
        cell: usize,
        digit: usize,
    ) -> Result<(), DeadEnd> {
        let cell = cell % 128;
        if self.places[digit] & W::bit(cell) == W::ZERO {
            return Err(DeadEnd);
        }
        self.places[digit] &= !geometry.peers[cell];
        self.lacking[digit] &= !geometry.regions_of[cell];
        self.open &= !W::bit(cell);
        digits[cell] = digit as u8 + 1;
        Ok(())
    }

    /// The open cells with at least one, two, three and four digits.
    #[inline(always)]
    fn at_least(&self) -> [W; 4] {
        let count = |[one, two, three, four]: [W; 4], &cells: &W| {
            [one | cells, two | one & cells, three | two & cells, four | three & cells]
        };
        self.places.iter().fold([W::ZERO; 4], count).map(|cells| cells & self.open)
    }

    /// Places singles until there are none.
    fn propagate(&mut self, geometry: &Geometry<W>, digits: &mut Digits) -> Result<(), DeadEnd> {
        while self.open != W::ZERO {
            let [one, two, ..] = self.at_least();
            if one != self.open {
                return Err(DeadEnd);
            }
            if two == self.open {
                self.place_hidden_singles(geometry, digits)?;
                if two == self.open {
                    break;
                }
                continue;
            }
            for cell in (one & !two).ones() {
                let holds = |digit: usize| self.places[digit] & W::bit(cell) != W::ZERO;
                let digit = (0..N).map(|digit| digit * usize::from(holds(digit))).sum();
                self.place(geometry, digits, cell, digit)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn place_hidden_singles(
        &mut self,
        geometry: &Geometry<W>,
        digits: &mut Digits,
    ) -> Result<(), DeadEnd> {
        for digit in 0..N {
            let places = self.places[digit] & self.open;
            if places == std::mem::replace(&mut self.searched[digit], places) {
                continue;
            }
            let mut singles = W::ZERO;
            for region in self.lacking[digit].ones() {
                let cells = places & geometry.regions[region % TRACKED_REGIONS];
                if cells == W::ZERO {
                    return Err(DeadEnd);
                }
                singles |= if cells.without_lowest() == W::ZERO { cells } else { W::ZERO };
            }
            for cell in singles.ones() {
                self.place(geometry, digits, cell, digit)?;
            }
        }
        Ok(())
    }

    /// A cell and digit to try: one of two ways to fill a cell or a region, if there is such a choice.
    fn guess(&self, geometry: &Geometry<W>, guide: Option<&[u8]>) -> (usize, usize) {
        let [_, two, three, four] = self.at_least();
        let in_cell = |cells: W| {
            let open_peers = |&cell: &usize| (geometry.peers[cell % 128] & self.open).count();
            let cell = cells.ones().max_by_key(open_peers)?;
            let guided = guide.map(|guide| usize::from(guide[cell] - 1));
            let holds = |&digit: &usize| self.places[digit] & W::bit(cell) != W::ZERO;
            Some((cell, guided.into_iter().chain(0..N).find(holds)?))
        };
        let in_region = || {
            (0..N).find_map(|digit| {
                let places = self.places[digit] & self.open;
                let mut regions = self.lacking[digit].ones().map(|r| places & geometry.regions[r]);
                let pair = regions.find(|set| set.without_lowest().without_lowest() == W::ZERO)?;
                let is_guided =
                    |&cell: &usize| guide.is_some_and(|g| usize::from(g[cell] - 1) == digit);
                Some((pair.ones().find(is_guided).unwrap_or(pair.lowest()), digit))
            })
        };
        in_cell(two & !three)
            .or_else(in_region)
            .or_else(|| in_cell(three & !four))
            .or_else(|| in_cell(self.open))
            .expect("an open cell has a digit")
    }
}

impl<W: Word, const N: usize> Search for Bitboards<W, N> {
    fn search(
        &mut self,
        start: Start,
        meter: &mut Meter,
        visit: &mut dyn FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<(), Stopped> {
        let digits = &mut [0; 128];
        let Ok(mut board) = self.first_board(start, digits) else {
            return Ok(());
        };
        self.alternatives.clear();
        loop {
            if board.propagate(&self.geometry, digits).is_ok() {
                if board.open != W::ZERO {
                    meter.guess(1)?;
                    let (cell, digit) = board.guess(&self.geometry, start.guide);
                    let mut alternative = board;
                    alternative.places[digit] &= !W::bit(cell);
                    self.alternatives.push(alternative);
                    if board.place(&self.geometry, digits, cell, digit).is_ok() {
                        continue;
                    }
                } else if visit(&digits[..self.size * self.size]).is_break() {
                    return Ok(());
                }
            }
            match self.alternatives.pop() {
                Some(alternative) => board = alternative,
                None => return Ok(()),
            }
        }
    }
}
