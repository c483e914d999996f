//! C's integer types, with the sizes of 64-bit Linux, and its conversions between them.

use zpoly_sets::num::Int;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct IntegerType {
    /// 1 for `_Bool`.
    pub bits: usize,
    pub is_signed: bool,
}

impl IntegerType {
    pub const BOOL: IntegerType = IntegerType { bits: 1, is_signed: false };
    pub const INT: IntegerType = IntegerType { bits: 32, is_signed: true };
    pub const LONG: IntegerType = IntegerType { bits: 64, is_signed: true };
    pub const SIZE: IntegerType = IntegerType { bits: 64, is_signed: false };

    /// How many values it has.
    pub fn modulus(self) -> Int {
        Int::from(2).pow(self.bits)
    }

    pub fn least(self) -> Int {
        if self.is_signed { -Int::from(2).pow(self.bits - 1) } else { Int::ZERO }
    }

    pub fn greatest(self) -> Int {
        self.least() + self.modulus() - Int::ONE
    }

    /// The one of its values that is congruent to `value`.
    pub fn wrapped(self, value: &Int) -> Int {
        (value - &self.least()).mod_floor(&self.modulus()) + self.least()
    }

    /// Whether it has all values of `other`.
    pub fn includes(self, other: IntegerType) -> bool {
        self == other || self.bits > other.bits && (self.is_signed || !other.is_signed)
    }

    /// Whether a variable of this type wraps around. For the others, overflow is undefined, and so does not happen.
    pub fn can_wrap(self) -> bool {
        !self.is_signed || self.bits < 32
    }

    /// The type in which C computes with it.
    pub fn promoted(self) -> IntegerType {
        if self.bits < 32 { IntegerType::INT } else { self }
    }

    /// The type in which C combines the two: the "usual arithmetic conversions".
    pub fn common(self, other: IntegerType) -> IntegerType {
        let (a, b) = (self.promoted(), other.promoted());
        if (a.bits, !a.is_signed) >= (b.bits, !b.is_signed) { a } else { b }
    }
}
