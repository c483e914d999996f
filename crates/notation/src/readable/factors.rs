//! Turns and orders the factors of a polynomial as a person would write them: `n * (n - i) * (2n + 1)`.

use zpoly_sets::count::{Factors, Polynomial};
use zpoly_sets::num::{Ratio, Row};
use zpoly_sets::sorting::Sorting;

use crate::print::atoms::Atoms;

/// `number * powers * rest`.
pub struct Product {
    pub number: Ratio,
    /// Of factors of degree 1, in the columns of the atoms.
    pub powers: Vec<(Row, usize)>,
    /// Its coefficients are whole and coprime.
    pub rest: Polynomial,
}

/// `None` without a factor of degree 1.
pub fn arranged(Factors { linear, rest }: Factors, atoms: &mut Atoms) -> Option<Product> {
    linear.first()?;
    let (mut number, rest) = (Ratio::ONE / rest.normalizer(), rest.scaled(&rest.normalizer()));
    let mut powers: Vec<(Row, usize)> = Vec::new();
    for (factor, exponent) in linear {
        // The factor is turned so that its first term is positive, as in `n - i`.
        let is_turned = factor.terms().next()?.1.is_negative();
        if is_turned && exponent % 2 == 1 {
            number = -number;
        }
        powers.push((if is_turned { -factor } else { factor }, exponent));
    }
    let has_both_signs = |row: &Row| row.offset().is_negative() || row.terms().any(|(_, it)| it.is_negative());
    if number.signum() < 0
        && let Some((factor, _)) = powers.iter_mut().rfind(|(it, power)| power % 2 == 1 && has_both_signs(it))
    {
        factor.negate();
        number = -number;
    }
    powers.iter_mut().for_each(|(factor, _)| *factor = atoms.shortened(factor));
    powers.order_by_key(|(row, _)| {
        let summands = row.columns().count() + usize::from(!row.offset().is_zero());
        (summands.min(2), row.last(), row.magnitude(), row.offset().abs(), row.offset())
    });
    Some(Product { number, powers, rest })
}
