//! `==` and `hash` for the classes whose equality is that of their form.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use pyo3::prelude::*;

use crate::classes::{Fold, Plot, Schedule, Scop, Table, Value};

pub fn hash_of(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

/// Whether the calculator's `=` goes by the points of such a value, however it is written.
fn is_rational(value: &zpoly::Value) -> bool {
    matches!(value.type_name(), "rational set" | "rational map")
}

/// Rational sets are equal if their points are, and folds if their candidates are. Other values have to be written alike.
fn is_equal(left: zpoly::Value, right: zpoly::Value) -> Result<bool, zpoly::Error> {
    if left.type_name() != right.type_name() {
        Ok(false)
    } else if is_rational(&left) || left.type_name() == "fold" {
        zpoly::Value::operate("=", [left, right])?.try_into()
    } else {
        Ok(left.to_saved()? == right.to_saved()?)
    }
}

fn hash(value: zpoly::Value) -> Result<u64, zpoly::Error> {
    match value.type_name() {
        "fold" => zpoly::Fold::try_from(value)?.domain()?.fingerprint(),
        kind if is_rational(&value) => Ok(hash_of(kind)),
        _ => value.to_saved().map(hash_of),
    }
}

macro_rules! equality {
    ($($Class:ident),*) => {$(
        methods! { $Class:
            fn __eq__(other: &$Class) -> bool = |it| is_equal(it.clone().into(), other.0.clone().into());
            fn __hash__() -> u64 = |it| hash(it.clone().into());
        }
    )*};
}

equality!(Fold, Schedule, Scop, Value, Plot, Table);
