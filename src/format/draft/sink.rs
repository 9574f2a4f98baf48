//! Where every parser hands in its boards, to be joined with their rules and queued as records.

use std::collections::VecDeque;

use super::pairing::{Label, Pairing, Relation};
use super::stated::merge;
use crate::format::alphabet::Alphabet;
use crate::format::cells::board::{Board, is_number};
use crate::format::cells::values::{Misread, Reading, Values};
use crate::format::error::ReadError;
use crate::format::limits;
use crate::format::options::{Format, ReadOptions};
use crate::format::record::{Original, Record};
use crate::model::{BoxShape, Grid, Puzzle, Rules, RulesSpec, Variant};

/// How many sets of rules are remembered, so that a file which mixes a few builds each once.
const REMEMBERED_RULES: usize = 16;

/// A record as a parser found it.
#[derive(Default)]
pub struct Draft {
    pub board: Board,
    pub line: u64,
    /// The rules that the record itself states.
    pub rules: RulesSpec,
    pub alphabet: Option<Alphabet>,
    pub name: Option<String>,
    pub solution: Option<Board>,
    pub original: Option<Box<Original>>,
}

impl Draft {
    pub fn new(line: u64, board: Board) -> Self {
        Self { board, line, ..Self::default() }
    }

    pub fn named(self, name: Option<&str>) -> Self {
        let name = name.map(str::trim).filter(|name| !name.is_empty());
        Self { name: name.map(String::from), ..self }
    }
}

#[derive(Default)]
pub struct Sink {
    pub options: ReadOptions,
    pub queue: VecDeque<Result<Record, ReadError>>,
    /// Whether the last record stays in the queue, since what follows may yet state a rule for it.
    pub holds_last: bool,
    faults_in_a_row: usize,
    has_refused_solution: bool,
    /// The last `# rules:` line joined with the flags, or the number of that line if it is bad.
    header: Option<Result<RulesSpec, u64>>,
    /// What `#` lines have said about the next record.
    pub next_alphabet: Option<Alphabet>,
    pub next_name: Option<String>,
    /// The cells of the one-line puzzles under the last `# rules:` line, once that is looked into.
    pub line_length: Option<usize>,
    /// The size, number of cells and alphabet of the last record.
    last: Option<(usize, usize, Alphabet)>,
    /// Rules by what the record stated, under the last `# rules:` line.
    built: Vec<(RulesSpec, Rules)>,
    pub pairing: Pairing,
}

impl Sink {
    pub fn new(options: &ReadOptions) -> Self {
        let solutions = options.solutions || options.keep_fields;
        Self { options: ReadOptions { solutions, ..options.clone() }, ..Self::default() }
    }

    fn standing(&self) -> &RulesSpec {
        self.header.as_ref().and_then(|header| header.as_ref().ok()).unwrap_or(&self.options.rules)
    }

    /// The size that the flags or a header line have fixed.
    pub fn size(&self) -> Option<usize> {
        self.standing().implied_size()
    }

    /// Whether there are rules of this size, which there are not if boxes need it to be composite.
    pub fn allows_size(&self, size: usize) -> bool {
        let is_latin = self.standing().variants.contains(&Variant::Latin);
        self.size().map_or(is_latin || BoxShape::squarest(size).is_some(), |fixed| fixed == size)
    }

    /// Sets the rules for the records that follow.
    pub fn set_rules(&mut self, line: u64, stated: Result<RulesSpec, String>) {
        let merged = stated.and_then(|stated| merge(self.options.rules.clone(), &stated));
        self.header = Some(merged.map_err(|cause| self.offer(line, Err(cause))).map_err(|()| line));
        (self.line_length, self.built) = (None, Vec::new());
        self.pairing.close();
    }

    pub fn reject(&mut self, error: ReadError) {
        (self.next_alphabet, self.next_name, self.holds_last) = (None, None, false);
        self.pairing.note_unreadable();
        self.faults_in_a_row += 1;
        if self.faults_in_a_row <= limits::FAULTS_IN_A_ROW {
            self.queue.push_back(Err(error));
        }
    }

    /// Takes back the last record if it is still held, since it has a rule that cannot be used.
    pub fn retract(&mut self) {
        if std::mem::take(&mut self.holds_last) {
            self.queue.pop_back();
        }
    }

    pub fn is_swamped(&self) -> bool {
        self.faults_in_a_row >= limits::FAULTS_IN_A_ROW
    }

    /// Whether the queue starts with an item that is complete.
    #[inline]
    pub fn has_ready(&self) -> bool {
        let is_waiting = self.options.solutions && self.pairing.is_waiting();
        self.queue.len() > usize::from(is_waiting || self.holds_last)
    }

    /// Takes a record that is complete in itself.
    pub fn offer(&mut self, line: u64, draft: Result<Draft, String>) {
        match draft {
            Ok(draft) => self.push(draft, |_| None),
            Err(cause) => self.reject(ReadError::at(line, cause)),
        }
        self.pairing.close();
    }

    /// Takes a board that stands in running text, where it may be the solution of the one above.
    /// `place` gives the line and column of a cell.
    pub fn offer_placed(&mut self, draft: Draft, place: impl Fn(usize) -> Option<(u64, usize)>) {
        let is_alone = draft.solution.is_none();
        if is_alone && self.next_name.is_none() && self.take_as_solution(&draft) {
            return;
        }
        let is_open = is_alone && !draft.board.is_full();
        if !is_open && draft.board.is_jigsaw_map() {
            self.retract();
            return self.offer(draft.line, Err(JIGSAW_MAP.into()));
        }
        self.push(draft, place);
        match self.queue.back() {
            Some(Ok(last)) if is_open => self.pairing.open(last.puzzle.clone(), last.alphabet),
            Some(Ok(_)) => self.pairing.close(),
            _ => {}
        }
    }

    /// Deals with a board if it is a solution, and tells whether it is.
    pub fn take_as_solution(&mut self, draft: &Draft) -> bool {
        let ReadOptions { solutions, format, .. } = self.options;
        let may_be_bare = solutions && draft.name.is_none() && format == Format::Auto;
        match (self.pairing.relate(&draft.board, may_be_bare), self.queue.back_mut()) {
            (Relation::None, _) => return false,
            (Relation::Solution, Some(Ok(record))) if solutions => {
                record.solution = Some(Box::new(solution_of(record, &draft.board)));
            }
            (Relation::Astray, _) if solutions => self.refuse_solution(draft.line),
            _ => {}
        }
        self.next_alphabet = None;
        true
    }

    /// Takes a board that can only be a solution.
    pub fn take_solution(&mut self, line: u64, board: Board) {
        self.pairing.label = Some(Label::Plain);
        if !self.take_as_solution(&Draft::new(line, board)) && self.options.solutions {
            self.pairing.close();
            self.refuse_solution(line);
        }
    }

    pub fn refuse_solution(&mut self, line: u64) {
        let cause = "this solution stands apart from its puzzle, or is its second; put one right \
                     under each puzzle, or pass them over with --ignore wrong-solution";
        self.holds_last = false;
        if !std::mem::replace(&mut self.has_refused_solution, true) {
            self.queue.push_back(Err(ReadError::at(line, cause)));
        }
    }

    fn push(&mut self, draft: Draft, place: impl Fn(usize) -> Option<(u64, usize)>) {
        let line = draft.line;
        match self.record(draft) {
            Ok(record) => {
                (self.faults_in_a_row, self.holds_last) = (0, false);
                self.queue.push_back(Ok(record));
            }
            Err(Misread { cell, cause }) => self.reject(match (cell, cell.and_then(place)) {
                (_, Some((line, column))) => {
                    ReadError { column: Some(column as u64 + 1), ..ReadError::at(line, cause) }
                }
                (Some(cell), _) => ReadError::at(line, format!("in cell {}, {cause}", cell + 1)),
                (None, _) => ReadError::at(line, cause),
            }),
        }
    }

    fn record(&mut self, draft: Draft) -> Result<Record, Misread> {
        let (announced, title) = (self.next_alphabet.take(), self.next_name.take());
        let Draft { board, line, name, mut original, .. } = draft;
        if let Some(flaw) = board.flaw {
            return Err(flaw.into());
        }
        if let Some(Err(line)) = self.header {
            return Err(format!(
                "the puzzle is under the rules of line {line}, which cannot be read"
            )
            .into());
        }
        let rules = self.rules(draft.rules, &board)?;
        let size = rules.size();
        let reading = Reading {
            size,
            stated: self.options.alphabet.or(draft.alphabet).or(announced),
            last: self.last.filter(|last| last.0 == size && size > 9).map(|last| last.2),
            prefer_groups: self.options.format == Format::Pencilmarks,
        };
        let (values, alphabet) = reading.read(&board)?;
        let puzzle = match values {
            Values::Givens(givens) if reading.prefer_groups && givens.contains(&0) => {
                return Err(
                    "the board has blanks, so it is not pencilmarks as --format says".into()
                );
            }
            Values::Givens(givens) => Puzzle::from_givens(&rules, givens)?,
            Values::Pencilmarks(allowed) => Puzzle::from_pencilmarks(&rules, allowed)?,
        };
        self.last = Some((size, board.cell_count, alphabet));
        original.iter_mut().for_each(|original| original.has_outer_rules |= self.header.is_some());
        let record =
            Record { puzzle, line, name: title.or(name), alphabet, solution: None, original };
        let solution = draft.solution.filter(|_| self.options.solutions);
        let solution = solution.map(|board| Box::new(solution_of(&record, &board)));
        Ok(Record { solution, ..record })
    }

    /// The rules of a board: those that stand, with those that its record states.
    fn rules(&mut self, mut stated: RulesSpec, board: &Board) -> Result<Rules, Misread> {
        let fixed = stated.implied_size().or(self.size());
        stated.size = Some(self.size_of(board, fixed)?);
        if let Some((_, rules)) = self.built.iter().find(|(known, _)| *known == stated) {
            return Ok(rules.clone());
        }
        let rules = Rules::new(&merge(self.standing().clone(), &stated)?)?;
        self.built.truncate(REMEMBERED_RULES - 1);
        self.built.insert(0, (stated, rules.clone()));
        Ok(rules)
    }

    fn size_of(&self, board: &Board, fixed: Option<usize>) -> Result<usize, String> {
        let count = board.cell_count;
        let powers = 2..if board.side.is_some() { 3 } else { 4 };
        let fits =
            |size: &usize| powers.clone().any(|power| size.checked_pow(power) == Some(count));
        let size = fixed.or_else(|| board.implied_size(self.options.format == Format::Pencilmarks));
        if let Some(size) = size.filter(fits) {
            return Ok(size);
        }
        if let (Some(side), Some(size)) = (board.side, fixed) {
            return Err(format!("the grid is {side}x{side}, but the rules are for size {size}"));
        }
        let last = self.last.map(|last| last.1).filter(|&last| count < last + last / 4);
        let usual = [16, 36, 64, 81, 144, 256, 625, 729].into_iter();
        let nearest = usual.min_by_key(|usual| count.abs_diff(*usual) << (*usual != 81) as u8);
        let expected = fixed.map(|size| size.saturating_pow(2)).or(last).or(nearest).unwrap_or(81);
        let lost_zeros =
            count < expected && is_number(&board.text) && board.text.find('0') > Some(0);
        let hint =
            if lost_zeros { "; a spreadsheet may have dropped its leading zeros" } else { "" };
        Err(format!("the puzzle has {count} cells, not {expected}{hint}"))
    }
}

pub const JIGSAW_MAP: &str = "a jigsaw map stands beside the puzzle; state it in a rules file";

/// The grid that a stated solution is.
fn solution_of(record: &Record, board: &Board) -> Result<Grid, String> {
    let rules = record.puzzle.rules();
    if let Some(flaw) = &board.flaw {
        return Err(flaw.clone());
    }
    if board.cell_count != rules.cell_count() {
        return Err(format!("it has {} cells, not {}", board.cell_count, rules.cell_count()));
    }
    let reading = Reading::known(rules.size(), record.alphabet).read(board);
    match reading.map_err(|misread| misread.cause)?.0 {
        Values::Givens(digits) => Grid::new(rules, digits).map_err(|cause| cause.to_string()),
        Values::Pencilmarks(_) => Err("it has cells with several digits".into()),
    }
}
