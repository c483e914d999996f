//! What the operator table is made of.

use zpoly_notation::INFIX_WORDS;
use zpoly_sets::error::Result;

use crate::eval::traps::Trap;
use crate::eval::value::{Kind, Value};

/// The rows of one topic: a section of the reference page.
pub struct Area {
    pub title: &'static str,
    pub rows: &'static [Signature],
    pub conversions: &'static [Conversion],
}

/// A way for a value to stand for one of another kind, when no row takes it as it is.
pub struct Conversion {
    pub from: Kind,
    pub to: Kind,
    /// Gives `None` if this particular value does not convert.
    pub run: fn(&Value) -> Result<Option<Value>>,
}

/// Looks for a trap in a row's operands. It runs at every use, so it must be cheap.
pub type Check = fn(&[Value]) -> Option<Trap>;
/// Says why a test gave its verdict on these operands, if there is anything to say.
pub type Explanation = fn(&[Value], bool) -> Result<Option<String>>;

/// `=` on any two values, or `None` if it does not take them. A row is handed it, since no row can see the whole table.
pub type Equality = fn(&Value, &Value) -> Result<Option<bool>>;

/// One signature of one operator. Write it with [`row!`].
pub struct Signature {
    /// The operator's name, then its synonyms.
    pub names: &'static [&'static str],
    pub operands: &'static [Kind],
    /// One kind, or those of a list's items.
    pub result: &'static [Kind],
    pub meaning: &'static str,
    /// Statements, without the last `;`. A test runs them.
    pub example: &'static str,
    /// Gets operands of the listed kinds.
    pub run: fn(&[Value], Equality) -> Result<Value>,
    pub check: Option<Check>,
    pub explanation: Option<Explanation>,
    /// Whether several values may stand for the last operand. The row gets them as a list.
    pub is_variadic: bool,
}

impl Signature {
    pub const fn warns(self, check: Check) -> Signature {
        Signature { check: Some(check), ..self }
    }

    /// Gives `why` and a failed `assert` something to say about this test.
    pub const fn explains(self, explanation: Explanation) -> Signature {
        Signature { explanation: Some(explanation), ..self }
    }

    pub const fn repeats(self) -> Signature {
        Signature { is_variadic: true, ..self }
    }

    /// How the row is written under one of its names: `map . map`, `lexmin set`.
    pub fn usage(&self, name: &str) -> String {
        let nouns: Vec<_> = self.operands.iter().map(|kind| kind.noun()).collect();
        let is_word = name.starts_with(char::is_alphabetic);
        match (name, &nouns[..]) {
            ("()", [callee, argument]) => format!("{callee}({argument})"),
            ("^", [base, exponent]) => format!("{base}^{exponent}"),
            ("^+" | "^*", [base]) => format!("{base}{name}"),
            (_, [operand]) if !is_word => format!("{name}{operand}"),
            _ if name.split(' ').count() == nouns.len() => {
                let clauses = name.split(' ').zip(nouns).map(|(word, noun)| format!("{word} {noun}"));
                clauses.collect::<Vec<_>>().join(" ")
            }
            (_, [left, right]) if !is_word || INFIX_WORDS.contains(&name) => format!("{left} {name} {right}"),
            _ => format!("{name}({})", nouns.join(", ")),
        }
    }
}

/// `row!(names, (operand: Kind, ...) -> Kind, body, meaning, example)`.
///
/// The body sees each operand as a reference to its payload, gives the result's payload, and may
/// use `?`. The payload of `Any` is the `Value`. With `-> (Kind, Kind)` the body gives a pair of
/// payloads and the result is a list. `(a: Kind; equal)` also gives it the [`Equality`].
macro_rules! row {
    ($names:expr, ($($operand:ident: $kind:ident),+ $(; $equal:ident)?) -> $result:tt, $body:expr, $meaning:expr, $example:expr $(,)?) => {
        $crate::eval::operators::Signature {
            names: &$names,
            operands: &[$($crate::eval::Kind::$kind),+],
            result: row!(@kinds $result),
            meaning: $meaning,
            example: $example,
            run: |operands, _equal| {
                $(let $equal = _equal;)?
                let [$(row!(@pattern $kind $operand)),+] = operands else {
                    unreachable!("dispatch passes the kinds that the row lists")
                };
                let payload = $body;
                Ok(row!(@value $result payload))
            },
            check: None,
            explanation: None,
            is_variadic: false,
        }
    };
    (@kinds ($($kind:ident),+)) => { &[$($crate::eval::Kind::$kind),+] };
    (@kinds $kind:ident) => { &[$crate::eval::Kind::$kind] };
    (@pattern Any $operand:ident) => { $operand };
    (@pattern $kind:ident $operand:ident) => { $crate::eval::Value::$kind($operand) };
    (@value Fraction $payload:ident) => { $crate::eval::Value::from($payload) };
    (@value Any $payload:ident) => { $payload };
    (@value $kind:ident $payload:ident) => { $crate::eval::Value::$kind($payload) };
    (@value ($first:ident, $second:ident) $pair:ident) => {
        $crate::eval::Value::List(
            [$crate::eval::Value::$first($pair.0), $crate::eval::Value::$second($pair.1)].into(),
        )
    };
}
