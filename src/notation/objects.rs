//! Objects as JavaScript and Python write them, which differ from JSON only in their spelling.

use itertools::Itertools;
use serde::de::IgnoredAny;

use super::limits::{NESTING, TOO_DEEP};
use super::literal::Scan;
use super::pattern;

/// Space, a comment, a string, a call that only wraps a value, a word with the colon that makes it a
/// key, or any one symbol.
const TOKEN: &str = r#"(?x) \s+ | (?://|\#) .* | /\*
    | "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*' | `[^`$]*` 
    | [\w.]* (?:array|tensor|freeze) \( | [\w.+$-]+ (?:[\ \t]*:)? | ."#;
/// Each line may start a search for the end of a comment, so that has a bound.
const LONGEST_COMMENT: usize = 1 << 12;

/// Spells the value whose bracket starts `text` as JSON on as many lines, if it has a key in it.
pub fn as_json(text: &str) -> Scan<String> {
    let (mut json, mut closers) = (String::new(), Vec::new());
    // Whether a value has just ended, and whether a comma waits for the next.
    let (mut is_after_value, mut has_comma, mut has_key) = (false, false, false);
    let mut end = 0;
    while let Some(found) = pattern!(TOKEN).find_at(text, end) {
        end = found.end();
        if found.as_str() == "/*" {
            let rest = &text.as_bytes()[end..];
            match memchr::memmem::find(&rest[..rest.len().min(LONGEST_COMMENT)], b"*/") {
                Some(length) => end += length + 2,
                None => return if rest.len() < LONGEST_COMMENT { Scan::Open } else { Scan::Other },
            }
        }
        let token = &text[found.start()..end];
        if token.starts_with(char::is_whitespace) || (token.starts_with(['#', '/']) && token != "/")
        {
            json.extend(token.matches('\n'));
            continue;
        } else if token == "," && is_after_value {
            (has_comma, is_after_value) = (true, false);
            continue;
        }
        let is_closer = matches!(token, "]" | "}" | ")");
        json.extend((std::mem::take(&mut has_comma) && !is_closer).then_some(','));
        let depth = closers.len();
        match token {
            _ if is_closer => json += closers.pop().unwrap_or(token),
            ":" => json.push(':'),
            _ if is_after_value => return Scan::Other,
            _ if depth > NESTING => return Scan::Refused(TOO_DEEP),
            "{" | "[" | "(" => {
                json.push(if token == "{" { '{' } else { '[' });
                closers.push(if token == "{" { "}" } else { "]" });
            }
            _ if token.ends_with('(') => closers.push(""),
            _ => match spelled(token) {
                Some(text) => json += &text,
                None => return Scan::Other,
            },
        }
        has_key |= token.ends_with(':');
        is_after_value = closers.len() <= depth && !token.ends_with(':');
        if closers.is_empty() {
            let is_object = has_key && serde_json::from_str::<IgnoredAny>(&json).is_ok();
            return if is_object { Scan::Closed(json, end) } else { Scan::Other };
        }
    }
    Scan::Open
}

/// A key, a string or a word as JSON. A word that JSON lacks, such as a variable, becomes a string.
fn spelled(token: &str) -> Option<String> {
    let string = |text: &str| serde_json::to_string(text).ok();
    if let Some(key) = token.strip_suffix(':') {
        return Some(string(key.trim_end())? + ":");
    } else if token.starts_with(['"', '\'', '`']) {
        let inner = token.get(1..token.len() - 1)?;
        let unescaped = |part: &str| part.replace("\\'", "'").replace("\\\"", "\"");
        let part = |part| unescaped(part).replace('"', "\\\"").replace('\n', " ");
        return Some(format!("\"{}\"", inner.split("\\\\").map(part).join("\\\\")));
    }
    match token {
        _ if !token.contains(|c: char| c.is_alphanumeric() || c == '_') => None,
        _ if token.parse::<serde_json::Number>().is_ok() => Some(token.into()),
        "true" | "True" | "false" | "False" => Some(token.to_lowercase()),
        "None" | "null" | "undefined" => Some("null".into()),
        _ => string(token),
    }
}
