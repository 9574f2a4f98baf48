//! Game ids of Solo, from Simon Tatham's Portable Puzzle Collection, such as `2x2:b1a3e3_2d`.
//!
//! After the clues come, with commas between them, a jigsaw's walls, a killer's walls and its sums.

use itertools::Itertools;
use serde_json::json;

use super::setting::{Setting, groups, unescaped};
use crate::model::BoxShape;

/// An id by itself, or the one that ends a link.
fn id_in(text: &str) -> &str {
    let linked = text.split_once("solo.html#").filter(|(site, _)| !site.contains(' '));
    linked.map_or(text, |(_, id)| id).split_whitespace().next().unwrap_or_default()
}

pub fn claims(text: &str) -> bool {
    let id = id_in(text);
    let parts =
        id.starts_with(|c: char| c.is_ascii_digit()).then(|| id.split_once([':', '#', '%']));
    parts.flatten().is_some_and(|(parameters, description)| {
        parameters.len() < 16
            && parameters.contains(['x', 'j', 'X', 'J'])
            && parameters.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && !description.is_empty()
    })
}

pub fn read(text: &str) -> Result<Setting, String> {
    let id = unescaped(id_in(text)).to_ascii_lowercase();
    let Some((parameters, description)) = id.split_once(':') else {
        return Err(match id.contains('#') {
            true => "this is a Solo random seed, which only Solo can turn into a puzzle; copy the game id",
            false => "this is no game id of Solo, such as 2x2:b1a3e3_2d",
        }.into());
    };
    let (first, rest) = leading_number(parameters);
    let (second, flags) = match rest.strip_prefix('x').map(leading_number) {
        Some((Some(second), flags)) => (Some(second), flags),
        _ => (None, rest),
    };
    // The other letters give the difficulty and the symmetry of the clues.
    let is_known = |flag| "xjkrmadtbieu".contains(flag) || char::is_ascii_digit(&flag);
    let Some(height) = first.filter(|_| flags.chars().all(is_known)) else {
        return Err(format!("{parameters:?} are not the parameters of a Solo game"));
    };
    let is_jigsaw = flags.contains('j') || second == Some(1);
    let shape = BoxShape { height, width: second.unwrap_or(if is_jigsaw { 1 } else { height }) };
    let (mut setting, size) = (Setting::new(shape.size())?, shape.size());
    let mut parts = description.split(',');
    let mut part = |what| parts.next().ok_or(format!("the Solo id has no {what} after its clues"));
    for (cell, clue) in numbers(part("clues")?, size)?.into_iter().enumerate() {
        clue.map(|clue| setting.allow(setting.place(cell), [clue])).transpose()?;
    }
    if is_jigsaw {
        setting.set_pieces(&pieces_within(size, part("jigsaw pieces")?)?);
    } else {
        setting.rules.box_shape = Some(shape);
    }
    setting.set_diagonals(flags.contains('x'), flags.contains('x'));
    if flags.contains('k') {
        let (cages, sums) = (pieces_within(size, part("cages")?)?, numbers(part("sums")?, size)?);
        for cage in groups(&cages) {
            let sum = cage.iter().filter_map(|&cell| sums[cell]).exactly_one();
            let sum = sum.map_err(|_| {
                format!("the cage at {} has no sum, or several", setting.place(cage[0]))
            })?;
            setting.add(json!({ "rule": "cage", "cells": setting.places(cage.iter().copied()), "sum": sum }))?;
        }
    }
    match parts.next() {
        Some(rest) => Err(format!("the Solo id cannot go on with {rest:?}")),
        None => Ok(setting),
    }
}

fn leading_number(text: &str) -> (Option<usize>, &str) {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    ((!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX)), rest)
}

/// The number in each cell. A letter is a run of blanks, and `_` parts two numbers.
fn numbers(mut text: &str, size: usize) -> Result<Vec<Option<usize>>, String> {
    let (mut cells, expected) = (Vec::new(), size * size);
    while let Some(symbol) = text.bytes().next() {
        let (number, rest) = leading_number(text);
        match symbol {
            b'a'..=b'z' => cells.extend(std::iter::repeat_n(None, usize::from(symbol - b'a') + 1)),
            b'1'..=b'9' => cells.push(number),
            b'_' => {}
            _ => return Err(format!("the Solo id cannot go on with {text:?}")),
        }
        text = if number.is_some() { rest } else { &text[1..] };
        if cells.len() > expected {
            return Err(format!("the Solo id has more than {expected} cells"));
        }
    }
    match cells.len() {
        count if count < expected => Err(format!("the Solo id has {count} cells, not {expected}")),
        _ => Ok(cells),
    }
}

/// Each cell's piece. The inner edges are taken row by row and then column by column, and each
/// symbol counts those without a wall up to the next wall; `z` is 25 with no wall after them.
fn pieces_within(size: usize, walls: &str) -> Result<Vec<Option<usize>>, String> {
    let edges = 2 * size * (size - 1);
    let mut piece_of = (0..size * size).collect_vec();
    let root = |piece_of: &[usize], mut cell: usize| {
        while piece_of[cell] != cell {
            cell = piece_of[cell];
        }
        cell
    };
    let damaged = || "the pieces or cages of the Solo id are damaged".to_owned();
    let mut edge = 0;
    for symbol in walls.bytes() {
        let open = match symbol {
            b'_' => 0,
            b'a'..=b'z' => usize::from(symbol - b'a' + 1).min(25),
            _ => return Err(damaged()),
        };
        if edge + open > edges {
            return Err(damaged());
        }
        for edge in edge..edge + open {
            let (line, along) = (edge / (size - 1), edge % (size - 1));
            let (cell, step) = if line < size {
                (line * size + along, 1)
            } else {
                (along * size + line - size, size)
            };
            let (one, other) = (root(&piece_of, cell), root(&piece_of, cell + step));
            piece_of[one.max(other)] = one.min(other);
        }
        edge += open + usize::from(symbol != b'z');
    }
    if edge != edges + 1 {
        return Err(damaged());
    }
    Ok((0..size * size).map(|cell| Some(root(&piece_of, cell))).collect())
}
