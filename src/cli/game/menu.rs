//! The menu, and the pages that it leads to.

use cluesat::deduce::Grade;
use cluesat::model::Rules;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    Resume,
    Level(Grade),
    HowToPlay,
    History,
    Quit,
}

impl Choice {
    pub fn all(can_resume: bool) -> Vec<Self> {
        let levels = Grade::ALL.iter().copied().map(Self::Level);
        let resume = can_resume.then_some(Self::Resume);
        resume
            .into_iter()
            .chain(levels)
            .chain([Self::HowToPlay, Self::History, Self::Quit])
            .collect()
    }

    pub fn key(self) -> char {
        match self {
            Self::Resume => 'R',
            Self::Level(grade) => char::from(b'1' + grade as u8),
            Self::HowToPlay => 'H',
            Self::History => 'A',
            Self::Quit => 'Q',
        }
    }

    /// The word that chooses it, as its key does.
    pub fn word(self) -> &'static str {
        match self {
            Self::Resume => "resume",
            Self::Level(grade) => grade.name(),
            Self::HowToPlay => "help",
            Self::History => "history",
            Self::Quit => "quit",
        }
    }

    pub fn label(self) -> String {
        match self {
            Self::Resume => "Resume the last game".into(),
            Self::Level(grade) => format!("New {grade} puzzle (needs {})", grade.technique()),
            Self::HowToPlay => "How to play".into(),
            Self::History => "A short history of Sudoku".into(),
            Self::Quit => "Quit".into(),
        }
    }
}

/// The aim of the game under some rules.
pub fn aim(rules: &Rules) -> String {
    let spec = rules.spec();
    let regions = match rules.box_shape() {
        Some(_) => "row, column or box",
        None if spec.jigsaw.is_empty() => "row or column",
        None => "row, column or piece",
    };
    let further = spec.variants.iter().filter_map(|variant| variant.instruction());
    let listed = (!spec.regions.is_empty()).then_some("No extra region may repeat a digit.");
    format!(
        "Fill each empty cell with a digit from 1 to {}, so that no {regions} repeats a digit.{} \
         Clues cannot be changed, and a digit that would clash is refused. Cells are named by row \
         and column: r1c2 is in row 1 and column 2.",
        rules.size(),
        further.chain(listed).flat_map(|sentence| [" ", sentence]).collect::<String>()
    )
}

/// One paragraph a line.
pub const HISTORY: &str = "\
A finished Sudoku is a Latin square: each row and column holds every symbol once. Leonhard Euler \
studied such squares in the 1780s, but they had no boxes, and he set no puzzles with them.

In the 1890s Paris newspapers printed 9 by 9 magic squares with numbers left out. Some came very \
close to Sudoku, but the fashion died away.

Today's puzzle appeared in 1979 as Number Place, in an American magazine from Dell. It was \
unsigned, and is credited to Howard Garns, a retired architect from Indiana.

The publisher Nikoli took it to Japan in 1984. Its founder Maki Kaji gave it a name that means \
\"the digits must stay single\", later cut down to Sudoku.

Wayne Gould, a retired judge from New Zealand, came across it in Tokyo in 1997 and wrote a program \
to set puzzles. The Times of London began to print them in November 2004, and within a year papers \
around the world had followed.

In 2012 Gary McGuire, Bastian Tugemann and Gilles Civario showed by computer search that a puzzle \
with one solution needs at least 17 clues.";
