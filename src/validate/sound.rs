//! Soundness: the formula implies each rule, one small obligation at a time.
//!
//! Unit propagation meets most of them, and counting others. The rest go to a SAT solver in rounds
//! of growing effort, since one that is hopeless now may be easy once others are known.

use itertools::Itertools;

use super::FalseModel;
use super::counting::{Balance, balances};
use super::subject::Examined;
use crate::cnf::{Amo, ClauseSink, Formula, Lit, Model, UnitPropagator, VariablePool};
use crate::encode::emit_breaches;
use crate::engine::sat::Varisat;
use crate::model::{Budget, DigitSet, Grid, Puzzle, Stopped};

/// The effort allowed to one question in the first round, in bytes of the solver's proof.
const FIRST_EFFORT: u64 = 1 << 15;

/// What holds of a group in every solution.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Bound {
    AtLeastOne,
    AtMostOne,
}

/// A model that is no solution, if there is one.
pub(super) fn false_model(
    subject: &Examined,
    budget: &Budget,
) -> Result<Option<FalseModel>, Stopped> {
    let mut prover = Prover {
        subject,
        budget,
        known: subject.formula.clone(),
        solver: None,
        proved: vec![[false; 2]; subject.groups.len()],
        balances: balances(subject),
    };
    if !prover.propagate()? {
        return Ok(None);
    }
    let model = match prover.break_a_group()? {
        None => prover.break_the_rest()?,
        model => model,
    };
    Ok(model.map(|model| describe(subject, subject.digits_in(&model))))
}

struct Prover<'a> {
    subject: &'a Examined<'a>,
    budget: &'a Budget,
    /// The formula, and what it has been shown to imply.
    known: Formula,
    /// Holds `known`. A solver that was stopped cannot go on, and is made again.
    solver: Option<Varisat>,
    /// By group, then by [`Bound`].
    proved: Vec<[bool; 2]>,
    balances: Vec<Balance>,
}

impl Prover<'_> {
    /// Proves what unit propagation can. False if that refutes the formula.
    fn propagate(&mut self) -> Result<bool, Stopped> {
        let Some(mut units) = UnitPropagator::new(&self.subject.formula) else { return Ok(false) };
        for (index, group) in self.subject.groups.iter().enumerate() {
            self.budget.check()?;
            if group.is_full && units.refutes(group.lits.iter().map(|&lit| !lit)) {
                self.accept(index, Bound::AtLeastOne);
            }
            let excludes_later = |(at, &first): (usize, &Lit)| {
                let later = &group.lits[at + 1..];
                let excluded =
                    |units: &mut UnitPropagator| later.iter().all(|&b| units.refutes([b]));
                units.supposing([first], excluded).unwrap_or(true)
            };
            if group.lits.iter().enumerate().all(excludes_later) {
                self.accept(index, Bound::AtMostOne);
            }
        }
        self.count();
        Ok(true)
    }

    fn accept(&mut self, group: usize, bound: Bound) {
        if std::mem::replace(&mut self.proved[group][bound as usize], true) {
            return;
        }
        let lits = &self.subject.groups[group].lits;
        let state = |sink: &mut dyn ClauseSink| match bound {
            Bound::AtLeastOne => sink.add_clause(lits),
            Bound::AtMostOne => Amo::Pairwise.encode(lits, &mut VariablePool::default(), sink),
        };
        state(&mut self.known);
        self.solver.iter_mut().for_each(|solver| state(solver));
    }

    /// Accepts all that follows from the balances.
    fn count(&mut self) {
        loop {
            let all =
                |side: &[usize], bound| side.iter().all(|&at| self.proved[at][bound as usize]);
            let tips =
                |a: &[usize], b: &[usize]| all(a, Bound::AtLeastOne) && all(b, Bound::AtMostOne);
            let tipped = self.balances.iter().position(|[a, b]| tips(a, b) || tips(b, a));
            let Some(tipped) = tipped else { return };
            for group in self.balances.swap_remove(tipped).concat() {
                self.accept(group, Bound::AtLeastOne);
                self.accept(group, Bound::AtMostOne);
            }
        }
    }

    /// A model in which some group has no true variable or several.
    fn break_a_group(&mut self) -> Result<Option<Model>, Stopped> {
        let (cells, groups) = (self.subject.rules.cell_count(), &self.subject.groups);
        let (of_cells, of_regions) = (0..cells, cells..groups.len());
        // What most encodings state comes before what they leave to counting.
        let mut open = (of_cells.clone().map(|at| (at, Bound::AtLeastOne)))
            .chain(of_regions.clone().map(|at| (at, Bound::AtMostOne)))
            .chain(of_cells.map(|at| (at, Bound::AtMostOne)))
            .chain(of_regions.filter(|&at| groups[at].is_full).map(|at| (at, Bound::AtLeastOne)))
            .collect_vec();
        let mut effort = FIRST_EFFORT;
        while !open.is_empty() {
            for &(group, bound) in &open {
                if self.proved[group][bound as usize] {
                    continue;
                }
                match self.break_group(group, bound, effort) {
                    Ok(Some(model)) => return Ok(Some(model)),
                    Ok(None) => {
                        self.accept(group, bound);
                        self.count();
                    }
                    Err(Stopped) => self.budget.check()?,
                }
            }
            open.retain(|&(group, bound)| !self.proved[group][bound as usize]);
            effort = effort.saturating_mul(4);
        }
        Ok(None)
    }

    fn break_group(
        &mut self,
        group: usize,
        bound: Bound,
        effort: u64,
    ) -> Result<Option<Model>, Stopped> {
        let lits = &self.subject.groups[group].lits;
        let breaches = match bound {
            Bound::AtLeastOne => vec![lits.iter().map(|&lit| !lit).collect()],
            Bound::AtMostOne => lits.iter().copied().combinations(2).collect_vec(),
        };
        self.first_possible(breaches, effort)
    }

    /// Once every group is right: a model that breaks a clue or a constraint, or is forbidden.
    fn break_the_rest(&mut self) -> Result<Option<Model>, Stopped> {
        let Examined { puzzle, rules, forbidden, map, .. } = self.subject;
        let clues = puzzle.clues().map(|clue| vec![!self.subject.clue_lit(clue)]);
        let forbidden = forbidden
            .map(|grid| rules.cells().map(|at| self.subject.lit(at, grid.digit(at))).collect());
        let mut breaches = clues.chain(forbidden).collect_vec();
        let mut pool = VariablePool::after(self.known.variable_count());
        for constraint in rules.constraints() {
            self.budget.check()?;
            let ways = emit_breaches(constraint, map, &mut pool, &mut self.known);
            breaches.extend(ways.into_iter().map(|way| vec![way]));
        }
        self.solver = None;
        self.first_possible(breaches, u64::MAX)
    }

    /// A model in which all the literals of one breach hold.
    fn first_possible(
        &mut self,
        breaches: Vec<Vec<Lit>>,
        effort: u64,
    ) -> Result<Option<Model>, Stopped> {
        for breach in breaches {
            let mut solver = self.solver.take().unwrap_or_else(|| {
                let mut solver = Varisat::new(self.budget);
                self.known.emit(&mut solver);
                solver
            });
            let model = solver.solve_within(&breach, effort)?;
            self.solver = Some(solver);
            if model.is_some() {
                return Ok(model);
            }
        }
        Ok(None)
    }
}

fn describe(subject: &Examined, digits: Vec<DigitSet>) -> FalseModel {
    let rules = subject.rules;
    if let Some((cell, odd)) = rules.cells().zip(&digits).find(|(_, digits)| digits.len() != 1) {
        let has = if odd.is_empty() { "no digit".into() } else { odd.iter().join(" and ") };
        let breaks = format!("{} has {has}", rules.cell_name(cell));
        let board = Puzzle::from_pencilmarks(rules, digits).expect("they are the board's digits");
        return FalseModel { board, breaks };
    }
    let digits = digits.iter().flat_map(|set| set.iter()).map(|digit| digit.get()).collect_vec();
    let breaks = match Grid::new(rules, digits.clone()) {
        Err(cause) => cause.to_string(),
        Ok(grid) => match subject.puzzle.clues().find(|clue| !clue.holds_in(&grid)) {
            Some(clue) => format!("it breaks the clue {}", clue.name(rules)),
            None => "it is the solution that the formula should forbid".into(),
        },
    };
    FalseModel { board: Puzzle::from_valid_givens(rules, digits), breaks }
}
