//! Random operands, each with its text for zpoly and its meaning for the judge.

mod expressions;
mod formulas;
mod literals;
mod polygons;
mod setting;

pub use expressions::{compose, domain, extremes, filter, inverse, map, parameters, range, set};
pub use formulas::{Formula, term};
pub use literals::{Extent, Piece, WINDOW, literal, map_literal, polynomial, set_literal, united};
pub use polygons::{Point, Polygon, Shape};
pub use setting::{PARAMETERS, Setting, Space};

/// An expression, and its value at each sample of the parameters.
#[derive(Clone)]
pub struct Known<T> {
    /// It can stand as an operand anywhere.
    pub text: String,
    pub at: Vec<T>,
}

impl<T> Known<T> {
    /// The result of an operator. `$a` in its `form` stands for this operand.
    pub fn unary<U>(&self, form: &str, meaning: impl FnMut(&T) -> U) -> Known<U> {
        Known { text: format!("({})", form.replace("$a", &self.text)), at: self.at.iter().map(meaning).collect() }
    }

    /// The result of an operator on this operand, `$a`, and the other one, `$b`.
    pub fn binary<U, V>(&self, form: &str, other: &Known<U>, mut meaning: impl FnMut(&T, &U) -> V) -> Known<V> {
        let text = format!("({})", form.replace("$a", &self.text).replace("$b", &other.text));
        Known { text, at: self.at.iter().zip(&other.at).map(|(a, b)| meaning(a, b)).collect() }
    }
}
