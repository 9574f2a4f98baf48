//! A record made of fields, as tables, JSON and XML have them.

use std::cmp::Reverse;

use itertools::Itertools;

use super::columns::Columns;
use super::entries::entries;
use super::imported::imported;
use super::keys::{Role, folded};
use super::sink::Draft;
use super::stated::{merge, rules_of};
use crate::format::cells::board::{Board, is_number};
use crate::format::cells::field::board_in;
use crate::format::error::quoted;
use crate::format::options::{Format, ReadOptions};
use crate::format::record::{Frame, Original};
use crate::model::RulesSpec;

/// A board that may be the puzzle, with its place among the fields.
pub type Candidate = (usize, Role, Board);

/// Puts the puzzle first among some boards, or gives the places of two that could both be it.
pub fn rank(boards: &mut Vec<Candidate>) -> Result<(), [usize; 2]> {
    let longest = boards.iter().map(|(.., board)| board.cell_count).max().unwrap_or(0);
    let is_id = |board: &Board| {
        let is_hash = !is_number(&board.text) && !board.is_whole();
        board.text.bytes().all(|byte| byte.is_ascii_hexdigit())
            && (is_hash || (1..=20).contains(&board.cell_count))
    };
    boards.retain(|(_, role, board)| {
        *role < Role::Other || board.cell_count * 2 > longest || !is_id(board)
    });
    // A board with hardly a blank is a solution with a slip.
    let rank = |(_, role, board): &Candidate| {
        let is_filled = board.flaw.is_none() && !board.is_sparse();
        let length = Reverse(board.cell_count.max(1).ilog2());
        (*role > Role::Puzzle, is_filled, board.is_full(), *role, length)
    };
    if boards.len() > 1 {
        boards.sort_by_cached_key(rank);
    }
    match &boards[..] {
        [first, second, ..] if rank(first) == rank(second) && first.2.text != second.2.text => {
            Err([first.0, second.0])
        }
        _ => Ok(()),
    }
}

/// The record of a row, which has a value for each name. `None` if no field is meant as a board.
///
/// The columns of the puzzle and of its solution keep those roles for later rows, so that one
/// cannot stand in for the other when that is damaged.
pub fn draft(
    line: u64,
    frame: Frame,
    columns: &mut Columns,
    values: &[&str],
    outer: &RulesSpec,
    options: &ReadOptions,
) -> Result<Option<Draft>, String> {
    let Columns { names, list } = columns;
    let field =
        |at: usize| (&*names[list[at].places[0]], list[at].role, values[list[at].places[0]]);
    let last_role = if options.column.is_some() { Role::Chosen } else { Role::Other };
    let eligible = (0..list.len()).filter(|&at| list[at].role <= last_role);
    let candidate = |at: usize| {
        let (role, board) = (list[at].role, list[at].board(values)?);
        let is_board = board.is_whole() || board.flaw.is_some() || board.cell_count > 64;
        (role < Role::Other || is_board).then_some((at, role, board))
    };
    let mut boards = eligible.clone().filter_map(candidate).collect_vec();
    let name = |at: usize| match field(at).0 {
        "" => format!("column {}", list[at].places[0] + 1),
        name => quoted(name),
    };
    rank(&mut boards).map_err(|[one, other]| {
        format!(
            "both {} and {} could be the puzzle; choose one with --column",
            name(one),
            name(other)
        )
    })?;
    let is_found =
        boards.first().is_some_and(|(_, role, board)| *role <= Role::Puzzle || !board.is_full());
    let linked = |at: usize| Some((at, imported(line, field(at).2, Format::Auto, options)?));
    let named = |&at: &usize| list[at].role <= Role::Puzzle && !field(at).2.starts_with(['[', '{']);
    let (at, mut draft) = match eligible.clone().filter(|_| !is_found).find_map(linked) {
        Some((at, draft)) => (at, draft?),
        None => match eligible.clone().find(|at| !is_found && named(at)) {
            Some(at) => (at, Draft::new(line, unreadable(&name(at), field(at).2.trim()))),
            None if boards.is_empty() => return Ok(None),
            None => (boards[0].0, Draft::new(line, boards.remove(0).2)),
        },
    };

    let with_role = |role| {
        (0..list.len()).map(field).find(|field| field.1 == role && !field.2.trim().is_empty())
    };
    let others = (0..list.len()).filter(|&other| other != at && list[other].places.len() == 1);
    draft.rules = merge(rules_of(others.map(field), outer.clone(), options)?, &draft.rules)?;
    // Data sets mean many things by a size, so it counts only if it fits.
    let size = with_role(Role::Size).and_then(|field| field.2.trim().parse::<usize>().ok());
    let fits =
        |size: &usize| (2..4).any(|power| size.checked_pow(power) == Some(draft.board.cell_count));
    draft.rules.size =
        draft.rules.size.or(size.filter(fits).filter(|_| draft.board.side.is_none()));
    let alphabet = with_role(Role::Alphabet).map(|field| field.2.parse()).transpose();
    draft.alphabet = alphabet.map_err(|cause| format!("{cause}"))?.or(draft.alphabet);
    if let Some((.., name)) = with_role(Role::Name).or(with_role(Role::Id)) {
        draft = draft.named(Some(name));
    }

    let stated = (0..list.len()).filter(|&at| options.solutions && list[at].role == Role::Solution);
    let sound = |at: usize| {
        list[at].board(values).or_else(|| damaged_solution(field(at).0, field(at).2.trim()))
    };
    let unnamed =
        boards.into_iter().find(|(.., board)| !board.is_sparse() && !board.is_jigsaw_map());
    let solution = stated.clone().find_map(|at| Some((at, sound(at)?)));
    let (solved, solution) = solution.or(unnamed.map(|(at, _, board)| (at, board))).unzip();
    if options.keep_fields {
        let places = [Some(at), solved.or(stated.clone().next())]
            .map(|at| at.map(|at| list[at].places.clone()).unwrap_or_default());
        let mut original =
            Original::new(frame, values.iter().map(|&value| value.into()).collect(), places);
        (original.names, original.has_outer_rules) =
            (names.clone(), *outer != RulesSpec::default());
        draft.original = Some(original);
    }
    if draft.board.is_whole() && matches!(frame, Frame::Table { .. }) {
        list[at].role = list[at].role.min(Role::Puzzle);
        let is_grid = solution.as_ref().is_some_and(|board| board.is_whole() && board.is_full());
        solved.filter(|_| is_grid).into_iter().for_each(|at| list[at].role = Role::Solution);
    }
    draft.solution = solution.or(draft.solution);
    Ok(Some(draft))
}

/// What a solution's field holds if that is no board: nothing for a count or a short word such as
/// a yes or a no, and the first of several solutions.
fn damaged_solution(key: &str, text: &str) -> Option<Board> {
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    if text.starts_with(['[', '{']) {
        let first = entries(text).ok().and_then(|items| board_in(items.first()?.1));
        let flaw = || Board::flawed(format!("{} is not a grid", quoted(text)));
        return first.filter(Board::is_whole).or_else(|| (digits > 0).then(flaw));
    }
    let may_be_count =
        matches!(folded(key).as_str(), "solutions" | "answers" | "target" | "output");
    let is_damaged = (is_number(text) && digits >= 2 && !may_be_count) || digits >= 8;
    (is_damaged || text.len() >= 16 || text.starts_with('#')).then(|| Board::of_symbols(text))
}

/// The board of a field that should hold one and does not, which yields the right message.
fn unreadable(name: &str, text: &str) -> Board {
    match text {
        "" => Board::flawed(format!("{name} is empty")),
        _ if text.contains(' ') || !text.contains(|c: char| c.is_ascii_digit() || c == '.') => {
            Board::flawed(format!("{name} holds {}, which is not a puzzle", quoted(text)))
        }
        _ => Board::of_symbols(text),
    }
}
