//! Puzzles as lines, framed grids, CSV, links and pictures, or as they were read.

mod grid;
mod header;
mod records;
mod rewrite;

pub use grid::{as_givens, framed_grid};
pub use header::{alphabet_line, header_line, needs_header};
pub use records::{csv_header, csv_row, fpuzzles_link, svg_sheet};
pub use records::{write_csv, write_grids, write_lines};
pub use rewrite::RecordWriter;
