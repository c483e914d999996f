//! Polynomials without floors that lie near, above or below a quasi-polynomial.
//!
//! Each `floor(e/d)` is `(e - r)/d` for a remainder `r` in `0..d`. Setting the remainders to 0
//! gives a polynomial nearby. For a bound, each term that has remainders takes their least or their
//! greatest values, whichever its sign asks for, and the domain is cut into orthants where that sign varies.

use super::overlay::Term;
use super::piecewise::{Batch, Part, Piecewise, cells};
use super::polynomial::Monomial;
use super::{Polynomial, Quasi};
use crate::budget;
use crate::error::Result;
use crate::num::{Int, Row};
use crate::set::{Conjunct, Extreme};

impl Piecewise<Quasi> {
    /// A function without floors: never less for `Greatest`, never greater for `Least`, and otherwise close.
    pub fn approximation(&self, side: Option<Extreme>) -> Result<Self> {
        let batch = |part: &Part<Quasi>| {
            let mut terms = Vec::new();
            for piece in &part.pieces {
                let polynomial = in_remainders(&piece.value)?;
                for set in cells(&piece.domain)? {
                    for (set, negative) in orthants(set, &polynomial, side.is_some())? {
                        terms.push(Term {
                            set,
                            value: with_extreme_remainders(&piece.value, &polynomial, &negative, side),
                        });
                    }
                }
            }
            Ok(Batch { space: part.space.clone(), terms, may_overlap: false })
        };
        self.rebuilt(self.params().clone(), self.parts().iter().map(batch).collect::<Result<_>>()?)
    }
}

/// The polynomial in which the column of each floor stands for its remainder.
fn in_remainders(function: &Quasi) -> Result<Polynomial> {
    let mut columns = (function.dims()..function.polynomial().width()).rev();
    columns
        .try_fold(function.polynomial().clone(), |sum, column| sum.substituted(column, &function.in_remainder(column)))
}

/// The parts of `set` on which each term with a remainder has one sign. Each comes with the dimensions
/// that are negative there.
fn orthants(set: Conjunct, polynomial: &Polynomial, is_needed: bool) -> Result<Vec<(Conjunct, Vec<usize>)>> {
    let dims = set.dims();
    let is_odd_in = |dim: usize, monomial: &Monomial| {
        monomial.first().is_some_and(|&last| last as usize >= dims)
            && monomial.iter().filter(|&&column| column as usize == dim).count() % 2 == 1
    };
    let mut parts = vec![(set, Vec::new())];
    for dim in
        (0..dims).filter(|&dim| is_needed && polynomial.terms().iter().any(|(monomial, _)| is_odd_in(dim, monomial)))
    {
        for (set, negative) in std::mem::take(&mut parts) {
            budget::check()?;
            for (side, negative) in
                [(Row::var(dim).complement(), [&negative[..], &[dim]].concat()), (Row::var(dim), negative)]
            {
                let mut half = set.clone();
                half.add_inequality(side);
                parts.extend(half.if_nonempty()?.map(|half| (half, negative)));
            }
        }
    }
    Ok(parts)
}

fn with_extreme_remainders(
    function: &Quasi,
    polynomial: &Polynomial,
    negative: &[usize],
    side: Option<Extreme>,
) -> Quasi {
    let dims = function.dims();
    let term = |(monomial, coefficient): &(Monomial, Int)| {
        let (remainders, variables) = monomial.split_at(monomial.partition_point(|&column| column as usize >= dims));
        let flips = variables.iter().filter(|&&dim| negative.contains(&(dim as usize))).count();
        let raises = (coefficient.signum() > 0) == (flips % 2 == 0);
        let greatest: Int =
            remainders.iter().map(|&column| &function.floors()[column as usize - dims].denominator - 1).product();
        let is_kept = remainders.is_empty() || side == Some(if raises { Extreme::Greatest } else { Extreme::Least });
        is_kept.then(|| (Monomial::from_slice(variables), coefficient * greatest))
    };
    let terms = polynomial.terms().iter().filter_map(term).collect();
    function.with_polynomial(Polynomial::from_terms(terms, polynomial.denominator().clone()))
}
