//! "How few clues does this grid need?", for QBF, MaxSAT and pseudo-Boolean solvers.
//!
//! In every form, variable i + 1 says that the cell with row-major index i is a clue.

mod answer;
mod qbf;

use std::fmt::Write;

use itertools::Itertools;

pub use self::answer::{FewestAnswer, FewestExport};
use super::{JobError, Settings};
use crate::certificate::sets_to_hit;
use crate::encode::{EncodeOptions, HeaderFields};
use crate::format::Alphabet;
use crate::model::{Cell, CellSet, Grid};

/// The language in which the question is put.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FewestForm {
    /// A QBF that is true exactly when some unique puzzle of the grid has at most so many clues.
    Qdimacs {
        /// The most clues.
        max_clues: usize,
        /// How the rules are encoded.
        options: EncodeOptions,
    },
    /// MaxSAT, with a `p wcnf` line: the fewest cells that hit some unavoidable sets.
    Wcnf,
    /// The same as a pseudo-Boolean problem.
    Opb,
}

impl FewestForm {
    /// The word for it in headers, which is also its files' extension.
    pub fn name(self) -> &'static str {
        match self {
            Self::Qdimacs { .. } => "qdimacs",
            Self::Wcnf => "wcnf",
            Self::Opb => "opb",
        }
    }
}

/// The minimum-clue problem of a grid, as a file for another solver.
///
/// ```
/// use cluesat::jobs::{Fewest, FewestAnswer, FewestExport, FewestForm, Settings};
/// use cluesat::model::{Grid, Rules};
///
/// let (grid, settings) = (Grid::parse(&Rules::classic(4)?, "4213312414322341")?, Settings::default());
/// let problem = Fewest::new(&grid, FewestForm::Wcnf).problem(&settings)?;
/// assert!(problem.is_exact);
///
/// let export = FewestExport::read(&problem.text)?;
/// let answer = export.decode("s OPTIMUM FOUND\nv 3 5 11 12".as_bytes(), false, &settings)?;
/// let FewestAnswer::Unique { puzzle, .. } = answer else { panic!("these clues are enough") };
/// assert_eq!(puzzle.to_string(), "..1.3.....32....");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fewest {
    /// The grid.
    pub grid: Grid,
    /// The language.
    pub form: FewestForm,
    /// The symbols in which a decoded puzzle is to be printed.
    pub alphabet: Alphabet,
}

/// What [`Fewest`] writes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FewestProblem {
    /// The whole file.
    pub text: String,
    /// Whether its answer is the grid's. If not, its optimum is only known to be a lower bound.
    pub is_exact: bool,
    /// Its variables.
    pub variables: usize,
    /// Its clauses, soft ones too, or its constraints.
    pub clauses: usize,
}

impl Fewest {
    /// The question about a grid.
    pub fn new(grid: &Grid, form: FewestForm) -> Self {
        Self { grid: grid.clone(), form, alphabet: Alphabet::default() }
    }

    /// Makes the file. Unavoidable sets are gathered with a fixed effort, so the same grid and engine
    /// always give the same bytes.
    ///
    /// # Errors
    /// If the engine fails or the job is stopped.
    pub fn problem(&self, settings: &Settings) -> Result<FewestProblem, JobError> {
        let (cells, budget) = (self.grid.rules().cell_count(), &settings.budget);
        if let FewestForm::Qdimacs { max_clues, options } = self.form {
            let mut problem = qbf::problem(&self.grid, max_clues, &options, budget)?;
            let options = serde_json::json!(options).to_string();
            let header =
                self.header("c", &[("max_clues", max_clues.to_string()), ("options", options)]);
            problem.text.insert_str(0, &header);
            return Ok(problem);
        }
        let found = sets_to_hit(&self.grid, &mut *settings.build_engine()?, budget)?;
        let optimum = [("optimum", if found.is_exact { "minimum" } else { "lower_bound" }.into())];
        let (sets, variable) = (&found.sets, |cell: Cell| cell.index() + 1);
        let (mut text, clauses);
        let line =
            |text: &mut String, line| writeln!(text, "{line}").expect("a string takes any text");
        if self.form == FewestForm::Wcnf {
            let hard = cells + 1;
            (text, clauses) = (self.header("c", &optimum), sets.len() + cells);
            line(&mut text, format!("p wcnf {cells} {clauses} {hard}"));
            sets.iter().for_each(|set| {
                line(&mut text, format!("{hard} {} 0", set.iter().map(variable).join(" ")))
            });
            (1..=cells).for_each(|cell| line(&mut text, format!("1 -{cell} 0")));
        } else {
            let sum =
                |set: &CellSet| set.iter().map(|cell| format!("+1 x{}", variable(cell))).join(" ");
            clauses = sets.len();
            text = format!(
                "* #variable= {cells} #constraint= {clauses}\n{}",
                self.header("*", &optimum)
            );
            line(&mut text, format!("min: {} ;", sum(&self.grid.rules().cells().collect())));
            sets.iter().for_each(|set| line(&mut text, format!("{} >= 1 ;", sum(set))));
        }
        Ok(FewestProblem { text, is_exact: found.is_exact, variables: cells, clauses })
    }

    fn header(&self, comment: &str, own: &[(&'static str, String)]) -> String {
        let rules = self.grid.rules();
        let mut fields = HeaderFields::opening(rules);
        fields.push(("grid", self.grid.to_string()));
        if self.alphabet != Alphabet::Standard {
            fields.push(("alphabet", self.alphabet.name(rules.size())));
        }
        fields.extend([("question", "fewest".into()), ("to", self.form.name().into())]);
        fields.extend_from_slice(own);
        fields.push((
            "map",
            format!("variable = {}*(row-1) + column: the cell is a clue", rules.size()),
        ));
        fields.iter().map(|(key, value)| format!("{comment} cluesat {key} {value}\n")).collect()
    }
}
