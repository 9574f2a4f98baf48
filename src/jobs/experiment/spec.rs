//! What an experiment runs, as its user writes it.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::hash::Hash;
use std::path::PathBuf;
use std::time::Duration;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::cnf::Amo;
use crate::encode::{ClueMode, Encoding, SumEncoding};
use crate::engine::EngineName;
use crate::jobs::JobError;
use crate::model::{Rules, RulesSpec};

const VERSION: u32 = 1;
/// Bounds that keep a slip of the finger from filling the memory.
const MAX_PUZZLES: usize = 1_000_000;
const MAX_REPEATS: u32 = 1000;

/// What is wrong with a spec, and in which field.
#[derive(Debug, thiserror::Error)]
#[error("{field}: {cause}")]
pub struct SpecError {
    field: String,
    cause: String,
}

pub fn fault(field: impl Display, cause: impl Display) -> SpecError {
    SpecError { field: field.to_string(), cause: cause.to_string() }
}

impl From<SpecError> for JobError {
    fn from(error: SpecError) -> Self {
        Self::unfit(error)
    }
}

/// What an experiment runs. Its JSON form is described in the manual.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Spec {
    #[serde(default = "one")]
    version: u32,
    /// Only for the plots, so a folder resumes whatever it says.
    #[serde(default, skip_serializing)]
    pub title: String,
    /// The sets of puzzles.
    pub puzzles: Vec<SetSpec>,
    /// What is asked of each puzzle.
    #[serde(default)]
    pub question: Question,
    /// The built-in engines.
    #[serde(default)]
    pub engines: Vec<EngineName>,
    /// The command of each outside solver, by name.
    #[serde(default)]
    pub solvers: BTreeMap<String, String>,
    /// The built-in encodings.
    #[serde(default = "only::<Encoding>")]
    pub encodings: Vec<Encoding>,
    /// Commands that write formulas, by name. Each stands beside the encodings.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub encoders: BTreeMap<String, EncoderSpec>,
    /// The at-most-one kinds of the built-in encodings.
    #[serde(default = "only::<Amo>")]
    pub amo: Vec<Amo>,
    /// How clues enter the built-in encodings.
    #[serde(default = "reduced")]
    pub clues: Vec<ClueMode>,
    /// How they state sums.
    #[serde(default = "only::<SumEncoding>", skip_serializing_if = "is_only_default")]
    pub sums: Vec<SumEncoding>,
    /// Whether their pairwise clauses repeat for cells that share several regions.
    #[serde(default)]
    pub keep_duplicates: bool,
    /// The runs of each puzzle. All but the first permute its digits.
    #[serde(default = "one")]
    pub repeats: u32,
    /// In seconds, for each run.
    pub timeout: f64,
    /// In MiB, for each run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub memory: Option<u32>,
    /// For puzzles, samples and permutations.
    #[serde(default, skip_serializing)]
    pub seed: Option<u64>,
    /// Pairs of configurations to draw against each other.
    #[serde(default, skip_serializing)]
    pub scatter: Vec<[String; 2]>,
}

/// A command that gets a puzzle on standard input, and prints its formula.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "WrittenEncoder")]
#[non_exhaustive]
pub struct EncoderSpec {
    /// The command. `{puzzle}` stands for the puzzle, `{input}` for a file with it, and `{rules}` for its rules file.
    pub command: String,
    /// Which variable is which cell and digit: `standard`, `rcd`, or a file.
    pub map: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "expected a command, or `command` and `map`")]
enum WrittenEncoder {
    Command(String),
    Both { command: String, map: Option<String> },
}

impl From<WrittenEncoder> for EncoderSpec {
    fn from(written: WrittenEncoder) -> Self {
        match written {
            WrittenEncoder::Command(command) => Self { command, map: None },
            WrittenEncoder::Both { command, map } => Self { command, map },
        }
    }
}

fn one() -> u32 {
    1
}

fn only<T: Default>() -> Vec<T> {
    vec![T::default()]
}

fn is_only_default(sums: &[SumEncoding]) -> bool {
    sums == only::<SumEncoding>()
}

fn reduced() -> Vec<ClueMode> {
    vec![ClueMode::Reduce]
}

/// What is asked of each puzzle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Question {
    /// Count solutions to two.
    #[default]
    Check,
    /// Find one solution.
    Solve,
}

/// A set of puzzles, from a file or generated.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SetSpec {
    /// Its name in tables and in the names of files.
    pub name: String,
    /// Puzzles in any input format. Without it, they are generated.
    pub file: Option<PathBuf>,
    /// The rules. By default those of 9×9, or what the file implies.
    #[serde(default)]
    pub rules: RulesSpec,
    /// How many puzzles to generate, or to draw from the file.
    pub count: Option<usize>,
    /// Shares of a random grid's cells to give, each of which makes a set. With none, puzzles are minimal.
    #[serde(default)]
    pub given: Vec<f64>,
}

impl Spec {
    /// Reads a spec's JSON.
    ///
    /// # Errors
    /// If a field is unknown, missing or out of range.
    pub fn parse(text: &[u8]) -> Result<Self, SpecError> {
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        let mut json = serde_json::Deserializer::from_slice(text);
        let spec: Self = serde_path_to_error::deserialize(&mut json).map_err(|error| {
            let is_top = error.path().iter().len() == 0;
            fault(if is_top { "the spec".into() } else { error.path().to_string() }, error.inner())
        })?;
        json.end().map_err(|cause| fault("the spec", cause))?;
        spec.check()?;
        Ok(spec)
    }

    pub(super) fn memory_bytes(&self) -> Option<u64> {
        self.memory.map(|mebibytes| u64::from(mebibytes) << 20)
    }

    pub(super) fn timeout(&self) -> Duration {
        Duration::from_secs_f64(self.timeout)
    }

    pub(super) fn check(&self) -> Result<(), SpecError> {
        require(self.version == VERSION, "version", format!("this release reads only {VERSION}"))?;
        let is_time = Duration::try_from_secs_f64(self.timeout).is_ok_and(|time| !time.is_zero());
        require(is_time, "timeout", "expected a positive number of seconds")?;
        let repeats = 1..=MAX_REPEATS;
        require(
            repeats.contains(&self.repeats),
            "repeats",
            format!("expected 1 to {MAX_REPEATS}"),
        )?;
        distinct("puzzles", self.puzzles.iter().map(|set| &set.name))?;
        require(self.memory != Some(0), "memory", "expected a positive number of MiB")?;
        let is_measurable = self.memory.is_none() || cfg!(target_os = "linux");
        require(is_measurable, "memory", "memory is measured only on Linux")?;
        distinct("amo", &self.amo)?;
        distinct("sums", &self.sums)?;
        distinct("clues", &self.clues)?;
        let engines = self.engines.iter().map(ToString::to_string);
        distinct("engines", engines.chain(self.solvers.keys().cloned()))?;
        for name in self.solvers.keys() {
            check_name(format!("solvers.{name}"), name)?;
        }
        self.puzzles.iter().enumerate().try_for_each(|(index, set)| set.check(index))
    }
}

impl SetSpec {
    /// The rules of generated puzzles: 9×9 unless the spec says otherwise.
    pub(super) fn generated_rules(&self, index: usize) -> Result<Rules, SpecError> {
        let mut spec = self.rules.clone();
        spec.size = spec.implied_size().or(Some(9));
        Rules::new(&spec).map_err(|cause| fault(format_args!("puzzles[{index}].rules"), cause))
    }

    fn check(&self, index: usize) -> Result<(), SpecError> {
        let field = |name| format!("puzzles[{index}].{name}");
        check_name(field("name"), &self.name)?;
        let is_count = self.count.map_or(self.file.is_some(), |n| (1..=MAX_PUZZLES).contains(&n));
        let wanted =
            format!("expected 1 to {MAX_PUZZLES}; only a set with a `file` can do without");
        require(is_count, field("count"), wanted)?;
        if self.file.is_none() || self.rules.implied_size().is_some() {
            self.generated_rules(index)?;
        }
        if self.given.is_empty() {
            return Ok(());
        }
        require(self.file.is_none(), field("given"), "a set with a `file` is not generated")?;
        let are_shares = self.given.iter().all(|share| (0.0..=1.0).contains(share));
        require(are_shares, field("given"), "expected shares from 0 to 1")?;
        distinct(field("given"), self.given.iter().map(f64::to_string))
    }
}

fn require(holds: bool, field: impl Display, cause: impl Display) -> Result<(), SpecError> {
    if holds { Ok(()) } else { Err(fault(field, cause)) }
}

pub fn distinct<T: Eq + Hash>(
    field: impl Display,
    items: impl IntoIterator<Item = T>,
) -> Result<(), SpecError> {
    let items = items.into_iter().collect_vec();
    require(!items.is_empty(), &field, "the list is empty")?;
    require(items.iter().all_unique(), &field, "an entry comes twice")
}

/// Names become parts of file names.
pub fn check_name(field: impl Display, name: &str) -> Result<(), SpecError> {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
    let cause = "a name has 1 to 40 letters, digits, dots, dashes and underscores";
    require(is_plain && (1..=40).contains(&name.len()), field, cause)
}
