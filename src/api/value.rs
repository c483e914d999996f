//! Any value of the calculator, and what the typed values share: conversions, reading and printing.

use std::fmt;
use std::str::FromStr;

use zpoly_notation::syntax::{Span, Word};

use super::{
    Error, Explanation, Fold, Function, Integer, Map, Number, Polynomial, Quotient, Schedule, Scop, Set, computed,
    unlimited,
};
use crate::eval::operators::{convert, rows, select};
use crate::eval::{self, Evaluator, Kind, Shape, parse_literal, unknown_operator, wrong_operands};
use crate::render::{Format, Style, html_tables, render};

/// Any value of the calculator. It converts from the typed values with `From`, and to them with `TryFrom`.
///
/// ```
/// use zpoly::{Format, Set, Value};
///
/// let triangle: Set = "{ [i, j] : 0 <= j <= i <= 2 }".parse()?;
/// let vertices = Value::operate("vertices", [triangle.into()])?.items().unwrap();
/// assert_eq!((vertices.len(), vertices[0].type_name()), (3, "vertex"));
///
/// let corner = Set::try_from(Value::operate("lexmax", ["{ [0:9, 0:3] }".parse()?])?)?;
/// assert_eq!(corner.to_text(Format::Latex)?, r"\{\, (9, 3) \,\}");
/// # Ok::<(), zpoly::Error>(())
/// ```
#[derive(Clone)]
pub struct Value(pub(super) eval::Value);

impl Value {
    /// Applies an operator of the calculator, such as `"lexmin"` or `"+"`. One of several words,
    /// such as `"codegen using"`, takes an operand for each.
    pub fn operate(operator: &str, operands: impl IntoIterator<Item = Value>) -> Result<Value, Error> {
        let operands: Vec<eval::Value> = operands.into_iter().map(|operand| operand.0).collect();
        let outcome = computed(|| select(operator, &operands)?.map(|(row, taken)| row.apply(&taken)).transpose())?;
        let word = Word { text: operator, span: Span::default() };
        outcome.map(Value).ok_or_else(|| match rows(operator) {
            [] => Error::of_problem(unknown_operator(word, &Evaluator::default().variables, false)),
            _ if operands.is_empty() => Error::invalid(format!("`{operator}` needs an operand")),
            _ => Error::of_problem(wrong_operands(word, &operands)),
        })
    }

    /// A list. It is an error if that is too long or nested too deeply.
    pub fn list(items: impl IntoIterator<Item = Value>) -> Result<Value, Error> {
        eval::Value::list(items.into_iter().map(|item| item.0).collect()).map(Value).map_err(Error::unplaced)
    }

    /// What the manual and the key `type` in JSON call it: `"set"`, `"integer"`, `"list"` and so on.
    pub fn type_name(&self) -> &'static str {
        self.0.kind().noun()
    }

    /// The items, if it is a list.
    pub fn items(&self) -> Option<Vec<Value>> {
        let eval::Value::List(items) = &self.0 else { return None };
        Some(items.iter().cloned().map(Value).collect())
    }

    /// What the calculator prints for it in this format.
    pub fn to_text(&self, format: Format) -> Result<String, Error> {
        computed(|| render(&self.0, Style { format, ..Style::default() }))
    }

    /// What `plot` draws for it, as an SVG document.
    pub fn to_svg(&self) -> Result<String, Error> {
        let subject = if let eval::Value::View(view) = &self.0 { &view.value } else { &self.0 };
        computed(|| render(&eval::Value::View(subject.view(Shape::Drawing)), Style::default()))
    }

    /// What `table` shows for it, as HTML.
    pub fn to_html(&self) -> Result<String, Error> {
        computed(|| html_tables(&self.0))
    }

    /// Whether it is the result of `plot`.
    pub fn is_plot(&self) -> bool {
        matches!(&self.0, eval::Value::View(view) if view.shape.is_plot())
    }

    /// The value of that kind which this one stands for.
    pub(super) fn converted(self, kind: Kind) -> Result<eval::Value, Error> {
        if self.0.kind() == kind {
            return Ok(self.0);
        }
        let mismatch = || Error::invalid(format!("expected {}, not {}", kind.described(), self.0.kind().described()));
        computed(|| convert(&self.0, kind))?.ok_or_else(mismatch)
    }
}

/// Reads one literal: a set, a map, a polynomial, a tree, a number, a string, or a list of them.
impl FromStr for Value {
    type Err = Error;

    fn from_str(text: &str) -> Result<Value, Error> {
        let read = || {
            Ok(match parse_literal("<input>", text) {
                Ok(eval::Value::Set(set)) => Ok(eval::Value::Set(set.normal_form_if_cheap()?)),
                Ok(eval::Value::Map(map)) => Ok(eval::Value::Map(map.normal_form_if_cheap()?)),
                other => other,
            })
        };
        computed(read)?.map(Value).map_err(|message| Error::placed(*message))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // A plot that cannot be drawn still has the text of its request.
        let text = unlimited(|| self.to_text(Format::Isl).or_else(|_| computed(|| self.0.text())));
        f.pad(&text.map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Value({self})")
    }
}

/// The conversions of each type that wraps the payload of one kind of value.
macro_rules! wrappers {
    ($($name:ident: $kind:ident),*) => {$(
        impl From<$name> for Value {
            fn from(value: $name) -> Value {
                Value(eval::Value::$kind(value.0))
            }
        }

        impl From<&$name> for Value {
            fn from(value: &$name) -> Value {
                value.clone().into()
            }
        }

        impl TryFrom<Value> for $name {
            type Error = Error;

            fn try_from(value: Value) -> Result<$name, Error> {
                let eval::Value::$kind(payload) = value.converted(Kind::$kind)? else { unreachable!("it has that kind") };
                Ok($name(payload))
            }
        }
    )*};
}

wrappers!(Integer: Integer, Set: Set, Map: Map, Polynomial: Polynomial, Fold: Fold, Function: FunctionMap);
wrappers!(Quotient: Quotient, Schedule: Tree, Scop: Scop, Explanation: Explanation);

macro_rules! printed {
    ($($name:ident),*) => {$(
        impl $name {
            /// What the calculator prints for it in this format.
            pub fn to_text(&self, format: Format) -> Result<String, Error> {
                Value::from(self).to_text(format)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                Value::from(self).fmt(f)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                write!(f, "{}({self})", stringify!($name))
            }
        }
    )*};
}

printed!(Set, Map, Polynomial, Fold, Quotient, Function, Schedule, Scop, Explanation);

macro_rules! literals {
    ($($name:ident),*) => {$(
        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<$name, Error> {
                text.parse::<Value>()?.try_into()
            }
        }
    )*};
}

literals!(Set, Map, Fold, Schedule);

impl From<bool> for Value {
    fn from(truth: bool) -> Value {
        Value(eval::Value::Boolean(truth))
    }
}

impl TryFrom<Value> for bool {
    type Error = Error;

    fn try_from(value: Value) -> Result<bool, Error> {
        Ok(matches!(value.converted(Kind::Boolean)?, eval::Value::Boolean(true)))
    }
}

impl From<i64> for Value {
    fn from(integer: i64) -> Value {
        Integer::from(integer).into()
    }
}

/// A string of the calculator. `parse` reads a literal.
impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Value(eval::Value::String(text.into()))
    }
}

impl TryFrom<Value> for String {
    type Error = Error;

    fn try_from(value: Value) -> Result<String, Error> {
        let eval::Value::String(text) = value.converted(Kind::String)? else { unreachable!("it has that kind") };
        Ok(text.to_string())
    }
}

impl TryFrom<Value> for Number {
    type Error = Error;

    fn try_from(value: Value) -> Result<Number, Error> {
        match value.0.flagged().unwrap_or(&value.0) {
            eval::Value::Integer(integer) => Ok(Number::Integer(Integer(integer.clone()))),
            eval::Value::Fraction(fraction) => Ok(Number::of_ratio(fraction)),
            eval::Value::Polynomial(count) => Polynomial(count.clone()).evaluate(&[]),
            eval::Value::Fold(bound) => Fold(bound.clone()).evaluate(&[]),
            other => Err(Error::invalid(format!("expected a number, not {}", other.kind().described()))),
        }
    }
}
