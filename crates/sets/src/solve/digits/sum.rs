//! A formula as a programmer writes a layout: strides times digits, and exclusive ors of fields of bits.

use super::formula::{Evaluator, FloorTable};
use super::numerals::Digit;
use super::{exponent_of_two, power_of_two};
use crate::num::{Int, Row};
use crate::solve::Conjunct;
use crate::sorting::Sorting;

/// An exclusive or of more fields than this reads better bit by bit.
const MOST_FIELDS: usize = 4;

pub struct DigitSum {
    pub constant: Int,
    /// Each with its stride.
    pub summands: Vec<(Int, Summand)>,
}

pub enum Summand {
    Digit(Digit),
    ExclusiveOr(ExclusiveOr),
}

/// A number of `width` bits.
pub struct ExclusiveOr {
    pub width: usize,
    /// Digits whose sizes are powers of two, each with the places that it is shifted to the left.
    pub fields: Vec<(usize, Digit)>,
    /// One more operand.
    pub constant: Int,
}

impl DigitSum {
    /// The value of `row` on `domain`, if it is such a sum. Its digits are as long as they can be, and each exclusive or
    /// has one bit.
    pub fn of(row: &Row, table: &dyn FloorTable, domain: &[Conjunct]) -> Option<DigitSum> {
        let mut evaluator = Evaluator::new(table, domain);
        let form = evaluator.form(row)?;
        let (mut digits, mut parities) = (Vec::new(), Vec::new());
        for (mask, stride) in form.terms {
            let mut fields = Vec::from_iter(mask.digits().map(|digit| (0, evaluator.numerals.digit(digit).clone())));
            if fields.len() == 1 {
                digits.push((stride, fields.remove(0).1));
            } else {
                fields.order_by(|(_, a), (_, b)| by_position(a, b));
                parities.push((stride, Summand::ExclusiveOr(ExclusiveOr { width: 1, fields, constant: Int::ZERO })));
            }
        }
        digits.order_by(|(_, a), (_, b)| by_position(a, b));
        digits.dedup_by(|(next_stride, next), (stride, digit)| {
            let goes_on = digit.is_followed_by(next) && &*stride * &next.place == &*next_stride * &digit.place;
            if goes_on {
                digit.extend(next);
            }
            goes_on
        });
        let digits = digits.into_iter().map(|(stride, digit)| (stride, Summand::Digit(digit)));
        Some(DigitSum { constant: form.constant, summands: digits.chain(parities).collect() })
    }

    pub fn has_exclusive_or(&self) -> bool {
        self.summands.iter().any(|(_, summand)| matches!(summand, Summand::ExclusiveOr(_)))
    }

    /// Bounds on its value, if each digit has a size.
    pub fn range(&self) -> Option<(Int, Int)> {
        let (mut least, mut most) = (self.constant.clone(), self.constant.clone());
        for (stride, summand) in &self.summands {
            let size = match summand {
                Summand::Digit(digit) => digit.size.clone()?,
                Summand::ExclusiveOr(bits) => power_of_two(bits.width),
            };
            *(if stride.is_negative() { &mut least } else { &mut most }) += stride * (size - 1);
        }
        Some((least, most))
    }

    /// The digits that stand in no exclusive or, each with its stride.
    pub fn digits(&self) -> Vec<(&Int, &Digit)> {
        let plain = self.summands.iter().filter_map(|(stride, summand)| match summand {
            Summand::Digit(digit) => Some((stride, digit)),
            Summand::ExclusiveOr(_) => None,
        });
        plain.collect()
    }

    /// Whether the steps of one digit can reach the stride of another digit of the same variable.
    pub fn has_overlap(&self) -> bool {
        let mut digits = self.digits();
        digits.order_by_key(|(stride, digit)| (digit.column, stride.abs()));
        digits.array_windows().any(|[(stride, low), (next, high)]| {
            low.column == high.column && low.size.as_ref().is_none_or(|size| stride.abs() * (size - 1) >= next.abs())
        })
    }

    /// The same value, in which neighbouring bits make one exclusive or: `xor(column, 8 * row, 6)`.
    pub fn with_wide_exclusive_ors(mut self) -> DigitSum {
        self.summands.order_by_key(|(stride, _)| stride.abs());
        let mut joined: Vec<(Int, Summand)> = Vec::new();
        for (stride, summand) in self.summands {
            let mut lower = joined.iter_mut();
            let partner = lower.find_map(|own| Some((stacked(own, &stride, &summand, &self.constant)?, own)));
            match partner {
                Some(((both, constant), own)) => {
                    (*own, self.constant) = ((own.0.abs(), Summand::ExclusiveOr(both)), constant);
                }
                None => joined.push((stride, summand)),
            }
        }
        DigitSum { constant: self.constant, summands: joined }
    }
}

fn by_position(a: &Digit, b: &Digit) -> std::cmp::Ordering {
    (a.column, &a.place).cmp(&(b.column, &b.place))
}

/// One exclusive or for two summands, if the higher goes on with a field of the lower; and what becomes of `constant`.
fn stacked(low: &(Int, Summand), stride: &Int, high: &Summand, constant: &Int) -> Option<(ExclusiveOr, Int)> {
    let ((mut both, low_excess), (high, high_excess)) = (as_bits(&low.0, &low.1)?, as_bits(stride, high)?);
    let (boundary, mut goes_on) = (both.width, false);
    if low.0.abs() * power_of_two(boundary) != stride.abs() {
        return None;
    }
    for (_, next) in high.fields {
        let reaches = |shift: usize, field: &Digit| field.size == Some(power_of_two(boundary - shift));
        match both
            .fields
            .iter_mut()
            .find(|(shift, field)| *shift < boundary && reaches(*shift, field) && field.is_followed_by(&next))
        {
            Some((_, field)) => {
                field.extend(&next);
                goes_on = true;
            }
            None => both.fields.push((boundary, next)),
        }
    }
    both.constant += high.constant * power_of_two(boundary);
    both.width += high.width;
    (goes_on && both.fields.len() <= MOST_FIELDS).then(|| (both, constant - low_excess - high_excess))
}

/// `stride * summand` as `|stride| * bits - excess`. A negative stride inverts the bits.
fn as_bits(stride: &Int, summand: &Summand) -> Option<(ExclusiveOr, Int)> {
    let (width, fields, constant) = match summand {
        Summand::Digit(digit) => (exponent_of_two(digit.size.as_ref()?)?, vec![(0, digit.clone())], Int::ZERO),
        Summand::ExclusiveOr(bits) => (bits.width, bits.fields.clone(), bits.constant.clone()),
    };
    if stride.is_positive() {
        return Some((ExclusiveOr { width, fields, constant }, Int::ZERO));
    }
    let ones = power_of_two(width) - 1;
    Some((ExclusiveOr { width, fields, constant: &ones - constant }, stride.abs() * ones))
}
