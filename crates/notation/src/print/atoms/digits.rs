//! Spells a layout in digits: `32 * (i mod 4) + floor(i/4)`, and a swizzle with exclusive ors.

use std::collections::BTreeSet;

use zpoly_sets::num::{Int, Row};
use zpoly_sets::solve::Conjunct;
use zpoly_sets::solve::digits::{Digit, DigitSum, ExclusiveOr, Summand, exponent_of_two, power_of_two};

use super::{Atom, Atoms, Column, Division};

/// The fewest floors of a formula that is written with exclusive ors.
const SWIZZLE_FLOORS: usize = 3;

/// What a language has for an exclusive or.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum XorAs {
    /// Nothing, like isl and MLIR. Each bit is a sum modulo 2.
    Parities,
    /// The notation's `xor(a, b, w)`, which cuts its operands to `w` bits.
    Function,
    /// C's `^`, which does not.
    Operator,
}

/// The exclusive or of the lowest `width` bits of some rows.
pub struct Xor {
    pub operands: Vec<Row>,
    pub width: usize,
    /// Whether an operand may have further bits.
    pub needs_cut: bool,
}

impl Atoms {
    /// Short spellings of `values`, which are in the columns of `floors` and matter only on `domain`.
    pub fn of_formulas(floors: &Conjunct, values: &[Row], domain: &[Conjunct], xor: XorAs) -> (Atoms, Vec<Row>) {
        let mut atoms = Atoms::new(floors.dims(), floors.floors(), 0);
        let in_digits = |value: &Row| (value.width() > floors.dims()).then(|| DigitSum::of(value, floors, domain))?;
        let sums: Vec<_> = values.iter().map(in_digits).collect();
        let spelled = values.iter().zip(sums).map(|(value, sum)| match sum {
            Some(sum) => atoms.plainer_of(value, sum, xor),
            None => atoms.shortened(value),
        });
        let spelled = spelled.collect();
        (atoms, spelled)
    }

    /// `row` as the `sum` that it equals, unless it is no layout and is shorter with its own floors, as `ceil(i/2)` is.
    fn plainer_of(&mut self, row: &Row, sum: DigitSum, xor: XorAs) -> Row {
        if sum.has_exclusive_or() {
            // The carry of `(i + 1) mod 4` is an exclusive or too, but a swizzle needs more floors.
            if self.floors_under(row) < SWIZZLE_FLOORS {
                return self.shortened(row);
            }
            // `(i + j) mod 2` is no swizzle.
            let is_parity = matches!(&sum.summands[..],
                [(_, Summand::ExclusiveOr(bit))] if bit.fields.iter().all(|(_, field)| field.place.is_one()));
            let xor = if is_parity { XorAs::Parities } else { xor };
            return self.digit_sum(&if xor == XorAs::Parities { sum } else { sum.with_wide_exclusive_ors() }, xor);
        }
        let digits = self.digit_sum(&sum, xor);
        if !sum.has_overlap() {
            return digits;
        }
        let short = self.shortened(row);
        let is_bounded = sum.digits().iter().all(|(_, digit)| digit.size.is_some());
        let is_layout = is_bounded && short.columns().count() > 1;
        if is_layout || self.cost(&digits) < self.cost(&short) { digits } else { short }
    }

    /// How many floors `row` uses, directly or through others.
    fn floors_under(&self, row: &Row) -> usize {
        let mut used = BTreeSet::from_iter(row.columns());
        for (index, floor) in self.floors.iter().enumerate().rev() {
            if used.contains(&(self.dims + index)) {
                used.extend(floor.numerator.columns());
            }
        }
        used.range(self.dims..).count()
    }

    fn digit_sum(&mut self, sum: &DigitSum, xor: XorAs) -> Row {
        let mut row = Row::constant(sum.constant.clone());
        for (stride, summand) in &sum.summands {
            let term = match summand {
                Summand::Digit(digit) => self.digit(digit, true),
                Summand::ExclusiveOr(bits) => self.exclusive_or(bits, xor),
            };
            row.add_scaled(stride, &term);
        }
        row
    }

    /// The digit, or unless it `is_cut`, the digit and all above it.
    fn digit(&mut self, Digit { column, place, size, is_highest }: &Digit, is_cut: bool) -> Row {
        let mut row = Row::var(*column);
        if !place.is_one() {
            row = self.division_of(Division::Quotient, row, place);
        }
        match size {
            Some(size) if is_cut && !is_highest => self.division_of(Division::Remainder, row, size),
            _ => row,
        }
    }

    fn exclusive_or(&mut self, ExclusiveOr { width, fields, constant }: &ExclusiveOr, xor: XorAs) -> Row {
        let may_cut_late = xor != XorAs::Operator || *width == 1;
        let (mut operands, mut needs_cut) = (Vec::new(), false);
        for (shift, field) in fields {
            let is_cut_late = may_cut_late && field.size.as_ref().and_then(exponent_of_two) == Some(width - shift);
            needs_cut |= is_cut_late && !field.is_highest;
            operands.push(self.digit(field, !is_cut_late).scaled(&power_of_two(*shift)));
        }
        operands.extend((!constant.is_zero()).then(|| Row::constant(constant.clone())));
        // A sum is shorter than a nest of calls.
        if *width == 1 && (xor == XorAs::Parities || xor == XorAs::Function && operands.len() > 2) {
            let sum = operands.into_iter().fold(Row::zero(), |sum, operand| sum + operand);
            return self.division_of(Division::Remainder, sum, &Int::from(2));
        }
        Row::var(self.push(Column::Xor(Xor { operands, width: *width, needs_cut })))
    }

    /// An atom whose `operand` is spelled already.
    fn division_of(&mut self, division: Division, operand: Row, denominator: &Int) -> Row {
        let cost = self.division_cost(division, &operand, denominator);
        let atom = Atom { division, numerator: operand.clone(), denominator: denominator.clone(), operand, cost };
        Row::var(self.position(division, &atom.numerator, denominator).unwrap_or_else(|| self.push(Column::Atom(atom))))
    }
}
