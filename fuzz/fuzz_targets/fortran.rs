//! Fortran array assignments.

#![no_main]

use zpoly_fuzz::Trial;

libfuzzer_sys::fuzz_target!(|text: &str| {
    // A string of the language cannot hold these.
    let script = format!(r#"section "{}""#, text.replace(['"', '\n', '\r'], " "));
    Trial::with_file("input", script.as_bytes()).accepts(r#"source "input""#);
});
