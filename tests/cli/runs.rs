//! Result folders: resuming, shards, and what goes wrong on the way.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
#[cfg(unix)]
use std::process::Stdio;

use serde_json::Value;

use crate::support::{EXAMPLE_GRID, Run, arg, cluesat, words};

const CENSUS: &str = "search census --size 4";

fn search_into(search: &str, folder: &Path) -> Run {
    cluesat(&[&words(search)[..], &["--out", arg(folder)]].concat())
}

/// The files of a folder and of its `cnf/`, but for those whose names hold `but`.
fn files(folder: &Path, but: &str) -> BTreeMap<String, String> {
    let entries =
        [folder.to_owned(), folder.join("cnf")].map(|folder| fs::read_dir(folder).unwrap());
    let entries = entries.into_iter().flatten().map(Result::unwrap).filter(|e| e.path().is_file());
    let read = |e: fs::DirEntry| {
        (e.file_name().into_string().unwrap(), fs::read_to_string(e.path()).unwrap())
    };
    entries.map(read).filter(|(name, _)| !name.contains(but)).collect()
}

fn results(folder: &Path) -> BTreeMap<String, String> {
    files(folder, "checkpoint")
}

#[test]
fn a_folder_holds_the_rows_the_summary_and_a_formula_for_each_class() {
    let folder = tempfile::tempdir().unwrap();
    let run = search_into(&format!("{CENSUS} --json"), folder.path()).exits(0);
    let stored = results(folder.path());
    assert_eq!(stored.len(), 36 + 2);
    assert!(run.stdout.starts_with(&stored["puzzles.jsonl"]));
    assert_eq!(serde_json::from_str::<Value>(&stored["summary.json"]).unwrap(), run.summary());
    let last = run.results()[35]["puzzle"].as_str().unwrap().to_owned();
    assert_eq!(stored["000036.cnf"], cluesat(&["encode", "--question", "unique", &last]).stdout);

    let again = search_into(&format!("{CENSUS} --json --max-formulas 5"), folder.path()).exits(0);
    assert_eq!(again.results(), run.results());
    assert_eq!(results(folder.path()).len(), 5 + 2);
}

#[test]
fn a_different_search_is_refused_and_the_folder_left_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    search_into(CENSUS, folder.path()).exits(0);
    let before = files(folder.path(), "/");
    let others =
        [("--max-clues 4", "max_clues"), ("--variant x", "rules"), ("--shard 0/2", "shard")];
    for (flag, named) in others {
        search_into(&format!("{CENSUS} {flag}"), folder.path())
            .exits(2)
            .says(&format!("its {named} is"));
    }
    assert_eq!(files(folder.path(), "/"), before);
}

#[test]
fn merged_shards_equal_the_search_in_one_piece() {
    let grids = "1234341221434321 1234341223414123";
    let searches = [
        CENSUS.to_owned(),
        "search census --size 4 --variant latin --no-symmetry --max-clues 4".to_owned(),
        format!("{CENSUS} --method clues"),
        "search census --size 5 --variant latin,non-consecutive --max-clues 3 --method clues"
            .to_owned(),
        "grids --size 5 --variant latin".to_owned(),
        format!("search scan --max-clues 4 {grids}"),
        // Only the parts that the scan by stacks names are run.
        "search scan --max-clues 14 8673524114523786538126746724153872684315314578624536812728176453"
            .to_owned(),
        format!("search minimum {grids}"),
        format!("search unavoidable {grids}"),
        "search scan --max-clues 4 --alphabet A-D ABCDCDABBADCDCBA".to_owned(),
    ];
    for search in searches {
        let root = tempfile::tempdir().unwrap();
        let [whole, merged, a, b, c] =
            ["whole", "merged", "a", "b", "c"].map(|n| root.path().join(n));
        let expected = search_into(&search, &whole).exits(0).stdout;
        for (index, folder) in [&a, &b, &c].into_iter().enumerate() {
            search_into(&format!("{search} --shard {index}/3"), folder).exits(0);
        }
        cluesat(&["search", "merge", arg(&a), arg(&b)]).exits(2).says("1 missing: 2");
        let merge = ["search", "merge", arg(&c), arg(&a), arg(&b), "--out", arg(&merged)];
        assert_eq!(cluesat(&merge).exits(0).stdout, expected, "{search}");
        assert_eq!(results(&merged), results(&whole), "{search}");
        assert_eq!(search_into(&search, &merged).exits(0).stdout, expected, "{search}");
    }
}

#[test]
fn a_run_that_times_out_never_says_complete_and_resumes() {
    let [whole, cut] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let run = search_into(&format!("{CENSUS} --timeout 0"), cut.path()).exits(3).says("cut short");
    assert!(!run.stderr.contains("complete"));
    assert!(results(cut.path())["summary.json"].contains(r#""complete": false"#));
    cluesat(&["search", "merge", arg(cut.path())]).exits(2).says("not complete");
    for folder in [&whole, &cut] {
        search_into(CENSUS, folder.path()).exits(0);
    }
    assert_eq!(results(cut.path()), results(whole.path()));
}

#[test]
fn a_damaged_checkpoint_is_named_and_the_work_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let expected = search_into(CENSUS, folder.path()).exits(0).stdout;
    let checkpoint = folder.path().join("checkpoint.json");
    fs::write(&checkpoint, r#"{"version":1,"crc"#).unwrap();
    let before = files(folder.path(), "/");
    search_into(CENSUS, folder.path()).exits(2).says("checkpoint.json: damaged");
    assert_eq!(files(folder.path(), "/"), before);
    fs::remove_file(checkpoint).unwrap();
    assert_eq!(search_into(CENSUS, folder.path()).exits(0).stdout, expected);
}

#[cfg(unix)]
#[test]
fn a_full_disk_is_an_error_and_the_run_resumes_after_it() {
    let [whole, cut] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let search = "search scan 1234341221434321";
    let run = crate::support::cluesat_with_small_disk(
        &[&words(search)[..], &["--out", arg(cut.path())]].concat(),
    );
    run.exits(2).says("puzzles.jsonl");
    assert!(!cut.path().join("summary.json").exists());
    for folder in [&whole, &cut] {
        search_into(search, folder.path()).exits(0);
    }
    assert_eq!(results(cut.path()), results(whole.path()));
}

#[cfg(unix)]
#[test]
fn a_signal_saves_the_checkpoint() {
    for (signal, code) in [(libc::SIGINT, 130), (libc::SIGTERM, 143)] {
        let folder = tempfile::tempdir().unwrap();
        let args =
            ["search", "scan", "--max-clues", "18", EXAMPLE_GRID, "--out", arg(folder.path())];
        let mut command = crate::support::command(&args);
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        while !folder.path().join("checkpoint.json").exists() && child.try_wait().unwrap().is_none()
        {
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        // SAFETY: `kill` takes only numbers, and the child has not been waited for.
        unsafe { libc::kill(child.id() as libc::pid_t, signal) };
        Run::from(child.wait_with_output().unwrap()).exits(code).says("resumes from");
        assert!(results(folder.path())["summary.json"].contains(r#""complete": false"#));
    }
}

#[test]
fn a_merge_keeps_to_its_time_and_can_be_run_again() {
    let [shard, merged] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    search_into(CENSUS, shard.path()).exits(0);
    let merge = ["search", "merge", arg(shard.path()), "--out", arg(merged.path())];
    cluesat(&[&merge[..], &["--timeout", "0"]].concat()).exits(3).says("cut short");
    cluesat(&merge).exits(0);
    assert_eq!(results(merged.path()), results(shard.path()));
}

#[test]
fn too_many_automorphisms_are_an_error_and_no_timeout() {
    let symbol = |cell: usize| char::from(b"123456789ABCDEFG"[(cell / 16) ^ (cell % 16)]);
    let table: String = (0..256).map(symbol).collect();
    cluesat(&["search", "scan", "--variant", "latin", &table]).exits(2).says("automorphisms");
}

#[test]
fn errors_alone_never_replace_a_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "kept").unwrap();
    crate::support::cluesat_with_input(&["check", "--json", "-o", arg(file.path())], "12345\n")
        .exits(2);
    assert_eq!(fs::read_to_string(&file).unwrap(), "kept");
}

#[cfg(unix)]
#[test]
fn naming_standard_output_adds_to_the_log_behind_it() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "kept\n").unwrap();
    let log = fs::OpenOptions::new().append(true).open(&file).unwrap();
    let mut command = crate::support::command(&words("count 1234341221434321 -o /dev/stdout"));
    assert!(command.stdout(log).status().unwrap().success());
    assert_eq!(fs::read_to_string(&file).unwrap(), "kept\n1234341221434321 1\n");
}

#[test]
fn a_timeout_ends_a_wait_for_input() {
    use std::io::Write;
    use std::process::Stdio;

    for (lines, code) in
        [("..1.3.....32.... # a\n", 3), ("..1.3.....32.... # a\n..1.3.....32..!.\n", 2)]
    {
        let mut command =
            crate::support::command(&words("check --size 4 --format line --timeout 1"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut open_input = child.stdin.take().unwrap();
        open_input.write_all(lines.as_bytes()).unwrap();
        let run =
            Run::from(child.wait_with_output().unwrap()).exits(code).says("waiting for input");
        assert!(run.stdout.starts_with("..1.3.....32.... "), "{run:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_signal_during_a_wait_for_input_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = crate::support::command(&["check", "-o", arg(&folder.path().join("out"))]);
    let mut child = command.stdin(std::process::Stdio::piped()).spawn().unwrap();
    let _open_input = child.stdin.take();
    let is_empty = || fs::read_dir(folder.path()).unwrap().next().is_none();
    while is_empty() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    // SAFETY: `kill` takes only numbers, and the child has not been waited for.
    unsafe { libc::kill(child.id() as libc::pid_t, libc::SIGINT) };
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(is_empty());
}

#[cfg(unix)]
#[test]
fn a_scan_that_never_ends_only_adds_to_its_results() {
    let folder = tempfile::tempdir().unwrap();
    let stored = || {
        let log = fs::read_to_string(folder.path().join("puzzles.jsonl")).unwrap_or_default();
        log.lines().filter(|line| line.ends_with('}')).map(str::to_owned).collect::<Vec<_>>()
    };
    let mut before = Vec::new();
    for signal in [libc::SIGKILL, libc::SIGTERM, libc::SIGKILL] {
        let args = ["search", "scan", EXAMPLE_GRID, "--out", arg(folder.path())];
        let mut command = crate::support::command(&args);
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while stored().len() <= before.len() && child.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        // SAFETY: `kill` takes only numbers, and the child has not been waited for.
        unsafe { libc::kill(child.id() as libc::pid_t, signal) };
        child.wait().unwrap();
        let after = stored();
        let distinct: BTreeSet<_> = after.iter().collect();
        assert!(after.len() > before.len() && distinct.len() == after.len());
        assert!(before.iter().all(|row| distinct.contains(row)));
        before = after;
    }
}

#[test]
fn a_cut_list_of_unavoidable_sets_keeps_the_minimal_ones_that_it_found() {
    let folder = tempfile::tempdir().unwrap();
    let input = tempfile::NamedTempFile::new().unwrap();
    fs::write(&input, EXAMPLE_GRID).unwrap();
    let list = |flags: &str| format!("search unavoidable {} {flags}", arg(input.path()));
    let cut =
        |seconds| search_into(&list(&format!("--max-size 40 --timeout {seconds}")), folder.path());
    let mut tries = (0..).map(|doublings| cut(0.05 * 2_f64.powi(doublings)).exits(3).stdout);
    let kept = tries.find(|sets| !sets.is_empty()).unwrap();
    let largest = kept.lines().map(|set| words(set).len()).max().unwrap();
    let all = cluesat(&words(&list(&format!("--max-size {largest}")))).exits(0);
    assert!(kept.lines().all(|set| all.lines().contains(&set)));
    // The grid's move to another line must not make its sets look new.
    fs::write(&input, format!("# moved\n{EXAMPLE_GRID}")).unwrap();
    cut(0.3).exits(3);
    let log = &results(folder.path())["puzzles.jsonl"];
    let sets: BTreeSet<_> = log.lines().map(|row| row.split("\"other\"").next()).collect();
    assert!(sets.len() == log.lines().count() && sets.len() >= kept.lines().count());
}

#[test]
fn a_hunt_that_has_lost_its_checkpoint_ends_with_the_same_folder() {
    let folder = tempfile::tempdir().unwrap();
    let hunt = || search_into("search hunt --size 6 --seed 1 --target 8", folder.path()).exits(0);
    let (printed, stored) = (hunt().stdout, results(folder.path()));
    fs::remove_file(folder.path().join("checkpoint.json")).unwrap();
    assert_eq!((hunt().stdout, results(folder.path())), (printed, stored));
}

#[test]
fn a_log_that_another_run_has_locked_is_left_to_it() {
    let folder = tempfile::tempdir().unwrap();
    search_into(&format!("{CENSUS} --timeout 0"), folder.path()).exits(3);
    let log = fs::File::open(folder.path().join("puzzles.jsonl")).unwrap();
    log.lock().unwrap();
    search_into(CENSUS, folder.path()).exits(2).says("another run");
}
