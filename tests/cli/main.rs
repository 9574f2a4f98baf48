//! End-to-end tests of the binary. They need nothing but Rust.

mod audit;
mod basics;
mod canon;
mod census;
mod certificates;
mod dataset;
mod encode;
mod experiment;
mod explain;
mod formats;
mod generate;
mod hunts;
mod manual;
mod outputs;
mod paper;
mod play;
mod questions;
mod rate;
mod released;
mod runs;
mod samples;
mod search;
mod setting;
mod solvers;
#[path = "../support/mod.rs"]
mod support;
