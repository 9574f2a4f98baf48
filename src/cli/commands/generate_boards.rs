//! `generate --given`.

use crate::cli::context::Context;
use crate::cli::printer::Printer;
use crate::cli::status::{Outcome, Status};
use cluesat::jobs::{GenerateBoards, GenerateEnd, PlantedBoard, Settings, fresh_seed};
use cluesat::model::Rules;
use cluesat::search::generate::GenerateError;

/// The flags of `generate` that shape a unique puzzle.
const FOR_PUZZLES: &[&str] =
    &["min_clues", "max_clues", "symmetry", "grade", "depth", "braid", "pad", "attempts"];

#[derive(clap::Args)]
pub struct BoardArgs {
    /// Give this share of a random grid's cells, such as 0.48, and neither minimise nor check uniqueness
    #[arg(long, value_name = "SHARE", conflicts_with_all = FOR_PUZZLES)]
    given: Option<f64>,

    /// With --given, spread the blanks evenly over rows and columns
    #[arg(long, requires = "given")]
    balanced: bool,
}

impl BoardArgs {
    pub fn request(&self, rules: &Rules, count: u64) -> Option<GenerateBoards> {
        let mut request = GenerateBoards::new(rules, count, self.given?);
        request.balanced = self.balanced;
        Some(request)
    }
}

pub fn run(request: &GenerateBoards, mut settings: Settings, context: &Context) -> Outcome {
    let seed = *settings.seed.get_or_insert_with(fresh_seed);
    let mut printer = Printer::new(context, |page, board: PlantedBoard, _| {
        let line =
            page.new_result("puzzle", &board.puzzle).field("clues", board.puzzle.clue_count());
        line.board("solution", &board.solution).field("seed", seed).end(Status::Done);
    })?;
    let ended = request.run(&settings, &mut printer);
    let mut output = printer.finish()?;
    if ended? == GenerateEnd::NoGrid {
        output.print_with(|page| {
            page.notes.push(GenerateError::NoGrid.to_string());
            page.raise(Status::Negative);
        })?;
    }
    output.finish()
}
