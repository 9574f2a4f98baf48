//! The second step: one decision on an input's format, from the first line that tells it.

use std::io::{Error, Result};

use itertools::Itertools;

use super::draft::{Columns, Role, Sink};
use super::parse::comment::{heed, is_comment};
use super::parse::json::{Json, LONG_LIST, measure};
use super::parse::table::{Table, split};
use super::parse::whole::{self, FACT, FORMULA, UNIT, Whole};
use super::parse::{Parser, code::OBJECT, text::RunningText, words::board_words, xml::Xml};
use super::{Format, ReadOptions};
use crate::notation::{Board, Row, board_in, counts_up, pattern, plain_cell, tidy};
use crate::setters::{Program, is_iss_text};
use crate::store::Text;

/// The most lines of prose, and the most lines in all, above the one that tells the format.
const MOST_TITLES: usize = 1000;
const MOST_LINES: usize = 100_000;
const CELLS: usize = 81;
/// The start of a formula that has more than clues. `-1` alone may be a blank.
const CLAUSE: &str = r"^p (wcnf|inccnf) |^(-?[1-9]\d* +)*-([2-9]|1\d)\d* +(-?[1-9]\d* +)*0\s*$";

enum Kind {
    Text,
    /// With its separator.
    Table(u8, Columns),
    Json,
    Xml,
    Whole(whole::Kind),
}

/// The parser of an input. The titles and comments above its content have been dealt with.
pub fn parser_for(mut source: Text, sink: &mut Sink) -> Result<Box<dyn Parser>> {
    use Format::{Auto, Csv, Iss, OpenSudoku, Pencilmarks};
    let ((kind, start), format) = (detect(&mut source, &sink.options)?, sink.options.format);
    let (found, is_allowed) = match kind {
        Kind::Text => ("plain text", !matches!(format, Format::Json | OpenSudoku)),
        Kind::Table(..) => ("a table", matches!(format, Csv | Pencilmarks)),
        Kind::Json => ("JSON", !matches!(format, Format::Line | Format::Grid | Csv | OpenSudoku)),
        Kind::Xml => ("XML", format == OpenSudoku),
        Kind::Whole(whole::Kind::Iss) => ("text of ISS", format == Iss),
        Kind::Whole(_) => ("a list of clues", false),
    };
    if !is_allowed && format != Auto {
        return Err(Error::other(format!("this is {found}, and --format says {format}")));
    }
    let above = source.window()[..start].lines().zip(1..);
    above.filter(|(text, _)| is_comment(text)).for_each(|(text, line)| heed(line, text, sink));
    source.pass(start);
    sink.holds = matches!(kind, Kind::Text | Kind::Xml);
    Ok(match kind {
        Kind::Text => Box::new(RunningText(source, Default::default())),
        Kind::Table(separator, columns) => Box::new(Table::new(source, separator, columns)),
        Kind::Json => Box::new(Json { source, ..Default::default() }),
        Kind::Xml => Box::new(Xml::new(source)),
        Kind::Whole(kind) => Box::new(Whole(source, kind)),
    })
}

/// A line that may head a table: how many of its names are known, its separator and its columns.
struct Header(usize, u8, Columns);

/// The format, and where its content starts in the window.
fn detect(source: &mut Text, options: &ReadOptions) -> Result<(Kind, usize)> {
    // The best header so far, and where its rows start.
    let (mut next, mut titles, mut best) = (0, 0, None::<(Header, usize)>);
    let table = |(Header(_, separator, columns), start)| (Kind::Table(separator, columns), start);
    for _ in 0..MOST_LINES {
        let start = next;
        // JSON and XML may be one line of any length.
        while source.lines().len() <= start
            && source.window().len() < start + 4096
            && source.fill()?
        {}
        let head = source.window()[start..].trim_start_matches([' ', '\t', '\u{feff}']);
        let is_tag = |c: char| c == '!' || (titles == 0 && c.is_alphabetic());
        let from = source.window().len() - head.len();
        let may_be_json = head.starts_with(['{', '[']) && best.is_none();
        if head.strip_prefix('<').is_some_and(|it| it.starts_with(is_tag) || it.starts_with("?x")) {
            return Ok((Kind::Xml, start));
        } else if may_be_json && is_json(source, from, titles > 0, options.format)? {
            return Ok((Kind::Json, start));
        }
        let Some(end) = source.line_end(start)?.filter(|_| titles < MOST_TITLES) else { break };
        let text = tidy(&source.window()[start..end]).into_owned();
        next = end + 1;
        let is_numbered =
            !text.starts_with("# ") && text.matches([',', ';', '\t']).count() >= CELLS;
        if text.trim().is_empty() || text.starts_with("c ") || (is_comment(&text) && !is_numbered) {
            continue;
        } else if let Some(kind) = whole(&text, &source.window()[start..])? {
            return Ok((Kind::Whole(kind), start));
        } else if let Some(header) = best.take_if(|(header, _)| header.heads(&text)) {
            return Ok(table(header));
        } else if text.contains('=') && text.trim_end().ends_with(['[', '{']) {
            return Ok((Kind::Text, 0));
        }
        let has_board = !board_words(&text).is_empty();
        let row = Row::parse(0, &text).filter(|row| !row.has_prose);
        let header = (!has_board).then(|| Header::of(&text, options)).flatten();
        let header = header.filter(|header| row.is_none() || header.2.has_cells());
        let is_cells = row.is_some_and(|row| row.is_solid() && !row.is_label());
        let is_content = has_board || is_cells || Program::of(&text).is_some();
        if header.is_none() && (is_content || is_numbered || text.len() > 160) {
            let is_table = has_board && (options.column.is_some() || options.format == Format::Csv);
            let by = *b"\t;,|: ".iter().find(|by| text.as_bytes().contains(by)).unwrap_or(&b',');
            let names = || vec![""; split(&text, by).len().max(1)];
            let unnamed = || Kind::Table(by, Columns::named(names(), options));
            match unnamed_cells(source, start, options)?.or_else(|| is_table.then(unnamed)) {
                Some(kind) => return Ok((kind, start)),
                None if is_content => return Ok((Kind::Text, 0)),
                None => {}
            }
        }
        let header = header.filter(|it| it.0 > 0 || best.as_ref().is_none_or(|best| best.0.0 == 0));
        (titles, best) = (titles + 1, header.map(|header| (header, next)).or(best));
    }
    let best = best.filter(|(it, _)| it.2.names.len() > 1 && it.2.has(|role| role <= Role::Puzzle));
    Ok(best.map_or((Kind::Text, 0), table))
}

/// Whether the bracket at `from` opens JSON, and not a row, a title or an array in source code.
fn is_json(source: &mut Text, from: usize, has_title: bool, format: Format) -> Result<bool> {
    let (length, text) = (measure(source, from, LONG_LIST)?, &source.window()[from..]);
    let first = text.trim_start_matches(['[', ' ', '\t', '\n']);
    let has_key =
        first.starts_with('{') && pattern!(OBJECT).find(first).is_some_and(|key| key.start() == 0);
    let is_cut = first.starts_with("{\"") && length.as_ref().is_err_and(|error| error.is_eof());
    let is_row = |array: &str| pattern!(r"^.([^\[\n,]{0,7},){0,34}[^\[\n,]{0,7}$").is_match(array);
    let is_alone = |end: usize| {
        !is_row(&text[..end]) && text[end..].lines().next().is_none_or(|it| it.trim().is_empty())
    };
    let is_free = matches!(format, Format::Auto | Format::Pencilmarks) && !has_title;
    let is_array = is_free && length.is_ok_and(|length| length.is_none_or(is_alone));
    Ok(has_key || is_cut || is_array || first.starts_with("{}") || format == Format::Json)
}

/// The kind of a file that is one puzzle, or the error for one of a SAT solver.
fn whole(text: &str, lines: &str) -> Result<Option<whole::Kind>> {
    let is_short = text.len() < 1000 && text.contains([' ', '(', 'S']);
    let is_unit = |text: &str| text.starts_with("p cnf ") || pattern!(UNIT).is_match(text);
    Ok(match text.trim_end() {
        // ISS takes a plain board as a part of its text too.
        _ if lines.lines().take(16).any(is_iss_text) => Some(whole::Kind::Iss),
        _ if !is_short => None,
        "s SATISFIABLE" | "s UNSATISFIABLE" | "SAT" | "UNSAT" => {
            return Err(Error::other("this is a SAT solver's answer; `cluesat decode` reads it"));
        }
        text if is_unit(text) => Some(whole::Kind::Units),
        text if pattern!(CLAUSE).is_match(text) => return Err(Error::other(FORMULA)),
        text => (text.contains('.') && pattern!(FACT).is_match(text)).then_some(whole::Kind::Facts),
    })
}

impl Header {
    /// The header that a line would be with the separator that suits it best.
    fn of(text: &str, options: &ReadOptions) -> Option<Self> {
        // A lone name heads a table only as programs write it; otherwise it is a title.
        let is_asked = options.column.is_some() || options.format == Format::Csv;
        let is_lone = is_asked || text.trim().chars().all(|c| c.is_lowercase() || c == '"');
        let is_there = |by: &&u8| text.as_bytes().contains(by) || (is_lone && **by == b',');
        let header = |&separator| {
            let names = split(text, separator);
            let numbers =
                names.iter().map(|name| &**name).filter(|name| name.parse::<f32>().is_ok());
            // Numbers name the cells only if they count them, as a row of a large grid may from 1.
            let is_counted = names.len() + usize::from(names.first()? == "0") > CELLS;
            let are_cells = numbers.clone().count() >= 16 && !(is_counted && counts_up(numbers));
            let (named, columns) =
                (names.iter().filter(|it| !it.is_empty()).count(), Columns::named(&names, options));
            let known = columns.list.iter().filter(|column| column.role != Role::Other).count();
            let is_header = !are_cells && (named > 1 || columns.has(|role| role <= Role::Puzzle));
            is_header.then_some(Self(known, separator, columns))
        };
        (text.len() < 1 << 20 && !text.contains("[[")).then_some(())?;
        let headers = b",;\t|".iter().filter(is_there).filter_map(header);
        headers.max_by_key(|header| (header.0, header.2.names.len()))
    }

    /// Whether a line is a row of its table, as against a grid or a list under a title.
    fn heads(&self, text: &str) -> bool {
        let (Self(known, _, columns), fields) = (self, split(text, self.1));
        let is_board = |it: &String| {
            (it.len() > 30 && board_in(it).is_some())
                || (it.len() == 16 && it.bytes().all(|symbol| b".01234".contains(&symbol)))
                || Program::of(it).is_some()
        };
        let has_board = !board_words(text).is_empty() || fields.iter().any(is_board);
        let fits = match fields.len() {
            1 => columns.names.len() == 1 && (!text.trim().contains(' ') || text.starts_with('"')),
            count => count == columns.names.len() || *known > 0,
        };
        let is_open = *known > 0 && text.matches('"').count() % 2 == 1;
        (has_board && fits) || is_open || (columns.has_cells() && fields.len() > 10)
    }
}

/// The table with a column for each cell of a 9×9 board and no header, if one starts at `from`.
/// A small id or label looks like a cell, so some rows have to show at which column the cells start.
fn unnamed_cells(source: &mut Text, from: usize, options: &ReadOptions) -> Result<Option<Kind>> {
    let mut next = source.line_end(from)?.unwrap_or(from);
    let text = &*tidy(&source.window()[from..next]);
    let is_wide = |by: &&u8| (CELLS..8 * CELLS).contains(&text.split(char::from(**by)).count());
    let is_free = matches!(options.format, Format::Auto | Format::Csv)
        && !text.contains(['[', '{', '(', '='])
        && options.rules.implied_size().is_none_or(|size| size == 9)
        && !text.contains(" #");
    let Some(&separator) = b",;\t| ".iter().find(is_wide).filter(|_| is_free) else {
        return Ok(None);
    };
    let mut rows = vec![split(text, separator)];
    let (first, width) = (&rows[0], rows[0].len());
    // A row of a large grid repeats no digit, and a puzzle in one field is the puzzle.
    let digits = first.iter().filter(|it| matches!(plain_cell(it).as_bytes(), [b'1'..=b'9']));
    let repeats = digits.duplicates().count() > 1;
    let has_puzzle = first.iter().any(|it| it.len() == CELLS && Board::of_symbols(it).is_sparse());
    if !repeats || has_puzzle || starts(first).is_empty() {
        return Ok(None);
    }
    while let Some(end) = source.line_end(next + 1)?.filter(|_| rows.len() < 64) {
        rows.push(split(&source.window()[next + 1..end], separator));
        next = end;
    }
    rows.retain(|row| row.len() == width && !starts(row).is_empty());
    let has_id = rows.len() > 2 && counts_up(rows.iter().map(|row| &*row[0]));
    let chosen = options.column.as_ref().and_then(|it| it.parse::<usize>().ok()?.checked_sub(1));
    let fits = |start: &usize| rows.iter().all(|row| starts(row).contains(start));
    let start = match (starts(&rows[0]).into_iter().filter(fits).collect_vec().as_slice(), has_id) {
        _ if chosen.is_some_and(|start| start <= width - CELLS) => chosen.unwrap_or_default(),
        ([0], false) if width == CELLS && options.format == Format::Auto => return Ok(None),
        (&[start], false) | (&[start @ 1..=16] | &[0, start @ 1], true) => start,
        _ => {
            let doubt = if has_id { "the first may be an id" } else { "any may be a cell" };
            let advice = "give the number of the first cell's column with --column";
            return Err(Error::other(format!("of the {width} columns, {doubt}; {advice}")));
        }
    };
    let boards = (start..width).collect_vec().chunks_exact(CELLS).map(<[_]>::to_vec).collect();
    Ok(Some(Kind::Table(separator, Columns::new(vec![String::new(); width], boards, options))))
}

/// The places from which a row has the cells of one board or two, beside up to 16 other fields.
fn starts(row: &[String]) -> Vec<usize> {
    let (boards, spare) = (row.len() / CELLS, row.len() % CELLS);
    let has_empty_blanks = row.iter().filter(|field| field.is_empty()).count() > spare;
    let is_cell = |it: &String| {
        plain_cell(it).len() == 1
            && !plain_cell(it).contains(char::is_alphabetic)
            && (has_empty_blanks || !it.is_empty())
    };
    let fits =
        |&at: &usize| (1..=2).contains(&boards) && row[at..][..boards * CELLS].iter().all(is_cell);
    (0..=spare).filter(|_| spare <= 16).filter(fits).collect()
}
