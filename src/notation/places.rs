//! Names of cells in prose.

use super::pattern;

/// What a step of a solving path, a drawing or a statement of a program has, and a rule has not.
const NO_RULE: &str =
    r"(?i)<>|=>|≠|!=|-1\b|naked|hidden|wing|^\s*\\|;\s*$|= ?\[|\d ?= ?\d.*=|= \d, \d";

/// Whether a line names several cells and says little else, as `10: r1c3 r1c4` does, or starts by
/// naming a rule.
pub fn lists_cells(text: &str, names_a_rule: fn(&str) -> bool) -> bool {
    let cell = pattern!(r"(?i:r\d+c\d+)|\b[A-I][1-9]\b|[(\[] *\d *, *\d *[)\]]");
    let between = cell.split(text).collect::<Vec<_>>();
    let words = between.iter().flat_map(|part| part.split(|c: char| !c.is_alphabetic()));
    let words = words.filter(|word| !word.is_empty());
    let is_terse = || words.clone().count() <= 2 && !pattern!(NO_RULE).is_match(text);
    between.len() > 2 && (is_terse() || words.clone().take(2).any(names_a_rule))
}
