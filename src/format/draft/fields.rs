//! A record made of fields, as tables, JSON and XML have them.

use std::cmp::Reverse;

use itertools::Itertools;

use super::entries::entries;
use super::stated::{Field, rules_of};
use super::{Columns, Draft, Drafted, Role};
use crate::format::record::{Frame, Original};
use crate::format::{Format, ReadOptions};
use crate::notation::{Board, board_in, is_board_word, is_number, quoted};
use crate::setters::{Program, Setting};

/// Fields that hold the puzzle again, turned or relabelled.
const IMAGES: [&str; 3] = ["canonical", "minlex", "image_of"];

/// A board that may be the puzzle, with its place among the fields.
type Candidate = (usize, Role, Board);

/// The column of the puzzle and its draft, and the other boards.
type Choice = (usize, Draft, Vec<Candidate>);

/// Puts the puzzle first among some boards, or gives the places of two that could both be it.
pub fn rank(boards: &mut Vec<Candidate>) -> Result<(), [usize; 2]> {
    let longest = boards.iter().map(|(.., board)| board.cell_count).max().unwrap_or(0);
    let is_id = |Board { text, cell_count, .. }: &Board| {
        let is_hash =
            text.bytes().all(|byte| byte.is_ascii_hexdigit()) && text.contains(char::is_alphabetic);
        cell_count * 2 <= longest && (is_hash || (is_number(text) && *cell_count <= 20))
    };
    boards.retain(|(_, role, board)| *role < Role::Other || !is_id(board));
    // A board with hardly a blank is a solution with a slip.
    let rank = |(_, role, board): &Candidate| {
        let (is_filled, length) = (board.flaw.is_none() && !board.is_sparse(), board.cell_count);
        (*role > Role::Puzzle, is_filled, board.is_full(), *role, Reverse(length.checked_ilog2()))
    };
    boards.sort_by_key(rank);
    match &boards[..] {
        [a, b, ..] if rank(a) == rank(b) && a.2.text != b.2.text => Err([a.0, b.0]),
        _ => Ok(()),
    }
}

/// The puzzle of a setter's link, id or document. `None` for other text, unless `format` asks for it.
pub fn imported(text: &str, format: Format, options: &ReadOptions) -> Option<Drafted> {
    // A label such as `9x9:` before a board makes no game id.
    let is_board = |(_, rest): (_, &str)| !rest.contains(['_', ',']) && is_board_word(rest);
    let is_own = |&it: &Program| it != Program::Solo || !text.split_once(':').is_some_and(is_board);
    let program = format.program().or_else(|| Program::of(text).filter(is_own))?;
    Some(program.read(text, &options.skip_fields).map(|setting| {
        let board = |cells: &[String]| Board::of_cells(cells.iter().map(String::as_str), true);
        let puzzle = board(&setting.cells());
        let Setting { rules, title, solution, .. } = setting;
        let solution = (!solution.is_empty()).then(|| board(&solution));
        Draft { rules, solution, ..Draft::new(puzzle, title.as_deref()) }
    }))
}

impl Columns {
    fn field<'a>(&'a self, at: usize, values: &[&'a str]) -> Field<'a> {
        let column = &self.list[at];
        (&self.names[column.places[0]], column.role, values[column.places[0]])
    }

    fn choose(&self, values: &[&str], options: &ReadOptions) -> Result<Choice, String> {
        let (list, text) = (&self.list, |at| self.field(at, values).2.trim());
        let last = if options.column.is_some() { Role::Chosen } else { Role::Other };
        let eligible = list.iter().positions(|column| column.role <= last);
        let boards =
            eligible.clone().filter_map(|at| Some((at, list[at].role, list[at].board(values)?)));
        let mut boards =
            boards.filter(|(_, role, it)| *role < Role::Other || it.is_meant()).collect();
        let name = |at: usize| match self.field(at, values).0 {
            "" => format!("column {}", list[at].places[0] + 1),
            name => quoted(name),
        };
        let both = |[one, other]: [_; 2]| format!("both {} and {}", name(one), name(other));
        let doubt = rank(&mut boards).map_err(both);
        doubt.map_err(|both| both + " could be the puzzle; choose one with --column")?;
        // A full board must not stand in for a puzzle that is damaged.
        if boards.first().is_none_or(|(_, role, board)| *role > Role::Puzzle && board.is_full()) {
            let link = |at| Some((at, imported(text(at), Format::Auto, options)?));
            if let Some((at, draft)) = eligible.clone().find_map(link) {
                return Ok((at, draft?, boards));
            }
            let field = |at| (name(at), text(at));
            let is_named =
                |&at: &usize| list[at].role <= Role::Puzzle && !text(at).starts_with('[');
            if let Some((name, text)) = eligible.clone().find(is_named).map(field) {
                return Err(match text.bytes().all(|byte| b"0123456789.".contains(&byte)) {
                    _ if text.is_empty() => format!("{name} is empty"),
                    true => format!("the puzzle has {} cells, not 16", text.len()),
                    false => format!("{name} holds {}, not a puzzle", quoted(text)),
                });
            }
        }
        let wanted = options.column.as_ref().map(|column| format!(" under {}", quoted(column)));
        let are_rules = || self.has(Role::states_rules);
        let hint =
            wanted.or_else(|| are_rules().then(|| "; give a rules file with --rules".into()));
        boards.first().ok_or_else(|| format!("no puzzle found{}", hint.unwrap_or_default()))?;
        let (at, _, board) = boards.remove(0);
        Ok((at, Draft::new(board, None), boards))
    }

    /// The record of a row, which has a value for each name. In a table, the columns of the puzzle
    /// and of its solution keep those roles, so that a later row that is damaged is seen to be.
    pub fn draft(&mut self, frame: Frame, values: &[&str], options: &ReadOptions) -> Drafted {
        let (at, mut draft, boards) = self.choose(values, options)?;
        let others = self.list.iter().positions(|column| column.places.len() == 1);
        let others = others.filter(|&it| it != at).map(|it| self.field(it, values)).collect_vec();
        let find =
            |role| others.iter().find(|it| it.1 == role && !it.2.trim().is_empty()).map(|it| it.2);
        draft.rules = rules_of(&others, options)?.merged(&draft.rules)?;
        let rivals = boards.iter().filter(|it| it.2.is_other_than(&draft.board));
        if let Some(key) =
            rivals.map(|it| self.field(it.0, values).0).find(|it| !IMAGES.contains(it))
        {
            return Err(format!("a second puzzle is in the field {key:?}; choose with --column"));
        }
        // Data sets mean many things by a size, so it counts only if it fits.
        let size = find(Role::Size).and_then(|size| size.trim().parse().ok());
        draft.rules.size = draft.rules.size.or(size.filter(|&size| draft.board.fits(size)));
        draft.alphabet =
            find(Role::Alphabet).map(str::parse).transpose().map_err(|e| format!("{e}"))?;
        draft.name =
            find(Role::Name).or(find(Role::Id)).map(|name| name.trim().into()).or(draft.name);

        let mut stated =
            self.list.iter().positions(|it| options.solutions && it.role == Role::Solution);
        let read =
            |at: usize| self.list[at].board(values).or_else(|| damaged(self.field(at, values)));
        let mut unnamed =
            boards.into_iter().filter(|(.., it)| !it.is_sparse() && !it.is_jigsaw_map());
        let solution = stated.clone().find_map(|at| Some((at, read(at)?)));
        let (solved, solution) = solution.or_else(|| unnamed.next().map(|it| (it.0, it.2))).unzip();
        if options.keep_fields {
            let places =
                |at: Option<usize>| at.map_or(Vec::new(), |at| self.list[at].places.clone());
            let places = [Some(at), solved.or(stated.next())].map(places);
            let (names, values) =
                (self.names.clone(), values.iter().map(|&it| it.into()).collect());
            draft.original =
                Some(Original { frame, names, values, places, ..Original::default() }.into());
        }
        if matches!(frame, Frame::Table(_)) && draft.board.is_whole() {
            self.list[at].role = self.list[at].role.min(Role::Puzzle);
            let solved = solved.filter(|_| solution.as_ref().is_some_and(Board::is_whole));
            solved.into_iter().for_each(|at| self.list[at].role = Role::Solution);
        }
        Ok(Draft { solution: solution.or(draft.solution), ..draft })
    }
}

/// What a solution's field holds if that is no board: nothing for a count or a short word such as
/// a yes or a no, and the first of several solutions.
fn damaged((key, _, text): Field) -> Option<Board> {
    let (text, digits) = (text.trim(), text.matches(char::is_numeric).count());
    if text.starts_with(['[', '{']) {
        let first = entries(text).ok().and_then(|items| board_in(items.first()?.1));
        let flaw = || Board::flawed(format!("{} is not a grid", quoted(text)));
        return first.filter(Board::is_whole).or_else(|| (digits > 0).then(flaw));
    }
    let may_be_count = key.to_lowercase().ends_with(['s', 't']);
    let is_cut = digits >= if is_number(text) && !may_be_count { 2 } else { 8 };
    (is_cut || text.len() >= 16 || text.starts_with('#')).then(|| Board::of_symbols(text))
}
