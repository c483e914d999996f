//! Files of C: the preprocessor, the parser and both models.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(mut trial) = zpoly_fuzz::read_scop("input.c", bytes) {
        trial.accepts(r#"parse_file "input.c"; write "again.c" X"#);
    }
});
