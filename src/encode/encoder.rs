//! A puzzle's formula.

use std::cell::Cell as Shared;

use serde::Serialize;

use super::builder::{Builder, Scope};
use super::encodings::{self, FamilyEnd};
use super::lex::LexLeader;
use super::shuffle::Shuffle;
use super::{EncodeOptions, ModelError, Projection, VariableMap, constraints};
use crate::cnf::{AtMostOne, ClauseCounter, ClauseSink, Formula, Model, VariablePool};
use crate::format::Alphabet;
use crate::model::{Cell, Digit, Grid, Puzzle};

const HIDES_SOLUTIONS: &str = "breaking symmetry hides solutions, so uniqueness cannot be asked";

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
    /// The numbering that the clauses are made in, before any shuffle.
    map: VariableMap,
    /// A comparison for each symmetry, if symmetry is broken.
    pub(super) leaders: Option<Vec<LexLeader>>,
    shuffle: Option<Shuffle>,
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
            leaders: None,
            shuffle: None,
        }
    }

    /// The formula for another question about the same puzzle.
    ///
    /// # Panics
    /// If the question's grid does not solve the puzzle, or symmetry has been broken: an
    /// unsatisfiable formula would then not mean that the puzzle is unique.
    pub fn asking(self, question: Question) -> Self {
        if let Question::Unique(grid) = &question {
            assert!(self.puzzle.is_solved_by(grid), "the forbidden grid must solve the puzzle");
            assert!(self.leaders.is_none(), "{HIDES_SOLUTIONS}");
        }
        Self { question, ..self }
    }

    /// Adds clauses that keep at least the least solution of each class, under symmetries that are
    /// each given as the image of every cell and of every digit. They must map the puzzle's solutions
    /// to solutions, or whole classes may be lost.
    ///
    /// # Panics
    /// If uniqueness is asked, or an image is missing or not on the board.
    pub fn breaking<'a>(
        self,
        symmetries: impl IntoIterator<Item = (&'a [Cell], &'a [Digit])>,
    ) -> Self {
        let leader = |(cells, digits)| LexLeader::new(&self.puzzle, cells, digits);
        let leaders = symmetries.into_iter().map(leader).collect();
        self.led_by(leaders)
    }

    pub(super) fn led_by(self, leaders: Vec<LexLeader>) -> Self {
        assert!(!matches!(self.question, Question::Unique(_)), "{HIDES_SOLUTIONS}");
        let led = Self { leaders: Some(leaders), ..self };
        match led.shuffle_seed() {
            Some(seed) => led.shuffled(seed),
            None => led,
        }
    }

    /// Whether the formula leaves out solutions that are symmetric to others.
    pub fn breaks_symmetry(&self) -> bool {
        self.leaders.is_some()
    }

    /// Puts the variables and the clauses in an order that depends only on the seed. Such a formula
    /// is held in memory while it is written.
    pub fn shuffled(self, seed: u64) -> Self {
        Self { shuffle: Some(Shuffle::new(seed, &self.map, self.size().variables)), ..self }
    }

    /// The seed of the shuffle, if there is one.
    pub fn shuffle_seed(&self) -> Option<u64> {
        self.shuffle.as_ref().map(|shuffle| shuffle.seed)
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
        self.shuffle.as_ref().map_or(&self.map, |shuffle| &shuffle.map)
    }

    pub(crate) fn into_map(self) -> VariableMap {
        self.shuffle.map_or(self.map, |shuffle| shuffle.map)
    }

    /// Gives the clauses to a sink, and returns the number of variables.
    ///
    /// It may end early if the sink [is closed](ClauseSink::is_closed).
    pub fn emit(&self, sink: &mut dyn ClauseSink) -> u32 {
        let Some(shuffle) = &self.shuffle else {
            return self.emit_families(None, sink, &mut |_, _| {});
        };
        let mut formula = Formula::default();
        let variables = self.emit_families(None, &mut formula, &mut |_, _| {});
        shuffle.emit(&formula, sink);
        variables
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
        self.map().forbidding(solution, &self.puzzle).inspect(|clause| sink.add_clause(clause));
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
        self.emit_families(None, &mut ClauseCounter(&counted), &mut |name, builder| {
            let added = counted.take();
            if added > 0 {
                let variables = builder.pool.used() - variables;
                families.push(FamilySize { name, variables, clauses: added });
            }
            (variables, clauses) = (builder.pool.used(), clauses + added);
        });
        FormulaSize { variables, cell_variables: self.map.count(), clauses, families }
    }

    /// The solution that a model spells.
    ///
    /// # Errors
    /// If a cell has no digit or several, or the grid breaks a rule or a clue or is the forbidden one.
    pub fn decode(&self, model: &Model) -> Result<Grid, ModelError> {
        let grid = self.map().solution_of(model, &self.puzzle)?;
        if matches!(&self.question, Question::Unique(forbidden) if *forbidden == grid) {
            return Err(ModelError("the model is the solution that the formula forbids".into()));
        }
        Ok(grid)
    }

    pub(super) fn emit_families<'a>(
        &self,
        custom_amo: Option<&'a dyn AtMostOne>,
        sink: &'a mut dyn ClauseSink,
        end: &mut FamilyEnd<'_>,
    ) -> u32 {
        let rules = self.puzzle.rules();
        let mut builder = Builder::new(&self.options, VariablePool::after(self.map.count()), sink);
        builder.custom_amo = custom_amo;
        let scope = self.scope(rules.cells().collect(), (0..rules.regions().len()).collect());
        encodings::emit(self.options.encoding, scope, &mut builder, end);
        constraints::emit(&self.map, &mut builder, end);
        self.puzzle.clues().for_each(|clue| builder.at_least_one([self.map.clue_term(clue)]));
        end("clues", &builder);
        self.leaders.iter().flatten().for_each(|leader| leader.emit(&self.map, &mut builder));
        end("symmetry", &builder);
        if let Question::Unique(solution) = &self.question {
            let forbidden = self.map.forbidding(solution, &self.puzzle);
            forbidden.inspect(|clause| builder.sink.add_clause(clause));
            end("forbidden", &builder);
        }
        builder.pool.used()
    }

    fn scope(&self, cells: Vec<Cell>, regions: Vec<usize>) -> Scope<'_> {
        Scope { rules: self.puzzle.rules(), map: &self.map, cells, regions }
    }
}
