//! Polly's JSCoP files.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(mut trial) = zpoly_fuzz::read_scop("input.jscop", bytes) {
        trial.accepts("table X; simplify X");
    }
});
