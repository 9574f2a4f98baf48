//! Drawing the pages.

use itertools::Itertools;
use ratatui::Frame;
use ratatui::layout::{Constraint, Margin, Rect, Size};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Text};
use ratatui::widgets::{Clear, Paragraph};

use super::app::{App, Page};
use super::board::BoardLayout;
use crate::cli::game::menu::{self, Choice};
use crate::cli::game::order::{Order, Verb};
use crate::cli::game::state::{Game, Square};
use cluesat::format::printable;

const MENU_SIZE: Size = Size::new(40, 14);
const PANEL_WIDTH: u16 = 22;
/// The rows below the board that are always kept for messages.
const MESSAGE_HEIGHT: u16 = 2;

const KEYS: &str = "\
Arrows  move
Digits  write here
Delete  erase here
W write    E erase
P pencil   U undo
H hint     S save
? help     M menu
Q quit";

const CONTROLS: &str = "\
Clues are bold. Extra regions are shaded, and their empty cells show a ring.

Arrows  move the cursor
Digits  write at the cursor (past size 9, Enter ends a short number)
Delete  erase at the cursor, as Backspace and 0 do
W       write: asks for the row, the column and the digit
E       erase: asks for the row and the column
Enter   after W or E, take the cell at the cursor (Esc cancels)
P       switch between digits and pencilmarks
U       undo the last move
H       show the simplest step, or a digit of yours that is wrong
S       save; leaving a game saves it too
M, Esc  go to the menu, which stops the clock
Q       quit";

/// Draws the page, and tells `app` how it fits the window.
pub fn draw(frame: &mut Frame, app: &mut App) {
    app.is_cramped = !draw_page(frame, app);
    if !app.has_colour {
        for cell in &mut frame.buffer_mut().content {
            cell.set_fg(Color::Reset).set_bg(Color::Reset);
        }
    }
}

/// Tells whether the page fits.
fn draw_page(frame: &mut Frame, app: &mut App) -> bool {
    let window = frame.area();
    let game = app.session.game.as_ref().filter(|_| app.page == Page::Board);
    let tightest = game.and_then(|game| BoardLayout::all(game.rules()).last());
    let least = tightest.map_or(MENU_SIZE, |layout| needs(layout, MESSAGE_HEIGHT));
    if !fits(least, window) {
        let text = format!(
            "The window is too small: {}x{}, and this needs {}x{}. Enlarge it, or press Q to quit \
             and use --plain.",
            window.width, window.height, least.width, least.height
        );
        frame.render_widget(wrapped(&text, window.width), window);
        return false;
    }
    match (app.page, game) {
        (_, Some(game)) => draw_game(frame, app, game),
        (Page::Text { choice, scroll, is_over_board }, _) => {
            let scroll = draw_text(frame, app, choice, scroll);
            app.page = Page::Text { choice, scroll, is_over_board };
        }
        _ => draw_menu(frame, app),
    }
    true
}

fn needs(layout: BoardLayout, message_height: u16) -> Size {
    let board = layout.size();
    Size::new(board.width + PANEL_WIDTH, board.height + message_height.max(MESSAGE_HEIGHT))
}

fn fits(size: Size, window: Rect) -> bool {
    size.width <= window.width && size.height <= window.height
}

/// Breaks lines at spaces. Layouts depend on the height, which ratatui's own wrapping does not tell.
fn wrapped(text: &str, width: u16) -> Text<'static> {
    let width = usize::from(width).max(1);
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        let symbols = paragraph.chars().collect_vec();
        let mut rest = symbols.as_slice();
        while rest.len() > width {
            let space = rest[..=width].iter().rposition(|&symbol| symbol == ' ');
            lines.push(String::from_iter(&rest[..space.unwrap_or(width)]));
            rest = &rest[space.map_or(width, |space| space + 1)..];
        }
        lines.push(String::from_iter(rest));
    }
    Text::from_iter(lines)
}

fn message(app: &App, width: u16) -> Text<'static> {
    let won = app.session.game.as_ref().filter(|game| game.is_won() && app.page == Page::Board);
    let (text, style) = match (won, &app.order, &app.reply) {
        (Some(game), ..) => (
            format!("{} Press M for the menu.", game.congratulation().text),
            Style::new().green().bold(),
        ),
        (_, Some(order), _) => (prompt(app, order), Style::new().bold()),
        (_, _, Some(Ok(remark))) => (remark.text.clone(), Style::new()),
        (_, _, Some(Err(refusal))) => (refusal.text.clone(), Style::new().red().bold()),
        _ => return Text::default(),
    };
    wrapped(&printable(&text), width).style(style)
}

fn prompt(app: &App, order: &Order) -> String {
    let verb = match order.verb {
        Verb::Write => "Write",
        Verb::Erase => "Erase",
        Verb::Mark => "Pencil",
    };
    let enter = match (app.typed.is_empty(), order.is_blank()) {
        (false, _) => "Enter ends the number, ",
        (true, true) => "Enter for the cell at the cursor, ",
        (true, false) => "",
    };
    let (place, question) = (order.place(), order.question());
    format!("{verb}{place}. {question}? {}_  ({enter}Esc cancels)", app.typed)
}

/// Draws a message from row `top`, or over what is above it if it would not fit.
fn draw_message(frame: &mut Frame, message: Text, area: Rect, top: u16) {
    let top = top.min(area.bottom().saturating_sub(message.height() as u16));
    let area = Rect { y: top, height: area.bottom() - top, ..area };
    frame.render_widget(Clear, area);
    frame.render_widget(message, area);
}

fn draw_game(frame: &mut Frame, app: &App, game: &Game) {
    let window = frame.area();
    let layout_for =
        |height| BoardLayout::all(game.rules()).find(|&layout| fits(needs(layout, height), window));
    let Some(usual) = layout_for(MESSAGE_HEIGHT) else { return };
    let area = window.centered_horizontally(Constraint::Length(needs(usual, 0).width.max(80)));
    let message = message(app, area.width);
    let layout = layout_for(message.height() as u16).unwrap_or(usual);
    let board = layout.size();
    frame.render_widget(Text::from(layout.lines(game, app.reply.as_ref())), area);
    let beside = Rect { x: area.x + board.width + 2, width: area.width - board.width - 2, ..area };
    let panel = panel(app, game, beside.width);
    let below = board.height.max(panel.height() as u16);
    frame.render_widget(panel, beside);
    draw_message(frame, message, area, below);
}

fn panel(app: &App, game: &Game, width: u16) -> Text<'static> {
    let rules = game.rules();
    let marks = match game.square(game.cursor) {
        Square::Open(marks) => marks.iter().join(" "),
        _ => String::new(),
    };
    let status = format!(
        "\n{rules}{}\nTime    {}\nEmpty   {}\nHints   {}\nCursor  {}\n{marks}",
        game.grade.map(|grade| format!(", {grade}")).unwrap_or_default(),
        game.clock,
        game.open_cells().count(),
        game.hints,
        rules.cell_name(game.cursor),
    );
    let mut text = wrapped(&(status + "\n"), width);
    text.push_line(if app.is_pencil { "Pencil is on".yellow().bold() } else { "".into() });
    text.extend(Text::raw(KEYS));
    text
}

fn draw_menu(frame: &mut Frame, app: &App) {
    let window = frame.area();
    let mut text = Text::from_iter([Line::from("cluesat: Sudoku").bold(), Line::default()]);
    for (index, choice) in app.session.menu().into_iter().enumerate() {
        let line = Line::from(format!(" {}  {} ", choice.key(), choice.label()));
        let is_selected = app.page == Page::Menu { selected: index };
        text.push_line(if is_selected { line.reversed() } else { line });
    }
    text.extend([Line::default(), Line::from("Press a key, or use arrows and Enter.").dim()]);
    let area =
        window.centered(Constraint::Length(MENU_SIZE.width), Constraint::Length(MENU_SIZE.height));
    frame.render_widget(text, area);
    draw_message(frame, message(app, window.width).centered(), window, area.bottom());
}

/// Gives the scroll that was possible.
fn draw_text(frame: &mut Frame, app: &App, choice: Choice, scroll: u16) -> u16 {
    let area = frame.area().centered_horizontally(Constraint::Length(80));
    let body = area.inner(Margin::new(1, 1));
    let text = match choice {
        Choice::History => wrapped(menu::HISTORY, body.width),
        _ => wrapped(&format!("{}\n\n{CONTROLS}", menu::aim(app.session.rules())), body.width),
    };
    let hidden = (text.height() as u16).saturating_sub(body.height);
    let footer = if hidden > 0 { "Arrows scroll. Enter goes back." } else { "Enter goes back." };
    frame.render_widget(Line::from(choice.label()).bold().centered(), area);
    frame.render_widget(Paragraph::new(text).scroll((scroll.min(hidden), 0)), body);
    frame.render_widget(
        Line::from(footer).dim().centered(),
        Rect { y: body.bottom(), height: 1, ..area },
    );
    scroll.min(hidden)
}
