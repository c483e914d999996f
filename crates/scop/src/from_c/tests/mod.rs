mod model;
mod premises;
mod refusals;
mod source;

use std::io;
use std::path::Path;

use expect_test::Expect;
use zpoly_notation::ReadError;

use super::{Corners, Input, Options};
use crate::{Formula, Scop};

const HEADERS: [(&str, &str); 3] = [
    ("sizes.h", "#pragma once\n#ifndef N\n# define N 40\n#endif\ntypedef float real;\n"),
    (
        "tools/bench.h",
        "#include <stdlib.h>
         #ifdef VARIABLE_SIZES
         # define SELECT(fixed, variable) variable
         #else
         # define SELECT(fixed, variable) fixed
         #endif
         #define MATRIX(name, R, C, r, c) name[SELECT(R, r) + 0][SELECT(C, c) + 0]
         #define CONSTANT(x) x##f
         extern void *allocate(unsigned long long int count, int size);",
    ),
    ("broken.h", "\n#if 1\n"),
];

/// The SCoPs of a file, or the line and the cause of its error.
fn read_with(text: &str, defines: &[&str], corners: Corners) -> Result<Vec<Scop>, String> {
    let read_file = |path: &Path| {
        let header = HEADERS.iter().find(|(name, _)| Path::new(name) == path);
        header.map(|(_, text)| text.to_string()).ok_or(io::Error::from(io::ErrorKind::NotFound))
    };
    let defines = defines.iter().map(|it| it.to_string()).collect();
    let options = Options { include_folders: vec!["tools".into()], defines, functions: Vec::new() };
    let input =
        Input { path: Path::new("k.c"), bytes: text.as_bytes(), text, options: &options, read_file: &read_file };
    super::read(&input, corners).map(|reading| reading.scops).map_err(|error| {
        let ReadError::Problem(problem) = error else { panic!("{text} gives no place") };
        let help = problem.help.map(|help| format!(" ({help})")).unwrap_or_default();
        format!("{}: {}{help}", text[..problem.span.start].split('\n').count(), problem.message)
    })
}

/// A file whose region is `body`, which starts on line 3.
fn kernel(before: &str, parameters: &str, body: &str) -> String {
    format!("{before} void f({parameters}) {{\n#pragma scop\n{body}\n#pragma endscop\n}}")
}

/// Each statement's domain and accesses, and whatever else the source notes.
fn describe(scop: &Scop) -> String {
    let inside = |formula: &Formula| formula.text.split_once("{ ").unwrap().1.trim_end_matches(" }").to_owned();
    let (source, mut lines) = (scop.source().unwrap(), Vec::new());
    for (statement, written) in scop.statements.iter().zip(&source.statements) {
        lines.push(inside(statement.domain.as_ref().unwrap()));
        for (position, access) in statement.accesses.iter().enumerate() {
            let hidden = if position < written.visible_accesses { "" } else { "hidden " };
            let cells = inside(&access.relation);
            let shown =
                cells.split_once("-> ").filter(|(instance, _)| !instance.contains('=')).map_or(&*cells, |it| it.1);
            lines.push(format!("  {hidden}{} {shown}", access.action.name()));
        }
    }
    for assumption in
        source.assumptions.iter().filter(|assumption| scop.context.value.is_subset(&assumption.condition).unwrap())
    {
        lines.push(format!("assumes{} ({})", inside(&Formula::of(&assumption.condition).unwrap()), assumption.reason));
    }
    lines.extend(source.obstacle.iter().map(|obstacle| format!("obstacle at {obstacle}")));
    lines.join("\n") + "\n"
}

#[track_caller]
fn check_as(corners: Corners, texts: &[String], expected: Expect) {
    let shown = |text: &String| match read_with(text, &[], corners) {
        Ok(scops) => scops.iter().map(describe).collect(),
        Err(message) => message + "\n",
    };
    expected.assert_eq(&texts.iter().map(shown).collect::<String>());
}

#[track_caller]
fn check(before: &str, parameters: &str, bodies: &[&str], expected: Expect) {
    check_as(
        Corners::Exclude,
        &bodies.iter().map(|body| kernel(before, parameters, body)).collect::<Vec<_>>(),
        expected,
    );
}

const ARRAYS: &str = "int n, int m, double A[restrict n][m], double *restrict x, int *restrict at";
