//! Steps in words.

use std::fmt::{self, Display, Formatter};

use itertools::Itertools;

use super::Step;
use super::board::{Contradiction, Slot};
use super::hall::ones;
use super::locked::Locked;
use super::nested::Link;
use super::pattern::Pattern;
use super::singles::Single;
use super::subsets::{Subset, View};
use crate::model::{Cell, Clue, Digit, RegionKind, Rules};

/// What steps call the region at a place in [`Rules::regions`], such as `row 3`. A pair's number
/// would tell a reader nothing, so it goes by its cells: `knight pair r1c3-r2c5`.
pub fn region_name(rules: &Rules, region: usize) -> String {
    let region = &rules.regions()[region];
    let cells = || region.cells().iter().map(|&cell| rules.cell_name(cell)).join("-");
    match region.kind() {
        RegionKind::KnightPair => format!("knight pair {}", cells()),
        RegionKind::KingPair => format!("king pair {}", cells()),
        _ => region.to_string(),
    }
}

impl Step {
    /// The step in words. `rules` must be those of its puzzle.
    ///
    /// It is one line. With `{:#}` each inner chain has a line of its own, and a width, as in
    /// `{:#6}`, is the margin of those lines.
    pub fn sentence<'a>(&'a self, rules: &'a Rules) -> impl Display + 'a {
        Sentence { step: self, rules }
    }
}

struct Sentence<'a> {
    step: &'a Step,
    rules: &'a Rules,
}

/// Each sentence gives the grounds, then `, so` and the effects.
impl Display for Sentence<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.step.pattern {
            &Pattern::Single(Single { slot: Slot::Cell(cell), .. })
            | &Pattern::Contradiction(Contradiction::Empty(Slot::Cell(cell))) => {
                self.lost_digits(f, cell)?
            }
            &Pattern::Single(Single { slot: Slot::Place(region, digit), .. }) => {
                write!(f, "In {}, {digit} has only one place left", self.region(region))?
            }
            &Pattern::Contradiction(Contradiction::Empty(Slot::Place(region, digit))) => {
                write!(f, "In {}, {digit} has no place left", self.region(region))?
            }
            &Pattern::Contradiction(Contradiction::Clash { region, cells, digit }) => {
                let cells = self.cells(cells, "and");
                write!(f, "In {}, {cells} both hold {digit}", self.region(region))?
            }
            &Pattern::Locked(Locked { base, cover, digit }) => {
                let (base, cover) = (self.region(base), self.region(cover));
                write!(f, "In {base}, {digit} fits only cells of {cover}")?
            }
            &Pattern::Subset(subset) => self.subset(f, subset)?,
            Pattern::Chain(chain) => {
                let links = chain.links.iter().copied().map(Link::Single).collect_vec();
                f.write_str("If ")?;
                self.chain(f, (chain.cell, chain.digit), &links, chain.empty, 0)?
            }
            Pattern::Nest(nest) => {
                f.write_str("If ")?;
                self.chain(f, nest.assumed, &nest.links, nest.empty, 0)?
            }
        }
        f.write_str(", so ")?;
        self.effects(f)?;
        f.write_str(".")
    }
}

impl Sentence<'_> {
    fn region(&self, region: usize) -> String {
        region_name(self.rules, region)
    }

    fn cells(&self, cells: impl IntoIterator<Item = Cell>, conjunction: &str) -> String {
        list(cells.into_iter().map(|cell| self.rules.cell_name(cell)), conjunction)
    }

    /// Says where each digit that a cell has lost went.
    fn lost_digits(&self, f: &mut Formatter<'_>, cell: Cell) -> fmt::Result {
        let inference = self.step.inference();
        let seen_in = |premise: &Clue| {
            let holds = |region: &&usize| self.rules.regions_of(premise.cell()).contains(region);
            inference.regions.iter().find(holds).filter(|_| premise.cell() != cell)
        };
        let digits_in = |region| {
            let premises = inference.premises.iter().filter(|premise| seen_in(premise) == region);
            list(premises.map(|premise| premise.digit()), "and")
        };
        let seen = inference
            .regions
            .iter()
            .map(|r| format!("{} in {}", digits_in(Some(r)), self.region(*r)));
        let (seen, gone) = (seen.format("; ").to_string(), digits_in(None));
        write!(f, "Cell {} ", self.rules.cell_name(cell))?;
        match (seen.is_empty(), gone.is_empty()) {
            (false, true) => write!(f, "sees {seen}"),
            (false, false) => write!(f, "has lost {gone}, and sees {seen}"),
            (true, _) => write!(f, "has lost {gone}"),
        }
    }

    fn subset(&self, f: &mut Formatter<'_>, Subset { view, set }: Subset) -> fmt::Result {
        let numbers = |bits| list(ones(bits).map(|index| index + 1), "and");
        let cells = |region: usize, bits| {
            self.cells(ones(bits).map(|index| self.rules.regions()[region].cells()[index]), "and")
        };
        let lines = |line: &str, bits: u128| {
            format!("{line}{} {}", if bits.is_power_of_two() { "" } else { "s" }, numbers(bits))
        };
        let (members, values) = (set.members, set.values);
        match view {
            View::Cells(region) => {
                let (cells, digits) = (cells(region, members), numbers(values));
                write!(f, "In {}, {cells} can hold only {digits}", self.region(region))
            }
            View::Digits(region) => {
                let (digits, cells) = (numbers(members), cells(region, values));
                write!(f, "In {}, the digits {digits} fit only {cells}", self.region(region))
            }
            View::Rows(digit) => {
                write!(
                    f,
                    "In {}, {digit} fits only {}",
                    lines("row", members),
                    lines("column", values)
                )
            }
            View::Columns(digit) => {
                write!(
                    f,
                    "In {}, {digit} fits only {}",
                    lines("column", members),
                    lines("row", values)
                )
            }
        }
    }

    /// A chain after its `if`, inside `level` others.
    fn chain(
        &self,
        f: &mut Formatter<'_>,
        (cell, digit): (Cell, Digit),
        links: &[Link],
        empty: Slot,
        level: usize,
    ) -> fmt::Result {
        let name = |cell| self.rules.cell_name(cell);
        let indent = format!("\n{}", " ".repeat(f.width().unwrap_or(0) + 2 * (level + 1)));
        let gap = if f.alternate() { indent.as_str() } else { " " };
        let mut is_after_inner = false;
        write!(f, "{} is {digit}, then", name(cell))?;
        for link in links {
            let is_inner = matches!(link, Link::Refuted(_));
            f.write_str(if is_inner || is_after_inner { gap } else { " " })?;
            is_after_inner = is_inner;
            match link {
                &Link::Single(Single { slot, cell, digit }) => {
                    write!(f, "{} is {digit} ", name(cell))?;
                    match slot.region() {
                        None => f.write_str("(last candidate),")?,
                        Some(region) => write!(f, "(last place in {}),", self.region(region))?,
                    }
                }
                Link::Refuted(inner) => {
                    write!(f, "{} is not {} [if ", name(inner.assumed.0), inner.assumed.1)?;
                    self.chain(f, inner.assumed, &inner.links, inner.empty, level + 1)?;
                    f.write_str("],")?;
                }
            }
        }
        f.write_str(if is_after_inner { gap } else { " " })?;
        if !links.is_empty() {
            f.write_str("and ")?;
        }
        match empty {
            Slot::Cell(cell) => write!(f, "{} has no candidate", name(cell)),
            Slot::Place(region, digit) => {
                write!(f, "{digit} has no place in {}", self.region(region))
            }
        }
    }

    fn effects(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let effects = self.step.inference().effects.as_slice();
        match *effects {
            [] => return f.write_str("the puzzle has no solution"),
            [Clue::Given(cell, digit)] => {
                return write!(f, "{} is {digit}", self.rules.cell_name(cell));
            }
            _ => {}
        }
        // Cells that lose the same digits are named together.
        let cells = effects.iter().map(|effect| effect.cell()).sorted().dedup();
        let losses = cells.map(|cell| {
            let own = effects.iter().filter(|effect| effect.cell() == cell);
            (list(own.map(|effect| effect.digit()).sorted(), "or"), cell)
        });
        let groups = losses.into_group_map().into_iter().sorted_by_key(|(_, cells)| cells[0]);
        let clauses = groups.map(|(digits, cells)| {
            let verb = if cells.len() == 1 { "is" } else { "are" };
            format!("{} {verb} not {digits}", self.cells(cells, "and"))
        });
        write!(f, "{}", clauses.format("; "))
    }
}

/// `a`, `a and b`, or `a, b and c`.
fn list(items: impl Iterator<Item = impl Display>, conjunction: &str) -> String {
    match items.collect_vec().as_slice() {
        [] => String::new(),
        [only] => only.to_string(),
        [rest @ .., last] => format!("{} {conjunction} {last}", rest.iter().format(", ")),
    }
}
