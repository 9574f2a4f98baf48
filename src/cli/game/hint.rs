//! Hints: the steps of `explain`, from the position on the board.

use std::time::Duration;

use super::Remark;
use super::state::Game;
use cluesat::deduce::{Deduction, Techniques};
use cluesat::engine::{EngineError, EngineOptions};
use cluesat::model::{Budget, Clue, Grid, Stopped};

/// How long a player is kept waiting for a solution, and then for a step.
const PATIENCE: Duration = Duration::from_secs(5);

/// What a solver makes of the player's digits.
enum Finding {
    Fit(Grid),
    Mistake(Clue),
}

/// The steps up to the next digit, or the one remark that has to do instead. There is at least one.
pub fn hints(game: &mut Game, budget: &Budget) -> Result<Vec<Remark>, Remark> {
    game.refuse_if_won()?;
    let hints = match examine(game, &budget.child(Some(PATIENCE))) {
        Ok(Finding::Mistake(written)) => {
            let (digit, name) = (written.digit(), game.rules().cell_name(written.cell()));
            let text = format!("The {digit} in {name} leads to no solution. Erase it.");
            Ok(vec![Remark::about([written.cell()], text)])
        }
        Ok(Finding::Fit(solution)) => steps(game, Some(&solution), budget),
        Err(EngineError::Stopped) => steps(game, None, budget).map(|mut hints| {
            hints[0].text += " (There was no time to check your digits.)";
            hints
        }),
        Err(cause) => Err(Remark::new(format!("No hint: {cause}."))),
    }?;
    game.hints = game.hints.saturating_add(1);
    Ok(hints)
}

fn examine(game: &Game, budget: &Budget) -> Result<Finding, EngineError> {
    let mut engine = EngineOptions::default().build(budget)?;
    if let Some(solution) = engine.solve(&game.position())? {
        return Ok(Finding::Fit(solution));
    }
    let mut position = game.puzzle().clone();
    let no_solution = || EngineError::Failed("the puzzle has no solution".into());
    let mut solution = engine.solve(&position)?.ok_or_else(no_solution)?;
    // A digit that differs from one solution may still fit another.
    for written in game.written() {
        position.add(written);
        if !written.holds_in(&solution) {
            let Some(other) = engine.solve(&position)? else {
                return Ok(Finding::Mistake(written));
            };
            solution = other;
        }
    }
    Ok(Finding::Fit(solution))
}

fn steps(game: &Game, solution: Option<&Grid>, budget: &Budget) -> Result<Vec<Remark>, Remark> {
    let (rules, position, budget) = (game.rules(), game.position(), budget.child(Some(PATIENCE)));
    let mut deduction = Deduction::new(&position, Techniques::all())
        .map_err(|cause| Remark::new(format!("No hint: {cause}.")))?;
    let mut hints = Vec::new();
    let failure = loop {
        let step = match deduction.step(&budget) {
            Ok(Some(step)) => step,
            Ok(None) => break "No technique finds a digit here",
            Err(Stopped) => break "No digit was deduced in time",
        };
        let effects = &step.inference().effects;
        let text = format!("{}: {}", step.kind(), step.sentence(rules));
        hints.push(Remark::about(effects.iter().map(|effect| effect.cell()), text));
        if matches!(effects[..], [] | [Clue::Given(..)]) {
            return Ok(hints);
        }
    };
    let solution = solution.ok_or_else(|| Remark::new(format!("{failure}.")))?;
    let candidates = deduction.candidates();
    let tightest = game.open_cells().min_by_key(|cell| candidates[cell.index()].len());
    let cell = tightest.expect("a game that is not won has an open cell");
    let (digit, name) = (solution.digit(cell), rules.cell_name(cell));
    Ok(vec![Remark::about([cell], format!("{failure}, but a solution has {digit} in {name}."))])
}
