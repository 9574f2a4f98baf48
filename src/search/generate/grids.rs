//! Random grids for any rules.

use itertools::Itertools;
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::GenerateError;
use crate::engine::{Engine, EngineError};
use crate::model::{Budget, Cell, Clue, Digit, Grid, Puzzle, RegionRules, Rules, Stopped};

/// Past this size a solver is slow to fill a nearly empty board.
const LARGEST_SOLVED: usize = 12;
/// How often each cell is, on average, the start of a trade.
const TRADES_PER_CELL: usize = 12;

/// A grid for each generator, which depends on that generator alone.
pub(in crate::search) fn random_grids(
    engine: &mut dyn Engine,
    rules: &Rules,
    rngs: &mut [ChaCha8Rng],
    budget: &Budget,
) -> Result<Vec<Grid>, GenerateError> {
    let Ok(rules) = &rules.regions_only() else {
        let any = engine.solve(&Puzzle::empty(rules))?.ok_or(GenerateError::NoGrid)?;
        return Ok(rngs.iter_mut().map(|rng| narrowed(engine, any.clone(), rng)).try_collect()?);
    };
    let grids = match shifted_rows(rules) {
        Some(grid) => rngs.iter_mut().map(|rng| traded(rules, &grid, rng, budget)).try_collect()?,
        None => completed(engine, rules, rngs)?,
    };
    Ok(grids.iter().zip(rngs).map(|(grid, rng)| relabelled(rules, grid, rng)).collect())
}

/// Adds random givens one at a time, and keeps each that leaves a solution. Constraints may allow
/// few grids, so that several givens at once would seldom have one.
fn narrowed(
    engine: &mut dyn Engine,
    mut grid: Grid,
    rng: &mut ChaCha8Rng,
) -> Result<Grid, EngineError> {
    let rules = grid.rules().clone();
    let mut puzzle = Puzzle::empty(&rules);
    for _ in 0..2 * rules.size() {
        let cell = Cell::new(rng.random_range(0..rules.cell_count()));
        let clue = Clue::Given(cell, Digit::from_index(rng.random_range(0..rules.size())));
        let narrower = crate::search::with(&puzzle, clue);
        if let Some(solution) = engine.solve(&narrower)? {
            (puzzle, grid) = (narrower, solution);
        }
    }
    Ok(grid)
}

/// Solves a few random clues, and fewer each time that they have no solution.
fn completed(
    engine: &mut dyn Engine,
    rules: &RegionRules,
    rngs: &mut [ChaCha8Rng],
) -> Result<Vec<Grid>, GenerateError> {
    let mut grids = vec![None; rngs.len()];
    let mut clues = if rules.is_classic() { 2 * rules.size() } else { rules.size() };
    loop {
        let open = grids.iter().positions(Option::is_none).collect_vec();
        if open.is_empty() {
            return Ok(grids.into_iter().flatten().collect());
        }
        let puzzles = open.iter().map(|&at| scattered(rules, clues, &mut rngs[at])).collect_vec();
        let solutions = engine.solve_batch(&puzzles.iter().collect_vec());
        let solutions: Vec<_> = solutions.into_iter().try_collect::<_, _, EngineError>()?;
        if clues == 0 && solutions.contains(&None) {
            return Err(GenerateError::NoGrid);
        }
        open.into_iter().zip(solutions).for_each(|(at, solution)| grids[at] = solution);
        clues = clues * 3 / 4;
    }
}

/// Up to `clues` random clues that break no rule. With none, the first row is 1 to N, which every
/// grid has under some relabelling.
fn scattered(rules: &RegionRules, clues: usize, rng: &mut ChaCha8Rng) -> Puzzle {
    let mut givens = vec![0; rules.cell_count()];
    if clues == 0 {
        givens.iter_mut().zip(rules.digits()).for_each(|(given, digit)| *given = digit.get());
    }
    for _ in 0..clues {
        let cell = Cell::new(rng.random_range(0..rules.cell_count()));
        let digit = rng.random_range(1..=rules.size() as u8);
        if rules.peers(cell).iter().all(|peer| givens[peer.index()] != digit) {
            givens[cell.index()] = digit;
        }
    }
    Puzzle::from_valid_givens(rules, givens)
}

/// The grid in which each row is the first one shifted, if the board is large and the rules allow it.
fn shifted_rows(rules: &RegionRules) -> Option<Grid> {
    let size = Some(rules.size()).filter(|&size| size > LARGEST_SOLVED)?;
    let (height, width) = rules.box_shape().map_or((1, size), |shape| (shape.height, shape.width));
    let digit = |cell| {
        let (row, column) = rules.position(cell);
        ((row % height * width + row / height + column) % size + 1) as u8
    };
    Grid::new(rules, rules.cells().map(digit).collect_vec()).ok()
}

/// A random walk whose steps trade two digits along a chain, or a cycle of cells between two lines.
fn traded(
    rules: &RegionRules,
    grid: &Grid,
    rng: &mut ChaCha8Rng,
    budget: &Budget,
) -> Result<Grid, Stopped> {
    let size = rules.size();
    let mut digits = grid.digits().to_vec();
    for _ in 0..TRADES_PER_CELL * size {
        budget.check()?;
        let cell = Cell::new(rng.random_range(0..rules.cell_count()));
        trade_digits(rules, &mut digits, cell, rng.random_range(1..=size as u8));
        for _ in 0..size {
            trade_lines(rules, &mut digits, rng);
        }
    }
    Ok(Grid::from_valid(rules, digits))
}

/// Swaps `other` and the digit of `start` in every cell that this forces to change.
fn trade_digits(rules: &RegionRules, digits: &mut [u8], start: Cell, other: u8) {
    let pair = [digits[start.index()], other];
    let mut chain = vec![start];
    let mut done = 0;
    while let Some(&cell) = chain.get(done) {
        for &peer in rules.peers(cell) {
            if pair.contains(&digits[peer.index()]) && !chain.contains(&peer) {
                chain.push(peer);
            }
        }
        done += 1;
    }
    chain.iter().for_each(|cell| digits[cell.index()] ^= pair[0] ^ pair[1]);
}

/// Swaps a cycle of cells between two rows or two columns, unless that breaks a rule.
fn trade_lines(rules: &RegionRules, digits: &mut [u8], rng: &mut ChaCha8Rng) {
    let size = rules.size();
    let (height, width) = rules.box_shape().map_or((size, size), |s| (s.height, s.width));
    let (across, along, band) = if rng.random() { (size, 1, height) } else { (1, size, width) };
    let first = rng.random_range(0..size);
    let second = first / band * band + rng.random_range(0..band);
    let pair = |place: usize| [first, second].map(|line| line * across + place * along);
    let start = rng.random_range(0..size);
    let next = |&place: &usize| {
        let digit = digits[pair(place)[1]];
        (0..size).find(|&next| digits[pair(next)[0]] == digit).filter(|&next| next != start)
    };
    let cycle = std::iter::successors(Some(start), next).map(pair).collect_vec();
    cycle.iter().for_each(|&[a, b]| digits.swap(a, b));
    let clashes = |&cell: &usize| {
        rules.peers(Cell::new(cell)).iter().any(|peer| digits[peer.index()] == digits[cell])
    };
    if !rules.is_classic() && cycle.iter().flatten().any(clashes) {
        cycle.iter().for_each(|&[a, b]| digits.swap(a, b));
    }
}

fn relabelled(rules: &RegionRules, grid: &Grid, rng: &mut ChaCha8Rng) -> Grid {
    let mut labels = (1..=rules.size() as u8).collect_vec();
    labels.shuffle(rng);
    let digits = grid.digits().iter().map(|&digit| labels[usize::from(digit - 1)]);
    Grid::from_valid(rules, digits.collect_vec())
}
