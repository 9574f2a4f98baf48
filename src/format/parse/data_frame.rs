//! Tables in JSON that are not a list of records: as pandas writes them, or a list for each column.

use std::borrow::Cow;
use std::collections::HashMap;

use itertools::Itertools;

use crate::format::cells::board::is_number;
use crate::format::cells::field::board_in;
use crate::format::draft::columns::Columns;
use crate::format::draft::entries::{Entries, content, entries};
use crate::format::draft::keys::Role;
use crate::format::limits;
use crate::format::options::ReadOptions;

pub struct DataFrame<'a> {
    pub names: Vec<String>,
    /// The label and the values of each row.
    pub rows: Vec<(Cow<'a, str>, Vec<&'a str>)>,
}

/// Takes the entries that make a table out of an object.
pub fn take<'a>(object: &mut Entries<'a>, options: &ReadOptions) -> Option<DataFrame<'a>> {
    object.iter().filter(|(_, value)| value.starts_with(['[', '{'])).nth(1)?;
    by_rows(object).or_else(|| by_columns(object, options))
}

/// `{"columns": ["puzzle"], "index": [0], "data": [["…"]]}`
fn by_rows<'a>(object: &mut Entries<'a>) -> Option<DataFrame<'a>> {
    let raw = |name| object.iter().find(|(key, _)| key == name).map(|entry| entry.1);
    let items = |list| Some(entries(list).ok()?.into_iter().map(|(_, item)| item).collect_vec());
    let (names, data) = (items(raw("columns")?)?, raw("data")?);
    let mut labels = raw("index").and_then(items).unwrap_or_default().into_iter().map(content);
    object.retain(|(key, _)| key != "columns" && key != "index");
    // With a column for each of a grid's, the whole table is one board.
    if board_in(data).is_some_and(|board| board.side == Some(names.len())) {
        return None;
    }
    let row = |row| (labels.next().unwrap_or_default(), items(row).unwrap_or(vec![row]));
    let rows = items(data)?.into_iter().map(row).collect();
    object.retain(|(key, _)| key != "data");
    Some(DataFrame { names: names.into_iter().map(|name| content(name).into()).collect(), rows })
}

/// `{"puzzle": {"0": "…"}, "solution": {"0": "…"}}`, or the same with lists.
fn by_columns<'a>(object: &mut Entries<'a>, options: &ReadOptions) -> Option<DataFrame<'a>> {
    let columns = |entries: &Entries| {
        Columns::named(entries.iter().map(|(key, _)| key.to_string()).collect(), options)
    };
    let outer = columns(object);
    let role = |place: usize| Role::at(&object[place].0, place, options);
    let is_board = |value: &str| board_in(&content(value)).is_some();
    let has_boards = |column: &Entries| column.iter().any(|(_, value)| is_board(value));
    let column = |place: usize| {
        entries(object[place].1).ok().filter(|_| !is_board(object[place].1) || outer.has_cells())
    };
    let lead = outer.list.iter().filter(|column| {
        column.role <= Role::Other && object[column.places[0]].1.starts_with(['[', '{'])
    });
    let lead = lead.min_by_key(|column| (column.places.len() == 1, column.role))?;
    let (leading, is_cells) = (column(lead.places[0])?, lead.places.len() > 1);
    // Otherwise the inner objects are records, or hold some.
    let is_label =
        |(label, _): &(Cow<str>, _)| is_number(label) || Role::of(label, options) == Role::Other;
    let is_transposed = is_cells
        && (!leading.iter().all(|(_, value)| value.len() < 9)
            || is_number(&object[lead.places[0]].0)
                && (columns(&leading).has_cells() || leading.first()?.0.is_empty()));
    if !leading.iter().all(is_label)
        || is_transposed
        || !(is_cells || has_boards(&leading))
        || leading.len() * object.len() > 4 * limits::FIELDS
    {
        return None;
    }
    let rows: HashMap<&str, usize> =
        leading.iter().enumerate().map(|(row, (label, _))| (&**label, row)).collect();
    let aligned = |place: usize| {
        let cells = column(place)
            .filter(|_| object[place].1.get(..1) == object[lead.places[0]].1.get(..1))?;
        // Other boards are more puzzles, and a list of variants may hold for all.
        let is_more = place != lead.places[0]
            && role(place) <= Role::Other
            && cells
                .iter()
                .any(|(_, value)| board_in(&content(value)).is_some_and(|board| board.is_sparse()));
        if is_more || (object[place].0 == "variants" && cells.first()?.0.is_empty()) {
            return None;
        }
        let mut values = vec!["null"; leading.len()];
        for (index, (label, value)) in cells.iter().enumerate() {
            let row = if label.is_empty() {
                Some(index).filter(|_| cells.len() == values.len())
            } else {
                rows.get(&**label).copied()
            };
            values[row?] = value;
        }
        Some((place, values))
    };
    let (places, columns): (Vec<_>, Vec<_>) = (0..object.len()).filter_map(aligned).unzip();
    if places.len() < 2 {
        return None;
    }
    let names = places.iter().map(|&place| object[place].0.to_string()).collect();
    let row = |(row, (label, _)): (usize, &(Cow<'a, str>, _))| {
        (label.clone(), columns.iter().map(|column| column[row]).collect())
    };
    let rows = leading.iter().enumerate().map(row).collect();
    let mut place = 0..;
    object.retain(|_| place.next().is_some_and(|place| places.binary_search(&place).is_err()));
    Some(DataFrame { names, rows })
}
