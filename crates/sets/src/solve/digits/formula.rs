//! The [form](super::form) of one quasi-affine formula, and formulas for digits and for exclusive ors.

use rustc_hash::FxHashMap;

use super::form::Form;
use super::numerals::{Digit, Numerals};
use super::power_of_two;
use crate::budget;
use crate::error::Result;
use crate::num::{Int, Row};
use crate::solve::{Conjunct, Floor};

/// The columns of some rows: variables and floors.
pub trait FloorTable {
    /// The floor in `column`, unless that is a variable.
    fn floor_in(&self, column: usize) -> Option<&Floor>;

    /// A row that equals `floor(numerator / denominator)`, for which it may add a column.
    fn quotient(&mut self, numerator: Row, denominator: Int) -> Row;

    /// A row that equals `row mod modulus`.
    fn remainder(&mut self, row: Row, modulus: &Int) -> Row {
        let multiple = self.quotient(row.clone(), modulus.clone()).scaled(modulus);
        row - multiple
    }
}

impl FloorTable for Conjunct {
    fn floor_in(&self, column: usize) -> Option<&Floor> {
        self.floors.get(column.checked_sub(self.dims)?)
    }

    fn quotient(&mut self, numerator: Row, denominator: Int) -> Row {
        self.floor_of(numerator, denominator)
    }
}

/// The least and the greatest value that the constraints on `dim` alone allow.
pub(super) fn stated_bounds(set: &Conjunct, dim: usize) -> [Option<Int>; 2] {
    let is_own = |row: &&Row| row.last() == Some(dim) && !row.uses_any(0..dim);
    let fixed = set.equalities().iter().filter(is_own).flat_map(|row| [row.clone(), -row]);
    let [mut least, mut most]: [Option<Int>; 2] = [None, None];
    for row in fixed.chain(set.inequalities().iter().filter(is_own).cloned()) {
        let end = row.offset().div_floor(&row.get(dim).abs());
        if row.sign(dim) > 0 {
            least = least.max(Some(-end));
        } else if most.as_ref().is_none_or(|most| end < *most) {
            most = Some(end);
        }
    }
    [least, most]
}

/// A number such that `dim` plainly runs from 0 to below it throughout `domain`.
fn size_in(domain: &[Conjunct], dim: usize) -> Option<Int> {
    let mut size = None;
    for set in domain {
        let [least, most] = if dim < set.dims { stated_bounds(set, dim) } else { [None, None] };
        least.filter(|least| !least.is_negative())?;
        size = size.max(Some(most? + 1));
    }
    size
}

/// Finds the forms of rows, where their variables lie in `domain`. Without a domain they may be any integers.
pub(super) struct Evaluator<'a> {
    table: &'a dyn FloorTable,
    domain: &'a [Conjunct],
    pub numerals: Numerals,
    /// The doubled value of each column that was needed.
    known: FxHashMap<usize, Form>,
}

impl<'a> Evaluator<'a> {
    pub fn new(table: &'a dyn FloorTable, domain: &'a [Conjunct]) -> Evaluator<'a> {
        Evaluator { table, domain, numerals: Numerals::default(), known: FxHashMap::default() }
    }

    pub fn form(&mut self, row: &Row) -> Option<Form> {
        let doubled = self.doubled(row)?;
        self.numerals.current(doubled).divided(&Int::from(2))
    }

    fn doubled(&mut self, row: &Row) -> Option<Form> {
        let mut sum = Form::constant(row.offset() * 2);
        for (column, factor) in row.terms() {
            if !self.known.contains_key(&column) {
                let value = self.doubled_column(column)?;
                self.known.insert(column, value);
            }
            sum.add_scaled(&factor, &self.known[&column]);
        }
        Some(sum)
    }

    fn doubled_column(&mut self, column: usize) -> Option<Form> {
        budget::checkpoint();
        if let Some(Floor { numerator, denominator }) = self.table.floor_in(column) {
            let numerator = self.doubled(numerator)?;
            return self.numerals.doubled_floor(numerator, denominator);
        }
        let (mut value, size) = (Form::default(), size_in(self.domain, column));
        if size.as_ref().is_none_or(|size| *size > 1) {
            let whole = self.numerals.add(Digit { column, place: Int::ONE, size, is_highest: true })?;
            value.add_term(whole, Int::from(2));
        }
        Some(value)
    }

    fn exclusive_or(mut self, [a, b]: [&Row; 2], width: usize) -> Option<(Form, Numerals)> {
        let (mut operands, mut result) = ([self.form(a)?, self.form(b)?], Form::default());
        for bit in 0..width {
            let mut sum = Form::default();
            for operand in &mut operands {
                if bit > 0 {
                    *operand = self.numerals.quotient(std::mem::take(operand), &Int::from(2))?;
                }
                sum.add_scaled(&Int::ONE, operand);
            }
            result.add_parity(self.numerals.parity(sum)?, power_of_two(bit));
        }
        Some((result, self.numerals))
    }
}

/// A row for `floor(number / place) mod size`, or without a size for the floor alone.
pub fn digit_row(table: &mut dyn FloorTable, number: &Row, place: &Int, size: Option<&Int>) -> Row {
    let mut digit = table.quotient(number.clone(), place.clone());
    if let Some(size) = size {
        digit.add_scaled(&-size, &table.quotient(number.clone(), place * size));
    }
    digit
}

/// A row for the exclusive or of the lowest `width` bits of two rows, which holds on `domain`, or without one everywhere.
/// Where the operands have forms, it is written in the bits of the variables, so that nesting adds no floors.
pub fn exclusive_or(table: &mut dyn FloorTable, domain: &[Conjunct], operands: [&Row; 2], width: usize) -> Result<Row> {
    let Some((form, numerals)) = Evaluator::new(table, domain).exclusive_or(operands, width) else {
        let mut result = Row::zero();
        for place in (0..width).map(power_of_two) {
            budget::check()?;
            let [a, b] = operands.map(|operand| table.quotient(operand.clone(), place.clone()));
            result.add_scaled(&place, &table.remainder(a + b, &Int::from(2)));
        }
        return Ok(result);
    };
    as_row(table, form, &numerals)
}

/// The same value as `row` on `set`, written in the digits of the variables if it has a form.
pub fn respelled_in_digits(set: &mut Conjunct, row: Row) -> Result<Row> {
    let mut evaluator = Evaluator::new(set, std::slice::from_ref(set));
    let Some(form) = evaluator.form(&row) else { return Ok(row) };
    let numerals = evaluator.numerals;
    as_row(set, form, &numerals)
}

fn as_row(table: &mut dyn FloorTable, form: Form, numerals: &Numerals) -> Result<Row> {
    let (mut result, two) = (Row::constant(form.constant), Int::from(2));
    for (mask, factor) in form.terms {
        budget::check()?;
        let mut sum = Row::zero();
        for Digit { column, place, size, is_highest } in mask.digits().map(|digit| numerals.digit(digit)) {
            let size = size.as_ref().filter(|_| mask.only().is_some() && !is_highest);
            sum = sum + digit_row(table, &Row::var(*column), place, size);
        }
        result.add_scaled(&factor, &if mask.only().is_some() { sum } else { table.remainder(sum, &two) });
    }
    Ok(result)
}
