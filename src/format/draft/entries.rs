//! One level of a JSON value, with what it holds left as text.

use std::borrow::Cow;
use std::fmt;

use serde::Deserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::format::error::json_cause;
use crate::format::limits;

/// The entries of an object in order, repeated keys included; or a list's items, with empty keys.
pub type Entries<'a> = Vec<(Cow<'a, str>, &'a str)>;

pub fn entries(json: &str) -> Result<Entries<'_>, String> {
    let mut parser = serde_json::Deserializer::from_str(json);
    parser.deserialize_any(Collector(Vec::new())).map_err(|error| json_cause(&error))
}

/// What a string holds, nothing for a null, and the text of any other value.
pub fn content(value: &str) -> Cow<'_, str> {
    match value.strip_prefix('"').and_then(|value| value.strip_suffix('"')) {
        Some(inner) if inner.contains('\\') => {
            serde_json::from_str::<String>(value).map_or(inner.into(), Cow::Owned)
        }
        None if value == "null" => "".into(),
        inner => inner.unwrap_or(value).into(),
    }
}

/// Refuses brackets past the limit, which `serde_json` does not count in values that it skips.
pub fn check_nesting(json: &str) -> Result<(), String> {
    let (mut depth, mut in_string, mut is_escaped) = (0_usize, false, false);
    let is_shallow =
        memchr::memchr2_iter(b'[', b'{', json.as_bytes()).nth(limits::NESTING).is_none();
    for byte in json.bytes().take_while(|_| !is_shallow) {
        match byte {
            _ if std::mem::take(&mut is_escaped) => {}
            b'\\' => is_escaped = true,
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string && depth == limits::NESTING => {
                return Err(limits::nested_too_deeply());
            }
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Ok(())
}

struct Collector<'a>(Entries<'a>);

impl<'a> Collector<'a> {
    fn push<E: Error>(&mut self, key: Cow<'a, str>, value: &'a RawValue) -> Result<(), E> {
        self.0.push((key, value.get()));
        if self.0.len() > limits::FIELDS {
            Err(E::custom(limits::too_many_fields()))
        } else {
            Ok(())
        }
    }
}

impl<'a> Visitor<'a> for Collector<'a> {
    type Value = Entries<'a>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object or a list")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Entries<'a>, A::Error> {
        while let Some((key, value)) = map.next_entry::<&RawValue, _>()? {
            self.push(content(key.get()), value)?;
        }
        Ok(self.0)
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut list: A) -> Result<Entries<'a>, A::Error> {
        while let Some(item) = list.next_element()? {
            self.push("".into(), item)?;
        }
        Ok(self.0)
    }
}
