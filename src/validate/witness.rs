//! Witnesses that a solution extends to one component of the auxiliary variables.
//!
//! A witness is a rule for giving the variables their values, in ascending order: each takes what a
//! clause on it and earlier variables forces, and otherwise a default. With a model's values as the
//! defaults, the rule finds that model again. It usually serves many other solutions too, and all
//! of them if variables are numbered after those that they are defined by. The idea of unique
//! consequences is that of Rabe and Seshia, "Incremental Determinization", SAT 2016.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::definitions::Reference;
use crate::cnf::{ClauseSink, Lit, Model, Term, VariablePool};
use crate::engine::sat::Varisat;
use crate::model::{Budget, Stopped};

/// A solver over the solutions, to which circuits on them can be added.
pub(super) struct Solutions {
    pub solver: Varisat,
    pub pool: VariablePool,
    gates: FxHashMap<Vec<Lit>, Lit>,
}

impl Solutions {
    pub fn new(reference: &Reference, budget: &Budget) -> Self {
        let mut solver = Varisat::new(budget);
        reference.formula.emit(&mut solver);
        let pool = VariablePool::after(reference.formula.variable_count());
        Self { solver, pool, gates: FxHashMap::default() }
    }

    fn any(&mut self, terms: impl IntoIterator<Item = Term>) -> Term {
        let Some(lits) = Term::clause(terms) else { return Term::True };
        match lits[..] {
            [] => Term::False,
            [only] => Term::Open(only),
            _ => Term::Open(*self.gates.entry(lits).or_insert_with_key(|lits| {
                let gate = self.pool.fresh();
                lits.iter().for_each(|&lit| self.solver.add_clause(&[!lit, gate]));
                self.solver.add_clause(&[lits.as_slice(), &[!gate]].concat());
                gate
            })),
        }
    }
}

/// Clauses that share undecided variables with each other, and with no other clause.
pub(super) struct Component {
    /// Numbered afresh: the undecided variables in their order, and then the `inputs`.
    clauses: Vec<Vec<Lit>>,
    /// The places of the clauses that each undecided variable is the last of.
    last_of: Vec<Vec<usize>>,
    /// The reference's variables that the clauses read.
    inputs: Vec<Lit>,
}

fn place(lit: Lit) -> usize {
    lit.variable() as usize - 1
}

impl Component {
    pub fn new(own: &[&[Lit]], reference: &Reference) -> Self {
        let variables = own.iter().copied().flatten().map(|lit| lit.signed(lit.is_positive()));
        let (undecided, read): (Vec<_>, Vec<_>) =
            variables.sorted().dedup().partition(|&lit| reference.image(lit).is_none());
        let numbers = (1..).map(Lit::positive);
        let local: FxHashMap<_, _> =
            undecided.iter().chain(&read).map(|lit| lit.variable()).zip(numbers).collect();
        let renumber = |lit: &Lit| local[&lit.variable()].signed(lit.is_positive());
        let clauses = own.iter().map(|own| own.iter().map(renumber).collect_vec()).collect_vec();
        let mut last_of = vec![Vec::new(); undecided.len()];
        for (at, clause) in clauses.iter().enumerate() {
            let last = clause.iter().copied().map(place).filter(|&at| at < undecided.len()).max();
            last_of[last.expect("each clause has an undecided variable")].push(at);
        }
        let inputs = read.into_iter().filter_map(|lit| reference.image(lit)).collect();
        Self { clauses, last_of, inputs }
    }

    /// A solution that does not extend to these clauses, if there is one.
    pub fn lost(
        &self,
        solutions: &mut Solutions,
        budget: &Budget,
    ) -> Result<Option<Model>, Stopped> {
        let (unserved, mut defaults) = (solutions.pool.fresh(), vec![false; self.last_of.len()]);
        let mut extender = None;
        loop {
            let failures = self.failures(&defaults, solutions);
            if let Some(clause) = Term::clause(failures.into_iter().chain([Term::Open(!unserved)]))
            {
                solutions.solver.add_clause(&clause);
            }
            let Some(solution) = solutions.solver.solve(&[unserved])? else { return Ok(None) };
            let extender = extender.get_or_insert_with(|| {
                let mut solver = Varisat::new(budget);
                self.clauses.iter().for_each(|clause| solver.add_clause(clause));
                solver
            });
            let inputs = (self.last_of.len() as u32 + 1..).map(Lit::positive).zip(&self.inputs);
            let values = inputs.map(|(local, &input)| local.signed(solution.holds(input)));
            let Some(model) = extender.solve(&values.collect_vec())? else {
                return Ok(Some(solution));
            };
            for (variable, default) in defaults.iter_mut().enumerate() {
                let own = Lit::positive(variable as u32 + 1);
                let mut reasons = self.reasons(own).chain(self.reasons(!own));
                // A default that this model does not use may be what earlier ones needed.
                if !reasons.any(|mut others| others.all(|lit| !model.holds(lit))) {
                    *default = model.holds(own);
                }
            }
        }
    }

    /// For each clause that can force a literal, its other literals.
    fn reasons(&self, forced: Lit) -> impl Iterator<Item = impl Iterator<Item = Lit>> {
        let clauses = self.last_of[place(forced)].iter().map(|&at| &self.clauses[at]);
        (clauses.filter(move |clause| clause.contains(&forced) && !clause.contains(&!forced)))
            .map(move |clause| clause.iter().copied().filter(move |&lit| lit != forced))
    }

    /// Builds a witness as a circuit. For each variable, gives "it is forced both ways".
    fn failures(&self, defaults: &[bool], solutions: &mut Solutions) -> Vec<Term> {
        let mut values = vec![Term::False; defaults.len()];
        values.extend(self.inputs.iter().copied().map(Term::Open));
        let mut failures = Vec::new();
        for (variable, &default) in defaults.iter().enumerate() {
            let own = Lit::positive(variable as u32 + 1);
            let [to_true, to_false] = [own, !own].map(|forced| {
                let value = |lit: Lit| values[place(lit)].signed(lit.is_positive());
                let fires = self.reasons(forced).map(|others| !solutions.any(others.map(value)));
                let fires = fires.collect_vec();
                solutions.any(fires)
            });
            values[variable] = if default { !to_false } else { to_true };
            failures.push(!solutions.any([!to_true, !to_false]));
        }
        failures
    }
}
