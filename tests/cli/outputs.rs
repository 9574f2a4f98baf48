//! What every command promises about the files that it writes.
#![cfg(unix)]

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::Duration;

use cluesat::store::{self, FolderLock};
use itertools::Itertools;
use tempfile::TempDir;

use crate::support::{Run, arg, command, words};

/// A quick run of each command, on the files of [`FILES`] and [`MADE`]. The cases below work out the
/// rest from its help. A command that is missing here fails `every_command_has_a_row`.
const ROWS: &[(&str, &str)] = &[
    ("audit", "two.txt --against one.txt"),
    ("candidates", "two.txt"),
    ("canon", "two.txt"),
    ("check", "two.txt"),
    ("completions", "bash"),
    ("constrain", "two.txt"),
    ("convert", "two.txt --to svg"),
    ("count", "two.txt"),
    ("dataset augment", "two.txt --copies 1"),
    ("dataset clean", "two.txt --against grid.txt"),
    ("dataset split", "two.txt --parts a=0.5,b=0.5 --out dealt"),
    ("decode", "one.cnf answer.txt"),
    ("encode", "one.txt"),
    ("encode", "two.txt --stats"),
    ("experiment", "spec.json"),
    ("explain", "two.txt"),
    ("explain", "--verify --steps steps.json"),
    ("generate", "--size 4 --count 3"),
    ("grids", "--size 4"),
    ("man", ""),
    ("minimize", "grid.txt"),
    ("rate", "two.txt"),
    ("rate", "two.txt --add-columns"),
    ("search census", "--size 4 --max-clues 4"),
    ("search hunt", "--size 4 --target 4"),
    ("search merge", "shard"),
    ("search minimum", "grid.txt"),
    ("search near", "one.txt --remove 1 --add 1"),
    ("search pattern", "one.txt"),
    ("search scan", "grid.txt --max-clues 5"),
    ("search unavoidable", "grid.txt"),
    ("search unsat", "--size 4"),
    ("solve", "two.txt"),
    ("validate", "plain.cnf one.txt"),
    ("verify", "proof"),
];

/// `play` refuses `-o`, and has a test of its own below. The others only hold commands.
const WITHOUT_RESULTS: [&str; 3] = ["dataset", "play", "search"];

const FILES: [(&str, &str); 7] = [
    ("one.txt", "..1.3.....32....\n"),
    ("two.txt", "..1.3.....32....\n1234341221......\n"),
    ("grid.txt", "1234341221434321\n"),
    ("answer.txt", "s UNSATISFIABLE\n"),
    ("rules.json", r#"{"size": 4}"#),
    (
        "spec.json",
        r#"{"puzzles": [{"name": "a", "file": "two.txt"}], "engines": ["native"], "timeout": 60}"#,
    ),
    ("old", OLD),
];
const MADE: [&str; 5] = [
    "encode one.txt -o plain.cnf",
    "encode one.txt --question unique -o one.cnf",
    "explain one.txt -o steps.json",
    "check one.txt --certify proof",
    "grids --size 4 --out shard",
];
/// A run that lasts this long is waiting for good.
const HANG: Duration = Duration::from_secs(60);
const OLD: &str = "an earlier result\n";

type Files = BTreeMap<PathBuf, Vec<u8>>;

fn files_under(root: &Path, folder: &Path) -> Files {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = |path: PathBuf| match fs::read(&path) {
        Ok(bytes) => [(path.strip_prefix(root).unwrap().to_owned(), bytes)].into(),
        Err(_) => files_under(root, &path),
    };
    entries.flat_map(files).collect()
}

/// A working folder with the inputs.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        static INPUTS: LazyLock<Files> = LazyLock::new(|| {
            let desk = Desk(TempDir::new().unwrap());
            FILES.iter().for_each(|(name, text)| fs::write(desk.path(name), text).unwrap());
            MADE.iter().for_each(|line| drop(desk.run(line).exits(0)));
            desk.files()
        });
        let desk = Self(TempDir::new().unwrap());
        for (name, bytes) in INPUTS.iter() {
            let path = desk.0.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        String::from_utf8(store::read(&self.path(name)).unwrap()).unwrap()
    }

    fn files(&self) -> Files {
        files_under(self.0.path(), self.0.path())
    }

    fn command(&self, line: &str) -> Command {
        let mut command = command(&words(line));
        command.args(["--seed", "1", "--threads", "2"]).current_dir(&self.0).stdin(Stdio::null());
        command
    }

    fn run(&self, line: &str) -> Run {
        let mut command = assert_cmd::Command::from_std(self.command(line));
        command.timeout(HANG).output().unwrap().into()
    }

    /// Runs a line whose standard output nobody reads.
    fn run_unread(&self, line: &str) -> Run {
        let (_, writer) = std::io::pipe().unwrap();
        self.command(line).stdout(writer).output().unwrap().into()
    }

    fn make_fifo(&self, name: &str) {
        assert!(Command::new("mkfifo").arg(self.path(name)).status().unwrap().success());
    }
}

struct Case {
    desk: Desk,
    line: String,
    help: String,
}

impl Case {
    fn run(&self, more: &str) -> Run {
        self.desk.run(&format!("{} {more}", self.line))
    }

    /// The files and folders that the line names.
    fn inputs(&self) -> Vec<&str> {
        let read = words(&self.line).into_iter().take_while(|word| *word != "--out");
        read.filter(|word| self.desk.path(word).exists()).collect()
    }

    /// The line with each flag that names a folder to write.
    fn with_folders(&self) -> Vec<String> {
        let flags = ["--out", "--certify"].into_iter();
        let flags = flags.filter(|flag| self.help.contains(&format!("{flag} <DIR>")));
        let line = self.line.replace(" --stats", "").replace(" --out dealt", "");
        flags.map(|flag| format!("{line} {flag}")).collect()
    }
}

/// Each row gets a thread, which bears its command's name, because some cases are mostly waiting.
fn for_each_row(test: impl Fn(&Case) + Sync) {
    let test = &test;
    std::thread::scope(|scope| {
        for (name, arguments) in ROWS {
            let line = format!("{name} {arguments}");
            let thread = std::thread::Builder::new().name(line.clone());
            let run = move || {
                let desk = Desk::new();
                test(&Case { help: desk.run(&format!("{name} --help")).stdout, desk, line });
            };
            thread.spawn_scoped(scope, run).unwrap();
        }
    });
}

#[track_caller]
fn answered(run: Run) -> Run {
    assert!(matches!(run.code, Some(0 | 1)), "{run:?}");
    run
}

#[test]
fn every_command_has_a_row() {
    let desk = Desk::new();
    desk.run("man --out pages").exits(0);
    let pages = store::file_names(&desk.path("pages")).unwrap();
    let commands =
        pages.iter().filter_map(|page| page.strip_prefix("cluesat-")?.strip_suffix(".1"));
    let listed = ROWS.iter().map(|row| row.0).chain(WITHOUT_RESULTS).unique();
    let listed = listed.map(|name| name.replace(' ', "-")).sorted().collect_vec();
    assert_eq!(commands.sorted().collect_vec(), listed);
}

#[test]
fn a_whole_run_replaces_the_file_in_the_format_of_its_name() {
    for_each_row(|case| {
        let printed = answered(case.run("")).stdout;
        assert!(!printed.is_empty());
        for name in ["old", "new.gz", "new.xz"] {
            assert_eq!(answered(case.run(&format!("-o {name}"))).stdout, "");
            assert_eq!(case.desk.read(name), printed);
        }
        assert!(fs::read(case.desk.path("new.xz")).unwrap().starts_with(b"\xfd7zXZ"));
        for name in ["new.pdf", "new.txt.zst", "new.png.gz"] {
            case.run(&format!("-o {name}")).exits(2).says("the name asks for");
            assert!(!case.desk.path(name).exists());
        }
        if case.run("-o new.jsonl").code != Some(2) {
            let text = case.desk.read("new.jsonl");
            assert!(text.lines().all(|line| line.starts_with("{\"type\":")), "{text}");
        }
    });
}

#[test]
fn the_output_never_replaces_what_the_run_reads_or_keeps() {
    for_each_row(|case| {
        let before = case.desk.files();
        let refused = |more: &str| drop(case.run(more).exits(2).says("would replace it"));
        for input in case.inputs() {
            for file in before.keys().filter(|file| file.starts_with(input)) {
                refused(&format!("-o ./{}", file.display()));
            }
        }
        if case.help.contains("--rules <FILE>") && !case.line.contains("--steps") {
            refused("--rules rules.json -o rules.json");
        }
        for line in case.with_folders().iter().filter(|line| !line.starts_with("man")) {
            case.desk.run(&format!("{line} new -o new/summary.json")).exits(2).says("belongs to");
        }
        let mut piped = case.desk.command(&format!("{} -o old", case.line));
        piped.stdin(fs::File::open(case.desk.path("old")).unwrap());
        Run::from(piped.output().unwrap()).exits(2).says("standard input");
        assert!(case.desk.files() == before);
    });
    let desk = Desk::new();
    desk.run("experiment spec.json -o two.txt").exits(2).says("would replace it");
    desk.run("play one.txt --save one.txt").exits(2).says("would replace it");
    desk.run("convert two.txt --to grid -o two.txt").exits(0);
    assert_eq!(desk.run("convert two.txt").stdout, FILES[1].1);
}

#[test]
fn a_failed_run_leaves_the_old_file_and_keeps_its_answers_apart() {
    for_each_row(|case| {
        let mut full = Command::new("sh");
        full.args(["-c", r#"ulimit -f 0 && exec "$0" "$@""#, env!("CARGO_BIN_EXE_cluesat")]);
        full.args(words(&case.line)).args(["-o", "old"]).current_dir(&case.desk.0);
        Run::from(full.output().unwrap()).exits(2).says("too large");
        for input in case.inputs() {
            case.desk.run(&(case.line.replace(input, "missing") + " -o old")).exits(2);
        }
        if case.help.contains("[INPUT]...") && !case.line.contains("--steps") {
            let printed = case.run("missing.txt").exits(2).stdout;
            let run = case.run("missing.txt -o new").exits(2);
            assert!(!case.desk.path("new").exists());
            if !printed.is_empty() && !printed.starts_with('<') {
                run.says("new.partial");
                case.run("missing.txt -o new").exits(2).says("new.2.partial");
                assert_eq!(case.desk.read("new.partial"), printed);
            }
            case.run("missing.txt -o old").exits(2);
        }
        assert_eq!(case.desk.read("old"), OLD);
    });
}

#[test]
fn a_failed_run_leaves_an_earlier_certificate_and_keeps_its_claims_apart() {
    for line in ["check grid.txt", "search minimum grid.txt"] {
        let desk = Desk::new();
        let before = desk.run("verify proof").exits(0).stdout;
        desk.run(&format!("{line} missing.txt --certify proof/")).exits(2).says("proof.partial");
        assert_eq!(desk.run("verify proof").stdout, before);
        assert!(desk.run("verify proof.partial").exits(0).stdout.contains("1234341221434321"));
    }
}

#[test]
fn a_timeout_leaves_the_old_file_and_ends_a_wait_on_a_fifo() {
    for_each_row(|case| {
        case.desk.make_fifo("fifo");
        case.run("--timeout 0.1 -o fifo").exits(3);
        let files = case.inputs().into_iter().filter(|input| case.desk.path(input).is_file());
        let mut waiting = files.map(|input| case.line.replace(input, "fifo")).collect_vec();
        if case.help.contains("--rules <FILE>") && !case.line.contains("--steps") {
            waiting.push(format!("{} --rules fifo", case.line));
        }
        for line in waiting {
            case.desk.run(&format!("{line} --timeout 0.1 -o old")).exits(3);
        }
        assert_eq!(case.desk.read("old"), OLD);

        // Some runs are over before they look at the time.
        let run = case.run("--timeout 0 -o old");
        let expected = if run.code == Some(3) { OLD.into() } else { case.run("").stdout };
        assert_eq!(case.desk.read("old"), expected, "{run:?}");
    });
}

#[test]
fn answers_outlive_a_timeout_during_a_wait() {
    let desk = Desk::new();
    desk.make_fifo("fifo");
    desk.run("check two.txt fifo --timeout 2 -o old.gz").exits(3).says("old.gz.partial");
    assert_eq!(desk.read("old.gz.partial"), desk.run("check two.txt").stdout);
}

#[test]
fn a_closed_pipe_ends_a_run_only_if_it_is_the_one_product() {
    for_each_row(|case| {
        let run = answered(case.desk.run_unread(&case.line));
        assert!(!run.stderr.contains("error"), "{run:?}");
        for line in case.with_folders() {
            let [read, unread] = [Desk::new(), Desk::new()];
            let code = answered(read.run(&format!("{line} new"))).code;
            assert_eq!(unread.run_unread(&format!("{line} new")).code, code);
            let [mut read, mut unread] = [read.files(), unread.files()];
            // What an experiment writes has its times, and checkpoints come by the clock.
            for files in [&mut read, &mut unread] {
                files.retain(|name, _| !arg(name).contains("checkpoint"));
                files.values_mut().filter(|_| line.starts_with("experiment")).for_each(Vec::clear);
            }
            assert!(read == unread, "{line}");
        }
    });
}

#[test]
fn two_runs_at_once_share_no_folder_and_mix_no_file() {
    for_each_row(|case| {
        for line in case.with_folders() {
            let _first_run = FolderLock::acquire(&case.desk.path("busy")).unwrap();
            case.desk.run(&format!("{line} busy")).exits(2).says("another run is writing");
            assert!(store::file_names(&case.desk.path("busy")).unwrap().is_empty());
        }
        let printed = case.run("").stdout;
        let runs = std::thread::scope(|scope| {
            [(); 2].map(|()| scope.spawn(|| case.run("-o old"))).map(|run| run.join().unwrap())
        });
        // An experiment always has a folder, which only one of the two may get.
        assert!(runs.iter().all(|run| run.code < Some(2) || run.stderr.contains("another run")));
        assert_eq!(case.desk.read("old"), printed);
    });
}

#[test]
fn a_flag_that_would_have_no_effect_is_refused() {
    let desk = Desk::new();
    for line in [
        "grids --size 4 --max-formulas 3",
        "audit two.txt --against one.txt --ignore duplicate,overlap",
        "convert one.txt --engine varisat",
        "encode one.txt --engine varisat",
        "encode one.txt --question solve --engine varisat",
        "encode one.txt --stats --projection ind",
        "search hunt --size 4 --format line",
        "play --resume game.json --size 4",
        "man --json",
        "search near one.txt --stats",
    ] {
        desk.run(line).exits(2).says("has no effect");
    }
    desk.run("encode one.txt --gzip -o one.cnf.xz").exits(2).says("the name asks for");
    desk.run("convert one.txt --to line -o one.csv").exits(2).says("the name asks for");
    desk.run("convert one.txt -o one.csv.gz").exits(0);
    assert_eq!(desk.read("one.csv.gz"), desk.run("convert one.txt --to csv").stdout);
}
