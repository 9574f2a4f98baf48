//! Rules files: our own JSON, or a puzzle from a setter's program.

use std::io::Read;
use std::path::Path;

use itertools::Itertools;

use super::error::ReadError;
use super::source::{Bytes, Source};
use crate::model::{Rules, RulesSpec};
use crate::setters::Program;
use crate::store::Stream;

/// Reads a rules file. Fails if it cannot be opened, or as [`read_rules`] does.
pub fn read_rules_file(path: &Path) -> Result<RulesSpec, ReadError> {
    read_rules_file_skipping(path, &[])
}

/// [`read_rules_file`], passing over [some fields](super::ReadOptions::skip_fields) of a setter's puzzle.
pub fn read_rules_file_skipping(path: &Path, skipped: &[String]) -> Result<RulesSpec, ReadError> {
    let stream = Stream::open(path).map_err(|error| ReadError::of_all(error.cause));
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

fn parse(bytes: Bytes, skipped: &[String]) -> Result<RulesSpec, ReadError> {
    let mut source = Source::open(bytes)?;
    while source.fill()? {}
    let text = source.window();
    let content = text.lines().filter(|line| !line.starts_with('#')).join("\n");
    let spec = match Program::of(&content) {
        Some(program) => program.read_rules(&content, skipped).map_err(ReadError::of_all)?,
        None => own(text)?,
    };
    if spec.implied_size().is_some() {
        Rules::new(&spec).map_err(ReadError::of_all)?;
    }
    Ok(spec)
}

fn own(text: &str) -> Result<RulesSpec, ReadError> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        version: u32,
    }
    if !text.trim_start().starts_with('{') {
        return Err(ReadError::of_all(
            r#"a rules file is one JSON object, such as {"size": 9, "variants": ["x"]}, or a setter's puzzle"#,
        ));
    }
    // A later version may have other keys, so the version is looked at first.
    if let Ok(Versioned { version }) = serde_json::from_str(text) {
        let bare = RulesSpec { version: Some(version), ..RulesSpec::of_size(Rules::MIN_SIZE) };
        Rules::new(&bare).map_err(ReadError::of_all)?;
    }
    let mut parser = serde_json::Deserializer::from_str(text);
    let spec = serde_path_to_error::deserialize(&mut parser).map_err(|error| {
        let (path, mut error) = (error.path().to_string(), ReadError::in_json(1, error.inner()));
        error.cause.extend(path.contains('[').then(|| format!(" (in {path})")));
        error
    })?;
    parser.end().map(|()| spec).map_err(|error| ReadError::in_json(1, &error))
}
