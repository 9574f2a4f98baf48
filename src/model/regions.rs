//! The regions that each kind of rule stands for.

use std::fmt;

use itertools::iproduct;

use super::{BoxShape, Cell};

/// Which rule a region comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RegionKind {
    /// A row.
    Row,
    /// A column.
    Column,
    /// A rectangular box.
    Box,
    /// A jigsaw piece.
    Piece,
    /// The falling diagonal, then the rising one.
    Diagonal,
    /// A windoku window. The first four are the drawn ones.
    Window,
    /// The cells in one place of each box.
    Group,
    /// A region listed in a rules file.
    Extra,
    /// Two cells a knight's move apart.
    KnightPair,
    /// Two cells a king's move apart.
    KingPair,
    /// The cells of a cage.
    Cage,
    /// Cells of a line on which digits cannot repeat.
    Line,
}

/// Cells that must all differ. It prints as its name, such as `row 3`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Region {
    kind: RegionKind,
    number: usize,
    cells: Vec<Cell>,
}

impl Region {
    /// The rule that it comes from.
    pub fn kind(&self) -> RegionKind {
        self.kind
    }

    /// Its place among the regions of its kind, counted from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// Its cells in ascending order.
    #[inline]
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }
}

impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.kind {
            RegionKind::Row => "row",
            RegionKind::Column => "column",
            RegionKind::Box => "box",
            RegionKind::Piece => "piece",
            RegionKind::Diagonal => "diagonal",
            RegionKind::Window => "window",
            RegionKind::Group => "disjoint group",
            RegionKind::Extra => "region",
            RegionKind::KnightPair => "knight pair",
            RegionKind::KingPair => "king pair",
            RegionKind::Cage => "cage",
            RegionKind::Line => "line",
        };
        write!(f, "{kind} {}", self.number)
    }
}

/// A list of regions under construction, with the regions of each cell.
pub(super) struct RegionList {
    size: usize,
    pub(super) regions: Vec<Region>,
    pub(super) regions_of: Vec<Vec<usize>>,
}

impl RegionList {
    /// Rows and columns, which all rules have.
    pub(super) fn new(size: usize) -> Self {
        let mut layout =
            Self { size, regions: Vec::new(), regions_of: vec![Vec::new(); size * size] };
        layout.partition(RegionKind::Row, |row, _| row);
        layout.partition(RegionKind::Column, |_, column| column);
        layout
    }

    /// A cell has four coordinates: band, row in band, stack, column in stack. A row fixes the
    /// first two and a column the last two; a box fixes band and stack.
    pub(super) fn boxes(&mut self, BoxShape { height, width }: BoxShape) {
        self.partition(RegionKind::Box, |row, column| row / height * height + column / width);
    }

    /// The pair of coordinates that is left: row in band and column in stack.
    pub(super) fn disjoint_groups(&mut self, BoxShape { height, width }: BoxShape) {
        self.partition(RegionKind::Group, |row, column| row % height * width + column % width);
    }

    pub(super) fn pieces(&mut self, piece_of: &[usize]) {
        let size = self.size;
        self.partition(RegionKind::Piece, |row, column| piece_of[row * size + column]);
    }

    pub(super) fn diagonals(&mut self) {
        let size = self.size;
        self.push(RegionKind::Diagonal, (0..size).map(|i| Cell::new(i * size + i)).collect());
        self.push(
            RegionKind::Diagonal,
            (0..size).map(|i| Cell::new(i * size + size - 1 - i)).collect(),
        );
    }

    pub(super) fn windows(&mut self) {
        const STRIP: [usize; 9] = [2, 0, 0, 0, 2, 1, 1, 1, 2];
        const WINDOW: [[usize; 3]; 3] = [[0, 1, 4], [2, 3, 5], [6, 7, 8]];
        self.partition(RegionKind::Window, |row, column| WINDOW[STRIP[row]][STRIP[column]]);
    }

    /// A region for each two cells that are one of `moves` apart and share no region yet.
    pub(super) fn pairs(&mut self, kind: RegionKind, moves: &[(usize, isize)]) {
        let size = self.size;
        for (row, column, &(down, across)) in iproduct!(0..size, 0..size, moves) {
            let to_column = column.checked_add_signed(across);
            let Some(to_column) = to_column.filter(|&to| to < size && row + down < size) else {
                continue;
            };
            let (from, to) = (row * size + column, (row + down) * size + to_column);
            if !self.regions_of[from].iter().any(|region| self.regions_of[to].contains(region)) {
                self.push(kind, vec![Cell::new(from), Cell::new(to)]);
            }
        }
    }

    /// Adds a region, whose cells must be in ascending order.
    pub(super) fn push(&mut self, kind: RegionKind, cells: Vec<Cell>) {
        let last = self.regions.iter().rfind(|last| last.kind == kind);
        let number = last.map_or(1, |last| last.number + 1);
        for cell in &cells {
            self.regions_of[cell.index()].push(self.regions.len());
        }
        self.regions.push(Region { kind, number, cells });
    }

    /// Splits the board into `size` regions by a number made from the row and column.
    fn partition(&mut self, kind: RegionKind, part_of: impl Fn(usize, usize) -> usize) {
        let mut parts = vec![Vec::new(); self.size];
        for (index, (row, column)) in iproduct!(0..self.size, 0..self.size).enumerate() {
            parts[part_of(row, column)].push(Cell::new(index));
        }
        parts.into_iter().for_each(|cells| self.push(kind, cells));
    }
}
