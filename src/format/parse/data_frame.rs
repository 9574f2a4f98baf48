//! Tables in JSON that are not a list of records: as pandas writes them, or a list for each column.

use std::borrow::Cow;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::format::ReadOptions;
use crate::format::draft::entries::{Entry, content, entries};
use crate::format::draft::{Columns, Role};
use crate::notation::{Board, FIELDS, board_in, is_number};

/// The columns, and the label and the values of each row.
pub type DataFrame<'a> = (Columns, Vec<(Cow<'a, str>, Vec<&'a str>)>);

pub fn board(value: &str) -> Option<Board> {
    board_in(&content(value))
}

/// Whether a list has nothing but boards, however damaged, and empty places for them.
pub fn is_spoilt(list: &str) -> bool {
    let is_empty = |it: &str| matches!(it, "\"\"" | "null" | "[]");
    let is_lost =
        |(key, it): &Entry| is_empty(it) && Role::of(key, None, &Default::default()) <= Role::Board;
    let is_place = |(_, it): &Entry| {
        is_empty(it) || board(it).is_some() || entries(it).is_ok_and(|it| it.iter().any(is_lost))
    };
    list.starts_with('[') && entries(list).is_ok_and(|it| !it.is_empty() && it.iter().all(is_place))
}

/// Takes the entries that make a table out of an object.
pub fn take<'a>(object: &mut Vec<Entry<'a>>, options: &ReadOptions) -> Option<DataFrame<'a>> {
    object.iter().filter(|(_, value)| value.starts_with(['[', '{'])).nth(1)?;
    by_rows(object, options).or_else(|| by_columns(object, options))
}

/// `{"columns": ["puzzle"], "index": [0], "data": [["…"]]}`
fn by_rows<'a>(object: &mut Vec<Entry<'a>>, options: &ReadOptions) -> Option<DataFrame<'a>> {
    let raw = |name| object.iter().find(|(key, _)| key == name).map(|entry| entry.1);
    let items = |list| Some(entries(list).ok()?.into_iter().map(|(_, item)| item).collect_vec());
    let (names, data) = (items(raw("columns")?)?, raw("data")?);
    let mut labels = raw("index").and_then(items).unwrap_or_default().into_iter().map(content);
    object.retain(|(key, _)| key != "columns" && key != "index");
    // With a column for each of a grid's, the whole table is one board.
    board(data).is_none_or(|board| board.side != Some(names.len())).then_some(())?;
    let row = |row| (labels.next().unwrap_or_default(), items(row).unwrap_or(vec![row]));
    let rows = items(data)?.into_iter().map(row).collect();
    object.retain(|(key, _)| key != "data");
    Some((Columns::named(names.into_iter().map(content), options), rows))
}

/// `{"puzzle": {"0": "…"}, "solution": {"0": "…"}}`, or the same with lists.
fn by_columns<'a>(object: &mut Vec<Entry<'a>>, options: &ReadOptions) -> Option<DataFrame<'a>> {
    let columns = |entries: &[Entry]| Columns::named(entries.iter().map(|it| &it.0), options);
    let (outer, role) = (columns(object), |key: &str| Role::of(key, None, options));
    let cells = |value| entries(value).ok().filter(|_| outer.has_cells() || board(value).is_none());
    let nested = outer.list.iter().filter(|it| object[it.places[0]].1.starts_with(['[', '{']));
    let lead = nested
        .min_by_key(|it| (it.places.len() == 1, it.role))
        .filter(|it| it.role <= Role::Other)?;
    let ((name, first), is_cells) = (object[lead.places[0]].clone(), lead.places.len() > 1);
    let leading = cells(first).filter(|rows| rows.len() * object.len() <= 4 * FIELDS)?;
    // Otherwise the inner values are records, or boards with numbers for names.
    let are_labels = leading.iter().all(|(label, _)| role(label) == Role::Other);
    let are_rows = is_number(&name) && (first.starts_with('[') || columns(&leading).has_cells());
    let are_cells = leading.iter().all(|(_, value)| value.len() < 9) && !are_rows;
    let has_boards = leading.iter().any(|(_, value)| board(value).is_some());
    (are_labels && if is_cells { are_cells } else { has_boards }).then_some(())?;
    let rows: FxHashMap<_, _> = leading.iter().map(|(label, _)| label).zip(0..).collect();
    let aligned = |(key, value): &Entry<'a>| {
        let cells = cells(value).filter(|_| value.get(..1) == first.get(..1))?;
        // Other boards are more puzzles, and a list of variants may hold for all.
        let has_puzzles = cells.iter().any(|it| board(it.1).is_some_and(|it| it.is_sparse()));
        let has_puzzles = has_puzzles
            || (role(&name) == Role::Other && is_spoilt(value) && value.len() < 16 * cells.len());
        let is_more = *key != name && role(key) <= Role::Other && has_puzzles;
        let (is_list, mut values) = (first.starts_with('['), vec!["null"; leading.len()]);
        (!is_more && (!is_list || (key != "variants" && cells.len() == values.len())))
            .then_some(())?;
        for (index, (label, value)) in cells.iter().enumerate() {
            values[if is_list { index } else { *rows.get(label)? }] = value;
        }
        Some(values)
    };
    let table = object.iter().map(aligned).collect_vec();
    table.iter().flatten().nth(1)?;
    let mut is_taken = table.iter().map(Option::is_some);
    let taken = object.extract_if(.., |_| is_taken.next() == Some(true)).collect_vec();
    let values = |row: usize| table.iter().flatten().map(|column| column[row]).collect();
    let rows = leading.into_iter().zip(0..).map(|(it, row)| (it.0, values(row)));
    Some((columns(&taken), rows.collect()))
}
