//! Splits the factors of degree 1 off a polynomial.
//!
//! With all variables but one fixed, such a factor shows as a rational root. The factor's zeros are a
//! hyperplane through that root, and the gradient there is its normal. That gives a candidate, and
//! an exact division decides.

use super::Polynomial;
use super::divisibility::ordinary_point;
use super::roots::integer_roots;
use crate::error::Result;
use crate::num::{Int, Ratio, Row};

/// A larger polynomial is left whole: its factors would be slow to find, and would not make it pleasant to read.
const HIGHEST_DEGREE: usize = 12;
const MOST_TERMS: usize = 200;
const MOST_BITS: usize = 64;

/// The product of `rest` and of the powers of the rows.
pub struct Factors {
    /// Each row is primitive, and its last coefficient is positive.
    pub linear: Vec<(Row, usize)>,
    pub rest: Polynomial,
}

pub fn factors(polynomial: &Polynomial) -> Result<Factors> {
    let mut found = Factors { linear: Vec::new(), rest: polynomial.clone() };
    let terms = polynomial.terms();
    if polynomial.degree() > HIGHEST_DEGREE
        || terms.len() > MOST_TERMS
        || terms.iter().any(|it| it.1.bits() > MOST_BITS)
    {
        return Ok(found);
    }
    for column in (0..polynomial.width()).filter(|&column| polynomial.uses(column)) {
        for factor in candidates(&found.rest, column)? {
            let mut power = 0;
            while let Some(quotient) = found.rest.exact_quotient(&(&factor).into())? {
                (found.rest, power) = (quotient, power + 1);
            }
            found.linear.extend((power > 0).then_some((factor, power)));
        }
    }
    Ok(found)
}

/// Rows that may divide `polynomial`, and that use `column`.
fn candidates(polynomial: &Polynomial, column: usize) -> Result<Vec<Row>> {
    // Different factors rarely have the same root there.
    let point = ordinary_point(polynomial.width());
    let along = |polynomial: &Polynomial| -> Vec<Ratio> {
        polynomial.coefficients(column).iter().map(|coefficient| coefficient.at(&point)).collect()
    };
    let mut candidates = Vec::new();
    for root in rational_roots(&along(polynomial))? {
        let at_root = |polynomial: &Polynomial| {
            along(polynomial).iter().rfold(Ratio::ZERO, |sum, coefficient| &(&sum * &root) + coefficient)
        };
        // A factor of some power is a simple factor of a derivative.
        let mut simple = polynomial.clone();
        while at_root(&simple.derivative(column)).is_zero() && simple.uses(column) {
            simple = simple.derivative(column);
        }
        let mut tangent = Polynomial::ZERO;
        for other in (0..polynomial.width()).filter(|&other| simple.uses(other)) {
            let value = if other == column { root.clone() } else { point.get(other).into() };
            let step = Polynomial::var(other) - &Polynomial::constant(value);
            tangent = tangent.plus_multiple(&at_root(&simple.derivative(other)), &step);
        }
        candidates.extend(tangent.as_affine().filter(|row| row.uses(column)).map(primitive));
    }
    Ok(candidates)
}

fn primitive(mut row: Row) -> Row {
    row.divide(&row.content().gcd(&row.offset()));
    if row.last().is_some_and(|last| row.sign(last) < 0) { -row } else { row }
}

/// The rational roots of the polynomial with these coefficients, from that of power 0 up.
fn rational_roots(coefficients: &[Ratio]) -> Result<Vec<Ratio>> {
    let Some(degree) = coefficients.iter().rposition(|coefficient| !coefficient.is_zero()) else {
        return Ok(Vec::new());
    };
    let multiple = coefficients.iter().fold(Int::ONE, |multiple, it| multiple.lcm(it.denominator()));
    let whole: Vec<Int> = coefficients.iter().map(|it| it.numerator() * multiple.div_floor(it.denominator())).collect();
    let content = whole.iter().fold(Int::ZERO, |content, it| content.gcd(it));
    let lead = whole[degree].div_floor(&content);
    // In `y = lead * x` the polynomial is monic, so its rational roots are integers.
    let scaled = (0..degree).map(|power| whole[power].div_floor(&content) * lead.pow(degree - 1 - power));
    let monic: Vec<Int> = scaled.chain([Int::ONE]).collect();
    Ok(integer_roots(&monic)?.into_iter().map(|y| Ratio::new(y, lead.clone())).collect())
}

#[cfg(test)]
mod tests {
    use crate::count::Polynomial;
    use crate::num::{Int, Row};

    #[test]
    fn every_factor_of_degree_one_is_found() {
        let mut random = fastrand::Rng::with_seed(33);
        for _ in 0..40 {
            let mut factor = || {
                let row = Row::from_coefficients([0; 3].map(|_| Int::from(random.i64(-3..=3))));
                Polynomial::from(&(row + random.i64(-20..20)))
            };
            let (twice, once) = (factor(), factor());
            let irreducible = Polynomial::var(0).times(&Polynomial::var(1)).unwrap() + Polynomial::var(2);
            let product = [&twice, &twice, &once].iter().fold(irreducible, |product, it| product.times(it).unwrap());
            let found = super::factors(&product).unwrap();
            assert_eq!(found.rest.degree(), 2, "{product:?}");
        }
    }
}
