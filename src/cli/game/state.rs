//! The rules of the game. The board is always what the moves so far make of the puzzle, which is
//! all that undoing and saving need.

use itertools::Itertools;

use super::clock::Clock;
use super::{Remark, Reply};
use cluesat::deduce::{Grade, region_name};
use cluesat::model::{Cell, Clue, Digit, DigitSet, Puzzle, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Write(Cell, Digit),
    /// Puts a cell back as it was at the start.
    Erase(Cell),
    /// Adds a pencilmark, or takes it away if it is there.
    Mark(Cell, Digit),
}

impl Move {
    pub fn cell(self) -> Cell {
        let (Self::Write(cell, _) | Self::Erase(cell) | Self::Mark(cell, _)) = self;
        cell
    }
}

/// What a cell shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Square {
    Clue(Digit),
    Written(Digit),
    Open(DigitSet),
}

impl Square {
    pub fn digit(self) -> Option<Digit> {
        match self {
            Self::Clue(digit) | Self::Written(digit) => Some(digit),
            Self::Open(_) => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Game {
    puzzle: Puzzle,
    squares: Vec<Square>,
    moves: Vec<Move>,
    pub grade: Option<Grade>,
    pub clock: Clock,
    pub hints: u32,
    /// The cell that the player is looking at.
    pub cursor: Cell,
}

/// The game can neither show a cage, line or dot, nor hold a move against one.
pub fn playable(rules: &Rules) -> Result<&Rules, String> {
    if rules.spec().rules.is_empty() && rules.regions_only().is_ok() {
        return Ok(rules);
    }
    Err(format!("the game needs rules made of regions alone, and these are {rules}"))
}

impl Game {
    /// Starts a puzzle, unless its clues clash.
    pub fn new(puzzle: Puzzle, grade: Option<Grade>) -> Result<Self, String> {
        playable(puzzle.rules())?;
        for region in puzzle.rules().regions() {
            if !region.cells().iter().filter_map(|&cell| puzzle.given(cell)).all_unique() {
                return Err(format!("two clues of {region} clash"));
            }
        }
        let squares = first_squares(&puzzle);
        let (clock, cursor) = (Clock::default(), Cell::new(0));
        Ok(Self { puzzle, squares, moves: Vec::new(), grade, clock, hints: 0, cursor })
    }

    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    pub fn rules(&self) -> &Rules {
        self.puzzle.rules()
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub fn square(&self, cell: Cell) -> Square {
        self.squares[cell.index()]
    }

    /// The player's digits, row by row.
    pub fn written(&self) -> impl Iterator<Item = Clue> + '_ {
        self.rules().cells().filter_map(|cell| match self.square(cell) {
            Square::Written(digit) => Some(Clue::Given(cell, digit)),
            _ => None,
        })
    }

    /// The puzzle with the player's digits as further clues.
    pub fn position(&self) -> Puzzle {
        let mut position = self.puzzle.clone();
        self.written().for_each(|written| position.add(written));
        position
    }

    pub fn open_cells(&self) -> impl Iterator<Item = Cell> + '_ {
        self.rules().cells().filter(|&cell| self.square(cell).digit().is_none())
    }

    /// No move may break a rule, so a full board is a solution.
    pub fn is_won(&self) -> bool {
        self.open_cells().next().is_none()
    }

    /// Runs or stops the clock. That of a won game stays stopped.
    pub fn run_clock(&mut self, is_running: bool) {
        self.clock.run(is_running && !self.is_won());
    }

    /// Makes a move, or refuses it and changes nothing.
    pub fn play(&mut self, chosen: Move) -> Reply {
        self.refuse_if_won()?;
        let cell = chosen.cell();
        let name = self.rules().cell_name(cell);
        let refuse = |text: String| Err(Remark::about([cell], text));
        let text = match (chosen, self.square(cell)) {
            (_, Square::Clue(_)) => {
                return refuse(format!("{name} is a clue, and cannot be changed."));
            }
            (Move::Write(_, digit) | Move::Mark(_, digit), _)
                if !self.puzzle.allowed(cell).contains(digit) =>
            {
                return refuse(format!("A clue rules {digit} out of {name}."));
            }
            (Move::Write(_, digit), Square::Written(held)) if digit == held => {
                return refuse(format!("{name} holds {digit} already."));
            }
            (Move::Write(_, digit), _) => {
                self.refuse_clash(cell, digit)?;
                format!("Wrote {digit} in {name}.")
            }
            (Move::Erase(_), square) if square == blank(&self.puzzle, cell) => {
                return refuse(format!("{name} has nothing to erase."));
            }
            (Move::Erase(_), _) => format!("Erased {name}."),
            (Move::Mark(..), Square::Written(_)) => {
                return refuse(format!("{name} holds a digit. Erase it first."));
            }
            (Move::Mark(_, digit), Square::Open(marks)) if marks.contains(digit) => {
                format!("Took the pencilmark {digit} from {name}.")
            }
            (Move::Mark(_, digit), _) => format!("Pencilled {digit} into {name}."),
        };
        apply(&self.puzzle, &mut self.squares, chosen);
        self.moves.push(chosen);
        self.cursor = cell;
        if self.is_won() {
            self.run_clock(false);
            return Ok(self.congratulation());
        }
        Ok(Remark::new(text))
    }

    /// Takes back the last move.
    pub fn undo(&mut self) -> Reply {
        self.refuse_if_won()?;
        let last = self.moves.pop().ok_or_else(|| Remark::new("There is no move to undo."))?;
        self.squares = first_squares(&self.puzzle);
        self.moves.iter().for_each(|&earlier| apply(&self.puzzle, &mut self.squares, earlier));
        self.cursor = last.cell();
        Ok(Remark::new(format!("Undid the move in {}.", self.rules().cell_name(last.cell()))))
    }

    pub fn congratulation(&self) -> Remark {
        let hints = match self.hints {
            0 => "no hints".into(),
            1 => "1 hint".into(),
            hints => format!("{hints} hints"),
        };
        Remark::new(format!("You win! Solved in {}, with {hints}.", self.clock))
    }

    pub fn refuse_if_won(&self) -> Result<(), Remark> {
        if self.is_won() { Err(self.congratulation()) } else { Ok(()) }
    }

    fn refuse_clash(&self, cell: Cell, digit: Digit) -> Result<(), Remark> {
        let rules = self.rules();
        let holder = |&region: &usize| {
            let mut cells = rules.regions()[region].cells().iter().copied();
            Some((region, cells.find(|&other| self.square(other).digit() == Some(digit))?))
        };
        let clashes = rules.regions_of(cell).iter().filter_map(holder).collect_vec();
        if clashes.is_empty() {
            return Ok(());
        }
        let places = clashes.iter().map(|&(region, other)| {
            format!("{} has one in {}", region_name(rules, region), rules.cell_name(other))
        });
        let text = format!(
            "Clash: {digit} cannot go in {}, since {}.",
            rules.cell_name(cell),
            places.format(" and ")
        );
        Err(Remark::about(clashes.iter().map(|&(_, other)| other), text))
    }
}

fn first_squares(puzzle: &Puzzle) -> Vec<Square> {
    let square = |cell| puzzle.given(cell).map_or_else(|| blank(puzzle, cell), Square::Clue);
    puzzle.rules().cells().map(square).collect()
}

/// In a pencilmark puzzle, an open cell starts with the digits that its clues allow.
fn blank(puzzle: &Puzzle, cell: Cell) -> Square {
    Square::Open(if puzzle.is_pencilmark() { puzzle.allowed(cell) } else { DigitSet::EMPTY })
}

fn apply(puzzle: &Puzzle, squares: &mut [Square], chosen: Move) {
    match (chosen, squares[chosen.cell().index()]) {
        (Move::Write(cell, digit), _) => {
            squares[cell.index()] = Square::Written(digit);
            for peer in puzzle.rules().peers(cell) {
                if let Square::Open(marks) = &mut squares[peer.index()] {
                    marks.remove(digit);
                }
            }
        }
        (Move::Erase(cell), _) => squares[cell.index()] = blank(puzzle, cell),
        (Move::Mark(cell, digit), Square::Open(marks)) => {
            let only = DigitSet::only(digit);
            squares[cell.index()] = Square::Open((marks | only) - (marks & only));
        }
        (Move::Mark(..), _) => unreachable!("only open cells are marked"),
    }
}
