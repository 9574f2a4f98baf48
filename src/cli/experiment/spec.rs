//! What an experiment runs, as its user writes it.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::hash::Hash;
use std::path::PathBuf;
use std::time::Duration;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use cluesat::cnf::Amo;
use cluesat::encode::{ClueMode, Encoding};
use cluesat::engine::EngineName;
use cluesat::model::{Rules, RulesSpec};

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

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spec {
    #[serde(default = "one")]
    version: u32,
    /// Only for the plots, so a folder resumes whatever it says.
    #[serde(default, skip_serializing)]
    pub title: String,
    pub puzzles: Vec<SetSpec>,
    #[serde(default)]
    pub question: Question,
    #[serde(default)]
    pub engines: Vec<EngineName>,
    /// The command of each outside solver, by name.
    #[serde(default)]
    pub solvers: BTreeMap<String, String>,
    #[serde(default = "only::<Encoding>")]
    pub encodings: Vec<Encoding>,
    #[serde(default = "only::<Amo>")]
    pub amo: Vec<Amo>,
    #[serde(default = "reduced")]
    pub clues: Vec<ClueMode>,
    #[serde(default)]
    pub keep_duplicates: bool,
    #[serde(default = "one")]
    pub repeats: u32,
    /// In seconds, for each run.
    pub timeout: f64,
    #[serde(default, skip_serializing)]
    pub seed: Option<u64>,
    /// Pairs of configurations to draw against each other.
    #[serde(default, skip_serializing)]
    pub scatter: Vec<[String; 2]>,
}

fn one() -> u32 {
    1
}

fn only<T: Default>() -> Vec<T> {
    vec![T::default()]
}

fn reduced() -> Vec<ClueMode> {
    vec![ClueMode::Reduce]
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Question {
    /// Count solutions to two.
    #[default]
    Check,
    Solve,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SetSpec {
    pub name: String,
    pub file: Option<PathBuf>,
    #[serde(default)]
    pub rules: RulesSpec,
    /// How many puzzles to generate, or to draw from the file.
    pub count: Option<usize>,
    /// Shares of a random grid's cells to give, each of which makes a set. With none, puzzles are minimal.
    #[serde(default)]
    pub given: Vec<f64>,
}

impl Spec {
    pub fn parse(text: &[u8]) -> Result<Self, SpecError> {
        let mut json = serde_json::Deserializer::from_slice(text);
        let spec: Self = serde_path_to_error::deserialize(&mut json).map_err(|error| {
            let is_top = error.path().iter().len() == 0;
            fault(if is_top { "the spec".into() } else { error.path().to_string() }, error.inner())
        })?;
        json.end().map_err(|cause| fault("the spec", cause))?;
        spec.check()?;
        Ok(spec)
    }

    pub fn timeout(&self) -> Duration {
        Duration::from_secs_f64(self.timeout)
    }

    fn check(&self) -> Result<(), SpecError> {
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
        distinct("encodings", &self.encodings)?;
        distinct("amo", &self.amo)?;
        distinct("clues", &self.clues)?;
        let engines = self.engines.iter().map(word);
        distinct("engines", engines.chain(self.solvers.keys().cloned()))?;
        for name in self.solvers.keys() {
            check_name(format!("solvers.{name}"), name)?;
        }
        self.puzzles.iter().enumerate().try_for_each(|(index, set)| set.check(index))
    }
}

impl SetSpec {
    /// The rules of generated puzzles: 9×9 unless the spec says otherwise.
    pub fn generated_rules(&self, index: usize) -> Result<Rules, SpecError> {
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

/// How a spec spells a choice.
pub fn word(choice: &EngineName) -> String {
    choice.to_string()
}

fn require(holds: bool, field: impl Display, cause: impl Display) -> Result<(), SpecError> {
    if holds { Ok(()) } else { Err(fault(field, cause)) }
}

fn distinct<T: Eq + Hash>(
    field: impl Display,
    items: impl IntoIterator<Item = T>,
) -> Result<(), SpecError> {
    let items = items.into_iter().collect_vec();
    require(!items.is_empty(), &field, "the list is empty")?;
    require(items.iter().all_unique(), &field, "an entry comes twice")
}

/// Names become parts of file names.
fn check_name(field: impl Display, name: &str) -> Result<(), SpecError> {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
    let cause = "a name has 1 to 40 letters, digits, dots, dashes and underscores";
    require(is_plain && (1..=40).contains(&name.len()), field, cause)
}
