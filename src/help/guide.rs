//! The pages of help that are about no one operator.

use super::block::Block;
use super::manual;
use crate::eval::operators::{AREAS, STATEMENTS};

pub const PAGES: [&str; 4] = ["manual", "notation", "operators", "tutorial"];

pub const TOUR: [(&str, &str); 9] = [
    ("S := [n] -> { [i] : 0 <= i < n }", "a set, with a parameter"),
    ("M := { [i] -> [2i] }", "a map"),
    ("M(S);  M . M;  M^-1", "apply, compose, invert"),
    ("S + S;  S * S;  S - S", "union, intersection, difference"),
    ("lexmax S;  dom M;  card S", "operators are words"),
    ("M(S) <= S", "a test, for all values of n"),
    ("why M(S) <= S", "a counterexample"),
    ("table S;  plot { [0:3, 0:2] }", "other ways to look"),
    ("_;  $0", "the last result, and the first"),
];

pub const NOTATION: [(&str, &str); 12] = [
    ("{ [i, j] : 0 <= j <= i < 10 }", "comparisons chain"),
    ("[n] -> { [i] : 0 <= i < n }", "parameters are declared in front"),
    ("[n] -> { : n > 0 }", "values of the parameters alone"),
    ("{ S[i] -> A[2i + 1] }", "a map between named tuples"),
    ("{ A[0]; B[0, 0] }", "a union"),
    ("{ A[1:9:2, 0:3] }", "ranges, as first:last:step"),
    ("{ [i] : not (i < 0 or i > 9) }", "and, or, not, implies"),
    ("{ [i] : exists k : i = 3k }", "a hidden variable"),
    ("{ [i] -> [floor(i/4), i mod 4] }", "floor, ceil, mod, min, max"),
    ("{ [A[i] -> B[j]] : i < j }", "a tuple that holds a pair"),
    ("{ [i] -> i^2 : i > 0 }", "a polynomial"),
    ("{ rat: [x] : 0 <= 2x <= 1 }", "rational points"),
];

pub fn page(name: &str) -> Option<Vec<Block>> {
    match name {
        "" | "tour" => Some(vec![
            Block::Prose("zpoly calculates with sets of integer tuples, and with maps between them.".into()),
            remarked(&TOUR),
        ]),
        "operators" => Some(operators()),
        "tutorial" => manual::page("tutorial.md"),
        "manual" => manual::contents(),
        _ => is_of_notation(name).then(|| vec![remarked(&NOTATION)]),
    }
}

/// One line for each example, with its remark as a comment.
pub fn remarked(examples: &[(&str, &str)]) -> Block {
    let lines: Vec<_> = examples.iter().map(|(example, remark)| format!("  {example:<36}# {remark}")).collect();
    Block::Code(lines.join("\n"))
}

fn is_of_notation(word: &str) -> bool {
    let words = NOTATION.iter().flat_map(|(_, remark)| remark.split(", "));
    words.chain(["notation", "syntax", "exists", "rat", "set", "sets"]).any(|known| known == word)
}

fn operators() -> Vec<Block> {
    let entry = |title: &str, words: &mut dyn Iterator<Item = &str>| {
        let mut names = Vec::new();
        for word in words {
            if !names.contains(&word) {
                names.push(word);
            }
        }
        Block::Entry { usage: title.into(), meaning: names.join(", ") }
    };
    let areas = AREAS.iter().map(|area| entry(area.title, &mut area.rows.iter().flat_map(|row| row.names).copied()));
    areas.chain([entry("Statements", &mut STATEMENTS.iter().map(|form| form.name))]).collect()
}
