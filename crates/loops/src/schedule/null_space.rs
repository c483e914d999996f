//! The null space of a growing list of linear forms.

use zpoly_sets::num::Row;

/// The vectors at which all forms added so far are zero.
#[derive(Clone)]
pub struct NullSpace {
    basis: Vec<Row>,
}

impl NullSpace {
    /// The whole space of `dims` dimensions.
    pub fn full(dims: usize) -> NullSpace {
        NullSpace { basis: (0..dims).map(Row::var).collect() }
    }

    pub fn basis(&self) -> &[Row] {
        &self.basis
    }

    /// Keeps the vectors at which the linear part of `form` is zero, by one step of Gaussian elimination.
    pub fn add_form(&mut self, form: &Row) {
        let Some(index) = self.basis.iter().position(|vector| !form.dot(vector).is_zero()) else { return };
        let pivot = self.basis.remove(index);
        let slope = form.dot(&pivot);
        for vector in &mut self.basis {
            vector.combine(&slope.abs(), &(form.dot(vector) * i64::from(-slope.signum())), &pivot);
            vector.reduce();
        }
    }
}
