//! A search's summary for people.

use std::time::Duration;

use itertools::Itertools;
use serde_json::Value;

/// Fields that the first line covers, or that only a program wants.
const UNLISTED: [&str; 7] =
    ["type", "version", "search", "rules", "complete", "results", "by_clues"];

pub fn in_words(summary: &Value, was_stopped: bool, elapsed: Duration) -> Vec<String> {
    let state = match (summary["complete"] == true, was_stopped) {
        (true, _) => "complete",
        (false, true) => "cut short",
        (false, false) => "some input could not be searched",
    };
    let (results, seconds) = (&summary["results"], elapsed.as_secs_f64());
    let noun = if results == 1 { "result" } else { "results" };
    let headline = format!("{state}: {results} {noun} in {seconds:.2} s");
    let by_clues =
        fields(&summary["by_clues"]).map(|(clues, n)| format!("  {clues} clues: {}", words(n)));
    let others = fields(summary).filter(|(name, _)| !UNLISTED.contains(&name.as_str()));
    let others = others.filter(|(_, value)| !words(value).is_empty());
    let others =
        others.map(|(name, value)| format!("  {}: {}", name.replace('_', " "), words(value)));
    std::iter::once(headline).chain(by_clues).chain(others).collect()
}

fn fields(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

fn words(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Object(_) => fields(value)
            .map(|(name, value)| format!("{} {}", name.replace('_', " "), words(value)))
            .join(", "),
        _ => value.to_string(),
    }
}
