//! A line that holds a whole puzzle, perhaps among a hash, a rating and a solution.

use itertools::Itertools;

use super::comment::{header, is_comment, stated_solution};
use super::words::{board_words, is_separator};
use crate::format::draft::{Draft, JIGSAW_MAP, Role, Sink, names_a_rule, rank};
use crate::format::record::Original;
use crate::format::{Alphabet, Record};
use crate::model::alphabet::{plain_has_blanks, plain_value};
use crate::model::{Puzzle, Rules};
use crate::notation::{Board, is_number, lists_cells, pattern, span};
use crate::setters::{check_beside, rule_label};
use crate::store::Text;

/// Hands in the puzzle among the `words` of `text`, which a `comment` follows from its `#` on.
pub fn offer(line: u64, [text, comment]: [&str; 2], words: &[&str], sink: &mut Sink) {
    let board = |word: &str| match word.contains(',') {
        true => Board::of_cells(word.split(','), true),
        false => Board::of_symbols(&word.replace(' ', "")),
    };
    let mut boards =
        words.iter().zip(0..).map(|(it, at)| (at, Role::Other, board(it))).collect_vec();
    boards.retain(|(.., board)| words.len() == 1 || !board.is_jigsaw_map());
    if boards.is_empty() || (boards.len() < words.len() && sink.options.rules.jigsaw.is_empty()) {
        return sink.refuse(line, JIGSAW_MAP);
    } else if rank(&mut boards).is_err() {
        return sink.refuse(line, "the line holds more than one puzzle; choose one with --column");
    }
    let (chosen, _, board) = boards.remove(0);
    let (place, lead) = (span(text, words[chosen]), &text[..span(text, words[0]).start]);
    // Under a line of rules, such words are remarks on those.
    let after = &text[span(text, words[words.len() - 1]).end..];
    if let (None, Err(cause)) = (&sink.header, check_beside([lead, after], &sink.options.rules)) {
        return sink.refuse(line, cause);
    }
    let is_quoted = || pattern!(r#"(?i),"[^"]*\br\d+c\d"#).is_match(text);
    let may_name = text.contains(['c', 'C', '(']) && !lead.starts_with(':');
    if may_name && (lists_cells(after, names_a_rule) || (text.contains('"') && is_quoted())) {
        return sink.refuse(line, "a field names cells, so it may hold a rule; add a header row");
    }
    let is_near =
        |other: &Board| !other.is_sparse() || other.cell_count * 2 >= board.cell_count.min(81);
    let (solved, beside) =
        boards.into_iter().find(|it| is_near(&it.2)).map(|it| (words[it.0], it.2)).unzip();
    // Too little may be left of a solution for it to look like a board.
    let next = text[place.end..].split(is_separator).find(|word| !word.is_empty());
    let is_due = sink.pairing.has_pairs_on_lines;
    let remnant = next.filter(|it| is_due && it.len() >= 4 && is_number(it) && !it.contains('0'));
    let commented = stated_solution(comment);
    let comment = if commented.is_some() { "" } else { comment };
    // HoDoKu's library lines start with the codes of a technique, and are all 9×9.
    let is_hodoku = lead.starts_with(':');
    let name = comment.get(1..).or(Some(lead.trim_matches(is_separator)).filter(|_| !is_hodoku));
    let mut draft = Draft::new(board, name);
    draft.rules.size = is_hodoku.then_some(9);
    draft.solution = beside.or(commented).or(remnant.map(Board::of_symbols));
    sink.pairing.has_pairs_on_lines = draft.solution.is_some() && sink.options.solutions;
    sink.pairing.heed(lead);
    check_length(&mut draft, next.is_none() && comment.is_empty(), sink);
    if sink.options.keep_fields {
        let spans = [Some(place.clone()), solved.map(|word| span(text, word))];
        let cuts = spans.iter().flatten().flat_map(|span| [span.start, span.end]);
        let cuts = cuts.chain([0, text.len()]).sorted().collect_vec();
        let pieces = cuts.windows(2).map(|cut| &text[cut[0]..cut[1]]).chain([comment]);
        let places =
            spans.map(|it| it.and_then(|it| cuts.iter().rposition(|&cut| cut == it.start)));
        let (values, places) = (pieces.map_into().collect(), places.map(Vec::from_iter));
        draft.original = Some(Original { values, places, ..Original::default() }.into());
    }
    let is_in_one_piece = draft.board.text == words[chosen];
    let column = |cell| text[..place.start].chars().count() + cell;
    sink.offer_placed(line, draft, &|cell| is_in_one_piece.then(|| (line, column(cell))));
}

/// Looks at the first lines, as far as they are at hand, for how long a whole one is.
pub fn measure(lines: &str, sink: &mut Sink) {
    let lines = lines.lines().take(16).take_while(|it| !is_comment(it) || header(it).is_none());
    let words = lines.filter(|line| !is_comment(line)).flat_map(board_words).take(3);
    let lengths = words.map(Board::of_symbols).filter(Board::is_whole).map(|it| it.cell_count);
    sink.line_length.get_or_insert_with(|| lengths.max().unwrap_or(0));
}

/// Refuses a board of a smaller size that `ends_line`, if it may be a longer line that was cut.
pub fn check_length(Draft { board, rules, .. }: &mut Draft, ends_line: bool, sink: &mut Sink) {
    let (count, whole) = (board.cell_count, sink.line_length.unwrap_or(0));
    let is_stated = sink.size().or(rules.implied_size()).is_some() || sink.pairing.label.is_some();
    if count == whole || is_stated || !board.is_whole() {
        return;
    }
    let (symbols, clues) = (board.text.as_bytes(), count - board.blank_count());
    // A 4×4 board is what it seems if it could be a proper puzzle, is empty, or is no 9×9's start.
    let has_clash = symbols.windows(2).any(|pair| pair[0] > b'0' && pair[0] == pair[1]);
    let places = symbols.iter().zip(0..).filter(|(symbol, _)| **symbol > b'0');
    let mut houses = places.flat_map(|(it, at)| [(it, at / 4), (it, 4 + at % 4)]);
    let is_small = count == 16 && (has_clash || clues == 0 || (clues >= 4 && houses.all_unique()));
    // So is a board whose digits are all small by more than chance, unless they are pencilmarks.
    let chance = (count as f64 / whole as f64).sqrt().powi(clues as i32);
    let are_marks =
        symbols.iter().zip((b'1'..=b'9').cycle()).all(|(&it, mark)| it == mark || it < b'1');
    let is_evident =
        is_small || ((chance < 1e-4 || clues == count) && !(whole == 729 && are_marks));
    if ends_line && count < whole && !is_evident {
        let advice = "if it is whole, put the line \"# rules: default\" where the size changes";
        board.flaw = Some(format!("the puzzle has {count} cells among lines of {whole}; {advice}"));
    } else {
        sink.line_length = Some(count);
    }
}

/// A list of 9×9 lines in digits, in which the next such line needs no further thought: their
/// rules, and whether they have blanks.
pub struct Listing(Rules, bool);

impl Listing {
    /// The list that the last record starts, which was a line.
    pub fn after(sink: &Sink) -> Option<Self> {
        let Record { puzzle, alphabet, solution, original, .. } =
            sink.queue.back()?.as_ref().ok()?;
        let is_plain = *alphabet == Alphabet::Standard && solution.is_none() && original.is_none();
        let has_blanks = puzzle.givens().filter(|givens| givens.len() == 81)?.contains(&0);
        (is_plain && sink.pairing.label.is_none()).then(|| Self(puzzle.rules().clone(), has_blanks))
    }

    /// Reads some lines as [`offer`] would. It leaves the last, under which a solution may stand.
    pub fn read(&self, source: &mut Text, sink: &mut Sink) -> bool {
        let (text, mut read) = (source.lines().as_bytes(), 0);
        let mut next = self.first_line(text);
        for line in source.line..source.line + 64 {
            let Some((symbols, length)) = next else { break };
            next = self.first_line(&text[read + length..]);
            if next.is_some() {
                let puzzle = Puzzle::from_valid_givens(&self.0, symbols.map(plain_value));
                sink.queue.push_back(Ok(Record { line, ..Record::new(puzzle) }));
                read += length;
            }
        }
        source.pass(read);
        read > 0
    }

    /// The symbols of the first line and its length with its end, if it belongs to the list.
    #[inline]
    fn first_line<'a>(&self, text: &'a [u8]) -> Option<(&'a [u8; 81], usize)> {
        let (symbols, rest) = text.split_first_chunk::<81>()?;
        plain_has_blanks(9, symbols).filter(|&has_blanks| has_blanks == self.1)?;
        let trailer = &rest[..rest.iter().take(40).position(|&byte| byte == b'\n')?];
        let is_plain = |byte: &u8| matches!(byte, b'\t' | b' '..=b'z') && !b"#+\"(".contains(byte);
        let mut words = trailer.split(|&byte| is_separator(byte.into()));
        let is_cell = |word: &[u8]| matches!(word, [b'r' | b'R', b'1'..=b'9', ..]);
        let is_idle_word =
            |word: &[u8]| word.len() < 16 && rule_label(word).is_none() && !is_cell(word);
        let mut is_idle = || words.next() == Some(&[]) && words.all(is_idle_word);
        let is_listed = trailer.is_empty() || (self.1 && trailer.iter().all(is_plain) && is_idle());
        is_listed.then_some((symbols, 82 + trailer.len()))
    }
}
