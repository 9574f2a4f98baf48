//! The keys of f-puzzles that list rules, with those that Rangsk's userscript adds.

/// How an entry under a key says where it lies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Cell,
    Cells,
    /// Each of its `lines` is a rule.
    Lines,
    /// Its `cell` is in the margin. Without a value it is no clue.
    Outside,
}

pub struct Key {
    pub key: &'static str,
    /// Our name for the rule.
    pub rule: &'static str,
    pub shape: Shape,
    /// Our field for the entry's `value`.
    pub value: Option<&'static str>,
    /// The value that an entry has unless it states one.
    pub default: Option<i64>,
    /// The colour in which the userscript draws a line that f-puzzles itself does not know.
    pub colour: Option<&'static str>,
}

const fn key(key: &'static str, rule: &'static str, shape: Shape) -> Key {
    Key { key, rule, shape, value: None, default: None, colour: None }
}

const fn added(name: &'static str, rule: &'static str, colour: &'static str) -> Key {
    Key { colour: Some(colour), ..key(name, rule, Shape::Lines) }
}

pub const KEYS: &[Key] = &[
    Key { value: Some("sum"), ..key("killercage", "cage", Shape::Cells) },
    Key { value: Some("value"), default: Some(1), ..key("difference", "difference", Shape::Cells) },
    Key { value: Some("value"), default: Some(2), ..key("ratio", "ratio", Shape::Cells) },
    key("xv", "x", Shape::Cells),
    key("xv", "v", Shape::Cells),
    key("quadruple", "quadruple", Shape::Cells),
    key("clone", "clone", Shape::Cells),
    key("rowindexer", "row-indexer", Shape::Cells),
    key("columnindexer", "column-indexer", Shape::Cells),
    key("boxindexer", "box-indexer", Shape::Cells),
    key("odd", "odd", Shape::Cell),
    key("even", "even", Shape::Cell),
    key("minimum", "minimum", Shape::Cell),
    key("maximum", "maximum", Shape::Cell),
    key("arrow", "arrow", Shape::Lines),
    key("thermometer", "thermometer", Shape::Lines),
    key("palindrome", "palindrome", Shape::Lines),
    key("betweenline", "between", Shape::Lines),
    added("renban", "renban", "#F067F0"),
    Key { value: Some("difference"), ..added("whispers", "whisper", "#67F067") },
    added("regionsumline", "region-sum", "#2ECBFF"),
    added("entropicline", "entropic", "#FFCCAA"),
    added("modularline", "modular", "#33BBAA"),
    added("nabner", "nabner", "#C9C883"),
    added("doublearrow", "double-arrow", "#888888"),
    added("zipperline", "zipper", "#CDB1EC"),
    added("slowthermometer", "slow-thermometer", "#6495ED"),
    Key { value: Some("sum"), ..key("littlekillersum", "little-killer", Shape::Outside) },
    Key { value: Some("sum"), ..key("sandwichsum", "sandwich", Shape::Outside) },
    Key { value: Some("sum"), ..key("xsum", "x-sum", Shape::Outside) },
    Key { value: Some("count"), ..key("skyscraper", "skyscraper", Shape::Outside) },
];

/// A little killer's direction there and here.
pub const DIRECTIONS: [(&str, &str); 4] =
    [("UL", "up-left"), ("UR", "up-right"), ("DL", "down-left"), ("DR", "down-right")];
