//! SumoCue's killers: `3x3:k:`, or `3x3:d:k:` with diagonals, and then a number for each cell,
//! which is 256 times the sum of its cage plus the number of that cage.

use itertools::Itertools;
use serde_json::json;

use super::setting::{Setting, groups};

pub fn claims(text: &str) -> bool {
    ["3x3:k:", "3x3::k:", "3x3:d:k:"].iter().any(|start| text.starts_with(start))
}

pub fn read(text: &str) -> Result<Setting, String> {
    let text: String = text.split_whitespace().collect();
    let (flags, cells) = text
        .split_once("k:")
        .filter(|_| claims(&text))
        .ok_or("a SumoCue killer starts with 3x3:k:")?;
    let number =
        |text: &str| text.parse().map_err(|_| format!("the killer has {text:?} for a number"));
    let cells: Vec<usize> = cells.split_terminator(':').map(number).try_collect()?;
    if cells.len() != 81 {
        return Err(format!("the killer has {} cells, not 81", cells.len()));
    }
    if !text.ends_with(':') && cells[80] < 256 {
        return Err("the killer's last number has no sum, so it may be cut off".into());
    }
    let mut setting = Setting::new(9)?;
    setting.set_diagonals(flags.contains('d'), flags.contains('d'));
    for cage in groups(&cells.iter().map(|cell| Some(cell % 256)).collect_vec()) {
        let Ok(sum) = cage.iter().map(|&cell| cells[cell] / 256).all_equal_value() else {
            return Err(format!(
                "the cells of the cage at {} differ in its sum",
                setting.place(cage[0])
            ));
        };
        setting.add(json!({ "rule": "cage", "cells": setting.places(cage), "sum": (sum > 0).then_some(sum) }))?;
    }
    Ok(setting)
}
