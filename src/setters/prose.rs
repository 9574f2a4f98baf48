//! Tells the stock sentences of a ruleset from prose that may state a rule.
//!
//! Prose is never searched for rules: a sentence is stock only if all its words are.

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
