//! A puzzle's formula.

use std::cell::Cell as Shared;
use std::io::{self, Write};

use serde::Serialize;

use super::builder::{Builder, Scope};
use super::encodings::{self, FamilyEnd};
use super::{EncodeOptions, ModelError, Projection, VariableMap, header};
use crate::cnf::{ClauseCounter, ClauseSink, DimacsWriter, Formula, Model, VariablePool};
use crate::format::Alphabet;
use crate::model::{Cell, Grid, Puzzle};

/// What a formula asks about its puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Question {
    /// Is there a solution?
    Solve,
    /// Is there a solution other than this one? If not, the puzzle is unique.
    Unique(Grid),
    /// Uniqueness was asked of a puzzle with no solution to forbid. The clauses are those of `Solve`.
    UniqueOfUnsolvable,
}

/// The size of a formula.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FormulaSize {
    /// All variables.
    pub variables: u32,
    /// The variables that say "this cell holds this digit".
    pub cell_variables: u32,
    /// All clauses.
    pub clauses: u64,
    /// Each family that has a clause, in the formula's order.
    pub families: Vec<FamilySize>,
}

/// The size of one family of clauses.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FamilySize {
    /// Its name, such as `cell_alo`.
    pub name: &'static str,
    /// The auxiliary variables that it brings in.
    pub variables: u32,
    /// Its clauses.
    pub clauses: u64,
}

/// The formula of one puzzle. It makes its clauses afresh for each use, and never holds them.
///
/// ```
/// use cluesat::encode::{EncodeOptions, Encoder};
/// use cluesat::model::{Puzzle, Rules};
///
/// let mut options = EncodeOptions::default();
/// options.keep_duplicates = true;
/// let encoder = Encoder::new(&Puzzle::empty(&Rules::classic(9)?), &options);
/// assert_eq!(encoder.size().clauses, 11_988);
/// assert_eq!(encoder.to_formula().variable_count(), 729);
/// # Ok::<(), cluesat::model::RulesError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Encoder {
    puzzle: Puzzle,
    options: EncodeOptions,
    question: Question,
    alphabet: Alphabet,
    projection: Projection,
    map: VariableMap,
}

impl Encoder {
    /// The formula whose models are the puzzle's solutions.
    pub fn new(puzzle: &Puzzle, options: &EncodeOptions) -> Self {
        let map = VariableMap::new(puzzle, options.clues);
        let (question, alphabet) = (Question::Solve, Alphabet::Standard);
        Self {
            puzzle: puzzle.clone(),
            options: *options,
            question,
            alphabet,
            projection: Projection::Auto,
            map,
        }
    }

    /// The formula for another question about the same puzzle.
    ///
    /// # Panics
    /// If the question's grid does not solve the puzzle.
    pub fn asking(self, question: Question) -> Self {
        if let Question::Unique(grid) = &question {
            assert!(self.puzzle.is_solved_by(grid), "the forbidden grid must solve the puzzle");
        }
        Self { question, ..self }
    }

    /// Has the header record the symbols that the puzzle was written in. No clause depends on them.
    pub fn written_in(self, alphabet: Alphabet) -> Self {
        Self { alphabet, ..self }
    }

    /// The symbols that the puzzle was written in.
    pub fn alphabet(&self) -> Alphabet {
        self.alphabet
    }

    /// Has the header name the cell variables in another way. No clause depends on it.
    pub fn projecting(self, projection: Projection) -> Self {
        Self { projection, ..self }
    }

    pub(super) fn projection(&self) -> Projection {
        self.projection
    }

    /// The puzzle.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// The options.
    pub fn options(&self) -> &EncodeOptions {
        &self.options
    }

    /// The question.
    pub fn question(&self) -> &Question {
        &self.question
    }

    /// The cell variables.
    pub fn map(&self) -> &VariableMap {
        &self.map
    }

    /// Gives the clauses to a sink, and returns the number of variables.
    ///
    /// It may end early if the sink [is closed](ClauseSink::is_closed).
    pub fn emit(&self, sink: &mut dyn ClauseSink) -> u32 {
        self.emit_families(sink, &mut |_, _| {})
    }

    /// Gives a sink what the extended encoding says of just some cells and regions: no clue, and
    /// no auxiliary variable. `regions` are places in [`Rules::regions`](crate::model::Rules::regions).
    pub(crate) fn emit_part(&self, cells: &[Cell], regions: &[usize], sink: &mut dyn ClauseSink) {
        // The region that would otherwise have a shared pair's clauses may be missing.
        let options = EncodeOptions { keep_duplicates: true, ..EncodeOptions::default() };
        let mut builder = Builder::new(&options, VariablePool::after(self.map.count()), sink);
        let scope = self.scope(cells.to_vec(), regions.to_vec());
        encodings::emit(options.encoding, scope, &mut builder, &mut |_, _| {});
    }

    /// Gives a sink the clause that forbids one solution of the puzzle. It has only cell variables.
    ///
    /// ```
    /// use cluesat::encode::{EncodeOptions, Encoder};
    /// use cluesat::engine::sat::Varisat;
    /// use cluesat::model::{Budget, Puzzle, Rules};
    ///
    /// let puzzle = Puzzle::parse(&Rules::classic(4)?, "1234341221......")?;
    /// let encoder = Encoder::new(&puzzle, &EncodeOptions::default());
    /// let mut solver = Varisat::new(&Budget::unlimited());
    /// encoder.emit(&mut solver);
    /// let solution = encoder.decode(&solver.solve(&[])?.unwrap())?;
    /// assert_eq!(solution.to_string(), "1234341221434321");
    /// encoder.forbid(&solution, &mut solver);
    /// assert!(solver.solve(&[])?.is_none());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Panics
    /// If the grid does not solve the puzzle.
    pub fn forbid(&self, solution: &Grid, sink: &mut dyn ClauseSink) {
        assert!(self.puzzle.is_solved_by(solution), "the forbidden grid must solve the puzzle");
        self.forbid_in(solution, &mut Builder::new(&self.options, VariablePool::default(), sink));
    }

    /// The clauses, in memory.
    pub fn to_formula(&self) -> Formula {
        let mut formula = Formula::default();
        let variables = self.emit(&mut formula);
        formula.declare_variables(variables);
        formula
    }

    /// Counts the variables and clauses.
    pub fn size(&self) -> FormulaSize {
        let (counted, mut families) = (Shared::new(0), Vec::new());
        let (mut variables, mut clauses) = (self.map.count(), 0);
        self.emit_families(&mut ClauseCounter(&counted), &mut |name, builder| {
            let added = counted.take();
            if added > 0 {
                let variables = builder.pool.used() - variables;
                families.push(FamilySize { name, variables, clauses: added });
            }
            (variables, clauses) = (builder.pool.used(), clauses + added);
        });
        FormulaSize { variables, cell_variables: self.map.count(), clauses, families }
    }

    /// Streams a whole DIMACS file, with the header that [`decode`](super::decode) needs.
    /// `out` needs no buffer, and is not flushed.
    ///
    /// # Errors
    /// If a write fails.
    pub fn write_dimacs(&self, mut out: impl Write) -> io::Result<FormulaSize> {
        let size = self.size();
        out.write_all(header::spell(self, size.variables).as_bytes())?;
        let mut writer = DimacsWriter::new(out, size.variables, size.clauses);
        self.emit(&mut writer);
        writer.finish().map(|()| size)
    }

    /// The solution that a model spells.
    ///
    /// # Errors
    /// If a cell has no digit or several, or the grid breaks a rule or a clue or is the forbidden one.
    pub fn decode(&self, model: &Model) -> Result<Grid, ModelError> {
        let grid = self.map.grid_of(model)?;
        if let Some(clue) = self.puzzle.clues().find(|clue| !clue.holds_in(&grid)) {
            let clue = clue.name(grid.rules());
            return Err(ModelError(format!("the model breaks the clue {clue}")));
        }
        if matches!(&self.question, Question::Unique(forbidden) if *forbidden == grid) {
            return Err(ModelError("the model is the solution that the formula forbids".into()));
        }
        Ok(grid)
    }

    fn emit_families(&self, sink: &mut dyn ClauseSink, end: &mut FamilyEnd<'_>) -> u32 {
        let rules = self.puzzle.rules();
        let mut builder = Builder::new(&self.options, VariablePool::after(self.map.count()), sink);
        let scope = self.scope(rules.cells().collect(), (0..rules.regions().len()).collect());
        encodings::emit(self.options.encoding, scope, &mut builder, end);
        self.puzzle.clues().for_each(|clue| builder.at_least_one([self.map.clue_term(clue)]));
        end("clues", &builder);
        if let Question::Unique(solution) = &self.question {
            self.forbid_in(solution, &mut builder);
            end("forbidden", &builder);
        }
        builder.pool.used()
    }

    fn forbid_in(&self, solution: &Grid, builder: &mut Builder<'_>) {
        let digits = self.puzzle.rules().cells().map(|cell| (cell, solution.digit(cell)));
        let open = digits.filter(|&(cell, digit)| self.puzzle.given(cell) != Some(digit));
        builder.at_least_one(open.map(|(cell, digit)| !self.map.term(cell, digit)));
    }

    fn scope(&self, cells: Vec<Cell>, regions: Vec<usize>) -> Scope<'_> {
        Scope { rules: self.puzzle.rules(), map: &self.map, cells, regions }
    }
}
