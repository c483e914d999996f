//! The layers of `docs/architecture.md` hold: each uses only those before it.

use std::fs;
use std::path::Path;

const LAYERS: [&str; 17] = [
    "error",
    "host",
    "budget",
    "parallel",
    "num",
    "solve",
    "set",
    "count",
    "analysis",
    "notation",
    "scop",
    "eval",
    "render",
    "help",
    "api",
    "worksheet",
    "cli",
];

/// The layers that the product code under `path` names, each with the file that does.
fn uses(path: &Path) -> Vec<(String, String)> {
    if path.file_stem().is_some_and(|stem| stem.to_string_lossy().ends_with("tests")) {
        return Vec::new();
    } else if path.is_dir() {
        return fs::read_dir(path).unwrap().flat_map(|entry| uses(&entry.unwrap().path())).collect();
    }
    let text = fs::read_to_string(path).unwrap();
    // Tests may write their inputs in the notation.
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
    let layer = |rest: &str| rest.chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect();
    lines.flat_map(|line| line.split("crate::").skip(1)).map(|rest| (layer(rest), path.display().to_string())).collect()
}

#[test]
fn dependencies_point_one_way() {
    let mut seen = 0;
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        if name == "lib" || name == "main" {
            continue;
        }
        let rank = LAYERS.iter().position(|layer| *layer == name).unwrap_or_else(|| panic!("`{name}` is no layer"));
        for (used, file) in uses(&path) {
            assert!(LAYERS[..=rank].contains(&used.as_str()), "{file} uses `crate::{used}`");
        }
        seen += 1;
    }
    assert_eq!(seen, LAYERS.len());
}
