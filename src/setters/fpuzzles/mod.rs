//! The JSON of f-puzzles, and the links that carry it packed with lz-string.

mod keys;
mod write;

use itertools::Itertools;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

pub use write::link;

use super::prose::is_stock;
use super::setting::{
    Setting, check_unread, is_skipped, parsed, unpacked, unsupported, usual_box, windows,
};
use crate::model::{Place, Rule, Variant};
use keys::{DIRECTIONS, KEYS, Key, Shape};

/// Keys of a puzzle or of a cell that say nothing about the solutions.
const HARMLESS: &str = "author id source successMessage highlightConflicts disabledlogic \
    truecandidatesoptions centerPencilMarks cornerPencilMarks candidates highlight";
/// The fields of an entry under a key of rules.
const FIELDS: &str =
    "cell cells cloneCells lines value values direction outlineC fontC baseC width";
/// Keys of drawings, which is how setters show rules that have no key.
const DRAWINGS: &str = "line circle rectangle text cage c cArray";
const NOT_GIVEN: &str = "no value is marked as \"given\"; mark the clues, or take all values for \
    the player's with --skip-fields value";

#[derive(Deserialize)]
struct Document {
    size: Option<usize>,
    grid: Vec<Vec<Map<String, Value>>>,
    title: Option<String>,
    ruleset: Option<String>,
    solution: Option<Vec<Value>>,
    #[serde(flatten)]
    keys: Map<String, Value>,
}

/// Whether the JSON under `grid` has objects for cells.
pub fn is_grid(json: &str) -> bool {
    json.bytes().filter(|byte| !byte.is_ascii_whitespace()).take(3).eq(*b"[[{")
}

/// The packed part of a link. It starts with `N4` because JSON starts with `{"`.
fn packed(text: &str) -> Option<&str> {
    let after = |mark: &str| Some(&text[text.find(mark)? + mark.trim_end_matches("N4").len()..]);
    let is_bare = text.starts_with("N4I") && text.len() > 32 && !text.contains('.');
    ["?load=", "load=N4", "fpuzzlesN4", "fpuzN4"]
        .into_iter()
        .find_map(after)
        .or(is_bare.then_some(text))
}

pub fn claims(text: &str) -> bool {
    #[derive(Deserialize)]
    struct Start<'a>(#[serde(borrow)] std::collections::HashMap<String, &'a RawValue>);
    match text.starts_with('{') {
        true => serde_json::from_str(text)
            .is_ok_and(|Start(keys)| keys.get("grid").is_some_and(|grid| is_grid(grid.get()))),
        false => text.contains(['N', '=']) && packed(text).is_some(),
    }
}

pub fn read(text: &str, skipped: &[String]) -> Result<Setting, String> {
    let document: Document = match text.starts_with('{') {
        true => parsed(text, "f-puzzles")?,
        false => parsed(&unpacked(packed(text).unwrap_or(text))?, "f-puzzles")?,
    };
    let size = document.size.unwrap_or(document.grid.len());
    let mut setting = Setting::new(size)?;
    if document.grid.len() != size || document.grid.iter().any(|row| row.len() != size) {
        return Err(format!("the grid does not have {size} rows of {size} cells"));
    }
    let is_in = |list: &str, key: &str| list.split(' ').any(|known| known == key);
    let unknown = |key: &str| {
        Err(format!("{}; --skip-fields {key} passes over it", unsupported(&format!("{key:?}"))))
    };
    let is_read = |(key, value): &(&String, &Value)| {
        is_set(value) && !is_in(HARMLESS, key) && !is_skipped(key, skipped)
    };
    let has_givens = document.grid.iter().flatten().any(|square| square.contains_key("given"));
    // A link that the program made of a puzzle with rules may well have no givens.
    let may_have_none = !text.starts_with('{') && document.keys.iter().any(|key| is_read(&key));
    let (mut drawings, mut pieces) = (Vec::new(), Vec::new());
    for (cell, square) in document.grid.iter().flatten().enumerate() {
        let place = setting.place(cell);
        pieces.push(match square.get("region") {
            Some(region) => region.as_u64().map(|region| region as usize),
            // A board of prime size starts with its rows as regions.
            None => usual_box(size, cell).or(Some(cell / size)),
        });
        // A value that is not given is the player's. Other programs have only values, and no size.
        let is_given = square.get("given").map_or(document.size.is_none() && !has_givens, is_set);
        for (key, value) in square.iter().filter(is_read) {
            match (key.as_str(), value) {
                ("value", digit) if is_given => setting.allow(place, [digit])?,
                ("value", _) if !has_givens && !may_have_none => return Err(NOT_GIVEN.into()),
                ("givenPencilMarks", Value::Array(digits))
                    if !(is_given && square.get("value").is_some_and(is_set)) =>
                {
                    setting.allow(place, digits)?
                }
                ("parity", Value::String(parity)) => {
                    setting.add(json!({ "rule": parity.to_lowercase(), "cells": [place] }))?
                }
                ("value" | "given" | "region" | "givenPencilMarks", _) => {}
                (_, colour)
                    if key == "c"
                        && colour
                            .as_str()
                            .is_some_and(|colour| colour.eq_ignore_ascii_case("#ffffff")) => {}
                _ if is_in(DRAWINGS, key) => drawings.push(value),
                _ => return unknown(key),
            }
        }
    }
    setting.set_pieces(&pieces);
    let keys = document.keys.iter().filter(is_read).collect_vec();
    let has = |name: &str| keys.iter().any(|(key, _)| *key == name);
    setting.set_diagonals(has("diagonal+"), has("diagonal-"));
    for &(key, value) in &keys {
        let entries = || value.as_array().ok_or_else(|| format!("{key:?} is not a list"));
        match key.as_str() {
            "diagonal+" | "diagonal-" => {}
            "antiknight" => setting.rules.variants.push(Variant::AntiKnight),
            "antiking" => setting.rules.variants.push(Variant::AntiKing),
            "disjointgroups" => setting.set_disjoint(),
            "nonconsecutive" if has("difference") || has("ratio") => {
                setting.add(json!({ "rule": "negative-difference" }))?
            }
            "nonconsecutive" => setting.rules.variants.push(Variant::NonConsecutive),
            "negative" => entries()?.iter().try_for_each(|kind| match kind.as_str() {
                Some(kind @ ("ratio" | "xv")) => {
                    setting.add(json!({ "rule": format!("negative-{kind}") }))
                }
                _ => Err(unsupported(&format!("\"negative\" of {kind}"))),
            })?,
            "extraregion" => add_regions(&mut setting, entries()?)?,
            _ if is_in(DRAWINGS, key) => drawings.extend(entries()?),
            _ => {
                let Some(known) = KEYS.iter().find(|known| known.key == key) else {
                    return unknown(key);
                };
                entries()?.iter().try_for_each(|entry| add(&mut setting, known, entry))?;
            }
        }
    }
    let has_drawings = !drawings.iter().all(|drawing| is_copy(drawing, &setting.rules.rules));
    check_unread(!is_stock(&document.ruleset.unwrap_or_default()), has_drawings, skipped)?;
    let solution = document.solution.iter().flatten().map(Value::to_string).collect();
    Ok(Setting { title: document.title, solution, ..setting })
}

fn is_set(value: &Value) -> bool {
    !(value.is_null() || *value == false || *value == 0 || *value == "" || *value == json!([]))
}

/// Whether a drawing is one that the userscript makes of a rule, and that rule is there.
fn is_copy(drawing: &Value, rules: &[Rule]) -> bool {
    let first = drawing["lines"][0].get(0).or(drawing["cells"].get(0));
    let place = first.and_then(|name| name.as_str()?.parse::<Place>().ok());
    (is_set(&drawing["fromConstraint"]) || is_set(&drawing["isNewConstraint"]))
        && place.is_some_and(|place| rules.iter().any(|rule| rule.places().contains(&place)))
}

fn add_regions(setting: &mut Setting, entries: &[Value]) -> Result<(), String> {
    let places = |entry: &Value| {
        Vec::<Place>::deserialize(&entry["cells"])
            .map_err(|cause| format!("in an extraregion, {cause}"))
    };
    let mut regions: Vec<_> = entries.iter().map(places).try_collect()?;
    let is_among = |region: &Vec<Place>, others: &[Vec<Place>]| {
        others.iter().any(|other| other.iter().sorted().eq(region.iter().sorted()))
    };
    if setting.size() == 9 && windows(9).iter().all(|window| is_among(window, &regions)) {
        regions.retain(|region| !is_among(region, &windows(9)));
        setting.rules.variants.push(Variant::Windoku);
    }
    regions.into_iter().for_each(|region| setting.add_region(region));
    Ok(())
}

/// Whether the cells that a little killer lists, if any, lie where it points.
fn follows_direction(entry: &Value) -> bool {
    let place = |name: &Value| {
        let numbers = name.as_str()?.split(char::is_alphabetic).flat_map(str::parse::<i32>);
        numbers.map(i64::from).collect_tuple::<(_, _)>()
    };
    let step = |ahead| {
        if entry["direction"].as_str().is_some_and(|it| it.contains(ahead)) { 1 } else { -1 }
    };
    let Some((row, column)) = place(&entry["cell"]) else { return true };
    let mut cells = entry["cells"].as_array().into_iter().flatten().filter_map(place);
    cells.all(|(r, c)| (r - row) * step('D') == (c - column) * step('R'))
}

/// Adds the rules of one entry under a key.
fn add(setting: &mut Setting, known: &Key, entry: &Value) -> Result<(), String> {
    let stated = entry["value"]
        .as_str()
        .map_or_else(|| entry["value"].to_string(), |text| text.trim().into());
    let stated = Some(stated).filter(|text| !matches!(&**text, "" | "null"));
    let is_known = |field: &&String| {
        FIELDS.split(' ').any(|known| known == *field)
            && (*field != "value" || known.key != "quadruple")
    };
    if let Some(field) =
        entry.as_object().into_iter().flat_map(Map::keys).find(|field| !is_known(field))
    {
        return Err(format!("a {} has {field:?}, which f-puzzles does not give it", known.key));
    }
    let mut rule = json!({ "rule": known.rule });
    if let Some(field) = known.value {
        let number = |text: &String| {
            text.parse().map_err(|_| format!("a {} has {text:?} for a number", known.key))
        };
        let value: Option<i64> = stated.as_ref().map(number).transpose()?.or(known.default);
        rule[field] = json!(value.filter(|&value| value != 0 || known.rule != "cage"));
    }
    match (known.key, stated.as_deref()) {
        (_, None) if known.shape == Shape::Outside || known.key == "xv" => return Ok(()),
        ("xv", Some(letter @ ("X" | "V" | "x" | "v"))) => {
            rule["rule"] = letter.to_lowercase().into()
        }
        ("xv", Some(other)) => return Err(format!("an xv has {other:?} for X or V")),
        ("quadruple", _) if !is_set(&entry["values"]) => return Ok(()),
        ("quadruple", _) => rule["digits"] = entry["values"].clone(),
        ("clone", _) => rule["copy"] = entry["cloneCells"].clone(),
        ("arrow", _) => rule["bulb"] = entry["cells"].clone(),
        ("modularline", _) => rule["modulus"] = 3.into(),
        ("littlekillersum", _) => {
            let direction = DIRECTIONS.iter().find(|(theirs, _)| entry["direction"] == *theirs);
            rule["direction"] = direction.ok_or("a littlekillersum has no direction")?.1.into();
            if !follows_direction(entry) {
                return Err("the cells of a littlekillersum do not follow its direction".into());
            }
        }
        _ => {}
    }
    match known.shape {
        Shape::Cell => rule["cells"] = json!([entry["cell"]]),
        Shape::Cells => rule["cells"] = entry["cells"].clone(),
        Shape::Outside => rule["outside"] = entry["cell"].clone(),
        Shape::Lines => {
            let lines =
                entry.get("lines").ok_or_else(|| format!("a {} has no \"lines\"", known.key))?;
            let lines = Vec::<Vec<Place>>::deserialize(lines)
                .map_err(|cause| format!("in the lines of a {}, {cause}", known.key))?;
            // A line of one cell says nothing, and that of an arrow starts in its bulb.
            return lines.iter().filter(|line| line.len() > 1).try_for_each(|line| {
                let bulb = Vec::<Place>::deserialize(&entry["cells"]).unwrap_or_default();
                if known.key == "arrow" && !bulb.contains(&line[0]) {
                    return Err(format!("the arrow from {} does not start in its bulb", line[0]));
                }
                rule["cells"] = json!(line[usize::from(known.key == "arrow")..]);
                setting.add(rule.clone())
            });
        }
    }
    setting.add(rule)
}
