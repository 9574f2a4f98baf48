//! What a file's name says about its content. An extension that names a format picks it or is refused.

use std::path::Path;

use crate::cli::status::Failure;
use cluesat::store::Compression;

/// Formats go by their usual extension. These are the two that every command has.
pub const TEXT: &str = "txt";
pub const JSON: &str = "json";

/// The extensions of each format, with the usual one first. Any other, `txt` too, promises nothing.
const FORMATS: &str = "json,jsonl,ndjson cnf,dimacs csv svg tex qdimacs wcnf opb icnf smt2 lp mps \
    drat lrat tsv parquet arrow,feather npy npz h5,hdf5 pkl,pickle sqlite xlsx,xls ods yaml,yml toml \
    xml,opensudoku sdk ss html pdf png jpg,jpeg zip tar,tgz zst bz2 lzma lz4 7z";

/// The format that a name asks for, under any `.gz` or `.xz`.
pub fn named_by(path: &Path) -> Option<&'static str> {
    let is_packed = Compression::of_path(path) != Compression::None;
    let name = if is_packed { Path::new(path.file_stem()?) } else { path };
    let extension = name.extension()?;
    let is_named = |all: &&str| all.split(',').any(|one| extension.eq_ignore_ascii_case(one));
    FORMATS.split_whitespace().find(is_named)?.split(',').next()
}

/// Refuses a name that asks for a format other than the one that will be written.
pub fn check_name(path: &Path, written: &str) -> Result<(), Failure> {
    let Some(named) = named_by(path).filter(|named| *named != written) else { return Ok(()) };
    let advice = match (named, written) {
        ("csv" | "svg", TEXT) => format!("pipe them into `cluesat convert -o FILE.{named}`"),
        _ => format!("end the name in .{written}, with .gz or .xz to compress it"),
    };
    Err(Failure::error(format_args!(
        "{}: the name asks for {named}, but these results are {}; {advice}",
        path.display(),
        if written == TEXT { "plain text" } else { written },
    )))
}

/// Whether the first part of a file is of use, as it is with a result on each line.
pub fn is_useful_in_part(format: &str) -> bool {
    [TEXT, JSON, "csv"].contains(&format)
}
