//! The one tolerant parser of boards: cells among spaces, commas, frames and brackets.
//! It knows nothing of files, records or rules in words, which are the business of `format`.

mod board;
mod frame;
mod grid;
mod limits;
pub mod literal;
mod objects;
mod places;
mod row;
mod tidy;
mod values;

pub use board::{Board, Leaning, is_board_word, is_number, is_square, plain_cell, usual};
pub use frame::drawn_boxes;
pub use grid::{Grids, board_in, counts_up, grids, is_map, tighten};
pub use limits::{FIELDS, NESTING, TOO_DEEP, TOO_WIDE, clipped, quoted};
pub use objects::as_json;
pub use places::lists_cells;
pub use row::{Layout, Row, SIGN, span};
pub use tidy::{has_hash_blanks, tidy};
pub use values::{Misread, Reading};

/// A regular expression, compiled once.
macro_rules! pattern {
    ($pattern:expr) => {{
        use {regex_lite::Regex, std::sync::LazyLock};
        static REGEX: LazyLock<Regex> =
            LazyLock::new(|| Regex::new($pattern).expect("it is valid"));
        &*REGEX
    }};
}
pub(crate) use pattern;
