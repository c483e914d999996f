//! Sets and relations: spaces, unions of conjuncts in each, and their algebra.
//!
//! The free functions work on bare lists of conjuncts with the same dimensions. A [`Relation`]
//! adds a space to such a list, and a [`Union`] holds one for each of several spaces.

mod algebra;
mod candidates;
mod coalesce;
mod compose;
mod dimensions;
mod disjunct_optimum;
mod disjuncts;
mod extent;
mod function;
mod function_map;
mod gist;
pub mod layout;
mod layout_formulas;
mod lex_order;
mod lexmin;
mod merge;
mod normal_form;
mod optimal_lines;
mod optimum;
mod params;
mod points;
mod properties;
mod relation;
mod reshape;
mod space;
pub(crate) mod space_algebra;
mod spaces;
mod splitting;
mod strides;
mod subset;
mod subtract;
mod tautology;
#[cfg(test)]
mod tests;
mod tuples;
mod union;
mod variables;

pub use crate::solve::{Conjunct, Floor, FunctionPiece, Points, points};
pub use coalesce::coalesce;
pub use compose::side_by_side;
pub use dimensions::{Columns, Dimension, params_without};
pub use disjuncts::{intersect, without_existentials};
pub use extent::{Batches, Least, least};
pub use function::{Function, where_less};
pub use function_map::{Case, FunctionMap};
pub use gist::gist;
pub use lex_order::{LexOrder, lex_positive};
pub use merge::Effort;
pub use normal_form::{normal_form, reading_order};
pub use optimum::Extreme;
pub use params::{Params, joint_params, param_placement};
pub use properties::open_ends;
pub use relation::Relation;
pub use space::{Name, Space, Tuple};
pub(crate) use spaces::Spaces;
pub use subset::is_subset;
pub use subtract::{disjoint, subtract};
pub use union::{Part, Union, UnionOf};
