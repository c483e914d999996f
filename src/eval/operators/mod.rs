//! The operator table. It drives dispatch, type errors, `:help`, completion and
//! `docs/operators.md`.
//!
//! The table is a list of areas, one for each topic, and an area is a list of rows. A row is one
//! signature of one operator, so several areas may add rows under the same name:
//!
//! ```text
//! row!(["+", "union"], (a: Set, b: Set) -> Set, a.union(b)?,
//!      "The elements of either.", "{ [1] } + { [2] }")
//! ```
//!
//! The name decides how a row is written:
//!
//! | Name | Operands | Written |
//! |---|---|---|
//! | a word | 1 | `lexmin a`, `lexmin(a)` |
//! | a word | 2 or more | `legal(a, b)`, and `a union b` for the parser's infix words |
//! | a sign | 1, 2 | `-a`, `a + b` |
//! | `^`, `^+`, `^*`, `()` | 2, 1, 1, 2 | `a^b`, `a^+`, `a^*`, `a(b)` |
//! | `where >=`, and so on for each comparison | 2 | `where a >= b` |
//! | `last before under`, `any before under`, `last any before under` | one a word | `last a before b under c` |
//! | `schedule respecting minimizing` | 3 | the clauses of each kind are united |
//! | `codegen`, `codegen using`, `codegen assuming`, `codegen using assuming` | one a word | `codegen a using b` |

#[macro_use]
mod signature;
mod dispatch;
mod reference;
#[cfg(test)]
mod tests;

mod basics;
mod comparisons;
mod counting;
mod counting_numbers;
mod counting_vertices;
mod dataflow;
mod dimensions;
mod formulas;
mod geometry;
mod inspection;
mod lists;
mod loops;
mod maps;
mod notations;
mod numbers;
#[cfg(test)]
mod question_tests;
mod questions;
mod rationals;
mod scheduling;
mod scops;
mod sections;
mod sets;
mod transformations;
mod trees;

pub use comparisons::witness;
pub use dimensions::key;
#[cfg(feature = "cli")]
pub use dispatch::equal;
pub use dispatch::{convert, rows, select};
pub use formulas::simplest;
pub use lists::elements;
pub use numbers::require_defined;
pub use reference::{STATEMENTS, rows_about};
pub use signature::{Area, Conversion, Explanation, Signature};

/// In the order of the reference page. Of two rows that fit, the earlier one is used.
pub static AREAS: &[&Area] = &[
    &sets::AREA,
    &maps::AREA,
    &comparisons::AREA,
    &dimensions::AREA,
    &questions::AREA,
    &dataflow::AREA,
    &scops::AREA,
    &counting::AREA,
    &counting::ARITHMETIC,
    &counting_numbers::AREA,
    &formulas::AREA,
    &trees::AREA,
    &scheduling::AREA,
    &transformations::QUESTIONS,
    &transformations::AREA,
    &loops::AREA,
    &geometry::AREA,
    &rationals::AREA,
    &rationals::COMPARISONS,
    &sections::AREA,
    &notations::AREA,
    &counting_vertices::AREA,
    // Rows that take any value come last.
    &basics::AREA,
    &numbers::AREA,
    &formulas::QUOTIENTS,
    &lists::AREA,
    &inspection::AREA,
];
