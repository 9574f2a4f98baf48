//! The items of ISS that lie on cells, as named rules.

use itertools::Itertools;
use serde_json::{Value, json};

use super::packed;
use crate::model::{Place, Places, Variant};
use crate::setters::setting::{Setting, unsupported};

/// The items that are a list of cells, perhaps after a number: their names, our rule, and the
/// field that the number is.
const LINES: &[(&str, &str, Option<&str>)] = &[
    ("Thermo", "thermometer", None),
    ("Renban", "renban", None),
    ("Palindrome", "palindrome", None),
    ("Zipper", "zipper", None),
    ("Entropic", "entropic", None),
    ("RegionSumLine", "region-sum", None),
    ("Between", "between", None),
    ("DoubleArrow", "double-arrow", None),
    ("Whisper", "whisper", Some("difference")),
    ("Lockout", "lockout", Some("difference")),
    ("Modular", "modular", Some("modulus")),
    ("Lunchbox", "lunchbox", Some("sum")),
    ("SameValues", "same-values", Some("groups")),
    ("SumLine", "sum-line", Some("sum")),
];

/// The clues at both ends of a row or column: their names, our rule, and the field that each is.
const OUTSIDE: &[(&str, &str, &str)] = &[
    ("XSum", "x-sum", "sum"),
    ("Skyscraper", "skyscraper", "count"),
    ("NumberedRoom", "numbered-room", "digit"),
];

/// An item that is being read, for the messages about its arguments.
#[derive(Clone, Copy)]
struct Item<'a>(&'a str);

impl Item<'_> {
    fn number(self, text: &str) -> Result<i64, String> {
        text.parse().map_err(|_| format!("{} has {text:?} for a number", self.0))
    }

    fn numbers<'a>(self, texts: impl IntoIterator<Item = &'a str>) -> Result<Vec<i64>, String> {
        texts.into_iter().map(|text| self.number(text)).collect()
    }

    fn cell(self, text: &str) -> Result<Place, String> {
        let index =
            |symbol: u8| char::from(symbol).to_digit(17).filter(|&n| n > 0).map(|n| n as usize);
        let place = match *text.to_ascii_uppercase().as_bytes() {
            [b'R', row, b'C', column] => index(row).zip(index(column)),
            _ => None,
        };
        let place = place.map(|(row, column)| Place::new(row, column));
        place.ok_or_else(|| format!("{} has {text:?} for a cell", self.0))
    }

    fn cells(self, texts: &[&str]) -> Result<Places, String> {
        texts.iter().map(|text| self.cell(text)).collect()
    }

    /// The places in the margin before and after a line such as `R3`.
    fn ends(self, line: &str, size: usize) -> Result<[Place; 2], String> {
        let place = |row, column| self.cell(&format!("R{row}C{column}"));
        match line.split_at_checked(1) {
            Some(("R" | "r", row)) => {
                place(row, "1").map(|at| [0, size + 1].map(|end| Place::new(at.row, end)))
            }
            Some(("C" | "c", column)) => {
                place("1", column).map(|at| [0, size + 1].map(|end| Place::new(end, at.column)))
            }
            _ => Err(format!("{} has {line:?} for a row or column", self.0)),
        }
    }

    /// The lines of a custom rule, each of which an empty argument or a `_name` starts.
    fn lines(self, texts: &[&str]) -> Result<Vec<Places>, String> {
        let lines = texts.split(|text| text.is_empty() || text.starts_with('_'));
        lines.filter(|line| !line.is_empty()).map(|line| self.cells(line)).collect()
    }
}

/// Adds the item of this name.
pub fn add(setting: &mut Setting, name: &str, arguments: &[&str]) -> Result<(), String> {
    let item = Item(if name.is_empty() { "a given" } else { name });
    match name {
        "" | "Given" => arguments.iter().filter(|given| !given.is_empty()).try_for_each(|given| {
            let (cell, digits) =
                given.split_once('_').ok_or(format!("the given {given:?} has no digit"))?;
            setting.allow(item.cell(cell)?, digits.split('_'))
        }),
        "AllDifferent" => {
            item.cells(arguments).map(|cells| setting.add_region(cells.0.into_iter().unique()))
        }
        _ => rules(item, arguments, setting.size())?
            .into_iter()
            .try_for_each(|rule| setting.add(rule)),
    }
}

/// The rules that an item stands for, as a rules file has them.
fn rules(item: Item, arguments: &[&str], size: usize) -> Result<Vec<Value>, String> {
    let name = item.0;
    if let Some(&(_, rule, field)) = LINES.iter().find(|line| line.0 == name) {
        return Ok(vec![line(item, rule, field, arguments)?]);
    }
    if let (Some(&(_, rule, field)), [line, clues @ ..]) =
        (OUTSIDE.iter().find(|clue| clue.0 == name), arguments)
    {
        if clues.len() > 2 {
            return Err(format!("{name} has more clues than its line has ends"));
        }
        let clues =
            item.ends(line, size)?.into_iter().zip(clues).filter(|(_, clue)| !clue.is_empty());
        return clues
            .map(|(outside, clue)| {
                Ok(json!({ "rule": rule, "outside": outside, field: item.number(clue)? }))
            })
            .collect();
    }
    let on_edges = |rule: Value| edges(item, arguments, rule);
    let rule = match (name, arguments) {
        ("WhiteDot", _) => return on_edges(json!({ "rule": "difference", "value": 1 })),
        ("BlackDot", _) => return on_edges(json!({ "rule": "ratio", "value": 2 })),
        ("X", _) => return on_edges(json!({ "rule": "x" })),
        ("V", _) => return on_edges(json!({ "rule": "v" })),
        ("GreaterThan", _) => return on_edges(json!({ "rule": "greater-than" })),
        ("StrictKropki", []) => {
            return Ok(vec![
                json!({ "rule": "negative-difference" }),
                json!({ "rule": "negative-ratio" }),
            ]);
        }
        ("StrictXV", []) => json!({ "rule": "negative-xv" }),
        ("Cage", [sum, cells @ ..]) => {
            let sum = Some(item.number(sum)?).filter(|&sum| sum != 0);
            let cells = item.cells(cells)?;
            let distinct: Places = cells.iter().copied().unique().collect();
            // A cell that is named twice counts twice in the sum.
            if distinct.len() < cells.len() {
                let total = sum.map(|sum| json!({ "rule": "sum", "cells": cells, "sum": sum }));
                return Ok([json!({ "rule": "cage", "cells": distinct })]
                    .into_iter()
                    .chain(total)
                    .collect());
            }
            json!({ "rule": "cage", "cells": cells, "sum": sum })
        }
        ("Sum", [sum, cells @ ..]) => {
            let (sum, factors) = sum.split_once("_=_").unwrap_or((sum, ""));
            let factors = item.numbers(factors.split_terminator('_'))?;
            json!({ "rule": "sum", "cells": item.cells(cells)?, "sum": item.number(sum)?, "coefficients": factors })
        }
        ("EqualSum", _) => {
            let parts: Vec<Places> =
                arguments.split(|text| *text == "-").map(|part| item.cells(part)).try_collect()?;
            let equal = |(one, other): (&Places, &Places)| {
                let (cells, factors): (Vec<Place>, Vec<_>) =
                    one.iter().map(|&at| (at, 1)).chain(other.iter().map(|&at| (at, -1))).unzip();
                json!({ "rule": "sum", "cells": cells, "sum": 0, "coefficients": factors })
            };
            return Ok(parts.iter().tuple_windows().map(equal).collect());
        }
        ("Arrow", [bulb, cells @ ..]) => {
            json!({ "rule": "arrow", "bulb": item.cells(&[bulb])?, "cells": item.cells(cells)? })
        }
        ("PillArrow", [count @ ("2" | "3"), cells @ ..]) if cells.len() > 2 => {
            let (bulb, cells) = cells.split_at(item.number(count)? as usize);
            let bulb: Places = item.cells(bulb)?.0.into_iter().sorted().collect();
            json!({ "rule": "arrow", "bulb": bulb, "cells": item.cells(cells)? })
        }
        ("Quad", [corner, digits @ ..]) => {
            let Place { row, column } = item.cell(corner)?;
            let cells = [(0, 0), (0, 1), (1, 0), (1, 1)]
                .map(|(down, right)| Place::new(row + down, column + right));
            json!({ "rule": "quadruple", "cells": cells, "digits": item.numbers(digits.iter().copied())? })
        }
        ("ContainAtLeast", [digits, cells @ ..]) => {
            json!({ "rule": "required", "cells": item.cells(cells)?, "digits": item.numbers(digits.split('_'))? })
        }
        ("Sandwich", [sum, line]) => {
            json!({ "rule": "sandwich", "outside": item.ends(line, size)?[0], "sum": item.number(sum)? })
        }
        ("LittleKiller", [sum, cell]) => little_killer(item.number(sum)?, item.cell(cell)?, size)?,
        ("Indexing", ["R", cells @ ..]) => {
            json!({ "rule": "row-indexer", "cells": item.cells(cells)? })
        }
        ("Indexing", ["C", cells @ ..]) => {
            json!({ "rule": "column-indexer", "cells": item.cells(cells)? })
        }
        ("Pair" | "PairX" | "Binary" | "BinaryX", [key, lines @ ..]) => {
            let pairs = packed::pairs(key, name.starts_with("Binary"), size)?;
            let table = |cells| json!({ "rule": "table", "cells": cells, "pairs": pairs, "all_pairs": name.ends_with('X') });
            return Ok(item
                .lines(lines)?
                .into_iter()
                .filter(|cells| cells.len() > 1)
                .map(table)
                .collect());
        }
        ("NFA", [blob, lines @ ..]) => {
            let packed::Nfa { start, accept, transitions } = packed::nfa(blob, size)?;
            let on = |cells| json!({ "rule": "automaton", "cells": cells, "start": start, "accept": accept, "transitions": transitions });
            return Ok(item.lines(lines)?.into_iter().map(on).collect());
        }
        (
            "Cage" | "Sum" | "Arrow" | "PillArrow" | "Quad" | "Sandwich" | "LittleKiller"
            | "Indexing" | "Diagonal",
            _,
        ) => {
            return Err(format!("{name} cannot have the arguments {:?}", arguments.join("~")));
        }
        _ => {
            let hint = match name {
                _ if name.starts_with(char::is_lowercase) => {
                    " (ISS starts its names with a capital)"
                }
                _ if Variant::known_as(&name.to_lowercase()).is_some() => " with arguments",
                _ => "",
            };
            return Err(unsupported(&format!("{name:?}{hint}")));
        }
    };
    Ok(vec![rule])
}

fn line(
    item: Item,
    name: &str,
    field: Option<&str>,
    mut arguments: &[&str],
) -> Result<Value, String> {
    let mut rule = json!({ "rule": name });
    match (field, arguments) {
        // Whatever the size, a whisper's difference is 5 unless it is stated.
        (Some(field), [first, ..]) if name == "whisper" && item.cell(first).is_ok() => {
            rule[field] = 5.into()
        }
        (Some(field), [number, cells @ ..]) => {
            (rule[field], arguments) = (item.number(number)?.into(), cells)
        }
        _ => {}
    }
    if let ("sum-line", [cells @ .., "LOOP"]) = (name, arguments) {
        (rule["closed"], arguments) = (true.into(), cells);
    }
    rule["cells"] = json!(item.cells(arguments)?);
    Ok(rule)
}

/// A rule for each two of the cells that share an edge, with the earlier first.
fn edges(item: Item, cells: &[&str], rule: Value) -> Result<Vec<Value>, String> {
    let touch = |[a, b]: &[Place; 2]| a.row.abs_diff(b.row) + a.column.abs_diff(b.column) == 1;
    let on = |cells: [Place; 2]| {
        let mut rule = rule.clone();
        rule["cells"] = json!(cells);
        rule
    };
    let cells = item.cells(cells)?.0.into_iter().unique().collect_vec();
    let rules = cells.into_iter().array_combinations().filter(touch).map(on).collect_vec();
    if rules.is_empty() {
        Err(format!("{} has no two cells that share an edge", item.0))
    } else {
        Ok(rules)
    }
}

/// No direction is written: each side of the board has its own, turning clockwise.
fn little_killer(sum: i64, Place { row, column }: Place, size: usize) -> Result<Value, String> {
    let (outside, direction) = match (row, column) {
        (_, 1) if row < size => (Place::new(row - 1, 0), "down-right"),
        (1, _) => (Place::new(0, column + 1), "down-left"),
        _ if column == size && row < size => (Place::new(row + 1, size + 1), "up-left"),
        _ if row == size && (2..size).contains(&column) => {
            (Place::new(size + 1, column - 1), "up-right")
        }
        _ => return Err(format!("no LittleKiller starts in r{row}c{column}")),
    };
    Ok(json!({ "rule": "little-killer", "outside": outside, "direction": direction, "sum": sum }))
}
