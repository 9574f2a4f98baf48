//! What the name of a column, a JSON key or an XML attribute says about its value.

use crate::format::ReadOptions;
use crate::model::Variant;

/// The first four are in the order in which they are taken for the puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// The one that `--column` names.
    Chosen,
    Puzzle,
    /// A puzzle in some data sets and a solution in others.
    Board,
    Other,
    Solution,
    Name,
    Id,
    Alphabet,
    Size,
    /// Metadata whatever it holds, or what `--skip-fields` names.
    Plain,
    /// Switches, any of which may be a rule.
    Options,
    /// Rules as JSON or in words.
    Rules,
    /// A kind of puzzle, which may be a variant or anything else.
    Kind,
    /// A jigsaw map or lists of cells.
    Regions,
    Box,
    BoxHeight,
    BoxWidth,
    Variant(Variant),
    /// A rule in a form that is not known.
    Unsupported,
}

const NAMES: &[(Role, &str)] = &[
    (Role::Puzzle, "puzzle puzzles puzzlestring quiz quizzes question questions task problem"),
    (Role::Puzzle, "mission unsolved initialboard pencilmarks"),
    (Role::Board, "board boards grid grids sudoku sudokus givens clues cells value data input"),
    (Role::Board, "inputs games"),
    // Data sets for machine learning call their inputs so.
    (Role::Other, "x"),
    (Role::Solution, "solution solutions solutionstring answer answers solved solvedboard"),
    (Role::Solution, "solvedgrid target output"),
    (Role::Name, "name title puzzlename"),
    (Role::Id, "id puzzleid uid uuid hash key no number index"),
    (Role::Alphabet, "alphabet"),
    (Role::Size, "size"),
    (Role::Plain, "tags keywords rating ratings scores times date shape version schema techniques"),
    (Role::Options, "options settings config"),
    (Role::Rules, "rules rule ruleset variant variants instructions"),
    (Role::Kind, "type kind puzzletype gametype gamemode mode style category variation"),
    (Role::Unsupported, "dots sums"),
    (Role::Regions, "jigsaw regions regionmap extraregions"),
    (Role::Box, "box boxshape boxsize blocksize subgrid"),
    (Role::BoxHeight, "boxheight boxrows blockheight boxh height"),
    (Role::BoxWidth, "boxwidth boxcols boxcolumns blockwidth boxw width"),
];

/// Parts of the names of rules. A field with one in its name is no plain metadata.
const RULE_STEMS: &str = "arrow between cage clone consecutive constraint diagonal disjoint \
    evenodd greaterthan inequalit irregular jigsaw killer knight kropki oddeven palindrome parity \
    quadruple renban samurai sandwich skyscraper thermo toroidal visualelement whisper windoku";

impl Role {
    pub fn states_rules(self) -> bool {
        self >= Self::Rules && self != Self::Kind
    }

    /// The role of the field with this name, and with this number if it is a column.
    pub fn of(name: &str, number: Option<usize>, options: &ReadOptions) -> Self {
        let key = folded(name);
        let is_named = |wanted: &String| !key.is_empty() && folded(wanted) == key;
        let is_chosen = |wanted: &String| {
            is_named(wanted) || wanted.parse().ok().is_some_and(|n| Some(n) == number)
        };
        let switch = ["is", "has", "use"].iter().find_map(|verb| key.strip_prefix(verb));
        match NAMES.iter().find(|(_, names)| names.split(' ').any(|name| name == key)) {
            _ if options.column.as_ref().is_some_and(is_chosen) => Self::Chosen,
            _ if options.skip_fields.iter().any(is_named) => Self::Plain,
            Some(&(role, _)) => role,
            None => match Variant::known_as(switch.unwrap_or(&key)) {
                Some(variant) => Self::Variant(variant),
                None if names_a_rule(&key) => Self::Unsupported,
                None => Self::Other,
            },
        }
    }
}

/// A name without case, spaces or punctuation.
pub fn folded(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub fn names_a_rule(name: &str) -> bool {
    let name = folded(name);
    let has_stem = name.starts_with("anti") || RULE_STEMS.split(' ').any(|s| name.contains(s));
    (has_stem && !name.contains("symmetr")) || name == "xv" || Variant::known_as(&name).is_some()
}
