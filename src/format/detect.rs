//! The second step: one decision on an input's format, from the first line that tells it.

use std::sync::Arc;

use itertools::Itertools;

use super::alphabet::is_blank;
use super::cells::board::{Board, is_board_word, is_number, plain_cell};
use super::cells::field::board_in;
use super::cells::grid::counts_up;
use super::cells::row::Row;
use super::cells::tidy::tidy;
use super::draft::columns::Columns;
use super::draft::keys::Role;
use super::error::ReadError;
use super::options::{Format, ReadOptions};
use super::parse::clues::{FORMULA, fact, unit};
use super::parse::comment::is_comment;
use super::parse::json::{LONG_LIST, measure};
use super::parse::line::board_words;
use super::parse::table::split;
use super::parse::text::opens_object;
use super::source::Source;
use crate::setters::{self, is_iss_text};

/// The most lines of prose above the one that tells the format.
const MOST_TITLES: usize = 1000;
const CELLS: usize = 81;

pub enum Kind {
    Text,
    Table {
        separator: u8,
        columns: Columns,
    },
    Json,
    Xml,
    Clues {
        is_dimacs: bool,
    },
    /// One puzzle as a setter's program writes it, over any number of lines.
    Setting,
}

/// The format, and where its content starts in the window. Above that are titles and comments.
pub fn decide(source: &mut Source, options: &ReadOptions) -> Result<(Kind, usize), ReadError> {
    let (kind, start) = detect(source, options)?;
    let found = match (&kind, options.format) {
        (_, Format::Auto) | (Kind::Json, Format::Json | Format::FPuzzles) => {
            return Ok((kind, start));
        }
        (Kind::Xml, Format::OpenSudoku) | (Kind::Table { .. }, Format::Csv) => {
            return Ok((kind, start));
        }
        (Kind::Table { .. } | Kind::Json, Format::Pencilmarks) => return Ok((kind, start)),
        (Kind::Setting, Format::Iss) => return Ok((kind, start)),
        (Kind::Setting, _) => "text of ISS",
        (Kind::Text, Format::Json | Format::OpenSudoku) => "plain text",
        (Kind::Text, _) => return Ok((kind, start)),
        (Kind::Table { .. }, _) => "a table",
        (Kind::Json, _) => "JSON",
        (Kind::Xml, _) => "XML",
        (Kind::Clues { .. }, _) => "a list of clues",
    };
    Err(ReadError::of_all(format!("this is {found}, and --format says {}", options.format)))
}

fn detect(source: &mut Source, options: &ReadOptions) -> Result<(Kind, usize), ReadError> {
    let (mut next, mut titles) = (0, 0);
    // The best header so far: how many of its names are known, its table, and where its rows start.
    let mut header: Option<(usize, u8, Columns, usize)> = None;
    while titles < MOST_TITLES {
        let start = next;
        // JSON and XML may be one line of any length.
        while source.lines().len() <= start
            && source.window().len() < start + 4096
            && source.fill()?
        {}
        let head = source.window()[start..].trim_start_matches([' ', '\t', '\u{feff}']);
        let from = source.window().len() - head.len();
        let is_tag = |tag: &str| {
            tag.starts_with(['?', '!']) || (titles == 0 && tag.starts_with(char::is_alphabetic))
        };
        if head.strip_prefix('<').is_some_and(is_tag) {
            return Ok((Kind::Xml, start));
        }
        if head.starts_with(['{', '['])
            && header.is_none()
            && is_json(source, from, titles > 0, options)?
        {
            return Ok((Kind::Json, start));
        }
        let Some(end) = source.line_end(start)? else { break };
        next = end + 1;
        let text = tidy(&source.window()[start..end]).into_owned();
        let is_numbered = text.starts_with('#')
            && !text.starts_with("# ")
            && text.matches([',', ';', '\t']).count() >= CELLS;
        if text.trim().is_empty() || text.starts_with("c ") || (is_comment(&text) && !is_numbered) {
            continue;
        }
        // ISS takes a plain board as a part of its text too.
        if source.lines()[start..].lines().take(16).any(is_iss_text) {
            return Ok((Kind::Setting, start));
        }
        if let Some(kind) = clues(&text)? {
            return Ok((kind, start));
        }
        let has_board = !board_words(&text).is_empty();
        let row = Row::parse(0, &text).filter(|row| !row.has_prose);
        let is_cells = row.as_ref().is_some_and(|row| row.is_solid() && !row.is_label());
        if let Some((known, separator, columns, start)) =
            header.take_if(|(known, separator, columns, _)| {
                let fields = split(&text, *separator);
                let has_board = has_board
                    || fields.iter().any(|field| field.len() > 30 && board_in(field).is_some());
                let is_open = *known > 0 && text.matches('"').count() % 2 == 1;
                let fits = fields.len() == columns.names.len() || (*known > 0 && fields.len() > 1);
                let is_link = columns.has(|role| role <= Role::Puzzle)
                    && setters::read(
                        fields.iter().max_by_key(|field| field.len()).map_or("", |field| field),
                        &options.skip_fields,
                    )
                    .is_some();
                (columns.has_cells() && fields.len() > CELLS / 8)
                    || is_open
                    || ((has_board || is_link)
                        && fits
                        && (fields.len() > 1
                            || !text.trim().contains(' ')
                            || text.starts_with('"')))
            })
        {
            let _ = known;
            return Ok((Kind::Table { separator, columns }, start));
        }
        let found = (!has_board).then(|| header_in(&text, options)).flatten();
        if !found.as_ref().is_some_and(|(_, _, columns)| columns.has_cells()) {
            if let Some(kind) = unnamed_cells(source, start, &text, options)? {
                return Ok((kind, start));
            }
            if has_board && (options.column.is_some() || options.format == Format::Csv) {
                let separator = b"\t;,|: "
                    .iter()
                    .copied()
                    .find(|by| text.as_bytes().contains(by))
                    .unwrap_or(b',');
                let columns = Columns::named(
                    vec![String::new(); split(&text, separator).len().max(1)].into(),
                    options,
                );
                return Ok((Kind::Table { separator, columns }, start));
            }
            if has_board || is_cells || setters::read(&text, &options.skip_fields).is_some() {
                return Ok((Kind::Text, 0));
            }
        }
        titles += 1;
        let found = found.filter(|(known, _, columns)| {
            (row.is_none() || columns.has_cells())
                && header.as_ref().is_none_or(|best| *known > 0 || best.0 == 0)
        });
        header =
            found.map(|(known, separator, columns)| (known, separator, columns, next)).or(header);
    }
    let header = header.filter(|(_, _, columns, _)| {
        columns.names.len() > 1 && columns.has(|role| role <= Role::Puzzle)
    });
    Ok(header.map_or((Kind::Text, 0), |(_, separator, columns, start)| {
        (Kind::Table { separator, columns }, start)
    }))
}

/// Whether the bracket at `from` opens JSON, and not a row, a title or an array in source code.
fn is_json(
    source: &mut Source,
    from: usize,
    has_title: bool,
    options: &ReadOptions,
) -> Result<bool, ReadError> {
    let length = measure(source, from, LONG_LIST)?;
    let text = &source.window()[from..];
    let first = text.trim_start_matches(['[', ' ', '\t', '\n']);
    if opens_object(first)
        || first.starts_with("{}")
        || first.starts_with("{\"") && length.as_ref().is_err_and(|error| error.is_eof())
        || options.format == Format::Json
    {
        return Ok(true);
    }
    let is_row = |array: &str| {
        !array[1..].contains(['[', '\n'])
            && array.split(',').all(|cell| cell.len() < 8)
            && array.matches(',').count() < 35
    };
    let is_alone = |length: usize| {
        text[length..].trim_start_matches(' ').chars().next().is_none_or(|next| next == '\n')
    };
    let is_free = matches!(options.format, Format::Auto | Format::Pencilmarks) && !has_title;
    Ok(is_free
        && length.is_ok_and(|length| {
            length.is_none_or(|length| !is_row(&text[..length]) && is_alone(length))
        }))
}

fn clues(text: &str) -> Result<Option<Kind>, ReadError> {
    let words = text.split_whitespace().take(200).collect_vec();
    let is_literal = |word: &&str| is_number(word.strip_prefix('-').unwrap_or(word));
    let is_clause = words.last() == Some(&"0")
        && words.iter().all(is_literal)
        && words.iter().filter(|word| **word == "0").count() == 1;
    match words[..] {
        ["p", "cnf", ..] => Ok(Some(Kind::Clues { is_dimacs: true })),
        _ if unit(text).is_some() => Ok(Some(Kind::Clues { is_dimacs: true })),
        ["p", "wcnf" | "inccnf", ..] => Err(ReadError::of_all(FORMULA)),
        _ if is_clause && words.iter().any(|word| word.starts_with('-') && *word != "-1") => {
            Err(ReadError::of_all(FORMULA))
        }
        ["s", "SATISFIABLE" | "UNSATISFIABLE"] | ["SAT" | "UNSAT"] => {
            Err(ReadError::of_all("this is a SAT solver's answer; `cluesat decode` reads it"))
        }
        _ => Ok(text
            .split_once('.')
            .and_then(|(first, _)| fact(first))
            .map(|_| Kind::Clues { is_dimacs: false })),
    }
}

/// The header that a line would be with the separator that suits it best, and how many of its names are known.
fn header_in(text: &str, options: &ReadOptions) -> Option<(usize, u8, Columns)> {
    // A lone name heads a table only as programs write it; otherwise it is a title.
    let is_lone = text.trim().chars().all(|c| c.is_lowercase() || c == '"')
        || options.column.is_some()
        || options.format == Format::Csv;
    let separators = b",;\t|"
        .iter()
        .copied()
        .filter(|by| text.as_bytes().contains(by) || (is_lone && *by == b','));
    let header = |separator| {
        let names: Arc<[String]> = split(text, separator).into();
        let numbers = names.iter().map(|name| &**name).filter(|name| name.parse::<f32>().is_ok());
        // Numbers name the cells only if they count them, as a row of a large grid may from 1.
        let is_counted = counts_up(numbers.clone())
            && (names.len() > CELLS || names.first().is_some_and(|name| name == "0"));
        if numbers.count() >= 16 && !(is_counted && names.len() >= CELLS) {
            return None;
        }
        let columns = Columns::named(names, options);
        let known = columns.list.iter().filter(|column| column.role != Role::Other).count();
        let named = columns.names.iter().filter(|name| !name.is_empty()).count();
        (named > 1 || columns.has(|role| role <= Role::Puzzle))
            .then_some((known, separator, columns))
    };
    separators
        .filter(|_| text.len() < 1 << 20)
        .filter_map(header)
        .max_by_key(|(known, _, columns)| (*known, columns.names.len()))
}

/// The table with a column for each cell of a 9×9 board and no header, if `text` starts one.
/// A small id or label looks like a cell, so some rows have to show at which column the cells start.
fn unnamed_cells(
    source: &mut Source,
    start: usize,
    text: &str,
    options: &ReadOptions,
) -> Result<Option<Kind>, ReadError> {
    let is_wide = |&by: &u8| (CELLS - 1..8 * CELLS).contains(&text.matches(char::from(by)).count());
    let is_free = matches!(options.format, Format::Auto | Format::Csv)
        && options.rules.implied_size().is_none_or(|size| size == 9)
        && !text.contains(['[', '{', '(', '='])
        && !text.contains(" #");
    let Some(separator) = b",;\t| ".iter().copied().find(is_wide).filter(|_| is_free) else {
        return Ok(None);
    };
    let first = split(text, separator);
    let (width, cells) = (first.len(), first.len() / CELLS * CELLS);
    // A row of a large grid repeats no digit, and a puzzle in one field is the puzzle.
    let repeats = first.iter().filter(|field| digit(field) > Some(0)).duplicates().count() > 1;
    let has_puzzle = first.iter().any(|field| {
        field.len() == CELLS && is_board_word(field) && !Board::of_symbols(field).is_full()
    });
    let mut starts = starts(&first, cells);
    if !(1..=2).contains(&(width / CELLS))
        || width - cells > 16
        || !repeats
        || has_puzzle
        || starts.is_empty()
    {
        return Ok(None);
    }
    let (mut rows, mut next) = (Vec::new(), start);
    for _ in 0..64 {
        let Some(end) = source.line_end(next)? else { break };
        rows.push(split(&source.window()[next..end], separator));
        next = end + 1;
    }
    rows.retain(|row| row.len() == width && !self::starts(row, cells).is_empty());
    starts.retain(|start| rows.iter().all(|row| self::starts(row, cells).contains(start)));
    let has_id = rows.len() > 2 && counts_up(rows.iter().map(|row| &*row[0]));
    let chosen =
        options.column.as_ref().and_then(|column| column.parse::<usize>().ok()?.checked_sub(1));
    let is_sound = |start: &usize| {
        rows.len() > 1 && rows.iter().all(|row| !row[*start..].chunks_exact(CELLS).any(has_clash))
    };
    let start = match starts[..] {
        _ if chosen.is_some_and(|start| start <= width - CELLS) => chosen,
        [0] if has_id => None,
        [0] if width == CELLS && options.format == Format::Auto => return Ok(None),
        [start] => Some(start),
        [0, 1] if has_id => Some(1),
        _ => starts.iter().copied().filter(is_sound).exactly_one().ok(),
    };
    let start = start.ok_or_else(|| {
        let doubt = if has_id { "the first column counts up, so it may be an id" } else { "it is open which are the 81 cells" };
        ReadError::of_all(format!("the rows have {width} fields, and {doubt}; give the number of the first cell's column with --column"))
    })?;
    let boards = (start..width).collect_vec().chunks_exact(CELLS).map(<[_]>::to_vec).collect();
    let columns = Columns::with_boards(vec![String::new(); width].into(), boards, options);
    Ok(Some(Kind::Table { separator, columns }))
}

/// The digit in a field, or 0 for a blank.
fn digit(field: &str) -> Option<u8> {
    match *plain_cell(field).as_bytes() {
        [symbol @ b'0'..=b'9'] => Some(symbol - b'0'),
        [symbol] => is_blank(symbol).then_some(0),
        _ => None,
    }
}

/// The places from which a row has nothing but cells for as far as its boards reach.
fn starts(row: &[String], cells: usize) -> Vec<usize> {
    let has_empty_blanks = row.iter().filter(|field| field.is_empty()).count() > row.len() - cells;
    let is_cell =
        |field: &String| digit(field).is_some() && (has_empty_blanks || !field.is_empty());
    row.windows(cells.max(1)).positions(|cells| cells.iter().all(is_cell)).collect()
}

/// Whether a digit stands twice in a row or a box, as happens when cells are shifted.
fn has_clash(cells: &[String]) -> bool {
    let digits = cells
        .iter()
        .enumerate()
        .filter_map(|(cell, field)| Some((cell, digit(field).filter(|&digit| digit > 0)?)));
    !digits
        .flat_map(|(cell, digit)| [(cell / 9, digit), (9 + cell / 27 * 3 + cell % 9 / 3, digit)])
        .all_unique()
}
