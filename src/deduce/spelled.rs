//! Steps with their cells and regions by name.

use serde::Serialize;

use super::sentence::region_name;
use super::step::{Step, StepKind};
use super::technique::Technique;
use crate::model::{Clue, Rules};

#[derive(Serialize)]
struct Spelled {
    rule: Technique,
    name: StepKind,
    premises: Vec<String>,
    regions: Vec<String>,
    effects: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    chain: Vec<String>,
    sentence: String,
}

impl Step {
    /// The step as `explain --json` prints it.
    pub fn spelled(&self, rules: &Rules) -> impl Serialize + use<> {
        let names = |facts: &[Clue]| facts.iter().map(|fact| fact.name(rules)).collect();
        let inference = self.inference();
        Spelled {
            rule: self.technique(),
            name: self.kind(),
            premises: names(&inference.premises),
            regions: inference.regions.iter().map(|&region| region_name(rules, region)).collect(),
            effects: names(&inference.effects),
            chain: names(&self.chain()),
            sentence: self.sentence(rules).to_string(),
        }
    }
}
