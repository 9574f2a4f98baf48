//! A record made of named fields, as CSV, JSON and XML have them.

use std::borrow::Cow;

use itertools::Itertools;
use serde_json::value::RawValue;

use super::board::{Board, is_board_word, is_number, is_spreadsheet_number, is_square};
use super::error::quoted;
use super::json::board_in_array;
use super::keys::Role;
use super::sink::Draft;
use super::stated::{self, folded, is_unset, is_unsupported, merge, unsupported, variant_named};
use super::text::{Layout, Row, rows_of_cells, tidy};
use super::{Alphabet, ReadOptions, limits};
use crate::model::{BoxShape, RulesSpec};

pub(super) struct Field<'a> {
    pub key: &'a str,
    pub role: Role,
    /// A string's content, or any other value as JSON.
    pub text: Cow<'a, str>,
}

/// The record that some fields make, and the place of its puzzle among them. `None` if no field
/// is meant as a board.
pub(super) fn draft(
    line: u64,
    fields: &[Field],
    outer_rules: &RulesSpec,
    options: &ReadOptions,
) -> Result<Option<(usize, Draft)>, String> {
    let rules = rules(fields, outer_rules, options)?;
    let may_hold_it = |field: &Field| match options.column {
        Some(_) => field.role == Role::Chosen,
        None => field.role <= Role::Other,
    };
    let mut boards = (fields.iter().enumerate())
        .filter(|(_, field)| may_hold_it(field))
        .filter_map(|(index, field)| Some((index, board_in(&field.text)?)))
        .filter(|(index, board)| {
            fields[*index].role < Role::Other
                || board.is_whole()
                || board.flaw.is_some()
                || board.cell_count > 64
        })
        .collect_vec();
    let rank = |(index, board): &(usize, Board)| {
        let role = fields[*index].role;
        (
            role > Role::Puzzle,
            board.is_full(),
            role,
            std::cmp::Reverse(board.cell_count.max(1).ilog2()),
        )
    };
    boards.sort_by_cached_key(rank);
    if let [first, second, ..] = &boards[..]
        && rank(first) == rank(second)
        && first.1.text != second.1.text
    {
        let name = |index: usize| match fields[index].key {
            "" => format!("column {}", index + 1),
            key => quoted(key),
        };
        return Err(format!(
            "both {} and {} could be the puzzle; choose one with --column",
            name(first.0),
            name(second.0)
        ));
    }

    let named = fields.iter().position(|field| {
        field.role <= Role::Puzzle && may_hold_it(field) && !field.text.starts_with(['[', '{'])
    });
    let mut boards = boards.into_iter();
    let (index, board) = match (boards.next(), named) {
        // A solution must not stand in for a puzzle that is damaged.
        (Some((index, board)), named)
            if named.is_none() || fields[index].role <= Role::Puzzle || !board.is_full() =>
        {
            (index, board)
        }
        (_, Some(index)) => (index, unreadable(&fields[index])),
        (_, None) => return Ok(None),
    };
    let mut draft = Draft { rules, ..Draft::new(line, board) };
    // Data sets mean many things by a size, so it only tells pencilmarks from a larger board.
    let size =
        with_role(fields, Role::Size).and_then(|field| field.text.trim().parse::<usize>().ok());
    let fits = |size: &usize| {
        [2, 3].into_iter().any(|power| size.checked_pow(power) == Some(draft.board.cell_count))
    };
    draft.rules.size =
        draft.rules.size.or(size.filter(fits).filter(|_| draft.board.side.is_none()));
    let alphabet = with_role(fields, Role::Alphabet).map(|field| field.text.parse::<Alphabet>());
    draft.alphabet = alphabet.transpose().map_err(|cause| cause.to_string())?;
    if options.solutions {
        let is_solution = |board: &Board| board.is_full() || !board.is_sparse();
        let unnamed = || boards.map(|(_, board)| board).find(is_solution);
        draft.solution = solution(fields).or_else(unnamed);
    }
    Ok(Some((index, draft.named(name(fields)))))
}

fn with_role<'a>(fields: &'a [Field<'a>], role: Role) -> Option<&'a Field<'a>> {
    fields.iter().find(|field| field.role == role && !field.text.trim().is_empty())
}

pub(super) fn name<'a>(fields: &'a [Field<'a>]) -> Option<&'a str> {
    with_role(fields, Role::Name).or(with_role(fields, Role::Id)).map(|field| &*field.text)
}

/// What the solution's field holds, sound or damaged.
pub(super) fn solution(fields: &[Field]) -> Option<Board> {
    let mut stated = fields.iter().filter(|field| field.role == Role::Solution);
    stated.find_map(|field| stated_solution(field.key, field.text.trim()))
}

/// `None` for a count, or a short word such as a yes or a no. Of several solutions, the first.
fn stated_solution(key: &str, text: &str) -> Option<Board> {
    if let Some(board) = board_in(text) {
        return Some(board);
    }
    if text.starts_with(['[', '{']) {
        let items = serde_json::from_str::<Vec<&RawValue>>(text).unwrap_or_default();
        let first = items.first().and_then(|first| board_in(first.get())).filter(Board::is_whole);
        let has_digit = text.contains(|c: char| c.is_ascii_digit());
        let flaw = || Board::flawed(format!("{} is not a grid", quoted(text)));
        return first.or_else(|| has_digit.then(flaw));
    }
    let may_be_count =
        matches!(folded(key).as_str(), "solutions" | "answers" | "target" | "output");
    let is_damaged = match text.len() {
        length if is_number(text) => length >= if may_be_count { 8 } else { 2 },
        length => {
            length >= 16
                || text.starts_with('#')
                || text.bytes().filter(u8::is_ascii_digit).count() >= 8
        }
    };
    is_damaged.then(|| Board::of_symbols(text))
}

/// The board of a field that should hold one and does not, which yields the right message.
fn unreadable(field: &Field) -> Board {
    let what = if field.key.is_empty() { "the column".into() } else { quoted(field.key) };
    match field.text.trim() {
        "" => Board::flawed(format!("{what} is empty")),
        text if text.contains(' ') || !text.contains(|c: char| c.is_ascii_digit() || c == '.') => {
            Board::flawed(format!("{what} holds {}, which is not a puzzle", quoted(text)))
        }
        text => Board::of_symbols(text),
    }
}

/// The board that a field holds, sound or damaged: on one line, in rows, or as a JSON array.
pub(super) fn board_in(text: &str) -> Option<Board> {
    if text.len() < 16 && !is_spreadsheet_number(text.trim()) {
        return None;
    }
    if text.trim_start().starts_with('[')
        && let Ok(items) = serde_json::from_str::<Vec<_>>(text)
    {
        return board_in_array(&items);
    }
    if text.starts_with('{') {
        return None;
    }
    let text = tidy(text);
    let text = text.trim().trim_start_matches('=').trim_matches(['"', '\'']);
    // A program that took the board for a number may have added a fraction.
    let text = text
        .strip_suffix(".0")
        .filter(|whole| is_number(whole) && is_square(whole.len()))
        .unwrap_or(text);
    if is_rounded(text) {
        return Some(Board::flawed(
            "a spreadsheet has rounded the board to 15 digits; if the rest is meant to be blank, write it with dots".into(),
        ));
    }
    if is_spreadsheet_number(text)
        || (!text.contains([' ', '\t', '\n', ',', ';', '|', '/']) && is_board_word(text))
    {
        return Some(Board::of_symbols(text));
    }
    if text.lines().nth(limits::GRID_LINES).is_some() {
        return None;
    }
    let rows: Vec<Row> = text.lines().map(|line| Row::parse(0, line)).collect::<Option<_>>()?;
    let cells = || rows.iter().flat_map(Row::cells);
    let width = rows.iter().find(|row| row.filler().is_none())?.width();
    let parts = rows_of_cells(&rows, width).collect_vec();
    if cells().count() < 16 {
        return None;
    }
    if let Some(row) = parts.iter().find(|row| row.width() != width) {
        return Some(Board::flawed(format!(
            "one row has {width} cells and another {}",
            row.width()
        )));
    }
    let apart = parts.iter().all(|row| row.layout != Layout::Symbols);
    Some(Board::of_cells(parts.iter().flat_map(|row| row.cells()), apart))
}

/// Whether a board of 81 digits has clues in just those places that a spreadsheet's number keeps.
fn is_rounded(text: &str) -> bool {
    text.len() == 81
        && (10..=15).contains(&text.trim_end_matches('0').len())
        && is_number(text)
        && !text.starts_with('0')
}

/// The rules that some fields state, on top of those of the record around them.
pub(super) fn rules(
    fields: &[Field],
    outer: &RulesSpec,
    options: &ReadOptions,
) -> Result<RulesSpec, String> {
    let mut spec = outer.clone();
    let set = || fields.iter().filter(|field| field.role >= Role::Rules && !is_unset(&field.text));
    let has_jigsaw = set().any(|field| field.role == Role::Regions)
        || !options.rules.jigsaw.is_empty()
        || !outer.jigsaw.is_empty();
    let number = |role| set().find(|field| field.role == role)?.text.trim().parse().ok();
    let sides = number(Role::BoxHeight).zip(number(Role::BoxWidth));
    for Field { key, role, text } in set() {
        let mut stated = RulesSpec::default();
        match role {
            Role::Rules => stated = stated::rules_in(text, has_jigsaw)?,
            Role::Regions => stated = stated::regions_in(key, text)?,
            Role::Kind => {
                let is_rule = |word: &str| {
                    is_unsupported(word)
                        || variant_named(word).is_some()
                        || matches!(word, "jigsaw" | "irregular")
                };
                if text.split([' ', ',', '+', '_']).any(|word| is_rule(&folded(word))) {
                    stated = stated::rules_in(text, has_jigsaw)?;
                }
            }
            Role::BoxShape => stated.box_shape = text.parse().ok(),
            Role::BoxHeight | Role::BoxWidth => {
                stated.box_shape = sides.map(|(height, width)| BoxShape { height, width });
            }
            Role::Variant(variant) => stated.variants.push(*variant),
            _ => return Err(unsupported(key)),
        }
        spec = merge(spec, &stated)?;
    }
    Ok(spec)
}
