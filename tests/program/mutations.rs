//! The three readers survive damaged copies of the project's own examples.

use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;

use crate::{Folder, project};

const DEBRIS: [&str; 24] = [
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "<",
    ">",
    ";",
    ":",
    ",",
    "\"",
    "\n",
    "-",
    "->",
    "0",
    "^",
    " mod ",
    " or ",
    "exists ",
    "18446744073709551616",
    "\u{2264}",
    "\\",
    "\0",
];

fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let nested: Vec<_> = paths.iter().filter(|path| path.is_dir()).flat_map(|path| files(path, extension)).collect();
    paths.retain(|path| path.extension().is_some_and(|found| found == extension));
    [paths, nested].concat()
}

fn examples(extension: &str) -> Vec<Vec<u8>> {
    let paths = ["scripts", "tests"].into_iter().flat_map(|folder| files(&project().join(folder), extension));
    paths.map(|path| fs::read(path).unwrap()).collect()
}

/// Deletes, repeats, replaces or transplants a few stretches of `text`.
fn mutate(rng: &mut Rng, text: &[u8], donors: &[Vec<u8>]) -> Vec<u8> {
    let stretch = |rng: &mut Rng, text: &[u8]| {
        let (start, longest) = (rng.usize(..=text.len()), [1, 4, 40][rng.usize(..3)]);
        start..text.len().min(start + rng.usize(..=longest))
    };
    let mut text = text.to_vec();
    for _ in 0..rng.usize(1..=3) {
        let (place, donor) = (stretch(rng, &text), &donors[rng.usize(..donors.len())]);
        let replacement = match rng.usize(..5) {
            0 => Vec::new(),
            1 => text[place.clone()].repeat(rng.usize(2..5)),
            2 => donor[stretch(rng, donor)].to_vec(),
            3 => vec![rng.u8(..)],
            _ => DEBRIS[rng.usize(..DEBRIS.len())].into(),
        };
        text.splice(place, replacement);
    }
    text
}

/// Gives the program batches of mutants. It may refuse them, but must not crash or panic.
fn survives(command: &[&str], examples: &[Vec<u8>], batches: u64) {
    let rounds = std::env::var("ZPOLY_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    for seed in 0..batches * rounds {
        let (mut rng, folder) = (Rng::with_seed(seed), Folder::new());
        let names: Vec<String> = (0..40).map(|index| format!("mutant{index}")).collect();
        for name in &names {
            let example = &examples[rng.usize(..examples.len())];
            folder.write(name, mutate(&mut rng, example, examples));
        }
        let limits = ["--timeout", "2", "--max-memory", "1G"];
        let arguments: Vec<&str> =
            command.iter().copied().chain(limits).chain(names.iter().map(String::as_str)).collect();
        let run = folder.run(&arguments, "");
        // The program catches a panic in a statement, and goes on.
        let panic = run.text.find("panicked at");
        let end = &run.text[run.text.floor_char_boundary(panic.unwrap_or(run.text.len()).saturating_sub(1500))..];
        assert!(
            matches!(run.status, Some(0 | 1)) && panic.is_none(),
            "seed {seed} ends with {:?} in {:?}:\n{end}",
            run.status,
            folder.0.keep()
        );
    }
}

#[test]
fn scripts() {
    survives(&["--no-io"], &examples("iscc"), 2);
}

#[test]
fn statements_of_the_manual() {
    let pages = files(&project().join("docs"), "md")
        .into_iter()
        .map(|path| fs::read_to_string(path).unwrap())
        .collect::<String>();
    let statements: Vec<Vec<u8>> = pages.lines().filter_map(|line| line.strip_prefix("> ")).map(Vec::from).collect();
    survives(&["--no-io"], &statements, 20);
}

#[test]
fn jscop_files() {
    survives(&["scop"], &examples("jscop"), 3);
}

#[test]
fn dumps() {
    survives(&["scop"], &examples("dump"), 3);
}

#[test]
fn c_files() {
    survives(&["scop"], &examples("c"), 3);
}
