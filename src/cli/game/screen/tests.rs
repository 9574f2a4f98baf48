use itertools::{Itertools, iproduct};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::KeyCode;
use ratatui::style::{Color, Modifier};

use super::app::App;
use super::view;
use crate::cli::game::state::Game;
use crate::cli::game::{Remark, Session, Storage};
use cluesat::model::{Budget, Puzzle, Rules, RulesSpec};

const SMALL: &str = "..1.3.....32....";

fn session_of(puzzle: Puzzle) -> Session {
    let storage = Storage { path: None, is_automatic: false };
    let mut session = Session::new(puzzle.rules().clone(), 1, storage, &Budget::unlimited());
    session.game = Game::new(puzzle, None).ok();
    session
}

fn small() -> Session {
    session_of(Puzzle::parse(&Rules::classic(4).unwrap(), SMALL).unwrap())
}

fn on_board(session: &mut Session) -> App<'_> {
    App::new(session, Some(Remark::new("Hello.")))
}

fn drawn(app: &mut App, width: u16, height: u16) -> Buffer {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| view::draw(frame, app)).unwrap().buffer.clone()
}

fn text_of(buffer: &Buffer) -> String {
    let rows = buffer.content.chunks(buffer.area.width.into());
    rows.map(|row| row.iter().map(|cell| cell.symbol()).collect::<String>()).join("\n")
}

/// Presses keys, with `^v<>` for the arrows, and gives the screen at 80×24.
fn after(app: &mut App, keys: &str) -> String {
    for symbol in keys.chars() {
        let code = match symbol {
            '^' => KeyCode::Up,
            'v' => KeyCode::Down,
            '<' => KeyCode::Left,
            '>' => KeyCode::Right,
            '\n' => KeyCode::Enter,
            symbol => KeyCode::Char(symbol),
        };
        app.press(code.into());
        app.do_slow_work();
    }
    text_of(&drawn(app, 80, 24))
}

#[track_caller]
fn shows(app: &mut App, keys: &str, wanted: &str) {
    let screen = after(app, keys);
    assert!(screen.contains(wanted), "no {wanted:?} after {keys:?} in\n{screen}");
}

#[test]
fn moves_are_made_at_the_cursor_or_by_prompts() {
    let mut session = small();
    let app = &mut on_board(&mut session);
    shows(app, "2", "Wrote 2 in r1c1.");
    shows(app, "w41", "Write in r4c1. Digit?");
    shows(app, "4", "Wrote 4 in r4c1.");
    shows(app, "e11", "Erased r1c1.");
    shows(app, "^e\n", "Erased r4c1.");
    shows(app, "u", "Undid the move in r4c1.");
    shows(app, "0", "Erased r4c1.");
    shows(app, "p124", "¹²⁴");
    shows(app, "2", "¹⁴");
    shows(app, "p^1", "Wrote 1 in r3c1.");
    assert!(!after(app, "").contains('¹'));
    shows(app, "u", "¹⁴");
}

#[test]
fn refusals_change_nothing_and_a_clash_is_picked_out() {
    let mut session = small();
    let app = &mut on_board(&mut session);
    shows(app, "w134", "r1c3 is a clue");
    shows(app, "w5", "\"5\" is not a row");
    shows(app, "<<9", "\"9\" is not a digit");
    shows(app, "x", "That key does nothing");
    shows(app, "1", "Clash: 1 cannot go in r1c1, since row 1 has one in r1c3.");
    let buffer = drawn(app, 80, 24);
    let red = buffer.content.iter().filter(|cell| cell.bg == Color::LightRed);
    assert_eq!(red.map(|cell| cell.symbol()).join("").trim(), "1");
    assert!(session.game.unwrap().moves().is_empty());
}

#[test]
fn clues_differ_from_written_digits_even_without_colour() {
    let mut session = small();
    let app = &mut on_board(&mut session);
    after(app, "2>");
    app.has_colour = false;
    let buffer = drawn(app, 80, 24);
    assert!(buffer.content.iter().all(|cell| [cell.fg, cell.bg] == [Color::Reset; 2]));
    let [written, clue] = [5, 17].map(|x| &buffer[(x, 2)]);
    assert_eq!((written.symbol(), written.modifier), ("2", Modifier::empty()));
    assert_eq!((clue.symbol(), clue.modifier), ("1", Modifier::BOLD));
}

#[test]
fn a_hint_puts_the_cursor_on_its_cell() {
    let mut session = small();
    let app = &mut on_board(&mut session);
    shows(app, "h", "so r2c2 is 1.");
    shows(app, "1", "Wrote 1 in r2c2.");
    shows(app, "w112h", "The 2 in r1c1 leads to no solution.");
}

#[test]
fn numbers_of_two_figures_fit_a_standard_window() {
    let mut session = session_of(Puzzle::empty(&Rules::classic(16).unwrap()));
    let app = &mut on_board(&mut session);
    shows(app, "12", "Wrote 12 in r1c1.");
    shows(app, ">1>", "Wrote 1 in r1c2.");
    shows(app, "w161\n10", "Wrote 10 in r16c1.");
    shows(app, "17", "\"17\" is not a digit");
}

#[test]
fn the_menu_leads_to_pages_that_fit_and_to_levels() {
    let mut session = small();
    let app = &mut on_board(&mut session);
    shows(app, "m", "Resume the last game");
    shows(app, "a", "17 clues.");
    shows(app, "\nh", "Q       quit");
    shows(app, "\nv\n", "A new easy puzzle");
    after(app, "q");
    assert!(app.has_quit);
}

#[test]
fn a_small_window_gets_a_message_and_takes_no_move() {
    let mut session = small();
    let app = &mut on_board(&mut session);
    assert!(text_of(&drawn(app, 30, 8)).starts_with("The window is too small"));
    shows(app, "2", "Empty   12");
}

#[test]
fn jigsaw_pieces_are_outlined() {
    let mut spec = RulesSpec::default();
    spec.jigsaw = ["AAAB", "CABB", "CCDB", "CDDD"].map(String::from).into();
    let mut session = session_of(Puzzle::empty(&Rules::new(&spec).unwrap()));
    let screen = text_of(&drawn(&mut on_board(&mut session), 33, 12));
    let board =
        screen.lines().skip(1).take(5).map(|line| line.chars().skip(2).take(9).collect::<String>());
    assert_eq!(
        board.collect_vec(),
        ["┌─────┬─┐", "│· · ·│·│", "├─┐ ┌─┘ │", "│·│·│· ·│", "│ └─┼─┐ │"]
    );
}

#[test]
fn no_keys_and_no_window_size_cause_a_panic_or_a_broken_rule() {
    let rng = &mut rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let keys = "^v<>\n 0123459wepuhs?ra".chars().collect_vec();
    for (size, is_pencilmark) in iproduct!([4, 9, 12], [false, true]) {
        let puzzle = Puzzle::empty(&Rules::classic(size).unwrap());
        let mut session = session_of(if is_pencilmark { puzzle.to_pencilmarks() } else { puzzle });
        let app = &mut on_board(&mut session);
        for _ in 0..300 {
            let key = *keys.choose(rng).unwrap();
            // A hint on an empty board tries every chain.
            after(app, &String::from(if key == 'h' && size > 4 { 'u' } else { key }));
            drawn(app, rng.random_range(0..100), rng.random_range(0..30));
            app.is_cramped = false;
        }
        let game = session.game.unwrap();
        assert!(!game.moves().is_empty());
        for region in game.rules().regions() {
            assert!(
                region.cells().iter().filter_map(|&cell| game.square(cell).digit()).all_unique()
            );
        }
    }
}
