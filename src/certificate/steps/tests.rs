use std::collections::BTreeSet;

use itertools::Itertools;

use super::*;
use crate::deduce::tests::varied_puzzles;
use crate::deduce::{Step, StepKind, Technique, Techniques, explain};
use crate::model::Cell;
use crate::testing::*;

fn steps_of(puzzle: &Puzzle, using: Techniques) -> Vec<Step> {
    explain(puzzle, using, &Budget::unlimited()).steps
}

#[test]
fn true_steps_pass_and_tampered_ones_do_not() {
    let mut checker = StepChecker::new(&Budget::unlimited());
    let mut seen = BTreeSet::new();
    for (puzzle, _) in varied_puzzles(4, 3) {
        let rules = puzzle.rules();
        for &technique in Technique::ALL {
            let steps = steps_of(&puzzle, Techniques::from_iter([Technique::Singles, technique]));
            assert_eq!(checker.first_flaw(&puzzle, steps.iter().map(Step::inference)), Ok(None));
            let own = steps.iter().filter(|step| step.technique() == technique);
            for step in own.unique_by(|step| step.kind()) {
                seen.insert(technique);
                let mut is_rejected = |tamper: &dyn Fn(&mut Inference)| {
                    let mut tampered = step.inference().clone();
                    tamper(&mut tampered);
                    checker.flaw(rules, &tampered).unwrap().is_some()
                };
                assert!(is_rejected(&|step| step.effects[0] = step.effects[0].negated()));
                assert!(is_rejected(&|step| step.effects.clear()));
                assert!(
                    step.inference().regions.is_empty()
                        || is_rejected(&|step| step.regions.clear())
                );
                let premises = step.inference().premises.len();
                let needed =
                    (0..premises).filter(|&at| is_rejected(&|step| _ = step.premises.remove(at)));
                // A solver can find a shorter way through a chain's regions than the chain does.
                let least = if technique == Technique::Chains { premises.min(1) } else { premises };
                assert!(needed.count() >= least, "{puzzle:?} {step:?}");
            }
        }
    }
    assert_eq!(seen.len(), Technique::ALL.len());
}

#[test]
fn contradictions_are_confirmed() {
    let mut checker = StepChecker::new(&Budget::unlimited());
    for (mut puzzle, grid) in varied_puzzles(5, 2) {
        let open = puzzle.rules().cells().find(|&cell| puzzle.given(cell).is_none()).unwrap();
        let wrong = (puzzle.allowed(open) - DigitSet::only(grid.digit(open))).first().unwrap();
        puzzle.add(Clue::Given(open, wrong));
        let steps = steps_of(&puzzle, Techniques::all());
        assert_eq!(steps.last().map(Step::kind), Some(StepKind::Contradiction));
        assert_eq!(checker.first_flaw(&puzzle, steps.iter().map(Step::inference)), Ok(None));
    }
}

#[test]
fn a_step_out_of_turn_or_off_the_board_is_rejected() {
    let puzzle = Puzzle::parse(&rules(9, &[]), EXAMPLE_PUZZLE).unwrap();
    let steps = steps_of(&puzzle, Techniques::all());
    let mut checker = StepChecker::new(&Budget::unlimited());
    let backwards = checker.first_flaw(&puzzle, steps.iter().rev().map(Step::inference));
    assert!(matches!(backwards, Ok(Some((0, Flaw::Premise(_))))));

    let premises = vec![Clue::Given(Cell::new(81), Digit::from_index(0))];
    let off_board = Inference { premises, ..Inference::default() };
    assert_eq!(checker.first_flaw(&puzzle, [&off_board]), Ok(Some((0, Flaw::OffBoard))));
}

#[test]
fn a_step_confirmed_under_some_rules_is_not_believed_under_others() {
    let [first, second] = [0, 5].map(Cell::new);
    let one = Digit::from_index(0);
    let in_box = Inference {
        premises: vec![Clue::Given(first, one)],
        regions: vec![8],
        effects: vec![Clue::RuledOut(second, one)],
    };
    let mut checker = StepChecker::new(&Budget::unlimited());
    assert_eq!(checker.flaw(&rules(4, &[]), &in_box), Ok(None));
    assert_eq!(checker.flaw(&rules(9, &[]), &in_box), Ok(Some(Flaw::Effect(in_box.effects[0]))));
}

#[test]
fn a_spent_budget_confirms_nothing() {
    let budget = Budget::unlimited();
    budget.cancel();
    let flaw = StepChecker::new(&budget).flaw(&rules(4, &[]), &Inference::default());
    assert_eq!(flaw, Err(Stopped));
}
