//! Scripts, and the literals in them.

#![no_main]

use zpoly::Format;
use zpoly_fuzz::Trial;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    Trial::with_file("input", bytes).accepts(r#"source "input""#);
    let mut trial = Trial::with_file("input", bytes);
    if trial.accepts(r#"X := read "input""#) {
        trial.check_relation(Format::Isl, "again.isl");
        trial.check_relation(Format::Readable, "again.isl");
    }
});
