//! Dependences as the integer programs see them: by their generators.
//!
//! An affine form is non-negative on a polyhedron exactly if it is so at each generator, so the
//! generators turn "for all pairs" into finitely many constraints on a schedule's coefficients.
//! This is Farkas' lemma without multipliers, and it keeps the integer programs narrow.
//!
//! The columns of a dependence are the parameters, the source and the target. A dependence of a
//! statement on itself has the difference of the two instead, since no schedule sees more of it.

use zpoly_sets::num::Row;

/// A convex set of pairs of instances. `source` and `target` are positions in the list of statements.
#[derive(Clone)]
pub struct Dependence {
    pub source: usize,
    pub target: usize,
    pub kind: Kind,
    /// Vertices and rays as in [`Generators`](zpoly_sets::solve::Generators), with each line as two rays.
    pub generators: Vec<Row>,
}

/// What a schedule owes to the pairs. It may be both.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Kind {
    /// The source must run before the target.
    pub is_validity: bool,
    /// The two should run close together.
    pub is_proximity: bool,
}

impl Dependence {
    pub fn is_self_dependence(&self) -> bool {
        self.source == self.target
    }

    /// The time of the target less that of the source, as a form on the columns of the dependence.
    /// A time is a form on the parameters and the coordinates of one end.
    pub fn distance(&self, params: usize, source_dims: usize, source: &Row, target: &Row) -> Row {
        if self.is_self_dependence() {
            target.linear().filter_remap(|column| (column >= params).then_some(column))
        } else {
            target.insert_columns(params, source_dims) - source
        }
    }
}
