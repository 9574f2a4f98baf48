//! One puzzle as a list of its clues: facts such as `initial(1,2,9).`, or DIMACS units such as
//! `129 0`. Both give the row, the column and the digit.

use itertools::Itertools;

use super::comment::{heed, is_comment};
use crate::format::cells::board::{Board, is_number};
use crate::format::draft::sink::{Draft, Sink};
use crate::format::error::{ReadError, quoted};
use crate::format::source::Source;
use crate::model::Rules;

pub const FORMULA: &str = "this is a DIMACS formula, not a puzzle; clues alone are read as units \
                           of row, column and digit, such as \"129 0\"";

/// The name and the numbers of a fact, without its dot.
pub fn fact(text: &str) -> Option<(&str, [usize; 3])> {
    let (name, numbers) = text.trim().strip_suffix(')')?.split_once('(')?;
    let numbers = numbers.split(',').map(|number| number.trim().parse().ok());
    let is_name = name.starts_with(char::is_lowercase) && !name.contains([' ', '=']);
    Some((name, numbers.collect::<Option<Vec<_>>>()?.try_into().ok()?)).filter(|_| is_name)
}

pub fn unit(text: &str) -> Option<[usize; 3]> {
    let [number, "0"] = text.split_whitespace().collect_array()? else { return None };
    let digits = number.bytes().map(|digit| usize::from(digit - b'0'));
    (is_number(number) && !number.contains('0')).then(|| digits.collect_array())?
}

/// Reads the whole input.
pub fn read(source: &mut Source, is_dimacs: bool, sink: &mut Sink) -> Result<(), ReadError> {
    let (first_line, mut clues, mut declared, mut predicate) =
        (source.line, Vec::new(), None, None);
    while let Some(end) = source.line_end(0)? {
        let (line, text) = (source.line, source.window()[..end].trim());
        if is_comment(text) {
            heed(line, text, sink);
        } else if !is_dimacs {
            let facts = text.split('%').next().unwrap_or_default().split_terminator('.');
            for text in facts.filter(|text| !text.trim().is_empty()) {
                let is_like_first =
                    |(name, _): &(&str, _)| predicate.get_or_insert(name.to_string()) == name;
                let cause =
                    || format!("{} is no clue like the first, and may be a rule", quoted(text));
                clues.push(
                    fact(text).filter(is_like_first).ok_or_else(|| ReadError::at(line, cause()))?.1,
                );
            }
        } else if text.starts_with("p ") {
            declared = text.split_whitespace().nth(3).and_then(|count| count.parse().ok());
        } else if !text.is_empty() && !text.starts_with('c') {
            clues.push(unit(text).ok_or_else(|| ReadError::of_all(FORMULA))?);
        }
        source.pass(end + 1);
    }
    let miscounted = declared.filter(|&count: &usize| count != clues.len());
    let miscounted =
        miscounted.map(|count| format!("there are {} units, not {count}", clues.len()));
    let board = miscounted.map_or_else(|| board(&clues, sink.size()), Err);
    sink.offer(first_line, board.map(|board| Draft::new(first_line, board)));
    Ok(())
}

fn board(clues: &[[usize; 3]], fixed: Option<usize>) -> Result<Board, String> {
    let places = clues.iter().flat_map(|clue| [clue[0], clue[1]]);
    let first = usize::from(!places.clone().contains(&0));
    let reach = places.max().map_or(0, |last| (last - first).saturating_add(1));
    let top = clues.iter().map(|clue| clue[2]).max().unwrap_or(0);
    let size = fixed.or([4, 6, 9, 12, 16, 25]
        .into_iter()
        .find(|&size| size == reach && top <= size && top + 1 >= size));
    let size = size.ok_or("the clues leave the size open; say it with --size")?;
    if reach.max(top) > size || size > Rules::MAX_SIZE {
        return Err(format!("a clue is off the {size}x{size} board"));
    }
    let mut cells = vec![".".to_owned(); size * size];
    for &[row, column, digit] in clues.iter().unique().filter(|clue| clue[2] > 0) {
        if std::mem::replace(&mut cells[(row - first) * size + column - first], digit.to_string())
            != "."
        {
            return Err(format!(
                "row {row}, column {column} has two clues, so these are not row, column and digit"
            ));
        }
    }
    Ok(Board::of_cells(cells.iter().map(String::as_str), true).with_side(size))
}
