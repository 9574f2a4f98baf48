//! There are at most K clues such that for all assignments of the encoder's variables, some clause of
//! "another grid has these clues" is false.

use itertools::Itertools;

use super::FewestProblem;
use crate::certificate::emit_clue_limit;
use crate::cnf::{ClauseSink, Formula, Lit, VariablePool};
use crate::encode::{ClueMode, EncodeOptions, Encoder, Question};
use crate::model::{Budget, Grid, Puzzle, Stopped};

/// The problem, without its header.
pub(super) fn problem(
    grid: &Grid,
    max_clues: usize,
    options: &EncodeOptions,
    budget: &Budget,
) -> Result<FewestProblem, Stopped> {
    let (rules, mut matrix) = (grid.rules(), Formula::default());
    let outer = emit_clue_limit(rules, max_clues.min(rules.cell_count()), &mut matrix, budget)?;
    let options = EncodeOptions { clues: ClueMode::Units, ..*options };
    let encoder =
        Encoder::new(&Puzzle::empty(rules), &options).asking(Question::Unique(grid.clone()));
    let another = encoder.to_formula();
    let universal = |lit: Lit| Lit::positive(lit.variable() + outer).signed(lit.is_positive());
    let clues = rules.cells().zip(1..).map(|(cell, clue)| {
        let digit = encoder.map().lit(cell, grid.digit(cell)).expect("no variable is reduced");
        vec![!Lit::positive(clue), universal(digit)]
    });

    let last_universal = outer + another.variable_count();
    let (mut pool, mut some_is_false) = (VariablePool::after(last_universal), Vec::new());
    for clause in
        another.clauses().map(|lits| lits.iter().copied().map(universal).collect()).chain(clues)
    {
        budget.check()?;
        let is_false = pool.fresh();
        clause.iter().for_each(|&lit| matrix.add_clause(&[!is_false, !lit]));
        some_is_false.push(is_false);
    }
    matrix.add_clause(&some_is_false);

    let (variables, clauses) = (pool.used(), matrix.clause_count());
    let mut text = format!("p cnf {variables} {clauses}\n");
    let blocks = [('e', 0, outer), ('a', outer, last_universal), ('e', last_universal, variables)];
    text.extend(
        blocks
            .map(|(kind, before, last)| format!("{kind} {} 0\n", (before + 1..=last).format(" "))),
    );
    text.extend(matrix.clauses().map(|clause| format!("{} 0\n", clause.iter().format(" "))));
    Ok(FewestProblem { text, is_exact: true, variables: variables as usize, clauses })
}
