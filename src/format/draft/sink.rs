//! Where every parser hands in its boards, to be joined with their rules and queued as records.

use std::collections::VecDeque;

use super::pairing::{Label, Pairing, Relation};
use crate::format::error::ERRORS_IN_A_ROW;
use crate::format::record::Original;
use crate::format::{Alphabet, Format, ReadError, ReadOptions, Record};
use crate::model::{BoxShape, Rules, RulesSpec, Variant};
use crate::notation::{Board, Misread, Reading, is_number};

pub const JIGSAW_MAP: &str = "this is a map of a jigsaw or of cages; state it in a rules file";
const ASTRAY: &str = "this solution stands apart from its puzzle, or is its second; put one right \
                      under each puzzle, or pass them over with --ignore wrong-solution";

/// A record as a parser found it.
#[derive(Default)]
pub struct Draft {
    pub board: Board,
    /// The rules that the record itself states.
    pub rules: RulesSpec,
    pub alphabet: Option<Alphabet>,
    pub name: Option<String>,
    pub solution: Option<Board>,
    pub original: Option<Box<Original>>,
}

pub type Drafted = Result<Draft, String>;

impl Draft {
    pub fn new(board: Board, name: Option<&str>) -> Self {
        let name = name.map(str::trim).filter(|name| !name.is_empty()).map(String::from);
        Self { board, name, ..Self::default() }
    }
}

/// Gives the line and the column of a cell.
type Locator<'a> = &'a dyn Fn(usize) -> Option<(u64, usize)>;

#[derive(Default)]
pub struct Sink {
    pub options: ReadOptions,
    pub queue: VecDeque<Result<Record, ReadError>>,
    /// Whether what follows a record may yet state a rule for it, and how many items therefore
    /// stay in the queue.
    pub holds: bool,
    pub held: usize,
    pub errors_in_a_row: usize,
    pub is_cut_short: bool,
    has_refused_solution: bool,
    /// The last `# rules:` line joined with the flags, or the number of that line if it is bad.
    pub header: Option<Result<RulesSpec, u64>>,
    /// What `#` lines have said about the next record.
    pub next_alphabet: Option<Alphabet>,
    pub next_name: Option<String>,
    /// The cells of the one-line puzzles under the last `# rules:` line, once that is looked into.
    pub line_length: Option<usize>,
    /// The size, number of cells and alphabet of the last record.
    last: Option<(usize, usize, Alphabet)>,
    /// The rules of the last few records by what those stated, so that each is built once.
    built: Vec<(RulesSpec, Rules)>,
    pub pairing: Pairing,
}

impl Sink {
    pub fn new(options: &ReadOptions) -> Self {
        let solutions = options.solutions || options.keep_fields;
        Self { options: ReadOptions { solutions, ..options.clone() }, ..Self::default() }
    }

    fn standing(&self) -> &RulesSpec {
        self.header.iter().flatten().next().unwrap_or(&self.options.rules)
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

    /// Whether nothing has said what stands for the boxes.
    pub fn has_usual_boxes(&self) -> bool {
        let RulesSpec { box_shape, jigsaw, variants, .. } = self.standing();
        box_shape.is_none() && jigsaw.is_empty() && !variants.contains(&Variant::Latin)
    }

    /// Sets the rules for the records that follow.
    pub fn set_rules(&mut self, line: u64, stated: Result<RulesSpec, String>) {
        self.pairing.follow(None);
        let merged = stated.and_then(|stated| self.options.rules.clone().merged(&stated));
        self.header = Some(merged.map_err(|cause| self.refuse(line, cause)).map_err(|()| line));
        (self.line_length, self.built) = (None, Vec::new());
    }

    /// Reports a rule of unknown scope. The records that are held and the rest go unanswered.
    pub fn refuse_rule(&mut self, line: u64, cause: impl Into<String>) {
        let held = self.queue.split_off(self.queue.len().saturating_sub(self.held));
        let lost = held.iter().flatten().next().map(|it| it.line);
        let lost = lost.map(|line| format!("the puzzle of line {line} is not answered: "));
        self.queue.extend(held.into_iter().filter(Result::is_err));
        self.set_rules(line, Err(lost.unwrap_or_default() + &cause.into()));
    }

    pub fn refuse(&mut self, line: u64, cause: impl std::fmt::Display) {
        self.held = 0;
        self.reject(ReadError::at(line, cause));
    }

    /// Reports a line that may be a mere heading, so that a rule under it still reaches back.
    pub fn reject(&mut self, error: ReadError) {
        self.pairing.follow(None);
        (self.next_alphabet, self.next_name) = (None, None);
        self.held = if (1..32).contains(&self.held) { self.held + 1 } else { 0 };
        self.pairing.is_unreadable = true;
        self.errors_in_a_row += 1;
        self.queue.extend((self.errors_in_a_row <= ERRORS_IN_A_ROW).then_some(Err(error)));
    }

    /// Reports why the input is read no further.
    pub fn stop(&mut self, mut error: ReadError) {
        error.cause.extend(error.line.map(|_| "; the rest is not read"));
        (self.is_cut_short, self.errors_in_a_row) = (true, 0);
        self.reject(error);
    }

    /// Whether the queue starts with an item that is complete.
    #[inline]
    pub fn has_ready(&self) -> bool {
        let is_waiting = self.options.solutions && self.pairing.is_waiting;
        self.queue.len() > self.held.max(is_waiting.into())
    }

    /// Takes a record that is complete in itself.
    pub fn offer(&mut self, line: u64, draft: Drafted) {
        self.push(line, draft.map_err(Misread::from), &|_| None);
        self.pairing.follow(None);
    }

    /// Takes a board that stands in running text, where it may be the solution of the one above.
    pub fn offer_placed(&mut self, line: u64, draft: Draft, place: Locator) {
        let (is_alone, is_full) = (draft.solution.is_none(), draft.board.is_full());
        if is_alone && self.next_name.is_none() && self.take_as_solution(line, &draft) {
            return;
        }
        if draft.board.is_jigsaw_map() {
            return self.refuse_rule(line, JIGSAW_MAP);
        }
        self.push(line, Ok(draft), place);
        if let Some(Ok(Record { puzzle, alphabet, .. })) = self.queue.back() {
            self.pairing.follow((is_alone && !is_full).then(|| (puzzle.clone(), *alphabet)));
        }
    }

    /// Deals with a board if it is a solution, and tells whether it is.
    fn take_as_solution(&mut self, line: u64, Draft { board, name, .. }: &Draft) -> bool {
        let ReadOptions { solutions, format, .. } = self.options;
        let may_be_bare = solutions && name.is_none() && format == Format::Auto;
        match (self.pairing.relate(board, may_be_bare), self.queue.back_mut()) {
            (None, _) => return false,
            (Some(Relation::Solution), Some(Ok(record))) if solutions => state(record, board),
            (Some(Relation::Astray), _) => self.refuse_solution(line),
            _ => {}
        }
        self.next_alphabet = None;
        true
    }

    /// Takes a board that can only be a solution.
    pub fn take_solution(&mut self, line: u64, board: Board) {
        self.pairing.label = Some(Label::Plain);
        if !self.take_as_solution(line, &Draft::new(board, None)) {
            self.pairing.follow(None);
            self.refuse_solution(line);
        }
    }

    /// Says, once and only where solutions are wanted, that one belongs to no known puzzle.
    pub fn refuse_solution(&mut self, line: u64) {
        if self.options.solutions && !std::mem::replace(&mut self.has_refused_solution, true) {
            self.held += usize::from(self.held > 0);
            self.queue.push_back(Err(ReadError::at(line, ASTRAY)));
        }
    }

    fn push(&mut self, line: u64, draft: Result<Draft, Misread>, place: Locator) {
        self.held = 0;
        match draft.and_then(|draft| self.record(line, draft)) {
            Ok(record) => {
                (self.errors_in_a_row, self.held) = (0, self.holds.into());
                self.queue.push_back(Ok(record));
            }
            Err(Misread(None, cause)) => self.refuse(line, cause),
            Err(Misread(Some(cell), cause)) => self.reject(match place(cell) {
                Some((line, at)) => ReadError::at(line, cause).in_column(at + 1),
                None => ReadError::at(line, format!("in cell {}, {cause}", cell + 1)),
            }),
        }
    }

    fn record(&mut self, line: u64, draft: Draft) -> Result<Record, Misread> {
        let Draft { board, rules, alphabet, name, solution, mut original } = draft;
        board.flaw.as_ref().map_or(Ok(()), Err)?;
        if let Some(Err(line)) = self.header {
            Err(format!("the puzzle is under the rules of line {line}, which cannot be read"))?;
        }
        let (rules, prefer_groups) =
            (self.rules(rules, &board)?, self.options.format == Format::Pencilmarks);
        let stated = self.options.alphabet.or(alphabet).or(self.next_alphabet.take());
        let last = self.last.filter(|last| last.0 == rules.size() && last.0 > 9).map(|last| last.2);
        let (puzzle, alphabet) =
            Reading { rules: &rules, stated, last, prefer_groups }.puzzle(&board)?;
        self.last = Some((rules.size(), board.cell_count, alphabet));
        original.iter_mut().for_each(|original| original.has_outer_rules |= self.header.is_some());
        let name = self.next_name.take().or(name);
        let mut record = Record { puzzle, line, name, alphabet, solution: None, original };
        solution.filter(|_| self.options.solutions).inspect(|board| state(&mut record, board));
        Ok(record)
    }

    /// The rules of a board: those that stand, with those that its record states.
    fn rules(&mut self, mut stated: RulesSpec, board: &Board) -> Result<Rules, Misread> {
        let fixed = stated.implied_size().or(self.size());
        let size = fixed.or_else(|| board.implied_size(self.options.format == Format::Pencilmarks));
        let size = size.filter(|&size| board.fits(size));
        stated.size = Some(size.ok_or_else(|| self.misfit(board, fixed))?);
        if let Some((_, rules)) = self.built.iter().find(|(known, _)| *known == stated) {
            return Ok(rules.clone());
        }
        let rules = Rules::new(&self.standing().clone().merged(&stated)?)?;
        self.built.truncate(15);
        self.built.insert(0, (stated, rules.clone()));
        Ok(rules)
    }

    fn misfit(&self, board: &Board, fixed: Option<usize>) -> String {
        let &Board { ref text, cell_count: count, side, .. } = board;
        if let Some((side, size)) = side.zip(fixed) {
            return format!("the grid is {side}x{side}, but the rules are for size {size}");
        }
        let last = self.last.map(|last| last.1).filter(|&last| count < last + last / 4);
        let usual = [16, 36, 64, 81, 144, 256, 625, 729].into_iter();
        let nearest = usual.min_by_key(|usual| count.abs_diff(*usual) << (*usual != 81) as u8);
        let expected = fixed.map(|size| size.saturating_pow(2)).or(last).or(nearest).unwrap_or(81);
        let is_bare = count < expected && is_number(text) && text.find('0') > Some(0);
        let hint = if is_bare { "; a spreadsheet may have dropped its leading zeros" } else { "" };
        format!("the puzzle has {count} cells, not {expected}{hint}")
    }
}

fn state(record: &mut Record, solution: &Board) {
    record.solution = Some(Reading::grid(record.puzzle.rules(), record.alphabet, solution).into());
}
