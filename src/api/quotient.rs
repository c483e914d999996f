//! Quotients of counts.

use std::cmp::Ordering;
use std::str::FromStr;

use zpoly_sets::count::{self, Piecewise};

use super::{Error, Integer, Polynomial, Set, Value, computed};
use crate::operations::exact;

/// One count over another, in lowest terms. It has no value where the divisor is 0, even if that factor cancels.
///
/// ```
/// use zpoly::Set;
///
/// let work = "[n] -> { [1:n, 1:n, 1:n] }".parse::<Set>()?.card()?;
/// let data = "[n] -> { A[1:n, 1:n]; x[1:n] }".parse::<Set>()?.card()?;
/// let intensity = work.over(&data)?;
/// assert_eq!(intensity.evaluate_in_order([1000])?.to_decimal(1)?, "999.0");
/// assert_eq!(intensity.degree()?, Some(1));
/// assert_eq!(intensity.leading()?.to_polynomial()?.unwrap().to_string(), "[n] -> { n : n > 0 }");
/// # Ok::<(), zpoly::Error>(())
/// ```
#[derive(Clone)]
pub struct Quotient(pub(super) Piecewise<count::Quotient>);

impl Polynomial {
    /// This count over another.
    pub fn over(&self, divisor: &Polynomial) -> Result<Quotient, Error> {
        computed(|| self.0.over(&divisor.0)).map(Quotient)
    }

    /// The same values as a quotient.
    pub fn to_quotient(&self) -> Result<Quotient, Error> {
        computed(|| self.0.as_quotient()).map(Quotient)
    }
}

impl Quotient {
    /// The same values as a polynomial, if the divisor has cancelled. That is partial where the divisor is 0.
    pub fn to_polynomial(&self) -> Result<Option<Polynomial>, Error> {
        computed(|| self.0.as_polynomial()).map(|polynomial| polynomial.map(Polynomial))
    }

    /// The count above the line.
    pub fn numerator(&self) -> Result<Polynomial, Error> {
        computed(|| self.0.numerator()).map(Polynomial)
    }

    /// The count below the line. It is 0 where the quotient has no value.
    pub fn denominator(&self) -> Result<Polynomial, Error> {
        computed(|| self.0.denominator()).map(Polynomial)
    }

    /// The sum.
    pub fn plus(&self, other: &Quotient) -> Result<Quotient, Error> {
        computed(|| self.0.plus(&other.0)).map(Quotient)
    }

    /// The difference.
    pub fn minus(&self, other: &Quotient) -> Result<Quotient, Error> {
        computed(|| self.0.minus(&other.0)).map(Quotient)
    }

    /// The product.
    pub fn times(&self, other: &Quotient) -> Result<Quotient, Error> {
        computed(|| self.0.times(&other.0)).map(Quotient)
    }

    /// This quotient over another.
    pub fn over(&self, divisor: &Quotient) -> Result<Quotient, Error> {
        computed(|| self.0.over(&divisor.0)).map(Quotient)
    }

    /// The power. The exponent may be negative.
    pub fn power(&self, exponent: impl Into<Integer>) -> Result<Quotient, Error> {
        computed(|| self.0.power(&exponent.into().0)).map(Quotient)
    }

    /// Whether both have the same values, and lack one at the same points.
    pub fn is_equal(&self, other: &Quotient) -> Result<bool, Error> {
        computed(|| self.0.is_equal(&other.0))
    }

    /// The points at which its order with `other`, which is a quotient, a count or a number, passes the `test`,
    /// such as `Ordering::is_ge`.
    pub fn where_compared(&self, other: impl Into<Value>, test: fn(Ordering) -> bool) -> Result<Set, Error> {
        let other = Quotient::try_from(other.into())?;
        computed(|| exact(self.0.minus(&other.0)?.where_sign(test)?)).map(Set)
    }
}

impl FromStr for Quotient {
    type Err = Error;

    fn from_str(text: &str) -> Result<Quotient, Error> {
        text.parse::<Value>()?.try_into()
    }
}
