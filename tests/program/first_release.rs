//! What the first release wrote keeps opening.
//!
//! That release itself wrote the files, by `first_release/record`. They are never updated: if a
//! test here fails, a user's file has stopped working.

use std::fs;
use std::path::PathBuf;

use serde_json::Value as Json;

use crate::{PROGRAM, Run, finish, project};

fn fixture(name: &str) -> PathBuf {
    project().join("tests/program/first_release").join(name)
}

/// Runs in the folder of the SCoPs that `values.iscc` reads.
pub fn run(arguments: &[&str]) -> Run {
    let mut command = std::process::Command::new(PROGRAM);
    command.args(arguments).current_dir(project().join("scripts/scops"));
    finish(command, b"")
}

/// What the statements print after the script has run.
#[track_caller]
fn after(script: &str, format: &str, statements: &str) -> String {
    let run = run(&["--no-warnings", "--format", format, fixture(script).to_str().unwrap(), "-e", statements]);
    assert_eq!(run.status, Some(0), "{}", run.text);
    run.text
}

fn read(name: &str) -> String {
    format!(r#"(read "{}")"#, fixture("written").join(name).display())
}

/// All that the first release could tell of a SCoP.
fn contents(scop: &str) -> String {
    ["map", "context", "reads", "writes", "may_writes", "dependences"].map(|word| format!("{word} {scop};")).concat()
}

const SCOPS: [&str; 4] = ["exported", "simplified", "reduction", "made"];

#[test]
fn a_saved_session_restores_each_variable() {
    let others = "aSet aMap parameters emptyMap count fold rational order corners items shift view box length";
    let shown = others.split(' ').map(|name| format!("typeof {name}; {name};")).chain(SCOPS.map(contents));
    let statements = shown.collect::<String>() + "statistics simplified";
    assert_eq!(after("written/saved.iscc", "isl", &statements), after("values.iscc", "isl", &statements));
}

#[test]
fn written_values_read_back() {
    for name in ["aSet", "aMap", "parameters", "count", "fold", "rational"] {
        assert_eq!(
            after("values.iscc", "isl", &format!("{} = {name}", read(&format!("{name}.isl")))),
            "True\n",
            "{name}"
        );
    }
    assert_eq!(after("values.iscc", "isl", &read("order.isl")), after("values.iscc", "isl", "order"));
    run(&["-e", &format!("{} = {{ [i] -> [i/2] : 0 <= i <= 8 }}", read("matrix.polylib"))]).prints("True\n");
}

#[test]
fn written_scops_read_back() {
    for name in SCOPS {
        let written = contents(&read(&format!("{name}.jscop")));
        assert_eq!(after("values.iscc", "isl", &written), after("values.iscc", "isl", &contents(name)), "{name}");
    }
}

#[test]
fn blessed_snapshots_pass() {
    let run = run(&["test", fixture("snapshots").to_str().unwrap()]);
    assert_eq!(run.status, Some(0), "{}", run.text);
}

/// New keys may be added, and nothing else may change.
#[track_caller]
pub fn assert_extends(new: &Json, old: &Json, path: &str) {
    match (new, old) {
        (Json::Object(new), Json::Object(old)) => {
            for (key, old) in old {
                assert_extends(
                    new.get(key).unwrap_or_else(|| panic!("{path}.{key} is gone")),
                    old,
                    &format!("{path}.{key}"),
                );
            }
        }
        (Json::Array(new), Json::Array(old)) if new.len() == old.len() => {
            new.iter().zip(old).for_each(|(new, old)| assert_extends(new, old, &format!("{path}[]")));
        }
        _ => assert_eq!(new, old, "{path}"),
    }
}

#[test]
fn json_keeps_its_keys_and_their_values() {
    let results = "aSet; aMap; count; fold; rational; order; corners; items; shift; view; made";
    let report = run(&["scop", "--format", "json", "sums.dump"]).text;
    for (file, new) in [("results.json", after("values.iscc", "json", results)), ("report.json", report)] {
        let objects = |text: &str| text.lines().map(|line| serde_json::from_str::<Json>(line).unwrap()).collect();
        assert_extends(&objects(&new), &objects(&fs::read_to_string(fixture("written").join(file)).unwrap()), file);
    }
}
