//! `&`, `|` and `^` as quasi-affine functions, in two's complement.
//!
//! All three are sums with `a & b`, since `a + b` is `(a | b) + (a & b)` and `(a ^ b) + 2 * (a & b)`.
//! A constant mask is a sum of runs of ones, and each run is a digit. Two variables are taken bit by bit.

use std::slice::from_ref;

use zpoly_sets::error::{Error, Result};
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::Conjunct;
use zpoly_sets::solve::digits::{DigitSum, FloorTable, exclusive_or, power_of_two, respelled_in_digits};

use super::cases::halves;
use super::term::{Atom, Condition, Term};
use crate::from_c::syntax::Binary;
use crate::from_c::types::IntegerType;

/// `&`, `|` or `^` of two constants, or `&` with a mask of the low bits or of the high bits.
pub fn plain(operator: Binary, a: Term, b: Term, of_type: IntegerType) -> Option<Term> {
    let bits = |term: &Term| IntegerType::LONG.wrapped(&term.as_constant()?).to_i64();
    let (term, mask) = match (operator, bits(&a), bits(&b)) {
        _ if of_type.bits > 64 => return None,
        (Binary::BitAnd, Some(a), Some(b)) => return Some(of_type.wrapped(&Int::from(a & b)).into()),
        (Binary::BitOr, Some(a), Some(b)) => return Some(of_type.wrapped(&Int::from(a | b)).into()),
        (Binary::BitXor, Some(a), Some(b)) => return Some(of_type.wrapped(&Int::from(a ^ b)).into()),
        (Binary::BitAnd, None, Some(_)) => (a, b.as_constant()?),
        (Binary::BitAnd, Some(_), None) => (b, a.as_constant()?),
        _ => return None,
    };
    let mask = IntegerType { is_signed: true, ..of_type }.wrapped(&mask);
    let power = if mask.is_negative() { -&mask } else { &mask + &Int::ONE };
    let high_bits = term.clone().floor(power.clone()).times(&power);
    let is_power_of_two = Int::from(2).pow(power.bits() - 1) == power;
    is_power_of_two.then(|| if mask.is_negative() { high_bits } else { term.minus(&high_bits) })
}

/// Any `&`, `|` or `^`, and `None` for another operator.
pub fn bitwise(operator: Binary, a: Term, b: Term, of_type: IntegerType) -> Option<Term> {
    match operator {
        _ if a.as_constant().is_some() && b.as_constant().is_some() => plain(operator, a, b, of_type),
        Binary::BitAnd | Binary::BitOr | Binary::BitXor => Some(Atom::Bitwise(operator, a, b).into()),
        _ => None,
    }
}

/// `condition ? then : otherwise`. Generated kernels choose a constant for each bit, as in `lane & 4 ? 72 : 0`. That is
/// a multiple of the bit, where cases would double with each choice.
pub fn choice(condition: Condition, then: Term, otherwise: Term) -> Term {
    let by_nonzero = |term: &Term, nonzero: &Term, zero: &Term| {
        Some(zero.plus(&Term::from(Atom::IsNonzero(term.clone())).times(&nonzero.minus(zero).as_constant()?)))
    };
    let multiple = match &condition {
        Condition::Zero(term) => by_nonzero(term, &otherwise, &then),
        Condition::Not(inner) if let Condition::Zero(term) = &**inner => by_nonzero(term, &then, &otherwise),
        _ => None,
    };
    multiple.unwrap_or_else(|| Term::choice(condition, then, otherwise))
}

/// Bounds on `row` in `set`, which need not be tight.
pub fn range(set: &Conjunct, row: &Row) -> Result<Option<(Int, Int)>> {
    if let Some(range) = DigitSum::of(row, set, from_ref(set)).and_then(|sum| sum.range()) {
        return Ok(Some(range));
    }
    let Some(mut tableau) = set.tableau()? else { return Ok(Some((Int::ZERO, Int::ZERO))) };
    let (least, most) = tableau.integer_range(&row.linear())?;
    Ok(least.zip(most).map(|(least, most)| (least + row.offset(), most + row.offset())))
}

/// The cases of 1 where `row` is not zero, and else 0. There is one if the row has a bound and keeps its sign.
pub fn is_nonzero(mut set: Conjunct, row: &Row) -> Result<Vec<(Conjunct, Row)>> {
    let size = match range(&set, row)? {
        Some((least, most)) if !least.is_negative() => Some((row.clone(), most)),
        Some((least, most)) if !most.is_positive() => Some((-row, -least)),
        _ => None,
    };
    if let Some((magnitude, most)) = size {
        let rounded_up = -set.floor_of(-magnitude, most.max(Int::ONE));
        return Ok(vec![(set, rounded_up)]);
    }
    let [rest, negative] = halves(set, row)?;
    let [zero, positive] = rest.map(|rest| halves(rest, &-row)).transpose()?.unwrap_or_default();
    let cases = [(negative, Int::ONE), (zero, Int::ZERO), (positive, Int::ONE)];
    Ok(cases.into_iter().filter_map(|(set, value)| Some((set?, Row::constant(value)))).collect())
}

/// The cases of `a & b`, `a | b` or `a ^ b`.
pub fn combined(operator: Binary, mut set: Conjunct, a: &Row, b: &Row) -> Result<Vec<(Conjunct, Row)>> {
    let cases = match [(a, b), (b, a)].into_iter().find(|(_, mask)| mask.is_constant()) {
        Some((row, mask)) => {
            let common = masked(&mut set, row, &mask.offset());
            vec![(set, common)]
        }
        None => common_bits(set, a, b)?,
    };
    let mut results = Vec::new();
    for (mut set, common) in cases {
        let value = match operator {
            Binary::BitAnd => common,
            Binary::BitOr => a + b - common,
            _ => a + b - common.scaled(&Int::from(2)),
        };
        // A chain of these would otherwise nest its floors ever deeper.
        let value = respelled_in_digits(&mut set, value)?;
        results.push((set, value));
    }
    Ok(results)
}

/// `row & mask`. Where a run of ones starts, the bits from there up are added, and where it ends they are taken away.
fn masked(set: &mut Conjunct, row: &Row, mask: &Int) -> Row {
    let (mut sum, mut is_in_run) = (Row::zero(), false);
    for place in (0..=mask.bits()).map(power_of_two) {
        let is_one = !mask.div_floor(&place).is_multiple_of(&Int::from(2));
        if is_one != is_in_run {
            let high_bits = set.floor_of(row.clone(), place.clone());
            sum.add_scaled(&if is_one { place } else { -place }, &high_bits);
            is_in_run = is_one;
        }
    }
    sum
}

/// The cases of `a & b`. Above the bits of the narrower operand, that has only zeros or only ones.
fn common_bits(set: Conjunct, a: &Row, b: &Row) -> Result<Vec<(Conjunct, Row)>> {
    let mut choices = Vec::new();
    for (narrow, wide) in [(a, b), (b, a)] {
        let Some((least, most)) = range(&set, narrow)? else { continue };
        choices.push(((least.is_negative(), most.max(-least - 1).max(Int::ZERO).bits()), narrow, wide));
    }
    let Some(((is_signed, width), narrow, wide)) = choices.into_iter().min_by_key(|(cost, ..)| *cost) else {
        return Err(Error::unbounded("`&`, `|` and `^` need an operand with bounds")
            .with_help("bound the variables in the set, or cut an operand off, as in `(a & 31) ^ b`"));
    };
    let [natural, negative] = if is_signed { halves(set, narrow)? } else { [Some(set), None] };
    let mut cases = Vec::new();
    if let Some(mut set) = natural {
        let common = common_low_bits(&mut set, narrow, wide, width)?;
        cases.push((set, common));
    }
    if let Some(mut set) = negative {
        let cleared = common_low_bits(&mut set, &narrow.complement(), wide, width)?;
        cases.push((set, wide - cleared));
    }
    Ok(cases)
}

/// `narrow & wide`, where `narrow` lies from 0 to below `2^width`.
fn common_low_bits(set: &mut Conjunct, narrow: &Row, wide: &Row, width: usize) -> Result<Row> {
    let size = power_of_two(width);
    if wide.content().gcd(&wide.offset()).is_multiple_of(&size) {
        return Ok(Row::zero());
    }
    let domain = [set.clone()];
    let differing = exclusive_or(set, &domain, [narrow, wide], width)?;
    let twice = set.remainder(wide.clone(), &size) + narrow - differing;
    Ok(set.floor_of(twice, Int::from(2)))
}
