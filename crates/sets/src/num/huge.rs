//! The operations that take seconds on integers of millions of bits, cut into steps between which
//! a statement can be stopped.
//!
//! D. H. Lehmer, "Euclid's algorithm for large numbers", American Mathematical Monthly 45(4), 1938.

use dashu_int::ops::{BitTest, DivRem, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};

use crate::budget;
use crate::error::Error;

/// On numbers of up to so many bits, any operation takes milliseconds.
const QUICK_BITS: usize = if cfg!(test) { 1 << 13 } else { 1 << 17 };
/// One multiplication or division cannot be cut. At this size it takes a good part of a second.
const MOST_BITS: usize = 1 << 24;
/// How many leading bits Lehmer's method looks at.
const LEADING_BITS: usize = 4096;

/// Abandons the computation if it needs a number of so many bits, and that is too many.
pub fn require_bits(bits: usize) {
    if bits > MOST_BITS {
        budget::abandon(Error::too_large(format!("a number on the way is too large: the limit is 2^{MOST_BITS}")));
    }
}

pub fn gcd(a: &IBig, b: &IBig) -> UBig {
    budget::checkpoint();
    if a.bit_len().min(b.bit_len()) <= QUICK_BITS {
        return a.gcd(b);
    }
    let (mut a, mut b) = (a.unsigned_abs(), b.unsigned_abs());
    while a.bit_len().min(b.bit_len()) > QUICK_BITS {
        budget::checkpoint();
        (a, b) = shortened(a, b);
    }
    a.gcd(b)
}

/// A smaller pair with the same gcd. The first steps of Euclid's algorithm depend only on the
/// leading bits, so they are found there and applied at one stroke. A step that was guessed wrong
/// does no harm, since any unimodular change keeps the gcd.
fn shortened(a: UBig, b: UBig) -> (UBig, UBig) {
    let (a, b) = larger_first(a, b);
    let shift = a.bit_len() - LEADING_BITS;
    // Each is a remainder, with its factors of `a` and `b`.
    let mut old = [IBig::from(&a >> shift), IBig::ONE, IBig::ZERO];
    let mut new = [IBig::from(&b >> shift), IBig::ZERO, IBig::ONE];
    while new[0].bit_len() > LEADING_BITS / 2 {
        let quotient = &old[0] / &new[0];
        let next = std::array::from_fn(|index| &old[index] - &quotient * &new[index]);
        old = std::mem::replace(&mut new, next);
    }
    let [first, second] = [old, new].map(|[_, x, y]| (x * &a + y * &b).unsigned_abs());
    let (a, b) = larger_first(first, second);
    // One exact step makes progress even if the leading bits gave none.
    if b.is_zero() { (a, b) } else { (a % &b, b) }
}

fn larger_first(a: UBig, b: UBig) -> (UBig, UBig) {
    if a < b { (b, a) } else { (a, b) }
}

/// Appends the decimal digits of `number`, with zeros in front if they are fewer than `width`.
pub fn write_digits(out: &mut String, number: &UBig, width: usize) {
    budget::checkpoint();
    if number.bit_len() <= QUICK_BITS {
        let digits = number.to_string();
        out.extend(std::iter::repeat_n('0', width.saturating_sub(digits.len())));
        return out.push_str(&digits);
    }
    // A bit is 0.301 digits.
    let half = number.bit_len() * 3 / 20;
    let (high, low) = number.div_rem(power_of_ten(half));
    write_digits(out, &high, width.saturating_sub(half));
    write_digits(out, &low, half);
}

/// The number that a text of decimal digits stands for.
pub fn read_digits(digits: &str) -> Option<UBig> {
    budget::checkpoint();
    let bits = digits.len() * 10 / 3;
    if bits <= QUICK_BITS {
        return digits.parse().ok();
    }
    require_bits(bits);
    let (high, low) = digits.split_at_checked(digits.len() / 2)?;
    Some(read_digits(high)? * power_of_ten(low.len()) + read_digits(low)?)
}

fn power_of_ten(exponent: usize) -> UBig {
    UBig::from(10_u8).pow(exponent)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random(rng: &mut fastrand::Rng, most_bytes: usize) -> UBig {
        let bytes: Vec<u8> = (0..rng.usize(1..most_bytes)).map(|_| rng.u8(..)).collect();
        UBig::from_le_bytes(&bytes) + 1_u8
    }

    #[test]
    fn the_gcd_in_steps_is_the_gcd() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20 {
            let [common, a, b] = [2000, 3000, 3000].map(|bytes| IBig::from(random(&mut rng, bytes)));
            let (a, b) = (a * &common, -b * &common);
            for (a, b) in [(&a, &b), (&a, &a), (&a, &common), (&(&a + 1), &a)] {
                assert_eq!(gcd(a, b), a.gcd(b));
            }
        }
    }

    #[test]
    fn digits_in_halves_are_the_digits() {
        let mut rng = fastrand::Rng::with_seed(2);
        let numbers = (0..10).map(|_| random(&mut rng, 6000)).chain([power_of_ten(9000) + 7_u8]);
        for number in numbers {
            let mut digits = String::new();
            write_digits(&mut digits, &number, 0);
            assert_eq!(digits, number.to_string());
            assert_eq!(read_digits(&digits), Some(number));
        }
    }
}
