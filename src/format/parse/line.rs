//! A line that holds a whole puzzle, perhaps among a hash, a rating and a solution.

use itertools::Itertools;

use super::comment::{is_comment, is_header, stated_solution};
use crate::format::alphabet::{Alphabet, MAX_SYMBOL_SIZE, is_blank, plain_has_blanks, plain_value};
use crate::format::cells::board::{Board, is_board_word, is_number, is_spreadsheet_number};
use crate::format::cells::row::span;
use crate::format::draft::fields::{Candidate, rank};
use crate::format::draft::keys::Role;
use crate::format::draft::pairing::Label;
use crate::format::draft::sink::{Draft, JIGSAW_MAP, Sink};
use crate::format::record::{Frame, Original, Record};
use crate::format::source::Source;
use crate::model::{Puzzle, Rules};

fn is_separator(c: char) -> bool {
    matches!(
        c,
        ' ' | '\t'
            | ','
            | ';'
            | ':'
            | '|'
            | '"'
            | '\''
            | '='
            | '&'
            | '/'
            | '('
            | ')'
            | '['
            | ']'
            | '{'
            | '}'
    )
}

/// The words of a tidy line that are boards, unless the only one is short enough to be a row.
pub fn board_words(text: &str) -> Vec<&str> {
    let words = text.split(is_separator).filter(|word| !word.is_empty());
    let is_alone = words.clone().nth(1).is_none();
    let is_board = |word: &&str| match word.len() {
        _ if is_spreadsheet_number(word) => true,
        ..=MAX_SYMBOL_SIZE if is_alone => false,
        64.. if is_alone && word.contains(char::is_alphanumeric) => true,
        _ => is_board_word(word),
    };
    whole(text).map_or_else(|| words.clone().filter(is_board).collect(), |board| vec![board])
}

/// A board with separators in it: numbers with commas between them on one too large for symbols,
/// N words of N symbols, or 81 symbols in a few long pieces.
fn whole(text: &str) -> Option<&str> {
    let words = text.split_ascii_whitespace();
    let least = (MAX_SYMBOL_SIZE + 1).pow(2) - 1;
    let numbered =
        words.clone().find(|word| word.len() > least && word.matches(',').count() >= least);
    let is_rating = |word: &str| word.len() <= 6 && word.split('.').all(is_number);
    let count = words.clone().count();
    let is_rows = count >= 16
        && words.clone().all(|word| word.len() == count)
        && !words.clone().all(|word| word.as_bytes().is_sorted());
    let is_pieces = count > 1
        && words.clone().map(str::len).sum::<usize>() == 81
        && words.clone().flat_map(str::bytes).all(|byte| byte.is_ascii_digit() || is_blank(byte))
        && words.clone().any(|word| word.len() >= 16)
        && !words.clone().take(1).chain(words.last()).any(is_rating);
    numbered.or((is_rows || is_pieces).then(|| text.trim()))
}

/// Hands in the puzzle among the `words` of `text`, and tells whether a solution stood beside it.
/// `comment` is what follows a `#`, and `is_due` whether the last line had a solution.
pub fn offer(
    line: u64,
    text: &str,
    words: &[&str],
    comment: Option<&str>,
    is_due: bool,
    sink: &mut Sink,
) -> bool {
    let board = |(place, word): (usize, &&str)| match word {
        _ if word.contains(',') => (place, Role::Other, Board::of_cells(word.split(','), true)),
        _ if word.contains(' ') => (place, Role::Other, Board::of_symbols(&word.replace(' ', ""))),
        _ => (place, Role::Other, Board::of_symbols(word)),
    };
    let mut boards: Vec<Candidate> = words.iter().enumerate().map(board).collect();
    let has_map =
        boards.len() > 1 && boards.extract_if(.., |(.., board)| board.is_jigsaw_map()).count() > 0;
    let cause = match rank(&mut boards) {
        _ if boards.is_empty() || (has_map && sink.options.rules.jigsaw.is_empty()) => {
            Some(JIGSAW_MAP)
        }
        ranked => {
            ranked.err().map(|_| "the line holds more than one puzzle; choose one with --column")
        }
    };
    if let Some(cause) = cause {
        sink.offer(line, Err(cause.into()));
        return is_due;
    }
    let (chosen, _, board) = boards.remove(0);
    let place = span(text, words[chosen]);
    let (lead, trailer) = (&text[..span(text, words[0]).start], &text[place.end..]);
    let beside = boards
        .into_iter()
        .find(|(.., other)| !other.is_sparse() || other.cell_count * 2 >= board.cell_count.min(81));
    let (solved, beside) = beside.map(|(at, _, board)| (words[at], board)).unzip();
    let commented = comment.and_then(stated_solution);
    let name = comment.filter(|_| commented.is_none()).or(Some(lead.trim_matches(is_separator)));
    let mut draft = Draft::new(line, board).named(name);
    draft.solution = beside.or(commented).or_else(|| remnant(trailer, is_due));
    sink.pairing.label = Label::of(lead).or(sink.pairing.label);
    // HoDoKu's library lines start with the codes of a technique, and are all 9×9.
    if lead.starts_with(':') {
        draft.rules.size = Some(9);
        draft = draft.named(comment);
    }
    check_length(&mut draft, comment.is_none() && trailer.trim().is_empty(), sink);
    if sink.options.keep_fields {
        let places = [Some(place.clone()), solved.map(|word| span(text, word))];
        let cuts = places.iter().flatten().flat_map(|place| [place.start, place.end]);
        let cuts = cuts.chain([0, text.len()]).sorted().collect_vec();
        let mut pieces =
            cuts.iter().tuple_windows().map(|(&from, &to)| text[from..to].to_owned()).collect_vec();
        pieces.extend(
            comment.filter(|text| stated_solution(text).is_none()).map(|text| format!("#{text}")),
        );
        let piece =
            |place: std::ops::Range<usize>| cuts.iter().rposition(|&cut| cut == place.start);
        draft.original = Some(Original::new(
            Frame::Line,
            pieces,
            places.map(|place| Vec::from_iter(place.and_then(piece))),
        ));
    }
    let (has_solution, is_in_one_piece) =
        (draft.solution.is_some(), draft.board.text == words[chosen]);
    let column = |cell| text[..place.start].chars().count() + cell;
    sink.offer_placed(draft, |cell| is_in_one_piece.then(|| (line, column(cell))));
    has_solution
}

/// What is left of a solution in the text after a puzzle. A short number counts only if one `is_due`.
fn remnant(trailer: &str, is_due: bool) -> Option<Board> {
    let first = trailer.split(is_separator).find(|word| !word.is_empty() && is_due)?;
    (is_number(first) && !first.contains('0') && first.len() >= 4).then(|| Board::of_symbols(first))
}

/// Looks at the first lines, as far as they are at hand, for how long a whole one is.
pub fn measure(lines: &str, sink: &mut Sink) {
    let lines = lines.lines().take(16).take_while(|line| !(is_comment(line) && is_header(line)));
    let words = lines.filter(|line| !is_comment(line)).flat_map(board_words).take(3);
    let length =
        || words.map(Board::of_symbols).filter(Board::is_whole).map(|board| board.cell_count).max();
    sink.line_length = sink.line_length.or_else(|| length().or(Some(0)));
}

/// Refuses a board that has the length of a smaller size, if it may be a longer line that was cut.
/// One that `ends_line` may be, unless its digits are all small by more than chance.
pub fn check_length(draft: &mut Draft, ends_line: bool, sink: &mut Sink) {
    let (board, expected) = (&draft.board, sink.line_length.unwrap_or(0));
    let count = board.cell_count;
    if !board.is_whole()
        || sink.size().or(draft.rules.implied_size()).is_some()
        || sink.pairing.label.is_some()
    {
        return;
    }
    let chance =
        || (count as f64 / expected as f64).sqrt().powi((count - board.blank_count()) as i32);
    let is_marks = || {
        board
            .text
            .bytes()
            .zip((b'1'..=b'9').cycle())
            .all(|(symbol, mark)| symbol == mark || symbol < b'1')
    };
    // A 4×4 board is what it seems if it has clues enough for one solution, or none, or a clash.
    let digits = || board.text.bytes().filter(|symbol| matches!(symbol, b'1'..=b'9'));
    let is_small = || {
        count == 16
            && (!(1..4).contains(&digits().count())
                || board
                    .text
                    .as_bytes()
                    .windows(2)
                    .any(|pair| pair[0] > b'0' && pair[0] == pair[1]))
    };
    if ends_line
        && count < expected
        && !is_small()
        && ((expected == 729 && is_marks()) || (chance() > 1e-4 && !board.is_full()))
    {
        draft.board.flaw = Some(format!(
            "the puzzle has {count} cells among lines of {expected}; if it is whole, put a line \
             \"# rules: default\" where the size changes"
        ));
    } else {
        sink.line_length = Some(count);
    }
}

/// A list of 9×9 lines in digits, in which the next such line needs no further thought.
pub struct Listing {
    rules: Rules,
    has_blanks: bool,
}

impl Listing {
    /// The list that the last record starts, which was a line.
    pub fn after(sink: &Sink) -> Option<Self> {
        let Record { puzzle, alphabet, solution, original, .. } =
            sink.queue.back()?.as_ref().ok()?;
        let is_plain = *alphabet == Alphabet::Standard && solution.is_none() && original.is_none();
        let has_blanks = puzzle.givens().filter(|givens| givens.len() == 81)?.contains(&0);
        (is_plain && sink.pairing.label.is_none())
            .then(|| Self { rules: puzzle.rules().clone(), has_blanks })
    }

    /// Reads some lines as [`offer`] would. It leaves the last, under which a solution may stand.
    pub fn read(&self, source: &mut Source, sink: &mut Sink) -> bool {
        let (text, mut read) = (source.lines().as_bytes(), 0);
        let mut next = self.length(text, sink.options.solutions);
        for line in source.line..source.line + 64 {
            let (Some(length), Some(symbols)) = (next, text[read..].first_chunk::<81>()) else {
                break;
            };
            next = self.length(&text[read + length..], sink.options.solutions);
            if next.is_some() {
                let puzzle = Puzzle::from_valid_givens(&self.rules, symbols.map(plain_value));
                sink.queue.push_back(Ok(Record { line, ..Record::new(puzzle) }));
                read += length;
            }
        }
        source.pass(read);
        read > 0
    }

    /// The length of the first line with its end, if it belongs to the list.
    #[inline]
    fn length(&self, text: &[u8], wants_solutions: bool) -> Option<usize> {
        let (symbols, rest) = text.split_first_chunk::<81>()?;
        plain_has_blanks(9, symbols).filter(|&has| has == self.has_blanks)?;
        if *rest.first()? == b'\n' {
            return Some(82);
        }
        let trailer = &rest[..memchr::memchr(b'\n', rest).filter(|&length| length < 40)?];
        let is_plain = |byte: &u8| matches!(byte, b'\t' | b' '..=b'"' | b'$'..=b'z');
        let may_be_solution =
            |word: &[u8]| word.len() >= 16 || (wants_solutions && word.contains(&b'+'));
        let mut words = trailer.split(|&byte| is_separator(byte.into()));
        (self.has_blanks
            && words.next()?.is_empty()
            && trailer.iter().all(is_plain)
            && !words.any(may_be_solution))
        .then_some(82 + trailer.len())
    }
}
