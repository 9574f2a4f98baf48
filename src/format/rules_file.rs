//! Rules files: our own JSON, or a puzzle from a setter's program.

use std::io::Read;
use std::path::Path;

use itertools::Itertools;

use super::ReadError;
use crate::model::{Rules, RulesSpec};
use crate::setters::Program;
use crate::store::{Stream, Text};

/// Reads a rules file. Fails if it cannot be opened, or as [`read_rules`] does.
pub fn read_rules_file(path: &Path) -> Result<RulesSpec, ReadError> {
    read_rules_file_skipping(path, &[])
}

/// [`read_rules_file`], passing over [some fields](super::ReadOptions::skip_fields) of a puzzle.
pub fn read_rules_file_skipping(path: &Path, skipped: &[String]) -> Result<RulesSpec, ReadError> {
    let stream = Stream::open(path).map_err(|error| whole(error.cause));
    let spec = stream.and_then(|stream| parse(Box::new(stream), skipped));
    spec.map_err(|error| error.in_source(&path.display().to_string()))
}

/// Reads the content of a rules file, which errors call `name`: a [`RulesSpec`] as JSON, or a
/// setter's puzzle, whose givens are left out. Fails if it is neither, or if it states or implies
/// a size and gives no valid rules of that size.
///
/// ```
/// let json = r#"{"version": 1, "jigsaw": ["AAAB", "ACBB", "CCDB", "CDDD"]}"#;
/// let spec = cluesat::format::read_rules(json.as_bytes(), "example")?;
/// assert_eq!(spec.implied_size(), Some(4));
/// # Ok::<(), cluesat::format::ReadError>(())
/// ```
pub fn read_rules(source: impl Read + Send + 'static, name: &str) -> Result<RulesSpec, ReadError> {
    parse(Box::new(source), &[]).map_err(|error| error.in_source(name))
}

fn whole(cause: impl std::fmt::Display) -> ReadError {
    ReadError::new("", None, cause)
}

fn parse(bytes: Box<dyn Read + Send>, skipped: &[String]) -> Result<RulesSpec, ReadError> {
    let mut source = Text::open(bytes).map_err(whole)?;
    while source.fill().map_err(whole)? {}
    let text = source.window();
    let content = text.lines().filter(|line| !line.starts_with('#')).join("\n");
    let spec = match Program::of(&content) {
        Some(program) => program.read_rules(&content, skipped).map_err(whole)?,
        None if text.trim_start().starts_with('{') => own(text)?,
        None => return Err(whole("a rules file is one JSON object, or a setter's puzzle")),
    };
    spec.implied_size().map(|_| Rules::new(&spec)).transpose().map_err(whole)?;
    Ok(spec)
}

fn own(text: &str) -> Result<RulesSpec, ReadError> {
    let json: serde_json::Value = text.parse().map_err(|error| ReadError::in_json(1, &error))?;
    // A later version may have other keys, so the version is looked at first.
    let version = json["version"].as_u64().and_then(|version| version.try_into().ok());
    Rules::new(&RulesSpec { version, ..RulesSpec::of_size(Rules::MIN_SIZE) }).map_err(whole)?;
    let mut parser = serde_json::Deserializer::from_str(text);
    serde_path_to_error::deserialize(&mut parser).map_err(|error| {
        let (path, mut error) = (error.path().to_string(), ReadError::in_json(1, error.inner()));
        error.cause.extend(path.contains('[').then(|| format!(" (in {path})")));
        error
    })
}
