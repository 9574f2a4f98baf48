//! Prints a run's rows as they come, under a progress bar.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use itertools::Itertools;
use serde_json::Value;

use crate::cli::output::Output;
use crate::cli::page::{Board, Page};
use crate::cli::status::Failure;
use cluesat::format::{Alphabet, printable};
use cluesat::jobs::{Observer, Row};
use cluesat::model::Rules;

const BOARD_FIELDS: [&str; 6] = ["puzzle", "grid", "solution", "canonical", "image_of", "other"];
const BAR_STEPS: u64 = 1 << 40;
const BAR: &str = "{elapsed_precise} [{bar:30}] {percent_precise}%, about {eta} left {msg}";
const SPINNER: &str = "{elapsed_precise} {spinner} {msg}";
const FLUSH_BYTES: usize = 1 << 16;
const FLUSH_GAP: Duration = Duration::from_millis(50);

pub struct Printer {
    output: Output,
    page: Page,
    alphabet: Alphabet,
    /// Drawn only if standard error is a terminal.
    bar: ProgressBar,
    flushed: Instant,
    failure: Option<Failure>,
}

impl Printer {
    pub fn new(output: Output, alphabet: Alphabet) -> Self {
        let bar = ProgressBar::no_length().with_style(style(SPINNER));
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        Self { page: output.page(), output, alphabet, bar, flushed: Instant::now(), failure: None }
    }

    /// Prints what is left, and gives back the output unless it has failed.
    pub fn finish(mut self) -> Result<Output, Failure> {
        self.bar.finish_and_clear();
        let _ = self.flush();
        self.failure.map_or(Ok(self.output), Err)
    }

    fn flush(&mut self) -> ControlFlow<()> {
        if self.failure.is_none() && !self.page.text.is_empty() {
            let page = std::mem::replace(&mut self.page, self.output.page());
            self.failure = self.bar.suspend(|| self.output.print(page)).err();
            self.flushed = Instant::now();
        }
        if self.failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Observer for Printer {
    fn row(&mut self, row: &Row) -> ControlFlow<()> {
        if self.page.json {
            json_row(&mut self.page, row, self.alphabet);
        } else {
            plain_row(&mut self.page, row, self.alphabet);
        }
        let is_due = self.page.text.len() >= FLUSH_BYTES || self.flushed.elapsed() >= FLUSH_GAP;
        if is_due { self.flush() } else { ControlFlow::Continue(()) }
    }

    fn progress(&mut self, done: f64) -> ControlFlow<()> {
        if done > 0.0 {
            let is_first = self.bar.length().is_none();
            self.bar.set_position((done * BAR_STEPS as f64) as u64);
            if is_first {
                self.bar.set_length(BAR_STEPS);
                self.bar.set_style(style(BAR));
                // Work from before a resume says nothing about this run's speed.
                self.bar.reset_eta();
            }
        }
        self.flush()
    }

    fn message(&mut self, text: &str) -> ControlFlow<()> {
        self.bar.set_message(text.to_owned());
        self.flush()
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid").progress_chars("=> ")
}

/// A board of a row.
struct Spelled<'a>(&'a Rules, &'a str);

impl Board for Spelled<'_> {
    fn rules(&self) -> &Rules {
        self.0
    }

    fn is_pencilmark(&self) -> bool {
        self.1.len() == self.0.size().pow(3) && !self.1.contains(',')
    }

    fn spell_into(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(self.1.as_bytes());
    }
}

fn json_row(page: &mut Page, row: &Row, alphabet: Alphabet) {
    let (key, lead) = row.lead();
    let line = page.start(alphabet, key, &Spelled(row.rules(), lead));
    row.fields().iter().skip(1).fold(line, |line, (key, value)| match value.as_str() {
        Some(board) if BOARD_FIELDS.contains(&key.as_str()) => {
            line.board(key, &Spelled(row.rules(), board))
        }
        _ => line.field(key, value),
    });
}

fn plain_row(page: &mut Page, row: &Row, alphabet: Alphabet) {
    let field = |key| row.fields().get(key).filter(|value| !value.is_null());
    let name = row.text("name").map(|name| format!("# {}", printable(name)));
    if let Some(Value::Array(cells)) = field("cells") {
        let cells = cells.iter().filter_map(Value::as_str);
        return page.text_line(cells.chain(name.as_deref()).join(" "));
    }
    let (key, lead) = row.lead();
    let line = page.start(alphabet, key, &Spelled(row.rules(), lead));
    let shown: &[&str] = match field("minimum") {
        Some(_) => &["minimum", "certified"],
        None => &["lower", "upper", "certified"],
    };
    let words = shown.iter().filter_map(|&key| Some(format!("{key}={}", field(key)?)));
    words.chain(name).fold(line, |line, word| line.word(word));
}
