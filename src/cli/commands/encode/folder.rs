//! `encode --out`: a folder of numbered formulas, and their index.
//!
//! The index is the folder's table of contents. It is emptied before the first formula is replaced
//! and filled at the end, so it never describes a file that holds another puzzle.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, OnceLock};

use serde::{Deserialize, Serialize};

use super::{Args, Asked, each_encoder, sized, write};
use crate::cli::context::Context;
use crate::cli::status::{Failure, Outcome, Status};
use cluesat::encode::{EncodeOptions, Question};
use cluesat::model::{Puzzle, Rules};
use cluesat::store::{AtomicFile, FileError, write_file};

const INDEX: &str = "index.json";
const FORMAT: &str = "cluesat formulas";
const VERSION: u32 = 1;

#[derive(Serialize)]
struct Index<'a> {
    format: &'a str,
    version: u32,
    /// Whether every puzzle of the input has its formula.
    complete: bool,
    question: Asked,
    options: EncodeOptions,
    formulas: Vec<&'a Entry>,
}

#[derive(Serialize)]
struct Entry {
    file: String,
    puzzle: Puzzle,
    #[serde(skip_serializing_if = "Option::is_none")]
    rules: Option<Rules>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    line: u64,
    variables: u32,
    clauses: u64,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    unsolvable: bool,
}

pub fn export(args: &Args, folder: &Path, context: &Context) -> Outcome {
    let earlier = earlier_formulas(folder)?;
    let (begun, entries) = (OnceLock::new(), Mutex::new(BTreeMap::new()));
    let outcome = each_encoder(args, context, |encoder, record, place, answers| {
        // Input without one good puzzle leaves the folder as it was.
        let begin = || {
            fs::create_dir_all(folder).map_err(FileError::at(folder))?;
            write_index(args, folder, Vec::new(), false)
        };
        begun.get_or_init(begin).clone()?;
        let file = format!("{:06}.cnf{}", place + 1, if args.gzip { ".gz" } else { "" });
        let path = folder.join(&file);
        let mut out = AtomicFile::create(&path)?;
        let written = write(encoder, &mut out, args.gzip, &context.budget);
        let size = written.map_err(FileError::at(&path))?.ok_or(Failure::Stopped)?;
        out.commit()?;
        let shown = path.to_string_lossy();
        sized(
            answers.result(record, "puzzle", &record.puzzle).field("file", &shown).word(&shown),
            &size,
        );
        let entry = Entry {
            file,
            puzzle: record.puzzle.clone(),
            rules: Some(record.puzzle.rules().clone()).filter(|rules| !rules.is_default()),
            name: record.name.clone(),
            line: record.line,
            variables: size.variables,
            clauses: size.clauses,
            unsolvable: *encoder.question() == Question::UniqueOfUnsolvable,
        };
        entries.lock().expect("no worker panics").insert(place, entry);
        Ok(())
    });
    if let Some(Ok(())) = begun.get() {
        let entries = entries.into_inner().expect("no worker panics");
        let complete = matches!(outcome, Ok(Status::Done));
        write_index(args, folder, entries.values().collect(), complete)?;
        let current: HashSet<&String> = entries.values().map(|entry| &entry.file).collect();
        for stale in earlier.iter().filter(|name| complete && !current.contains(name)) {
            let path = folder.join(stale);
            fs::remove_file(&path).map_err(FileError::at(&path))?;
        }
    }
    outcome
}

fn write_index(
    args: &Args,
    folder: &Path,
    formulas: Vec<&Entry>,
    complete: bool,
) -> Result<(), Failure> {
    let (question, options) = (args.question, args.options());
    let index = Index { format: FORMAT, version: VERSION, complete, question, options, formulas };
    Ok(write_file(&folder.join(INDEX), |file| {
        serde_json::to_writer_pretty(&mut *file, &index)?;
        writeln!(file)
    })?)
}

/// The formulas of an earlier export. Files of such names that no export made are not ours to replace.
fn earlier_formulas(folder: &Path) -> Result<Vec<String>, Failure> {
    #[derive(Deserialize)]
    struct Stamp {
        format: String,
        version: u32,
    }
    let listing = match fs::read_dir(folder) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        listing => listing.map_err(FileError::at(folder))?,
    };
    let names = listing.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let formulas: Vec<String> = names.filter(|name| is_formula_name(name)).collect();
    let is_ours = match fs::read(folder.join(INDEX)) {
        Ok(text) => serde_json::from_slice::<Stamp>(&text)
            .is_ok_and(|stamp| stamp.format == FORMAT && stamp.version == VERSION),
        Err(_) => formulas.is_empty(),
    };
    if !is_ours {
        return Err(Failure::error(format_args!(
            "{}: the folder has an {INDEX} or numbered formulas that `encode` did not write",
            folder.display()
        )));
    }
    Ok(formulas)
}

fn is_formula_name(name: &str) -> bool {
    let number = name.strip_suffix(".cnf").or(name.strip_suffix(".cnf.gz"));
    number.is_some_and(|number| number.len() >= 6 && number.bytes().all(|b| b.is_ascii_digit()))
}
