//! Where every format hands in its boards, to be joined with their rules and queued as records.

use std::collections::VecDeque;

use super::board::{Board, is_number};
use super::error::Fault;
use super::pairing::{Label, Pairing, Relation};
use super::stated::merge;
use super::values::{Misread, Reading, Values};
use super::{Alphabet, Format, ReadOptions, Record};
use crate::model::{BoxShape, Grid, Puzzle, Rules, RulesSpec, Variant};

/// How many sets of rules are remembered, so that a file which mixes a few builds each once.
const REMEMBERED_RULES: usize = 16;

/// A record as a format found it.
pub(super) struct Draft {
    pub board: Board,
    pub line: u64,
    /// The rules that the record itself states.
    pub rules: RulesSpec,
    pub alphabet: Option<Alphabet>,
    pub name: Option<String>,
    /// Whether the name is a comment after the board, which is never a label.
    pub is_remarked: bool,
    pub solution: Option<Board>,
}

impl Draft {
    pub fn new(line: u64, board: Board) -> Self {
        Self {
            board,
            line,
            rules: RulesSpec::default(),
            alphabet: None,
            name: None,
            is_remarked: false,
            solution: None,
        }
    }

    pub fn named(self, name: Option<&str>) -> Self {
        let name = name.map(str::trim).filter(|name| !name.is_empty());
        Self { name: name.map(String::from), ..self }
    }
}

pub(super) struct Sink {
    pub options: ReadOptions,
    pub queue: VecDeque<Result<Record, Fault>>,
    /// The flags together with the last `# rules:` line, or the number of that line if it is bad.
    standing: Result<RulesSpec, u64>,
    /// What `#` lines have said about the next record.
    pub next_alphabet: Option<Alphabet>,
    pub next_name: Option<String>,
    /// The size, number of cells and alphabet of the last record.
    last: Option<(usize, usize, Alphabet)>,
    built: Vec<(RulesSpec, Rules)>,
    pub pairing: Pairing,
    /// Whether the last record came with a solution that was wanted.
    pub had_solution: bool,
}

impl Sink {
    pub fn new(options: &ReadOptions) -> Self {
        Self {
            options: options.clone(),
            queue: VecDeque::new(),
            standing: Ok(options.rules.clone()),
            next_alphabet: None,
            next_name: None,
            last: None,
            built: Vec::new(),
            pairing: Pairing::default(),
            had_solution: false,
        }
    }

    /// The size that the flags or a header line have fixed.
    pub fn size(&self) -> Option<usize> {
        self.standing.as_ref().ok()?.implied_size()
    }

    /// Whether there are rules of this size, which there are not if boxes need it to be composite.
    pub fn allows_size(&self, size: usize) -> bool {
        let is_latin =
            self.standing.as_ref().is_ok_and(|spec| spec.variants.contains(&Variant::Latin));
        self.size().map_or(is_latin || BoxShape::squarest(size).is_some(), |fixed| fixed == size)
    }

    /// Sets the rules for the records that follow.
    pub fn set_rules(&mut self, line: u64, stated: Result<RulesSpec, String>) {
        self.pairing.close();
        let merged = stated.and_then(|stated| merge(self.options.rules.clone(), &stated));
        self.standing = merged.map_err(|cause| {
            self.reject(Fault::at(line, cause));
            line
        });
    }

    pub fn reject(&mut self, fault: Fault) {
        (self.next_alphabet, self.next_name) = (None, None);
        self.pairing.note_unreadable();
        self.queue.push_back(Err(fault));
    }

    /// Whether the queue starts with an item that is complete. Where solutions are wanted, the
    /// last record stays until it is clear that none follows.
    #[inline]
    pub fn has_ready(&self) -> bool {
        self.queue.len() > usize::from(self.options.solutions && self.pairing.is_waiting())
    }

    /// Takes a board that stands in running text, where it may be the solution of the one above.
    /// `place` gives the line and column of a cell.
    pub fn offer_placed(&mut self, draft: Draft, place: impl Fn(usize) -> Option<(u64, usize)>) {
        let is_alone = draft.solution.is_none();
        if is_alone && self.next_name.is_none() && self.take_as_solution(&draft) {
            return;
        }
        let is_open = is_alone && !draft.board.is_full();
        self.push(draft, place);
        match self.queue.back() {
            Some(Ok(record)) if is_open => {
                self.pairing.open(record.puzzle.clone(), record.alphabet)
            }
            Some(Ok(_)) => self.pairing.close(),
            _ => self.pairing.note_unreadable(),
        }
    }

    /// Deals with a board if it is a solution, and tells whether it is.
    pub fn take_as_solution(&mut self, draft: &Draft) -> bool {
        let title = draft.name.as_deref().filter(|_| !draft.is_remarked);
        self.pairing.label = title.and_then(Label::of).or(self.pairing.label);
        let may_be_bare =
            self.options.solutions && draft.name.is_none() && self.options.format == Format::Auto;
        match self.pairing.relate(&draft.board, may_be_bare) {
            Relation::None => return false,
            Relation::Solution if self.options.solutions => {
                if let Some(Ok(record)) = self.queue.back_mut() {
                    record.solution = Some(Box::new(solution_of(record, &draft.board)));
                }
            }
            Relation::Astray if self.options.solutions => self.queue.push_back(Err(Fault::at(
                draft.line,
                "this solution stands apart from its puzzle, or is its second; put one right under \
                 each puzzle, or pass them over with --ignore wrong-solution",
            ))),
            _ => {}
        }
        self.next_alphabet = None;
        true
    }

    /// Queues a record, or its fault.
    fn push(&mut self, draft: Draft, place: impl Fn(usize) -> Option<(u64, usize)>) {
        let line = draft.line;
        self.had_solution = self.options.solutions && draft.solution.is_some();
        let record = self.record(draft).map_err(|Misread { cell, cause }| {
            match (cell, cell.and_then(place)) {
                (_, Some((line, column))) => {
                    Fault { column: Some(column as u64 + 1), ..Fault::at(line, cause) }
                }
                (Some(cell), _) => Fault::at(line, format!("in cell {}, {cause}", cell + 1)),
                (None, _) => Fault::at(line, cause),
            }
        });
        self.queue.push_back(record);
    }

    /// Takes a record that is complete in itself, and in which a cell has no column of its own.
    pub fn offer(&mut self, line: u64, draft: Result<Draft, String>) {
        match draft {
            Ok(draft) => self.push(draft, |_| None),
            Err(cause) => self.reject(Fault::at(line, cause)),
        }
        self.pairing.close();
    }

    fn record(&mut self, draft: Draft) -> Result<Record, Misread> {
        let (announced, title) = (self.next_alphabet.take(), self.next_name.take());
        let Draft { board, line, name, .. } = draft;
        if let Some(flaw) = board.flaw {
            return Err(flaw.into());
        }
        let standing = self.standing.clone().map_err(|line| {
            format!("the puzzle is under the rules of line {line}, which cannot be read")
        })?;
        let mut spec = merge(standing, &draft.rules)?;
        let size = self.size_of(&board, spec.implied_size())?;
        spec.size = Some(size);
        let rules = self.rules(spec)?;
        let reading = Reading {
            size,
            stated: self.options.alphabet.or(draft.alphabet).or(announced),
            last: self.last.filter(|last| last.0 == size && size > 9).map(|last| last.2),
            prefer_groups: self.options.format == Format::Pencilmarks,
        };
        let (values, alphabet) = reading.read(&board)?;
        let puzzle = match values {
            Values::Givens(givens) => Puzzle::from_givens(&rules, givens)?,
            Values::Pencilmarks(allowed) => Puzzle::from_pencilmarks(&rules, allowed)?,
        };
        self.last = Some((size, board.cell_count, alphabet));
        let record = Record { puzzle, line, name: title.or(name), alphabet, solution: None };
        let solution = draft.solution.filter(|_| self.options.solutions);
        let solution = solution.map(|board| Box::new(solution_of(&record, &board)));
        Ok(Record { solution, ..record })
    }

    fn size_of(&self, board: &Board, fixed: Option<usize>) -> Result<usize, String> {
        let count = board.cell_count;
        let fits = |size: &usize| {
            size.checked_pow(2) == Some(count)
                || (board.side.is_none() && size.checked_pow(3) == Some(count))
        };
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
        let lost_zeros = count < expected && is_number(&board.text) && !board.text.starts_with('0');
        let hint = match lost_zeros && board.text.contains('0') {
            true => "; a spreadsheet may have dropped its leading zeros",
            false => "",
        };
        Err(format!("the puzzle has {count} cells, not {expected}{hint}"))
    }

    fn rules(&mut self, spec: RulesSpec) -> Result<Rules, Misread> {
        if let Some((_, rules)) = self.built.iter().find(|(known, _)| *known == spec) {
            return Ok(rules.clone());
        }
        let rules = Rules::new(&spec)?;
        self.built.truncate(REMEMBERED_RULES - 1);
        self.built.insert(0, (spec, rules.clone()));
        Ok(rules)
    }
}

/// The grid that a stated solution is.
fn solution_of(record: &Record, board: &Board) -> Result<Grid, String> {
    let rules = record.puzzle.rules();
    if let Some(flaw) = &board.flaw {
        return Err(flaw.clone());
    }
    if board.cell_count != rules.cell_count() {
        return Err(format!("it has {} cells, not {}", board.cell_count, rules.cell_count()));
    }
    match Reading::known(rules.size(), record.alphabet)
        .read(board)
        .map_err(|misread| misread.cause)?
        .0
    {
        Values::Givens(digits) => Grid::new(rules, digits).map_err(|cause| cause.to_string()),
        Values::Pencilmarks(_) => Err("it has cells with several digits".into()),
    }
}
