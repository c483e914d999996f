//! Rows as expressions and conditions of C.
//!
//! C's `/` and `%` round towards zero, so they stand for a floor only where the scope shows the
//! numerator to be divisible or not negative. Elsewhere `floord` does.

use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::solve::Floor;

use super::constraint::Constraint;
use super::program::{Comparison, Condition, Sum, Term};
use super::scope::Scope;

pub fn expression(scope: &mut Scope, row: &Row) -> Result<Sum> {
    let (mut row, mut divisions) = (row.clone(), Vec::new());
    // Writing a floor as `%` adds its numerator to the row, which holds only earlier floors, so this
    // ends.
    while let Some(column) = row.last().filter(|&column| column >= scope.set().dims()) {
        let coefficient = row.take(column);
        divisions.extend(floor_term(scope, column, coefficient, &mut row)?);
    }
    let variable = |column: usize| match column.checked_sub(scope.params) {
        None => Term::Parameter(column),
        Some(depth) => Term::Iterator(scope.iterators[depth]),
    };
    let variables = row.terms().map(|(column, coefficient)| (coefficient, variable(column)));
    Ok(Sum { terms: variables.chain(divisions.into_iter().rev()).collect(), constant: row.offset() })
}

/// `factor` times the floor in `column`, as a term. Affine parts may move between the term and `rest`.
fn floor_term(scope: &mut Scope, column: usize, mut factor: Int, rest: &mut Row) -> Result<Option<(Int, Term)>> {
    let Floor { mut numerator, denominator: divisor } = scope.set().floors()[column - scope.set().dims()].clone();
    if let Some(dividend) = exact_dividend(scope, column, &numerator, &divisor)? {
        return exact_term(scope, factor, dividend, divisor, rest);
    }
    // `floor(i/2)` reads better than `i - floor((i + 1)/2)`.
    if factor.is_unit() && numerator.columns().any(|column| rest.uses(column)) {
        let shared = terms_in(rest, &numerator);
        let signed = if factor.is_one() { numerator.clone() } else { numerator.complement() + &divisor };
        let merged = signed + shared.scaled(&divisor);
        if merged.terms().all(|(_, value)| value.abs() < divisor) {
            (numerator, factor, *rest) = (merged, Int::ONE, &*rest - shared);
        }
    }
    let is_nonnegative = scope.obviously_implies(&numerator)?;
    let dividend = expression(scope, &numerator)?;
    if is_nonnegative && factor.is_multiple_of(&divisor) {
        let multiple = factor.div_floor(&divisor);
        let shorter = numerator.scaled(&multiple) + &*rest;
        if shorter.columns().count() < rest.columns().count() {
            *rest = shorter;
            return Ok(Some((-multiple, Term::Remainder(dividend, divisor))));
        }
    }
    Ok(Some((factor, if is_nonnegative { Term::Quotient } else { Term::Floor }(dividend, divisor))))
}

/// The floor in `column` times its divisor, if that is affine in the scope. The candidates are a
/// constant plus none of the numerator's terms, all of them, or those of the iterators.
fn exact_dividend(scope: &mut Scope, column: usize, numerator: &Row, divisor: &Int) -> Result<Option<Row>> {
    let mut guesses = vec![Row::zero(), numerator.linear()];
    let inner = numerator.linear() - numerator.truncated(scope.params).linear();
    if !scope.set().equalities().is_empty() && !guesses.contains(&inner) {
        guesses.push(inner);
    }
    for guess in guesses {
        if let Some(excess) = fixed_value(scope, &(Row::var(column).scaled(divisor) - &guess))? {
            return Ok(Some(guess + &excess));
        }
    }
    Ok(None)
}

/// `factor` times a quotient that leaves no remainder. Terms of `rest` with the same variables move
/// into the dividend.
fn exact_term(
    scope: &mut Scope,
    factor: Int,
    dividend: Row,
    divisor: Int,
    rest: &mut Row,
) -> Result<Option<(Int, Term)>> {
    let mut whole = dividend.scaled(&factor);
    if dividend.is_constant() || factor.is_multiple_of(&divisor) {
        whole.divide(&divisor);
        rest.add_scaled(&Int::ONE, &whole);
        return Ok(None);
    }
    let shared = terms_in(rest, &dividend);
    if shared.is_zero() && !factor.is_unit() {
        return Ok(Some((factor, Term::Quotient(expression(scope, &dividend)?, divisor))));
    }
    let taken = if shared.is_zero() && factor.is_one() { shared } else { shared + &rest.offset() };
    whole.add_scaled(&divisor, &taken);
    *rest = &*rest - taken;
    Ok(Some((Int::ONE, Term::Quotient(expression(scope, &whole)?, divisor))))
}

/// The terms of `row` whose variables `other` has too.
fn terms_in(row: &Row, other: &Row) -> Row {
    Row::from_terms(row.terms().filter(|(column, _)| other.uses(*column)))
}

/// The value of `form`, if the scope leaves it only one.
fn fixed_value(scope: &mut Scope, form: &Row) -> Result<Option<Int>> {
    let Some(value) = scope.point()?.map(|point| form.at(point)) else { return Ok(None) };
    Ok(Constraint { row: form - &value, is_equality: true }.holds_in(scope)?.then_some(value))
}

/// The least or the greatest value of the next loop's column that meets `row >= 0`.
pub fn bound(scope: &mut Scope, row: &Row) -> Result<Sum> {
    let mut rest = row.clone();
    let slope = rest.take(scope.column());
    let divisor = slope.abs();
    let mut numerator = if slope.is_positive() { rest.complement() + &divisor } else { rest };
    let multiples = numerator.terms().filter(|(_, value)| value.is_multiple_of(&divisor));
    let mut whole = Row::from_terms(multiples.map(|(column, value)| (column, value.div_floor(&divisor))));
    numerator.add_scaled(&-&divisor, &whole);
    if let Some(quotient) = fixed_quotient(scope, &numerator, &divisor)? {
        return expression(scope, &(whole + &quotient));
    }
    let constant = numerator.offset();
    let mut carry = constant.abs().div_floor(&divisor) * i64::from(constant.signum());
    let mut is_nonnegative = scope.obviously_implies(&(&numerator - &(&carry * &divisor)))?;
    if !is_nonnegative && carry.is_positive() && scope.obviously_implies(&numerator)? {
        (carry, is_nonnegative) = (Int::ZERO, true);
    }
    whole.add_offset(&carry);
    let dividend = expression(scope, &(numerator - &(carry * &divisor)))?;
    let mut sum = expression(scope, &whole)?;
    sum.terms.push((Int::ONE, if is_nonnegative { Term::Quotient } else { Term::Floor }(dividend, divisor)));
    Ok(sum)
}

/// The quotient of a constant, or of a form in the iterators that stays between two multiples of `divisor`.
fn fixed_quotient(scope: &mut Scope, numerator: &Row, divisor: &Int) -> Result<Option<Int>> {
    if numerator.is_constant() || numerator.uses_any(0..scope.params) {
        return Ok(numerator.is_constant().then(|| numerator.offset().div_floor(divisor)));
    }
    let (least, most) = scope.relaxation().integer_range(numerator)?;
    let [least, most] = [least, most].map(|end| Some(end?.div_floor(divisor)));
    Ok(least.filter(|least| Some(least) == most.as_ref()))
}

/// The greatest or the least of `operands`; `None` if there are none.
pub fn extreme(mut operands: Vec<Sum>, is_greatest: bool) -> Option<Sum> {
    for index in (1..operands.len()).rev() {
        if let Some(twin) = operands[..index].iter().position(|other| other.terms == operands[index].terms) {
            let constant = operands.remove(index).constant;
            if (constant > operands[twin].constant) == is_greatest {
                operands[twin].constant = constant;
            }
        }
    }
    match operands.len() {
        0 | 1 => operands.pop(),
        _ => Some(if is_greatest { Term::Max } else { Term::Min }(operands).into()),
    }
}

/// The test for `constraint`.
pub fn condition(scope: &mut Scope, constraint: &Constraint) -> Result<Condition> {
    let mut row = constraint.row.clone();
    let is_equality = constraint.is_equality || !scope.may_admit(&(&row - 1))?;
    if is_equality && let Some((numerator, divisor)) = as_divisibility(scope, &row) {
        let remainder = Term::Remainder(expression(scope, &numerator)?, divisor);
        return Ok(Condition::Compare(remainder.into(), Comparison::Equal, Sum::default()));
    }
    if is_equality && row.last().is_some_and(|last| row.sign(last) < 0) {
        row.negate();
    }
    let Sum { terms, constant } = expression(scope, &row)?;
    let (left, mut right): (Vec<_>, Vec<_>) = terms.into_iter().partition(|(factor, _)| factor.is_positive());
    right.iter_mut().for_each(|(factor, _)| *factor = -&*factor);
    let side = |terms, constant| Sum { terms, constant };
    let sign = |inequality| if is_equality { Comparison::Equal } else { inequality };
    Ok(if left.is_empty() {
        Condition::Compare(side(right, Int::ZERO), sign(Comparison::AtMost), constant.into())
    } else if right.is_empty() || constant.is_negative() {
        Condition::Compare(side(left, Int::ZERO), sign(Comparison::AtLeast), side(right, -constant))
    } else {
        Condition::Compare(side(left, constant), sign(Comparison::AtLeast), side(right, Int::ZERO))
    })
}

/// The `e` and `d` of an equality that says `e mod d = 0`, a test that needs no sign.
fn as_divisibility(scope: &Scope, equality: &Row) -> Option<(Row, Int)> {
    let column = equality.last()?;
    let floor = scope.set().floors().get(column.checked_sub(scope.set().dims())?)?;
    let remainder = floor.remainder(column);
    let stated = if equality.sign(column) < 0 { equality.clone() } else { -equality };
    let residue = remainder.offset() - stated.offset();
    let is_stride = stated.is_parallel(&remainder) && !residue.is_negative() && residue < floor.denominator;
    is_stride.then(|| (&floor.numerator - &residue, floor.denominator.clone()))
}
