//! Writes `docs/operators.md`, and runs every example on the way.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::{AREAS, STATEMENTS, Signature};
use crate::Calculator;
use crate::help::sections;

const INTRODUCTION: &str = "\
# Operators

This page is made from the operator table in `src/eval/operators/`, as is `:help NAME` in a session.
`UPDATE_EXPECT=1 cargo test` writes it anew.

A postfix such as `^-1` or `(...)` binds tightest, then a prefix word, then the binary operators, then the comparisons, and then `..`, `not`,
`and` and `or`. Among numbers and polynomials, products come before sums: `2 + 3 * 4` is 14. With a set, a map, a boolean or a string among
their operands, binary operators apply from left to right. A word operator also has a call form, such as
`union(A, B)`. Operators work space by space, and skip the spaces that do not fit.

If no signature takes the operands as they are, a pair such as `(closure, True)` stands for its first item, an
empty set for an empty map or function, a tree for its map, an integer for a fraction, and a count without
parameters for its number. Failing that, in an operator that iscc has too, a rational set stands for its integer
points, with a warning.
";

/// Operators that share one entry where an area has several of them.
const FAMILIES: [&[&str]; 3] = [
    &["=", "!=", "<=", "<", ">=", ">"],
    &["<<", "<<=", ">>", ">>="],
    &["where >=", "where >", "where <=", "where <", "where =", "where !="],
];

/// The rows of one area, by operator or by family.
fn entries(rows: &[Signature]) -> Vec<Vec<&Signature>> {
    let key = |row: &Signature| FAMILIES.iter().find(|it| it.contains(&row.names[0])).map_or(row.names[0], |it| it[0]);
    let mut entries: Vec<Vec<&Signature>> = Vec::new();
    for row in rows {
        match entries.iter_mut().find(|entry| key(entry[0]) == key(row)) {
            Some(entry) => entry.push(row),
            None => entries.push(vec![row]),
        }
    }
    entries
}

fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut found = Vec::new();
    for item in items {
        if !found.contains(&item) {
            found.push(item);
        }
    }
    found
}

fn names(entry: &[&Signature]) -> Vec<&'static str> {
    distinct(entry.iter().flat_map(|row| row.names).copied())
}

/// A family whose members mean the same for all their operands shows only the first operands, and names the others.
fn entry_text(entry: &[&Signature]) -> String {
    let operands = distinct(entry.iter().map(|row| row.operands));
    let members = distinct(entry.iter().map(|row| (row.names[0], row.meaning, row.result)));
    let is_uniform = members.len() > 1 && operands.len() > 1 && members.len() * operands.len() == entry.len();
    let (mut text, mut transcript) = (format!("\n### `{}`\n\n", names(entry).join("`, `")), String::new());
    for row in entry {
        let example = row.example;
        let printed = Calculator::new().run(example).unwrap_or_else(|error| panic!("{example}: {error}"));
        if !is_uniform || row.operands == operands[0] {
            writeln!(text, "- `{}`: {}", row.signature(row.names[0]), row.meaning).unwrap();
            write!(transcript, "> {example};\n{printed}").unwrap();
        }
    }
    if is_uniform {
        let others = entry[1..].iter().filter(|row| row.names[0] == entry[0].names[0]);
        let usages: Vec<_> = others.map(|row| row.usage(row.names[0])).collect();
        writeln!(text, "\nEach of them also takes the operands of `{}`.", usages.join("`, `")).unwrap();
    }
    format!("{text}\n```zpoly\n{transcript}```\n")
}

/// For each name, links to its entries in `page`. They are called by their areas.
fn index(page: &str) -> String {
    let mut links: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for form in STATEMENTS {
        links.insert(form.name, vec!["[Statements](#statements)".into()]);
    }
    let all = sections(page);
    let mut area = &all[0];
    for section in &all {
        if section.depth < 3 {
            area = section;
            continue;
        }
        // A bare `#` leads to the top of a page.
        let anchor = if section.anchor.is_empty() { &area.anchor } else { &section.anchor };
        for name in section.heading.trim_matches('`').split("`, `") {
            links.entry(name).or_default().push(format!("[{}](#{anchor})", area.heading));
        }
    }
    let mut table = "\n## Index\n\n| Operator | Entries |\n|---|---|\n".to_string();
    for is_word in [true, false] {
        for (name, links) in links.iter().filter(|(name, _)| name.starts_with(char::is_alphabetic) == is_word) {
            let name = name.replace('|', "\\|");
            writeln!(table, "| `{name}` | {} |", links.join(", ")).unwrap();
        }
    }
    table
}

#[test]
fn the_reference_page_shows_the_table_and_what_its_examples_print() {
    let mut body = "\n## Statements\n\n| Form | Meaning | Example |\n|---|---|---|\n".to_string();
    for form in STATEMENTS {
        writeln!(body, "| `{}` | {} | `{};` |", form.usage, form.meaning, form.example).unwrap();
    }
    for area in AREAS {
        writeln!(body, "\n## {}", area.title).unwrap();
        body.extend(entries(area.rows).iter().map(|entry| entry_text(entry)));
    }
    // The headings before an entry decide its anchor.
    let index = index(&format!("{INTRODUCTION}\n## Index\n{body}"));
    expect_test::expect_file!["../../../../docs/operators.md"].assert_eq(&format!("{INTRODUCTION}{index}{body}"));
}
