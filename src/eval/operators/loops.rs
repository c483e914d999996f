//! `codegen`: loops in C.

use zpoly_loops::codegen::{Input, generate, unknown_option};
use zpoly_notation::c::iscc_code;
use zpoly_scop::Scop;
use zpoly_sets::error::Result;
use zpoly_sets::set::Union;

use super::Area;
use crate::eval::traps::{Trap, range_meets_domain};
use crate::eval::value::{Report, Value};

#[rustfmt::skip]
pub static AREA: Area = Area {
    title: "Loop generation",
    conversions: &[],
    rows: &[
        row!(["codegen"], (m: Map) -> Report, of_map(m, None, None)?,
             "Generates loops in C that run each instance at its time.",
             "codegen [n] -> { S[i, j] -> [j, i] : 0 <= i <= j < n }"),
        row!(["codegen"], (s: Set) -> Report, code(Input::Set(s), None)?,
             "Loops that run through each space of the set in lexicographic order.",
             "codegen [n] -> { S[i] : 0 <= i < n and i mod 3 = 1 }"),
        row!(["codegen"], (t: Tree) -> Report, code(Input::Tree(t), None)?,
             "Loops that follow the tree, with the options in its bands.",
             r#"codegen { "domain": "{ A[0:9] }", child: { schedule: "[{ A[i] -> [(-i)] }]" } }"#),
        row!(["codegen"], (p: Scop) -> Report, of_scop(p, None, None)?,
             "Loops for the SCoP's schedule, assuming its context. One from C gets its own statements, and OpenMP.",
             "codegen (scop({ S[i] -> [-i] : 0 <= i < 9 }, { S[i] -> A[i] }, { S[i] -> B[i] }))"),
        row!(["codegen using"], (t: Tree, options: Map) -> Report, of_map(&t.bounded_map()?, Some(options), None)?,
             "As for a map, with the tree's `map` on its domain.",
             r#"codegen { "domain": "{ A[0:1] }", child: { schedule: "[{ A[i] -> [(i)] }]" } } using { [t] -> unroll[0] }"#),
        row!(["codegen using"], (m: Map, options: Map) -> Report, of_map(m, Some(options), None)?,
             "Loops shaped by a map from times to `separate[d]`, `atomic[d]`, `unroll[d]` and \
              `separation_class[[d] -> [c]]`.",
             "codegen { S[i] -> [i] : 0 <= i < 3 } using { [t] -> unroll[0] }").warns(stray_option),
        row!(["codegen using"], (p: Scop, options: Map) -> Report, of_scop(p, Some(options), None)?,
             "The same for a SCoP.",
             "codegen (scop({ S[i] -> [i] : 0 <= i < 2 }, { }, { S[i] -> B[i] })) using { [t] -> unroll[0] }"),
        row!(["codegen assuming"], (m: Map, known: Set) -> Report, of_map(m, None, Some(known))?,
             "Loops that need to be right only for these values of the parameters.",
             "codegen [n, m] -> { S[i] -> [i] : 0 <= i < n, m } assuming [n, m] -> { : n <= m }"),
        row!(["codegen assuming"], (s: Set, known: Set) -> Report, code(Input::Set(s), Some(known))?,
             "The same for a set.",
             "codegen [n] -> { S[i] : 0 <= i < n, 8 } assuming [n] -> { : n >= 8 }"),
        row!(["codegen assuming"], (t: Tree, known: Set) -> Report, code(Input::Tree(t), Some(known))?,
             "The same for a tree.",
             r#"codegen { "domain": "[n] -> { A[] : n > 0 }" } assuming [n] -> { : n > 5 }"#),
        row!(["codegen assuming"], (p: Scop, known: Set) -> Report, of_scop(p, None, Some(known))?,
             "The same for a SCoP, whose context is assumed as well.",
             "codegen (scop([n] -> { S[] -> [] : n > 0 }, { }, { S[] -> x[] })) assuming [n] -> { : n > 5 }"),
        row!(["codegen using assuming"], (t: Tree, options: Map, known: Set) -> Report,
             of_map(&t.bounded_map()?, Some(options), Some(known))?,
             "As for a map, with the tree's `map` on its domain.",
             r#"codegen { "domain": "[n] -> { A[] : n > 0 }" } using { } assuming [n] -> { : n > 5 }"#),
        row!(["codegen using assuming"], (m: Map, options: Map, known: Set) -> Report, of_map(m, Some(options), Some(known))?,
             "Both clauses at once.",
             "codegen [n] -> { S[i] -> [i] : 0 <= i < n } using { [t] -> unroll[0] } assuming [n] -> { : n <= 2 }").warns(stray_option),
        row!(["codegen using assuming"], (p: Scop, options: Map, known: Set) -> Report, of_scop(p, Some(options), Some(known))?,
             "The same for a SCoP.",
             "codegen (scop([n] -> { S[] -> [] : n > 0 }, { }, { S[] -> x[] })) using { } assuming [n] -> { : n > 5 }"),
    ],
};

fn code(input: Input, assuming: Option<&Union>) -> Result<Report> {
    Ok(iscc_code(&generate(input, assuming)?).into())
}

fn of_map(schedule: &Union, using: Option<&Union>, assuming: Option<&Union>) -> Result<Report> {
    code(Input::Map { schedule, using }, assuming)
}

fn of_scop(scop: &Scop, using: Option<&Union>, assuming: Option<&Union>) -> Result<Report> {
    Ok(scop.code(using, assuming)?.into())
}

/// An option that is misspelt, or that is about times which the schedule does not have.
fn stray_option(operands: &[Value]) -> Option<Trap> {
    let Some(option) = unknown_option(operands[1].as_union()?) else { return range_meets_domain(operands) };
    Some(Trap {
        message: format!("`{}[...]` is no option of `codegen`", option.name().map_or("", |name| name)),
        help: "the options are `separate[d]`, `atomic[d]`, `unroll[d]` and `separation_class[[d] -> [c]]`",
    })
}
