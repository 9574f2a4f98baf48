//! What the name of a column, a JSON key or an XML attribute says about its value.

use crate::format::options::ReadOptions;
use crate::model::Variant;

/// Parts of the names of rules. A field with one in its name is no plain metadata.
const RULE_STEMS: &str = "anti arrow between cage clone consecutive constraint diagonal disjoint \
    evenodd greaterthan inequalit irregular jigsaw killer knight kropki oddeven palindrome parity \
    quadruple renban samurai sandwich skyscraper thermo toroidal visualelement whisper windoku";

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
    /// An id, which serves where there is no name.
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
    BoxShape,
    BoxHeight,
    BoxWidth,
    /// A switch for one variant.
    Variant(Variant),
    /// A rule in a form that is not known.
    Unsupported,
}

impl Role {
    /// The role of the field with this name at this place, counted from 0.
    pub fn at(name: &str, place: usize, options: &ReadOptions) -> Self {
        let is_chosen = options.column.as_ref().is_some_and(|column| {
            column.parse() == Ok(place + 1) || (!name.is_empty() && folded(column) == folded(name))
        });
        if is_chosen { Self::Chosen } else { Self::of(name, options) }
    }

    pub fn of(name: &str, options: &ReadOptions) -> Self {
        let key = folded(name);
        if options.skip_fields.iter().any(|skipped| folded(skipped) == key) {
            return Self::Plain;
        }
        match key.as_str() {
            "puzzle" | "puzzles" | "puzzlestring" | "quiz" | "quizzes" | "question"
            | "questions" | "task" | "problem" | "mission" | "unsolved" | "initialboard"
            | "pencilmarks" => Self::Puzzle,
            "board" | "boards" | "grid" | "grids" | "sudoku" | "sudokus" | "givens" | "clues"
            | "cells" | "value" | "data" | "input" | "inputs" | "games" => Self::Board,
            "solution" | "solutions" | "solutionstring" | "answer" | "answers" | "solved"
            | "solvedboard" | "solvedgrid" | "target" | "output" => Self::Solution,
            "name" | "title" | "puzzlename" => Self::Name,
            "id" | "puzzleid" | "uid" | "uuid" | "hash" | "key" | "no" | "number" | "index" => {
                Self::Id
            }
            "size" => Self::Size,
            "alphabet" => Self::Alphabet,
            "tags" | "keywords" | "rating" | "ratings" | "scores" | "times" | "date" | "shape"
            | "version" | "schema" | "techniques" => Self::Plain,
            "options" | "settings" | "config" => Self::Options,
            "rules" | "rule" | "ruleset" | "variant" | "variants" | "instructions" => Self::Rules,
            "type" | "kind" | "puzzletype" | "gametype" | "mode" | "style" => Self::Kind,
            "jigsaw" | "regions" | "regionmap" | "extraregions" => Self::Regions,
            "box" | "boxshape" | "boxsize" | "blocksize" | "subgrid" => Self::BoxShape,
            "boxheight" | "boxrows" | "blockheight" | "boxh" | "height" => Self::BoxHeight,
            "boxwidth" | "boxcols" | "boxcolumns" | "blockwidth" | "boxw" | "width" => {
                Self::BoxWidth
            }
            // Data sets for machine learning call their inputs `x`.
            "x" => Self::Other,
            key => {
                let switch = ["is", "has", "use"].iter().find_map(|verb| key.strip_prefix(verb));
                let other = if names_a_rule(key) { Self::Unsupported } else { Self::Other };
                Variant::known_as(switch.unwrap_or(key)).map_or(other, Self::Variant)
            }
        }
    }
}

/// A name without case, spaces or punctuation.
pub fn folded(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether a [`folded`] name is that of some rule.
pub fn names_a_rule(name: &str) -> bool {
    let has = |stem| if stem == "anti" { name.starts_with(stem) } else { name.contains(stem) };
    name == "xv" || (RULE_STEMS.split(' ').any(has) && !name.contains("symmetr"))
}
