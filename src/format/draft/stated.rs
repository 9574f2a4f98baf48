//! Rules as inputs state them, in words or in fields. Each is used, or is an error.

use itertools::Itertools;

use super::entries::{check_nesting, content, entries};
use super::keys::{Role, folded, names_a_rule};
use crate::format::ReadOptions;
use crate::format::error::json_cause;
use crate::model::{BoxShape, Rules, RulesSpec, Variant};
use crate::notation::{board_in, is_square, pattern, quoted};
use crate::setters::{self, check_beside, has_rules, is_stock, pieces, unheeded_label};

/// In a list: keys of places, names of cells, boards, or one index.
const LISTED: &str =
    r#"["'](?i:row|col|[rcxy]|cells?|([a-i][1-9]\W{0,3})+|[\d.]{36,})["']|\[\s*\d{1,3}\s*\]"#;
/// Anywhere: the name of a cell, or a list of small numbers.
const CELLS: &str = r"(?i)\b(r\d+c\d+)+\b|[\[(]\s*\d{1,3}\s*,\s*\d{1,3}\s*[\]),]";

/// A field's name, its role, and a string's content or any other value as JSON.
pub type Field<'a> = (&'a str, Role, &'a str);

/// The rules that some fields state, none of which is the puzzle.
pub fn rules_of(fields: &[Field], options: &ReadOptions) -> Result<RulesSpec, String> {
    let is_off = |text| is_among(text, &["", "0", "0.0", "false", "no", "off", "none", "null"]);
    let may_state = |field: &&Field| field.1 <= Role::Other || field.1 >= Role::Options;
    let set = fields.iter().filter(may_state).filter(|field| !is_off(field.2));
    let find = |role| set.clone().find(|field| field.1 == role && field.2 != "true");
    let has_jigsaw = || find(Role::Regions).is_some() || !options.rules.jigsaw.is_empty();
    let side = |role| find(role)?.2.trim().parse().ok();
    let is_puzzle = |it: &str| it.len() > 36 && board_in(it).is_some_and(|it| it.is_sparse());
    let is_listed = |text: &str| text.starts_with('[') && text.split('"').skip(1).any(is_puzzle);
    let mut spec = RulesSpec::default();
    for &(key, role, text) in set.clone() {
        let advice = |cause: String| format!("{cause}; --skip-fields {key} passes over it");
        let unknown =
            || advice(format!("{key:?} may hold a rule that is not supported in this form"));
        let mut stated = RulesSpec::default();
        match role {
            Role::Kind if !text.split([' ', ',', '+', '_']).any(names_a_rule) => continue,
            Role::Rules | Role::Kind => stated = rules_in(text, has_jigsaw()).map_err(advice)?,
            Role::Regions if text == "true" && has_jigsaw() => {}
            Role::Regions => stated = regions_in(text).ok_or_else(unknown)?,
            Role::Box => stated.box_shape = Some(box_in(text).ok_or_else(unknown)?),
            Role::BoxHeight | Role::BoxWidth => {
                let sides = side(Role::BoxHeight).zip(side(Role::BoxWidth));
                let shape = sides.map(|(height, width)| BoxShape { height, width });
                stated.box_shape = match is_among(key, &["height", "width"]) {
                    // These may as well be the sides of the board or of a picture.
                    true => shape.filter(|shape| shape.height != shape.width && shape.size() <= 36),
                    false => Some(shape.ok_or_else(unknown)?),
                };
            }
            Role::Variant(variant) if is_among(text, &["1", "1.0", "true", "yes", "y", "on"]) => {
                stated.variants.push(variant);
            }
            Role::Variant(_) | Role::Unsupported => return Err(unknown()),
            _ if key.is_empty() && unheeded_label(text, &options.rules).is_some() => {
                check_beside(["", text], &options.rules)?
            }
            Role::Other if text == "true" && is_among(key, &["x"]) => return Err(unknown()),
            _ if key == "description" && unheeded_label(text, &options.rules).is_some() => {
                return Err(unknown());
            }
            _ if is_object(text, options) => stated = rules_within(text, role, options)?,
            _ if is_listed(text) => Err(advice(format!("{key:?} lists more puzzles")))?,
            _ if may_hold_rule(text, options) => return Err(unknown()),
            _ => continue,
        }
        spec = spec.merged(&stated)?;
    }
    Ok(spec)
}

fn is_among(text: &str, words: &[&str]) -> bool {
    let text = text.trim_matches(|c: char| !c.is_alphanumeric());
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}

fn is_object(text: &str, options: &ReadOptions) -> bool {
    text.starts_with('{') && entries(text).is_ok() && !has_rules(text, &options.skip_fields)
}

/// The rules in an object. Among options, a switch that is on and not known may be a rule.
fn rules_within(json: &str, outer: Role, options: &ReadOptions) -> Result<RulesSpec, String> {
    check_nesting(json)?;
    let inner = entries(json)?.into_iter().map(|(key, value)| (key, content(value))).collect_vec();
    let role = |key: &str, text: &str| match Role::of(key, None, options) {
        Role::Other if outer == Role::Options && text == "true" => Role::Unsupported,
        // A further puzzle would go unanswered.
        Role::Puzzle if board_in(text).is_some() => Role::Unsupported,
        Role::Board if board_in(text).is_some_and(|it| it.is_sparse()) => Role::Unsupported,
        Role::Other if is_among(key, &["row", "col", "column", "cell"]) => Role::Unsupported,
        role => role,
    };
    let fields = inner.iter().map(|(key, text)| (&**key, role(key, text), &**text));
    rules_of(&fields.collect_vec(), options)
}

/// Whether a field of no known meaning speaks of cells or rules, as no rating, tag or source does.
fn may_hold_rule(text: &str, options: &ReadOptions) -> bool {
    // A board is another view of the puzzle, but a mask or a map is something else.
    let board = board_in(text).filter(|board| is_square(board.cell_count));
    let symbols = board.as_ref().map_or(text, |board| &board.text);
    if board.is_some() || (is_square(text.len()) && text.bytes().all(|b| b.is_ascii_alphabetic())) {
        let is_mask = matches!(symbols.bytes().unique().count(), 2 | 3);
        return is_mask || board.is_some_and(|board| board.is_jigsaw_map());
    }
    let has_names = || text.split('"').any(|word| !word.contains(' ') && names_a_rule(word));
    let is_list = text.starts_with(['[', '{']);
    let may_name = text.contains(char::is_numeric) && text.contains(['c', 'C', '[', '(']);
    (may_name && pattern!(CELLS).is_match(text))
        || (is_list && (pattern!(LISTED).is_match(text) || has_names()))
        || has_rules(text, &options.skip_fields)
}

/// Reads the JSON of a rules file, a list of variants in any punctuation, or the stock sentences.
pub fn rules_in(text: &str, has_jigsaw: bool) -> Result<RulesSpec, String> {
    if text.trim_start().starts_with('{') {
        return serde_json::from_str(text).map_err(|e| format!("in the rules, {}", json_cause(&e)));
    }
    let mut spec = RulesSpec::default();
    for name in text.split([',', '+', ';', ' ', '\t']).filter(|_| !is_stock(text)).map(folded) {
        let is_jigsaw = has_jigsaw && matches!(&*name, "jigsaw" | "irregular");
        let is_size = name.parse().is_ok_and(|shape: BoxShape| shape.height == shape.width);
        match Variant::known_as(&name) {
            Some(variant) => spec.variants.push(variant),
            None if is_jigsaw || is_size || name == "and" || name == "none" || is_stock(&name) => {}
            None => return Err(setters::unsupported(&quoted(text.trim()))),
        }
    }
    Ok(spec)
}

/// Reads `2x3`, or the sides of a square: other programs list the width first as often as not.
fn box_in(text: &str) -> Option<BoxShape> {
    let side = text.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse).all_equal_value();
    text.parse().ok().or(side.ok().map(|side| BoxShape { height: side, width: side }))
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
    (size > 3 && size * size == labels.len()).then(|| pieces(size, &labels))
}
