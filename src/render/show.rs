//! The tables, the JSON object and the foreign notations of any value.
//!
//! Every value has a JSON object and a table, made from its text. A kind of value that has more to
//! show implements [`Show`] in a file of its own, and gets a line in [`shown`].

use serde_json::{Value as Json, json};
use zpoly_notation::mlir;
use zpoly_sets::budget;
use zpoly_sets::error::{Error, Result};

use super::{Cell, Detail, Format, Object, Sheet, Style, c, json, latex, plot, printable};
use crate::eval::{Manner, Shape, Value};

/// What a kind of value shows beyond its text.
pub trait Show {
    /// Its tables. With none, the table is one cell that holds the text.
    fn sheets(&self, _detail: Detail) -> Result<Vec<Sheet>> {
        Ok(Vec::new())
    }

    /// Adds to its JSON object, which already has `type` and `text`.
    fn describe(&self, _object: &mut Object) -> Result<()> {
        Ok(())
    }

    /// Its form in `latex`, `omega`, `polylib`, `ext-polylib`, `C` or `mlir`, if it has one. A literal needs
    /// none for `latex`, which typesets its readable notation.
    fn written(&self, _format: Format) -> Result<Option<String>> {
        Ok(None)
    }
}

fn shown(value: &Value) -> Option<&dyn Show> {
    Some(match value {
        Value::Set(union) | Value::Map(union) => union,
        Value::FunctionMap(function) => function,
        Value::List(items) => items,
        Value::Polynomial(function) => function,
        Value::Fold(function) => function,
        Value::Quotient(quotient) => quotient,
        Value::Vertex(vertex) => vertex,
        Value::RationalSet(rational) | Value::RationalMap(rational) => rational,
        Value::Tree(tree) => tree,
        Value::Scop(scop) => scop,
        Value::Assignment(verdict) => &**verdict,
        Value::Explanation(explanation) => &**explanation,
        _ => return None,
    })
}

/// The tables that the kind of `value` has for it, which may be none.
pub fn own_sheets(value: &Value, detail: Detail) -> Result<Vec<Sheet>> {
    match value {
        Value::View(view) => match (view.shape, &*view.value) {
            (Shape::Report, Value::Scop(scop)) => super::scop::Findings::of(scop)?.sheets(),
            (_, value) => sheets(value, detail),
        },
        _ => shown(value).map_or(Ok(Vec::new()), |kind| kind.sheets(detail)),
    }
}

/// The tables of any value. There is at least one.
pub fn sheets(value: &Value, detail: Detail) -> Result<Vec<Sheet>> {
    let mut sheets = own_sheets(value, detail)?;
    if sheets.is_empty() {
        sheets.push(Sheet::new([value.kind().noun()], vec![vec![Cell::spelled(value, detail.spelling())?]]));
    }
    Ok(sheets)
}

/// The value in the notation of another program.
pub fn written(value: &Value, format: Format) -> Result<String> {
    let own = shown(value).map(|kind| kind.written(format)).transpose()?.flatten();
    let text = match (value, format) {
        _ if own.is_some() => own,
        (Value::String(text), Format::Latex) => Some(format!("\\text{{{}}}", latex::escaped(text))),
        (Value::Boolean(_), Format::Latex) => Some(format!("\\mathrm{{{}}}", value.text()?)),
        (Value::Boolean(truth), Format::Mlir) => Some(truth.to_string()),
        (Value::String(text), Format::Mlir) => Some(mlir::string(text)),
        (Value::Integer(number), Format::Mlir) => Some(mlir::integer(number)?),
        (Value::Fraction(it), Format::C) => Some(format!("{}.0/{}", it.numerator(), it.denominator())),
        (Value::String(text), Format::C) => Some(c::string(text)),
        (Value::Integer(_) | Value::Boolean(_) | Value::String(_), _) => Some(printable(&value.text()?)),
        (_, Format::Latex) => latex::formula(&value.phrase(Manner::FOR_PEOPLE)?),
        _ => None,
    };
    text.ok_or_else(|| no_form(value, format))
}

/// Any value in JSON. `docs/output.md` lists the keys.
pub fn json_object(value: &Value) -> Result<Json> {
    budget::check()?;
    let kind = value.kind().noun();
    Ok(match value {
        Value::Integer(number) => json!({ "type": kind, "text": value.text()?, "value": json::integer(number) }),
        Value::Fraction(it) => {
            let (numerator, denominator) = (json::integer(it.numerator()), json::integer(it.denominator()));
            json!({ "type": kind, "text": value.text()?, "numerator": numerator, "denominator": denominator })
        }
        Value::Boolean(truth) => json!({ "type": kind, "text": value.text()?, "value": truth }),
        Value::String(text) => json!({ "type": kind, "text": value.text()?, "value": **text }),
        Value::View(view) if !view.shape.is_plot() => {
            let tables: Json = sheets(value, Detail::Whole)?.iter().map(json::table).collect();
            json!({ "type": "table", "text": view.value.text()?, "tables": tables })
        }
        Value::View(view) => json!({ "type": "plot", "text": plot::as_text(&view.value, Style::default())? }),
        _ => {
            let mut object = Object::from_iter([("type".into(), kind.into()), ("text".into(), value.text()?.into())]);
            shown(value).map_or(Ok(()), |kind| kind.describe(&mut object))?;
            object.into()
        }
    })
}

pub fn no_form(value: &Value, format: Format) -> Error {
    let kind = if matches!(value, Value::View(_)) { "a plot or a table".into() } else { value.kind().described() };
    let help = "the formats `isl`, `table` and `json` can show every value";
    Error::invalid(format!("the format `{}` has no form for {kind}", format.name())).with_help(help)
}
