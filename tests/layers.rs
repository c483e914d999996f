//! The layers inside a crate hold: each uses only those before it. Between crates, cargo sees to that.

use std::fs;
use std::path::Path;

/// The modules of the crate that the product code under `path` names, each with the file that does.
fn uses(path: &Path) -> Vec<(String, String)> {
    if path.file_stem().is_some_and(|stem| stem.to_string_lossy().ends_with("tests")) {
        return Vec::new();
    } else if path.is_dir() {
        return fs::read_dir(path).unwrap().flat_map(|entry| uses(&entry.unwrap().path())).collect();
    }
    let text = fs::read_to_string(path).unwrap();
    // Tests may ask the layers above.
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
    let layer = |rest: &str| rest.chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect();
    lines.flat_map(|line| line.split("crate::").skip(1)).map(|rest| (layer(rest), path.display().to_string())).collect()
}

fn assert_layers(folder: &str, layers: &str) {
    let layers: Vec<&str> = layers.split(' ').collect();
    let mut seen = 0;
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        if name == "lib" || name == "main" {
            continue;
        }
        let rank = layers.iter().position(|layer| *layer == name).unwrap_or_else(|| panic!("`{name}` is no layer"));
        for (used, file) in uses(&path) {
            assert!(layers[..=rank].contains(&used.as_str()), "{file} uses `crate::{used}`");
        }
        seen += 1;
    }
    assert_eq!(seen, layers.len());
}

#[test]
fn the_engine_points_one_way() {
    let layers = "error host budget parallel sorting digraph fallible num solve set geometry count closure testing";
    assert_layers("crates/sets/src", layers);
}

#[test]
fn the_calculator_points_one_way() {
    assert_layers("src", "operations eval render help api worksheet cli");
}
