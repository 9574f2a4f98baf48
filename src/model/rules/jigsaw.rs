//! Jigsaw maps: a string for each row, with a label for the piece of each cell.

use itertools::Itertools;

use crate::model::RulesError;

/// Reads a jigsaw map: the piece of each cell, with pieces numbered as they first appear.
pub(super) fn read_jigsaw(size: usize, rows: &[String]) -> Result<Vec<usize>, RulesError> {
    if rows.len() != size {
        return Err(RulesError(format!("the jigsaw has {} rows, not {size}", rows.len())));
    }
    let mut labels = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let words = row.split([' ', ',']).filter(|word| !word.is_empty()).collect_vec();
        let row = if words.len() == size {
            words
        } else {
            words.iter().flat_map(|word| word.split_inclusive(|_| true)).collect()
        };
        if row.len() != size {
            return Err(RulesError(format!(
                "row {} of the jigsaw has {} cells, not {size}",
                index + 1,
                row.len()
            )));
        }
        labels.extend(row);
    }
    let counts = labels.iter().counts();
    if let Some(label) = labels.iter().find(|label| counts[label] != size) {
        return Err(RulesError(format!(
            "jigsaw piece {label:?} has {} cells, not {size}",
            counts[label]
        )));
    }
    let pieces = labels.iter().unique().collect_vec();
    Ok(labels.iter().filter_map(|label| pieces.iter().position(|piece| *piece == label)).collect())
}

/// The inverse of [`read_jigsaw`], in one fixed spelling so that equal rules compare equal.
pub(super) fn spell_jigsaw(size: usize, piece_of: &[usize]) -> Vec<String> {
    let spell = |row: &[usize]| match size {
        ..=26 => row.iter().map(|&piece| char::from(b'A' + piece as u8)).collect(),
        _ => row.iter().map(|piece| piece + 1).join(" "),
    };
    piece_of.chunks(size).map(spell).collect()
}
