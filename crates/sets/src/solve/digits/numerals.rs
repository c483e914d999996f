//! The digits that some numbers are written in, and the arithmetic of [forms](super::form) in them.
//!
//! A number starts as one digit, which is split where a division needs it. A bit that an equation determines is replaced
//! by an exclusive or of others. Forms are not rewritten at such a change, but [when they are used](Numerals::current).
//!
//! A floor has a form if no carry arises in its numerator, or if the only one comes from a sum of bits: `floor((a + b)/2)`
//! is `(a + b - xor(a, b))/2`. That has halves in it, so the value of a floor is always kept *doubled*.

use super::form::{Form, MOST_DIGITS, Mask, Parity};
use crate::num::Int;

/// `floor(x / place) mod size`, for the `x` in `column`.
#[derive(Clone)]
pub struct Digit {
    pub column: usize,
    pub place: Int,
    /// It runs from 0 to below this. Without a size it may be any integer.
    pub size: Option<Int>,
    /// Whether it is the highest digit, which needs no `mod`.
    pub is_highest: bool,
}

impl Digit {
    /// Whether `next` is the digit just above this one.
    pub(super) fn is_followed_by(&self, next: &Digit) -> bool {
        self.column == next.column && self.size.as_ref().is_some_and(|size| size * &self.place == next.place)
    }

    /// Joins the digit just above to this one.
    pub(super) fn extend(&mut self, next: &Digit) {
        self.size = self.size.as_ref().zip(next.size.as_ref()).map(|(low, high)| low * high);
        self.is_highest = next.is_highest;
    }
}

#[derive(Clone, Copy)]
enum Fate {
    Free,
    /// Into the digit with this number and, above it, the one with the next.
    Split(usize),
    /// It equals this function of earlier bits.
    Solved(Parity),
}

#[derive(Clone, Default)]
pub struct Numerals {
    digits: Vec<(Digit, Fate)>,
    /// The digits that are not free.
    replaced: Mask,
    /// Whether the equations so far have no solution.
    pub is_contradictory: bool,
}

impl Numerals {
    pub fn digit(&self, number: usize) -> &Digit {
        &self.digits[number].0
    }

    /// `None` if there are too many.
    pub fn add(&mut self, digit: Digit) -> Option<Mask> {
        let mask = (self.digits.len() < MOST_DIGITS).then(|| Mask::of(self.digits.len()))?;
        self.digits.push((digit, Fate::Free));
        Some(mask)
    }

    /// How many values a term has.
    fn size(&self, mask: Mask) -> Option<Int> {
        mask.only().map_or(Some(Int::from(2)), |digit| self.digit(digit).size.clone())
    }

    fn replace(&mut self, digit: usize, fate: Fate) {
        self.digits[digit].1 = fate;
        self.replaced = self.replaced.toggled(Mask::of(digit));
    }

    /// The lower and the higher part of a digit. Only the highest digit can be split at a `radix` that does not divide its
    /// size. Its parts then allow more values than it has.
    fn split(&mut self, mask: Mask, radix: &Int) -> Option<[Mask; 2]> {
        let number = mask.only()?;
        let whole = self.digit(number).clone();
        if !whole.is_highest && !whole.size.as_ref()?.is_multiple_of(radix) {
            return None;
        }
        let low = self.add(Digit { size: Some(radix.clone()), is_highest: false, ..whole.clone() })?;
        let size = whole.size.as_ref().map(|size| size.div_ceil(radix));
        let high = self.add(Digit { place: &whole.place * radix, size, ..whole })?;
        self.replace(number, Fate::Split(self.digits.len() - 2));
        Some([low, high])
    }

    /// Undoes the splits since there were `count` digits.
    fn forget_splits(&mut self, count: usize) {
        for digit in self.replaced.digits() {
            if matches!(self.digits[digit].1, Fate::Split(low) if low >= count) {
                self.replace(digit, Fate::Free);
            }
        }
        self.digits.truncate(count);
    }

    /// The same function in the free digits.
    pub fn current(&self, form: Form) -> Form {
        if form.terms.iter().all(|(mask, _)| mask.shared(self.replaced).is_empty()) {
            return form;
        }
        let mut current = Form::constant(form.constant);
        for (bits, factor) in form.terms {
            self.add_current(&mut current, Parity { bits, is_negated: false }, factor);
        }
        current
    }

    fn add_current(&self, form: &mut Form, mut term: Parity, factor: Int) {
        while let Some(digit) = term.bits.shared(self.replaced).last() {
            match self.digits[digit].1 {
                Fate::Solved(value) => {
                    term.bits = term.bits.toggled(Mask::of(digit)).toggled(value.bits);
                    term.is_negated ^= value.is_negated;
                }
                Fate::Split(low) => {
                    let radix = self.digit(low + 1).place.div_floor(&self.digit(low).place);
                    self.add_current(form, Parity { bits: Mask::of(low + 1), is_negated: false }, &factor * radix);
                    term.bits = Mask::of(low);
                }
                Fate::Free => unreachable!("the digit was replaced"),
            }
        }
        form.add_parity(term, factor);
    }

    /// `form mod 2`.
    pub fn parity(&mut self, form: Form) -> Option<Parity> {
        let (form, two) = (self.current(form), Int::from(2));
        let mut parity = Parity { bits: Mask::default(), is_negated: !form.constant.is_multiple_of(&two) };
        for (mask, _) in form.terms.iter().filter(|(_, factor)| !factor.is_multiple_of(&two)) {
            let is_binary = self.size(*mask).is_some_and(|size| size == two);
            parity.bits = parity.bits.toggled(if is_binary { *mask } else { self.split(*mask, &two)?[0] });
        }
        Some(parity)
    }

    /// `floor(form / divisor)`, if the remainders of the terms cannot add up to a carry.
    pub fn quotient(&mut self, form: Form, divisor: &Int) -> Option<Form> {
        let count = self.digits.len();
        let quotient = self.quotient_by_splitting(self.current(form), divisor);
        if quotient.is_none() {
            self.forget_splits(count);
        }
        quotient
    }

    fn quotient_by_splitting(&mut self, mut form: Form, divisor: &Int) -> Option<Form> {
        let start = form.constant.mod_floor(divisor);
        // How far the remainder may fall and rise: at first, and after the terms so far.
        let room = [start.clone(), divisor - &start - 1];
        let (mut left, mut quotient) = (room.clone(), Form::constant(form.constant.div_floor(divisor)));
        while let Some((mut mask, factor)) = form.terms.pop() {
            let whole = (&start + &factor).div_floor(divisor);
            let step = &factor - &whole * divisor;
            if !step.is_zero() {
                // A digit ends where its own steps would leave that room.
                let side = usize::from(step.is_positive());
                let radix = room[side].div_floor(&step.abs()) + 1;
                let size = self.size(mask).filter(|size| *size <= radix);
                if size.is_none() {
                    let [low, high] = self.split(mask, &radix)?;
                    form.terms.push((high, factor * &radix));
                    mask = low;
                }
                left[side] -= step.abs() * (size.unwrap_or(radix) - 1);
                if left[side].is_negative() {
                    return None;
                }
            }
            quotient.add_term(mask, whole);
        }
        Some(quotient)
    }

    /// `floor(e / divisor)` doubled, given `e` doubled.
    pub fn doubled_floor(&mut self, doubled: Form, divisor: &Int) -> Option<Form> {
        let two = Int::from(2);
        if let Some(quotient) = self.quotient(doubled.clone(), &(divisor * &two)) {
            return Some(quotient.scaled(&two));
        }
        // With `h = floor(2e / divisor)`, it is `h - (h mod 2)`.
        let mut halves = self.quotient(doubled, divisor)?;
        let parity = self.parity(halves.clone())?;
        halves.add_parity(parity, Int::MINUS_ONE);
        Some(halves)
    }

    /// Keeps only the values of the bits at which `parity`, which is current, is 0.
    pub fn require_even(&mut self, parity: Parity) {
        match parity.bits.last() {
            Some(bit) => self.replace(bit, Fate::Solved(Parity { bits: parity.bits.toggled(Mask::of(bit)), ..parity })),
            None => self.is_contradictory |= parity.is_negated,
        }
    }

    /// Keeps only the values of the bits at which `form` is a multiple of `modulus`, or for the modulus 0 is zero.
    /// It does so from the lowest bit up, as in Hensel's lemma. `None` if a step is not linear; the earlier ones stay.
    pub fn require_multiple(&mut self, mut form: Form, mut modulus: Int) -> Option<()> {
        while !self.is_contradictory {
            form = self.current(form);
            let common = form.content().gcd(&modulus);
            if common == modulus && form.constant.gcd(&modulus) == modulus {
                break;
            } else if common.is_zero() || !form.constant.is_multiple_of(&common) {
                self.is_contradictory = true;
                break;
            }
            (form, modulus) = (form.divided(&common)?, modulus.div_floor(&common));
            let parity = self.parity(form.clone()).filter(|_| modulus.is_multiple_of(&Int::from(2)))?;
            if parity.bits.is_empty() && !parity.is_negated {
                // It is even everywhere, but its half has no form.
                return (modulus == 2).then_some(());
            }
            self.require_even(parity);
        }
        Some(())
    }
}
