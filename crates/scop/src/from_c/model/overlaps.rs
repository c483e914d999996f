//! Which variables may share memory, by what their declarations promise.

use crate::from_c::syntax::{Declared, Storage, Tokens, TypeKind};

/// How much is known of where a pointer points.
#[derive(Clone, Copy, PartialEq)]
enum Pointer {
    /// `restrict`: what is written through it or through another name is only reached by one of them.
    Restricted,
    /// A parameter that the function never changes. It cannot point to the function's own variables.
    Argument,
    /// It may point anywhere, and may even be derived from a restricted pointer.
    Arbitrary,
}

fn pointer(declared: &Declared) -> Option<Pointer> {
    declared.is_pointer().then_some(match declared.storage {
        _ if declared.of_type.is_restrict => Pointer::Restricted,
        Storage::Parameter if !declared.is_changed => Pointer::Argument,
        _ => Pointer::Arbitrary,
    })
}

/// Whether two variables of a region may overlap, given that one of them is written.
pub fn may_overlap(a: &Declared, b: &Declared, region: &Tokens) -> bool {
    match (pointer(a), pointer(b)) {
        (None, None) => false,
        (Some(kind), None) => may_point_to(kind, a, b, region),
        (None, Some(kind)) => may_point_to(kind, b, a, region),
        (Some(Pointer::Restricted), Some(other)) | (Some(other), Some(Pointer::Restricted)) => {
            other == Pointer::Arbitrary
        }
        (Some(_), Some(_)) => true,
    }
}

fn may_point_to(kind: Pointer, pointer: &Declared, object: &Declared, region: &Tokens) -> bool {
    let (pointee, element) = (pointer.of_type.element(), object.of_type.element());
    let has_address = object.rank() > 0 || object.is_address_taken || element.size().is_none();
    let is_in_reach = match kind {
        Pointer::Restricted => false,
        Pointer::Argument => object.storage == Storage::Static,
        Pointer::Arbitrary => object.storage == Storage::Static || has_address && object.is_mentioned_outside(region),
    };
    // C lets a number be accessed only as its own type or as bytes.
    let is_other_type = match (&pointee.kind, &element.kind) {
        (TypeKind::Integer(through), TypeKind::Integer(own)) => through.bits != own.bits && through.bits != 8,
        (TypeKind::Integer(through), TypeKind::Floating(_)) => through.bits != 8,
        (TypeKind::Floating(_), TypeKind::Integer(_)) => true,
        _ => false,
    };
    is_in_reach && !element.is_const && !(object.rank() == 0 && is_other_type)
}
