//! No file that a run writes is one that it reads or keeps.
//!
//! The check goes by the type of each argument, so it covers a new command or flag by itself.

use std::path::{Path, PathBuf};

use crate::cli::invocation::Invocation;
use crate::cli::status::Failure;
use cluesat::store::{AtomicFile, is_same_file};

/// Flags that name a file to write, each with the one argument whose file it may replace.
const WRITTEN: [(&str, &str); 3] = [("--output", ""), ("--dropped", ""), ("--save", "--resume")];
/// Flags that name a product besides standard output.
pub const PRODUCTS: &[&str] = &["--out", "--certify", "--dropped"];

/// What result folders, certificates, exports and experiments call their own files.
const KEPT_NAMES: &str = "checkpoint.json checkpoint.previous.json puzzles.jsonl summary.json \
    manifest.json index.json experiment.json runs.jsonl generated.txt table.md table.csv table.tex";
const KEPT_EXTENSIONS: [&str; 4] = ["cnf", "lrat", "drat", "svg"];

/// `rewrites_input` says that the results are the content of the INPUT, which they may then replace.
pub fn refuse_overlap(invocation: &Invocation, rewrites_input: bool) -> Result<(), Failure> {
    for (flag, allowed) in WRITTEN {
        let Some(written) = invocation.get(flag).and_then(|given| given.values.last()) else {
            continue;
        };
        let is_exempt = |name: &str| {
            // An experiment knows which files of `--data` it reads, and protects those.
            [flag, allowed, "--data"].contains(&name)
                || (rewrites_input && ["INPUT", "standard input"].contains(&name))
        };
        for (name, other) in paths(invocation).filter(|(name, _)| !is_exempt(name)) {
            refuse_to_replace(Path::new(written), &other, name)?;
        }
    }
    Ok(())
}

/// Refuses to write a file whose name the command makes up, if an argument but `flag` names it too.
pub fn refuse_if_named(written: &Path, invocation: &Invocation, flag: &str) -> Result<(), Failure> {
    let mut others = paths(invocation).filter(|(name, _)| *name != flag);
    others.try_for_each(|(name, other)| refuse_to_replace(written, &other, name))
}

fn paths(invocation: &Invocation) -> impl Iterator<Item = (&str, PathBuf)> {
    let named = invocation.arguments.iter().flat_map(|argument| {
        let paths: Vec<PathBuf> = if argument.name == "--solver-cmd" {
            let words = |line: &std::ffi::OsString| shell_words::split(&line.to_string_lossy());
            let words = argument.values.iter().flat_map(words).flatten();
            words.map(PathBuf::from).filter(|path| path.is_file()).collect()
        } else {
            argument.values.iter().filter(|_| argument.has_paths).map(PathBuf::from).collect()
        };
        paths.into_iter().map(|path| (argument.name.as_str(), path))
    });
    named.chain([("standard input", "/dev/stdin".into())])
}

/// Refuses to write the file `other`, or one of those that it keeps if it is a folder.
pub fn refuse_to_replace(written: &Path, other: &Path, role: &str) -> Result<(), Failure> {
    // Adding to an inherited stream, or writing to a device, replaces nothing.
    if written.as_os_str() == "-" || !AtomicFile::can_replace(written) {
        return Ok(());
    }
    let target = written.canonicalize().or_else(|_| std::path::absolute(written));
    let target = target.unwrap_or_else(|_| written.to_owned());
    let is_in = |depth| target.ancestors().nth(depth).is_some_and(|path| is_same_file(path, other));
    let name = target.file_name().unwrap_or_default().to_string_lossy();
    let has_kept_name = KEPT_NAMES.split_whitespace().any(|kept| kept == name)
        || name.split('.').skip(1).any(|extension| KEPT_EXTENSIONS.contains(&extension));
    let cause = if is_in(0) {
        format!("this is also {role}")
    } else if has_kept_name && (is_in(1) || is_in(2)) {
        format!("this file belongs to the folder {}", other.display())
    } else {
        return Ok(());
    };
    Err(Failure::error(format_args!(
        "{}: {cause}, and the results would replace it; choose another name",
        written.display()
    )))
}
