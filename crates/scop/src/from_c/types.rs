//! C's types, with the sizes of 64-bit Linux, and its conversions between integers.

use std::rc::Rc;

use zpoly_sets::num::Int;

use super::syntax::Expr;
use super::token::Tokens;

/// A position among the variables of the file.
pub type VariableId = usize;

#[derive(Clone, Default)]
pub struct Type {
    pub kind: TypeKind,
    /// For a type that is no pointer, array or function: how to write it, without qualifiers.
    pub spelling: Rc<str>,
    pub is_const: bool,
    pub is_volatile: bool,
    pub is_restrict: bool,
    /// The operands of the attributes that align it, each with its parentheses.
    pub alignments: Vec<Tokens>,
}

#[derive(Clone, Default)]
pub enum TypeKind {
    /// One whose declaration was not seen, or not understood in full.
    #[default]
    Unknown,
    Void,
    Integer(IntegerType),
    /// Real or complex, of so many bytes.
    Floating(usize),
    /// A structure or a union, by its position among those of the file.
    Record(usize),
    Pointer(Rc<Type>),
    Array(Rc<Type>, Option<Rc<Expr>>),
    Function(Rc<Type>, Vec<VariableId>),
}

/// A structure or a union.
#[derive(Default)]
pub struct Record {
    pub members: Vec<Member>,
    pub is_union: bool,
    /// Its definition.
    pub tokens: Tokens,
    /// Whether it is defined, and no pointer and no unknown type is in it at any depth.
    pub is_plain: bool,
    pub has_volatile: bool,
}

pub struct Member {
    /// It is empty for an anonymous structure or union.
    pub name: Rc<str>,
    pub of_type: Type,
    pub is_bit_field: bool,
}

impl Type {
    pub fn integer(&self) -> Option<IntegerType> {
        if let TypeKind::Integer(integer) = self.kind { Some(integer) } else { None }
    }

    pub fn is_pointer(&self) -> bool {
        matches!(self.kind, TypeKind::Pointer(_))
    }

    pub fn is_number(&self) -> bool {
        matches!(self.kind, TypeKind::Integer(_) | TypeKind::Floating(_))
    }

    /// Whether it has a pointer after its first subscript.
    pub fn has_row_pointers(&self) -> bool {
        self.levels().skip(1).any(Type::is_pointer)
    }

    /// What one subscript makes of it, if it is an array or a pointer.
    pub fn subscripted(&self) -> Option<&Type> {
        match &self.kind {
            TypeKind::Pointer(inner) | TypeKind::Array(inner, _) => Some(inner),
            _ => None,
        }
    }

    /// The type that each subscript applies to, outermost first.
    pub fn levels(&self) -> impl Iterator<Item = &Type> {
        std::iter::successors(Some(self), |level| level.subscripted()).filter(|level| level.subscripted().is_some())
    }

    /// What is left after all subscripts.
    pub fn element(&self) -> &Type {
        self.levels().last().and_then(Type::subscripted).unwrap_or(self)
    }

    /// In bytes, if it is a number or a pointer.
    pub fn size(&self) -> Option<usize> {
        match self.kind {
            TypeKind::Integer(integer) => Some(integer.bits.div_ceil(8)),
            TypeKind::Floating(size) => Some(size),
            TypeKind::Pointer(_) => Some(8),
            _ => None,
        }
    }
}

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
