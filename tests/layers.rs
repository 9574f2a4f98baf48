//! Holds the shape of docs/architecture.md: a module imports only from the layers below it, and
//! modules side by side do not import each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use itertools::Itertools;

/// From the bottom up.
const LAYERS: &[&[&str]] = &[
    &["model", "store", "simd"],
    &["notation", "setters", "picture"],
    &["format", "cnf", "symmetry"],
    &["encode", "deduce"],
    &["engine"],
    &["search"],
    &["certificate", "validate"],
    &["jobs"],
    &["cli"],
];

/// A path from the crate's root.
type Name = Vec<String>;
/// The paths that each module names.
type Imports = BTreeMap<Name, Vec<Name>>;

/// The paths of a tree such as `a::{b, c::{d as e}}`, up to the first token that is no part of it.
fn paths<'a>(tokens: &mut &'a [&'a str], mut path: Vec<&'a str>, found: &mut Vec<Vec<&'a str>>) {
    while let Some(&token) = tokens.split_off_first() {
        if token == "{" {
            while tokens.first() != Some(&"}") {
                paths(tokens, path.clone(), found);
                *tokens = tokens.strip_prefix(&[","]).unwrap_or(tokens);
            }
            *tokens = &tokens[1..];
            return;
        }
        path.push(token);
        if let ["as", _, rest @ ..] = *tokens {
            *tokens = rest;
        }
        let [":", ":", rest @ ..] = *tokens else { break };
        *tokens = rest;
    }
    found.push(path);
}

/// What a module's source names inside the crate, its tests aside.
fn imports_of(module: &[String], source: &str, children: &[String]) -> Vec<Name> {
    let source = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let code = source.lines().map(|line| line.split("//").next().unwrap()).join("\n");
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let spaced: String =
        code.chars().map(|c| if is_word(c) { c.into() } else { format!(" {c} ") }).collect();
    let tokens = spaced.split_whitespace().collect_vec();
    let (mut rest, mut found) = (&tokens[..], Vec::new());
    while let [first, tail @ ..] = rest {
        let is_root = ["crate", "cluesat", "super", "self"].contains(first)
            || children.iter().any(|child| child == first);
        if is_root && tail.starts_with(&[":", ":"]) {
            paths(&mut rest, Vec::new(), &mut found);
        } else {
            rest = tail;
        }
    }
    let absolute = |path: Vec<&str>| {
        path.into_iter().fold(module.to_vec(), |mut name, word| {
            match word {
                "crate" | "cluesat" => name.clear(),
                "super" => drop(name.pop()),
                "self" => {}
                word => name.push(word.into()),
            }
            name
        })
    };
    found.into_iter().map(absolute).collect()
}

fn read_folder(folder: &Path, module: Name, imports: &mut Imports) {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect_vec();
    let stem = |path: &Path| path.file_stem().unwrap().to_str().unwrap().to_owned();
    let children = entries.iter().map(|path| stem(path)).collect_vec();
    for (path, name) in entries.iter().zip(&children) {
        let child = [&module[..], std::slice::from_ref(name)].concat();
        let source = || fs::read_to_string(path).unwrap();
        match name.as_str() {
            "tests" | "testing" | "main" => {}
            _ if path.is_dir() => read_folder(path, child, imports),
            _ if path.extension().is_none_or(|extension| extension != "rs") => {}
            "mod" | "lib" => {
                imports.insert(module.clone(), imports_of(&module, &source(), &children));
            }
            _ => drop(imports.insert(child.clone(), imports_of(&child, &source(), &[]))),
        }
    }
}

/// The module that defines what a path names, through any re-exports.
fn home<'a>(path: &'a [String], imports: &'a Imports) -> &'a [String] {
    let depth = (0..=path.len()).rfind(|&depth| imports.contains_key(&path[..depth])).unwrap_or(0);
    let mut exports = imports.get(&path[..depth]).into_iter().flatten();
    let is_source = |other: &&Name| {
        other.last() == path.get(depth)
            && other.len() > depth + 1
            && other[..depth] == path[..depth]
    };
    exports.find(is_source).map_or(&path[..depth], |source| home(source, imports))
}

/// Each breach, in words.
fn breaches(imports: &Imports) -> BTreeSet<String> {
    let mut edges = BTreeSet::new();
    for (module, paths) in imports {
        for target in paths.iter().map(|path| home(path, imports)) {
            if let Some(depth) = module.iter().zip(target).position(|(a, b)| a != b) {
                edges.insert((module[..=depth].join("::"), target[..=depth].join("::")));
            }
        }
    }
    let layer = |name: &str| LAYERS.iter().position(|layer| layer.contains(&name));
    let tops = imports.keys().filter_map(|module| module.first());
    let mut found: BTreeSet<_> =
        tops.filter(|top| layer(top).is_none()).map(|top| format!("{top} has no layer")).collect();
    let upward =
        edges.iter().filter(|(from, to)| layer(from).is_some() && layer(from) <= layer(to));
    found.extend(upward.map(|(from, to)| format!("{from} imports {to}, which is not below it")));
    // What is left when every edge that starts or ends a chain has gone lies on a circle, or between two.
    loop {
        let (starts, ends): (BTreeSet<_>, BTreeSet<_>) = edges.iter().cloned().unzip();
        let before = edges.len();
        edges.retain(|(from, to)| ends.contains(from) && starts.contains(to));
        if edges.len() == before {
            break;
        }
    }
    found.extend(edges.iter().map(|(from, to)| format!("{from} imports {to} in a circle")));
    found
}

#[test]
fn a_module_imports_only_from_below_it() {
    let mut imports = Imports::new();
    read_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), Vec::new(), &mut imports);
    let found = breaches(&imports);
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn an_upward_import_a_circle_and_a_new_module_are_each_noticed() {
    let root = tempfile::tempdir().unwrap();
    let files = [
        ("lib.rs", ""),
        ("extra.rs", ""),
        ("engine.rs", "use crate::{model::{self, A as B}};"),
        ("cnf.rs", "fn f() { crate::engine::g() } // crate::jobs::h"),
        ("jobs.rs", ""),
        ("model/mod.rs", "pub use a::A; pub use self::b::{B, C};"),
        ("model/a.rs", "use super::C;"),
        ("model/b.rs", "use crate::model::A;"),
    ];
    fs::create_dir(root.path().join("model")).unwrap();
    files.iter().for_each(|(name, text)| fs::write(root.path().join(name), text).unwrap());
    let mut imports = Imports::new();
    read_folder(root.path(), Vec::new(), &mut imports);
    let expected = [
        "cnf imports engine, which is not below it",
        "extra has no layer",
        "model::a imports model::b in a circle",
        "model::b imports model::a in a circle",
    ];
    assert_eq!(breaches(&imports), expected.map(String::from).into());
}
