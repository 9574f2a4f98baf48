//! Completeness: for every solution there are values of the auxiliary variables.
//!
//! A clause whose variables the solution decides must simply follow from the rules. The others
//! fall into components, each settled by refinement: find a solution that no witness so far serves,
//! and either extend it, which gives a new witness, or report it (Janota and Marques-Silva,
//! "Abstraction-Based Algorithm for 2QBF", SAT 2011).

use itertools::Itertools;

use super::LostSolution;
use super::definitions::Reference;
use super::subject::Examined;
use super::witness::{Component, Solutions};
use crate::cnf::{ClauseSink, Lit, Model, VariablePool};
use crate::engine::sat::Varisat;
use crate::model::{Budget, Stopped};

/// A solution that extends to no model, if there is one.
pub(super) fn lost_solution(
    subject: &Examined,
    budget: &Budget,
) -> Result<Option<LostSolution>, Stopped> {
    Ok(lost_model(subject, budget)?.map(|model| LostSolution {
        grid: subject.map.grid_of(&model).expect("the reference formula is sound"),
        clauses: culprits(subject, &model, budget),
    }))
}

fn lost_model(subject: &Examined, budget: &Budget) -> Result<Option<Model>, Stopped> {
    let reference = Reference::new(subject, budget)?;
    let (mut solutions, mut open) = (Solutions::new(&reference, budget), Vec::new());
    for clause in subject.formula.clauses() {
        let breach: Option<Vec<Lit>> = clause.iter().map(|&lit| reference.image(!lit)).collect();
        match breach.map(|breach| solutions.solver.solve(&breach)).transpose()? {
            Some(Some(model)) => return Ok(Some(model)),
            Some(None) => {}
            None => open.push(clause),
        }
    }
    for clauses in components(open, &reference, subject.formula.variable_count()) {
        // The circuits of earlier components are dead weight.
        if solutions.pool.used() / 2 > reference.formula.variable_count() {
            solutions = Solutions::new(&reference, budget);
        }
        if let Some(model) = Component::new(&clauses, &reference).lost(&mut solutions, budget)? {
            return Ok(Some(model));
        }
    }
    Ok(None)
}

/// The clauses, grouped by the undecided variables that connect them. Small groups come first.
fn components<'a>(
    clauses: Vec<&'a [Lit]>,
    reference: &Reference,
    variables: u32,
) -> impl Iterator<Item = Vec<&'a [Lit]>> + use<'a> {
    let undecided = |clause: &'a [Lit]| {
        let lits = clause.iter().filter(|&&lit| reference.image(lit).is_none());
        lits.map(|lit| lit.variable() as usize)
    };
    let mut uses = vec![Vec::new(); variables as usize + 1];
    for (at, clause) in clauses.iter().enumerate() {
        undecided(clause).for_each(|variable| uses[variable].push(at));
    }
    let (mut unseen, mut found) = (clauses.into_iter().map(Some).collect_vec(), Vec::new());
    for start in 0..unseen.len() {
        let (mut pending, mut component) = (vec![start], Vec::new());
        while let Some(at) = pending.pop() {
            if let Some(clause) = unseen[at].take() {
                undecided(clause).for_each(|variable| pending.append(&mut uses[variable]));
                component.push(clause);
            }
        }
        found.extend(Some(component).filter(|component| !component.is_empty()));
    }
    found.into_iter().sorted_by_key(Vec::len)
}

/// The places of clauses that shut a solution out, shrunk for as long as the budget lasts.
fn culprits(subject: &Examined, solution: &Model, budget: &Budget) -> Vec<usize> {
    let is_met = |lit: &Lit| !subject.is_auxiliary(*lit) && solution.holds(*lit);
    let rest = |clause: &[Lit]| {
        clause.iter().copied().filter(|&lit| subject.is_auxiliary(lit)).collect_vec()
    };
    let unmet = subject.formula.clauses().enumerate().filter(|(_, lits)| !lits.iter().any(is_met));
    let unmet = unmet.map(|(at, clause)| (at, rest(clause))).collect_vec();
    if let Some(&(at, _)) = unmet.iter().find(|(_, rest)| rest.is_empty()) {
        return Vec::from_iter(Some(at).filter(|&at| at < subject.stated));
    }
    let mut pool = VariablePool::after(subject.formula.variable_count());
    let (mut solver, first) = (Varisat::new(budget), pool.used() + 1);
    let mut selectors = Vec::new();
    for (_, rest) in &unmet {
        selectors.push(pool.fresh());
        solver.add_clause(&[rest.as_slice(), &[!selectors[selectors.len() - 1]]].concat());
    }
    // Stopped or not, what is left shuts the solution out.
    let _ = solver.shrink_core(&mut selectors);
    selectors.iter().map(|lit| unmet[(lit.variable() - first) as usize].0).collect()
}
