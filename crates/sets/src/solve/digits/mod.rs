//! Floors as the digits and bits of numbers, which is what the layout of a tensor is made of.
//!
//! Simplification respells floors beyond recognition: `floor((floor(i/8) + 64i)/256)` becomes `floor(513i/2048)`.
//! So nothing here matches a pattern. Each floor is evaluated as a sum of digits, in which its spelling is gone.
//!
//! | Job | Files |
//! |---|---|
//! | Floors along a chain of divisors, as a box for the solvers | `definitions` |
//! | Sums of digits and of exclusive ors, and their floors | `form`, `numerals` |
//! | A formula in digits, for the printers and for `xor` | `formula`, `sum` |
//! | Sets that are linear over GF(2) | `coset`, `bit_set` |
//! | From a conjunct to such a set, and back | `recognition`, `spelling` |
//! | The operations that take this route | [`linear`] |

mod bit_set;
mod coset;
mod definitions;
mod form;
mod formula;
pub mod linear;
mod numerals;
mod recognition;
mod spelling;
mod sum;

pub(super) use definitions::changes_to_digits;
pub use formula::{FloorTable, digit_row, exclusive_or, respelled_in_digits};
pub use numerals::Digit;
pub use sum::{DigitSum, ExclusiveOr, Summand};

use crate::num::Int;

pub fn power_of_two(exponent: usize) -> Int {
    Int::from(2).pow(exponent)
}

/// The `k` of `2^k`, if `number` is such a power.
pub fn exponent_of_two(number: &Int) -> Option<usize> {
    number.bits().checked_sub(1).filter(|&exponent| number.is_positive() && (number - 1).bits() == exponent)
}
