//! Powers of integers, which a few characters could otherwise make as large as all memory.

use zpoly_sets::num::Int;

use super::source::{Problem, Span};

/// The most bits that a power of constants may have.
pub const MAX_POWER_BITS: usize = 1 << 22;

/// `base^exponent`, or a refusal if that is no integer or too large.
pub fn power(base: &Int, exponent: &Int, span: Span) -> Result<Int, Problem> {
    if exponent.is_negative() {
        return Err(Problem::new(span, "an exponent cannot be negative"));
    }
    if base.bits() <= 1 && !exponent.is_zero() {
        let is_even = exponent.mod_floor(&Int::from(2)).is_zero();
        return Ok(if is_even { base * base } else { base.clone() });
    }
    let bits_per_factor = base.bits().max(2) - 1;
    match exponent.to_usize() {
        Some(exponent) if bits_per_factor.saturating_mul(exponent) <= MAX_POWER_BITS => Ok(base.pow(exponent)),
        _ => Err(Problem::new(span, format!("this power is too large: the limit is 2^{MAX_POWER_BITS}"))),
    }
}
