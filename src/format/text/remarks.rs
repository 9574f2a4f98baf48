//! What qqwing prints about a puzzle after it, and about all of them at the end.

use crate::format::board::is_number;

/// Whether a line is a figure, a verdict or a step of the solving.
pub(super) fn is_remark(text: &str) -> bool {
    let text = text.trim_end();
    let Some((first, rest)) = text.split_once(' ').filter(|_| text.len() < 160) else {
        return false;
    };
    let rest = rest.to_ascii_lowercase();
    match first {
        "Number" => {
            rest.starts_with("of ") && rest.rsplit_once(": ").is_some_and(|(_, n)| is_count(n))
        }
        "Time:" => rest.ends_with(" milliseconds"),
        "The" => rest == "solution to the puzzle is unique.",
        "There" => rest.ends_with(" solutions to the puzzle."),
        _ if is_count(first) => rest.starts_with("puzzle") && rest.contains(" in "),
        _ => first.strip_suffix('.').is_some_and(is_count) && rest.starts_with("round: "),
    }
}

/// Whether a line is the last of the figures. Elsewhere the same words may be a title.
pub(super) fn is_difficulty(text: &str) -> bool {
    text.len() < 32 && text.starts_with("Difficulty: ")
}

/// Whether a line stands where a solution would.
pub(super) fn denies_solution(text: &str) -> bool {
    matches!(text.trim_end(), "Puzzle is not possible." | "Puzzle has no solution.")
}

fn is_count(word: &str) -> bool {
    word.len() < 12 && is_number(word)
}
