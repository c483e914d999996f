//! The values of the calculator.
//!
//! A new kind of value is one line in the list below, and one in `printing`.

use std::sync::Arc;

use zpoly_loops::tree::Tree;
use zpoly_scop::Scop;
use zpoly_sets::count::{Coordinates, Fold, Number, Piecewise, Quasi, Quotient};
use zpoly_sets::error::{Error, Result};
use zpoly_sets::geometry::rational::Rational;
use zpoly_sets::num::{Int, Ratio};
use zpoly_sets::set::{FunctionMap, Union};

use super::procedure::Procedure;

/// Lists nest no deeper than this, and hold no more items in all, so that walking one is safe.
const DEEPEST_LIST: usize = 200;
pub const LARGEST_LIST: usize = 1_000_000;

/// Defines [`Value`] and [`Kind`] from lines of `Variant(Payload), "noun", "typeof string";`.
macro_rules! values {
    ($($kind:ident($payload:ty), $noun:literal, $type_name:literal;)*) => {
        /// What an expression evaluates to. Cheap to clone.
        #[derive(Clone)]
        pub enum Value {
            $($kind($payload),)*
        }

        /// The type of a value, or of an operand in the operator table.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind {
            $($kind,)*
            /// An operand that may be of every kind.
            Any,
        }

        impl Value {
            pub fn kind(&self) -> Kind {
                match self {
                    $(Value::$kind(_) => Kind::$kind,)*
                }
            }

            /// What `typeof` says.
            pub fn type_name(&self) -> &'static str {
                match self {
                    $(Value::$kind(_) => $type_name,)*
                }
            }
        }

        impl Kind {
            /// The name in messages and in help.
            pub fn noun(self) -> &'static str {
                match self {
                    $(Kind::$kind => $noun,)*
                    Kind::Any => "value",
                }
            }
        }
    };
}

values! {
    Integer(Int), "integer", "value";
    Fraction(Ratio), "fraction", "value";
    Boolean(bool), "boolean", "boolean";
    String(Arc<str>), "string", "string";
    List(Arc<[Value]>), "list", "list";
    Procedure(Arc<Procedure>), "function", "function";

    Set(Union), "set", "set";
    Map(Union), "map", "map";
    FunctionMap(FunctionMap), "map of expressions", "map";
    Polynomial(Piecewise<Quasi>), "polynomial", "piecewise quasipolynomial";
    Fold(Piecewise<Fold>), "fold", "piecewise quasipolynomial fold";
    Quotient(Piecewise<Quotient>), "quotient", "quotient";
    Tree(Tree), "tree", "schedule";
    RationalSet(Rational), "rational set", "set";
    RationalMap(Rational), "rational map", "map";
    Vertex(Piecewise<Coordinates>), "vertex", "piecewise multi-quasiaffine expression";

    Scop(Arc<Scop>), "SCoP", "scop";

    Assignment(Arc<zpoly_fortran::sections::Verdict>), "assignment", "assignment";
    Explanation(Arc<zpoly_proofs::Explanation>), "explanation", "explanation";
    Report(Report), "report", "report";
    View(View), "view", "view";
}

/// Lines of text that are shown as they are, such as the answer of `why` or generated code.
#[derive(Clone)]
pub struct Report(pub Arc<str>);

/// A request to the front end to show a value in a certain way.
#[derive(Clone)]
pub struct View {
    pub shape: Shape,
    pub value: Arc<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// `table X`
    Table,
    /// `report P`, for a SCoP
    Report,
    /// `plot X`
    Plot,
    /// The contents of the file in `plot "file.svg" X`.
    Drawing,
}

impl Shape {
    /// The operator that asks for it.
    pub fn word(self) -> &'static str {
        match self {
            Shape::Table => "table",
            Shape::Report => "report",
            Shape::Plot | Shape::Drawing => "plot",
        }
    }

    pub fn is_plot(self) -> bool {
        matches!(self, Shape::Plot | Shape::Drawing)
    }
}

/// A fraction that is whole is an integer.
impl From<Ratio> for Value {
    fn from(number: Ratio) -> Value {
        if number.is_integer() { Value::Integer(number.floor()) } else { Value::Fraction(number) }
    }
}

impl Value {
    /// A list, unless that is past the limits.
    pub fn list(items: Vec<Value>) -> Result<Value> {
        let list = Value::List(items.into());
        if list.is_within(DEEPEST_LIST, &mut { LARGEST_LIST }) { Ok(list) } else { Err(list_too_large()) }
    }

    /// The only value, or else the list of them.
    pub fn one_or_list(mut values: Vec<Value>) -> Value {
        if values.len() == 1 { values.remove(0) } else { Value::List(values.into()) }
    }

    fn is_within(&self, depth: usize, room: &mut usize) -> bool {
        let Value::List(items) = self else { return true };
        let Some(left) = room.checked_sub(items.len()).filter(|_| depth > 0) else { return false };
        *room = left;
        items.iter().all(|item| item.is_within(depth - 1, room))
    }

    /// Whether it is a partial function that has no value anywhere, such as the optimum of an empty set.
    pub fn is_undefined(&self) -> bool {
        match self.flagged().unwrap_or(self) {
            Value::Polynomial(function) => function.is_undefined(),
            Value::Fold(function) => function.is_undefined(),
            _ => false,
        }
    }

    /// The number that it is: an integer, a fraction, or a finite count or bound that has only one value.
    pub fn as_number(&self) -> Option<Ratio> {
        let number = match self.flagged().unwrap_or(self) {
            Value::Integer(integer) => return Some(integer.clone().into()),
            Value::Fraction(fraction) => return Some(fraction.clone()),
            Value::Polynomial(count) => count.only_value()?,
            Value::Fold(bound) => bound.only_value()?,
            _ => return None,
        };
        if let Number::Finite(number) = number { Some(number) } else { None }
    }

    pub fn view(&self, shape: Shape) -> View {
        View { shape, value: Arc::new(self.clone()) }
    }

    /// The contents of a set or a map.
    pub fn as_union(&self) -> Option<&Union> {
        match self {
            Value::Set(union) | Value::Map(union) => Some(union),
            Value::FunctionMap(function) => Some(function.map()),
            _ => None,
        }
    }

    /// The value itself, but for a rational set or map.
    pub fn integer_points(&self) -> Value {
        match self {
            Value::RationalSet(set) => Value::Set(set.integer_points()),
            Value::RationalMap(map) => Value::Map(map.integer_points()),
            _ => self.clone(),
        }
    }

    /// The first item of a pair such as `(closure, True)`, which may stand for that item.
    pub fn flagged(&self) -> Option<&Value> {
        match self {
            Value::List(items) => match &items[..] {
                [value, Value::Boolean(_)] => Some(value),
                _ => None,
            },
            _ => None,
        }
    }
}

pub fn list_too_large() -> Error {
    let limits = format!("a list may nest {DEEPEST_LIST} deep and hold {LARGEST_LIST} items in all");
    Error::too_large("the list is too large").with_help(limits)
}

impl Kind {
    pub fn is_rational(self) -> bool {
        matches!(self, Kind::RationalSet | Kind::RationalMap)
    }

    /// The noun with its article: "a set", "an integer".
    pub fn described(self) -> String {
        let noun = self.noun();
        let article = if noun.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" };
        format!("{article} {noun}")
    }
}

impl From<String> for Report {
    fn from(text: String) -> Report {
        Report(text.into())
    }
}
