//! One level of a JSON value, with what it holds left as text.

use std::borrow::Cow;

use serde::de::{Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::format::error::json_cause;
use crate::notation::{FIELDS, NESTING, TOO_DEEP, TOO_WIDE};

/// A key and its value. The items of a list have empty keys.
pub type Entry<'a> = (Cow<'a, str>, &'a str);

/// The entries of an object or a list in order, repeated keys included.
pub fn entries(json: &str) -> Result<Vec<Entry<'_>>, String> {
    let mut parser = serde_json::Deserializer::from_str(json);
    parser.deserialize_any(Collector(Vec::new())).map_err(|error| json_cause(&error))
}

/// What a string holds, nothing for a null, and the text of any other value.
pub fn content(value: &str) -> Cow<'_, str> {
    match value.strip_prefix('"').and_then(|value| value.strip_suffix('"')) {
        Some(inner) if inner.contains('\\') => serde_json::from_str(value).unwrap_or(inner.into()),
        inner => inner.unwrap_or(if value == "null" { "" } else { value }).into(),
    }
}

/// Refuses brackets past the limit, which `serde_json` does not count in values that it skips.
pub fn check_nesting(json: &str) -> Result<(), &'static str> {
    let is_shallow = memchr::memchr2_iter(b'[', b'{', json.as_bytes()).nth(NESTING).is_none();
    let (mut depth, mut in_string, mut is_escaped) = (0_usize, false, false);
    for byte in json.bytes().take_while(|_| !is_shallow) {
        match byte {
            _ if is_escaped || byte == b'\\' => is_escaped = !is_escaped,
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string && depth == NESTING => return Err(TOO_DEEP),
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Ok(())
}

struct Collector<'a>(Vec<Entry<'a>>);

impl<'a> Visitor<'a> for Collector<'a> {
    type Value = Vec<Entry<'a>>;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an object or a list")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self::Value, A::Error> {
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            (self.0.len() < FIELDS).then_some(()).ok_or_else(|| A::Error::custom(TOO_WIDE))?;
            self.0.push((content(key.get()), value.get()));
        }
        Ok(self.0)
    }

    fn visit_seq<A: SeqAccess<'a>>(mut self, mut list: A) -> Result<Self::Value, A::Error> {
        while let Some(item) = list.next_element::<&RawValue>()? {
            (self.0.len() < FIELDS).then_some(()).ok_or_else(|| A::Error::custom(TOO_WIDE))?;
            self.0.push(("".into(), item.get()));
        }
        Ok(self.0)
    }
}
