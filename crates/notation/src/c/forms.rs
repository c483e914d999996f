//! Quasi-affine forms and polynomials as C, with the macro `floord` that generated loops use.

use zpoly_sets::count::Polynomial;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::solve::digits::{exponent_of_two, power_of_two};

use super::expression::{Expression, Infix};
use crate::print::atoms::{Atom, Atoms, Division, Xor};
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
    /// The atoms whose numerators are never negative. C's `/` and `%` round towards zero, so they serve only for these.
    pub natural: &'a [usize],
    /// Whether powers of two divide by `>>` and `&`, as they do beside a `^`. Those round down in two's complement.
    pub has_shifts: bool,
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

    fn xor(&self, Xor { operands, width, needs_cut }: &Xor) -> Expression {
        let shifted = |operand: &Row| match operand.terms().next() {
            Some((column, factor)) if factor.is_one() => self.factor(column),
            Some((column, factor)) => {
                self.factor(column).infix(Infix::ShiftLeft, Expression::number(factor.bits() - 1)).parenthesized()
            }
            None => Expression::Number(operand.offset()),
        };
        let all = Expression::joined(Infix::BitXor, operands.iter().map(shifted)).unwrap_or(Expression::number(0));
        if *needs_cut { lowest_bits(all, *width) } else { all }
    }

    fn column(&self, column: usize) -> Expression {
        let Some(Atom { division, denominator, operand, .. }) = self.atoms.get(column) else {
            return self
                .atoms
                .xor(column)
                .map_or_else(|| Expression::word(self.names.get(column)), |xor| self.xor(xor));
        };
        let divisor = || Expression::Number(denominator.clone());
        let dividend = || lone_column(operand).map_or_else(|| self.sum(operand).parenthesized(), |it| self.factor(it));
        let divided = |operator| dividend().infix(operator, divisor());
        if let Some(bits) = exponent_of_two(denominator).filter(|_| self.has_shifts) {
            return match division {
                Division::Quotient => dividend().infix(Infix::ShiftRight, Expression::number(bits)),
                Division::Remainder => lowest_bits(dividend(), bits),
            };
        }
        match (division, self.natural.contains(&column)) {
            (Division::Quotient, true) => divided(Infix::Divide),
            (Division::Quotient, false) => Expression::call("floord", [self.sum(operand), divisor()]),
            (Division::Remainder, true) => divided(Infix::Remainder),
            (Division::Remainder, false) => {
                divided(Infix::Remainder).infix(Infix::Plus, divisor()).infix(Infix::Remainder, divisor())
            }
        }
    }
}

fn lowest_bits(operand: Expression, bits: usize) -> Expression {
    operand.infix(Infix::BitAnd, Expression::Number(power_of_two(bits) - 1))
}

fn lone_column(row: &Row) -> Option<usize> {
    row.last().filter(|&column| *row == Row::var(column))
}
