//! Tests that need outside programs or the public puzzle collections, and fail without them.
//!
//! `CLUESAT_CORPUS` names the folder of collections. Run with `cargo test --release --test external`.

mod basics;
mod census;
mod certificates;
mod explain;
mod formats;
mod hunts;
mod kernels;
mod play;
mod questions;
mod ratings;
mod scan;
mod slurm;
mod solvers;
#[path = "../support/mod.rs"]
mod support;
mod symmetry;
mod tutorial;
mod variants;

/// The path of a file of the corpus.
fn corpus(name: &str) -> String {
    let folder = std::env::var("CLUESAT_CORPUS").expect("CLUESAT_CORPUS names the corpus folder");
    let path = format!("{folder}/{name}");
    assert!(std::path::Path::new(&path).exists(), "{path} is missing");
    path
}
