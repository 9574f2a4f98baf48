//! The `cluesat` program. Its code is the library's private module `cli`, so that what only the
//! program needs stays out of the public API.

fn main() -> std::process::ExitCode {
    cluesat::main()
}
