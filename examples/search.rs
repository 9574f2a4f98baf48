//! Finds every minimal puzzle of at most eight clues in a 6×6 grid, up to the grid's automorphisms.
//!
//! `cargo run --example search`

use std::error::Error;
use std::ops::ControlFlow;

use cluesat::engine::EngineOptions;
use cluesat::model::{Budget, Grid, Rules};
use cluesat::search::scan::each_class;

const GRID: &str = "623451451362215634364125132546546213";

fn main() -> Result<(), Box<dyn Error>> {
    let (rules, budget) = (Rules::classic(6)?, Budget::unlimited());
    let grid = Grid::parse(&rules, GRID)?;
    let mut engine = EngineOptions::default().build(&budget)?;

    each_class(engine.as_mut(), &grid, Some(8), &budget, &mut |puzzle| {
        println!("{puzzle}");
        ControlFlow::Continue(())
    })?;
    Ok(())
}
