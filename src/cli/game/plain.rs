//! The game as prompts, for pipes and screen readers: plain lines, with no colour or cursor movement.

use std::collections::VecDeque;
use std::fmt::Display;
use std::io::{self, BufRead, IsTerminal, Read, Write};

use itertools::Itertools;

use super::feed::{Feed, Next};
use super::menu::{self, Choice};
use super::order::{Order, Verb, quoted};
use super::state::{Game, Square};
use super::{Remark, Reply, Session, hint};
use cluesat::format::printable;
use cluesat::model::{Region, RegionKind};

/// Of a longer line, only this many bytes are read.
const LINE_LIMIT: u64 = 1024;

const COMMANDS: &str = "\
W  write a digit: asks for the row, column and digit, or give them at once, as in W 1 2 8
E  erase a cell: asks for the row and column
P  add or remove a pencilmark: asks for the row, column and digit
U  undo the last move
H  hint
B  show the board, with clues in brackets, and the time
S  save
M  menu
?  how to play
Q  quit";

/// What ends the dialogue.
enum End {
    /// The player quit, the input ended, the output was closed, or the budget ran out.
    Left,
    Failed(io::Error),
}

impl From<io::Error> for End {
    fn from(cause: io::Error) -> Self {
        if cause.kind() == io::ErrorKind::BrokenPipe { Self::Left } else { Self::Failed(cause) }
    }
}

struct Dialogue<'s> {
    session: &'s mut Session,
    lines: Feed<String>,
    /// The rest of the last line.
    words: VecDeque<String>,
}

/// Plays until the player quits or the input ends. `opening` greets a game that is already in hand,
/// and winning that game ends the dialogue too.
pub fn run(session: &mut Session, opening: Option<Remark>) -> io::Result<()> {
    let lines = Feed::new(std::iter::from_fn(|| read_line().transpose()))?;
    let mut dialogue = Dialogue { session, lines, words: VecDeque::new() };
    match dialogue.run(opening) {
        Ok(()) | Err(End::Left) => Ok(()),
        Err(End::Failed(cause)) => Err(cause),
    }
}

fn read_line() -> io::Result<Option<String>> {
    let (mut input, mut line) = (io::stdin().lock(), Vec::new());
    if input.by_ref().take(LINE_LIMIT).read_until(b'\n', &mut line)? as u64 == LINE_LIMIT
        && !line.ends_with(b"\n")
    {
        input.skip_until(b'\n')?;
    }
    Ok((!line.is_empty()).then(|| String::from_utf8_lossy(&line).into_owned()))
}

fn say(text: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{text}")
}

fn tell(reply: &Reply) -> io::Result<()> {
    let (Ok(remark) | Err(remark)) = reply;
    say(printable(&remark.text))
}

impl Dialogue<'_> {
    fn run(&mut self, opening: Option<Remark>) -> Result<(), End> {
        if let Some(opening) = opening {
            self.play(opening)?;
            if self.game().is_won() {
                return Ok(());
            }
        }
        loop {
            self.session.leave().iter().try_for_each(tell)?;
            let opening = self.choose_game()?;
            self.play(opening)?;
        }
    }

    fn game(&mut self) -> &mut Game {
        self.session.game.as_mut().expect("a game is in hand")
    }

    /// The next word, from a new line if the last one is used up. Q quits at every prompt.
    fn word(&mut self, prompt: &str) -> Result<String, End> {
        loop {
            match self.words.pop_front() {
                Some(word) if word == "q" || word == "quit" => return Err(End::Left),
                Some(word) => return Ok(word),
                None => write!(io::stdout(), "{prompt}: ").and_then(|()| io::stdout().flush())?,
            }
            let line = self.line()?;
            // A terminal has echoed the end of the line already.
            if line.is_none() || !io::stdin().is_terminal() {
                say("")?;
            }
            let line = line.ok_or(End::Left)?.to_lowercase();
            let words = line.split(|symbol: char| symbol.is_whitespace() || ",=".contains(symbol));
            self.words = words.filter(|word| !word.is_empty()).map(String::from).collect();
        }
    }

    fn line(&self) -> io::Result<Option<String>> {
        while !self.session.budget.is_spent() {
            match self.lines.next()? {
                Next::Item(line) => return Ok(Some(line)),
                Next::Tick => {}
                Next::End => break,
            }
        }
        Ok(None)
    }

    /// Stays in the menu until a game is in hand.
    fn choose_game(&mut self) -> Result<Remark, End> {
        loop {
            let choices = self.session.menu();
            say("\nMenu")?;
            choices
                .iter()
                .try_for_each(|choice| say(format_args!("{}  {}", choice.key(), choice.label())))?;
            self.words.clear();
            let word = self.word("Choice")?;
            let is_named = |choice: &Choice| {
                word == choice.word() || word.eq_ignore_ascii_case(&choice.key().to_string())
            };
            match choices.into_iter().find(is_named) {
                Some(Choice::HowToPlay) => self.how_to_play()?,
                Some(Choice::History) => say(menu::HISTORY)?,
                Some(Choice::Quit) => return Err(End::Left),
                Some(choice) => match self.session.choose(choice) {
                    Ok(opening) => return Ok(opening),
                    refusal => tell(&refusal)?,
                },
                None => say(format_args!("{} is not on the menu.", quoted(&word)))?,
            }
        }
    }

    fn how_to_play(&self) -> io::Result<()> {
        let rules = self.session.rules();
        say(menu::aim(rules))?;
        let is_irregular =
            |region: &&Region| matches!(region.kind(), RegionKind::Piece | RegionKind::Extra);
        for region in rules.regions().iter().filter(is_irregular) {
            let cells = region.cells().iter().map(|&cell| rules.cell_name(cell));
            say(format_args!("{region}: {}", cells.format(" ")))?;
        }
        say(COMMANDS)
    }

    /// Plays the game in hand until it is won, or the menu is asked for.
    fn play(&mut self, opening: Remark) -> Result<(), End> {
        if !self.game().rules().is_classic() {
            self.how_to_play()?;
        }
        show(self.game())?;
        tell(&Ok(opening))?;
        self.game().run_clock(true);
        while !self.game().is_won() {
            self.words.clear();
            let command = self.word("W to write, E to erase, Q to quit, ? for more")?;
            match command.as_str() {
                "w" | "write" => self.order(Verb::Write)?,
                "e" | "erase" => self.order(Verb::Erase)?,
                "p" | "pencil" => self.order(Verb::Mark)?,
                "u" | "undo" => self.change(Game::undo)?,
                "h" | "hint" => self.hint()?,
                "b" | "board" => show(self.game())?,
                "s" | "save" => tell(&self.session.save())?,
                "m" | "menu" => break,
                "?" | "help" => self.how_to_play()?,
                _ => say(format_args!(
                    "{} is not a command. Type ? for the list.",
                    quoted(&command)
                ))?,
            }
        }
        Ok(())
    }

    fn order(&mut self, verb: Verb) -> Result<(), End> {
        let rules = self.game().rules().clone();
        let mut order = Order::new(verb);
        let chosen = loop {
            if let Some(chosen) = order.to_move(&rules) {
                break chosen;
            }
            let word = self.word(&format!("{} (1 to {})", order.question(), rules.size()))?;
            if let Some(cell) = rules.cell_named(&word).filter(|_| order.is_blank()) {
                order = Order::at(verb, cell, &rules);
            } else if let Err(refusal) = order.answer(&word, &rules) {
                return Ok(tell(&Err(refusal))?);
            }
        };
        Ok(match self.words.front() {
            Some(word) => {
                say(format_args!("{} is one word too many. Give one move a line.", quoted(word)))
            }
            None => self.change(|game| game.play(chosen)),
        }?)
    }

    /// The reply comes after the board, where a listener hears it last.
    fn change(&mut self, change: impl FnOnce(&mut Game) -> Reply) -> io::Result<()> {
        let reply = change(self.game());
        if reply.is_ok() {
            show(self.game())?;
        }
        tell(&reply)
    }

    fn hint(&mut self) -> io::Result<()> {
        let budget = self.session.budget.clone();
        match hint::hints(self.game(), &budget) {
            Ok(hints) => hints.iter().try_for_each(|hint| say(format_args!("Hint: {}", hint.text))),
            Err(refusal) => tell(&Err(refusal)),
        }
    }
}

fn show(game: &Game) -> io::Result<()> {
    let rules = game.rules();
    let (size, width) = (rules.size(), rules.size().to_string().len());
    let (band, stack) = rules.box_shape().map_or((size, size), |shape| (shape.height, shape.width));
    let line = |label: &str, cells: Vec<String>| {
        let stacks = cells.chunks(stack).map(|cells| cells.concat()).join("|");
        say(format!("{label:<0$} {stacks}", width + 1).trim_end())
    };
    let cell_text = |cell| match game.square(cell) {
        Square::Clue(digit) => format!("[{digit:>width$}]"),
        Square::Written(digit) => format!(" {digit:>width$} "),
        Square::Open(_) => format!(" {:>width$} ", "."),
    };
    say("")?;
    line("", (1..=size).map(|column| format!("c{column:<width$} ")).collect())?;
    for row in 0..size {
        if row > 0 && row % band == 0 {
            say("")?;
        }
        let cells = (0..size).map(|column| cell_text(rules.cell_at(row, column)));
        line(&format!("r{}", row + 1), cells.collect())?;
    }
    let marked = rules.cells().filter_map(|cell| match game.square(cell) {
        Square::Open(marks) if !marks.is_empty() => {
            Some(format!("{} {}", rules.cell_name(cell), marks.iter().format(" ")))
        }
        _ => None,
    });
    let marked = marked.collect_vec();
    if !marked.is_empty() {
        say(format_args!("Pencilmarks: {}.", marked.join("; ")))?;
    }
    let grade = game.grade.map(|grade| format!(", {grade}")).unwrap_or_default();
    say(format_args!(
        "{rules}{grade}. Empty cells: {}. Time: {}.",
        game.open_cells().count(),
        game.clock
    ))
}
