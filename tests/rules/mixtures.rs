//! Seeded random rules, with their grids by brute force.

use std::sync::LazyLock;

use cluesat::model::{Grid, Puzzle, Rule, Rules};
use itertools::Itertools;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};
use strum::VariantNames;

use crate::direct::{At, Board, classic_grids};

/// At 6×6 the rules fix these cells, which leaves few enough grids to test one by one.
const START: [u8; 13] = [2, 5, 1, 6, 3, 4, 6, 3, 4, 1, 5, 2, 3];
static GRIDS: LazyLock<[Vec<Vec<u8>>; 2]> =
    LazyLock::new(|| [classic_grids(4, &[]), classic_grids(6, &START)]);

pub struct Mixture {
    pub rules: Rules,
    /// In ascending order.
    pub grids: Vec<Vec<u8>>,
}

impl Mixture {
    /// The kind of rule with this number, and up to `more` others. Most have a grid.
    pub fn new(size: usize, number: usize, more: usize) -> Self {
        let rng = &mut ChaCha8Rng::seed_from_u64((number * 10 + size) as u64);
        let digits = GRIDS[size / 6].choose(rng).unwrap();
        let planted = &Board { size: size as i64, digits };
        let mut kinds = vec![Rule::VARIANTS[number % Rule::VARIANTS.len()]];
        kinds.extend((0..rng.random_range(0..=more)).map(|_| Rule::VARIANTS.choose(rng).unwrap()));
        let mut stated = Vec::new();
        for kind in kinds {
            stated.extend(marks_for(kind, planted));
            let tries = (0..300).map(|_| random_rule(kind, planted, rng));
            let fitting = tries.find_or_last(|rule| planted.keeps(rule, &stated));
            stated.extend(fitting);
        }
        Self::of(size, stated)
    }

    pub fn of(size: usize, mut stated: Vec<Value>) -> Self {
        let keeps = |digits: &&Vec<u8>| {
            stated.iter().all(|rule| Board { size: size as i64, digits }.keeps(rule, &stated))
        };
        let grids = GRIDS[size / 6].iter().filter(keeps).cloned().collect();
        for (at, digit) in (0..).zip(START).filter(|_| size == 6) {
            let cells = names(&[(at / 6 + 1, at % 6 + 1)]);
            stated.push(json!({"rule": "allowed", "cells": cells, "digits": [digit]}));
        }
        let rules = serde_json::from_value(json!({"size": size, "rules": stated})).unwrap();
        Self { rules, grids }
    }

    pub fn empty(&self) -> Puzzle {
        Puzzle::empty(&self.rules)
    }

    pub fn grid(&self, digits: &[u8]) -> Grid {
        Grid::new(&self.rules, digits).unwrap()
    }

    pub fn classic_grids(&self) -> &'static [Vec<u8>] {
        &GRIDS[self.rules.size() / 6]
    }

    /// The minimal puzzles of a grid with up to `most` clues, in ascending order.
    pub fn minimal_puzzles(&self, grid: &[u8], most: usize) -> Vec<Vec<u8>> {
        let differ = |other: &Vec<u8>| {
            (0..grid.len()).filter(|&at| other[at] != grid[at]).map(|at| 1 << at).sum::<u64>()
        };
        let others = self.grids.iter().map(differ).filter(|&cells| cells != 0);
        let others = others.sorted_by_key(|cells| cells.count_ones()).collect_vec();
        let is_unique = |clues: u64| others.iter().all(|cells| cells & clues != 0);
        let (mut open, mut found) = (vec![0_u64], Vec::new());
        while let Some(clues) = open.pop() {
            let mut cells = (0..grid.len()).filter(|at| clues >> at & 1 == 1);
            if !is_unique(clues) {
                let later = (64 - clues.leading_zeros()) as usize..grid.len();
                open.extend(
                    later
                        .filter(|_| (clues.count_ones() as usize) < most)
                        .map(|at| clues | 1 << at),
                );
            } else if cells.all(|at| !is_unique(clues & !(1 << at))) {
                found.push((0..grid.len()).map(|at| grid[at] * (clues >> at & 1) as u8).collect());
            }
        }
        found.into_iter().sorted().collect()
    }
}

fn names(cells: &[At]) -> String {
    cells.iter().map(|(row, column)| format!("r{row}c{column}")).join(" ")
}

/// The marks without which the planted grid would break a negative rule.
fn marks_for(kind: &str, planted: &Board) -> Vec<Value> {
    let edges = planted.cells().flat_map(|a| planted.beside(a).into_iter().map(move |b| [a, b]));
    let mark = |cells: [At; 2]| {
        let [a, b] = cells.map(|at| planted.at(at));
        let name = match kind {
            "negative-difference" | "negative-ratio" if b == a + 1 => "difference",
            "negative-ratio" if b == 2 * a => "ratio",
            "negative-xv" if a < b && a + b == 5 => "v",
            "negative-xv" if a < b && a + b == 10 => "x",
            _ => return None,
        };
        Some(json!({"rule": name, "cells": names(&cells)}))
    };
    edges.filter_map(mark).collect()
}

/// A walk by king's moves that meets no cell twice.
fn walk(board: &Board, length: usize, rng: &mut ChaCha8Rng) -> Vec<At> {
    let mut cells = vec![board.cells().choose(rng).unwrap()];
    while cells.len() < length {
        let (row, column) = cells[cells.len() - 1];
        let free = board.cells().filter(|at| !cells.contains(at));
        let distance = |at: &At| (at.0 - row).abs().max((at.1 - column).abs());
        cells.push(*free.min_set_by_key(distance).choose(rng).unwrap());
    }
    cells
}

fn random_rule(kind: &str, board: &Board, rng: &mut ChaCha8Rng) -> Value {
    let n = board.size;
    let length = match kind {
        "difference" | "ratio" | "x" | "v" | "greater-than" => 2,
        "odd" | "even" | "minimum" | "maximum" | "allowed" => rng.random_range(1..=2),
        "double-arrow" | "between" | "lockout" => rng.random_range(3..=5),
        "same-values" => 6,
        "region-sum" => n as usize + 1,
        _ => rng.random_range(2..=5),
    };
    let mut cells = walk(board, length, rng);
    if ["whisper", "between", "automaton", "sum", "zipper"].contains(&kind)
        && rng.random_ratio(1, 4)
    {
        cells.insert(2, cells[0]);
    }
    let digits = |rng: &mut ChaCha8Rng, most: usize| {
        (0..rng.random_range(1..=most)).map(|_| rng.random_range(1..=n)).collect_vec()
    };
    let (sum, small, line) =
        (rng.random_range(0..4 * n), rng.random_range(1..=3), rng.random_range(1..=n));
    let outside =
        names(&[*[(line, 0), (line, n + 1), (0, line), (n + 1, line)].choose(rng).unwrap()]);
    let mut rule = match kind {
        "cage" | "whisper" | "lockout" | "modular" | "difference" | "ratio"
            if rng.random_ratio(1, 4) =>
        {
            json!({})
        }
        "cage" | "lunchbox" => json!({"sum": sum}),
        "quadruple" | "required" | "allowed" => json!({"digits": digits(rng, 3)}),
        "clone" => json!({"copy": names(&walk(board, length, rng))}),
        "same-values" => json!({"groups": ([2, 3, 6].choose(rng))}),
        "difference" | "ratio" => json!({"value": small}),
        "arrow" => json!({"bulb": names(&walk(board, rng.random_range(1..=2), rng))}),
        "whisper" | "lockout" => json!({"difference": small}),
        "modular" => json!({"modulus": small + 1}),
        "sum-line" => json!({"sum": sum / 2, "closed": rng.random::<bool>()}),
        "little-killer" => {
            let corner = (rng.random_range(0..n), 0);
            let ways = [
                (corner, "down-right"),
                ((0, corner.0 + 2), "down-left"),
                ((n + 1, corner.0), "up-right"),
                ((corner.0 + 2, n + 1), "up-left"),
            ];
            let (outside, direction) = ways.choose(rng).unwrap();
            json!({"outside": names(&[*outside]), "direction": direction, "sum": sum})
        }
        "sandwich" | "x-sum" => json!({"outside": outside, "sum": sum}),
        "skyscraper" => json!({"outside": outside, "count": rng.random_range(1..=n)}),
        "numbered-room" => json!({"outside": outside, "digit": rng.random_range(1..=n)}),
        "sum" => {
            let factors = cells.iter().map(|_| rng.random_range(-3..=3)).collect_vec();
            json!({"sum": sum - n, "coefficients": factors})
        }
        "table" => {
            let pairs = board.cells().filter(|_| rng.random_ratio(2, 3)).collect_vec();
            json!({"pairs": pairs, "all_pairs": rng.random::<bool>()})
        }
        "automaton" => {
            let edges = (0..3).cartesian_product(0..3).map(|(a, b)| json!([a, digits(rng, 3), b]));
            json!({"start": [0, small], "accept": [small % 3], "transitions": edges.collect_vec()})
        }
        _ => json!({}),
    };
    rule["rule"] = kind.into();
    if rule["outside"].is_null() && !kind.starts_with("negative") {
        rule["cells"] = names(&cells).into();
    }
    rule
}
