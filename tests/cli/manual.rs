//! What the program says about itself, and what the README says about it.

use crate::support::{Run, arg, cluesat, command, words};

#[cfg(unix)]
#[test]
fn the_readme_examples_print_what_they_show() {
    let folder = tempfile::tempdir().unwrap();
    assert!(crate::support::follow_page(include_str!("../../README.md"), folder.path()) >= 3);
}

#[test]
fn the_readmes_main_command_writes_json_and_dimacs() {
    let mut lines = include_str!("../../README.md").lines();
    let line = lines.find_map(|line| line.trim().strip_prefix("cargo run --release -- ")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let run = command(&words(line)).current_dir(&folder).output().unwrap();
    assert_eq!(Run::from(run).exits(0).lines().len(), 36);
    for name in ["summary.json", "puzzles.jsonl", "cnf/000036.cnf"] {
        assert!(folder.path().join("results").join(name).exists(), "{name}");
    }
}

#[test]
fn help_puts_the_main_uses_first_and_honours_no_color() {
    let help = |variables: &[(&str, &str)]| {
        let mut command = command(&["--help"]);
        let output = command.env_remove("NO_COLOR").envs(variables.iter().copied()).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    assert!(help(&[("CLICOLOR_FORCE", "1")]).contains('\x1b'));
    let plain = help(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]);
    assert!(!plain.contains('\x1b'));
    let listed = plain.lines().skip_while(|line| *line != "Main uses:").skip(1).take(3);
    let names: Vec<_> = listed.filter_map(|line| line.split_whitespace().next()).collect();
    assert_eq!(names, ["encode", "check", "search"]);
}

#[test]
fn completions_and_man_pages_know_the_commands() {
    for shell in ["bash", "zsh", "fish"] {
        assert!(cluesat(&["completions", shell]).exits(0).stdout.contains("max-clues"), "{shell}");
    }
    assert!(cluesat(&["man"]).exits(0).stdout.contains(".TH cluesat 1"));
    let folder = tempfile::tempdir().unwrap();
    cluesat(&["man", "--out", arg(folder.path())]).exits(0);
    assert!(folder.path().join("cluesat-search-census.1").exists());
}
