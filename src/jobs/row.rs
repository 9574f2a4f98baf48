//! One result of a search.

use serde::Serialize;
use serde_json::{Map, Value};

use crate::model::{Grid, Puzzle, Rules};

/// One result of a search as it is stored: JSON fields in order, the first of them a board.
///
/// Some fields mean something to a run:
///
/// | field | effect |
/// | --- | --- |
/// | `canonical` | A later row with the same form is dropped, across resumes and merges. |
/// | `upper` | These are bounds on a grid, which a resumed run replaces by better ones. |
/// | `clues` | The row is counted in the summary's `by_clues`. |
/// | `orbit` | It is counted there as this many puzzles. |
/// | `size` | The row is counted in the summary's `by_size`. |
/// | `image_of` | It is counted as no class of its own, and gets no formula. |
/// | `puzzle`, with `solution` or `grid` | Its uniqueness formula goes into the result folder. |
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ResultRow {
    rules: Rules,
    fields: Map<String, Value>,
}

impl ResultRow {
    /// A row that starts with `puzzle` and `clues`.
    pub(super) fn of_puzzle(puzzle: &Puzzle) -> Self {
        Self::new(puzzle.rules(), "puzzle", puzzle).with("clues", puzzle.clue_count())
    }

    /// A row that starts with `grid`.
    pub(super) fn of_grid(grid: &Grid) -> Self {
        Self::new(grid.rules(), "grid", grid)
    }

    fn new(rules: &Rules, key: &str, board: impl Serialize) -> Self {
        Self { rules: rules.clone(), fields: Map::new() }.with(key, board)
    }

    /// Adds a field.
    pub(super) fn with(mut self, key: &str, value: impl Serialize) -> Self {
        self.fields.insert(key.to_owned(), serde_json::json!(value));
        self
    }

    /// The rules of the row's boards.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The fields, in order.
    pub fn fields(&self) -> &Map<String, Value> {
        &self.fields
    }

    /// A field that holds a string.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.fields.get(key)?.as_str()
    }

    /// The key and the spelling of the first board.
    pub fn lead(&self) -> (&str, &str) {
        leading_board(&self.fields).expect("every row starts with a board")
    }

    /// What tells a result from the search's others. Of two rows with one identity, a run keeps one.
    pub(super) fn identity(&self) -> String {
        let only = |key| self.fields.get(key).map(|field| vec![field]);
        let grid = || only("upper").and(only("grid"));
        // An input can be renamed, or move to another line, between two runs.
        let rest = self.fields.iter().filter(|(key, _)| !["name", "line"].contains(&key.as_str()));
        let fields = only("canonical").or_else(grid);
        let fields = fields.unwrap_or_else(|| rest.map(|(_, field)| field).collect());
        serde_json::json!([self.rules, fields]).to_string()
    }

    /// Reads stored fields. `known` saves building the same rules for row after row.
    pub(super) fn from_fields(
        mut fields: Map<String, Value>,
        known: &mut Option<(Value, Rules)>,
    ) -> Result<Self, String> {
        fields.shift_remove("type");
        let stated = fields.shift_remove("rules");
        let (_, board) = leading_board(&fields).ok_or("the row does not start with a board")?;
        let cells = if board.contains(',') { board.split(',').count() } else { board.len() };
        let spec = stated.unwrap_or_else(|| serde_json::json!({ "size": cells.isqrt() }));
        let (spec, rules) = match known.take().filter(|(last, _)| *last == spec) {
            Some(same) => same,
            None => (spec.clone(), serde_json::from_value(spec).map_err(|e| e.to_string())?),
        };
        *known = Some((spec, rules.clone()));
        Ok(Self { rules, fields })
    }
}

fn leading_board(fields: &Map<String, Value>) -> Option<(&str, &str)> {
    let (key, board) = fields.iter().next()?;
    Some((key, board.as_str()?))
}
