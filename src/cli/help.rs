//! The top of `--help`, which lists the commands in groups. clap itself has only one flat list.

use std::fmt::Write;

use clap::Command;

const GROUPS: [(&str, &[&str]); 5] = [
    ("Main uses", &["encode", "check", "search"]),
    ("Solving and proving", &["solve", "count", "decode", "validate", "verify", "explain"]),
    ("Making puzzles", &["generate", "minimize", "candidates", "constrain", "grids", "canon"]),
    ("Data sets and experiments", &["audit", "rate", "dataset", "convert", "experiment"]),
    ("More", &["play", "completions", "man"]),
];

pub fn with_groups(command: Command) -> Command {
    let (heading, literal) =
        (command.get_styles().get_header(), command.get_styles().get_literal());
    let mut list = String::new();
    for (title, names) in GROUPS {
        let _ = writeln!(list, "{heading}{title}:{heading:#}");
        for listed in names.iter().filter_map(|name| command.find_subcommand(name)) {
            let (name, about) = (listed.get_name(), listed.get_about().unwrap_or_default());
            let _ = writeln!(list, "  {literal}{name:13}{literal:#}{about}");
        }
        list.push('\n');
    }
    let options = format!("{heading}Options:{heading:#}\n{{options}}");
    command.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{list}{options}{{after-help}}"
    ))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;
    use itertools::Itertools;

    use super::*;
    use crate::cli::Arguments;

    #[test]
    fn every_command_is_in_one_group() {
        let command = Arguments::command();
        let grouped = GROUPS.iter().flat_map(|(_, names)| names.iter().copied());
        let all = command.get_subcommands().map(Command::get_name);
        assert_eq!(grouped.sorted().collect_vec(), all.sorted().collect_vec());
    }

    #[test]
    fn every_command_has_examples_that_parse() {
        let command = Arguments::command();
        command.clone().debug_assert();
        let commands = command.get_subcommands().flat_map(|c| c.get_subcommands().chain([c]));
        for listed in commands {
            let help = listed.get_after_help().unwrap_or_default().to_string();
            let lines = help.lines().flat_map(|line| line.split([';', '|']));
            let examples =
                lines.map(str::trim).filter(|line| line.starts_with("cluesat ")).collect_vec();
            assert!(!examples.is_empty(), "{} has no example", listed.get_name());
            for example in examples {
                let words = shell_words::split(example.split(" >").next().unwrap()).unwrap();
                assert!(command.clone().try_get_matches_from(words).is_ok(), "{example}");
            }
        }
    }
}
