//! Rules files.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::ReadError;
use super::error::Fault;
use super::source::Source;
use super::unpack::decoded;
use crate::model::{Rules, RulesSpec};

/// Reads a rules file: a [`RulesSpec`] as JSON. Fails if it cannot be opened, or as [`read_rules`] does.
pub fn read_rules_file(path: &Path) -> Result<RulesSpec, ReadError> {
    let name = path.display().to_string();
    read_rules(File::open(path).map_err(|cause| Fault::new(cause).in_source(&name))?, &name)
}

/// Reads the content of a rules file, which errors call `name`. Fails if it is not such JSON,
/// or if it states or implies a size and gives no valid rules of that size.
///
/// ```
/// let json = r#"{"version": 1, "jigsaw": ["AAAB", "ACBB", "CCDB", "CDDD"]}"#;
/// let spec = cluesat::format::read_rules(json.as_bytes(), "example")?;
/// assert_eq!(spec.implied_size(), Some(4));
/// # Ok::<(), cluesat::format::ReadError>(())
/// ```
pub fn read_rules(source: impl Read + Send + 'static, name: &str) -> Result<RulesSpec, ReadError> {
    parse(Source::new(source)).map_err(|fault| fault.in_source(name))
}

fn parse(mut source: Source) -> Result<RulesSpec, Fault> {
    while source.fill()? {}
    let text = decoded(source.window());
    if !text.trim_start().starts_with('{') {
        return Err(Fault::new(
            r#"a rules file is one JSON object, such as {"version": 1, "size": 9, "variants": ["x"]}"#,
        ));
    }
    // A later version may have other keys, so the version is looked at first.
    if let Ok(Versioned { version }) = serde_json::from_str(&text) {
        let bare = RulesSpec { version: Some(version), ..RulesSpec::of_size(Rules::MIN_SIZE) };
        Rules::new(&bare).map_err(Fault::new)?;
    }
    let spec: RulesSpec = serde_json::from_str(&text).map_err(|error| Fault::in_json(1, &error))?;
    if spec.implied_size().is_some() {
        Rules::new(&spec).map_err(Fault::new)?;
    }
    Ok(spec)
}

#[derive(serde::Deserialize)]
struct Versioned {
    version: u32,
}
