//! Digits that say where another digit is.

use super::prelude::*;

rule! {
    /// The Xth cell from the clue holds `digit`, where X is the digit of the first.
    NumberedRoom outside {
        /// The digit.
        digit: u8,
    }
}

rule! {
    /// If one of the cells is in row R and holds X, then row X of its column holds R.
    RowIndexer {}
}

rule! {
    /// If one of the cells is in column C and holds X, then column X of its row holds C.
    ColumnIndexer {}
}

rule! {
    /// If one of the cells is the Pth of its box or jigsaw piece, in reading order, and holds X,
    /// then the Xth holds P.
    BoxIndexer {}
}

impl Lower for NumberedRoom {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        let (cells, digit) = (line_from(to.size, self.outside)?, to.digit(self.digit)?);
        locate(to, cells[0], &cells, digit.get().into());
        Ok(())
    }
}

impl Lower for RowIndexer {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        index(to, &self.cells, |to, cell| {
            line_from(to.size, Place::new(0, Place::of(to.size, cell).column))
        })
    }
}

impl Lower for ColumnIndexer {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        index(to, &self.cells, |to, cell| {
            line_from(to.size, Place::new(Place::of(to.size, cell).row, 0))
        })
    }
}

impl Lower for BoxIndexer {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        index(to, &self.cells, |to, cell| to.box_of(cell).map(<[Cell]>::to_vec))
    }
}

fn index(
    to: &mut Lowering,
    places: &[Place],
    region_of: fn(&Lowering, Cell) -> Result<Vec<Cell>, RulesError>,
) -> Lowered {
    for cell in to.line(places, 1)? {
        let region = region_of(to, cell)?;
        let own_place = region.partition_point(|&other| other <= cell);
        locate(to, cell, &region, own_place as i64);
    }
    Ok(())
}

/// The digit of `pointer` is the place of `digit` in a full region.
fn locate(to: &mut Lowering, pointer: Cell, region: &[Cell], digit: i64) {
    for (&cell, place) in region.iter().zip(1..) {
        to.pairs([(pointer, cell)], |pointed, held| (pointed == place) == (held == digit));
    }
}
