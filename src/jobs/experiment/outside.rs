//! A user's command that gets a puzzle and prints its formula.

use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::process::Command;

use itertools::Itertools;
use sha2::{Digest, Sha256};

use super::EncoderSpec;
use super::encoded::Encoded;
use crate::encode::{Numbering, read_formula};
use crate::engine::sat::process::{self, Usage};
use crate::engine::{EngineError, command_words};
use crate::model::{Budget, Puzzle};
use crate::store;

/// A formula can be far longer than anything that a solver prints.
const MAX_FORMULA_BYTES: u64 = 16 << 30;

pub struct OutsideEncoder {
    pub name: String,
    /// The hash of the program and of the files that the spec names for it.
    pub version: String,
    program: PathBuf,
    arguments: Vec<String>,
    home: PathBuf,
    /// With none, our own header is followed, and a formula without one is `standard`.
    numbering: Option<Numbering>,
}

/// The words of an encoder's command and map that name files, as a script does.
pub fn files(spec: &EncoderSpec, home: &Path) -> Vec<PathBuf> {
    let words =
        command_words(&spec.command).unwrap_or_default().into_iter().chain(spec.map.clone());
    words.map(|word| home.join(word)).filter(|path| path.is_file()).collect()
}

impl OutsideEncoder {
    pub fn new(name: &str, spec: &EncoderSpec, home: &Path) -> Result<Self, String> {
        let home = std::path::absolute(Path::new(".").join(home)).map_err(|e| e.to_string())?;
        let mut arguments = command_words(&spec.command)?;
        let word = arguments.remove(0);
        let program = which::which_in(&word, std::env::var_os("PATH"), &home)
            .map_err(|_| format!("the program `{word}` was not found"))?;
        let numbering = |map: &String| match map.as_str() {
            "standard" => Ok(Numbering::Standard),
            "rcd" => Ok(Numbering::Rcd),
            file => store::read(&home.join(file))
                .map(|text| Numbering::Listed(String::from_utf8_lossy(&text).into()))
                .map_err(|cause| cause.to_string()),
        };
        let numbering = spec.map.as_ref().map(numbering).transpose()?;
        let mut hasher = Sha256::new();
        for path in [&program].into_iter().chain(&files(spec, &home)) {
            hasher.update(fs::read(path).map_err(|cause| format!("{}: {cause}", path.display()))?);
        }
        let version = format!("sha256:{:02x}", hasher.finalize().iter().format(""));
        Ok(Self { name: name.into(), version, program, arguments, home, numbering })
    }

    pub fn run(
        &self,
        puzzle: &Puzzle,
        budget: &Budget,
        usage: &mut Usage,
    ) -> Result<Encoded, EngineError> {
        let fault =
            |cause: String| EngineError::Failed(format!("the encoder `{}` {cause}", self.name));
        let unrun = |cause: io::Error| fault(format!("could not be run: {cause}"));
        let folder = tempfile::Builder::new().prefix("cluesat-").tempdir().map_err(unrun)?;
        let [stdout, stderr] = ["formula.cnf", "stderr"].map(|name| folder.path().join(name));
        let mut start = || {
            let logs = [File::create(&stdout)?, File::create(&stderr)?];
            let mut command = self.command(puzzle, folder.path())?;
            command.stdout(logs[0].try_clone()?).stderr(logs[1].try_clone()?);
            process::run(command, &logs, MAX_FORMULA_BYTES, budget, usage)
        };
        let status = start().map_err(unrun)?.ok_or(EngineError::Stopped)?;
        if !status.success() {
            let said = process::last_line(&stderr).map(|words| format!("; it said {words:?}"));
            return Err(fault(format!("ended with {status}{}", said.unwrap_or_default())));
        }
        let (mut formula, header) =
            read_formula(BufReader::new(File::open(&stdout).map_err(unrun)?))
                .map_err(|cause| fault(format!("printed no DIMACS formula: {cause}")))?;
        let map = match (&self.numbering, header) {
            (None, Some(encoder)) if encoder.puzzle().rules() == puzzle.rules() => {
                encoder.map().clone()
            }
            (numbering, _) => (numbering.as_ref().unwrap_or(&Numbering::Standard).map(puzzle))
                .map_err(|cause| {
                    fault(format!("has a map that does not suit the puzzle: {cause}"))
                })?,
        };
        formula.declare_variables(map.count());
        Ok(Encoded(formula, map))
    }

    fn command(&self, puzzle: &Puzzle, folder: &Path) -> io::Result<Command> {
        let [input, rules] = ["puzzle.txt", "rules.json"].map(|name| folder.join(name));
        fs::write(&input, format!("{puzzle}\n"))?;
        fs::write(&rules, serde_json::to_vec(puzzle.rules())?)?;
        let fill = |word: &String| {
            word.replace("{input}", &input.to_string_lossy())
                .replace("{rules}", &rules.to_string_lossy())
                .replace("{puzzle}", &puzzle.to_string())
        };
        let mut command = Command::new(&self.program);
        command.args(self.arguments.iter().map(fill)).current_dir(&self.home);
        command.stdin(File::open(&input)?);
        Ok(command)
    }
}
