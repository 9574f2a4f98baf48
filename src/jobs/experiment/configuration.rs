//! The product of a spec's engines, encodings, at-most-one kinds and clue modes.

use std::sync::Arc;

use itertools::{Itertools, iproduct};

use super::Experiment;
use super::outside::OutsideEncoder;
use super::spec::{SpecError, check_name, distinct, fault};
use crate::encode::{EncodeOptions, SharedEncode};
use crate::engine::{EngineKind, EngineOptions, command_words};
use crate::model::Budget;

/// Where a configuration's formulas come from.
#[derive(Clone)]
pub enum Formulas {
    BuiltIn(EncodeOptions),
    Outside(Arc<OutsideEncoder>),
    Own(String, SharedEncode),
}

/// One way to answer a puzzle.
pub struct Configuration {
    /// The engine's or the outside solver's name.
    pub engine: String,
    pub version: String,
    pub options: EngineOptions,
    /// `None` for an engine that takes no formula.
    pub formulas: Option<Formulas>,
    /// Its choice in each list of the spec that has several, or else just its engine.
    pub choices: Vec<String>,
}

impl Configuration {
    pub fn label(&self) -> String {
        self.choices.join("/")
    }

    pub fn encode_options(&self) -> Option<EncodeOptions> {
        if let Some(Formulas::BuiltIn(options)) = self.formulas { Some(options) } else { None }
    }

    /// The name of a user's encoder.
    pub fn encoder(&self) -> Option<&str> {
        match self.formulas.as_ref()? {
            Formulas::BuiltIn(_) => None,
            Formulas::Outside(encoder) => Some(&encoder.name),
            Formulas::Own(name, _) => Some(name),
        }
    }

    /// Whether its solver works in our own process.
    pub fn is_in_process(&self) -> bool {
        !matches!(self.options.kind, EngineKind::Command(_))
    }
}

/// Every configuration. An engine that takes no formula has just one.
pub fn all(experiment: &Experiment) -> Result<Vec<Configuration>, SpecError> {
    let spec = &experiment.spec;
    let built_in = spec.engines.iter().enumerate();
    let mut engines = built_in
        .map(|(index, name)| {
            (format!("engines[{index}]"), name.to_string(), EngineKind::from(*name))
        })
        .collect_vec();
    for (name, command) in &spec.solvers {
        let field = format!("solvers.{name}");
        let words = command_words(command).map_err(|cause| fault(&field, cause))?;
        engines.push((field, name.clone(), EngineKind::Command(words)));
    }

    let (formulas, has_several) = (formulas(experiment)?, engines.len() > 1);
    let mut configurations = Vec::new();
    for (field, engine, kind) in engines {
        let mut options = EngineOptions::new(kind);
        // A second opinion would be timed with the solver. The other engines give it instead.
        options.trust_solver = true;
        options.build(&Budget::unlimited()).map_err(|cause| fault(&field, cause))?;
        let version = options.kind.version();
        let mut add = |formulas, words: &[String]| {
            let named = (has_several || words.is_empty()).then_some(&engine);
            let choices = named.into_iter().chain(words).cloned().collect();
            let (engine, version, options) = (engine.clone(), version.clone(), options.clone());
            configurations.push(Configuration { engine, version, options, formulas, choices });
        };
        if options.kind.uses_encoder() {
            formulas.iter().for_each(|(formulas, words)| add(Some(formulas.clone()), words));
        } else {
            add(None, &[]);
        }
    }

    let has_encoders = !(spec.encoders.is_empty() && experiment.encoders.is_empty());
    if has_encoders && configurations.iter().all(|each| each.formulas.is_none()) {
        return Err(fault(
            "encoders",
            "none of the engines takes a formula; add varisat or a solver",
        ));
    }
    let labels = configurations.iter().map(Configuration::label).collect_vec();
    distinct("encoders", &labels)?;
    if let Some(unknown) = spec.scatter.iter().flatten().find(|label| !labels.contains(label)) {
        return Err(fault("scatter", format!("{unknown:?} is none of {}", labels.join(", "))));
    }
    Ok(configurations)
}

/// Each source of formulas, with the words that tell it from the others.
fn formulas(experiment: &Experiment) -> Result<Vec<(Formulas, Vec<String>)>, SpecError> {
    let Experiment { spec, home, encoders, .. } = experiment;
    let own_names = spec.encoders.keys().chain(encoders.keys());
    own_names.clone().try_for_each(|name| check_name(format!("encoders.{name}"), name))?;
    let names =
        spec.encodings.iter().map(ToString::to_string).chain(own_names.cloned()).collect_vec();
    distinct("encodings", &names)?;

    let lengths = [names.len(), spec.amo.len(), spec.clues.len(), spec.sums.len()];
    let mut all = Vec::new();
    for (&encoding, &amo, &clues, &sums) in
        iproduct!(&spec.encodings, &spec.amo, &spec.clues, &spec.sums)
    {
        let keep_duplicates = spec.keep_duplicates;
        let options = EncodeOptions { encoding, amo, clues, sums, keep_duplicates };
        let words = [encoding.to_string(), amo.to_string(), clues.to_string(), sums.to_string()];
        let varying = words.into_iter().zip(lengths).filter(|&(_, length)| length > 1);
        all.push((Formulas::BuiltIn(options), varying.map(|(word, _)| word).collect()));
    }
    for (name, command) in &spec.encoders {
        let encoder = OutsideEncoder::new(name, command, home);
        let encoder = encoder.map_err(|cause| fault(format!("encoders.{name}"), cause))?;
        all.push((Formulas::Outside(encoder.into()), vec![name.clone()]));
    }
    for (name, encoder) in encoders {
        all.push((Formulas::Own(name.clone(), encoder.clone()), vec![name.clone()]));
    }
    Ok(all)
}
