//! Quasi-affine forms and polynomials as C, with the macro `floord` that generated loops use.

use zpoly_sets::count::Polynomial;
use zpoly_sets::num::{Int, Row};

use super::expression::{Expression, Infix};
use crate::print::atoms::{Atom, Atoms, Division};
use crate::print::dialect::summands;
use crate::print::names::Names;

/// The numerator of `polynomial`, given the expression of each of its columns.
pub fn polynomial(polynomial: &Polynomial, columns: &[Expression]) -> Expression {
    Expression::sum(polynomial.terms().iter().map(|(monomial, coefficient)| {
        (coefficient.clone(), monomial.iter().map(|&column| columns[column as usize].clone()))
    }))
}

/// Writes rows over the columns of `atoms`, as in `4 * (i % 2) + floord(j, 2) - 3 * k`.
pub struct IndexWriter<'a> {
    pub names: &'a Names<'a>,
    pub atoms: &'a Atoms,
    /// The numerators that are never negative. C's `/` and `%` round towards zero, so they serve only for these.
    pub natural: &'a [Row],
}

impl IndexWriter<'_> {
    pub fn sum(&self, row: &Row) -> Expression {
        if let Some(column) = lone_column(row) {
            return self.column(column);
        }
        let product = |(column, coefficient): (Option<usize>, Int)| (coefficient, column.map(|it| self.factor(it)));
        Expression::sum(summands(row, self.names.dims()).into_iter().map(product))
    }

    /// A column that stands beside an operator.
    fn factor(&self, column: usize) -> Expression {
        match self.column(column) {
            division @ Expression::Chain(..) => division.parenthesized(),
            other => other,
        }
    }

    fn column(&self, column: usize) -> Expression {
        let Some(Atom { division, numerator, denominator, operand, .. }) = self.atoms.get(column) else {
            return Expression::word(self.names.get(column));
        };
        let divisor = || Expression::Number(denominator.clone());
        let divided = |operator| {
            let dividend = lone_column(operand).map_or_else(|| self.sum(operand).parenthesized(), |it| self.factor(it));
            dividend.infix(operator, divisor())
        };
        match (division, self.natural.contains(numerator)) {
            (Division::Quotient, true) => divided(Infix::Divide),
            (Division::Quotient, false) => Expression::call("floord", [self.sum(operand), divisor()]),
            (Division::Remainder, true) => divided(Infix::Remainder),
            (Division::Remainder, false) => {
                divided(Infix::Remainder).infix(Infix::Plus, divisor()).infix(Infix::Remainder, divisor())
            }
        }
    }
}

fn lone_column(row: &Row) -> Option<usize> {
    row.last().filter(|&column| *row == Row::var(column))
}
