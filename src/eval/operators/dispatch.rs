//! Finds the row for an operator's operands, with iscc's implicit conversions.

use std::borrow::Cow;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use zpoly_sets::error::Result;

use super::AREAS;
use super::signature::Signature;
use crate::eval::value::{Kind, Value};

static BY_NAME: LazyLock<FxHashMap<&str, Vec<&Signature>>> = LazyLock::new(|| {
    let mut index = FxHashMap::<_, Vec<_>>::default();
    for row in AREAS.iter().flat_map(|area| area.rows) {
        for &name in row.names {
            index.entry(name).or_default().push(row);
        }
    }
    index
});

/// A row, and the operands as it takes them.
type Selection<'v> = (&'static Signature, Cow<'v, [Value]>);

/// The rows of an operator, in the table's order. There are none if it does not exist.
pub fn rows(name: &str) -> &'static [&'static Signature] {
    BY_NAME.get(name).map_or(&[], Vec::as_slice)
}

/// The first row that takes the operands as they are, or else without their flags, or else after
/// conversion.
pub fn select<'v>(name: &str, operands: &'v [Value]) -> Result<Option<Selection<'v>>> {
    let rows = rows(name);
    let has_arity = |row: &Signature| row.operands.len() == operands.len();
    let taking = |operands: &[Value]| {
        // The first operand rules out most rows, and a script's loop comes here at every step.
        let first = operands.first()?.kind();
        let mut likely = rows.iter().filter(|row| row.operands[0] == first || row.operands[0] == Kind::Any);
        likely.find(|row| has_arity(row) && operands.iter().zip(row.operands).all(|(value, &kind)| fits(value, kind)))
    };
    if let Some(row) = taking(operands) {
        return Ok(Some((row, Cow::Borrowed(operands))));
    }
    let unflagged: Vec<_> = operands.iter().map(|value| value.flagged().unwrap_or(value).clone()).collect();
    if let Some(row) = taking(&unflagged) {
        return Ok(Some((row, Cow::Owned(unflagged))));
    }
    // A number stands for a quotient only beside a formula.
    let has_formula = unflagged.iter().any(|value| matches!(value, Value::Polynomial(_) | Value::Quotient(_)));
    for row in rows.iter().filter(|row| has_arity(row) && (has_formula || !row.operands.contains(&Kind::Quotient))) {
        let converted = operands.iter().zip(row.operands).map(|(value, &kind)| convert(value, kind));
        if let Some(converted) = converted.collect::<Result<Option<Vec<_>>>>()? {
            return Ok(Some((row, Cow::Owned(converted))));
        }
    }
    let Some(row) = rows.iter().find(|row| row.is_variadic && row.operands.len() < operands.len()) else {
        return Ok(None);
    };
    let (first, repeated) = operands.split_at(row.operands.len() - 1);
    let packed = [first, &[Value::List(repeated.into())]].concat();
    Ok(select(name, &packed)?.map(|(row, operands)| (row, Cow::Owned(operands.into_owned()))))
}

impl Signature {
    /// The row's result, on operands that [`select`] has prepared for it.
    pub fn apply(&self, operands: &[Value]) -> Result<Value> {
        (self.run)(operands, equal)
    }
}

/// What `a = b` gives, if `=` takes them.
pub fn equal(a: &Value, b: &Value) -> Result<Option<bool>> {
    match select("=", &[a.clone(), b.clone()])? {
        Some((row, operands)) => Ok(Some(matches!(row.apply(&operands)?, Value::Boolean(true)))),
        None => Ok(None),
    }
}

fn fits(value: &Value, kind: Kind) -> bool {
    kind == Kind::Any || kind == value.kind()
}

/// The value of the given kind that `value` stands for, if there is one.
pub fn convert(value: &Value, kind: Kind) -> Result<Option<Value>> {
    if fits(value, kind) {
        return Ok(Some(value.clone()));
    }
    if let Some(first) = value.flagged() {
        return convert(first, kind);
    }
    let mut conversions = AREAS.iter().flat_map(|area| area.conversions);
    match conversions.find(|conversion| (conversion.from, conversion.to) == (value.kind(), kind)) {
        Some(conversion) => (conversion.run)(value),
        None => Ok(None),
    }
}
