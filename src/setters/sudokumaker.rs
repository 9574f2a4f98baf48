//! The links of SudokuMaker: JSON packed with lz-string, in which each constraint has a numbered type.
//!
//! Cells are numbered row by row. So are the corners between them, the places of the board with its
//! margin, and edges: for each row those on the left of its cells, and then those under them.

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};

use super::prose::is_stock;
use super::setting::{Setting, check_unread, parsed, unpacked, unsupported};
use crate::model::{Place, Places, Variant};

#[derive(Deserialize)]
struct Document {
    puzzle: Puzzle,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Puzzle {
    name: Option<String>,
    /// The rules in prose.
    comment: String,
    /// On a `custom` board not even rows and columns are regions by themselves.
    r#type: String,
    width: Option<usize>,
    min_digit: Option<usize>,
    max_digit: Option<usize>,
    cells: Vec<Square>,
    constraints: Vec<Constraint>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Square {
    /// A clue if it is given, and else a digit of the solution.
    value: Option<u8>,
    given: bool,
    colors: u64,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Constraint {
    r#type: u32,
    name: Option<String>,
    disabled: bool,
    regions: Vec<i64>,
    cells: Vec<usize>,
    #[serde(alias = "thermometers")]
    /// Lists of cells, or in a drawing of points.
    lines: Vec<Value>,
    #[serde(alias = "cages", alias = "bulbsWithArrows")]
    clues: Vec<Clue>,
    slow: bool,
    min_difference: Option<i64>,
    single_region_totals: bool,
    /// Sets of digits, with a bit for each from 0 on.
    groups: Vec<Value>,
    /// The values that unmarked edges must not have.
    negative: Vec<i64>,
    #[serde(alias = "overrideNegativeRatios", alias = "overrideNegativeDifferences")]
    lifts_other_colour: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Clue {
    /// A number, except in drawings.
    value: Value,
    #[serde(alias = "bulbCells")]
    cells: Vec<usize>,
    #[serde(alias = "edge", alias = "corner", alias = "outerCell")]
    place: usize,
    digits: Vec<u8>,
    diagonal: i64,
    arrows: Vec<Vec<usize>>,
}

const REGIONS: u32 = 1;
const DIFFERENCE: u32 = 200;
const RATIO: u32 = 201;
const ROWS_AND_COLUMNS: u32 = 2003;

fn packed(text: &str) -> Option<&str> {
    Some(text.split_once("?puzzle=").filter(|(_, packed)| packed.starts_with("N4"))?.1)
}

pub fn claims(text: &str) -> bool {
    packed(text).is_some()
}

pub fn read(text: &str, skipped: &[String]) -> Result<Setting, String> {
    let json = unpacked(packed(text).ok_or("this is no link of SudokuMaker")?)?;
    let Document { puzzle } = parsed(&json, "SudokuMaker")?;
    let constraints = puzzle.constraints.iter().filter(|it| !it.disabled).collect_vec();
    let of = |kind: u32| constraints.iter().filter(move |it| it.r#type == kind);
    let (size, is_custom) = (puzzle.cells.len().isqrt(), puzzle.r#type == "custom");
    let top = puzzle.max_digit.unwrap_or(if is_custom { 9 } else { size });
    let is_square = size * size == puzzle.cells.len() && puzzle.width.unwrap_or(size) == size;
    let has_lines = !is_custom || of(ROWS_AND_COLUMNS).next().is_some();
    if !is_square || !has_lines || (puzzle.min_digit.unwrap_or(1), top) != (1, size) {
        return Err(unsupported("of a board whose rows and columns are not the digits from 1 on"));
    }
    let mut setting = Setting::new(size)?;
    for (cell, square) in puzzle.cells.iter().enumerate().filter(|(_, square)| square.given) {
        square.value.map(|digit| setting.allow(setting.place(cell), [digit])).transpose()?;
    }
    let regions =
        of(REGIONS).at_most_one().map_err(|_| unsupported("of several sets of regions"))?;
    let regions = regions.map_or(&[][..], |it| &it.regions).iter().take(size * size);
    setting.set_pieces(&regions.map(|&region| region.try_into().ok()).collect_vec());
    setting.set_diagonals(of(11).next().is_some(), of(10).next().is_some());
    for constraint in &constraints {
        match constraint.r#type {
            // Givens, what is done above, drawings, and fog, which only hides cells from a player.
            0 | REGIONS | 10 | 11 | ROWS_AND_COLUMNS | 2000..=2002 | 4000 | 4001 => {}
            12 => setting.rules.variants.push(Variant::AntiKing),
            13 => setting.rules.variants.push(Variant::AntiKnight),
            14 => setting.set_disjoint(),
            15 => setting.rules.variants.push(Variant::NonConsecutive),
            305 => setting.add_region(places(size, &constraint.cells).0),
            _ => rules(constraint, size)?.into_iter().try_for_each(|rule| setting.add(rule))?,
        }
        negative(constraint, &constraints)?
            .map(|rule| setting.add(json!({ "rule": rule })))
            .transpose()?;
    }
    let has_drawings = constraints.iter().any(|it| (2000..=2002).contains(&it.r#type));
    let has_colours = puzzle.cells.iter().any(|square| square.colors != 0);
    check_unread(!is_stock(&puzzle.comment), has_drawings || has_colours, skipped)?;
    let digits = puzzle.cells.iter().map(|square| Some(square.value?.to_string()));
    let solution = digits.collect::<Option<_>>().unwrap_or_default();
    Ok(Setting { title: puzzle.name.filter(|name| !name.is_empty()), solution, ..setting })
}

fn places(size: usize, cells: &[usize]) -> Places {
    cells.iter().map(|cell| Place::new(cell / size + 1, cell % size + 1)).collect()
}

/// The rules of a constraint, as a rules file has them.
fn rules(constraint: &Constraint, size: usize) -> Result<Vec<Value>, String> {
    let Constraint { cells, lines, clues, .. } = constraint;
    let lines: Vec<Vec<usize>> = lines
        .iter()
        .map(Vec::deserialize)
        .try_collect()
        .map_err(|cause| format!("in a line of SudokuMaker, {cause}"))?;
    let on = |rule: &str, cells: &[usize]| json!({ "rule": rule, "cells": places(size, cells) });
    let with = |mut rule: Value, field: &str, value: Value| {
        rule[field] = value;
        rule
    };
    let marked = |rule| cells.iter().map(|&cell| on(rule, &[cell])).collect();
    let drawn =
        |rule| lines.iter().filter(|line| line.len() > 1).map(|line| on(rule, line)).collect_vec();
    let edge = |rule: &str, clue: &Clue| {
        let (line, column) = (clue.place / size, clue.place % size);
        let cell = line / 2 * size + column;
        on(
            rule,
            &if line % 2 == 0 {
                [cell.wrapping_sub(1), cell]
            } else {
                [cell, cell.saturating_add(size)]
            },
        )
    };
    let margin = |clue: &Clue| Place::new(clue.place / (size + 2), clue.place % (size + 2));
    let stated = || clues.iter().filter(|clue| !clue.value.is_null());
    let outside = |rule: &'static str, field: &'static str| {
        stated().map(move |it| json!({ "rule": rule, "outside": margin(it), field: it.value }))
    };
    let dots = |rule, usual: i64| {
        let value =
            |clue: &Clue| if clue.value.is_null() { usual.into() } else { clue.value.clone() };
        clues.iter().map(|clue| with(edge(rule, clue), "value", value(clue))).collect()
    };
    Ok(match constraint.r#type {
        100 => marked("even"),
        101 => marked("odd"),
        102 => marked("maximum"),
        103 => marked("minimum"),
        600 => marked("row-indexer"),
        601 => marked("column-indexer"),
        DIFFERENCE => dots("difference", 1),
        RATIO => dots("ratio", 2),
        202 if clues.iter().all(|clue| clue.value == 5 || clue.value == 10) => {
            clues.iter().map(|clue| edge(if clue.value == 5 { "v" } else { "x" }, clue)).collect()
        }
        300 => drawn(if constraint.slow { "slow-thermometer" } else { "thermometer" }),
        301 => {
            let sum = |cage: &Clue| if cage.value == 0 { Value::Null } else { cage.value.clone() };
            clues.iter().map(|cage| with(on("cage", &cage.cells), "sum", sum(cage))).collect()
        }
        303 => {
            let quadruple = |clue: &Clue| {
                let (row, column) = (clue.place / (size + 1), clue.place % (size + 1));
                let cells = [(0, 0), (0, 1), (1, 0), (1, 1)]
                    .map(|(down, right)| Place::new(row + down, column + right));
                json!({ "rule": "quadruple", "cells": cells, "digits": clue.digits })
            };
            clues.iter().filter(|clue| !clue.digits.is_empty()).map(quadruple).collect()
        }
        400 => drawn("renban"),
        401 => drawn("whisper")
            .into_iter()
            .map(|it| with(it, "difference", json!(constraint.min_difference)))
            .collect(),
        402 => drawn("palindrome"),
        403 => drawn("between"),
        404 if !constraint.single_region_totals => drawn("region-sum"),
        406 if size == 9 && json!(constraint.groups) == json!([14, 112, 896]) => drawn("entropic"),
        406 if size == 9 && json!(constraint.groups) == json!([146, 292, 584]) => {
            drawn("modular").into_iter().map(|line| with(line, "modulus", 3.into())).collect()
        }
        408 => {
            let shafts =
                clues.iter().flat_map(|bulb| bulb.arrows.iter().map(move |line| (bulb, line)));
            // Each line starts in its bulb.
            let arrow = |(bulb, line): (&Clue, &Vec<usize>)| {
                with(on("arrow", &line[1..]), "bulb", json!(places(size, &bulb.cells)))
            };
            shafts.filter(|(_, line)| line.len() > 1).map(arrow).collect()
        }
        409 => drawn("double-arrow"),
        500 => {
            let direction = |clue: &Clue| {
                let Place { row, column } = margin(clue);
                let is_down = row == 0 || (row <= size && (column == 0) == (clue.diagonal < 0));
                let across = if is_down == (clue.diagonal < 0) { "right" } else { "left" };
                format!("{}-{across}", if is_down { "down" } else { "up" })
            };
            outside("little-killer", "sum")
                .zip(stated())
                .map(|(rule, clue)| with(rule, "direction", direction(clue).into()))
                .collect()
        }
        501 => outside("sandwich", "sum").collect(),
        502 => outside("x-sum", "sum").collect(),
        503 => outside("skyscraper", "count").collect(),
        504 => outside("numbered-room", "digit").collect(),
        _ => return Err(unknown(constraint)),
    })
}

/// Our rule for what a constraint says of unmarked edges. Ours are lifted by a dot of either colour.
fn negative(constraint: &Constraint, all: &[&Constraint]) -> Result<Option<&'static str>, String> {
    let banned = constraint.negative.iter().copied().sorted().collect_vec();
    let dotted = |kind| all.iter().filter(move |it| it.r#type == kind && !it.clues.is_empty());
    let is_lifted_by =
        |kind| dotted(kind).all(|it| it.lifts_other_colour && constraint.lifts_other_colour);
    let are_halves =
        dotted(RATIO).flat_map(|it| &it.clues).all(|it| it.value == 2 || it.value.is_null());
    Ok(Some(match (constraint.r#type, &banned[..]) {
        (_, []) => return Ok(None),
        (DIFFERENCE, [1]) if is_lifted_by(RATIO) => "negative-difference",
        (RATIO, [2]) if is_lifted_by(DIFFERENCE) && are_halves => "negative-ratio",
        (202, [5, 10]) => "negative-xv",
        _ => return Err(unsupported(&format!("that no unmarked edge has the values {banned:?}"))),
    }))
}

fn unknown(Constraint { r#type: kind, name, .. }: &Constraint) -> String {
    let usual = match kind {
        16 => "global entropy",
        302 => "clone",
        304 => "look-and-say",
        405 => "sequence",
        406 => "line of digit groups",
        407 => "lockout",
        1000 => "custom constraint",
        _ => "",
    };
    unsupported(&format!("{:?} (type {kind} of SudokuMaker)", name.as_deref().unwrap_or(usual)))
}
