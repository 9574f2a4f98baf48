//! Prints a job's results as they come, if wanted under a progress bar.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::context::Context;
use super::output::Output;
use super::page::Page;
use super::status::{Failure, note};
use cluesat::format::{Alphabet, ReadError};
use cluesat::jobs::Observer;

const BAR_STEPS: u64 = 1 << 40;
const BAR: &str = "{elapsed_precise} [{bar:30}] {percent_precise}%, about {eta} left {msg}";
const SPINNER: &str = "{elapsed_precise} {spinner} {msg}";
const FLUSH_BYTES: usize = 1 << 16;
const FLUSH_GAP: Duration = Duration::from_millis(50);

/// An observer that has `F` lay out each result, given the alphabet of the job's inputs.
pub struct Printer<F> {
    lay_out: F,
    output: Output,
    page: Page,
    alphabet: Alphabet,
    is_seed_given: bool,
    bar: ProgressBar,
    flushed: Instant,
    failure: Option<Failure>,
}

impl<F> Printer<F> {
    pub fn new<T>(context: &Context, lay_out: F) -> Result<Self, Failure>
    where
        F: FnMut(&mut Page, T, Alphabet),
    {
        let output = context.output()?;
        Ok(Self {
            lay_out,
            page: output.page(),
            output,
            alphabet: Alphabet::default(),
            is_seed_given: context.given_seed.is_some(),
            bar: ProgressBar::hidden(),
            flushed: Instant::now(),
            failure: None,
        })
    }

    /// The bar is drawn only if standard error is a terminal.
    pub fn with_bar(mut self) -> Self {
        self.bar = ProgressBar::no_length().with_style(style(SPINNER));
        if !self.bar.is_hidden() {
            self.bar.enable_steady_tick(Duration::from_millis(200));
        }
        self
    }

    /// Prints what is left, and gives back the output unless it has failed.
    pub fn finish(mut self) -> Result<Output, Failure> {
        self.bar.finish_and_clear();
        let _ = self.flush();
        self.failure.map_or(Ok(self.output), Err)
    }

    fn flush(&mut self) -> ControlFlow<()> {
        if self.failure.is_none() && !(self.page.text.is_empty() && self.page.notes.is_empty()) {
            let page = std::mem::replace(&mut self.page, self.output.page());
            self.failure = self.bar.suspend(|| self.output.print(page)).err();
            self.flushed = Instant::now();
        }
        if self.failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl<T, F: FnMut(&mut Page, T, Alphabet) + Send> Observer<T> for Printer<F> {
    fn result(&mut self, result: T) -> ControlFlow<()> {
        (self.lay_out)(&mut self.page, result, self.alphabet);
        let is_due = self.page.text.len() >= FLUSH_BYTES || self.flushed.elapsed() >= FLUSH_GAP;
        if is_due { self.flush() } else { ControlFlow::Continue(()) }
    }

    fn begin(&mut self, seed: Option<u64>, alphabet: Alphabet) {
        self.alphabet = alphabet;
        if let Some(seed) = seed.filter(|_| !self.is_seed_given) {
            self.bar.suspend(|| note(format_args!("seed: {seed}")));
        }
    }

    fn fault(&mut self, fault: &ReadError) -> ControlFlow<()> {
        self.page.error(fault);
        self.flush()
    }

    fn progress(&mut self, done: f64) -> ControlFlow<()> {
        if done > 0.0 && !self.bar.is_hidden() {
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

    fn status(&mut self, text: &str) -> ControlFlow<()> {
        self.bar.set_message(text.to_owned());
        self.flush()
    }

    fn note(&mut self, text: &str) {
        let _ = self.flush();
        self.bar.suspend(|| note(text));
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid").progress_chars("=> ")
}
