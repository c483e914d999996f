//! Splits flattened subscripts: `C[i * n + j]` becomes the cell `C[i, j]`.
//!
//! The strides that multiply the counters have to form a chain, such as `n * m`, `m`, 1. The quotients of
//! that chain are the sizes of the inner dimensions. The split is right if every inner subscript stays
//! within its size, since then different cells have different offsets.
//!
//! T. Grosser, J. Ramanujam, L.-N. Pouchet, P. Sadayappan, S. Pop, "Optimistic delinearization of parametrically
//! sized arrays", ICS 2015.

use zpoly_sets::error::Result;
use zpoly_sets::num::{Int, Row};
use zpoly_sets::set::Conjunct;
use zpoly_sets::sorting::Sorting;

use super::draft::{Draft, DraftAccess};
use super::members::Object;
use crate::from_c::affine::{Condition, Product, Term, Value, Violation, as_stride};
use crate::from_c::options::Corners;
use crate::from_c::types::IntegerType;

/// How many rows an inner subscript may be off, as in `A[i * n + j - n]`.
const CARRIES: [i64; 5] = [0, 1, -1, 2, -2];

impl Draft<'_> {
    /// Splits the subscripts of the accesses to a one-dimensional array if it can, and gives the inner sizes.
    pub fn split_rows(&mut self, array: &Object) -> Result<Option<Vec<Row>>> {
        let is_affine = |access: &&DraftAccess| access.object == *array && matches!(access.subscripts[..], [Some(_)]);
        let accesses: Vec<DraftAccess> =
            self.statements.iter().flat_map(|it| &it.accesses).filter(is_affine).cloned().collect();
        let values = || accesses.iter().flat_map(|access| access.subscripts.iter().flatten());
        let Some(sizes) = inner_sizes(values().flat_map(|value| &value.products), self.parameters.len()) else {
            return Ok(None);
        };
        let known_exclusions = self.solver.exclusions.len();
        let mut split = Vec::new();
        for (access, value) in accesses.iter().zip(values()) {
            self.solver.token = access.tokens.start;
            let subscripts = by_dimension(value, &sizes, self.parameters.len());
            match subscripts.map(|it| self.within_rows(it, &sizes, access)).transpose()?.flatten() {
                Some(subscripts) => {
                    if value.may_wrap {
                        self.exclude_wrapping(&subscripts[0], &sizes, access)?;
                    }
                    split.push(subscripts);
                }
                None => {
                    self.solver.exclusions.truncate(known_exclusions);
                    return Ok(None);
                }
            }
        }
        let accesses =
            self.statements.iter_mut().flat_map(|it| &mut it.accesses).filter(|access| is_affine(&&**access));
        for (access, subscripts) in accesses.zip(split) {
            access.subscripts = subscripts.into_iter().map(|term| Some(Value::new(term, IntegerType::LONG))).collect();
        }
        Ok(Some(sizes))
    }

    /// Assumes that the first subscript and the sizes are so small that the offset fits into 31 bits.
    fn exclude_wrapping(&mut self, first: &Term, sizes: &[Row], access: &DraftAccess) -> Result<()> {
        let limit = Term::from(Int::from(2).pow(31 / (sizes.len() + 1)));
        let mut fits = Condition::at_least_zero(first.clone());
        for factor in sizes.iter().cloned().map(Term::from).chain([first.plus(&Int::ONE.into())]) {
            fits = fits.and(Condition::at_least_zero(limit.minus(&factor)));
        }
        let (_, outside) = self.solver.split(&fits, &access.iterations)?;
        self.solver.exclude(outside, true, "an offset may wrap around");
        Ok(())
    }

    /// The same offset with each inner subscript within its size; `None` if that cannot be had.
    fn within_rows(
        &mut self,
        mut subscripts: Vec<Term>,
        sizes: &[Row],
        access: &DraftAccess,
    ) -> Result<Option<Vec<Term>>> {
        for (outer, size) in sizes.iter().enumerate().rev() {
            let size = Term::from(size.clone());
            let Some(carry) = self.carry(&subscripts[outer + 1], &size, access)? else { return Ok(None) };
            subscripts[outer + 1] = subscripts[outer + 1].plus(&size.times(&carry));
            subscripts[outer] = subscripts[outer].minus(&carry.into());
        }
        Ok(Some(subscripts))
    }

    /// How many times `size` has to be added to `subscript` to bring it within that size. If it takes a
    /// condition on the parameters, as `j < m` does for the size `n`, that condition may be assumed.
    fn carry(&mut self, subscript: &Term, size: &Term, access: &DraftAccess) -> Result<Option<Int>> {
        let mut attempts: Vec<(Int, Vec<Conjunct>)> = Vec::new();
        for carry in CARRIES.map(Int::from) {
            let moved = subscript.plus(&size.times(&carry));
            let room = size.minus(&moved).minus(&Int::ONE.into());
            let is_within = Condition::at_least_zero(moved).and(Condition::at_least_zero(room));
            let (_, outside) = self.solver.split(&is_within, &access.iterations)?;
            if self.solver.violation(&outside)? == Violation::Never {
                return Ok(Some(carry));
            }
            attempts.push((carry, outside));
        }
        for (carry, outside) in attempts.into_iter().filter(|_| self.unit.corners == Corners::Exclude) {
            if self.solver.leaves_typical(&outside)? {
                let cause = format!("the rows of `{}` overlap", self.declared(access.object.variable).name);
                self.solver.exclude(outside, false, &cause);
                return Ok(Some(carry));
            }
        }
        Ok(None)
    }
}

/// `factors` less those of `divisor`; `None` if it lacks one.
fn quotient(factors: &[Row], divisor: &[Row]) -> Option<Vec<Row>> {
    let mut rest = factors.to_vec();
    for factor in divisor {
        rest.remove(rest.iter().position(|other| other == factor)?);
    }
    Some(rest)
}

/// The sizes of the dimensions after the first, if the strides of the counters form a chain.
fn inner_sizes<'a>(products: impl Iterator<Item = &'a Product>, params: usize) -> Option<Vec<Row>> {
    let has_counter =
        |product: &&Product| product.index.as_constant().is_none() && as_stride(&product.index, params).is_none();
    let mut strides: Vec<&[Row]> = products.filter(has_counter).map(|product| &product.strides[..]).collect();
    strides.order_by_key(|factors| factors.len());
    let mut sizes = Vec::new();
    for factors in strides {
        sizes = [quotient(factors, &sizes)?, sizes].concat();
    }
    (!sizes.is_empty()).then_some(sizes)
}

/// The subscripts whose offset is `value`. The stride of a dimension is the product of the sizes after it.
fn by_dimension(value: &Value, sizes: &[Row], params: usize) -> Option<Vec<Term>> {
    let mut subscripts = vec![Term::from(Int::ZERO); sizes.len()];
    for Product { index, strides } in &value.products {
        // In `n * m` either parameter can be the subscript.
        let (index, factors) = match as_stride(index, params) {
            Some((number, factor)) => (number.into(), [strides.clone(), vec![factor]].concat()),
            None => (index.clone(), strides.clone()),
        };
        let (dimension, subscript) =
            (0..sizes.len()).find_map(|dimension| match &quotient(&factors, &sizes[dimension..])?[..] {
                [] => Some((dimension, index.clone())),
                [factor] => Some((dimension, Term::from(factor.scaled(&index.as_constant()?)))),
                _ => None,
            })?;
        subscripts[dimension] = subscripts[dimension].plus(&subscript);
    }
    subscripts.push(value.term.clone());
    Some(subscripts)
}
