//! The engine over any SAT solver.
//!
//! A puzzle gets a fresh solver, so that its answers depend on nothing else: solve, forbid that
//! solution, and solve again. Many checks in one grid instead share a solver that holds the empty
//! board with the grid forbidden, and give their clues as assumptions.

use std::ops::ControlFlow;

use itertools::Itertools;

use super::{Backend, SatOptions};
use crate::cnf::{ClauseSink, Lit};
use crate::encode::{ClueMode, EncodeError, Encoder, VariableMap};
use crate::engine::{Effort, Engine, EngineError};
use crate::model::{Budget, Clue, Grid, Puzzle};

pub(super) struct SatEngine<B> {
    options: SatOptions,
    budget: Budget,
    new_backend: Box<dyn Fn() -> B>,
    shared: Option<Loaded<B>>,
    effort: Effort,
}

/// A solver with a puzzle's formula in it.
struct Loaded<B> {
    puzzle: Puzzle,
    map: VariableMap,
    backend: B,
    /// The solution that was forbidden last.
    forbidden: Option<Grid>,
}

/// Passes clauses on, and finds their greatest variable.
struct Counted<'a, B> {
    sink: &'a mut B,
    variables: u32,
}

impl<B: Backend> ClauseSink for Counted<'_, B> {
    fn add_clause(&mut self, clause: &[Lit]) {
        self.variables = clause.iter().map(|lit| lit.variable()).fold(self.variables, u32::max);
        self.sink.add_clause(clause);
    }

    fn is_closed(&self) -> bool {
        self.sink.is_closed()
    }
}

impl<B: Backend> Loaded<B> {
    fn forbid(&mut self, solution: &Grid) {
        assert!(self.puzzle.is_solved_by(solution), "the forbidden grid must solve the puzzle");
        let clause = self.map.forbidding(solution, &self.puzzle);
        clause.inspect(|clause| self.backend.add_clause(clause));
        self.forbidden = Some(solution.clone());
    }

    fn solve(
        &mut self,
        assumptions: &[Lit],
        effort: &mut Effort,
    ) -> Result<Option<Grid>, EngineError> {
        effort.add("sat_calls", 1);
        let model = self.backend.solve(assumptions);
        self.backend.report(effort);
        let grid = model?.map(|model| self.map.solution_of(&model, &self.puzzle)).transpose();
        match grid.map_err(|cause| EngineError::Unsound(cause.to_string()))? {
            Some(grid) if self.forbidden.as_ref() == Some(&grid) => {
                Err(EngineError::Failed("the solver gave the solution that was forbidden".into()))
            }
            grid => Ok(grid),
        }
    }
}

impl<B: Backend + 'static> SatEngine<B> {
    pub(super) fn boxed(
        options: &SatOptions,
        budget: &Budget,
        new_backend: impl Fn() -> B + 'static,
    ) -> Box<dyn Engine> {
        let (options, budget, new_backend) =
            (options.clone(), budget.clone(), Box::new(new_backend));
        Box::new(Self { options, budget, new_backend, shared: None, effort: Effort::default() })
    }

    fn load(&mut self, puzzle: &Puzzle, clues: ClueMode) -> Result<Loaded<B>, EngineError> {
        let mut backend = (self.new_backend)();
        let (variables, map) = match &self.options.encoder {
            None => {
                let encoder = Encoder::new(puzzle, &self.options.encode_options(clues));
                (encoder.emit(&mut backend), encoder.into_map())
            }
            Some(encoder) if encoder.supports(puzzle.rules()) => {
                let mut counted = Counted { sink: &mut backend, variables: 0 };
                let map = encoder.encode(puzzle, &mut counted, &self.budget)?;
                (counted.variables, map)
            }
            Some(_) => {
                let cause = format!("the encoder does not know the rules {}", puzzle.rules());
                return Err(EngineError::Failed(cause));
            }
        };
        self.effort.add("variables", variables.into());
        backend.learn_map(&map);
        Ok(Loaded { puzzle: puzzle.clone(), map, backend, forbidden: None })
    }

    /// Only our own encoder is known to have a variable for every clue.
    fn shares_solver(&self) -> bool {
        self.options.clues != Some(ClueMode::Reduce) && self.options.encoder.is_none()
    }

    /// A grid other than `known` in which the clues hold.
    fn assuming(
        &mut self,
        known: &Grid,
        clues: impl Iterator<Item = Clue>,
    ) -> Result<Option<Grid>, EngineError> {
        let mut shared = match self.shared.take() {
            Some(shared) if shared.forbidden.as_ref() == Some(known) => shared,
            _ => {
                let mut shared = self.load(&Puzzle::empty(known.rules()), ClueMode::Units)?;
                shared.forbid(known);
                shared
            }
        };
        let lits = clues.filter_map(|clue| shared.map.clue_lit(clue)).collect_vec();
        let other = shared.solve(&lits, &mut self.effort)?;
        self.shared = Some(shared);
        Ok(other)
    }
}

impl From<EncodeError> for EngineError {
    fn from(error: EncodeError) -> Self {
        match error {
            EncodeError::Stopped => Self::Stopped,
            EncodeError::Failed(cause) => Self::Failed(cause),
        }
    }
}

impl<B: Backend + 'static> Engine for SatEngine<B> {
    fn enumerate(
        &mut self,
        puzzle: &Puzzle,
        visit: &mut dyn FnMut(Grid) -> ControlFlow<()>,
    ) -> Result<(), EngineError> {
        let mut loaded = self.load(puzzle, ClueMode::Reduce)?;
        while let Some(grid) = loaded.solve(&[], &mut self.effort)? {
            loaded.forbid(&grid);
            if visit(grid).is_break() {
                break;
            }
        }
        Ok(())
    }

    fn other_solution(
        &mut self,
        puzzle: &Puzzle,
        known: &Grid,
    ) -> Result<Option<Grid>, EngineError> {
        if self.shares_solver() {
            return self.assuming(known, puzzle.clues());
        }
        let mut loaded = self.load(puzzle, ClueMode::Reduce)?;
        loaded.forbid(known);
        loaded.solve(&[], &mut self.effort)
    }

    fn solution_breaking(
        &mut self,
        puzzle: &Puzzle,
        solution: &Grid,
        clue: Clue,
    ) -> Result<Option<Grid>, EngineError> {
        // The only solution in which the clue holds is known, so any other breaks it.
        if self.shares_solver() {
            let others = puzzle.clues().filter(|&other| other != clue);
            return self.assuming(solution, others.chain([clue.negated()]));
        }
        let mut broken = puzzle.without(clue);
        broken.add(clue.negated());
        self.solve(&broken)
    }

    fn take_effort(&mut self) -> Effort {
        std::mem::take(&mut self.effort)
    }
}
