//! The product of a spec's engines, encodings, at-most-one kinds and clue modes.

use itertools::{Itertools, iproduct};

use super::spec::{Spec, SpecError, fault, word};
use cluesat::encode::{ClueMode, EncodeOptions};
use cluesat::engine::command_words;
use cluesat::engine::{EngineKind, EngineOptions};
use cluesat::model::Budget;

/// One way to answer a puzzle.
pub struct Configuration {
    /// The engine's or the outside solver's name.
    pub engine: String,
    pub version: String,
    pub options: EngineOptions,
    /// Its choice in each list of the spec that has several, or else just its engine.
    pub choices: Vec<String>,
}

impl Configuration {
    pub fn label(&self) -> String {
        self.choices.join("/")
    }

    /// `None` for an engine that takes no formula.
    pub fn encode_options(&self) -> Option<EncodeOptions> {
        let Self { options, .. } = self;
        options.kind.uses_encoder().then(|| options.sat.encode_options(ClueMode::Reduce))
    }
}

/// Every configuration. An engine that takes no formula has just one.
pub fn all(spec: &Spec) -> Result<Vec<Configuration>, SpecError> {
    let built_in = spec.engines.iter().enumerate();
    let mut engines = built_in
        .map(|(index, name)| (format!("engines[{index}]"), word(name), EngineKind::from(*name)))
        .collect_vec();
    for (name, command) in &spec.solvers {
        let field = format!("solvers.{name}");
        let words = command_words(command).map_err(|cause| fault(&field, cause))?;
        engines.push((field, name.clone(), EngineKind::Command(words)));
    }

    let lengths = [engines.len(), spec.encodings.len(), spec.amo.len(), spec.clues.len()];
    let mut configurations = Vec::new();
    for (field, engine, kind) in engines {
        let mut options = EngineOptions::new(kind);
        // A second opinion would be timed with the solver. The other engines give it instead.
        options.trust_solver = true;
        options.build(&Budget::unlimited()).map_err(|cause| fault(&field, cause))?;
        let version = options.kind.version();
        let mut add = |options: &EngineOptions, mut choices: Vec<String>| {
            let (engine, version, options) = (engine.clone(), version.clone(), options.clone());
            choices.extend(choices.is_empty().then(|| engine.clone()));
            configurations.push(Configuration { engine, version, options, choices });
        };
        if !options.kind.uses_encoder() {
            add(&options, Vec::new());
            continue;
        }
        for (encoding, amo, clues) in iproduct!(&spec.encodings, &spec.amo, &spec.clues) {
            options.sat.encoding = Some(*encoding);
            options.sat.amo = Some(*amo);
            options.sat.clues = Some(*clues);
            options.sat.keep_duplicates = spec.keep_duplicates;
            let words = [engine.clone(), encoding.to_string(), amo.to_string(), clues.to_string()];
            let varying = words.into_iter().zip(lengths).filter(|&(_, length)| length > 1);
            add(&options, varying.map(|(word, _)| word).collect());
        }
    }

    let labels = configurations.iter().map(Configuration::label).collect_vec();
    if let Some(unknown) = spec.scatter.iter().flatten().find(|label| !labels.contains(label)) {
        return Err(fault("scatter", format!("{unknown:?} is none of {}", labels.join(", "))));
    }
    Ok(configurations)
}
