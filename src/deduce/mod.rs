//! Human-style inference: solving with no guess, simplest step first.
//!
//! Every step follows from its premises and regions alone, so it holds in every solution and never
//! assumes that there is just one. No technique loses a deduction when candidates go, so what a set
//! of techniques can solve does not depend on the order of the steps. That makes the hardest
//! technique used also the hardest one needed, which is the puzzle's [`Grade`].
//!
//! ```
//! use cluesat::deduce::{Techniques, explain};
//! use cluesat::model::{Budget, Puzzle, Rules};
//!
//! let rules = Rules::classic(4)?;
//! let puzzle = Puzzle::parse(&rules, "..1.3.....32....")?;
//! let step = &explain(&puzzle, Techniques::all(), &Budget::unlimited()).steps[0];
//! assert_eq!(step.sentence(&rules).to_string(), "In box 1, 1 has only one place left, so r2c2 is 1.");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod chains;
mod difficulty;
mod explanation;
pub(crate) mod hall;
mod locked;
mod nested;
mod pattern;
pub(crate) mod rating;
mod sentence;
mod singles;
mod spelled;
mod step;
mod subsets;
mod technique;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use difficulty::{Difficulty, Eased};
pub use explanation::{Deduction, Explanation, Outcome, explain, grade};
pub use sentence::region_name;
pub use step::{Inference, Step, StepKind};
pub use technique::{Grade, Technique, Techniques};
