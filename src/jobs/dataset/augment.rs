//! Random isomorphs of a data set's records.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::format::{Alphabet, Record};
use crate::jobs::observer::stop_if;
use crate::jobs::{JobError, Observer, Settings, Source, fresh_seed, unfit_record};
use crate::search::audit::objection;
use crate::symmetry::Groups;

/// Follows each record with copies under random symmetries, each drawn uniformly from the whole group.
///
/// ```
/// use std::ops::ControlFlow;
/// use cluesat::format::Record;
/// use cluesat::jobs::{self, Augment, Settings};
/// use cluesat::model::{Puzzle, Rules};
///
/// let puzzle = Puzzle::parse(&Rules::classic(4)?, "..1.3.....32....")?;
/// let mut clues = Vec::new();
/// Augment::new(2).run(&mut jobs::puzzles([puzzle]), &Settings::default(), &mut |record: Record| {
///     clues.push(record.puzzle.clue_count());
///     ControlFlow::Continue(())
/// })?;
/// assert_eq!(clues, [4, 4, 4]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Augment {
    /// How many copies each record gets.
    pub copies: u64,
}

impl Augment {
    /// A request for so many copies of each record.
    pub fn new(copies: u64) -> Self {
        Self { copies }
    }

    /// Shows each record and then its copies. Read the records with their
    /// [solutions](crate::format::ReadOptions::solutions), to have those mapped alike.
    ///
    /// # Errors
    /// If a record cannot be read or states a wrong solution, or the job is stopped.
    pub fn run(
        &self,
        set: &mut dyn Source,
        settings: &Settings,
        observer: &mut dyn Observer<Record>,
    ) -> Result<(), JobError> {
        let seed = settings.seed.unwrap_or_else(fresh_seed);
        observer.begin(Some(seed), Alphabet::default());
        let (mut rng, mut groups) = (ChaCha8Rng::seed_from_u64(seed), Groups::default());
        while let Some(record) = set.next().transpose()? {
            let stated = record.stated_solution();
            if let Some(cause) = stated.and_then(|stated| objection(&record.puzzle, stated)) {
                let cause =
                    format!("its solution is wrong: {cause}; `dataset clean` drops such rows");
                return Err(unfit_record(&set.source_name(), &record, cause).into());
            }
            stop_if(observer.result(record.clone()))?;
            for _ in 0..self.copies {
                settings.budget.check()?;
                let map = groups.of(record.puzzle.rules()).random(&mut rng, &settings.budget)?;
                let solution = stated.and_then(Result::ok).map(|grid| map.apply_to_grid(grid));
                let mut copy = record.clone();
                copy.replace(map.apply(&record.puzzle), solution);
                stop_if(observer.result(copy))?;
            }
        }
        Ok(())
    }
}
