//! The bounds of arrays, and the functions that ask for them.

use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::Row;

use crate::declarations::{Dimension, Variable, declare_it};
use crate::evaluator::{Evaluator, Quantity, constant, not_affine};
use crate::forms::Inquiry;
use crate::syntax::{Expr, Kind};

impl<'a> Evaluator<'a> {
    fn dimensions(&self, array: &str) -> Result<&'a [Dimension<'a>]> {
        self.variables.dimensions(array).ok_or_else(|| no_known_array(array))
    }

    fn is_deferred(&self, array: &str) -> bool {
        self.variables.get(array).is_some_and(Variable::has_deferred_shape)
    }

    /// The lower bound that a dimension is declared or allocated with.
    pub fn lower(&mut self, array: &str, dimension: usize) -> Result<Row> {
        self.once(Quantity::Lower(array.to_lowercase(), dimension), |this| {
            match this.dimensions(array)?[dimension].lower {
                Some(lower) => this.value(lower),
                None if this.is_deferred(array) => {
                    this.unknowns.parameter(&this.made_up_name("lbound", array, dimension)?)
                }
                None => Ok(constant(1)),
            }
        })
    }

    /// The upper bound that a dimension is declared or allocated with.
    pub fn upper(&mut self, array: &str, dimension: usize) -> Result<Row> {
        self.once(Quantity::Upper(array.to_lowercase(), dimension), |this| {
            match (this.dimensions(array)?[dimension].upper, this.variables.constant(array)) {
                (Some(Expr { text: "*", .. }), Some(value)) if this.rank(value)? > dimension => {
                    let size = this.inside(value, |this| this.size_along(value, dimension))?;
                    Ok(&(&this.lower(array, dimension)? + &size) - 1)
                }
                (Some(Expr { text: "*", .. }), _) => {
                    let cause = format!("`{array}` has an assumed size, so its last dimension has no upper bound");
                    Err(Error::unbounded(cause).with_help("state one in the section"))
                }
                (Some(upper), _) => this.value(upper),
                (None, _) => {
                    let lower = this.lower(array, dimension)?;
                    // The parameter for a deferred bound is what `lbound` gives, which is 1 if there are no elements.
                    let zero_if_empty = if this.is_deferred(array) { &lower - 1 } else { Row::zero() };
                    let size = this.unknowns.size(&this.made_up_name("size", array, dimension)?, &zero_if_empty)?;
                    Ok(&(&lower + &size) - 1)
                }
            }
        })
    }

    /// The number of elements along a dimension. A negative declared size counts as 0.
    pub fn size(&mut self, array: &str, dimension: usize) -> Result<Row> {
        let lower = self.lower(array, dimension)?;
        let size = &(&self.upper(array, dimension)? - &lower) + 1;
        self.unknowns.clamped(&format!("size({array}, {})", dimension + 1), size)
    }

    /// The same for any array expression.
    fn size_along(&mut self, array: &'a Expr<'a>, dimension: usize) -> Result<Row> {
        if let Kind::Name(name) = array.kind {
            return self.size(name, dimension);
        }
        let extent = self.shape(array)?.swap_remove(dimension);
        let count = self.count(&extent)?;
        self.unknowns.clamped(&format!("size({}, {})", array.text, dimension + 1), count)
    }

    /// The number of elements in `array`, which is 1 for a scalar. An error calls it `text`.
    pub fn total_size(&mut self, array: &'a Expr<'a>, text: &str) -> Result<Row> {
        (0..self.rank(array)?).try_fold(constant(1), |product, dimension| {
            let size = self.size_along(array, dimension)?;
            self.operation(text, &product, "*", &size)
        })
    }

    /// `size_a`, or `size_a_2` if `a` has several dimensions.
    fn made_up_name(&self, property: &str, array: &str, dimension: usize) -> Result<String> {
        let mut name = format!("{property}_{}", array.to_lowercase());
        if self.dimensions(array)?.len() > 1 {
            name += &format!("_{}", dimension + 1);
        }
        Ok(self.unused(name))
    }

    /// The value of `call`, at `position` if it is a vector. An empty dimension has the bounds 1 and 0.
    pub fn inquiry(&mut self, call: &Expr, inquiry: &Inquiry<'a>, position: &[Row]) -> Result<Row> {
        let Inquiry { function, array, dim } = inquiry;
        let dimension = match (self.known_rank(array)?, dim, position) {
            (rank, Some(dim), _) => self.dimension(call, dim, rank)?,
            (_, None, []) if function == "size" => return self.total_size(array, call.text),
            (rank, None, [place]) if place.is_constant() => place.offset().to_usize().unwrap_or(0).min(rank - 1),
            _ => return Err(not_affine(call.text)),
        };
        let one = constant(1);
        // Only a whole array has bounds of its own.
        let Kind::Name(array) = array.kind else {
            return if function == "lbound" { Ok(one) } else { self.size_along(array, dimension) };
        };
        let lower = self.lower(array, dimension)?;
        let has_star = self.dimensions(array)?[dimension].upper.is_some_and(|upper| upper.text == "*");
        let is_assumed_size = has_star && self.variables.constant(array).is_none();
        match &**function {
            "lbound" if lower == one || is_assumed_size || self.is_deferred(array) => Ok(lower),
            "ubound" if self.is_deferred(array) => self.upper(array, dimension),
            "lbound" => {
                let upper = self.upper(array, dimension)?;
                self.unknowns.choice(call.text, &upper - &lower, lower, one)
            }
            "ubound" if lower != one => {
                let upper = self.upper(array, dimension)?;
                self.unknowns.choice(call.text, &upper - &lower, upper, Row::zero())
            }
            _ => self.size(array, dimension),
        }
    }
}

pub fn no_known_array(text: &str) -> Error {
    let error = Error::invalid(format!("`{text}` is no known array"));
    let is_name = text.chars().all(|character| character.is_alphanumeric() || character == '_');
    error.with_help(declare_it(if is_name { text } else { "b" }))
}
