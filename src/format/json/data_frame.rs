//! Tables as pandas writes them where a record is not simply an object with a board in it.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use itertools::Itertools;
use serde_json::value::RawValue;

use super::{Entries, content, parsed};
use crate::format::board::is_number;
use crate::format::fields::{self, Field, board_in};
use crate::format::keys::Role;
use crate::format::sink::Draft;
use crate::format::table::CellColumns;
use crate::format::{ReadOptions, limits};
use crate::model::RulesSpec;

pub(super) struct DataFrame<'a> {
    names: Vec<Cow<'a, str>>,
    roles: Vec<Role>,
    cells: Option<CellColumns>,
    pub rows: Vec<Row<'a>>,
    /// The object's other entries, which may state rules.
    pub beside: Vec<Field<'a>>,
}

pub(super) struct Row<'a> {
    /// A value of the row, which tells its line. These follow each other in the text.
    pub anchor: &'a str,
    label: Option<Cow<'a, str>>,
    values: Vec<&'a str>,
}

impl<'a> DataFrame<'a> {
    /// The table that the entries of an object are, if they are one.
    pub fn of(entries: &'a [(String, &'a RawValue)], options: &ReadOptions) -> Option<Self> {
        let ((names, rows), beside) = match split(entries) {
            Some(table) => (table, entries),
            None => match by_lists(entries, options) {
                Some(table) => (table, entries),
                None => (one_row(entries).or_else(|| by_columns(entries, options))?, &[][..]),
            },
        };
        let field = |(key, value): &'a (String, &'a RawValue)| {
            let role = Role::of(key, 0, &ReadOptions::default());
            Some(Field { key, role, text: content(value.get()).ok()? })
        };
        let is_column = HashSet::<_>::from_iter(names.iter().map(|name| &**name));
        let beside = beside.iter().filter(|(key, _)| !is_column.contains(key.as_str()));
        let beside = beside.map(field).collect::<Option<_>>()?;
        let roles = names.iter().enumerate().map(|(at, name)| Role::of(name, at, options));
        let roles = roles.collect_vec();
        let cells = CellColumns::named(&names).filter(|_| options.column.is_none());
        Some(Self { names, roles, cells, rows, beside })
    }

    pub fn draft(
        &self,
        line: u64,
        row: &Row,
        outer_rules: &RulesSpec,
        options: &ReadOptions,
    ) -> Result<Option<Draft>, String> {
        let (count, width) = (row.values.len(), self.names.len());
        if count != width {
            return Err(format!("the row has {count} fields, not {width}"));
        }
        let text = |&value| if value == "null" { Ok("".into()) } else { content(value) };
        let texts: Vec<_> = row.values.iter().map(text).try_collect()?;
        let draft = if let Some(cells) = &self.cells {
            Some(cells.draft(line, &texts, outer_rules, options)?)
        } else {
            let fields = itertools::izip!(&self.names, &self.roles, texts);
            let fields = fields.map(|(key, &role, text)| Field { key, role, text }).collect_vec();
            fields::draft(line, &fields, outer_rules, options)?.map(|(_, draft)| draft)
        };
        Ok(draft.map(|draft| match draft.name {
            Some(_) => draft,
            None => draft.named(row.label.as_deref()),
        }))
    }
}

type Table<'a> = (Vec<Cow<'a, str>>, Vec<Row<'a>>);

/// `{"columns": ["puzzle"], "index": [0], "data": [["…"]]}`
fn split<'a>(entries: &[(String, &'a RawValue)]) -> Option<Table<'a>> {
    let entry = |name| entries.iter().find(|(key, _)| key == name).map(|(_, value)| value.get());
    let (names, data) = (items(entry("columns")?)?, entry("data")?);
    // With a column for each of a grid's, the whole table is one board.
    if board_in(data).is_some_and(|board| board.side == Some(names.len())) {
        return None;
    }
    let mut labels = entry("index").and_then(items).unwrap_or_default().into_iter();
    let row = |anchor| {
        let label = labels.next().and_then(|label| content(label).ok());
        Row { anchor, label, values: items(anchor).unwrap_or_default() }
    };
    let rows = items(data)?.into_iter().map(row).collect();
    Some((names.into_iter().map(content).try_collect().ok()?, rows))
}

/// `{"puzzle": ["…"], "solution": ["…"]}`
fn by_lists<'a>(entries: &'a [(String, &'a RawValue)], options: &ReadOptions) -> Option<Table<'a>> {
    let lists = entries.iter().enumerate().filter(|(_, (_, value))| value.get().starts_with('['));
    let role = |(place, (key, _)): (usize, &(String, _))| Role::of(key, place, options);
    lists.clone().find(|&list| role(list) == Role::Solution)?;
    let (_, (_, puzzles)) = lists.clone().find(|&list| role(list) <= Role::Puzzle)?;
    let anchors = items(puzzles.get()).filter(|_| board_in(puzzles.get()).is_none())?;
    board_in(anchors.first()?)?;
    let column = |(_, (name, list)): (usize, &'a (String, &'a RawValue))| {
        Some((Cow::from(name), items(list.get()).filter(|items| items.len() == anchors.len())?))
    };
    let (names, columns): (Vec<_>, Vec<_>) = lists.filter_map(column).unzip();
    let row = |(index, &anchor)| Row {
        anchor,
        label: None,
        values: columns.iter().map(|column: &Vec<&'a str>| column[index]).collect(),
    };
    Some((names, anchors.iter().enumerate().map(row).collect()))
}

/// `{"c0": 5, "c1": 0, …}`
fn one_row<'a>(entries: &'a [(String, &'a RawValue)]) -> Option<Table<'a>> {
    let values = entries.iter().map(|(_, value)| value.get());
    values.clone().filter(|value| value.len() <= "null".len()).nth(80)?;
    let names = entries.iter().map(|(name, _)| Cow::from(name)).collect_vec();
    CellColumns::named(&names)?;
    let values = values.collect_vec();
    let is_whole_board = |value: &&str| board_in(value).is_some_and(|board| board.is_whole());
    (!values.iter().any(is_whole_board))
        .then(|| (names, vec![Row { anchor: values[0], label: None, values }]))
}

/// The items of an array.
fn items(list: &str) -> Option<Vec<&str>> {
    let items = parsed::<Vec<&RawValue>>(list).ok()?;
    (items.len() <= limits::FIELDS).then(|| items.into_iter().map(RawValue::get).collect())
}

/// `{"puzzle": {"0": "…"}, "solution": {"0": "…"}}`
fn by_columns<'a>(
    entries: &'a [(String, &'a RawValue)],
    options: &ReadOptions,
) -> Option<Table<'a>> {
    if !entries.iter().all(|(_, column)| column.get().starts_with('{')) {
        return None;
    }
    let names = entries.iter().map(|(name, _)| Cow::from(name)).collect_vec();
    let role = |name: &str, place| Role::of(name, place, options);
    let lead = (0..names.len()).min_by_key(|&place| role(&names[place], place))?;
    // With numbers for names, the columns could as well be rows.
    let are_cells = !is_number(&names[lead]) && CellColumns::named(&names).is_some();
    if role(&names[lead], lead) > Role::Board && !are_cells {
        return None;
    }
    let column = |place: usize| parsed(entries[place].1.get()).ok().map(|Entries(cells)| cells);
    let leading = column(lead)?;
    // Otherwise the inner objects are records, or hold some.
    let is_cell = |(label, value): &(String, &RawValue)| {
        Role::of(label, 0, &ReadOptions::default()) == Role::Other && !value.get().starts_with('{')
    };
    let has_board = leading
        .iter()
        .any(|(_, value)| content(value.get()).is_ok_and(|text| board_in(&text).is_some()));
    let is_table = (has_board || are_cells)
        && leading.iter().all(is_cell)
        && leading.iter().map(|(label, _)| label).all_unique()
        && leading.len() * names.len() <= 4 * limits::FIELDS;
    if !is_table {
        return None;
    }
    let columns = (0..names.len()).map(|place| column(place).map(HashMap::from_iter));
    let columns: Vec<HashMap<_, _>> = columns.collect::<Option<_>>()?;
    if !columns.iter().all(|other| other.keys().all(|label| columns[lead].contains_key(label))) {
        return None;
    }
    let row = |(label, anchor): (String, &'a RawValue)| {
        let value = |column: &HashMap<_, &'a RawValue>| column.get(&label).map(|value| value.get());
        let values = columns.iter().map(|column| value(column).unwrap_or("null")).collect();
        Row { anchor: anchor.get(), label: Some(label.into()), values }
    };
    Some((names, leading.into_iter().map(row).collect()))
}
