//! The game. [`plain`] and [`screen`] are its two interfaces, and the other modules know nothing of either.

mod clock;
mod feed;
mod hint;
mod menu;
mod order;
pub mod plain;
mod save;
pub mod screen;
mod session;
mod state;

pub use session::{Session, Storage};
pub use state::playable;

use cluesat::model::Cell;

/// Something to tell the player, and the cells that it is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    pub text: String,
    pub cells: Vec<Cell>,
}

impl Remark {
    fn new(text: impl ToString) -> Self {
        Self::about([], text)
    }

    fn about(cells: impl IntoIterator<Item = Cell>, text: impl ToString) -> Self {
        Self { text: text.to_string(), cells: cells.into_iter().collect() }
    }
}

/// What was done, or why nothing was.
pub type Reply = Result<Remark, Remark>;
