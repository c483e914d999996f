//! The names of dimensions and symbols, from zpoly's to MLIR's and back.
//!
//! MLIR has no primes, and a few words mean something in its expressions. It does allow `$` and `.` in a name, which
//! zpoly does not, so a name that is mended with them clashes with no other.

/// MLIR's other keywords, and types such as `i32`, may be names.
const RESERVED: [&str; 4] = ["ceildiv", "floordiv", "mod", "symbol"];

/// `i$` for `i'`, and `symbol.` for `symbol`.
pub fn theirs(name: &str) -> String {
    if RESERVED.contains(&name) { format!("{name}.") } else { name.replace('\'', "$") }
}

/// Undoes [`theirs`]. Any other `$` or `.` becomes `_`.
pub fn ours(name: &str) -> String {
    let name = name.strip_suffix('.').filter(|word| RESERVED.contains(word)).unwrap_or(name);
    let stem = name.trim_end_matches('$');
    stem.replace(['$', '.'], "_") + &"'".repeat(name.len() - stem.len())
}
