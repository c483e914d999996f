//! The value of an integer expression of C, with its type.
//!
//! Unsigned arithmetic is modular. Sums and products do not care when the remainder is taken, so a
//! value is only *reduced* to its type's range where that shows: in a comparison, a division or a
//! conversion to a wider type.

use zpoly_sets::num::{Int, Row};

use super::term::{Condition, Term};
use crate::from_c::types::IntegerType;

/// More products than any flattened subscript has.
const MOST_PRODUCTS: usize = 64;

/// `term` plus the `products`.
#[derive(Clone)]
pub struct Value {
    pub term: Term,
    /// What is not affine in it, such as `i * n`. Only a subscript can make use of that.
    pub products: Vec<Product>,
    pub of_type: IntegerType,
    /// Whether it is the C value itself, and not only congruent to it.
    is_reduced: bool,
    /// Whether its products are taken not to wrap around in fewer than 64 bits, which remains to be checked.
    pub may_wrap: bool,
}

/// `index` times all `strides`, which are affine in the parameters and have coprime coefficients.
#[derive(Clone)]
pub struct Product {
    pub index: Term,
    pub strides: Vec<Row>,
}

impl Value {
    /// `term` has to lie in the range of the type.
    pub fn new(term: Term, of_type: IntegerType) -> Value {
        Value { term, products: Vec::new(), of_type, is_reduced: true, may_wrap: false }
    }

    /// 1 where `condition` holds, and else 0.
    pub fn of_condition(condition: Condition, of_type: IntegerType) -> Value {
        Value::new(Term::choice(condition, Int::ONE.into(), Int::ZERO.into()), of_type)
    }

    /// The result of arithmetic. If the type is signed, it cannot have overflowed.
    fn computed(term: Term, products: Vec<Product>, of_type: IntegerType) -> Value {
        Value { term, products, of_type, is_reduced: of_type.is_signed, may_wrap: false }
    }

    pub fn reduced(self) -> Value {
        let is_ready = self.is_reduced || !self.products.is_empty();
        let may_wrap = self.may_wrap || is_ready && !self.is_reduced && self.of_type.bits < 64;
        let term = if is_ready { self.term } else { self.term.wrapped(self.of_type) };
        Value { term, is_reduced: true, may_wrap, ..self }
    }

    /// The value as a subscript. Addresses wrap around as 64-bit values do, so those need no reduction.
    pub fn into_subscript(mut self) -> Value {
        if self.of_type.bits < 64 {
            return self.reduced();
        }
        let (linear, small) = (&self.term.linear, |number: &Int| IntegerType::LONG.wrapped(number));
        self.term.linear =
            Row::from_terms(linear.terms().map(|(at, factor)| (at, small(&factor)))) + &small(&linear.offset());
        self.term.atoms.iter_mut().for_each(|(factor, _)| *factor = small(factor));
        self.term.atoms.retain(|(factor, _)| !factor.is_zero());
        self
    }

    /// The C value; `None` if it is not quasi-affine.
    pub fn exact(self) -> Option<Term> {
        self.products.is_empty().then(|| self.reduced().term)
    }

    /// `None` if the result is neither quasi-affine nor a flattened subscript.
    pub fn converted(self, to: IntegerType) -> Option<Value> {
        let from = self.of_type;
        if to == from {
            return Some(self);
        } else if to == IntegerType::BOOL {
            return Some(Value::of_condition(Condition::zero(self.exact()?).negated(), to));
        } else if to.bits < 32 && !self.products.is_empty() {
            return None;
        }
        let source = if to.bits > from.bits { self.reduced() } else { self };
        let fits = to.includes(from) || source.term.as_constant().is_some_and(|value| to.wrapped(&value) == value);
        let result = Value { of_type: to, is_reduced: fits, ..source };
        Some(if to.is_signed || to.bits < 32 { result.reduced() } else { result })
    }

    /// Both have the same type.
    pub fn plus(self, other: Value) -> Option<Value> {
        let (products, may_wrap) = ([self.products, other.products].concat(), self.may_wrap || other.may_wrap);
        let sum = Value { may_wrap, ..Value::computed(self.term.plus(&other.term), products, self.of_type) };
        (sum.products.len() <= MOST_PRODUCTS).then_some(sum)
    }

    pub fn scaled(self, factor: &Int) -> Value {
        let scaled = |product: Product| Product { index: product.index.times(factor), ..product };
        let products = self.products.into_iter().map(scaled).collect();
        Value { may_wrap: self.may_wrap, ..Value::computed(self.term.times(factor), products, self.of_type) }
    }

    /// `<<`, by which gcc lets even a signed value wrap around.
    pub fn shifted(self, power: &Int) -> Value {
        let result = Value { is_reduced: false, ..self.scaled(power) };
        if result.of_type.is_signed { result.reduced() } else { result }
    }

    /// Both have the same type. The first `params` columns are the parameters. `None` if two counters meet.
    pub fn times(self, other: Value, params: usize) -> Option<Value> {
        let mut result = Value::computed(Int::ZERO.into(), Vec::new(), self.of_type);
        result.may_wrap = self.may_wrap || other.may_wrap;
        for a in self.summands() {
            for b in other.summands() {
                let mut strides = [&a.strides[..], &b.strides].concat();
                let index = match (a.index.as_constant(), b.index.as_constant()) {
                    (Some(factor), _) => b.index.times(&factor),
                    (_, Some(factor)) => a.index.times(&factor),
                    _ => {
                        let with = |index: &Term, stride: &Term| Some((index.clone(), as_stride(stride, params)?));
                        let (index, (factor, stride)) =
                            with(&a.index, &b.index).or_else(|| with(&b.index, &a.index))?;
                        strides.push(stride);
                        index.times(&factor)
                    }
                };
                if strides.is_empty() {
                    result.term = result.term.plus(&index);
                } else if index != Int::ZERO.into() {
                    result.products.push(Product { index, strides });
                }
            }
        }
        let is_small = result.products.iter().map(|product| product.strides.len()).sum::<usize>() <= MOST_PRODUCTS;
        is_small.then_some(result)
    }

    fn summands(&self) -> impl Iterator<Item = Product> {
        self.products.iter().cloned().chain([Product { index: self.term.clone(), strides: Vec::new() }])
    }
}

/// `term` as a number times a stride, if it is affine in the first `params` columns and not constant.
pub fn as_stride(term: &Term, params: usize) -> Option<(Int, Row)> {
    let row = term.as_linear()?;
    let last = row.last().filter(|&last| last < params)?;
    let factor = row.content().gcd(&row.offset()) * Int::from(i64::from(row.sign(last)));
    let mut stride = Row::from_terms(row.terms().map(|(column, coefficient)| (column, coefficient.div_floor(&factor))));
    stride.set_offset(row.offset().div_floor(&factor));
    Some((factor, stride))
}
