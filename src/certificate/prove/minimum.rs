//! Certifies a grid's minimum, by proving one lower bound after another.

use super::super::manifest::StoredClaim;
use super::bound::{Attempt, BoundProver};
use super::{Certifier, CertifyError, false_claim, refute_others};
use crate::engine::{Engine, Verdict};
use crate::model::{Budget, Grid, Puzzle};

impl Certifier {
    /// Certifies the highest lower bound on a grid's clues that the budget allows, and returns it.
    ///
    /// `witness` is a unique puzzle of the grid, which is certified too. If one with fewer clues
    /// turns up, it takes its place. A bound that meets the witness is certified as the minimum.
    /// If the rules need no clue, the claim is that the empty board is unique.
    ///
    /// # Errors
    /// If the witness is no unique puzzle of the grid, the engine fails or a file cannot be written.
    /// Under rules beyond regions, also if the budget runs out before any bound is proved.
    ///
    /// ```
    /// use cluesat::certificate::{Certifier, CertifyOptions};
    /// use cluesat::engine::EngineOptions;
    /// use cluesat::model::{Budget, Grid, Rules};
    ///
    /// let (folder, budget) = (tempfile::tempdir()?, Budget::unlimited());
    /// let mut engine = EngineOptions::default().build(&budget)?;
    /// let grid = Grid::parse(&Rules::classic(4)?, "1234341221434321")?;
    /// let mut witness = grid.to_puzzle();
    ///
    /// let certifier = Certifier::create(folder.path(), &CertifyOptions::default())?;
    /// let bound = certifier.minimum(1, &grid, &mut witness, engine.as_mut(), &budget)?;
    /// assert_eq!((bound, witness.clue_count(), certifier.finish()?), (4, 4, 1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn minimum(
        &self,
        number: u64,
        grid: &Grid,
        witness: &mut Puzzle,
        engine: &mut dyn Engine,
        budget: &Budget,
    ) -> Result<usize, CertifyError> {
        if witness.is_pencilmark() {
            return Err(false_claim("the witness is a pencilmark puzzle"));
        }
        let (folder, rules) = (self.folder.subfolder(number), grid.rules().clone());
        let mut prover = BoundProver::new(grid);
        // Where two digits can be swapped this takes no search, so there is always a claim to make.
        let first = if rules.regions_only().is_ok() { &Budget::unlimited() } else { budget };
        let mut bound = match prover.attempt(0, engine, &folder, first)? {
            Attempt::Refuted(bound) => bound,
            Attempt::Puzzle(empty) => {
                self.verdict(number, &empty, &Verdict::Unique(grid.clone()), budget)?;
                *witness = empty;
                return Ok(0);
            }
        };
        let (mut clues, mut unique) = (1, None);
        let mut climb = || {
            unique = Some(refute_others(&folder, witness, grid, budget)?);
            // Each step costs many times the one before, so little is lost by taking them all.
            let mut next = prover.learn_small_sets(budget)?.max(clues + 1);
            while clues < witness.clue_count() {
                match prover.attempt(next - 1, engine, &folder, budget)? {
                    Attempt::Refuted(higher) => (bound, clues, next) = (higher, next, next + 1),
                    Attempt::Puzzle(puzzle) => {
                        unique = Some(refute_others(&folder, &puzzle, grid, budget)?);
                        *witness = puzzle;
                    }
                }
            }
            Ok(())
        };
        match climb() {
            Ok(()) | Err(CertifyError::Stopped) => {}
            Err(error) => return Err(error),
        }
        let puzzle = witness.to_string();
        match unique {
            Some(refutation) if clues == witness.clue_count() => {
                self.add(number, StoredClaim::Minimum { rules, clues, puzzle, refutation, bound });
            }
            _ => {
                self.add(number, StoredClaim::LowerBound { rules: rules.clone(), clues, bound });
                if let Some(refutation) = unique {
                    let solution = grid.to_string();
                    self.add(number, StoredClaim::Unique { rules, puzzle, solution, refutation });
                }
            }
        }
        Ok(clues)
    }
}
