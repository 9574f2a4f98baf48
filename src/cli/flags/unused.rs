//! Flags that some other flag leaves with nothing to do. They are refused, never ignored.
//!
//! Flags come in groups that commands share, so clap cannot state these on the flag itself.

use crate::cli::invocation::Invocation;
use crate::cli::status::Failure;

pub const RULES: &[&str] = &["--size", "--box", "--variant", "--rules"];
pub const READING: &[&str] = &["--format", "--alphabet", "--column"];
/// Only the searches that scan grids count their effort.
const STATS: &[&str] = &["--stats"];
const SOLVER: &[&str] = &["--engine", "--solver-cmd"];
const ENCODING: &[&str] = &["--encoding", "--amo", "--sums", "--clues", "--keep-duplicates"];

/// What `encode` does only to plain DIMACS.
const CLAUSES: &[&str] =
    &["--break-symmetry", "--shuffle", "--stats", "--out", "--projection", "--clues"];

/// When flags have no effect. An argument is named alone, or with one of its values after a space.
enum When {
    Always,
    With(&'static str),
    /// It may name several, with `or` between.
    Without(&'static str),
}
use When::{Always, With, Without};

/// A command or `*` for all, its flags, and when they have no effect.
const UNUSED: &[(&str, &[&str], When)] = &[
    ("*", &["--max-formulas"], Without("--out")),
    ("audit", &["--against"], With("--ignore overlap")),
    ("completions", &["--json"], Always),
    ("convert", SOLVER, Without("--solution")),
    ("convert", ENCODING, Without("--solution")),
    ("dataset clean", &["--against"], With("--keep overlap")),
    ("encode", SOLVER, Without("--question")),
    ("encode", SOLVER, With("--question solve")),
    ("encode", SOLVER, With("--forbid stated")),
    ("encode", &["--projection", "--shuffle"], With("--stats")),
    ("encode", &["--forbid"], Without("--question unique")),
    ("encode", &["--to", "--max-clues"], Without("--question fewest")),
    ("encode", CLAUSES, With("--question fewest")),
    ("explain", READING, With("--steps")),
    ("explain", RULES, With("--steps")),
    ("explain", &["--brief"], With("--steps")),
    ("grids", STATS, Always),
    ("man", &["--json"], Always),
    ("man", &["--output"], With("--out")),
    ("play", &["--json", "--output"], Always),
    ("play", READING, Without("INPUT")),
    ("play", RULES, With("--resume")),
    ("search hunt", READING, Without("INPUT or --known")),
    ("search hunt", STATS, Always),
    ("search near", STATS, Always),
    ("search pattern", STATS, Always),
    ("search unavoidable", STATS, Always),
    ("search unsat", STATS, Always),
    ("validate", READING, Without("INPUT")),
];

pub fn refuse_unused(invocation: &Invocation) -> Result<(), Failure> {
    let holds = |condition: &str| match condition.split_once(' ') {
        None => invocation.has(condition),
        Some((name, value)) => invocation
            .get(name)
            .is_some_and(|given| given.values.iter().any(|own| own.eq_ignore_ascii_case(value))),
    };
    for (command, flags, when) in UNUSED {
        let applies = ["*", &invocation.command].contains(command);
        let Some(flag) = invocation.first_of(flags).filter(|_| applies) else { continue };
        let circumstance = match when {
            Always => format!("on `{command}`"),
            With(other) if holds(other) => format!("with {other}"),
            Without(other) if !other.split(" or ").any(holds) => format!("without {other}"),
            _ => continue,
        };
        return Err(Failure::error(format_args!("{flag} has no effect {circumstance}")));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::cli::Arguments;
    use crate::cli::invocation::name_of;

    #[test]
    fn the_table_names_only_flags_that_exist() {
        let mut program = Arguments::command();
        program.build();
        for (command, flags, when) in UNUSED {
            let words = if *command == "*" { "search scan" } else { command }.split(' ');
            let found = words.fold(&program, |outer, word| outer.find_subcommand(word).unwrap());
            let other = match when {
                Always => None,
                With(other) | Without(other) => other.split(' ').next(),
            };
            for flag in flags.iter().copied().chain(other) {
                assert!(found.get_arguments().any(|arg| name_of(arg) == flag), "{command} {flag}");
            }
        }
    }
}
