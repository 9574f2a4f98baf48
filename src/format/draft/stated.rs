//! Rules as inputs state them, in words or in fields. Each is used, or is an error.

use std::collections::HashSet;

use itertools::Itertools;

use super::entries::{check_nesting, content, entries};
use super::keys::{Role, folded, names_a_rule};
use crate::format::cells::board::{is_number, is_square};
use crate::format::cells::field::board_in;
use crate::format::error::{json_cause, quoted};
use crate::format::options::ReadOptions;
use crate::model::{BoxShape, Rules, RulesSpec, Variant};
use crate::setters::{self, is_stock, pieces};

/// A field's name, its role, and a string's content or any other value as JSON.
pub type Field<'a> = (&'a str, Role, &'a str);

/// The rules that some fields state, on top of `spec`. None of the fields is the puzzle.
pub fn rules_of<'a>(
    fields: impl Iterator<Item = Field<'a>> + Clone,
    mut spec: RulesSpec,
    options: &ReadOptions,
) -> Result<RulesSpec, String> {
    let may_state = |role| role <= Role::Other || role >= Role::Options;
    let set = fields.filter(|&(_, role, text)| may_state(role) && !is_unset(text));
    let has_jigsaw = set.clone().any(|(_, role, _)| role == Role::Regions)
        || !(options.rules.jigsaw.is_empty() && spec.jigsaw.is_empty());
    let side = |wanted| set.clone().find(|&(_, role, _)| role == wanted)?.2.trim().parse().ok();
    for (key, role, text) in set.clone() {
        let advice = |cause: String| format!("{cause}; --skip-fields {key} passes over it");
        let unknown = || {
            Err(advice(format!(
                "{} may hold a rule, which is not supported in this form",
                quoted(key)
            )))
        };
        let mut stated = RulesSpec::default();
        match role {
            Role::Rules => stated = rules_in(text, has_jigsaw).map_err(advice)?,
            Role::Kind if text.split([' ', ',', '+', '_']).any(is_rule_name) => {
                stated = rules_in(text, has_jigsaw).map_err(advice)?;
            }
            Role::Regions if text == "true" && set.clone().filter(|f| f.1 == role).count() > 1 => {}
            Role::Regions => stated = regions_in(text).map_or_else(unknown, Ok)?,
            Role::BoxShape => {
                match text.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse).collect_vec()[..]
                {
                    _ if text.parse::<BoxShape>().is_ok() => stated.box_shape = text.parse().ok(),
                    [side] => {
                        stated.box_shape =
                            Some(BoxShape { height: side, width: side }).filter(|_| side < 6)
                    }
                    [height, width] if height == width => {
                        stated.box_shape = Some(BoxShape { height, width })
                    }
                    _ => {
                        return Err(advice(format!(
                            "{} is no box shape such as \"2x3\", 2 high and 3 wide",
                            quoted(text)
                        )));
                    }
                }
            }
            Role::BoxHeight | Role::BoxWidth => {
                let sides = side(Role::BoxHeight).zip(side(Role::BoxWidth));
                let shape = sides.map(|(height, width)| BoxShape { height, width });
                // A bare height and width may as well be those of the board or of a picture.
                let is_bare = matches!(folded(key).as_str(), "height" | "width");
                let is_box = |shape: &BoxShape| shape.height != shape.width && shape.size() <= 36;
                stated.box_shape = shape.filter(|shape| !is_bare || is_box(shape));
                if shape.is_none() && !is_bare {
                    return unknown();
                }
            }
            Role::Variant(variant) if is_set(text) => stated.variants.push(variant),
            Role::Variant(_) | Role::Unsupported => return unknown(),
            _ if text.starts_with('{') && entries(text).is_ok() => {
                stated = rules_within(text, role == Role::Options, options)?;
            }
            _ if may_hold_rule(text, options) => return unknown(),
            _ => continue,
        }
        spec = merge(spec, &stated)?;
    }
    Ok(spec)
}

/// The rules in an object. If it holds switches, one that is on and not known may be a rule.
fn rules_within(
    json: &str,
    has_switches: bool,
    options: &ReadOptions,
) -> Result<RulesSpec, String> {
    check_nesting(json)?;
    let inner = entries(json)?.into_iter().map(|(key, value)| (key, content(value))).collect_vec();
    let role = |key: &str, text: &str| match Role::of(key, options) {
        Role::Other if has_switches && text == "true" => Role::Unsupported,
        Role::Other if matches!(key, "row" | "col" | "column" | "cell") => Role::Unsupported,
        role => role,
    };
    let fields = inner.iter().map(|(key, text)| (&**key, role(key, text), &**text)).collect_vec();
    rules_of(fields.into_iter(), RulesSpec::default(), options)
}

fn is_rule_name(word: &str) -> bool {
    names_a_rule(&folded(word)) || Variant::known_as(&folded(word)).is_some()
}

/// Whether a field of no known meaning speaks of cells or rules, as no rating, tag or source does.
fn may_hold_rule(text: &str, options: &ReadOptions) -> bool {
    let is_pair = |text: &str| {
        text.split_once(['c', 'C']).is_some_and(|(row, column)| {
            is_number(row)
                && !column.is_empty()
                && is_number(column.split(['r', 'R']).next().unwrap_or_default())
        })
    };
    let is_cell = |word: &str| word.strip_prefix(['r', 'R']).is_some_and(is_pair);
    let words = || text.split(|c: char| !c.is_ascii_alphanumeric());
    if text.len() < 3 || text.parse::<f32>().is_ok_and(|_| text.len() < 16) {
        return false;
    }
    if let Some(setting) = setters::read(text, &options.skip_fields) {
        return setting.map_or(text.len() > 100, |setting| {
            !Rules::new(&setting.rules).is_ok_and(|rules| rules.is_default())
        });
    }
    // A board is another view of the puzzle, but a mask or a map is something else.
    let board = board_in(text).filter(|board| board.is_whole() && is_square(board.cell_count));
    let symbols = board.as_ref().map_or(text, |board| &board.text);
    if symbols.len() >= 16
        && is_square(symbols.len())
        && (board.is_some() || !text.contains([' ', '[']))
    {
        return matches!(symbols.bytes().unique().count(), 2 | 3)
            || board.is_some_and(|board| board.is_jigsaw_map());
    }
    let is_list = text.starts_with(['[', '{']);
    let starts_numbers = |rest: &str| {
        let list = rest.split([']', ')', '}']).next().unwrap_or_default();
        (is_list || list.contains(','))
            && list.split(',').all(|n| n.trim().len() < 4 && is_number(n.trim()))
    };
    let is_place = |word: &str| {
        matches!(word, "row" | "col" | "r" | "c" | "cell" | "cells" | "x" | "y")
            || matches!(word.as_bytes(), [b'A'..=b'I' | b'a'..=b'i', b'1'..=b'9'])
            || (word.len() >= 36 && board_in(word).is_some())
    };
    words().any(is_cell)
        || text.split(['[', '(']).skip(1).any(starts_numbers)
        || (is_list
            && text
                .split(['"', '\''])
                .skip(1)
                .step_by(2)
                .any(|word| is_place(word) || (!word.contains(' ') && is_rule_name(word))))
}

/// Reads the JSON of a rules file, a list of variants in any punctuation, or the stock sentences.
pub fn rules_in(text: &str, has_jigsaw: bool) -> Result<RulesSpec, String> {
    if text.trim_start().starts_with('{') {
        let spec = serde_json::from_str(text);
        return spec.map_err(|error| format!("in the rules, {}", json_cause(&error)));
    }
    let mut spec = RulesSpec::default();
    let words = text.split([',', '+', ';', ' ', '\t']).filter(|_| !is_stock(text));
    for name in words.map(folded) {
        let is_jigsaw = has_jigsaw && matches!(name.as_str(), "jigsaw" | "irregular");
        let is_size = name.parse().is_ok_and(|shape: BoxShape| shape.height == shape.width);
        match Variant::known_as(&name) {
            Some(variant) => spec.variants.push(variant),
            None if is_jigsaw || is_size || matches!(&*name, "and" | "none") || is_stock(&name) => {
            }
            None => return Err(setters::unsupported(&quoted(text.trim()))),
        }
    }
    Ok(spec)
}

/// Reads a jigsaw map, flat or in rows, or lists of cell names.
fn regions_in(text: &str) -> Option<RulesSpec> {
    let names = serde_json::from_str::<Vec<Vec<String>>>(text).ok();
    if let Some(regions) = names.filter(|names| names.iter().flatten().all(|name| name.len() > 3)) {
        return Some(RulesSpec { regions, ..RulesSpec::default() });
    }
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let mut labels = words.take(Rules::MAX_SIZE.pow(2) + 1).collect_vec();
    if labels.len() == 1 || labels.iter().all(|word| word.len() == labels.len()) {
        labels = labels.iter().flat_map(|word| word.split_inclusive(|_| true)).collect();
    }
    let size = labels.iter().unique().count();
    (size > 1 && size * size == labels.len()).then(|| pieces(size, &labels))
}

/// Whether a field's value says that its rule is not in use.
pub fn is_unset(text: &str) -> bool {
    let word = text.trim_matches(|c: char| !c.is_alphanumeric());
    ["", "0", "0.0", "false", "no", "off", "none", "null"]
        .iter()
        .any(|no| word.eq_ignore_ascii_case(no))
}

fn is_set(text: &str) -> bool {
    ["1", "1.0", "true", "yes", "y", "on", "x"]
        .iter()
        .any(|yes| text.trim().eq_ignore_ascii_case(yes))
}

/// Both sets of rules at once. Variants and regions add up; the rest has to agree.
pub fn merge(mut spec: RulesSpec, stated: &RulesSpec) -> Result<RulesSpec, String> {
    let clash = |what: &str, stated: &dyn std::fmt::Display, known: &dyn std::fmt::Display| {
        Err(format!("the input states {what} {stated}, but a flag or an earlier line says {known}"))
    };
    if let Some((known, size)) =
        spec.implied_size().zip(stated.implied_size()).filter(|(a, b)| a != b)
    {
        return clash("size", &size, &known);
    }
    if let Some((known, shape)) = spec.box_shape.zip(stated.box_shape).filter(|(a, b)| a != b) {
        return clash("boxes of", &shape, &known);
    }
    if !stated.jigsaw.is_empty() {
        let normal = |jigsaw: &[String]| {
            Rules::new(&RulesSpec { jigsaw: jigsaw.to_vec(), ..RulesSpec::default() })
        };
        if !spec.jigsaw.is_empty() && normal(&spec.jigsaw) != normal(&stated.jigsaw) {
            return clash("one", &"jigsaw", &"another");
        }
        spec.jigsaw.clone_from(&stated.jigsaw);
    }
    spec.version = spec.version.max(stated.version);
    spec.size = spec.size.or(stated.size);
    spec.box_shape = spec.box_shape.or(stated.box_shape);
    spec.variants.extend(&stated.variants);
    spec.regions.extend_from_slice(&stated.regions);
    // A header line repeats the rules of a flag when output is piped to a like command.
    let known: HashSet<_> = spec.rules.iter().cloned().collect();
    spec.rules.extend(stated.rules.iter().filter(|rule| !known.contains(rule)).cloned());
    Ok(spec)
}
