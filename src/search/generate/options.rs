//! What is asked of the puzzles, and what plainly cannot be.

use std::ops::RangeInclusive;

use super::ClueSymmetry;
use crate::deduce::{Difficulty, Grade};
use crate::model::{Cell, Rules};

/// What the puzzles must be like.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GenerateOptions {
    /// The fewest clues.
    pub min_clues: Option<usize>,
    /// The most clues.
    pub max_clues: Option<usize>,
    /// The symmetry of the clues' positions.
    pub symmetry: ClueSymmetry,
    /// The grade. Under strict rules, minimal puzzles have so few clues that easy ones are very rare.
    pub grade: Option<Grade>,
    /// The trial-and-error [depth](crate::search::rate::Rating::depth), instead of a grade.
    pub depth: Option<u32>,
    /// The [braid rating](crate::search::rate::Rating::braid), instead of a grade: B, or at depth 2 BxB.
    pub braid: Option<u32>,
    /// Whether clues beyond a minimal set may be added, to meet the other options.
    pub pad: bool,
    /// Whether each puzzle has cages of its own and no given. It goes with no other option.
    pub killer: bool,
}

impl GenerateOptions {
    /// Whether an attempt can end with no puzzle.
    pub(crate) fn can_miss(&self) -> bool {
        self.min_clues.or(self.max_clues).is_some() || self.has_difficulty() || self.killer
    }

    fn has_difficulty(&self) -> bool {
        self.grade.is_some() || self.depth.or(self.braid).is_some()
    }

    /// The difficulty asked for, or why no puzzle has it.
    pub(super) fn difficulty(&self, rules: &Rules) -> Result<Option<Difficulty>, String> {
        if self.has_difficulty() {
            rules
                .regions_only()
                .map_err(|cause| format!("no difficulty can be asked for: {cause}"))?;
        }
        let (depth, braid) = match (self.grade, self.depth, self.braid) {
            (grade, None, None) => return Ok(grade.map(Difficulty::Grade)),
            (Some(_), ..) => return Err("ask for a grade or for a rating, not for both".into()),
            (_, Some(depth), None) => (depth, None),
            (_, None | Some(0), Some(0)) => (0, None),
            (_, depth @ (None | Some(1 | 2)), braid @ Some(1..)) => (depth.unwrap_or(1), braid),
            (_, depth, Some(braid)) => {
                let depth = depth.unwrap_or_default();
                return Err(format!("no puzzle of depth {depth} has the braid rating {braid}"));
            }
        };
        Ok(Some(Difficulty::Rating { depth, braid }))
    }
}

/// The wanted clue counts, or why no such puzzle has one of them.
pub(super) fn clue_counts(
    rules: &Rules,
    options: &GenerateOptions,
    orbits: &[Vec<Cell>],
) -> Result<RangeInclusive<usize>, String> {
    let (min, max) = (options.min_clues.unwrap_or(0), options.max_clues.unwrap_or(usize::MAX));
    let (size, cells) = (rules.size(), rules.cell_count());
    if options.killer && *options != (GenerateOptions { killer: true, ..Default::default() }) {
        return Err("a killer has no givens, so no count, symmetry or difficulty applies".into());
    }
    if min > max {
        return Err(format!("no puzzle has at least {min} and at most {max} clues"));
    }
    if min >= cells {
        return Err(format!("no puzzle with a blank has {min} clues: the board has {cells} cells"));
    }
    // A full row has a redundant clue.
    if min > cells - size && !options.pad {
        return Err(format!(
            "no minimal puzzle has {min} clues; --pad adds clues beyond a minimal set"
        ));
    }
    if rules.regions_only().is_ok_and(|rules| max < rules.least_clues()) {
        return Err(format!(
            "no unique puzzle has at most {max} clues: its clues show all but one of the {size} digits"
        ));
    }
    let mut is_sum = vec![false; cells + 1];
    is_sum[0] = true;
    for orbit in orbits {
        (orbit.len()..=cells).rev().for_each(|sum| is_sum[sum] |= is_sum[sum - orbit.len()]);
    }
    if !is_sum[min..=max.min(cells)].contains(&true) {
        return Err(format!(
            "no pattern with symmetry {} has {min} to {max} clues",
            options.symmetry
        ));
    }
    Ok(min..=max.min(cells - 1))
}
