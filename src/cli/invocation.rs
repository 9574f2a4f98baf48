//! The command line as it was typed, for the checks that hold across all commands.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};

/// The command, and each argument that was given rather than left at its default.
pub struct Invocation {
    /// Such as `check` or `search scan`.
    pub command: String,
    pub arguments: Vec<Argument>,
}

pub struct Argument {
    /// See [`name_of`].
    pub name: String,
    pub values: Vec<OsString>,
    /// Whether the values may name files. That goes by their type: `PathBuf` or `OsString`.
    pub has_paths: bool,
}

impl Invocation {
    pub fn new(mut command: &Command, mut matches: &ArgMatches) -> Self {
        let globals = command.get_arguments();
        let mut words = Vec::new();
        while let Some((name, inner)) = matches.subcommand() {
            command = command.find_subcommand(name).expect("it was parsed");
            words.push(name);
            matches = inner;
        }
        let given = |arg: &Arg| {
            let id = arg.get_id().as_str();
            (matches.value_source(id) == Some(ValueSource::CommandLine)).then(|| Argument {
                name: name_of(arg),
                values: matches.get_raw(id).into_iter().flatten().map(OsString::from).collect(),
                has_paths: matches.try_get_many::<PathBuf>(id).is_ok()
                    || matches.try_get_many::<OsString>(id).is_ok(),
            })
        };
        let own = command.get_arguments().filter(|arg| !arg.is_global_set());
        let arguments = globals.filter(|arg| arg.is_global_set()).chain(own).filter_map(given);
        Self { command: words.join(" "), arguments: arguments.collect() }
    }

    pub fn get(&self, name: &str) -> Option<&Argument> {
        self.arguments.iter().find(|argument| argument.name == name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// The first of `names` that was given.
    pub fn first_of<'a>(&self, names: &[&'a str]) -> Option<&'a str> {
        names.iter().copied().find(|name| self.has(name))
    }
}

/// A flag with its dashes, such as `--out`, or what the help calls a positional argument, such as `INPUT`.
pub fn name_of(arg: &Arg) -> String {
    match (arg.get_long(), arg.get_value_names()) {
        (Some(long), _) => format!("--{long}"),
        (None, Some([name, ..])) => name.to_string(),
        (None, _) => arg.get_id().as_str().to_uppercase(),
    }
}
