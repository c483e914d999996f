//! The kinds of value that are written between braces.

use zpoly_sets::count::{Coordinates, Fold, Piecewise, Quasi};
use zpoly_sets::geometry::rational::Rational;
use zpoly_sets::set::{FunctionMap, Union};

use super::function::{write_function, write_vertex};
use super::function_map::write_function_map;
use super::rational::write_rational;
use super::sink::Sink;
use super::write_relations;

#[derive(Clone, Copy)]
pub enum Literal<'a> {
    /// A set or a map, in normal form.
    Union(&'a Union),
    FunctionMap(&'a FunctionMap),
    Rational(&'a Rational),
    Polynomial(&'a Piecewise<Quasi>),
    Fold(&'a Piecewise<Fold>),
    Vertex(&'a Piecewise<Coordinates>),
}

impl Literal<'_> {
    pub(super) fn write(self, out: &mut impl Sink) {
        match self {
            Literal::Union(union) => write_relations(out, union),
            Literal::FunctionMap(function) => write_function_map(out, function),
            Literal::Rational(rational) => write_rational(out, rational),
            Literal::Polynomial(function) => write_function(out, function),
            Literal::Fold(function) => write_function(out, function),
            Literal::Vertex(vertex) => write_vertex(out, vertex),
        }
    }
}
