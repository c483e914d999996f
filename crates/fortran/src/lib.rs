//! Reads an array assignment, a `where` or a `forall` as Fortran writes it, with any declarations
//! before it, and says when loops can do it in place. It knows nothing of the evaluator of scripts.
//!
//! | Stage | Modules |
//! |---|---|
//! | Text to `syntax` | `lines` joins them, `parser` applies `grammar.pest`, `declarations` collects the variables |
//! | Expressions to rows over `unknowns` | The `evaluator`, with `forms`, `shapes`, `bounds`, `values`, `masks` and `origins` |
//! | The statement to a `model` | The `reader`, with `operands` and `accesses` |
//! | The model to a verdict | [`sections`], with `conflicts` and `systems`; [`report`] writes it |
//!
//! Programs should use the crate `zpoly`. This one may change in any release.

mod accesses;
mod bounds;
mod conflicts;
mod declarations;
mod evaluator;
mod forms;
mod intrinsics;
mod lines;
mod masks;
mod model;
mod operands;
mod origins;
mod parser;
mod reader;
pub mod report;
pub mod sections;
mod shapes;
mod syntax;
mod systems;
#[cfg(test)]
mod tests;
mod unknowns;
mod values;

pub use reader::read_assignment;
