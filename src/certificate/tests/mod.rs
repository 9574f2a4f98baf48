mod damage;
mod formulas;
mod proofs;

use std::fs;
use std::path::{Path, PathBuf};

/// Every file under a folder, in a fixed order.
fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = paths
        .flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] })
        .collect();
    files.sort();
    files
}

#[test]
fn the_verifier_imports_no_solver_and_no_search() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files =
        ["certificate", "encode", "cnf", "model"].map(|name| files_under(&source.join(name)));
    let is_trusted = |path: &&PathBuf| {
        let untrusted = ["prove", "steps", "tests", "tests.rs"];
        !path.strip_prefix(&source).unwrap().iter().any(|part| untrusted.iter().any(|&u| part == u))
    };
    let trusted: Vec<_> = files.iter().flatten().filter(is_trusted).collect();
    assert!(trusted.contains(&&source.join("certificate/verify/cover.rs")));
    for path in trusted {
        let text = fs::read_to_string(path).unwrap();
        let code = text.lines().take_while(|&line| line != "mod tests {");
        for line in code.filter(|line| !line.trim_start().starts_with("//")) {
            let modules = [
                "engine::",
                "search::",
                "symmetry::",
                "deduce::",
                "varisat",
                "::prove",
                "::steps",
                "steps::",
            ];
            assert!(!modules.iter().any(|name| line.contains(name)), "{path:?}: {line}");
        }
    }
}
