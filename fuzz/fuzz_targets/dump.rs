//! Polly's dumps, and the FileCheck tests that hold them.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(mut trial) = zpoly_fuzz::read_scop("input.dump", bytes) {
        trial.accepts("table X; simplify X");
    }
});
