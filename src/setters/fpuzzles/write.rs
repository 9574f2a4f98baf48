//! A puzzle as a link to f-puzzles.

use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::keys::{DIRECTIONS, KEYS, Shape};
use crate::model::{Grid, Place, Places, Puzzle, RegionKind, Rule, Rules, Variant};
use crate::setters::setting::{diagonal, usual_box, windows};

const SITE: &str = "https://www.f-puzzles.com/?load=";
const MAX_SIZE: usize = 16;

/// The link, unless the puzzle has something that f-puzzles cannot state.
pub fn link(
    puzzle: &Puzzle,
    title: Option<&str>,
    solution: Option<&Grid>,
) -> Result<String, String> {
    let (rules, size) = (puzzle.rules(), puzzle.rules().size());
    if size > MAX_SIZE {
        return Err(format!("f-puzzles has no board larger than {MAX_SIZE}x{MAX_SIZE}"));
    }
    let mut document = Document(Map::new());
    document.0.insert("size".into(), size.into());
    document.0.extend(title.map(|title| ("title".into(), title.into())));
    document.0.insert("grid".into(), grid(puzzle)?);
    document.add_regions(rules)?;
    rules.spec().rules.iter().try_for_each(|rule| document.add_rule(rule, size))?;
    document.0.extend(solution.map(|grid| ("solution".into(), grid.digits().into())));
    let packed = lz_str::compress_to_base64(Value::Object(document.0).to_string().as_str());
    Ok(format!("{SITE}{packed}"))
}

fn grid(puzzle: &Puzzle) -> Result<Value, String> {
    let (rules, size) = (puzzle.rules(), puzzle.rules().size());
    let mut squares = Vec::new();
    for cell in rules.cells() {
        let mut square = match puzzle.allowed(cell).iter().map(|digit| digit.get()).collect_vec() {
            digits if digits.is_empty() => {
                return Err("f-puzzles has no cell that allows no digit".into());
            }
            digits if digits.len() == 1 => json!({ "value": digits[0], "given": true }),
            digits if digits.len() < size => json!({ "givenPencilMarks": digits }),
            _ => json!({}),
        };
        let mut regions = rules.regions_of(cell).iter().map(|&region| &rules.regions()[region]);
        let piece =
            regions.find(|region| matches!(region.kind(), RegionKind::Box | RegionKind::Piece));
        let piece = piece.map(|region| region.number() - 1);
        if piece != usual_box(size, cell.index()) {
            square["region"] = json!(piece);
        }
        squares.push(square);
    }
    Ok(squares.chunks(size).collect())
}

fn names(places: &[Place]) -> Vec<String> {
    places.iter().map(|place| place.to_string().to_uppercase()).collect()
}

fn no_key(rule: impl std::fmt::Display) -> String {
    format!("f-puzzles has no way to state the {rule}")
}

struct Document(Map<String, Value>);

impl Document {
    fn switch_on(&mut self, key: &str) {
        self.0.insert(key.into(), true.into());
    }

    fn push(&mut self, key: &str, entry: Value) {
        let list = self.0.entry(key).or_insert(json!([]));
        list.as_array_mut().into_iter().for_each(|list| list.push(entry.clone()));
    }

    fn add_regions(&mut self, rules: &Rules) -> Result<(), String> {
        let (spec, size) = (rules.spec(), rules.size());
        let has_dots = spec.rules.iter().any(|rule| matches!(rule.name(), "difference" | "ratio"));
        let listed =
            spec.regions.iter().map(|names| names.iter().flat_map(|name| name.parse()).collect());
        let mut regions: Vec<Vec<Place>> = listed.collect();
        for &variant in &spec.variants {
            match variant {
                Variant::Latin => {}
                Variant::X => {
                    regions.extend([true, false].map(|is_rising| diagonal(size, is_rising)))
                }
                Variant::Windoku => regions.extend(windows(size)),
                Variant::AntiKnight => self.switch_on("antiknight"),
                Variant::AntiKing => self.switch_on("antiking"),
                // Its disjoint groups are those of the usual boxes.
                Variant::Disjoint
                    if rules.box_shape() == crate::model::BoxShape::squarest(size) =>
                {
                    self.switch_on("disjointgroups")
                }
                // There, a dot lifts the rule.
                Variant::NonConsecutive if !has_dots => self.switch_on("nonconsecutive"),
                _ => return Err(no_key(format_args!("variant {variant} beside these rules"))),
            }
        }
        for region in regions {
            match [true, false]
                .map(|is_rising| diagonal(size, is_rising).iter().eq(region.iter().sorted()))
            {
                [true, _] => self.switch_on("diagonal+"),
                [_, true] => self.switch_on("diagonal-"),
                _ => self.push("extraregion", json!({ "cells": names(&region) })),
            }
        }
        Ok(())
    }

    fn add_rule(&mut self, rule: &Rule, size: usize) -> Result<(), String> {
        let fields = json!(rule);
        let known = match (rule.name(), KEYS.iter().find(|known| known.rule == rule.name())) {
            (name @ ("negative-difference" | "negative-ratio" | "negative-xv"), _) => {
                match name.trim_start_matches("negative-") {
                    "difference" => self.switch_on("nonconsecutive"),
                    kind => self.push("negative", kind.into()),
                }
                return Ok(());
            }
            (name, Some(known)) if name != "modular" || fields["modulus"] == 3 => known,
            _ => return Err(no_key(rule)),
        };
        let listed = |field: &str| Places::deserialize(&fields[field]).unwrap_or_default().0;
        let (mut places, mut entry) = (rule.places(), json!({}));
        if let Some(value) = known.value.and_then(|field| fields[field].as_i64()) {
            // There, a cage of 0 has no sum.
            if value == 0 && known.rule == "cage" {
                return Err(no_key(rule));
            }
            entry["value"] = value.to_string().into();
        }
        match known.key {
            "xv" => entry["value"] = known.rule.to_uppercase().into(),
            "quadruple" => entry["values"] = fields["digits"].clone(),
            "clone" => entry["cloneCells"] = names(&listed("copy")).into(),
            "arrow" => {
                let (bulb, shaft) = (listed("bulb"), listed("cells"));
                let distance = |at: &&Place| {
                    at.row.abs_diff(shaft[0].row) + at.column.abs_diff(shaft[0].column)
                };
                places =
                    bulb.iter().min_by_key(distance).into_iter().chain(&shaft).copied().collect();
                entry["cells"] = names(&bulb).into();
            }
            "littlekillersum" => {
                let direction = DIRECTIONS
                    .iter()
                    .find(|(_, ours)| fields["direction"] == *ours)
                    .map_or("", |pair| pair.0);
                let step = |at: usize, back: char| {
                    if direction.contains(back) { at.wrapping_sub(1) } else { at + 1 }
                };
                let next = |at: &Place| {
                    Some(Place::new(step(at.row, 'U'), step(at.column, 'L')))
                        .filter(|at| at.cell(size).is_some())
                };
                entry["cells"] =
                    names(&std::iter::successors(next(&places[0]), next).collect_vec()).into();
                entry["direction"] = direction.into();
            }
            _ => {}
        }
        match known.shape {
            Shape::Cells if known.key == "clone" => entry["cells"] = names(&listed("cells")).into(),
            Shape::Cells => entry["cells"] = names(&places).into(),
            Shape::Lines => entry["lines"] = json!([names(&places)]),
            Shape::Outside => entry["cell"] = names(&places)[0].clone().into(),
            Shape::Cell => {
                names(&places)
                    .iter()
                    .for_each(|cell| self.push(known.key, json!({ "cell": cell })));
                return Ok(());
            }
        }
        // Without the userscript, f-puzzles shows only this copy.
        let copy = known.colour.map(|colour| json!({ "lines": entry["lines"], "outlineC": colour, "width": 0.3, "fromConstraint": known.key }));
        self.push(known.key, entry);
        copy.into_iter().for_each(|copy| self.push("line", copy));
        Ok(())
    }
}
