//! Tells the stock sentences of a ruleset from prose that may state a rule.
//!
//! No rule is ever taken from prose: a sentence is stock only if all its words are.

use crate::model::{RulesSpec, Variant};

/// "Normal sudoku rules apply."
const BY_NAME: &str = "a all apply applies basic classic default for is just normal of only \
    ordinary plain puzzle regular rule rules standard sudoku the this traditional usual vanilla";
/// "Place the digits 1 to 9 once in each row, column and box."
const SPELLED_OUT: &str = "and appear appears bold box boxes cannot cell cells column columns \
    contain contains digit digits do each empty enter every exactly fill from grid in into marked \
    must no not number numbers once or outlined place put region regions repeat repeating repeats \
    row rows so such that through to with without x";

/// Whether some prose says no more than that the usual rules hold.
pub fn is_stock(prose: &str) -> bool {
    prose.to_lowercase().split(['.', '\n', '!', ';']).all(|sentence| {
        let words = sentence.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
        let is_in = |list: &str, word: &str| list.split(' ').any(|known| known == word);
        let has = |stems: &[&str]| stems.iter().any(|stem| sentence.contains(stem));
        // A number other than the ends of a range or the sides of a box names a digit or a line.
        let counts =
            sentence.split([' ', ',', ':']).filter(|word| word.parse::<u8>().is_ok()).count();
        let is_range = counts == 0 || (counts == 2 && has(&["1 to ", "1 through ", "1 - "]));
        let is_spelled = has(&["row"]) && has(&["column"]) && has(&["box", "region"]) && is_range;
        let is_named = !sentence.contains(char::is_numeric) || (counts == 0 && has(&["sudoku"]));
        let is_named = is_named && words.clone().all(|word| is_in(BY_NAME, word));
        is_named
            || (is_spelled
                && words.clone().all(|word| is_in(BY_NAME, word) || is_in(SPELLED_OUT, word)))
    })
}

/// How the labels of puzzles with other rules start.
const LABELS: [&str; 17] = [
    "anti-king",
    "anti-knight",
    "antiking",
    "antiknight",
    "diagonal",
    "disjoint",
    "hyper",
    "irregular",
    "jigsaw",
    "killer",
    "latin",
    "non-consecutive",
    "nonconsecutive",
    "sudoku-x",
    "sudokux",
    "windoku",
    "x-sudoku",
];

/// The kind of puzzle that a word names, if that is not the usual one.
#[inline]
pub fn rule_label(word: &[u8]) -> Option<&'static str> {
    let first = word.first().filter(|it| it.is_ascii_alphabetic())?.to_ascii_lowercase();
    let starts = |label: &&str| {
        label.as_bytes()[0] == first
            && word.get(..label.len()).is_some_and(|it| it.eq_ignore_ascii_case(label.as_bytes()))
    };
    if word.len() == 1 {
        (first == b'x').then_some("x")
    } else {
        LABELS.iter().copied().find(starts)
    }
}

/// The first word of a text that names a kind of puzzle, unless the given rules are of that kind.
pub fn unheeded_label<'a>(text: &'a str, given: &RulesSpec) -> Option<&'a str> {
    let is_given = |label: &str| match Variant::known_as(&label.replace('-', "")) {
        Some(variant) => given.variants.contains(&variant),
        None => !(given.jigsaw.is_empty() && given.rules.is_empty()),
    };
    let mut words = text.split(|c: char| !c.is_alphanumeric() && !"-._".contains(c));
    words.find(|word| rule_label(word.as_bytes()).is_some_and(|label| !is_given(label)))
}
