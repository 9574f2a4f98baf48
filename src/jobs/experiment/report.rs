//! How an experiment came out, and its table as Markdown, CSV and LaTeX.

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

use super::ledger::Ledger;
use super::plan::Plan;
use super::{Figures, Outcome, Run, figures};
use crate::jobs::Shard;

/// How an experiment came out: its `summary.json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Whether every planned run is made, and none disagree.
    pub complete: bool,
    /// The shard, if this is only a share of the experiment. A shard has no table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// The runs that are made.
    pub runs: usize,
    /// The runs that the experiment, or its shard, has in all.
    pub planned: usize,
    /// The seed of puzzles, samples and permutations.
    pub seed: u64,
    /// The first answer that clashes with another. The times then mean nothing, so there is no table.
    pub disagreement: Option<String>,
    /// For each configuration with runs that failed or were wrong: the first of each kind, and their number.
    #[serde(skip)]
    pub faults: Vec<(Run, usize)>,
    /// For each set, the figures of an ideal solver that picks the quickest configuration for each run.
    pub virtual_best: Vec<Figures>,
    /// A row for each set and configuration.
    pub rows: Vec<Figures>,
}

const NONE: &str = "-";
/// The columns of words, which lead the table.
const TEXT_COLUMNS: usize = 2;
/// The columns that are shown even if they are empty.
const FIXED_COLUMNS: usize = 8;

type Column = (&'static str, fn(&Figures) -> String);

const COLUMNS: [Column; 17] = [
    ("set", |row| row.set.clone()),
    ("configuration", |row| row.configuration.clone()),
    (
        "solved",
        |row| if row.disqualified { NONE.into() } else { format!("{}/{}", row.solved, row.runs) },
    ),
    ("median ms", |row| milliseconds(row.median)),
    ("quartiles ms", |row| range(row.lower_quartile, row.upper_quartile)),
    ("PAR-2 ms", |row| milliseconds(row.par2)),
    ("variables", |row| count(row.variables.map(u64::from))),
    ("clauses", |row| count(row.clauses)),
    ("median 95%", |row| range(row.median_low, row.median_high)),
    ("PAR-2 95%", |row| range(row.par2_low, row.par2_high)),
    ("encode ms", |row| milliseconds(row.encode_median)),
    ("solve ms", |row| milliseconds(row.solve_median)),
    ("conflicts", |row| count(row.conflicts)),
    ("decisions", |row| count(row.decisions)),
    ("propagations", |row| count(row.propagations)),
    ("peak MiB", |row| count(row.peak_bytes.map(|bytes| bytes.div_ceil(1 << 20)))),
    ("remarks", remarks),
];

impl Report {
    pub(super) fn new(plan: &Plan, ledger: &Ledger) -> Self {
        let Ledger { runs, disagreement, .. } = ledger;
        let shard = Some(plan.shard).filter(|shard| *shard != Shard::default());
        let has_table = disagreement.is_none() && shard.is_none();
        let (rows, virtual_best) = figures::all(plan, if has_table { runs } else { &[] });
        let failed = runs.iter().filter(|run| run.error.is_some());
        let failed =
            failed.into_group_map_by(|run| (&run.key.configuration, run.outcome == Outcome::Wrong));
        let faults = failed.into_iter().sorted_by_key(|(key, _)| *key);
        let planned = plan.run_count();
        Self {
            complete: disagreement.is_none() && runs.len() == planned,
            shard,
            runs: runs.len(),
            planned,
            seed: plan.seed,
            disagreement: disagreement.clone(),
            faults: faults.map(|(_, runs)| (runs[0].clone(), runs.len())).collect(),
            virtual_best,
            rows,
        }
    }

    /// Each set's rows, and then its virtual best.
    pub(super) fn table_rows(&self) -> impl Iterator<Item = &Figures> + Clone {
        self.rows.chunk_by(|a, b| a.set == b.set).flat_map(|rows| {
            rows.iter().chain(self.virtual_best.iter().filter(|best| best.set == rows[0].set))
        })
    }

    /// The heading and the cells of each column that has something to show.
    fn columns(&self) -> Vec<Vec<String>> {
        let cells = |(heading, cell): Column| {
            [heading.to_owned()].into_iter().chain(self.table_rows().map(cell)).collect_vec()
        };
        let is_shown = |(at, cells): &(usize, Vec<String>)| {
            *at < FIXED_COLUMNS || cells[1..].iter().any(|cell| cell != NONE)
        };
        COLUMNS
            .into_iter()
            .map(cells)
            .enumerate()
            .filter(is_shown)
            .map(|(_, cells)| cells)
            .collect()
    }

    /// What a table says below itself if runs are missing.
    fn warning(&self) -> Option<String> {
        (!self.complete).then(|| format!("Not complete: {} of {} runs.", self.runs, self.planned))
    }

    /// The table as aligned Markdown.
    pub fn markdown(&self) -> String {
        let mut columns = self.columns();
        for (at, cells) in columns.iter_mut().enumerate() {
            let width = cells.iter().map(String::len).fold(0, usize::max);
            let is_text = at < TEXT_COLUMNS || cells[0] == "remarks";
            cells.insert(1, "-".repeat(width - 1) + if is_text { "-" } else { ":" });
            for cell in cells {
                *cell = if is_text { format!("{cell:width$}") } else { format!("{cell:>width$}") };
            }
        }
        let line = |at| format!("| {} |\n", columns.iter().map(|cells| &cells[at]).join(" | "));
        (0..columns[0].len())
            .map(line)
            .chain(self.warning().map(|text| format!("\n{text}\n")))
            .collect()
    }

    /// The table as a LaTeX `tabular`, which needs no package.
    pub fn latex(&self) -> String {
        let columns = self.columns();
        // Names and remarks have no other character that LaTeX treats specially.
        let escape = |cell: &String| {
            let text = cell.replace('_', r"\_").replace('%', r"\%").replace('-', "-{}");
            text.replace(" .. ", "--")
        };
        let mut lines = (0..columns[0].len()).map(|at| {
            format!("{} \\\\\n", columns.iter().map(|cells| escape(&cells[at])).join(" & "))
        });
        let alignment = "l".repeat(TEXT_COLUMNS) + &"r".repeat(columns.len() - TEXT_COLUMNS);
        let (head, body) = (lines.next().unwrap_or_default(), lines.join(""));
        let warning = (self.warning())
            .map(|text| format!("\\multicolumn{{{}}}{{l}}{{{text}}} \\\\\n", columns.len()));
        format!(
            "% cluesat experiment\n\\begin{{tabular}}{{{alignment}}}\n\\hline\n{head}\\hline\n{body}\\hline\n{}\\end{{tabular}}\n",
            warning.unwrap_or_default()
        )
    }

    /// Every field of every row, with times in seconds, and whether the experiment is complete.
    pub fn csv(&self) -> String {
        let fields = |row: &Figures| {
            let mut fields = json!(row).as_object().cloned().unwrap_or_default();
            fields.insert("complete".into(), self.complete.into());
            fields
        };
        let cell = |value: &Value| match value {
            Value::Null => String::new(),
            // A spreadsheet would compute it. Names have nothing else that CSV must quote.
            Value::String(name) if name.starts_with('-') => format!("'{name}"),
            Value::String(name) => name.clone(),
            number => number.to_string(),
        };
        let lines = self.table_rows().map(|row| fields(row).values().map(cell).join(",") + "\n");
        [fields(&Figures::default()).keys().join(",") + "\n"].into_iter().chain(lines).collect()
    }
}

fn remarks(row: &Figures) -> String {
    let counted = [
        (row.wrong, "wrong"),
        (row.encoder_errors, "encoder failed"),
        (row.encoder_timeouts, "encoder timed out"),
        (row.errors - row.encoder_errors, "solver failed"),
        (row.out_of_memory, "out of memory"),
        (row.unconfirmed, "unconfirmed"),
    ];
    let counted = counted.iter().filter(|(n, _)| *n > 0).map(|(n, what)| format!("{what}: {n}"));
    let text =
        row.disqualified.then(|| "disqualified".to_owned()).into_iter().chain(counted).join(", ");
    if text.is_empty() { NONE.into() } else { text }
}

fn count(count: Option<u64>) -> String {
    count.map_or(NONE.into(), |count| count.to_string())
}

fn range(low: Option<f64>, high: Option<f64>) -> String {
    low.map_or(NONE.into(), |_| format!("{} .. {}", milliseconds(low), milliseconds(high)))
}

/// With three significant digits, or as a whole number if it has more.
fn milliseconds(seconds: Option<f64>) -> String {
    let Some(value) = seconds.map(|seconds| seconds * 1e3) else { return NONE.into() };
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 3.0) as usize;
    format!("{value:.decimals$}")
}
