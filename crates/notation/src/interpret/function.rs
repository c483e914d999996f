//! Reads polynomials and folds.

use zpoly_sets::budget;
use zpoly_sets::count::{Batch, Floors, Fold, Infinity, MAX_DEGREE, Piecewise, Polynomial, Quasi};
use zpoly_sets::num::{Int, Ratio, Row};
use zpoly_sets::set::Extreme;

use super::condition::Condition;
use super::context::{LiteralValue, Read};
use super::scope::Reader;
use crate::syntax::{Problem, Term, TermKind};

/// Values under conditions that exclude each other. A `min` or `max` inside a polynomial makes several.
type Cases<T> = Vec<(Condition, T)>;

impl<'r> Reader<'r, '_> {
    /// Reads a polynomial, or with `extreme` a fold. Overlapping pieces add up, or merge their lists.
    pub fn function(mut self, extreme: Option<Extreme>) -> Read<LiteralValue> {
        let (mut polynomials, mut folds) = (Vec::new(), Vec::new());
        for piece in &self.literal.pieces {
            let (space, domain) = self.piece(piece)?;
            let dims = self.params.len() + space.len();
            let mut lists: Cases<Vec<Quasi>> = vec![(domain, Vec::new())];
            for term in
                piece.value.iter().flat_map(|value| as_fold(value).map_or(std::slice::from_ref(value), |fold| fold.1))
            {
                lists = pairs(lists, &self.polynomial(term, dims)?, |list, item| {
                    Ok([&list[..], std::slice::from_ref(item)].concat())
                })?;
            }
            for (condition, list) in lists {
                let domain = self.locals.disjuncts(&condition)?;
                match extreme {
                    Some(extreme) => folds.push(Batch::uniform(space.clone(), &domain, &Fold::new(extreme, list))?),
                    None => polynomials.push(Batch::uniform(space.clone(), &domain, &list[0])?),
                }
            }
        }
        let (is_partial, params) = (self.literal.partial.is_some(), self.finish());
        Ok(match extreme {
            Some(_) if is_partial => LiteralValue::Fold(Piecewise::partial(params, folds, Fold::merged)?),
            Some(_) => LiteralValue::Fold(Piecewise::new(params, folds, Fold::merged)?),
            None if is_partial => LiteralValue::Polynomial(Piecewise::partial(params, polynomials, Quasi::plus)?),
            None => LiteralValue::Polynomial(Piecewise::new(params, polynomials, Quasi::plus)?),
        })
    }

    fn polynomial(&mut self, term: &'r Term, dims: usize) -> Read<Cases<Quasi>> {
        let always = |value| vec![(Condition::TRUE, value)];
        match &term.kind {
            TermKind::Infinity => Ok(always(Quasi::infinite(dims, Infinity::Positive))),
            TermKind::NotANumber => Ok(always(Quasi::infinite(dims, Infinity::Undefined))),
            TermKind::Negate(inner) => each(self.polynomial(inner, dims)?, |value| Ok(value.negated())),
            TermKind::Sum(terms) => {
                terms.iter().try_fold(always(Quasi::constant(dims, Ratio::ZERO)), |sum, (is_negative, term)| {
                    pairs(sum, &self.polynomial(term, dims)?, |a, b| {
                        Ok(if *is_negative { a.minus(b)? } else { a.plus(b)? })
                    })
                })
            }
            TermKind::Product(factors) => {
                factors.iter().try_fold(always(Quasi::constant(dims, Ratio::ONE)), |product, factor| {
                    pairs(product, &self.polynomial(factor, dims)?, |a, b| Ok(a.times(b)?))
                })
            }
            TermKind::Divide(operands) => {
                let [dividend, divisor] = &**operands;
                let not_constant = || Problem::new(divisor.span, "a polynomial can be divided only by a constant");
                pairs(self.polynomial(dividend, dims)?, &self.polynomial(divisor, dims)?, |a, b| {
                    Ok(quotient(a, &b.as_constant().ok_or_else(not_constant)?))
                })
            }
            TermKind::Power(operands) => {
                let [base, exponent] = &**operands;
                let count = self.exponent(exponent)?;
                each(self.polynomial(base, dims)?, |base| power(base, &count, exponent))
            }
            _ => {
                let cases = self.quantity(term)?.into_cases()?;
                each(cases, |affine| {
                    let mut floors = Floors::new(dims);
                    let row = self.in_floors(&affine.numerator, dims, &mut floors, &mut Vec::new(), term)?;
                    Ok(Quasi::new(&floors, Polynomial::quotient(&row, &affine.denominator)))
                })
            }
        }
    }

    /// `row`, which is over the piece's locals, over `floors`. `known` pairs the locals met so far with their values.
    fn in_floors(
        &self,
        row: &Row,
        dims: usize,
        floors: &mut Floors,
        known: &mut Vec<(usize, Row)>,
        term: &Term,
    ) -> Read<Row> {
        let mut result = row.truncated(dims);
        for (column, coefficient) in row.terms().filter(|(column, _)| *column >= dims) {
            if !known.iter().any(|(local, _)| *local == column) {
                let unknown = || Problem::new(term.span, "a polynomial cannot depend on a variable of `exists`");
                let floor = self.locals.floor(column).ok_or_else(unknown)?;
                let numerator = self.in_floors(&floor.numerator, dims, floors, known, term)?;
                known.push((column, floors.floor_of(numerator, floor.denominator.clone())));
            }
            known
                .iter()
                .filter(|(local, _)| *local == column)
                .for_each(|(_, value)| result.add_scaled(&coefficient, value));
        }
        Ok(result)
    }
}

pub fn as_fold(value: &Term) -> Option<(Extreme, &[Term])> {
    match &value.kind {
        TermKind::Min(items) => Some((Extreme::Least, items)),
        TermKind::Max(items) => Some((Extreme::Greatest, items)),
        _ => None,
    }
}

/// As in iscc, `1/0` is `infty` and `0/0` is `NaN`.
fn quotient(dividend: &Quasi, divisor: &Ratio) -> Quasi {
    if divisor.is_zero() {
        return Quasi::infinite(
            dividend.dims(),
            Infinity::of_sign(dividend.as_constant().map_or(0, |value| value.signum())),
        );
    }
    dividend.scaled(&(Ratio::ONE / divisor))
}

fn power(base: &Quasi, count: &Int, exponent: &Term) -> Read<Quasi> {
    if let Some(constant) = base.as_constant() {
        let raised = |base| crate::power::power(base, count, exponent.span);
        return Ok(Quasi::constant(
            base.dims(),
            Ratio::new(raised(constant.numerator())?, raised(constant.denominator())?),
        ));
    }
    let Some(count) = count.to_usize().filter(|&count| count <= MAX_DEGREE) else {
        return Err(Problem::new(exponent.span, format!("an exponent has to lie between 0 and {MAX_DEGREE}")).into());
    };
    Ok((0..count).try_fold(Quasi::constant(base.dims(), Ratio::ONE), |power, _| power.times(base))?)
}

fn each<T, U>(cases: Cases<T>, mut change: impl FnMut(&T) -> Read<U>) -> Read<Cases<U>> {
    cases.into_iter().map(|(condition, value)| Ok((condition, change(&value)?))).collect()
}

fn pairs<T>(left: Cases<T>, right: &Cases<Quasi>, combine: impl Fn(&T, &Quasi) -> Read<T>) -> Read<Cases<T>> {
    let mut cases = Vec::new();
    for (first, a) in left {
        for (second, b) in right {
            budget::check()?;
            let is_trivial = matches!(second, Condition::All(parts) if parts.is_empty());
            cases.push((if is_trivial { first.clone() } else { first.clone().and(second.clone()) }, combine(&a, b)?));
        }
    }
    Ok(cases)
}
