//! Any DIMACS solver, run once for each question.

use std::cell::Cell;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::rc::Rc;

use itertools::Itertools;
use sha2::{Digest, Sha256};

use super::Backend;
use super::process::{self, Usage, last_line};
use crate::cnf::{Answer, AnswerError, ClauseSink, DimacsWriter, Formula, Lit, Model};
use crate::engine::{Effort, EngineError};
use crate::model::Budget;

/// Stands for the formula's path. Without it, the path is appended.
const INPUT: &str = "{input}";
/// Stands for the path of a file that the solver writes its answer to.
const RESULT: &str = "{result}";
/// The exit codes of the SAT competitions.
const SATISFIABLE: i32 = 10;
const UNSATISFIABLE: i32 = 20;
/// clasp's, when it has a model and has also exhausted the search.
const EXHAUSTED: i32 = 30;
/// Far more than any model, and little enough not to fill a disk.
const MAX_LOG_BYTES: u64 = 1 << 28;
const COUNTERS: [&str; 3] = ["conflicts", "decisions", "propagations"];

/// A solver's command line, and what has been learnt of its habits.
pub(super) struct Program {
    words: Vec<String>,
    /// Whether it takes a result file as its last argument. Others would take that for a proof file.
    is_like_minisat: Cell<bool>,
}

impl Program {
    pub(super) fn new(words: &[String]) -> Result<Self, EngineError> {
        let name = words.first().ok_or_else(|| failed("the command names no program"))?;
        if which::which(name).is_err() {
            return Err(failed(format_args!("the solver `{name}` was not found")));
        }
        let is_minisat = Path::new(name).file_stem() == Some(OsStr::new("minisat"));
        Ok(Self { words: words.to_vec(), is_like_minisat: Cell::new(is_minisat) })
    }

    fn names(&self, placeholder: &str) -> bool {
        self.words.iter().any(|word| word.contains(placeholder))
    }

    fn writes_result(&self) -> bool {
        self.names(RESULT) || self.is_like_minisat.get()
    }

    fn command(&self, formula: &Path, result: &Path) -> Command {
        let fill = |word: &String| {
            word.replace(INPUT, &formula.to_string_lossy())
                .replace(RESULT, &result.to_string_lossy())
        };
        let mut command = Command::new(&self.words[0]);
        command.args(self.words[1..].iter().map(fill));
        command.args((!self.names(INPUT)).then_some(formula));
        command.args((self.is_like_minisat.get() && !self.names(RESULT)).then_some(result));
        command
    }

    fn fault(&self, cause: impl std::fmt::Display) -> EngineError {
        failed(format_args!("the solver `{}` {cause}", self.words[0]))
    }
}

/// The SHA-256 of a command's program.
pub(in crate::engine) fn digest(words: &[String]) -> Option<String> {
    let program = fs::read(which::which(words.first()?).ok()?).ok()?;
    Some(format!("sha256:{:02x}", Sha256::digest(program).iter().format("")))
}

fn failed(cause: impl ToString) -> EngineError {
    EngineError::Failed(cause.to_string())
}

/// Keeps the clauses, and writes them all out for each run.
pub(super) struct Outside {
    program: Rc<Program>,
    budget: Budget,
    formula: Formula,
    runs: u64,
    usage: Usage,
    /// What the solver has said of its own work.
    counted: Effort,
}

/// What one run left behind.
struct Run {
    status: ExitStatus,
    answer: Result<Answer, AnswerError>,
    /// The last line that it printed, which usually names what went wrong.
    last_words: Option<String>,
}

impl Outside {
    pub(super) fn new(program: &Rc<Program>, budget: &Budget) -> Self {
        let (program, budget) = (Rc::clone(program), budget.clone());
        let (formula, usage, counted) = Default::default();
        Self { program, budget, formula, runs: 0, usage, counted }
    }

    /// `None` if the budget ended first.
    fn run(&mut self, assumptions: &[Lit]) -> io::Result<Option<Run>> {
        let folder = tempfile::Builder::new().prefix("cluesat-").tempdir()?;
        let [formula, result, stdout, stderr] =
            ["formula.cnf", "result", "stdout", "stderr"].map(|name| folder.path().join(name));
        let assumed = assumptions.iter().map(|lit| lit.variable());
        let variables = assumed.fold(self.formula.variable_count(), u32::max);
        let clauses = self.formula.clause_count() + assumptions.len();
        let mut writer = DimacsWriter::new(File::create(&formula)?, variables, clauses as u64);
        self.formula.emit(&mut writer);
        assumptions.iter().for_each(|&lit| writer.add_clause(&[lit]));
        writer.finish()?;

        let logs = [File::create(&stdout)?, File::create(&stderr)?];
        let mut command = self.program.command(&formula, &result);
        command.stdin(Stdio::null()).stdout(logs[0].try_clone()?).stderr(logs[1].try_clone()?);
        self.runs += 1;
        let Some(status) =
            process::run(command, &logs, MAX_LOG_BYTES, &self.budget, &mut self.usage)?
        else {
            return Ok(None);
        };
        for (name, count) in COUNTERS.iter().zip(counters(BufReader::new(File::open(&stdout)?))) {
            count.inspect(|&count| self.counted.add(name, count));
        }
        let has_result = fs::metadata(&result).is_ok_and(|file| file.len() > 0);
        let answer = File::open(if has_result { &result } else { &stdout })?;
        let answer = Answer::read(BufReader::new(answer), variables);
        Ok(Some(Run {
            status,
            answer,
            last_words: last_line(&stderr).or_else(|| last_line(&stdout)),
        }))
    }

    fn judge(&self, run: Run, assumptions: &[Lit]) -> Result<Option<Model>, EngineError> {
        match (run.answer, run.status.code()) {
            // A solver that lists models exits as if the formula had none.
            (
                Ok(Answer::Satisfiable(mut models)),
                Some(0 | SATISFIABLE | UNSATISFIABLE | EXHAUSTED),
            ) => {
                let model = models.swap_remove(0);
                let is_model = assumptions.iter().all(|&lit| model.holds(lit))
                    && self.formula.clauses().all(|clause| model.satisfies(clause));
                let lie = || self.program.fault("gave a model that does not satisfy the formula");
                is_model.then_some(Some(model)).ok_or_else(lie)
            }
            (Ok(Answer::Unsatisfiable), Some(0 | UNSATISFIABLE)) => Ok(None),
            (Ok(Answer::Unknown), Some(_)) => Err(EngineError::Stopped),
            (answer, _) => {
                let cause = answer
                    .err()
                    .map_or("its answer does not go with that".into(), |cause| cause.to_string());
                let said = run.last_words.map(|words| format!("; it said {words:?}"));
                let (status, said) = (run.status, said.unwrap_or_default());
                Err(self.program.fault(format_args!("ended with {status}, and {cause}{said}")))
            }
        }
    }
}

/// The counters among a solver's closing statistics, which read `c conflicts: 12` or `c 12 conflicts`.
fn counters(log: impl BufRead) -> [Option<u64>; COUNTERS.len()] {
    let mut found = [None; COUNTERS.len()];
    for line in log.split(b'\n').map_while(Result::ok) {
        let line = String::from_utf8_lossy(&line[..line.len().min(80)]).to_ascii_lowercase();
        let line = line.strip_prefix("c ").unwrap_or(&line).trim();
        let (name, number) = match line.split_once(':') {
            Some((name, rest)) => (name.trim(), rest.split_whitespace().next().unwrap_or_default()),
            None => line.split_once(' ').map_or(("", ""), |(number, name)| (name, number)),
        };
        let name = if name == "choices" { "decisions" } else { name };
        if let Some(place) = COUNTERS.iter().position(|counter| *counter == name) {
            found[place] = number.parse().ok();
        }
    }
    found
}

impl ClauseSink for Outside {
    fn add_clause(&mut self, clause: &[Lit]) {
        self.formula.add_clause(clause);
    }

    fn is_closed(&self) -> bool {
        self.budget.is_spent()
    }
}

impl Backend for Outside {
    fn solve(&mut self, assumptions: &[Lit]) -> Result<Option<Model>, EngineError> {
        self.budget.check()?;
        let run = self.run(assumptions);
        let run =
            run.map_err(|cause| self.program.fault(format_args!("could not be run: {cause}")))?;
        let run = run.ok_or(EngineError::Stopped)?;
        if matches!(run.answer, Err(AnswerError::NoModel)) && !self.program.writes_result() {
            self.program.is_like_minisat.set(true);
            // That run only showed how to ask, and the next does its work again.
            (self.usage, self.counted) = Default::default();
            return self.solve(assumptions);
        }
        self.judge(run, assumptions)
    }

    fn report(&mut self, effort: &mut Effort) {
        effort.add("processes", std::mem::take(&mut self.runs));
        let Usage { cpu, peak_bytes } = std::mem::take(&mut self.usage);
        effort.add("solver_microseconds", cpu.as_micros() as u64);
        let so_far = effort.iter().find(|(name, _)| *name == "solver_peak_bytes");
        if let Some(peak) = peak_bytes {
            effort
                .add("solver_peak_bytes", peak.saturating_sub(so_far.map_or(0, |(_, peak)| peak)));
        }
        std::mem::take(&mut self.counted).iter().for_each(|(name, count)| effort.add(name, count));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counters_are_read_from_each_solvers_statistics() {
        for (log, expected) in [
            (
                "conflicts   : 7   (9 /sec)\ndecisions : 8 (0.0 % random)\n",
                [Some(7), Some(8), None],
            ),
            (
                "c conflicts:  3   0.0 per second\nc propagations: 9 1.2 M\n",
                [Some(3), None, Some(9)],
            ),
            ("c 4 conflicts\nc 5 decisions\nc 0 failed literals\n", [Some(4), Some(5), None]),
            ("c Choices : 2\nc Conflicts : 1 (Analyzed: 0)\n", [Some(1), Some(2), None]),
            ("c conflicts : 1\nc conflicts : 6\nc propagations : 12K\n", [Some(6), None, None]),
            ("c conflict literals : 5\ns SATISFIABLE\nv 1 0\n", [None; 3]),
        ] {
            assert_eq!(counters(log.as_bytes()), expected, "{log}");
        }
    }
}
