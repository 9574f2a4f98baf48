//! Checkpoints. The content is parsed before its checksum is compared, so mutations reach all of it.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = cluesat::jobs::Checkpoint::parse(bytes);
});
