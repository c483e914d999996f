//! What the second release wrote keeps opening, with the meaning that it had.
//!
//! That release itself wrote the files, by `second_release/record`. They are never updated: if a
//! test here fails, a user's file has stopped working.

use std::fs;

use serde_json::Value as Json;

use crate::first_release::{assert_extends, run};
use crate::project;

fn fixture(name: &str) -> String {
    project().join("tests/program/second_release").join(name).display().to_string()
}

#[test]
fn a_saved_session_means_what_it_meant() {
    run(&[&fixture("written/saved.iscc"), &fixture("meaning.iscc")]).prints("");
}

#[test]
fn a_saved_function_shows_its_order_in_parentheses() {
    run(&[&fixture("written/saved.iscc"), "-e", "affine; thirds"])
        .prints("affine(k) := (1 + k) * 2\nthirds() := (1/3 + 1)/6\n");
}

#[test]
fn written_files_read_back_and_blessed_snapshots_pass() {
    let run = run(&["test", &fixture("snapshots")]);
    assert_eq!(run.status, Some(0), "{}", run.text);
}

#[test]
fn json_keeps_its_keys_and_their_values() {
    let results = "greatest; least; noMap; noRational; half; sweep; max({ [0:8] }, { [i] -> i })";
    let new = run(&["--format", "json", &fixture("written/saved.iscc"), "-e", results]).text;
    let objects = |text: &str| text.lines().map(|line| serde_json::from_str::<Json>(line).unwrap()).collect();
    assert_extends(&objects(&new), &objects(&fs::read_to_string(fixture("written/results.json")).unwrap()), "results");
}
