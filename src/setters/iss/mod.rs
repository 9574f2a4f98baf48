//! The text of Interactive Sudoku Solver (sigh), and the links that carry it.
//!
//! It is a list of items such as `.Cage~12~R1C1~R1C2`, each a name with its arguments. White space
//! means nothing, and a line that starts with `#` is a comment.

mod items;
mod packed;

use itertools::Itertools;

use super::killers;
use super::setting::{Setting, groups, unescaped, unsupported, usual_box, windows};
use crate::model::Variant;

/// A cell's row and column are one symbol each.
const MAX_SIZE: usize = 16;

/// The text in a link.
fn linked(text: &str) -> Option<&str> {
    let (site, query) = text.split_once("?q=").or_else(|| text.split_once("&q="))?;
    let is_ours = query.starts_with('.') || site.contains("Interactive-Sudoku-Solver");
    (is_ours && !site.contains(char::is_whitespace)).then(|| query.split(['&', '#']).next())?
}

pub fn claims(text: &str) -> bool {
    let Some(items) = text.strip_prefix('.') else { return linked(text).is_some() };
    // No row of a board has a tilde, or a word with a capital and small letters.
    let name = items.split(['~', '.', '\n']).next().unwrap_or_default().trim_end();
    let is_word = name.len() > 4 && matches!(name.as_bytes(), [b'A'..=b'Z', b'a'..=b'z', ..]);
    // Items such as `Or` have no arguments, so those of the next one count.
    let is_bare = |item: &&str| matches!(item.as_bytes(), [b'A'..=b'Z', b'a'..=b'z', rest @ ..] if rest.iter().all(u8::is_ascii_alphabetic));
    let mut fields = items.split('.').find(|item| !is_bare(item)).unwrap_or_default().split('~');
    let has_arguments =
        fields.next().is_some_and(|name| name.trim().chars().all(char::is_alphabetic))
            && fields.next().is_some_and(|first| first.contains(char::is_alphanumeric));
    name.bytes().all(|byte| byte.is_ascii_alphabetic()) && (is_word || has_arguments)
}

pub fn read(text: &str) -> Result<Setting, String> {
    let text = linked(text).map_or(text.into(), |query| unescaped(&query.replace('+', " ")));
    let lines = text.lines().map(str::trim).filter(|line| !line.starts_with('#'));
    let sections = lines.collect_vec();
    let sections = sections
        .split(|line| line.is_empty())
        .map(|lines| lines.concat().split_whitespace().collect::<String>());
    let (listed, others): (Vec<_>, Vec<_>) = sections
        .filter(|text| !text.is_empty())
        .partition(|text| text.starts_with('.') && !is_board(text));
    let items = listed.iter().flat_map(|text| text.split('.')).filter(|item| !item.is_empty());
    let items = items.map(|item| item.split('~').collect_vec()).collect_vec();
    let named = |name: &'static str| items.iter().filter(move |item| item[0] == name);

    let size = size(&named("Shape").unique().collect_vec())?;
    let mut setting = match others.iter().find(|text| killers::claims(text)) {
        Some(killer) if size == 9 => killers::read(killer)?,
        _ => Setting::new(size)?,
    };
    if others.iter().filter(|text| is_board(text)).count() > 1 {
        return Err("the text of ISS is one puzzle, and this has several boards".into());
    }
    for text in &others {
        if is_board(text) && size == 9 {
            let clues = text.chars().enumerate().filter(|(_, symbol)| !".0".contains(*symbol));
            clues
                .into_iter()
                .try_for_each(|(cell, digit)| setting.allow(setting.place(cell), [digit]))?;
        } else if size != 9 || others.iter().find(|text| killers::claims(text)) != Some(text) {
            return Err(format!(
                "{:?} is no part of a puzzle of ISS",
                text.chars().take(40).collect::<String>()
            ));
        }
    }
    let has_boxes = named("NoBoxes").next().is_none() && usual_box(size, 0).is_some();
    let mut jigsaws =
        named("Jigsaw").map(|item| labels(size, item)).collect::<Result<Vec<_>, _>>()?;
    if !has_boxes {
        setting.set_pieces(&jigsaws.pop().unwrap_or_default());
    }
    // Beside boxes, a jigsaw's pieces are just more regions.
    for cells in jigsaws.iter().flat_map(|labels| groups(labels)) {
        setting.add_region(setting.places(cells).0);
    }
    let has_diagonal = |slope| named("Diagonal").any(|item| item[1..] == [slope]);
    setting.set_diagonals(has_diagonal("1"), has_diagonal("-1"));
    // Givens come last, since they may lie in cells that only an unknown rule brings in.
    for item in items.iter().sorted_by_key(|item| item[0].is_empty()) {
        match (item[0], &item[1..]) {
            ("Shape" | "NoBoxes" | "Jigsaw", _) | ("Diagonal", ["1" | "-1"]) => {}
            ("RegionSize", [cells]) if cells.parse() == Ok(size) => {}
            ("AntiKnight", []) => setting.rules.variants.push(Variant::AntiKnight),
            ("AntiKing", []) => setting.rules.variants.push(Variant::AntiKing),
            ("AntiConsecutive", []) => setting.rules.variants.push(Variant::NonConsecutive),
            ("DisjointSets", []) => setting.set_disjoint(),
            ("Windoku", []) if size == 9 => setting.rules.variants.push(Variant::Windoku),
            ("Windoku", []) => {
                windows(size).into_iter().for_each(|window| setting.add_region(window))
            }
            (name, arguments) => items::add(&mut setting, name, arguments)?,
        }
    }
    // Each kind together, as other programs have them.
    setting.rules.rules.sort();
    Ok(setting)
}

/// Whether a section is the 81 cells of a classic puzzle.
fn is_board(text: &str) -> bool {
    text.len() == 81 && text.bytes().all(|symbol| symbol == b'.' || symbol.is_ascii_digit())
}

fn size(shapes: &[&Vec<&str>]) -> Result<usize, String> {
    let [shape] = shapes else {
        return if shapes.is_empty() {
            Ok(9)
        } else {
            Err("the text has several shapes, but is one puzzle".into())
        };
    };
    let sides = shape
        .get(1)
        .and_then(|sides| sides.split_once('x'))
        .filter(|(rows, columns)| rows == columns);
    let is_usual = |size: &usize| {
        let is_digits = |digits: &&str| {
            digits.is_empty() || digits.trim_start_matches("1-").parse() == Ok(*size)
        };
        *size <= MAX_SIZE && shape[2..].iter().all(is_digits)
    };
    let size = sides.and_then(|(side, _)| side.parse().ok()).filter(is_usual);
    size.ok_or_else(|| {
        unsupported(&format!(
            "{:?} (only a square with as many digits as rows is)",
            shape.join("~")
        ))
    })
}

/// Each cell's piece, from a symbol for each.
fn labels(size: usize, item: &[&str]) -> Result<Vec<Option<usize>>, String> {
    let layout = item.last().copied().unwrap_or_default();
    let labels = layout.chars().map(|symbol| Some(symbol as usize)).collect_vec();
    let counts = labels.iter().counts();
    // Cells that are in no piece yet share one more symbol.
    let is_whole = |label: &Option<usize>| counts[label] == size;
    if labels.len() != size * size || counts.values().filter(|&&count| count != size).count() > 1 {
        return Err(format!(
            "the Jigsaw does not have pieces of {size} cells on a {size}x{size} board"
        ));
    }
    Ok(labels.iter().map(|label| label.filter(|_| is_whole(label))).collect())
}
