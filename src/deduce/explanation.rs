//! Taking steps until the puzzle is solved or no technique applies.

use std::collections::BTreeMap;

use super::board::CandidateBoard;
use super::chains::Choice;
use super::pattern::Pattern;
use super::singles;
use super::{Grade, Step, StepKind, Technique, Techniques};
use crate::model::{BeyondRegions, Budget, Digit, DigitSet, Grid, Puzzle, Stopped};

/// A puzzle part of the way through its explanation, for callers that want a step at a time.
///
/// ```
/// use cluesat::deduce::{Deduction, Techniques};
/// use cluesat::model::{Budget, Puzzle, Rules};
///
/// let rules = Rules::classic(4)?;
/// let puzzle = Puzzle::parse(&rules, "..1.3.....32....")?;
/// let mut deduction = Deduction::new(&puzzle, Techniques::all())?;
/// let hint = deduction.step(&Budget::unlimited())?.expect("a single is there");
/// let placed = hint.inference().effects[0];
/// assert_eq!(deduction.candidates()[placed.cell().index()].single(), Some(placed.digit()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Deduction<'p> {
    board: CandidateBoard<'p>,
    using: Techniques,
    refuted: bool,
}

impl<'p> Deduction<'p> {
    /// Starts from the clues, whose digits leave their peers without a step.
    ///
    /// # Errors
    /// If the rules are not made of regions alone, since the techniques know of nothing else.
    pub fn new(puzzle: &'p Puzzle, using: Techniques) -> Result<Self, BeyondRegions> {
        puzzle.rules().regions_only()?;
        Ok(Self { board: CandidateBoard::new(puzzle), using, refuted: false })
    }

    /// Takes the simplest step. There is none when solved or stuck, or after a contradiction.
    ///
    /// # Errors
    /// If the budget runs out.
    pub fn step(&mut self, budget: &Budget) -> Result<Option<Step>, Stopped> {
        if self.refuted {
            return Ok(None);
        }
        let pattern = Pattern::simplest(&self.board, self.using, Choice::Shortest, budget)?;
        Ok(pattern.map(|pattern| Step::new(&self.board, pattern)).inspect(|step| {
            self.refuted = step.kind() == StepKind::Contradiction;
            step.inference().effects.iter().for_each(|&effect| self.board.apply(effect, &mut ()));
        }))
    }

    /// Each cell's candidates, row by row.
    pub fn candidates(&self) -> Vec<DigitSet> {
        self.board.rules.cells().map(|cell| self.board.candidates(cell)).collect()
    }

    /// How things stand when there is no further step.
    fn outcome(&self) -> Outcome {
        let rules = self.board.rules;
        let digits: Option<Vec<u8>> =
            rules.cells().map(|cell| self.board.placed(cell).map(Digit::get)).collect();
        match digits {
            _ if self.refuted => Outcome::NoSolution,
            Some(digits) => Outcome::Solved(Grid::from_valid(rules, digits)),
            None => Outcome::Stuck,
        }
    }
}

/// How an explanation ends.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// Every cell is deduced, which also proves the puzzle unique.
    Solved(Grid),
    /// No chosen technique applies. The puzzle may have any number of solutions.
    Stuck,
    /// The last step is a contradiction.
    NoSolution,
    /// The budget ran out.
    Stopped,
    /// No step was taken, because the rules are not made of regions alone.
    Refused(BeyondRegions),
}

impl Outcome {
    /// `solved`, `stuck`, `none` or `unknown`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Solved(_) => "solved",
            Self::Stuck => "stuck",
            Self::NoSolution => "none",
            Self::Stopped | Self::Refused(_) => "unknown",
        }
    }
}

/// The steps that solve a puzzle, as far as they go.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// The steps in order.
    pub steps: Vec<Step>,
    /// Why they end.
    pub outcome: Outcome,
    /// Each cell's candidates after the last step, row by row.
    pub candidates: Vec<DigitSet>,
}

impl Explanation {
    /// The grade of the hardest technique used, if the puzzle was solved.
    pub fn grade(&self) -> Option<Grade> {
        let hardest = self.steps.iter().map(Step::technique).fold(Technique::Singles, Ord::max);
        matches!(self.outcome, Outcome::Solved(_)).then(|| hardest.grade())
    }

    /// The number of steps of each kind.
    pub fn totals(&self) -> BTreeMap<StepKind, u64> {
        let mut totals = BTreeMap::new();
        self.steps.iter().for_each(|step| *totals.entry(step.kind()).or_default() += 1);
        totals
    }
}

/// Solves a puzzle with no guess, as far as some techniques allow.
///
/// If the budget runs out, the steps so far come back with [`Outcome::Stopped`].
///
/// ```
/// use cluesat::deduce::{Grade, Outcome, StepKind, Techniques, explain};
/// use cluesat::model::{Budget, Puzzle, Rules};
///
/// let rules = Rules::classic(4)?;
/// let puzzle = Puzzle::parse(&rules, "..1.3.....32....")?;
/// let explanation = explain(&puzzle, Techniques::all(), &Budget::unlimited());
/// assert_eq!(explanation.grade(), Some(Grade::Easy));
/// assert_eq!(explanation.totals()[&StepKind::HiddenSingle], 12);
///
/// let stuck = explain(&Puzzle::empty(&rules), Techniques::all(), &Budget::unlimited());
/// assert_eq!((stuck.grade(), stuck.outcome), (None, Outcome::Stuck));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn explain(puzzle: &Puzzle, using: Techniques, budget: &Budget) -> Explanation {
    let mut deduction = match Deduction::new(puzzle, using) {
        Ok(deduction) => deduction,
        Err(cause) => {
            let candidates = puzzle.rules().cells().map(|cell| puzzle.allowed(cell)).collect();
            return Explanation { steps: Vec::new(), outcome: Outcome::Refused(cause), candidates };
        }
    };
    let mut steps = Vec::new();
    let outcome = loop {
        match deduction.step(budget) {
            Ok(Some(step)) => steps.push(step),
            Ok(None) => break deduction.outcome(),
            Err(Stopped) => break Outcome::Stopped,
        }
    };
    Explanation { steps, outcome, candidates: deduction.candidates() }
}

/// The grade that [`explain`] gives with every technique, without the cost of spelling steps out.
/// A puzzle that they do not solve has none, nor has one whose rules are not made of regions alone.
///
/// ```
/// use cluesat::deduce::{Grade, Technique, grade};
/// use cluesat::model::{Budget, Puzzle, Rules};
///
/// let puzzle = Puzzle::parse(&Rules::classic(4)?, "..1.3.....32....")?;
/// assert_eq!(grade(&puzzle, &Budget::unlimited())?, Some(Grade::Easy));
/// assert_eq!(Grade::Easy.technique(), Technique::Singles);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the budget runs out.
pub fn grade(puzzle: &Puzzle, budget: &Budget) -> Result<Option<Grade>, Stopped> {
    puzzle
        .rules()
        .regions_only()
        .map_or(Ok(None), |_| grade_using(puzzle, Techniques::all(), budget))
}

pub(super) fn grade_using(
    puzzle: &Puzzle,
    using: Techniques,
    budget: &Budget,
) -> Result<Option<Grade>, Stopped> {
    budget.check()?;
    let mut board = CandidateBoard::new(puzzle);
    let mut hardest = Technique::Singles;
    singles::place_all(&mut board);
    while let Some(pattern) = Pattern::simplest(&board, using, Choice::First, budget)? {
        let effects = pattern.effects(&board);
        if effects.is_empty() {
            return Ok(None);
        }
        hardest = hardest.max(pattern.technique());
        effects.into_iter().for_each(|effect| board.apply(effect, &mut ()));
        singles::place_all(&mut board);
    }
    Ok(board.open_cells().next().is_none().then(|| hardest.grade()))
}
