//! The `convert` command.

use std::borrow::Cow;

use crate::cli::batch;
use crate::cli::context::Context;
use crate::cli::flags::{EngineArgs, InputArgs};
use crate::cli::output::formats;
use crate::cli::page::Page;
use crate::cli::status::{Failure, Outcome, Status};
use cluesat::engine::{Engine, EngineError, Verdict};
use cluesat::format::{
    Alphabet, Record, as_givens, csv_header, csv_row, fpuzzles_link, framed_grid, svg_sheet,
};
use cluesat::model::Grid;

/// The most cells in one picture, which is held in memory whole.
const MAX_DRAWN_CELLS: usize = 100_000;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Target {
    /// One line a puzzle
    Line,
    /// A framed grid, with groups of digits for pencilmarks
    Grid,
    /// One line a puzzle, with a place for each digit in each cell
    Pencilmarks,
    /// A table with the columns puzzle, name, rules and alphabet
    Csv,
    /// One JSON object a line
    Json,
    /// A link that opens the puzzle in f-puzzles
    #[value(name = "f-puzzles", alias = "fpuzzles")]
    FPuzzles,
    /// A picture. It cannot be read back
    Svg,
}

/// Write puzzles in another format
///
/// Every format but svg keeps the rules and the names, and reads back as the same puzzles.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cluesat convert games.opensudoku --to csv\n  \
                        cluesat convert puzzle.sdk --to svg --solution -o puzzle.svg")]
pub struct Args {
    /// The format to write [default: what the extension of -o names, or line]
    #[arg(long, value_name = "FORMAT")]
    to: Option<Target>,

    /// The symbols to write: 1-G, 0-F or A-P, and likewise at other sizes [default: the input's]
    #[arg(long, value_name = "RANGE")]
    to_alphabet: Option<Alphabet>,

    /// Add each puzzle's solution
    #[arg(long)]
    solution: bool,

    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

impl Args {
    fn target(&self, context: &Context) -> Target {
        self.to.unwrap_or(match context.named_format() {
            Some("csv") => Target::Csv,
            Some("svg") => Target::Svg,
            Some(formats::JSON) => Target::Json,
            _ => Target::Line,
        })
    }

    /// Whether what is written reads back as the same puzzles.
    pub fn is_readable(&self, context: &Context) -> bool {
        self.target(context) != Target::Svg
    }
}

pub fn run(mut args: Args, context: &Context) -> Outcome {
    let target = args.target(context);
    args.to = Some(target);
    context.set_format(match target {
        _ if context.invocation.has("--json") => formats::JSON,
        Target::Csv => "csv",
        Target::Svg => "svg",
        Target::Json => formats::JSON,
        Target::Line | Target::Grid | Target::Pencilmarks | Target::FPuzzles => formats::TEXT,
    });
    if args.to == Some(Target::Svg) && !context.json {
        return draw(&args, context);
    }
    let (input, engine) = (args.input.open()?, args.engine.options()?);
    batch::run_with_engine(context, input, &engine, |engine, records, answers| {
        answers.has_bare_lines = true;
        answers.json |= args.to == Some(Target::Json);
        if args.to == Some(Target::Csv)
            && !answers.json
            && answers.first == 0
            && !records.is_empty()
        {
            answers.text.extend(csv_header(args.solution).bytes());
        }
        for record in records {
            let (record, solution) = prepare(&args, engine, record, answers)?;
            if let Err(cause) = write(&args, &record, solution.as_ref(), answers) {
                answers.fault(&record, cause);
            }
        }
        answers.json = context.json;
        Ok(())
    })
}

/// The record as it is to be written, and its solution if that is wanted and there is one.
fn prepare<'a>(
    args: &Args,
    engine: &mut dyn Engine,
    record: &'a Record,
    page: &mut Page,
) -> Result<(Cow<'a, Record>, Option<Grid>), Failure> {
    let mut record = Cow::Borrowed(record);
    let (line, size) = (record.line, record.puzzle.rules().size());
    if let Some(alphabet) = args.to_alphabet {
        if !alphabet.suits(size) {
            return Err(Failure::error(format_args!(
                "line {line}: that alphabet has too few symbols for size {size}"
            )));
        }
        record.to_mut().alphabet = alphabet;
    }
    let puzzle = match args.to.unwrap_or(Target::Line) {
        Target::Pencilmarks => Some(record.puzzle.to_pencilmarks()),
        Target::Line if record.puzzle.is_pencilmark() => as_givens(&record.puzzle),
        _ => None,
    };
    if let Some(puzzle) = puzzle {
        record.to_mut().puzzle = puzzle;
    }
    if !args.solution {
        return Ok((record, None));
    }
    let (solution, status, remark) = match engine.check(&record.puzzle) {
        Ok(Verdict::Unique(grid)) => return Ok((record, Some(grid))),
        Ok(Verdict::Multiple(grid, _)) => {
            (Some(grid), Status::Done, "has several solutions; one is shown")
        }
        Ok(Verdict::None) => (None, Status::Negative, "has no solution"),
        Err(EngineError::Stopped) => (None, Status::Stopped, "was not solved in time"),
        Err(error) => return Err(error.into()),
    };
    page.raise(status);
    page.notes.push(format!("the puzzle on line {line} {remark}"));
    Ok((record, solution))
}

fn write(
    args: &Args,
    record: &Record,
    solution: Option<&Grid>,
    page: &mut Page,
) -> Result<(), String> {
    let csv = || csv_row(record, args.solution.then_some(solution));
    let text = match args.to.unwrap_or(Target::Line) {
        Target::Grid => Some(framed_grid(record)),
        Target::Csv if page.json => Some(csv_header(args.solution) + &csv()),
        Target::Csv => Some(csv()),
        Target::FPuzzles => Some(fpuzzles_link(record, solution)? + "\n"),
        Target::Svg => Some(svg_sheet(&[(record.clone(), solution.cloned())])),
        Target::Line | Target::Pencilmarks | Target::Json => None,
    };
    let spelled = solution.map(|grid| record.alphabet.spell(grid));
    match text {
        Some(text) if !page.json && args.to == Some(Target::Grid) => {
            page.set_style(record.puzzle.rules(), false);
            page.text.extend(text.bytes());
            spelled.inspect(|solution| page.text_line(format_args!("# solution: {solution}")));
            page.text.push(b'\n');
        }
        Some(text) if !page.json => page.text.extend(text.bytes()),
        text => {
            let mut line = page.result(record, "puzzle", &record.puzzle);
            if let Some(solution) = spelled {
                line = line.field("solution", &solution).word(solution);
            }
            text.into_iter().fold(line, |line, text| line.field("text", text));
        }
    }
    Ok(())
}

/// Draws every puzzle on one sheet.
fn draw(args: &Args, context: &Context) -> Outcome {
    let mut engine = args.engine.options()?.build(&context.budget)?;
    let (mut puzzles, mut cells) = (Vec::new(), 0);
    let input = args.input.open()?;
    let mut output = context.output()?;
    for item in input {
        let mut page = output.page();
        match item {
            Ok(record) => {
                cells += record.puzzle.rules().cell_count();
                let (record, solution) = prepare(args, engine.as_mut(), &record, &mut page)?;
                puzzles.push((record.into_owned(), solution));
            }
            Err(error) => page.error(&error),
        }
        output.print(page)?;
        if cells > MAX_DRAWN_CELLS {
            return Err(Failure::error(format_args!(
                "the input is over the limit on one picture, {MAX_DRAWN_CELLS} cells; draw fewer puzzles at a time"
            )));
        }
    }
    if !puzzles.is_empty() {
        output.print_with(|page| page.text = svg_sheet(&puzzles).into_bytes())?;
    }
    output.finish()
}
