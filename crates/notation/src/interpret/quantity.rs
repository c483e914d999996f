//! The value of an affine expression, which `min`, `max` and `? :` can make piecewise.
//!
//! A `min` or `max` stays a list for as long as it can, so `i <= min(m, n)` is one conjunction.

use zpoly_sets::budget;
use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Ratio, Row};
use zpoly_sets::set::Floor;
use zpoly_sets::solve::digits::{FloorTable, exclusive_or};

use super::condition::{Condition, Locals};

/// `numerator / denominator`, with a positive denominator.
#[derive(Clone, Debug)]
pub struct Affine {
    pub numerator: Row,
    pub denominator: Int,
}

impl Affine {
    pub fn whole(numerator: Row) -> Affine {
        Affine { numerator, denominator: Int::ONE }
    }

    fn add(&mut self, other: &Affine) {
        if self.denominator == other.denominator {
            return self.numerator.add_scaled(&Int::ONE, &other.numerator);
        }
        let common = self.denominator.lcm(&other.denominator);
        self.numerator.scale(&common.div_floor(&self.denominator));
        self.numerator.add_scaled(&common.div_floor(&other.denominator), &other.numerator);
        self.denominator = common;
    }

    fn plus(&self, other: &Affine) -> Affine {
        let mut sum = self.clone();
        sum.add(other);
        sum
    }

    fn negated(&self) -> Affine {
        Affine { numerator: -&self.numerator, denominator: self.denominator.clone() }
    }

    fn scale(&mut self, numerator: &Int, denominator: &Int) {
        self.numerator.scale(numerator);
        if !(denominator.is_one() && self.denominator.is_one()) {
            self.denominator *= denominator;
            let common = self.numerator.content().gcd(&self.numerator.offset()).gcd(&self.denominator);
            self.numerator.divide(&common);
            self.denominator = self.denominator.div_floor(&common);
        }
    }

    fn round_down(&mut self, locals: &mut Locals) {
        let denominator = std::mem::replace(&mut self.denominator, Int::ONE);
        if self.numerator.content().is_multiple_of(&denominator) {
            self.numerator.divide(&denominator);
        } else if let Some(value) = locals.fixed_quotient(&self.numerator, &denominator) {
            self.numerator = Row::constant(value);
        } else {
            self.numerator = Row::var(locals.add_floor(std::mem::take(&mut self.numerator), denominator));
        }
    }

    /// `floor(self / divisor)`, for a positive divisor.
    fn floor_divided(&self, divisor: &Int, locals: &mut Locals) -> Affine {
        let mut quotient = self.clone();
        quotient.scale(&Int::ONE, divisor);
        quotient.round_down(locals);
        quotient
    }

    /// Becomes its remainder by a positive integer.
    fn reduce(&mut self, modulus: &Int, locals: &mut Locals) {
        let mut multiple = self.floor_divided(modulus, locals);
        multiple.scale(&-modulus, &Int::ONE);
        self.add(&multiple);
    }

    fn xor(&self, other: &Affine, bits: usize, locals: &mut Locals) -> Result<Affine> {
        let [a, b] = [self, other].map(|operand| operand.floor_divided(&Int::ONE, locals).numerator);
        exclusive_or(locals, &[], [&a, &b], bits).map(Affine::whole)
    }
}

impl FloorTable for Locals {
    fn floor_in(&self, column: usize) -> Option<&Floor> {
        self.floor(column)
    }

    fn quotient(&mut self, numerator: Row, denominator: Int) -> Row {
        Affine::whole(numerator).floor_divided(&denominator, self).numerator
    }
}

/// What `a < b` means between fractions.
#[derive(Clone, Copy)]
pub enum Strictness {
    /// `a <= b - 1`, as in iscc.
    WholeUnit,
    Exact,
}

#[derive(Clone, Debug)]
pub enum Quantity {
    Affine(Affine),
    Extreme {
        is_max: bool,
        items: Vec<Affine>,
    },
    /// Disjoint cases. Outside them the quantity is undefined, and no comparison with it holds.
    Cases(Vec<(Condition, Affine)>),
}

impl Quantity {
    pub const UNDEFINED: Quantity = Quantity::Cases(Vec::new());

    pub fn constant(value: Int) -> Quantity {
        Quantity::Affine(Affine::whole(Row::constant(value)))
    }

    pub fn fraction(value: Ratio) -> Quantity {
        Quantity::Affine(Affine {
            numerator: Row::constant(value.numerator().clone()),
            denominator: value.denominator().clone(),
        })
    }

    pub fn variable(column: usize) -> Quantity {
        Quantity::Affine(Affine::whole(Row::var(column)))
    }

    /// The numerator and denominator of a constant.
    pub fn as_constant(&self) -> Option<(Int, Int)> {
        match self {
            Quantity::Affine(Affine { numerator, denominator }) if numerator.is_constant() => {
                Some((numerator.offset(), denominator.clone()))
            }
            _ => None,
        }
    }

    fn for_each(&mut self, mut change: impl FnMut(&mut Affine)) {
        match self {
            Quantity::Affine(affine) => change(affine),
            Quantity::Extreme { items, .. } => items.iter_mut().for_each(change),
            Quantity::Cases(cases) => cases.iter_mut().for_each(|(_, affine)| change(affine)),
        }
    }

    /// Multiplies by a fraction with a positive denominator.
    pub fn scale(&mut self, numerator: &Int, denominator: &Int) {
        self.for_each(|affine| affine.scale(numerator, denominator));
        if let Quantity::Extreme { is_max, .. } = self {
            *is_max ^= numerator.is_negative();
        }
    }

    pub fn negate(&mut self) {
        self.for_each(|affine| affine.numerator.negate());
        if let Quantity::Extreme { is_max, .. } = self {
            *is_max = !*is_max;
        }
    }

    pub fn round_down(&mut self, locals: &mut Locals) {
        self.for_each(|affine| affine.round_down(locals));
    }

    /// The remainder by a positive integer.
    pub fn modulo(self, modulus: &Int, locals: &mut Locals) -> Result<Quantity> {
        let mut remainder =
            if matches!(self, Quantity::Extreme { .. }) { Quantity::Cases(self.into_cases()?) } else { self };
        remainder.for_each(|affine| affine.reduce(modulus, locals));
        Ok(remainder)
    }

    /// The exclusive or of the lowest `bits` bits of two integers.
    pub fn xor(self, other: Quantity, bits: usize, locals: &mut Locals) -> Result<Quantity> {
        if let (Quantity::Affine(a), Quantity::Affine(b)) = (&self, &other) {
            return a.xor(b, bits, locals).map(Quantity::Affine);
        }
        let (mut cases, others) = (Vec::new(), other.into_cases()?);
        for (p, a) in self.into_cases()? {
            for (q, b) in &others {
                cases.push((p.clone().and(q.clone()), a.xor(b, bits, locals)?));
            }
        }
        Ok(Quantity::Cases(cases))
    }

    pub fn add(&mut self, other: &Quantity) -> Result<()> {
        if let Quantity::Affine(addend) = other {
            self.for_each(|affine| affine.add(addend));
            return Ok(());
        }
        *self = match (std::mem::replace(self, Quantity::UNDEFINED), other.clone()) {
            (Quantity::Affine(addend), mut sum) => {
                sum.for_each(|affine| affine.add(&addend));
                sum
            }
            (Quantity::Extreme { is_max, items }, Quantity::Extreme { is_max: kind, items: others })
                if is_max == kind =>
            {
                Quantity::Extreme { is_max, items: pairs(&items, &others, Affine::plus)? }
            }
            (left, right) => Quantity::Cases(pairs(&left.into_cases()?, &right.into_cases()?, |(p, a), (q, b)| {
                (p.clone().and(q.clone()), a.plus(b))
            })?),
        };
        Ok(())
    }

    pub fn minus(&self, other: &Quantity) -> Result<Quantity> {
        let mut difference = other.clone();
        difference.negate();
        difference.add(self)?;
        Ok(difference)
    }

    /// The greater or the lesser of two quantities.
    pub fn extreme(self, other: Quantity, is_max: bool) -> Result<Quantity> {
        if let (Some((a, p)), Some((b, q))) = (self.as_constant(), other.as_constant()) {
            return Ok(if (a * q > b * p) == is_max { self } else { other });
        }
        let list = |quantity| match quantity {
            Quantity::Affine(affine) => Ok(vec![affine]),
            Quantity::Extreme { is_max: kind, items } if kind == is_max => Ok(items),
            _ => Err(Box::new(quantity)),
        };
        let cases = |list: Result<_, Box<Quantity>>| {
            list.map_or_else(|quantity| *quantity, |items| Quantity::Extreme { is_max, items }).into_cases()
        };
        Ok(match (list(self), list(other)) {
            (Ok(mut items), Ok(more)) => {
                items.extend(more);
                Quantity::Extreme { is_max, items }
            }
            (left, right) => {
                let choices = pairs(&cases(left)?, &cases(right)?, |(p, a), (q, b)| {
                    let both = p.clone().and(q.clone());
                    Quantity::Extreme { is_max, items: vec![a.clone(), b.clone()] }.only_where(&both)
                })?;
                Quantity::Cases(choices.into_iter().collect::<Result<Vec<_>>>()?.concat())
            }
        })
    }

    pub fn into_cases(self) -> Result<Vec<(Condition, Affine)>> {
        match self {
            Quantity::Affine(affine) => Ok(vec![(Condition::TRUE, affine)]),
            Quantity::Cases(cases) => Ok(cases),
            Quantity::Extreme { is_max, items } => {
                // The first of equal items wins.
                let beats = |i: usize, j: usize| {
                    let lead = items[i].plus(&items[j].negated()).numerator;
                    let lead = if is_max { lead } else { -lead };
                    budget::check().map(|()| Condition::NonNegative(if j < i { (-lead).complement() } else { lead }))
                };
                let wins = |i| (0..items.len()).filter(|&j| j != i).map(|j| beats(i, j)).collect::<Result<_>>();
                items.iter().enumerate().map(|(i, item)| Ok((Condition::All(wins(i)?), item.clone()))).collect()
            }
        }
    }

    /// Where it is defined.
    pub fn domain(&self) -> Condition {
        match self {
            Quantity::Cases(cases) => Condition::Any(cases.iter().map(|(case, _)| case.clone()).collect()),
            _ => Condition::TRUE,
        }
    }

    /// The cases, cut down to where `condition` holds.
    pub fn only_where(self, condition: &Condition) -> Result<Vec<(Condition, Affine)>> {
        let restricted =
            |(case, affine): (Condition, _)| budget::check().map(|()| (case.and(condition.clone()), affine));
        self.into_cases()?.into_iter().map(restricted).collect()
    }

    pub fn where_non_negative(self) -> Result<Condition> {
        match self {
            Quantity::Extreme { is_max, items } => {
                let each = items.into_iter().map(|item| Condition::NonNegative(item.numerator)).collect();
                Ok(if is_max { Condition::Any(each) } else { Condition::All(each) })
            }
            _ => self.test(Condition::NonNegative),
        }
    }

    pub fn where_positive(mut self, strictness: Strictness) -> Result<Condition> {
        self.for_each(|affine| match strictness {
            Strictness::WholeUnit => affine.numerator.add_offset(&-&affine.denominator),
            Strictness::Exact => affine.numerator.add_offset(&-Int::ONE),
        });
        self.where_non_negative()
    }

    pub fn where_zero(self) -> Result<Condition> {
        self.test(Condition::Zero)
    }

    fn test(self, test: fn(Row) -> Condition) -> Result<Condition> {
        Ok(match self {
            Quantity::Affine(affine) => test(affine.numerator),
            _ => Condition::Any(
                self.into_cases()?.into_iter().map(|(case, affine)| case.and(test(affine.numerator))).collect(),
            ),
        })
    }
}

fn pairs<T, U>(left: &[T], right: &[T], combine: impl Fn(&T, &T) -> U) -> Result<Vec<U>> {
    let mut all = Vec::new();
    for a in left {
        for b in right {
            budget::check()?;
            all.push(combine(a, b));
        }
    }
    Ok(all)
}
