//! Accidental damage gives the original puzzles or an error, in every format.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::kinds::{facts, framed};
use super::*;
use crate::format::{fpuzzles_link, write_csv, write_grids};
use crate::model::{Puzzle, Rules};

/// A way to write a file of 9×9 puzzles.
type Writer = fn(&[String]) -> String;

fn each(boards: &[String], between: &str, write: impl Fn(&str) -> String) -> String {
    boards.iter().map(|board| write(board)).join(between) + "\n"
}

fn record(board: &str) -> Record {
    Record::new(Puzzle::parse(&Rules::classic(9).unwrap(), board).unwrap())
}

fn ours(boards: &[String], write: fn(&mut Vec<u8>, &[Record]) -> std::io::Result<()>) -> String {
    let mut text = Vec::new();
    write(&mut text, &boards.iter().map(|board| record(board)).collect_vec()).unwrap();
    String::from_utf8(text).unwrap()
}

fn cells(board: &str) -> String {
    zeros(board).chars().join(",")
}

fn solo(board: &str) -> String {
    format!(
        "3x3:{}",
        board.chars().map(|c| if c == '.' { "a".into() } else { format!("{c}_") }).join("")
    )
}

const WRITERS: &[(&str, Writer)] = &[
    ("lines", |it| each(it, "\n", str::to_owned)),
    ("lines of zeros", |it| each(it, "\n", zeros)),
    ("rated lines", |it| each(it, "\n", |board| format!("{board} ED=7.2/1.2"))),
    ("pencilmark lines", |it| {
        each(it, "\n", |board| record(board).puzzle.to_pencilmarks().to_string())
    }),
    ("HoDoKu", |it| each(it, "\n", |board| format!(":0000:x:{board}:::"))),
    ("grids", |it| each(it, "\n\n", plain)),
    ("grids without gaps", |it| each(it, "\n", plain)),
    ("titled grids", |it| each(it, "\n", |board| format!("Grid 01\n{}", plain(&zeros(board))))),
    ("spaced grids", |it| each(it, "\n\n", |board| rows(board, "0", " ").join("\n"))),
    ("double-spaced grids", |it| each(it, "\n\n\n", |board| rows(board, ".", " ").join("\n\n"))),
    ("framed grids", |it| ours(it, |text, records| write_grids(text, records))),
    ("frames with spaces", |it| each(it, "\n\n", |board| framed(board, " ", " ", " "))),
    ("sheets", |it| each(it, "\n\n", |board| rows(board, "", ",").join("\n"))),
    ("LaTeX", |it| each(it, "\n\n", |board| format!("|{}|.", rows(board, " ", "|").join("|.\n|")))),
    ("Python", |it| {
        each(it, "\n", |board| format!("grid = {}", matrix(board).replace("], ", "],\n")))
    }),
    ("CSV", |it| ours(it, |text, records| write_csv(text, records))),
    ("CSV with ids", |it| "id;puzzle\n".to_owned() + &each(it, "\n", |board| format!("7;{board}"))),
    ("cells", |it| each(it, "\n", cells)),
    ("named cells", |it| format!("c{}\n{}", (0..81).join(",c"), each(it, "\n", cells))),
    ("JSON Lines", |it| each(it, "\n", |board| format!("{{\"puzzle\": \"{board}\"}}"))),
    ("JSON", |it| {
        format!("[\n{}]\n", each(it, ",\n", |board| matrix(board).replace("], ", "],\n")))
    }),
    ("OpenSudoku", |it| {
        format!(
            "<opensudoku>\n{}</opensudoku>\n",
            each(it, "\n", |board| format!("<game data=\"{board}\"/>"))
        )
    }),
    ("Solo", |it| each(it, "\n", solo)),
    ("f-puzzles", |it| each(it, "\n", |board| fpuzzles_link(&record(board), None).unwrap())),
];

/// Formats that list clues or cells of one puzzle. With a clue more or less they are well formed.
const LISTS: &[(&str, Writer)] = &[
    ("facts", |it| facts(&it[0], |row, column, digit| format!("clue({row},{column},{digit})."))),
    ("ISS", |it| facts(&it[0], |row, column, digit| format!(".~R{row}C{column}_{digit}"))),
    ("a cell a line", |it| zeros(&it[0]).chars().join("\n")),
];

/// A puzzle whose first cells have small digits as often as not, as those of a smaller board do.
/// It has a 9 in its last row, so that a sheet shows its size.
fn random_board(rng: &mut ChaCha8Rng) -> String {
    let low = *[0, 0, 16, 36, 64].choose(rng).unwrap();
    let top = char::from(b'0' + usize::isqrt(low) as u8);
    let is_kept = |cell: usize, digit| {
        if cell < low { digit <= top && (low > 16 || cell.is_multiple_of(6)) } else { true }
    };
    let symbol = |(cell, digit)| {
        if cell == 78 || (is_kept(cell, digit) && rng.random_ratio(2, 5)) { digit } else { '.' }
    };
    GRID.chars().enumerate().map(symbol).collect()
}

/// The text with one accident, and what that was.
fn damaged(text: &str, rng: &mut ChaCha8Rng) -> (String, &'static str) {
    let mut lines = text.split_inclusive('\n').map(String::from).collect_vec();
    let at = rng.random_range(0..lines.len());
    let (line, is_cell) = (lines[at].clone(), |c: char| c.is_ascii_digit() || c == '.');
    let cut = [16, 36, 64, rng.random_range(0..line.len())]
        .choose(rng)
        .unwrap()
        .min(&(line.len() - 1))
        .to_owned();
    let cell = line.match_indices(is_cell).collect_vec().choose(rng).copied();
    let accident = *["cut file", "cut line", "drop cell", "double cell", "drop row", "double row"]
        .choose(rng)
        .unwrap();
    match (accident, cell) {
        ("cut file", _) => lines.splice(at.., [line[..cut].into()]).for_each(drop),
        ("cut line", _) => lines[at] = format!("{}\n", &line[..cut]),
        ("drop cell", Some((place, _))) => lines[at].replace_range(place..=place, ""),
        ("double cell", Some((place, symbol))) => lines[at].insert_str(place, symbol),
        ("drop row", _) => lines[at].clear(),
        _ => lines.insert(at, line),
    }
    (lines.concat(), accident)
}

/// Whether some boards are what a text holds if that is itself a well-formed file.
fn is_well_formed(text: &str, write: Writer, found: &[String]) -> bool {
    // An empty row at the edge of a sheet may be a margin.
    let is_kept = |c: char| c.is_ascii_digit() || c == '.' || c == ',';
    let bare = |text: &str| {
        text.lines()
            .filter(|row| {
                !row.trim_matches([',', '|', ' ', '.']).is_empty()
                    || row.len() > 30
                    || !row.contains([',', '|'])
            })
            .flat_map(|row| row.matches(is_kept))
            .join("")
    };
    let again = found.iter().map(|board| match board.len() {
        729 => as_line(board),
        _ => board.clone(),
    });
    // A first line that has no digit left is a title.
    let body =
        text.split_once('\n').filter(|(first, _)| first.starts_with('h') && first.len() < 32);
    let (again, text) = (bare(&write(&again.collect_vec())), bare(body.map_or(text, |it| it.1)));
    // What follows the last board may be cut, and so may the title or frame of the next.
    again.starts_with(&text) || text.strip_prefix(&again).is_some_and(|rest| rest.len() < 3)
}

fn as_line(marks: &str) -> String {
    let puzzle = Puzzle::parse(&Rules::classic(9).unwrap(), marks).unwrap();
    crate::format::as_givens(&puzzle).unwrap().to_string()
}

#[test]
fn damage_never_changes_a_puzzle_in_silence() {
    let rng = &mut crate::testing::rng(14);
    let (mut refused, mut misses) = (0, Vec::new());
    let rounds =
        std::env::var("CLUESAT_DAMAGE_ROUNDS").map_or(60, |rounds| rounds.parse().unwrap());
    for (&(format, write), _) in WRITERS.iter().chain(LISTS).cartesian_product(0..rounds) {
        let is_list = LISTS.iter().any(|list| list.0 == format);
        let boards = (0..if is_list { 1 } else { 3 }).map(|_| random_board(rng)).collect_vec();
        let whole = write(&boards);
        let originals = shown(&whole);
        let spelled =
            |board: &String| if board.len() == 729 { as_line(board) } else { board.clone() };
        assert_eq!(originals.iter().map(spelled).collect_vec(), boards, "{format}\n{whole}");

        let (text, accident) = damaged(&whole, rng);
        let (errors, found): (Vec<_>, Vec<_>) =
            shown(&text).into_iter().partition(|it| it.starts_with("input"));
        refused += usize::from(!errors.is_empty());
        // A lone line has no other to be measured by, and a 4×4 puzzle may stand among any.
        let is_lone = errors.is_empty()
            && found.len() == 1
            && text.lines().filter(|it| it.contains(['.', '0'])).count()
                <= 1 + usize::from(text.starts_with('c'));
        let is_small =
            |board: &String| board.len() == 16 && !(13..16).contains(&board.matches('.').count());
        let has_other_size = found.iter().any(|board| board.len() != originals[0].len());
        let is_sound = match (has_other_size, errors.is_empty()) {
            (true, _) => is_lone || found.iter().all(|it| originals.contains(it) || is_small(it)),
            (false, false) => found.iter().all(|board| originals.contains(board)),
            // Emptying a field of a sheet makes a blank, and dropping a line of a list drops a puzzle.
            _ => found == originals || is_list || is_well_formed(&text, write, &found),
        };
        if !is_sound {
            misses.push(format!("{format}, {accident}: {found:?} {errors:?} from\n{text}"));
        }
    }
    assert!(
        misses.is_empty(),
        "{} misses\n{}",
        misses.len(),
        misses.iter().unique_by(|it| it.split(':').next()).join("\n")
    );
    assert!(refused * 2 > WRITERS.len() * rounds, "only {refused} were damaged");
}
