//! Whether some values make a puzzle or a grid of given rules.

use itertools::Itertools;

use super::{Cell, Digit, DigitSet, Rule, Rules};

/// Why some values are not a puzzle or a grid of the given rules.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BoardError(pub(super) String);

/// Checks that the values fill the board and break no rule.
pub(super) fn check_grid(rules: &Rules, digits: &[u8]) -> Result<(), BoardError> {
    check_values(rules, digits)?;
    for region in rules.regions() {
        let mut seen = DigitSet::EMPTY;
        for &cell in region.cells() {
            let Some(digit) = Digit::new(digits[cell.index()]) else {
                return Err(BoardError(format!(
                    "{} is blank, so this is not a full grid",
                    rules.cell_name(cell)
                )));
            };
            if seen.contains(digit) {
                return Err(BoardError(format!(
                    "{region} holds {digit} twice, the second time in {}",
                    rules.cell_name(cell)
                )));
            }
            seen.insert(digit);
        }
    }
    let digit_of = |cell: Cell| Digit::from_index(usize::from(digits[cell.index()] - 1));
    let Some(broken) = rules.constraints().iter().position(|rule| !rule.holds(digit_of)) else {
        return Ok(());
    };
    let cells = rules.constraints()[broken].cells();
    let held = cells.iter().map(|&cell| format!("{}={}", rules.cell_name(cell), digit_of(cell)));
    let rule = rules.source_of(broken).map_or("non-consecutive rule".into(), Rule::to_string);
    Err(BoardError(format!("the {rule} does not allow {}", held.format(" "))))
}

/// Checks that there is a value for each cell and that none is too high.
#[inline]
pub(super) fn check_values(rules: &Rules, values: &[u8]) -> Result<(), BoardError> {
    check_length(rules, values.len())?;
    let highest = values.iter().copied().fold(0, u8::max);
    if usize::from(highest) <= rules.size() {
        return Ok(());
    }
    let index = values.iter().take_while(|&&value| value != highest).count();
    Err(too_high(rules, Cell::new(index), highest))
}

pub(super) fn check_length(rules: &Rules, cells: usize) -> Result<(), BoardError> {
    if cells == rules.cell_count() {
        return Ok(());
    }
    Err(BoardError(format!("the board has {cells} cells, not {}", rules.cell_count())))
}

pub(super) fn too_high(rules: &Rules, cell: Cell, value: u8) -> BoardError {
    BoardError(format!(
        "{} holds {value}, but the digits end at {}",
        rules.cell_name(cell),
        rules.size()
    ))
}
