//! A sum of multiples of digits, and of exclusive ors of binary digits.
//!
//! The exclusive ors of different sets of bits are linearly independent, as the Walsh functions are. So once the digits
//! are chosen, a function has at most one such form.

use crate::num::Int;

const WORDS: usize = 4;
/// How many digits a [`Mask`] can tell apart.
pub const MOST_DIGITS: usize = 64 * WORDS;

/// A set of digits, by their numbers. One digit stands for its value. Several are bits, and stand for their exclusive or.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mask([u64; WORDS]);

impl Mask {
    pub fn of(digit: usize) -> Mask {
        let mut mask = Mask::default();
        mask.0[digit / 64] = 1 << (digit % 64);
        mask
    }

    pub fn is_empty(self) -> bool {
        self == Mask::default()
    }

    /// The digits that are in just one of the two.
    pub fn toggled(self, other: Mask) -> Mask {
        Mask(std::array::from_fn(|word| self.0[word] ^ other.0[word]))
    }

    pub fn shared(self, other: Mask) -> Mask {
        Mask(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    pub fn last(self) -> Option<usize> {
        let word = self.0.iter().rposition(|&word| word != 0)?;
        Some(64 * word + self.0[word].ilog2() as usize)
    }

    /// Its digit, if it has just one.
    pub fn only(self) -> Option<usize> {
        self.last().filter(|&digit| self == Mask::of(digit))
    }

    /// From the last to the first.
    pub fn digits(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || self.last().inspect(|&digit| self = self.toggled(Mask::of(digit))))
    }
}

/// The exclusive or of some bits, or its negation.
#[derive(Clone, Copy, Default)]
pub struct Parity {
    pub bits: Mask,
    pub is_negated: bool,
}

#[derive(Clone, Default)]
pub struct Form {
    pub constant: Int,
    /// Sorted by mask. No mask is empty, and no factor is zero.
    pub terms: Vec<(Mask, Int)>,
}

impl Form {
    pub fn constant(constant: Int) -> Form {
        Form { constant, terms: Vec::new() }
    }

    pub fn add_term(&mut self, mask: Mask, factor: Int) {
        match self.terms.binary_search_by_key(&mask, |(known, _)| *known) {
            _ if mask.is_empty() || factor.is_zero() => {}
            Err(place) => self.terms.insert(place, (mask, factor)),
            Ok(place) => {
                self.terms[place].1 += factor;
                if self.terms[place].1.is_zero() {
                    self.terms.remove(place);
                }
            }
        }
    }

    pub fn add_parity(&mut self, parity: Parity, factor: Int) {
        if parity.is_negated {
            self.constant += &factor;
        }
        self.add_term(parity.bits, if parity.is_negated { -factor } else { factor });
    }

    pub fn add_scaled(&mut self, factor: &Int, other: &Form) {
        self.constant += factor * &other.constant;
        for (mask, own) in &other.terms {
            self.add_term(*mask, factor * own);
        }
    }

    /// `factor` is not zero.
    pub fn scaled(mut self, factor: &Int) -> Form {
        self.constant *= factor;
        self.terms.iter_mut().for_each(|(_, own)| *own *= factor);
        self
    }

    /// The greatest common divisor of the factors, without the constant.
    pub fn content(&self) -> Int {
        self.terms.iter().fold(Int::ZERO, |common, (_, factor)| common.gcd(factor))
    }

    /// `None` unless `divisor` divides each factor and the constant.
    pub fn divided(mut self, divisor: &Int) -> Option<Form> {
        for number in self.terms.iter_mut().map(|(_, factor)| factor).chain([&mut self.constant]) {
            *number = number.is_multiple_of(divisor).then(|| number.div_floor(divisor))?;
        }
        Some(self)
    }
}
