//! Files of MLIR.

#![no_main]

use zpoly::Format;
use zpoly_fuzz::Trial;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut trial = Trial::with_file("input.mlir", bytes);
    if trial.accepts(r#"X := read "input.mlir"; X"#) {
        trial.check_relation(Format::Isl, "again.isl");
    }
});
