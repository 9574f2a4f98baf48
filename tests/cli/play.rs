//! `play`: whole games by prompts, saved games, and the state of the terminal afterwards.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::*;

const SMALL: &str = "..1.3.....32....";

fn play(args: &[&str], script: impl Into<Vec<u8>>) -> Run {
    cluesat_with_input(&[&["play", "--plain"], args].concat(), script)
}

/// The moves that fill a 9×9 or 4×4 puzzle in, with `gap` between the words of each.
fn winning_moves(puzzle: &str, grid: &str, gap: &str) -> String {
    let size = puzzle.len().isqrt();
    let blanks =
        puzzle.match_indices('.').map(|(at, _)| (at / size + 1, at % size + 1, &grid[at..=at]));
    blanks.map(|(row, column, digit)| format!("W{gap}{row}{gap}{column}{gap}{digit}\n")).collect()
}

/// The boards that were shown, without the clock.
fn boards(run: &Run) -> Vec<&str> {
    run.stdout.split("\n   c1").skip(1).map(|rest| rest.split(" Time: ").next().unwrap()).collect()
}

fn saved_game(path: &Path) -> Value {
    serde_json::from_slice::<Value>(&fs::read(path).unwrap()).unwrap()["game"].take()
}

#[test]
fn a_whole_game_is_won_by_prompts() {
    let script = winning_moves(EXAMPLE_PUZZLE, EXAMPLE_GRID, "\n") + "never read\n";
    let run = play(&[EXAMPLE_PUZZLE], script).exits(0);
    assert!(run.stdout.contains("Row (1 to 9): \nColumn (1 to 9): \nDigit (1 to 9): "));
    assert!(boards(&run)[1].contains("r1 [1] 8  . | .  .  . | .  .  ."), "{}", boards(&run)[1]);
    assert_eq!(run.stdout.matches("You win!").count(), 1);
    assert!(run.lines().last().unwrap().starts_with("You win! Solved in "));
    assert!(run.stdout.is_ascii() && !run.stdout.contains('\x1b'));
}

#[test]
fn other_symbols_are_explained_and_a_move_may_be_spelled_as_a_clue() {
    let run = play(&["--alphabet", "A-D", "..A.C.....CB...."], "w r1c1=4\n").exits(0);
    assert!(run.stdout.contains("Its symbols A-D are 1 to 4 here."), "{run:?}");
    assert!(run.stdout.contains("Wrote 4 in r1c1."), "{run:?}");
    assert!(!play(&[SMALL], "").exits(0).stdout.contains("Its symbols"));
}

#[test]
fn each_bad_move_gets_a_message_and_changes_nothing() {
    let long_line = [b"x".repeat(1024), b"w 1 1 2".to_vec()].concat();
    let cases: [(&[u8], &str); 16] = [
        (b"w 1 3 2", "r1c3 is a clue, and cannot be changed."),
        (b"e 1 3", "r1c3 is a clue, and cannot be changed."),
        (b"p r1c3 2", "r1c3 is a clue, and cannot be changed."),
        (b"w 1 1 1", "1 cannot go in r1c1, since row 1 has one in r1c3."),
        (b"w 4 1 3", "since column 1 has one in r2c1."),
        (b"w 2 4 1", "since box 2 has one in r1c3."),
        (b"w 1 1 5", "\"5\" is not a digit: give a number from 1 to 4."),
        (b"w 0 1 2", "\"0\" is not a row"),
        (b"w\n1\n-1", "\"-1\" is not a column"),
        (b"w 99999999999999999999999 1 1", "is not a row"),
        (b"w 1 1 2 3", "\"3\" is one word too many."),
        (b"e 1 1", "r1c1 has nothing to erase."),
        (b"u", "There is no move to undo."),
        (b"banana", "\"banana\" is not a command."),
        (b"\xff\x1b[2J", "is not a command."),
        (&long_line, "is not a command."),
    ];
    for (line, message) in cases {
        let run = play(&[SMALL], [line, b"\nb\n"].concat()).exits(0);
        assert!(run.stdout.contains(message) && !run.stdout.contains('\x1b'), "{}", run.stdout);
        let [before, after] = boards(&run).try_into().unwrap();
        assert_eq!(before, after);
    }
}

#[test]
fn other_regions_and_pencilmark_clues_refuse_digits_too() {
    let run = play(&["--variant", "x", "1..2............"], "w 4 4 1\n").exits(0);
    assert!(run.stdout.contains("since diagonal 1 has one in r1c1."));
    let run = play(&["--variant", "anti-knight", "1..2............"], "w 2 3 1\n").exits(0);
    assert!(run.stdout.contains("since knight pair r1c1-r2c3 has one in r1c1."));
    let marks = format!("12..{}", "1234".repeat(15));
    let run = play(&["--size", "4", &marks], "w 1 1 3\n").exits(0);
    assert!(run.stdout.contains("Pencilmarks: r1c1 1 2;"));
    assert!(run.stdout.contains("A clue rules 3 out of r1c1."));
}

#[test]
fn undo_takes_back_digits_erasures_and_pencilmarks() {
    let run = play(&[SMALL], "p 1 2 2\nw 1 1 2\nw 1 1 4\ne 1 1\nu\nu\nu\nu\n").exits(0);
    let boards = boards(&run);
    assert!(boards[1].contains("Pencilmarks: r1c2 2.") && !boards[2].contains("Pencilmarks"));
    assert_eq!(boards.len(), 9);
    assert!(boards.iter().eq(boards.iter().rev()));
}

#[test]
fn hints_give_a_step_a_mistake_or_a_digit() {
    let run = play(&[SMALL], "h\nw 1 1 2\nh\n").exits(0);
    assert!(
        run.stdout
            .contains("Hint: hidden single: In box 1, 1 has only one place left, so r2c2 is 1.")
    );
    assert!(run.stdout.contains("Hint: The 2 in r1c1 leads to no solution."));
    for digit in [1, 3] {
        let run = play(&[".2.4.4.221434321"], format!("h\nw 1 1 {digit}\nh\n")).exits(0);
        assert!(run.stdout.contains("several solutions") && run.stdout.contains("No technique"));
        assert!(run.stdout.contains("Hint: hidden single"), "{}", run.stdout);
    }
}

#[test]
fn every_level_is_unique_has_its_grade_and_can_be_won() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.json");
    for (grade, key) in ["easy", "medium", "hard", "expert", "fiendish"].into_iter().zip(1..) {
        play(&["--seed", "1", "--save", arg(&path)], format!("{key}\ns\nq\n")).exits(0);
        let game = saved_game(&path);
        let puzzle = game["puzzle"].as_str().unwrap();
        assert_eq!(cluesat(&["explain", "--json", "--brief", puzzle]).results()[0]["grade"], grade);
        let checked = cluesat(&["check", "--json", puzzle]).exits(0).results().remove(0);
        let script = winning_moves(puzzle, checked["solution"].as_str().unwrap(), " ");
        assert!(play(&["--resume", arg(&path)], script).exits(0).stdout.contains("You win!"));
    }
}

#[test]
fn rules_whose_minimal_puzzles_are_hard_have_easy_levels_too() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.json");
    for grade in ["easy", "medium"] {
        let args =
            ["--variant", "x,windoku", "--level", grade, "--seed", "1", "--save", arg(&path)];
        play(&args, "s\n").exits(0);
        let puzzle = saved_game(&path)["puzzle"].take();
        let run =
            cluesat(&["explain", "--brief", "--variant", "x,windoku", puzzle.as_str().unwrap()]);
        assert!(run.stdout.ends_with(&format!(" solved {grade}\n")), "{run:?}");
    }
    play(&["--size", "4", "--level", "fiendish", "--timeout", "0.05"], "").exits(3);
}

#[test]
fn the_menu_has_its_pages_and_the_end_of_input_ends_the_game() {
    let run = cluesat_with_input(&["play"], "h\na\nx\n").exits(0);
    for text in ["no row, column or box repeats", "Number Place", "\"x\" is not on the menu."] {
        assert!(run.stdout.contains(text), "{text}");
    }
    for script in ["", "w", "w\n1\n", "w\n1\nq\n1\n2\n", "q\nw 1 1 2\n"] {
        assert_eq!(boards(&play(&[SMALL], script).exits(0)).len(), 1);
    }
    play(&["11.............."], "").exits(1).says("no solution");
    play(&["-"], SMALL).exits(2).says("standard input");
}

#[test]
fn a_closed_pipe_ends_the_game_quietly() {
    let (_, closed) = std::io::pipe().unwrap();
    let played = command(&["play", "--plain", SMALL]).stdout(closed).output().unwrap();
    assert_eq!(Run::from(played).exits(0).stderr, "");
}

#[test]
fn a_saved_game_resumes_exactly() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = ["first", "second"].map(|name| folder.path().join(name));
    let args = ["--variant", "x", "--save", arg(&first), "1..2............"];
    let before = play(&args, "p 4 4 2\np 4 4 3\nw 2 2 2\nh\nw 1 2 3\n").exits(0).says("Saved");
    play(&["--resume", arg(&first), "--save", arg(&second)], "").exits(0);
    let [mut old, mut new] = [&first, &second].map(|path| saved_game(path));
    assert!(
        old["milliseconds"].take().as_u64().unwrap()
            <= new["milliseconds"].take().as_u64().unwrap()
    );
    assert_eq!((&old, &old["hints"]), (&new, &1.into()));
    let after = play(&["--resume", arg(&first)], "u\nu\nu\nu\n").exits(0);
    assert!(boards(&after).iter().eq(boards(&before).iter().rev()));
}

#[test]
fn the_manuals_saved_game_resumes() {
    let manual = include_str!("../../docs/play.md");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.json");
    fs::write(&path, manual.split("```json").nth(1).unwrap().split("```").next().unwrap()).unwrap();
    let run = play(&["--resume", arg(&path)], "").exits(0);
    assert!(run.stdout.contains("Pencilmarks: r4c1 1.\n4x4, easy. Empty cells: 11. Time: 1:23."));
}

#[test]
fn a_damaged_game_is_reported_and_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.json");
    play(&["--save", arg(&path), SMALL], "w 1 1 2\n").exits(0);
    let sound = fs::read_to_string(&path).unwrap();
    let resealed = |from: &str, to: &str| {
        let mut file: Value = serde_json::from_str(&sound.replace(from, to)).unwrap();
        file["crc32"] = crc32fast::hash(file["game"].to_string().as_bytes()).into();
        file.to_string()
    };
    let cases = [
        (sound[..sound.len() / 2].to_owned(), "is damaged"),
        (String::new(), "is damaged"),
        (sound.replace("write r1c1 2", "write r1c1 4"), "checksum"),
        (sound.replacen("\"version\": 1", "\"version\": 2", 1), "format version 2"),
        (resealed("write r1c1 2", "write r1c3 2"), "move 1 cannot be played"),
        (resealed("write r1c1 2", "write r1c1 200"), "move 1 cannot be played"),
        (resealed(SMALL, ".11.3.....32...."), "two clues of row 1 clash"),
        ("[]".to_owned(), "not a saved game"),
    ];
    for (text, cause) in cases {
        fs::write(&path, &text).unwrap();
        play(&["--resume", arg(&path)], "").exits(2).says("game.json").says(cause);
        assert!(play(&["--save", arg(&path)], "r\n").exits(0).stdout.contains(cause));
        play(&["--save", arg(&path), SMALL], "w 1 1 2\n").exits(0).says("game.json.2");
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
    play(&["--save", arg(&path.join("below a file")), SMALL], "w 1 1 2\n")
        .exits(2)
        .says("Not saved");
}

#[test]
fn a_script_saves_in_the_default_place_only_when_told() {
    let folder = tempfile::tempdir().unwrap();
    let run = |args: &[&str], script: &str| {
        let mut command = assert_cmd::Command::from_std(command(args));
        Run::from(
            command.env("XDG_STATE_HOME", folder.path()).write_stdin(script).output().unwrap(),
        )
    };
    run(&["play", SMALL], "w 1 1 2\n").exits(0);
    run(&["play", "--resume"], "").exits(2).says("game.json");
    run(&["play", SMALL], "w 1 1 2\ns\n").exits(0);
    assert!(run(&["play", "--resume"], "").exits(0).stdout.contains("Empty cells: 11."));
}

#[cfg(unix)]
#[path = "../support/pty.rs"]
mod pty;

#[cfg(unix)]
mod terminal {
    use super::pty::Pty;
    use super::*;

    /// A full-screen game with one move made.
    fn under_way(path: &Path) -> Pty {
        let mut pty = Pty::spawn(command(&["play", "--save", arg(path), SMALL]), 80, 24);
        pty.wait_for("Cursor");
        assert!(pty.is_raw());
        pty.press("2p");
        pty.wait_for("Pencil");
        pty
    }

    #[test]
    fn it_is_restored_and_the_game_saved_however_the_game_is_left() {
        let folder = tempfile::tempdir().unwrap();
        for (way, code) in [("q", 0), ("\x04", 0), ("\x03", 130), ("SIGTERM", 143)] {
            let path = folder.path().join(format!("{}.json", way.as_bytes()[0]));
            let mut pty = under_way(&path);
            match way {
                "SIGTERM" => pty.signal(libc::SIGTERM),
                keys => pty.press(keys),
            }
            let (exit, after) = pty.finish_restored();
            assert!(exit == Some(code) && after.contains("Saved the game"), "{exit:?} {after:?}");
            assert_eq!(saved_game(&path)["moves"][0], "write r1c1 2");
        }
    }

    #[test]
    fn closing_the_window_ends_and_saves_the_game() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("game.json");
        let mut pty = under_way(&path);
        pty.close_window();
        assert_ne!(pty.finish(), Some(101));
        assert_eq!(saved_game(&path)["moves"][0], "write r1c1 2");
    }

    #[test]
    fn no_color_turns_colours_off() {
        for (value, has_colour) in [("", true), ("1", false)] {
            let folder = tempfile::tempdir().unwrap();
            let mut command = command(&["play", SMALL]);
            command.env("NO_COLOR", value).env("XDG_STATE_HOME", folder.path());
            let mut pty = Pty::spawn(command, 80, 24);
            pty.wait_for("Cursor");
            pty.press("1");
            pty.wait_for("Clash");
            assert_eq!(pty.output().contains("38;5;"), has_colour);
            // This is what is left of a colour that the terminal library holds back. It would end bold too.
            assert!(!pty.output().contains("\x1b[;m"));
        }
    }

    #[test]
    fn a_small_window_gets_a_message() {
        let mut pty = Pty::spawn(command(&["play", EXAMPLE_PUZZLE]), 30, 10);
        pty.wait_for("small");
        pty.press("q");
        assert_eq!(pty.finish_restored().0, Some(0));
    }
}
