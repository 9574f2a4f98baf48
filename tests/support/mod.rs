//! Runs the real binary.
#![allow(dead_code, reason = "each test crate uses its own part")]

use std::process::{Command, Output};

use serde_json::Value;

pub const EXAMPLE_PUZZLE: &str =
    "1..........274.......5....4.3.......75............96...4...6..........71.....1.3.";
pub const EXAMPLE_GRID: &str =
    "184963725562748319397512864239657148756184293418239657941376582623895471875421936";

/// What a finished run printed.
#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

pub fn command(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cluesat"));
    command.args(args);
    command
}

pub fn cluesat(args: &[&str]) -> Run {
    cluesat_with_input(args, "")
}

pub fn cluesat_with_input(args: &[&str], input: impl Into<Vec<u8>>) -> Run {
    assert_cmd::Command::from_std(command(args)).write_stdin(input).output().unwrap().into()
}

/// Runs the binary under a limit of a few kilobytes on the size of each file that it writes.
#[cfg(unix)]
pub fn cluesat_with_small_disk(args: &[&str]) -> Run {
    let limited = ["-c", r#"ulimit -f 8 && exec "$0" "$@""#, env!("CARGO_BIN_EXE_cluesat")];
    Command::new("sh").args(limited).args(args).output().unwrap().into()
}

/// Does in a folder what a page of the manual says, and gives the number of commands.
///
/// A block with a `title=` is saved under that name. Each `$` line of a `console` block is run, and has
/// to print what follows it on standard output. A line of `…` stands for the rest.
#[cfg(unix)]
pub fn follow_page(page: &str, folder: &std::path::Path) -> usize {
    let programs = std::path::Path::new(env!("CARGO_BIN_EXE_cluesat")).parent().unwrap();
    let path = format!("{}:{}", arg(programs), std::env::var("PATH").unwrap());
    let trimmed =
        |text: &str| text.lines().map(|line| format!("{}\n", line.trim_end())).collect::<String>();
    let (mut variables, mut ran) = (String::new(), 0);
    for block in page.split("```").skip(1).step_by(2) {
        let (info, text) = block.split_once('\n').unwrap();
        if let Some((_, name)) = info.split_once("title=") {
            std::fs::write(folder.join(name), text).unwrap();
        }
        for example in block.split("\n$ ").skip(1).filter(|_| info == "console") {
            let (line, shown) = example.split_once('\n').unwrap_or((example, ""));
            if line.starts_with("P=") {
                variables = format!("{line};");
                continue;
            }
            let mut shell = Command::new("sh");
            shell
                .args(["-c", &format!("{variables}{line}")])
                .env("PATH", &path)
                .current_dir(folder);
            let run = Run::from(shell.output().unwrap());
            assert!(matches!(run.code, Some(0 | 1)), "{line}: {}", run.stderr);
            let printed = trimmed(&run.stdout);
            match shown.trim_end().strip_suffix('…') {
                Some(start) => assert_eq!(printed.get(..start.len()), Some(start), "{line}"),
                None => assert_eq!(printed.trim_end(), shown.trim_end(), "{line}"),
            }
            ran += 1;
        }
    }
    ran
}

/// The arguments of a command line that needs no quotes.
pub fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().collect()
}

/// A path as an argument.
pub fn arg(path: &std::path::Path) -> &str {
    path.to_str().unwrap()
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "stderr: {}", self.stderr);
        self
    }

    /// Asserts that standard error holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in stderr: {}", self.stderr);
        self
    }

    pub fn lines(&self) -> Vec<&str> {
        self.stdout.lines().collect()
    }

    /// The `--json` objects of one `type`.
    pub fn objects(&self, kind: &str) -> Vec<Value> {
        let objects = self.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        objects.filter(|object| object["type"] == kind).collect()
    }

    pub fn results(&self) -> Vec<Value> {
        self.objects("result")
    }

    #[track_caller]
    pub fn summary(&self) -> Value {
        let [summary] = self.objects("summary").try_into().expect("one summary");
        summary
    }
}
