//! The puzzles of an experiment: read from files, or generated from its seed.

use std::path::Path;

use itertools::Itertools;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use sha2::{Digest, Sha256};

use super::spec::{SetSpec, Spec, SpecError, fault};
use crate::engine::EngineOptions;
use crate::format::{ReadOptions, Reader};
use crate::model::{Budget, Digit, DigitSet, Grid, Puzzle};
use crate::search::generate::{GenerateError, GenerateOptions, Generator};
use crate::store::Stream;

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    File,
    /// Generated as minimal puzzles.
    Minimal,
    /// Some of the cells of random grids.
    Grids,
}

impl Origin {
    /// Whether a puzzle that was made this way can have a verdict.
    pub fn allows(self, verdict: &str) -> bool {
        !matches!(
            (self, verdict),
            (Self::Minimal | Self::Grids, "none") | (Self::Minimal, "multiple")
        )
    }
}

pub struct Set {
    pub name: String,
    /// For one of a series of sets: the name that they share, and this one's share of given cells.
    pub series: Option<(String, f64)>,
    pub origin: Origin,
    pub puzzles: Vec<Puzzle>,
}

/// Every set, or `None` if the budget ends first. Relative paths start at `base`.
pub fn load(
    spec: &Spec,
    base: &Path,
    seed: u64,
    budget: &Budget,
) -> Result<Option<Vec<Set>>, SpecError> {
    let mut sets = Vec::new();
    // Files come first, so that a bad one is refused before time goes into generating.
    let files_first = spec.puzzles.iter().enumerate().sorted_by_key(|(_, set)| set.file.is_none());
    for (index, set) in files_first {
        let seed = derived_seed(seed, &set.name);
        let made = match &set.file {
            Some(file) => vec![read(set, index, &base.join(file), seed)?],
            None => {
                let generator =
                    Generator::new(&set.generated_rules(index)?, &GenerateOptions::default(), seed);
                match generator.and_then(|generator| generate(set, &generator, seed, budget)) {
                    Err(GenerateError::Stopped(_)) => return Ok(None),
                    made => {
                        made.map_err(|cause| fault(format!("puzzles[{index}].rules"), cause))?
                    }
                }
            }
        };
        sets.extend(made.into_iter().map(|set| (index, set)));
    }
    Ok(Some(sets.into_iter().sorted_by_key(|&(index, _)| index).map(|(_, set)| set).collect()))
}

fn read(set: &SetSpec, index: usize, path: &Path, seed: u64) -> Result<Set, SpecError> {
    let (field, name) = (format!("puzzles[{index}].file"), path.to_string_lossy());
    let file = Stream::open(path).map_err(|cause| fault(&field, cause))?;
    let options = ReadOptions { rules: set.rules.clone(), ..ReadOptions::default() };
    let puzzles = Reader::new(file, &name, &options).map_ok(|record| record.puzzle);
    let mut puzzles: Vec<Puzzle> = puzzles.try_collect().map_err(|cause| fault(&field, cause))?;
    let count = set.count.unwrap_or(puzzles.len()).max(1);
    if count > puzzles.len() {
        let cause = format!("{name} has only {} puzzles", puzzles.len());
        return Err(fault(format_args!("puzzles[{index}].count"), cause));
    }
    if count < puzzles.len() {
        puzzles.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        puzzles.truncate(count);
    }
    Ok(Set { name: set.name.clone(), series: None, origin: Origin::File, puzzles })
}

fn generate(
    set: &SetSpec,
    generator: &Generator,
    seed: u64,
    budget: &Budget,
) -> Result<Vec<Set>, GenerateError> {
    let engine = &mut *EngineOptions::default().build(budget)?;
    let numbers = 0..set.count.unwrap_or_default() as u64;
    if set.given.is_empty() {
        let made = generator.attempts(engine, numbers, budget)?.into_iter().flatten();
        let puzzles = made.map(|made| made.puzzle).collect();
        return Ok(vec![Set {
            name: set.name.clone(),
            series: None,
            origin: Origin::Minimal,
            puzzles,
        }]);
    }
    // The shares differ only in how many cells of each grid they give.
    let mut rng = ChaCha8Rng::seed_from_u64(derived_seed(seed, "cells"));
    let with_order = |grid: Grid| {
        let mut cells = grid.rules().cells().collect_vec();
        cells.shuffle(&mut rng);
        (grid, cells)
    };
    let grids = generator.grids(engine, numbers, budget)?.into_iter().map(with_order).collect_vec();
    let is_series = set.given.len() > 1;
    let set_of = |&share: &f64| Set {
        name: if is_series { format!("{}@{share}", set.name) } else { set.name.clone() },
        series: is_series.then(|| (set.name.clone(), share)),
        origin: Origin::Grids,
        puzzles: (grids.iter())
            .map(|(grid, cells)| {
                let given = (share * cells.len() as f64).round() as usize;
                grid.puzzle_of(cells[..given].iter().copied())
            })
            .collect(),
    };
    Ok(set.given.iter().map(set_of).collect())
}

/// The puzzle with its digits permuted, which is as hard but sends a solver another way.
pub fn relabelled(puzzle: &Puzzle, seed: u64) -> Puzzle {
    let rules = puzzle.rules();
    let mut images = rules.digits().collect_vec();
    images.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
    let image = |digit: Digit| images[digit.index()];
    let relabelled = match puzzle.givens() {
        Some(givens) => {
            let given = |&value| Digit::new(value).map_or(0, |digit| image(digit).get());
            Puzzle::from_givens(rules, givens.iter().map(given).collect_vec())
        }
        None => {
            let allowed = |cell| puzzle.allowed(cell).iter().map(image).collect::<DigitSet>();
            Puzzle::from_pencilmarks(rules, rules.cells().map(allowed).collect_vec())
        }
    };
    relabelled.expect("a permutation keeps digits on the board")
}

/// A seed below 2^53 that depends on the experiment's seed and on what it is for.
pub fn derived_seed(seed: u64, purpose: &str) -> u64 {
    leading_bits(Sha256::digest(format!("{seed} {purpose}")).into()) >> 11
}

/// The first 16 hex digits of the SHA-256 of some puzzles with their rules, one a line.
pub fn fingerprint<'a>(puzzles: impl IntoIterator<Item = &'a Puzzle>) -> String {
    let mut hasher = Sha256::new();
    for puzzle in puzzles {
        hasher.update(format!("{} {puzzle}\n", serde_json::json!(puzzle.rules())));
    }
    format!("{:016x}", leading_bits(hasher.finalize().into()))
}

fn leading_bits(hash: [u8; 32]) -> u64 {
    hash[..8].iter().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
}
